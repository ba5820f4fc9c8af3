"""A key in the map editor, on a small map and on two large ones."""

import json
import random
from functools import partial
from pathlib import Path
from statistics import median

from .group import Group, beside
from .hud import open_hud

F3 = "\x1bOR"
VERBS = "Read Check Run Quote Name Explain Keep Log Test Review Pin Sign Document Measure".split()
THINGS = "diffs migrations tests packages changelogs errors endpoints queries flags 注释".split()
PLACES = "billing search login storage export mail admin mobile reports cache".split()
KINDS = ["never", "must", "must", "prefer", "context"]
# Rules, links, and how far down the list a link may reach.
SIZES = {
    "10 rules": (10, 4, 4),
    "500, local links": (500, 700, 8),
    "500, random links": (500, 700, 500),
}


def make_map(rule_count: int, link_count: int, reach: int) -> str:
    dice = random.Random(rule_count)
    rules = [
        {
            "id": f"r{i}",
            "kind": KINDS[i * len(KINDS) // rule_count],
            "text": f"{dice.choice(VERBS)} the {dice.choice(THINGS)} of {dice.choice(PLACES)}.",
            "why": "Mistakes there are costly.",
        }
        for i in range(rule_count)
    ]
    links: dict[tuple[int, int], dict[str, str]] = {}
    while len(links) < link_count:
        first, second = sorted(dice.sample(range(rule_count), 2))
        if second - first <= reach:
            kind = dice.choice(["before", "before", "requires", "overrides"])
            source, target = (second, first) if kind == "requires" else (first, second)
            links[first, second] = {"from": f"r{source}", "to": f"r{target}", "kind": kind}
    document = {"type": "map", "name": "bench", "rules": rules, "links": list(links.values())}
    return json.dumps(document, ensure_ascii=False)


def time_keys(levi: Path, document: str, before: str, steps: list[str]) -> tuple[float, ...]:
    """Times the last key of each step. Gives its median wall and CPU time, and the CPU put off."""
    with open_hud(levi, document, "--map", "bench") as hud:
        for key in [F3, *before]:
            hud.press(key)
        hud.settle()
        walls, cpus = [], []
        for step in steps:
            for key in step[:-1]:
                hud.press(key)
            start = hud.cpu_ms()
            walls.append(hud.press(step[-1]))
            cpus.append(hud.cpu_ms() - start)
        start = hud.cpu_ms()
        hud.settle()
        return median(walls), median(cpus), hud.cpu_ms() - start


def measure(before: str, steps: list[str], levi: Path) -> list[list[str]]:
    times = [time_keys(levi, make_map(*size), before, steps) for size in SIZES.values()]
    walls, cpus, put_off = zip(*times)
    return [
        ["wall", *beside(list(walls))],
        ["CPU", *beside(list(cpus))],
        ["CPU afterwards", *(f"{value:.2f}" for value in put_off)],
    ]


WORDS = list("check the release notes before tagging them")

GROUP = Group(
    "Milliseconds for a key in the map editor.",
    list(SIZES),
    {
        "map/move": partial(measure, "", list("jk" * 20)),
        "map/type-rule": partial(measure, "ex", WORDS),
        "map/type-entry": partial(measure, "ax", WORDS),
        "map/kind": partial(measure, "", list("c" * 41)),
        "map/link": partial(measure, "", ["fa", *["ugfa"] * 20]),
        "map/undo": partial(measure, "c" * 41, list("u" * 40)),
        "map/relayout": partial(measure, "", list("-+" * 20)),
    },
)
