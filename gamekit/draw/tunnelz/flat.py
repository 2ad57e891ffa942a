"""Flat pictures, which read in black and white: the five layers, and the six sides."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise, product, repeat
from math import ceil, pi

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.patches import FancyBboxPatch, Patch, Rectangle, RegularPolygon

from gamekit.core.settings import checked_int
from gamekit.draw.style import BLUE, GREY, INK, ORANGE, plain
from gamekit.draw.tunnelz.look import EMPTY, GRID, ON_PAINT, PAINT, SIDE_PAINT, canvas
from gamekit.tunnelz import Game
from gamekit.tunnelz.moves import AXES, INSIDE, SIZE, SWAP, Cell, as_moves

ACROSS, DOWN = 7.2, 8.0
"""From one layer to the next, in cells: room for half blocks that stick out, and for a heading."""

Point = tuple[float, float]


def point_of(cell: Cell, columns: int) -> Point:
    """Where `layers` draws a cell. One that is just outside a red side is drawn in the layer next to it."""
    row, column = divmod(min(max(cell[2], 1), SIZE) - 1, columns)
    return cell[0] + column * ACROSS, cell[1] - row * DOWN


def layers(
    game: Game,
    ax: Axes | None = None,
    *,
    marks: Mapping[Cell, str] | None = None,
    labels: Mapping[Cell, str] | None = None,
    path: Sequence[Cell] = (),
    moves: str | Iterable[str] | Mapping[str, str] = (),
    columns: int = SIZE,
) -> Axes:
    """The layers z=1 to z=5, each with x across and y up, in rows of `columns`.

    `marks` gives cells a colour and `labels` a short text, `path` is dotted, and each of `moves` gets an arrow,
    in a colour of its own if they are a mapping.
    A block that stands along z shows in two layers, with a triangle that points to its other half.
    """
    columns = checked_int(columns, "columns", 1, SIZE)
    lowest = -(ceil(SIZE / columns) - 1) * DOWN
    ax, unit = canvas(ax, (-0.9, columns * ACROSS - 0.5), (lowest - 0.7, 7.5), inches=1.9 * columns)

    at = partial(point_of, columns=columns)
    for z in INSIDE:
        x, y = at((0, 0, z))
        _grid(ax, (x, y), unit, (SIDE_PAINT[0], SIDE_PAINT[1]), "xy" if (x, y) == (0, lowest) else "")
        ax.text(x + 3, y + 6.9, f"z = {z}", size=0.82 * unit, color=INK, ha="center", va="center")
    shapes: list[Patch] = [_tile(at(cell), at(cell), 0.5, paint, paint, 0) for cell, paint in (marks or {}).items()]
    for block in game.blocks:
        paint = PAINT[block.colour]
        half = 0.32 if (marks or {}).keys() & set(block.cells) else 0.42  # slimmer, so that the mark shows round it
        if block.axis != 2:
            shapes.append(_tile(at(block.cells[0]), at(block.cells[1]), half, paint, INK, 0.06 * unit))
            continue
        for cell in block.inside:
            shapes.append(_tile(at(cell), at(cell), half, paint, INK, 0.06 * unit))
            turn = -pi / 2 if cell == block.cells[0] else pi / 2
            if cell not in (labels or {}):
                shapes.append(
                    RegularPolygon(at(cell), 3, radius=0.2, orientation=turn, fc=ON_PAINT[block.colour], lw=0)
                )
    ax.add_collection(PatchCollection(shapes, match_original=True, zorder=3), autolim=False)

    if path:
        links = [(at(a), at(b)) for a, b in pairwise(path) if a[2] == b[2]]
        ax.add_collection(LineCollection(links, colors=ORANGE, linewidths=0.18 * unit, zorder=4), autolim=False)
        ax.plot(*zip(*map(at, path), strict=True), "o", ms=0.45 * unit, color=ORANGE, mec=INK, mew=0.5, zorder=4)
    holders = {cell: block.colour for block in game.blocks for cell in block.cells}
    for cell, text in (labels or {}).items():
        ink = ON_PAINT[holders.get(cell, "white")]
        ax.text(*at(cell), plain(text), size=0.62 * unit, color=ink, ha="center", va="center_baseline", zorder=5)
    paints = moves.values() if isinstance(moves, Mapping) else repeat(BLUE)
    for move, paint in zip(as_moves(moves), paints, strict=False):
        if move != SWAP:  # an arrow along z flies into the page or out of it, so it shows as a cross
            marker = {"x+": ">", "x-": "<", "y+": "^", "y-": "v"}.get(move[:2], "X")
            ax.plot(*at(move.place(0)), marker, ms=0.85 * unit, color=paint, mec="white", mew=0.8, zorder=6)
    return ax


def sides(moves: str | Iterable[str], ax: Axes | None = None) -> Axes:
    """The 150 mouths on the cube's six sides, with a star in the mouth of each of `moves`."""
    ax, unit = canvas(ax, (-0.9, 6 * ACROSS - 0.9), (-0.7, 7.9), inches=10)
    chosen = as_moves(moves)
    for number, (axis, sign) in enumerate(product(range(3), "+-")):
        x, name = number * ACROSS, AXES[axis]
        _grid(ax, (x, 0), unit, (SIDE_PAINT[axis],) * 2, AXES.replace(name, ""))
        owner = ("White's side", "Black's side", "Red side")[axis]
        heading = f"{owner} {name} = {1 if sign == '+' else SIZE}\nmoves {name}{sign}"
        ax.text(x + 3, 6.1, heading, size=0.72 * unit, color=INK, ha="center", va="bottom")
        stars = [(x + int(move[2]), int(move[3])) for move in chosen if move[:2] == name + sign]
        ax.plot(*zip(*stars, strict=True), marker="*", ls="", ms=1.15 * unit, color=ORANGE, mec=INK, mew=0.7, zorder=4)
    return ax


