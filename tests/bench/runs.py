"""The Runs tab, on a short record and on a long one."""

import json
import random
import time
from pathlib import Path
from statistics import median

from .group import Group, beside
from .hud import Hud, scratch_home
from .process import Environment, run
from .store import open_store
from .texts import sentence

RUNS = [100, 100_000]
EVENTS = [100, 10_000]
REPEATS = 15
RUNS_TAB, ENTER, ESCAPE = "\x1b9", "\r", "\x1b"
DOCUMENTS = "{type: persona, name: bench, provider: echo}"


def fill(environment: Environment, runs: int, events: int) -> None:
    """A month of runs, of which the newest has the events."""
    dice = random.Random(runs)
    now, month = int(time.time() * 1000), 30 * 24 * 3600 * 1000
    times = [now - month * (runs - i) // runs for i in range(runs)]
    with open_store(environment) as store, store:
        store.executemany(
            "INSERT INTO runs(owner, caller, persona, conversation, provider, model, status,"
            " started, ended, input_tokens, output_tokens, title, microdollars)"
            " VALUES('gone', 'ask', ?, 0, 'local', ?, 'done', ?, ? + 900, 900, 90, ?, 400)",
            [(f"p-{i % 5}", f"m-{i % 3}", at, at, sentence(dice)) for i, at in enumerate(times)],
        )
        store.execute(
            "INSERT INTO spend_days(day, persona, model, requests, tokens, microdollars, unpriced)"
            " SELECT date(started / 1000, 'unixepoch', 'localtime'), persona, model, count(*),"
            " sum(input_tokens), sum(microdollars), 0 FROM runs WHERE owner = 'gone'"
            " GROUP BY 1, 2, 3"
        )
        call = {"tool": "read_file", "arguments": json.dumps({"path": "main.c"})}
        result = {"tool": "read_file", "answer": json.dumps({"text": sentence(dice)}), "ms": 1}
        store.executemany(
            "INSERT INTO events SELECT NULL, max(id), ?, ?, ? FROM runs",
            [(now, "call", json.dumps(call)), (now, "result", json.dumps(result))] * (events // 2),
        )


def time_keys(levi: Path, runs: int, events: int) -> dict[str, float]:
    samples: dict[str, list[float]] = {}

    def note(label: str, hud: Hud, key: str) -> None:
        samples.setdefault(label, []).append(hud.press(key))
        hud.settle(0.1)

    with scratch_home(levi, DOCUMENTS) as environment:
        run([levi, "ask", "-p", "bench", "Hello"], environment)
        fill(environment, runs, events)
        for _ in range(REPEATS):
            with Hud([levi], environment) as hud:
                hud.await_frame()
                hud.settle(0.15)
                note("open the tab", hud, RUNS_TAB)
                note("open the spend", hud, "s")
                hud.press(ESCAPE)
                note("open a timeline", hud, ENTER)
                note("move in it", hud, "j")
    return {label: median(times) for label, times in samples.items()}


def measure(levi: Path) -> list[list[str]]:
    sizes = [time_keys(levi, runs, events) for runs, events in zip(RUNS, EVENTS)]
    return [[label, *beside([size[label] for size in sizes])] for label in sizes[0]]


GROUP = Group(
    "Milliseconds from a key to the end of its frame, in a HUD that has just started.",
    [f"{runs:,} runs, {events:,} events in one" for runs, events in zip(RUNS, EVENTS)],
    {"runs/tab": measure},
)
