"""Flat shapes of one colour each, lines and letters included, so that a picture keeps its proportions at any size.

A list of marks can be painted into matplotlib axes or written as SVG.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from numpy.typing import ArrayLike, NDArray

from gamekit.draw.style import plain

Points: TypeAlias = NDArray[np.float64]


class Mark(NamedTuple):
    path: Path
    colour: str


def polygon(points: ArrayLike, colour: str) -> Mark:
    corners = np.asarray(points, dtype=float)
    return Mark(Path(np.vstack([corners, corners[:1]]), closed=True), colour)


def arc(centre: ArrayLike, radius: float, first: float = 0, last: float = 360, count: int = 41) -> Points:
    """Points on a circle, between two angles in degrees."""
    angles = np.radians(np.linspace(first, last, count))
    return np.asarray(np.add(centre, radius * np.column_stack([np.cos(angles), np.sin(angles)])))


def disc(centre: ArrayLike, radius: float, colour: str) -> Mark:
    return polygon(arc(centre, radius), colour)


def square(centre: ArrayLike, half: float, rounding: float) -> Points:
    """The closed outline of a square with round corners."""
    corners = np.add(centre, (half - rounding) * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]))
    outline = np.vstack([arc(corner, rounding, 90 * k, 90 * k + 90, 6) for k, corner in enumerate(corners)])
    return np.vstack([outline, outline[:1]])


def line(points: ArrayLike, width: float, colour: str) -> Mark:
    middle = np.asarray(points, dtype=float)
    along = np.gradient(middle, axis=0, edge_order=2 if len(middle) > 2 else 1)
    across = along[:, ::-1] * (-1, 1) * (width / 2) / np.linalg.norm(along, axis=1, keepdims=True)
    return polygon(np.vstack([middle + across, (middle - across)[::-1]]), colour)


def dashes(points: Points, width: float, colour: str, every: int = 4) -> list[Mark]:
    """Half of each `every` steps is drawn, the middle half, so that dashed lines join up evenly."""
    first, last = every // 4, every - every // 4 + 1
    return [line(points[k + first : k + last], width, colour) for k in range(0, len(points) - 1, every)]


@lru_cache(maxsize=512)
def _letters(words: str, bold: bool) -> Path:
    font = FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal")
    path = TextPath((0, 0), plain(words), size=1, prop=font)
    across = np.asarray(path.vertices)[np.asarray(path.codes) != Path.CLOSEPOLY, 0]
    return Path(np.subtract(path.vertices, ((across.min() + across.max()) / 2, 0.365)), path.codes)


def text(centre: ArrayLike, words: str, size: float, colour: str, *, bold: bool = False) -> Mark:
    letters = _letters(words if words.strip() else "·", bold)
    return Mark(Path(np.add(np.multiply(letters.vertices, size), centre), letters.codes), colour)


def paint(marks: Iterable[Mark], ax: Axes, limits: tuple[float, float, float, float]) -> None:
    """Fill `ax` with the marks, from left to right and from bottom to top as in `limits`."""
    paths, colours = zip(*marks, strict=True)
    ax.add_collection(PathCollection(paths, facecolors=colours, linewidths=0, snap=False), autolim=False)
    ax.set(xlim=limits[:2], ylim=limits[2:], aspect="equal")
    ax.set_axis_off()


def svg(marks: Iterable[Mark], half: float) -> str:
    """An SVG of the square that reaches `half` from the origin."""
    shapes = "".join(f'<path fill="{colour}" d="{_svg_path(path)}"/>' for path, colour in marks)
    size = round(half * 1000)
    return f'<svg viewBox="{-size} {-size} {2 * size} {2 * size}" aria-hidden="true">{shapes}</svg>'


def _svg_path(path: Path) -> str:
    points = np.rint(np.multiply(path.vertices, (1000, -1000))).astype(int).tolist()
    letters = {int(Path.MOVETO): "M", int(Path.LINETO): "L", int(Path.CURVE3): "Q", int(Path.CURVE4): "C"}
    words, previous = [], None
    for code, (x, y) in zip(np.asarray(path.codes).tolist(), points, strict=True):
        words.append(f"{' ' if code == previous else letters[code]}{x} {y}" if code in letters else "Z")
        previous = code
    return "".join(words)
