"""Importing a repository of agents and rule files, and the same again."""

import random
from pathlib import Path
from statistics import median

from .group import Group, beside
from .hud import scratch_home
from .process import run
from .texts import sentence

FILES = [100, 1_000]
REPEATS = 5


def write_repository(root: Path, count: int) -> None:
    dice = random.Random(count)
    agents, rules = root / ".claude/agents", root / ".cursor/rules"
    agents.mkdir(parents=True)
    rules.mkdir(parents=True)
    for i in range(count // 2):
        body = "".join(f"- Check that {sentence(dice)}\n" for _ in range(20))
        keys = f"description: Use it when: part {i} changes"
        (agents / f"agent-{i}.md").write_text(f"---\nname: agent-{i}\n{keys}\n---\n{body}")
        (rules / f"rules-{i}.mdc").write_text(f"---\n{keys}\n---\n# Part {i}\n{body}")


def time_twice(levi: Path, count: int) -> list[float]:
    with scratch_home(levi, "{type: persona, name: bench}") as environment:
        root = Path(environment["HOME"], "repository")
        write_repository(root, count)
        return [run([levi, "import", root], environment) for _ in range(2)]


def measure(levi: Path) -> list[list[str]]:
    runs = [[time_twice(levi, count) for _ in range(REPEATS)] for count in FILES]
    return [
        [label, *beside([median(times[at] for times in size) for size in runs])]
        for at, label in enumerate(["wall", "wall, unchanged"])
    ]


GROUP = Group(
    "Milliseconds to import a repository.",
    [f"{count:,} files" for count in FILES],
    {"import/repository": measure},
)
