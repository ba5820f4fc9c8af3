"""python3 -m scripts.pictures LEVI FOLDER PATTERN. A new picture is a function and a row."""

import json
import sys
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

from .hud import Hud, scratch_hud
from .model import Call, Messages
from .paint import paint, tile

STRICTER = "Make critic stricter about missing tests."
REVIEW = """## One finding

`parse_port` trusts its input: **"70000" wraps to 4464**.

```c
long port = strtol(text, &end, 10);
if (*end || port < 1 || port > 65535)
    return fail(err, "not a port: %s", text);
```

| Input | Now | Should be |
|---|---|---|
| `70000` | 4464 | an error |
| `80x` | 80 | an error |

- No test covers either case."""
DBA = """
type: persona
name: dba
prompt: You write database migrations.
trials:
  - {ask: Add an index on orders.day., expect: {contains: INDEX}}
  - {ask: Rename orders.total., expect: {contains: RENAME}}
  - {ask: Drop the users.email column., expect: {contains: rollback}}
"""
SEARCH = """
type: functioncall
name: search_issues
description: Search the tracker, and give the best matches.
consequence: routine
parameters:
  type: object
  required: [query]
  properties:
    query: {type: string}
    limit: {type: integer}
    state: {type: string, enum: [open, closed]}
executor: {kind: http, config: {url: "SERVER/issues?q={query}"}}
"""


def edit_critic(results: list[str]) -> Call:
    if len(results) < 2:
        return Call("get_persona", {}) if results else Call("select_persona", {"name": "critic"})
    if len(results) > 2:
        return Call("save_persona", {})
    prompt = json.loads(results[1])["persona"]["prompt"]
    prompt += "\nTreat a change without a test as a finding.\n"
    return Call("set_persona_field", {"field": "prompt", "value": prompt})


def script(messages: Messages) -> str | Call:
    prompt, asked = str(messages[0]), str(messages[1])
    if STRICTER in asked:
        return edit_critic([each["content"] for each in messages if each["role"] == "tool"])
    if "index" in asked:
        return "CREATE INDEX ON orders (day);"
    if "Rename" in asked:
        return "ALTER TABLE orders RENAME total TO amount;"
    if "Drop" in asked and "reversible" in prompt:
        return "Stop using the column first, and drop it a release later, so that a rollback works."
    return "ALTER TABLE users DROP COLUMN email;" if "Drop" in asked else REVIEW


def interlock(hud: Hud) -> str:
    hud.open(120, 42)
    hud.say(STRICTER)
    return hud.capture("Interlock")


def deck(hud: Hud, theme: str = "default") -> str:
    hud.open(80, 24, theme=theme)
    return hud.capture("Prompt")


def composer(hud: Hud, theme: str = "default") -> str:
    hud.open(80, 26, "-p", "critic", theme=theme)
    hud.command("hud.composer")
    hud.say("Review this: port = (uint16_t)atoi(text)")
    return hud.capture("either case")


def linked_map(hud: Hud) -> str:
    hud.open(140, 32, "--map", "patch-review")
    hud.command("hud.maps", "map.compiled")
    return hud.capture("Compiled")


def small_map(hud: Hud, theme: str) -> str:
    hud.open(80, 24, "--map", "incident", theme=theme)
    hud.command("hud.maps")
    return hud.capture("NEVER")


def trials(hud: Hud) -> str:
    hud.add(DBA)
    hud.open(100, 20, "-p", "dba")
    hud.say('/set_persona_field {"field": "prompt", "value": "Write reversible migrations."}')
    hud.expect("1 draft")
    hud.command("hud.trials")
    hud.expect("Trials")
    hud.command("trials.run")
    hud.expect("better")
    hud.expect("5 runs of each")
    hud.press("down", "down")
    return hud.capture("Stop using")


def tool_test(hud: Hud) -> str:
    hud.add(SEARCH)
    hud.open(80, 24)
    hud.press("alt+3")
    hud.command("catalogue.filter")
    hud.say("search_issues")
    hud.command("tools.test")
    hud.expect("limit")
    hud.say("crash on start")
    return hud.capture("412")


Scene = Callable[[Hud], str]
# Several rows or columns of scenes are tiled.
PICTURES: dict[str, list[list[Scene]]] = {
    "hud": [[interlock]],
    "deck": [[deck]],
    "composer": [[composer]],
    "map": [[linked_map]],
    "trials": [[trials]],
    "tool-test": [[tool_test]],
    "themes": [
        [lambda hud: deck(hud, "abyss"), lambda hud: deck(hud, "daylight")],
        [lambda hud: small_map(hud, "contrast"), lambda hud: small_map(hud, "mono")],
    ],
}


def take(levi: Path, scene: Scene, path: Path) -> Path:
    with scratch_hud(levi, script) as hud:
        paint(scene(hud), path)
    return path


def main(levi: str, folder: str, pattern: str) -> None:
    program = Path(levi).resolve()
    for name in filter(lambda name: fnmatch(name, pattern), PICTURES):
        with TemporaryDirectory() as scratch:
            parts = [
                [take(program, scene, Path(scratch, f"{y}-{x}.png")) for x, scene in enumerate(row)]
                for y, row in enumerate(PICTURES[name])
            ]
            tile(parts, Path(folder, f"{name}.png"))
        print(f"  write {folder}/{name}.png", flush=True)


main(*sys.argv[1:])
