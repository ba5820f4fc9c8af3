"""levi beside other terminal clients, and beside itself with a large store."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import probes, streams
from .clients import PEERS, Home, installed
from .figures import Figures, Samples, show
from .group import Group
from .hud import empty_home
from .process import Failure
from .server import serve


@dataclass(frozen=True)
class Contest:
    probe: Callable[[Home], Samples]
    rounds: dict[str, int]  # for each client that takes part
    # Otherwise each round has a new home, since a client may restore what was left unsent.
    keeps_home: bool = False


QUICK = 101
BESIDE_PEERS = {
    "peers/start": [
        Contest(probes.start, dict(levi=QUICK, aichat=QUICK, codex=21, crush=5, cat=QUICK), True)
    ],
    "peers/idle": [Contest(probes.idle, dict(levi=5, aichat=3))],
    "peers/echo": [Contest(probes.echo, dict(levi=10, aichat=10, crush=2, cat=5))],
    "peers/reply": [
        Contest(probes.reply, dict(levi=2, aichat=2)),
        Contest(probes.echo_in_reply, dict(levi=3, opencode=3)),
    ],
    "peers/flood": [Contest(probes.flood, dict(levi=5, aichat=5))],
    "peers/paste": [Contest(probes.paste, dict(levi=7, codex=7))],
    "peers/ask": [
        Contest(probes.ask, dict(levi=QUICK, aichat=QUICK, codex=5, curl=QUICK, cat=QUICK), True)
    ],
    "peers/serve": [Contest(streams.crowd, dict(levi=3, aichat=3))],
}
BESIDE_ITSELF = {"start/large": [Contest(probes.start, dict(empty=QUICK, large=QUICK), True)]}


def turns(rounds: dict[str, int]) -> list[str]:
    """Spreads each client's rounds over the whole contest, since a machine's speed drifts."""
    places = [((at + 0.5) / count, name) for name, count in rounds.items() for at in range(count)]
    return [name for _, name in sorted(places)]


class Comparison:
    """Runs the rows, and keeps their figures for the verdict."""

    def __init__(self) -> None:
        self.with_peers = False
        self.figures: Figures = {}

    def hold(self, row: str, contest: Contest, levi: Path) -> None:
        clients = installed(levi, self.with_peers)
        homes: dict[str, Home] = {}
        samples: dict[str, Samples] = {name: {} for name in contest.rounds if name in clients}
        failed = set()
        with serve(*probes.replies()) as url, ExitStack() as stack:
            for name in turns({name: contest.rounds[name] for name in samples}):
                if name in failed:
                    continue
                try:
                    if name not in homes or not contest.keeps_home:
                        homes[name] = Home(clients[name], stack.enter_context(empty_home()))
                        homes[name].set_up(url)
                    for measure, values in contest.probe(homes[name]).items():
                        samples[name].setdefault(measure, []).extend(values)
                except Failure as failure:
                    print(f"{row}, {name}: {failure}", file=sys.stderr)
                    failed.add(name)
        for measure in {measure: None for taken in samples.values() for measure in taken}:
            for name, taken in samples.items():
                figure = None if name in failed else measure.summary(taken[measure])
                self.figures[row, measure, name] = figure

    def lines(
        self, row: str, contests: list[Contest], names: list[str], levi: Path
    ) -> list[list[str]]:
        for contest in contests:
            self.hold(row, contest, levi)
        cells = {key[1:]: show(figure) for key, figure in self.figures.items() if key[0] == row}
        return [
            [measure.label, *(cells.get((measure, name), "") for name in names)]
            for measure in dict.fromkeys(measure for measure, _ in cells)
        ]

    def group(self, caption: str, names: list[str], rows: dict[str, list[Contest]]) -> Group:
        return Group(caption, names, {r: partial(self.lines, r, rows[r], names) for r in rows})

    def groups(self) -> list[Group]:
        return [
            self.group(
                "Beside the peers that are installed. `curl` makes levi's request, and `cat` shows"
                " the benchmark's own share.",
                ["levi", *PEERS, "curl", "cat"],
                BESIDE_PEERS,
            ),
            self.group(
                "With an empty store, and a large one of 500 tools, 1,000 personas and 100,000"
                " messages.",
                ["empty", "large"],
                BESIDE_ITSELF,
            ),
        ]
