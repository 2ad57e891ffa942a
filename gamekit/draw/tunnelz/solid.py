"""The cube as it looks from the front, right and above."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from numpy.typing import ArrayLike, NDArray

from gamekit.draw.style import GREY, INK, ORANGE
from gamekit.draw.tunnelz.look import SIDE_PAINT, WALL_PAINT, canvas
from gamekit.tunnelz import Block, Game
from gamekit.tunnelz.moves import AXES, INSIDE, SIZE, Cell

RIGHT = np.array([0.88, 0.47, 0.0])
UP = np.array([-0.19, 0.36, 0.91])
TOWARDS_EYE = np.cross(RIGHT, UP)
FACING = np.sign(TOWARDS_EYE)
"""For each axis, the direction of the faces that can be seen."""

LOW, HIGH = 0.5, SIZE + 0.5
SHADES = {"white": ("#D8D5C8", "#F1EFE6", "#FFFFFF"), "black": ("#17181C", "#2B2D33", "#4A4D57")}
"""The faces across x, y and z."""


def cube(
    game: Game, ax: Axes | None = None, *, marks: Mapping[Cell, str] | None = None, path: Sequence[Cell] = ()
) -> Axes:
    """The see-through cube, with z up. `marks` gives cells a ball of some colour, and `path` is dotted."""
    ax, unit = canvas(ax, (-0.5, 8.7), (-1.3, 7.3), inches=3.6)
    _far_walls(ax, game)
    faces = sorted((np.dot(cell, TOWARDS_EYE), cell, block) for block in game.blocks for cell in block.cells)
    pieces = [piece for _, cell, block in faces for piece in _half_block(cell, block)]
    if pieces:
        outlines, paints, edges = zip(*pieces, strict=True)
        ax.add_collection(PathCollection(outlines, facecolors=paints, edgecolors=edges, lw=0.6, zorder=3), False)
    _near_frame(ax, unit)
    if marks:
        cells = sorted(marks, key=lambda cell: np.dot(cell, TOWARDS_EYE))
        paints = tuple(marks[cell] for cell in cells)
        xs, ys = _seen(cells).T
        ax.scatter(xs, ys, s=(0.45 * unit) ** 2, c=paints, edgecolors=INK, linewidths=0.5, zorder=5)
    if path:
        ax.plot(*_seen(path).T, "o-", color=ORANGE, lw=0.14 * unit, ms=0.33 * unit, mec=INK, mew=0.5, zorder=6)
    return ax


def _seen(points: ArrayLike) -> NDArray[np.float64]:
    """Where points in space fall on the page."""
    return np.asarray(np.inner(points, [RIGHT, UP]))


def _square(centre: ArrayLike, axis: int, half: float) -> NDArray[np.float64]:
    """The corners of a square that lies across an axis."""
    a, b = np.delete(np.eye(3), axis, axis=0) * half
    return np.array([-a - b, a - b, a + b, b - a], dtype=np.float64) + np.asarray(centre, dtype=np.float64)


def _side(axis: int, near: bool) -> NDArray[np.float64]:
    """The centre of a side of the cube."""
    centre = np.full(3, (LOW + HIGH) / 2)
    centre[axis] += SIZE / 2 * FACING[axis] * (1 if near else -1)
    return centre


def _far_walls(ax: Axes, game: Game) -> None:
    """The three sides behind the blocks. Shadows on the floor tell how far back each block is."""
    squares, paints = [], []
    shaded = {cell[:2] for block in game.blocks for cell in block.inside}
    for axis, a, b in product(range(3), INSIDE, INSIDE):
        centre = np.insert(np.array([a, b], dtype=float), axis, _side(axis, near=False)[axis])
        squares.append(_seen(_square(centre, axis, 0.5)))
        paints.append("#CF9D96" if axis == 2 and (a, b) in shaded else WALL_PAINT[axis])
    ax.add_collection(PolyCollection(squares, facecolors=paints, edgecolors=to_rgba(GREY, 0.35), lw=0.5), False)


def _half_block(cell: Cell, block: Block) -> Iterator[tuple[Path, str, str]]:
    """The visible faces of one cell of a block, each with its outline, which leaves out the seam."""
    seam = np.mean(block.cells, axis=0)[block.axis]
    for axis, paint in enumerate(SHADES[block.colour]):
        corners = _square(cell + np.eye(3)[axis] * FACING[axis] / 2, axis, 0.5)
        yield Path(_seen([*corners, corners[0]])), paint, paint
        for ends in zip(corners, np.roll(corners, 1, axis=0), strict=True):
            if any(end[block.axis] != seam for end in ends):
                yield Path(_seen(ends)), "none", INK if block.colour == "white" else "#9AA0AB"


def _near_frame(ax: Axes, unit: float) -> None:
    """The three sides in front, as frames in their colours, and the coordinates."""
    for axis in (2, 1, 0):
        corners = _seen(_square(_side(axis, near=True), axis, SIZE / 2 - 0.06))
        for paint, width in ((GREY, 0.11), (SIDE_PAINT[axis], 0.07)):
            ax.add_collection(LineCollection([[*corners, corners[0]]], colors=paint, lw=width * unit, zorder=4), False)
    font = {"size": 0.5 * unit, "color": GREY, "ha": "center", "va": "center"}
    beside = ((0, LOW - 0.3, LOW - 0.3), (HIGH + 0.3, 0, LOW - 0.3), (LOW - 0.25, LOW - 0.25, 0))
    for axis, edge in enumerate(beside):
        for n in INSIDE:
            x, y = _seen(edge + np.eye(3)[axis] * n)
            ax.text(x, y, str(n), font)
        x, y = _seen(edge + np.eye(3)[axis] * 3) + ((-0.15, -0.55), (0.45, -0.4), (-0.45, 0))[axis]
        ax.text(x, y, AXES[axis], font, color=INK, style="italic")
