"""Searching and listing a repository of 50,000 files, beside git."""

import json
import os
import random
import resource
import shutil
import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path
from statistics import median

from .figures import p99
from .group import Group, beside
from .hud import Hud, open_hud, scratch_home
from .probes import RARE_KEYS, begin_line, type_line
from .process import Command, Environment, run
from .server import Reply, persona_at, serve
from .store import open_store
from .texts import sentence

FILES, IN_FOLDER, REPEATS = 50_000, 20, 11
IGNORED = "build/\n*.o\n*.log\n*.py[co]\n*~\n/dist\nnode_modules/\n**/cache/*.tmp\n!keep.log\n"
PROJECTS_TAB, LS_FILES = "\x1b8", "ls-files --cached --others --exclude-standard"
GIT = shutil.which("git") or "git"


@cache
def repository() -> tempfile.TemporaryDirectory[str]:
    """Written once for all the rows, and removed at exit."""
    scratch = tempfile.TemporaryDirectory(prefix="levi-bench-")
    root, dice = Path(scratch.name), random.Random(FILES)
    lines = [f'    check_{i}(state, "{sentence(dice)}");\n' for i in range(5_000)]
    for i in range(FILES):
        folder = root / f"part-{i // 1_000}/module-{i // IN_FOLDER}"
        folder.mkdir(parents=True, exist_ok=True)
        body = dice.choices(lines, k=min(int(dice.lognormvariate(3.3, 1)) + 1, 2_000))
        if i % 1_000 == 999:
            body.append(f"int rare_Marker_{i}(void);\n")
        (folder / f"file_{i}.{dice.choice(['c', 'h', 'py', 'md'])}").write_text("".join(body))
    (root / ".gitignore").write_text(IGNORED)
    # The index is all that `git grep` needs, so no objects are written.
    git = partial(subprocess.run, check=True, cwd=root, env={"HOME": scratch.name})
    git([GIT, "init", "-q"])
    git([GIT, "add", "--intent-to-add", "."])
    os.sync()
    return scratch


def project(**fields: str) -> str:
    return json.dumps({"type": "project", "name": "large", "path": repository().name, **fields})


def timed(command: Command, environment: Environment, expected: str) -> tuple[float, float]:
    """Milliseconds of wall time and of CPU time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    wall = run(command, environment, expected)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000


def compare(
    tool: str, arguments: dict[str, object], git: str, expected: str, levi: Path
) -> list[list[str]]:
    commands: list[Command] = [
        [GIT, "-C", repository().name, *git.split()],
        [levi, "call", "--project", "large", tool, json.dumps(arguments)],
    ]
    with scratch_home(levi, project()) as environment:
        turns = [[timed(one, environment, expected) for one in commands] for _ in range(REPEATS)]
    return [
        [label, *beside([median(times[at] for times in side) for side in zip(*turns)])]
        for at, label in enumerate(["wall", "CPU"])
    ]


def echo_times(hud: Hud) -> list[float]:
    begin_line(hud, "123")
    sent = type_line(hud, RARE_KEYS, gap_s=0.015)
    return [hud.await_ms(key, when) for key, when in sent.items()]


def echo_round(levi: Path, url: str) -> tuple[list[float], list[float]]:
    """Key echo at rest, and then while the model asks for one search after another."""
    with open_hud(levi, f"{persona_at(url)}\n---\n{project(persona='bench')}") as hud:
        for key in [PROJECTS_TAB, "s"]:
            hud.press(key)
        at_rest = echo_times(hud)
        hud.await_ms("search_files", hud.type("\r"))
        searching = echo_times(hud)
        with open_store(hud.environment) as store:
            (status,) = store.execute("SELECT status FROM runs ORDER BY id DESC").fetchone()
        if status != "running":
            raise RuntimeError(f"the run was {status} before the last key")
    return at_rest, searching


def measure_echo(levi: Path) -> list[list[str]]:
    with serve(Reply([], call=("search_files", {"pattern": "absent_[0-9]+"}))) as url:
        rounds = [echo_round(levi, url) for _ in range(5)]
    sides = [[time for times in side for time in times] for side in zip(*rounds)]
    return [
        ["median", *beside([median(side) for side in sides])],
        ["p99", *beside([p99(side) for side in sides])],
    ]


search = partial(compare, "search_files")
LAST, REGEX = "rare_Marker_49999", r"rare_[A-Z]\w+_[0-9]+\("
GROUP = Group(
    "Milliseconds for a whole process, in a repository of 50,000 files.",
    ["git", "levi"],
    {
        "search/literal": partial(
            search, {"pattern": "rare_Marker", "literal": True}, "grep -nF rare_Marker", LAST
        ),
        "search/regex": partial(search, {"pattern": REGEX}, f"grep -nP {REGEX}", LAST),
        "search/caseless": partial(
            search, {"pattern": "marker", "ignore_case": True}, "grep -ni marker", LAST
        ),
        "search/many": partial(
            search, {"pattern": r"check_1\d\d\(", "limit": 1000}, r"grep -nP check_1\d\d\(", "check"
        ),
        "search/list": partial(
            compare, "list_files", {"glob": "*999.*"}, f"{LS_FILES} *999.*", "49999"
        ),
    },
)
ECHO_GROUP = Group(
    "Milliseconds for the HUD to echo a key.",
    ["at rest", "during a search"],
    {"search/echo": measure_echo},
)