def _grid(ax: Axes, corner: Point, unit: float, paints: tuple[str, str], axes: str) -> None:
    """Five by five empty cells, in a frame with one paint left and right, and one below and above."""
    x, y = corner[0] + 0.5, corner[1] + 0.5
    bar = 0.2
    shapes = [Rectangle((x, y), SIZE, SIZE, fc=EMPTY, lw=0)]
    for offset in (-bar, SIZE):
        shapes.append(Rectangle((x + offset, y), bar, SIZE, fc=paints[0], ec=INK, lw=0.6))
        shapes.append(Rectangle((x, y + offset), SIZE, bar, fc=paints[1], ec=INK, lw=0.6))
    ax.add_collection(PatchCollection(shapes, match_original=True, zorder=1), autolim=False)
    lines = [((x + n, y), (x + n, y + SIZE)) for n in range(1, SIZE)]
    lines += [((x, y + n), (x + SIZE, y + n)) for n in range(1, SIZE)]
    ax.add_collection(LineCollection(lines, colors=GRID, linewidths=0.6, zorder=2), autolim=False)
    if axes:
        font = {"size": 0.68 * unit, "color": GREY, "ha": "center", "va": "center_baseline", "zorder": 1}
        for n, across, up in zip((*INSIDE, SIZE + 0.9), (*INSIDE, axes[0]), (*INSIDE, axes[1]), strict=True):
            ax.text(x + n - 0.5, y - 0.7, str(across), font)
            ax.text(x - 0.7, y + n - 0.5, str(up), font)


def _tile(low: Point, high: Point, half: float, paint: str, edge: str, line: float) -> FancyBboxPatch:
    """A rounded shape that reaches `half` beyond the centres of two cells."""
    size = (high[0] - low[0], high[1] - low[1])
    return FancyBboxPatch(low, *size, f"round,pad={half},rounding_size=0.12", fc=paint, ec=edge, lw=line)
