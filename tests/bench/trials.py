"""A hundred trials against a server that takes a second over each."""

from math import ceil
from pathlib import Path

from .group import Group
from .hud import scratch_home
from .process import run
from .server import Reply, persona_at, serve

TRIALS = 100
JOBS = [8, 25, 100]


def measure(levi: Path) -> list[list[str]]:
    trials = [{"ask": f"Case {i}?", "expect": {"contains": "Fine"}} for i in range(TRIALS)]
    cells = []
    with serve(Reply(["Fine."], delay_s=1)) as url:
        for jobs in JOBS:
            with scratch_home(levi, persona_at(url, trials=trials)) as environment:
                spent = run([levi, "test", "bench", "--jobs", str(jobs)], environment)
                cells.append(f"{spent / 1000:.2f}")
    return [["wall", *cells], ["least possible", *(str(ceil(TRIALS / jobs)) for jobs in JOBS)]]


GROUP = Group(
    "Seconds for 100 trials that take a second each.",
    [f"{jobs} at once" for jobs in JOBS],
    {"trials/run": measure},
)
