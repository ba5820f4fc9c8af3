"""Turns what `tmux capture-pane -e` prints into a PNG, through ImageMagick."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

Colour = tuple[int, ...]

# At this size DejaVu Sans Mono's box-drawing glyphs just fill a cell, and so join up.
POINTS, WIDTH, HEIGHT, BASELINE, MARGIN = 20, 12, 23, 18, 16
INK, PAPER = (215, 218, 224), (22, 24, 29)
PALETTE = """282c34 e06c75 98c379 e5c07b 61afef c678dd 56b6c2 d7dae0
             5c6370 ff7b86 b1e18b efcb8a 7cc3ff de8df5 63d4e0 ffffff""".split()
BOLD, DIM, ITALIC, UNDERLINE, REVERSE = 1, 2, 3, 4, 7


@dataclass
class Pen:
    ink: Colour = INK
    paper: Colour = PAPER
    attributes: set[int] = field(default_factory=set)

    def follow(self, codes: Iterator[int]) -> None:
        for code in codes:
            if code == 0:
                self.ink, self.paper, self.attributes = INK, PAPER, set()
            elif code < 10:
                self.attributes.add(code)
            elif code < 30:
                self.attributes -= {BOLD, DIM} if code == 22 else {code - 20}
            elif code // 10 in (3, 9):
                self.ink = read_colour(code, codes) or INK
            else:
                self.paper = read_colour(code, codes) or PAPER

    def colours(self) -> tuple[Colour, Colour]:
        ink = self.ink
        if DIM in self.attributes:
            ink = tuple((3 * a + 2 * b) // 5 for a, b in zip(ink, self.paper))
        return (self.paper, ink) if REVERSE in self.attributes else (ink, self.paper)

    def font(self) -> str:
        bold, italic = BOLD in self.attributes, ITALIC in self.attributes
        return "DejaVu-Sans-Mono" + "-Bold" * bold + "-Oblique" * italic


def read_colour(code: int, codes: Iterator[int]) -> Colour | None:
    """None for the default. The HUD is set to truecolour, so it uses no index above 15."""
    if code % 10 == 9:
        return None
    if code % 10 != 8:
        index = code % 10 + 8 * (code >= 90)
    elif next(codes) == 5:
        index = next(codes)
    else:
        return next(codes), next(codes), next(codes)
    return tuple(bytes.fromhex(PALETTE[index]))


def paint(screen: str, path: Path) -> None:
    """Each character is taken to be one cell wide."""
    pen, papers, glyphs, right = Pen(), [], [], 0
    areas = Counter[Colour]()
    lines = screen.splitlines()
    for row, line in enumerate(lines):
        x, y = MARGIN, MARGIN + row * HEIGHT
        for codes, text in re.findall(r"\x1b\[([\d;]*)m|([^\x1b]+)", line):
            if not text:
                pen.follow(int(code or 0) for code in codes.split(";"))
                continue
            ink, paper = pen.colours()
            areas[paper] += len(text)
            end = x + len(text) * WIDTH
            papers.append(f"fill 'rgb{paper}' rectangle {x},{y} {end - 1},{y + HEIGHT - 1}")
            glyphs.append(f"fill 'rgb{ink}' font {pen.font()}")
            if UNDERLINE in pen.attributes:
                glyphs.append(f"line {x},{y + BASELINE + 2} {end - 1},{y + BASELINE + 2}")
            for at, character in zip(range(x, end, WIDTH), text):
                if character != " ":
                    escape = "\\" * (character in "\\'")
                    glyphs.append(f"text {at},{y + BASELINE} '{escape}{character}'")
            x, right = end, max(right, end)
    size = f"{right + MARGIN} {len(lines) * HEIGHT + 2 * MARGIN}"
    drawing = [f"viewbox 0 0 {size}", f"font-size {POINTS}", *papers, *glyphs]
    # tmux leaves out the erased end of a line, which has the theme's background.
    background = areas.most_common(1)[0][0]
    write(path, "-background", f"rgb{background}", "mvg:-", input="\n".join(drawing))


def tile(rows: list[list[Path]], path: Path) -> None:
    write(path, *(str(word) for row in rows for word in ("(", *row, "+append", ")")), "-append")


def write(path: Path, *source: str, input: str = "") -> None:
    """With no date inside, so that an unchanged screen gives an unchanged file."""
    small = ["+dither", "-colors", "255", "-strip", f"png8:{path}"]
    subprocess.run(["convert", *source, *small], input=input, encoding="utf-8", check=True)
