"""The longest pass of the loop in each kind of work, which is how long a key could wait."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from .chat import F8
from .clients import functioncall
from .group import Group
from .hud import Hud, empty_home, import_text
from .maps import F3, make_map
from .process import Environment, Failure, cpu_ms, end, spawn
from .runs import ENTER, ESCAPE, RUNS_TAB
from .search import PROJECTS_TAB
from .server import Reply, persona_at, serve
from .store import fill, open_store
from .streams import await_port, make_key, spare_port
from .texts import code, prose, report

SCALES, ROUNDS = [1, 10, 100], 3
SAVE, NEW, INSPECT, CUE = "\x13", "\x0e", "\x1b[17~", "Ж"
# Labels, each given when its step is over.
Steps = Iterator[str]


class Watch:
    """A scratch home, in which the programs that it starts note their passes."""

    def __init__(self, levi: Path, environment: Environment) -> None:
        self.levi, self.environment = levi, environment
        self.record = Path(environment["HOME"], "passes")
        self.record.touch()
        preload = {"LD_PRELOAD": str(levi.with_name("passes.so")), "PASSES": str(self.record)}
        self.watched = environment | preload

    def add(self, *documents: str) -> None:
        import_text(self.levi, self.environment, "\n---\n".join(documents))

    def longest(self) -> tuple[float, float]:
        """CPU and wall time, since the last call."""
        passes = [line.split() for line in self.record.read_text().splitlines()]
        if not passes:
            raise Failure("no pass was recorded")
        os.truncate(self.record, 0)
        return max(float(cpu) for cpu, _ in passes), max(float(wall) for _, wall in passes)

    def expect(self, query: str) -> None:
        """A step that was refused would pass for a quick one."""
        with open_store(self.environment) as store:
            if not store.execute(f"SELECT {query}").fetchone()[0]:
                raise Failure(f"the store does not bear out {query}")

    @contextmanager
    def hud(self, *arguments: str) -> Iterator[Hud]:
        with Hud([self.levi, *arguments], self.watched) as hud:
            hud.await_frame()
            rest(hud)
            yield hud


def rest(hud: Hud) -> None:
    """Waits for the workers too."""
    spent = None
    while spent != (spent := cpu_ms(hud.pid)):
        hud.settle()


def press(hud: Hud, *keys: str) -> None:
    for key in keys:
        hud.press(key)
        rest(hud)


def edit_map(links_each: float, watch: Watch, scale: int) -> Steps:
    rules = 50 * scale
    watch.add(make_map(rules, int(rules * links_each), rules))
    with watch.hud("--map", "bench") as hud:
        press(hud, F3)
        yield "start on a map of 50 rules"
        press(hud, "j", "l", "G", "g")
        yield "move"
        press(hud, "c", "e", "x", ENTER, "x", "u")
        yield "edit, remove and undo"
        press(hud, "p", "c")
        yield "edit beside the compiled text"
        press(hud, SAVE)
        watch.expect("max(revision) > 1 FROM documents")
        yield "save"


def chat(watch: Watch, scale: int) -> Steps:
    with serve(Reply(["Yes."]), {CUE: Reply([prose(100 * scale)])}) as url:
        watch.add(persona_at(url))
        with watch.hud("--persona", "bench") as hud:
            press(hud, "x", ENTER)
            yield "start, and the first turn"
            fill(watch.environment, 1, 100 * scale)
            press(hud, F8, ENTER, "x", ENTER)
            watch.expect(f"max(position) > {100 * scale} FROM messages")
            yield "resume 100 messages, and send"
            press(hud, NEW, CUE, ENTER)
            watch.expect(f"max(length(body)) > {100_000 * scale} FROM messages")
            yield "a reply of 100 KiB in one event"
            press(hud, NEW)
            hud.type(f"\x1b[200~{report(75_000 * scale)}\x1b[201~")
            rest(hud)
            yield "paste 75 kB"
            press(hud, ENTER)
            watch.expect("count(*) = 4 FROM runs WHERE status = 'done'")
            yield "send it"


def look_back(watch: Watch, scale: int) -> Steps:
    with serve(Reply(["Yes."])) as url:
        watch.add(persona_at(url))
        Path(watch.environment["HOME"], "a.png").write_bytes(b"\x89PNG" * 40_000 * scale)
        with watch.hud("--persona", "bench") as hud:
            press(hud, "x", ENTER, NEW)
            fill(watch.environment, 1, 100 * scale)
            with open_store(watch.environment) as store, store:
                store.execute("UPDATE words SET text = 'qq' WHERE message = 3")
            press(hud, F8, "/", "qq")
            watch.longest()
            press(hud, ENTER)
            yield "open a hit at the start of 100 messages"
            press(hud, ESCAPE, NEW, *"@a.png ", INSPECT)
            yield "inspect a request with an image of 160 kB"


def write_file(watch: Watch, scale: int) -> Steps:
    call = "write_file", {"path": "new.c", "content": code(35 * scale)}
    project = {"type": "project", "name": "bench", "kind": "sandbox", "persona": "bench"}
    with serve(Reply(["Done."]), {CUE: Reply([], call=call)}) as url:
        watch.add(persona_at(url), json.dumps(project))
        with watch.hud() as hud:
            press(hud, PROJECTS_TAB, "s", CUE, ENTER)
            yield "start, and hold the write of 35 KiB"
            press(hud, "y")
            watch.expect("status = 'done' FROM runs")
            yield "allow it"
        with watch.hud() as hud:
            press(hud, RUNS_TAB, ENTER)
            yield "start, and open its run"
            press(hud, "d", "G")
            yield "unfold its diff"
            press(hud, "c")
            yield "open its conversation"


def tabs(watch: Watch, scale: int) -> Steps:
    prompt = report(2_000)
    personas = [{"type": "persona", "name": f"p{i}", "prompt": prompt} for i in range(10 * scale)]
    tools = [functioncall(f"tool_{i}") for i in range(10 * scale)]
    watch.add(*map(json.dumps, personas + tools))
    with watch.hud() as hud:
        press(hud, *(f"\x1b{digit}" for digit in "2345678901"))
        yield "start, and each tab, with 10 personas and 10 tools"
        press(hud, "\x10", "p", "1", ESCAPE)
        yield "the palette"
        press(hud, "f", "t", ESCAPE)
        yield "bind tools"


@contextmanager
def serving(watch: Watch, permission: str) -> Iterator[Callable[[str, object], bytes]]:
    """Gives a function that posts a body to a path, or without one gets it."""
    permissions = ["personas:bench", permission]
    watch.add(json.dumps({"type": "app", "name": "bench", "permissions": permissions}))
    key = make_key(watch.levi, watch.environment)
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    port = spare_port()

    def request(path: str, body: object) -> bytes:
        with closing(HTTPConnection("127.0.0.1", port)) as line:
            text = json.dumps(body) if body else None
            line.request("POST" if body else "GET", path, text, headers)
            response = line.getresponse()
            if response.status >= 300:
                raise Failure(response.read().decode())
            return response.read()

    command = [str(watch.levi), "serve", "--listen", f"127.0.0.1:{port}"]
    server = spawn(command, watch.watched, os.devnull, os.devnull)
    try:
        await_port(port)
        yield request
    finally:
        end(server)


def served(watch: Watch, scale: int) -> Steps:
    project = {"type": "project", "name": "bench", "kind": "sandbox", "persona": "bench"}
    message = {"role": "user", "content": report(250_000 * scale)}
    with serve(Reply(["Yes."])) as url:
        watch.add(persona_at(url), json.dumps(project))
        with serving(watch, "db:projects") as request:
            answer = request("/v1/chat/completions", {"model": "bench", "messages": [message]})
            if b"Yes." not in answer:
                raise Failure(answer.decode())
            yield "serve a message of 250 kB"
            fill(watch.environment, 1, 100 * scale)
            with open_store(watch.environment) as store, store:
                store.execute(
                    "UPDATE conversations SET kind = 3,"
                    " app = (SELECT id FROM documents WHERE type = 'app'),"
                    " project = (SELECT id FROM documents WHERE type = 'project') WHERE id = 2"
                )
            request("/api/coding/conversations/2?before=50", None)
            yield "read the start of 100 messages"


def assign(watch: Watch, scale: int) -> Steps:
    prompt = report(2_000)
    personas = [{"type": "persona", "name": f"p{i}", "prompt": prompt} for i in range(10 * scale)]
    watch.add(*map(json.dumps, personas))
    with watch.hud("--persona", "p0") as hud:
        watch.longest()
        hud.type('/minds {"action": "assign", "subject": "*", "stall": "echo"}')
        press(hud, ENTER, "y")
        watch.expect(f"sum(revision > 1) >= {10 * scale} FROM documents")
        yield "put 10 personas on another provider"


def measure(work: Callable[[Watch, int], Steps], levi: Path) -> list[list[str]]:
    lines: dict[str, list[str]] = {}
    for scale in SCALES:
        samples: dict[str, list[tuple[float, float]]] = {}
        for _ in range(ROUNDS):
            with empty_home() as environment:
                watch = Watch(levi, environment)
                for label in work(watch, scale):
                    samples.setdefault(label, []).append(watch.longest())
        for label, times in samples.items():
            cpu, wall = map(median, zip(*times))
            lines.setdefault(label, [label]).append(f"{cpu:.1f} ({wall:.1f})")
    return list(lines.values())


GROUP = Group(
    "Milliseconds of CPU (and of wall time) in the loop's longest pass.",
    [f"{scale}× the size" for scale in SCALES],
    {
        "passes/map": partial(measure, partial(edit_map, 1.4)),
        "passes/tangle": partial(measure, partial(edit_map, 3.9)),
        "passes/chat": partial(measure, chat),
        "passes/past": partial(measure, look_back),
        "passes/write": partial(measure, write_file),
        "passes/tabs": partial(measure, tabs),
        "passes/assign": partial(measure, assign),
        "passes/serve": partial(measure, served),
    },
)
