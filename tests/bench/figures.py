"""Samples, and the figures that sum them up."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from statistics import median


@dataclass(frozen=True)
class Measure:
    label: str
    summary: Callable[[list[float]], float] = median


Samples = dict[Measure, list[float]]
# By row, measure and client. None if the client failed.
Figures = dict[tuple[str, Measure, str], float | None]


def p99(values: list[float]) -> float:
    return sorted(values)[ceil(len(values) * 0.99) - 1]


def show(figure: float | None) -> str:
    if figure is None:
        return "failed"
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"
