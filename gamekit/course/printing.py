"""Laying out strips of text and pictures on the pages of a PDF. All lengths are in inches."""

import io
import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

PAPERS = {"a4": (210 / 25.4, 297 / 25.4), "letter": (8.5, 11.0)}
WIDTH = 7.1
"""Of what is printed. It leaves margins on either paper."""
HEADING, FOOTING = 0.95, 0.65

_LETTERS_PER_INCH = 136
"""At a size of one point, with room to spare."""


class Pen(NamedTuple):
    """Draws on a page, measuring right and down from the corner of one strip."""

    page: Figure
    top: float

    def _at(self, x: float, y: float) -> tuple[float, float]:
        width, height = self.page.get_size_inches()
        return ((width - WIDTH) / 2 + x) / width, 1 - (self.top + y) / height

    def write(self, x: float, y: float, text: str, *, size: float = 10, width: float = 0, bold: bool = False) -> None:
        """Write text that wraps after `width`, or else at the margin."""
        letters = int((width or WIDTH - x) * _LETTERS_PER_INCH / size)
        lines = (textwrap.fill(line, letters, break_on_hyphens=False) for line in text.split("\n"))
        weight = "bold" if bold else "normal"
        self.page.text(*self._at(x, y), "\n".join(lines), size=size, va="top", weight=weight, linespacing=1.35)

    def rule(self, x: float, y: float, length: float, thickness: float = 0.5) -> None:
        (left, level), (right, _) = self._at(x, y), self._at(x + length, y)
        self.page.add_artist(Line2D([left, right], [level, level], color="black", linewidth=thickness))

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        (left, bottom), (right, top) = self._at(x, y + height), self._at(x + width, y)
        return self.page.add_axes((left, bottom, right - left, top - bottom))


class Strip(NamedTuple):
    """A part of a page, as wide as the page, that is never split."""

    height: float
    draw: Callable[[Pen], None]


def pdf(strips: Sequence[Strip], *, paper: str, title: str, corner: str, footer: str) -> bytes:
    """The same bytes each time, whatever the date and the user's matplotlib settings."""
    height = PAPERS[paper][1]
    pages: list[list[tuple[float, Strip]]] = []
    top = height
    for strip in strips:
        if top + strip.height > height - FOOTING:
            pages.append([])
            top = HEADING
        pages[-1].append((top, strip))
        top += strip.height

    buffer, metadata = io.BytesIO(), {"Title": title, "CreationDate": None, "Creator": "gamekit", "Producer": None}
    with matplotlib.style.context("default"), PdfPages(buffer, metadata=metadata) as file:
        for number, placed in enumerate(pages, start=1):
            pen = Pen(Figure(figsize=PAPERS[paper]), 0)
            pen.write(0, 0.55, title, size=14, bold=True)
            pen.write(3.9, 0.6, corner)
            pen.write(0, height - FOOTING + 0.08, f"Page {number} of {len(pages)}. {footer}", size=7)
            for top, strip in placed:
                pen.rule(0, top - 0.07, WIDTH, 1.0)
                strip.draw(Pen(pen.page, top))
            file.savefig(pen.page)
    return buffer.getvalue()
