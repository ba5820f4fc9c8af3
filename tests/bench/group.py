"""What a file of rows gives to the benchmark."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# Measures the program at that path, and gives lines of a table: a label, then the cells.
Row = Callable[[Path], list[list[str]]]


@dataclass(frozen=True)
class Group:
    caption: str
    columns: list[str]
    rows: dict[str, Row]


def beside(values: list[float]) -> list[str]:
    """Cells for the values, each after the first with its ratio to the first."""
    first, *others = values
    return [f"{first:.2f}", *(f"{value:.2f} ({value / first:.1f}×)" for value in others)]
