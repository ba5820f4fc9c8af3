"""What levi must reach and what it aims for, and whether a run's figures do."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import le, lt

from . import probes, streams
from .figures import Figures, Measure, show

COLUMNS = ["levi", "Yardstick", "Ratio", "Must reach", "Met", "Aim for", "Met"]
MET, MISSED, UNKNOWN = "yes", "**no**", "not measured"


@dataclass(frozen=True)
class Bound:
    """A limit on levi's figure: a multiple of the yardstick's, or without one a plain number."""

    measure: Measure
    limit: float
    yardstick: str = ""
    within: Callable[[float, float], bool] = le
    net: bool = False  # takes the benchmark's own share from both sides


@dataclass(frozen=True)
class Goal:
    words: str
    bounds: list[Bound]


@dataclass(frozen=True)
class Target:
    title: str
    row: str
    must: Goal
    aim: Goal | None
    subject: str = "levi"


def goal(words: str, measure: Measure, limit: float, yardstick: str = "") -> Goal:
    return Goal(words, [Bound(measure, limit, yardstick)])


TARGETS = [
    Target(
        "exec to first echoed key, ms",
        "peers/start",
        Goal(
            "no slower than aichat; 5× faster than codex",
            [Bound(probes.START, 1, "aichat"), Bound(probes.START, 1 / 5, "codex")],
        ),
        Goal("2× aichat, net of `cat`", [Bound(probes.START, 1 / 2, "aichat", net=True)]),
    ),
    Target(
        "idle memory, MiB",
        "peers/idle",
        goal("half of aichat's", probes.MEMORY, 1 / 2, "aichat"),
        goal("a third", probes.MEMORY, 1 / 3, "aichat"),
    ),
    Target(
        "idle wake-ups; bytes",
        "peers/idle",
        Goal("none", [Bound(probes.WAKE_UPS, 0), Bound(probes.IDLE_BYTES, 0)]),
        None,
    ),
    Target(
        "key echo, p99, ms",
        "peers/echo",
        goal("no slower than aichat", probes.ECHO, 1, "aichat"),
        goal("2×", probes.ECHO, 1 / 2, "aichat"),
    ),
    Target(
        "key echo during a reply, p99, ms",
        "peers/reply",
        goal("5× faster than opencode", probes.BUSY_ECHO, 1 / 5, "opencode"),
        goal("15×", probes.BUSY_ECHO, 1 / 15, "opencode"),
    ),
    Target(
        "bytes per key",
        "peers/echo",
        goal("half of crush's", probes.KEY_BYTES, 1 / 2, "crush"),
        goal("1", probes.KEY_BYTES, 1),
    ),
    Target(
        "CPU for the 10 s reply, ms",
        "peers/reply",
        goal("half of aichat's", probes.REPLY_CPU, 1 / 2, "aichat"),
        goal("a quarter", probes.REPLY_CPU, 1 / 4, "aichat"),
    ),
    Target(
        "kB for the 10 s reply",
        "peers/reply",
        Goal("below aichat's", [Bound(probes.REPLY_BYTES, 1, "aichat", within=lt)]),
        goal("half", probes.REPLY_BYTES, 1 / 2, "aichat"),
    ),
    Target(
        "20,000 deltas at once, ms",
        "peers/flood",
        goal("5× faster than aichat", probes.FLOOD, 1 / 5, "aichat"),
        goal("15×", probes.FLOOD, 1 / 15, "aichat"),
    ),
    Target(
        "100 kB paste, ms; pastes not sent whole",
        "peers/paste",
        Goal(
            "no slower than codex; none",
            [Bound(probes.PASTED, 1, "codex"), Bound(probes.PASTES_CUT, 0)],
        ),
        goal("2×", probes.PASTED, 1 / 2, "codex"),
    ),
    Target(
        "`levi ask`, whole process, ms",
        "peers/ask",
        goal("no slower than aichat", probes.ASK, 1, "aichat"),
        goal("the cost of libcurl alone", probes.ASK, 1, "curl"),
    ),
    Target(
        "CPU for 500 streams, ms; streams spoilt",
        "peers/serve",
        Goal(
            "half of aichat's; none",
            [Bound(streams.CPU, 1 / 2, "aichat"), Bound(streams.SPOILT, 0)],
        ),
        goal("a third", streams.CPU, 1 / 3, "aichat"),
    ),
    Target(
        "peak memory for them, MiB",
        "peers/serve",
        goal("no more than aichat's", streams.MEMORY, 1, "aichat"),
        None,
    ),
    Target(
        "start with 1,000 personas and 100,000 messages, ms",
        "start/large",
        goal("1.5× an empty store's", probes.START, 1.5, "empty"),
        goal("1.1×", probes.START, 1.1, "empty"),
        subject="large",
    ),
]


def sides(target: Target, bound: Bound, figures: Figures) -> tuple[float, float] | None:
    """levi's figure and the one that its limit multiplies, if the run has them."""
    ours = figures.get((target.row, bound.measure, target.subject))
    theirs = figures.get((target.row, bound.measure, bound.yardstick)) if bound.yardstick else 1
    share = figures.get((target.row, bound.measure, "cat")) if bound.net else 0
    if ours is None or theirs is None or share is None:
        return None
    return ours - share, theirs - share


def judge(target: Target, goal: Goal, figures: Figures) -> str:
    outcome = MET
    for bound in goal.bounds:
        if (pair := sides(target, bound, figures)) is None:
            outcome = UNKNOWN
        elif not bound.within(pair[0], pair[1] * bound.limit):
            return MISSED
    return outcome


def line(target: Target, figures: Figures) -> list[str]:
    bounds = target.must.bounds + (target.aim.bounds if target.aim else [])
    keys = dict.fromkeys((target.row, bound.measure, target.subject) for bound in bounds)
    ours = [show(figures[key]) for key in keys if key in figures]
    yardsticks, ratios = [], []
    for bound in {(bound.yardstick, bound.net): bound for bound in bounds}.values():
        if bound.yardstick and (pair := sides(target, bound, figures)) and pair[1] > 0:
            yardsticks.append(f"{'net' if bound.net else bound.yardstick} {show(pair[1])}")
            ratios.append(show(pair[0] / pair[1]))
    cells = [target.title, *map("; ".join, [ours, yardsticks, ratios])]
    for goal in [target.must, target.aim]:
        cells += [goal.words, judge(target, goal, figures)] if goal else ["", ""]
    return cells


def lines(figures: Figures) -> list[list[str]]:
    return [line(target, figures) for target in TARGETS]
