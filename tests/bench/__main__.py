"""Prints each group of rows as a Markdown table."""

import argparse
from fnmatch import fnmatch
from pathlib import Path

from . import chat, imports, maps, trials

GROUPS = [maps.GROUP, chat.GROUP, trials.GROUP, imports.GROUP]


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tests.bench")
    parser.add_argument("levi", type=Path, help="the program to measure")
    parser.add_argument("only", nargs="?", default="*", help="rows to run, such as 'map/type-*'")
    arguments = parser.parse_args()

    known = [name for group in GROUPS for name in group.rows]
    picked = [name for name in known if fnmatch(name, arguments.only)]
    if not picked:
        parser.error(f"no row matches {arguments.only}; the rows are {', '.join(known)}")
    for group in GROUPS:
        names = [name for name in group.rows if name in picked]
        if not names:
            continue
        print(f"\n{group.caption}\n")
        print_row(["Row", *group.columns])
        print_row(["---", *["---:"] * len(group.columns)])
        for name in names:
            for label, *cells in group.rows[name](arguments.levi.resolve()):
                print_row([f"`{name}` {label}", *cells])


main()
