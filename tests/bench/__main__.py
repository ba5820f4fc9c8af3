"""Prints each group of rows as a Markdown table, and then the verdict on levi's targets."""

import argparse
import os
import sys
from fnmatch import fnmatch
from pathlib import Path

from . import chat, imports, maps, network, passes, peers, runs, search, trials, verdict


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_head(caption: str, columns: list[str], rule: str) -> None:
    print(f"\n{caption}\n")
    print_row(["Row", *columns])
    print_row(["---", *[rule] * len(columns)])


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python3 -m tests.bench",
        epilog="PEERS_BIN lists folders in which to look for peers, before PATH. BENCH_IMPORT"
        " names a file or folder for levi to import before the rows peers/* and start/*.",
    )
    parser.add_argument("levi", type=Path, help="the program to measure")
    parser.add_argument("only", nargs="?", default="*", help="patterns, such as 'map/* */start'")
    arguments = parser.parse_args()

    comparison = peers.Comparison()
    groups = [maps.GROUP, chat.GROUP, trials.GROUP, imports.GROUP, runs.GROUP]
    groups += [search.GROUP, search.ECHO_GROUP, passes.GROUP, *comparison.groups()]
    known = [name for group in groups for name in group.rows]
    picked = [name for name in known if any(fnmatch(name, p) for p in arguments.only.split())]
    if not picked:
        parser.error(f"no row matches {arguments.only}; the rows are {', '.join(known)}")
    if (extra := os.environ.get("BENCH_IMPORT")) and not os.path.exists(extra):
        parser.error(f"BENCH_IMPORT names {extra}, which does not exist")
    if any(name in peers.BESIDE_PEERS for name in picked):
        comparison.with_peers = network.isolate()
        if not comparison.with_peers:
            print("Peers are left out: `unshare -rn` cannot keep them offline.", file=sys.stderr)

    for group in groups:
        names = [name for name in group.rows if name in picked]
        if names:
            print_head(group.caption, group.columns, "---:")
        for name in names:
            for label, *cells in group.rows[name](arguments.levi.resolve()):
                print_row([f"`{name}` {label}", *cells])
    if comparison.figures:
        print_head("The targets. A ratio is levi's figure over the other.", verdict.COLUMNS, "---")
        for cells in verdict.lines(comparison.figures):
            print_row(cells)


main()
