"""The board from above, as marks. Shape carries each meaning as well as colour does, so that it can be photocopied."""

from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gamekit.draw.marks import Mark, Points, arc, dashes, disc, line, polygon, square, text
from gamekit.draw.style import BLUE, GREEN, INK, ORANGE, PINK, RED, SKY
from gamekit.draw.tricky_ways.geometry import CENTRE, TOWARDS, course, stretches
from gamekit.tricky_ways.board import Board, Function
from gamekit.tricky_ways.cubes import Cube, Pose
from gamekit.tricky_ways.frame import BEYOND, CELLS, GOALS

HALF = 2.46
"""Half the width of the frame."""

SEAT_COLOURS = (ORANGE, GREEN, PINK, SKY)
MARBLE_COLOURS = {"blue": "#1F5FBF", "red": "#D0281E", "unknown": "#4A4A4A"}


class Palette(NamedTuple):
    frame: str
    floor: str
    hollow: str
    cube: str
    flipped: str
    groove: str
    edge: str
    tunnel: str
    way: str
    deep_way: str


WOOD = Palette("#C99A62", "#A07444", "#F7EBD6", "#F2D9AC", "#DDBE8E", "#C59A5F", "#6B4A24", "#1B3A5C", RED, BLUE)
PRINT = Palette(
    "#FFFFFF", "#FFFFFF", "#FFFFFF", "#FFFFFF", "#EDEDED", "#C4C4C4", "#000000", "#000000", "#000000", "#707070"
)


def plan(
    board: Board,
    *,
    filled: Mapping[str, str],
    highlight: Mapping[str, str],
    tunnels: Container[str],
    palette: Palette = WOOD,
) -> Iterator[Mark]:
    """`filled` gives each full goal's marble, and `highlight` a colour for any cell or goal.

    `tunnels` are the cells whose cubes show them.
    """
    yield from _frame(palette)
    for cell, piece in zip(CELLS, board.layout, strict=True):
        if piece:
            yield from cube(
                board.cubes.by_letter[piece.letter], piece.pose, tuple(CENTRE[cell]), cell in tunnels, palette
            )
        elif board.layout.count(None) == 1:  # a search also draws frames that are only partly filled
            yield text(CENTRE[cell], "empty", 0.17, INK)
        yield text(CENTRE[cell] + (0.33, -0.36), cell, 0.14, palette.edge if piece else INK)
    for goal in GOALS:
        if goal in filled:
            yield from marble(CENTRE[goal], 0.28, MARBLE_COLOURS[filled[goal]] if palette is WOOD else INK)
        yield text(CENTRE[goal], goal, 0.24, "#FFFFFF" if goal in filled else palette.edge, bold=True)
    for place, colour in highlight.items():
        outline = square(CENTRE[place], 0.47, 0.08) if place in CELLS else arc(CENTRE[place], 0.37)
        yield polygon(outline, f"{colour}38")
        yield line(outline, 0.07, colour)


@lru_cache
def _frame(palette: Palette) -> list[Mark]:
    marks = [
        polygon(square((0, 0), HALF, 0.3), palette.edge),
        polygon(square((0, 0), HALF - 0.02, 0.28), palette.frame),
    ]
    marks += [polygon(square((0, 0), 1.54, 0.08), palette.edge), polygon(square((0, 0), 1.52, 0.06), palette.floor)]
    for goal in GOALS:
        marks += [disc(CENTRE[goal], 0.35, palette.edge), disc(CENTRE[goal], 0.33, palette.hollow)]
    marks.append(polygon([(2, 2.3), (1.9, 2.06), (2, 2.12), (2.1, 2.06)], palette.edge))
    return [*marks, text((2, 1.9), "N", 0.22, palette.edge, bold=True)]


@lru_cache(maxsize=2048)
def cube(cube: Cube, pose: Pose, centre: tuple[float, float], tunnels: bool, palette: Palette) -> list[Mark]:
    """A broad band is a groove, dashes are a tunnel, rings are a funnel, and stripes mean upside down."""
    marks = [polygon(square(centre, 0.49, 0.06), palette.edge)]
    marks.append(polygon(square(centre, 0.472, 0.045), palette.flipped if pose.flipped else palette.cube))
    if pose.flipped:
        for k in np.arange(-0.72, 0.8, 0.18):
            ends = [(max(k, 0) - 0.46, max(-k, 0) - 0.46), (min(k, 0) + 0.46, min(-k, 0) + 0.46)]
            marks.append(line(np.add(centre, ends), 0.012, f"{palette.edge}55"))
    else:
        grooves = [centre + 0.97 * course(pose.moved(a), pose.moved(b)) for a, b in cube.grooves]
        marks += [line(groove, 0.27, palette.edge) for groove in grooves]
        marks += [line(groove, 0.24, palette.groove) for groove in grooves]
    if cube.funnel and pose.flipped:
        for radius, colour in ((0.34, palette.edge), (0.325, palette.groove), (0.23, palette.edge)):
            marks.append(disc(centre, radius, colour))
        marks += [disc(centre, 0.218, palette.groove), disc(centre, 0.11, palette.tunnel)]
    if tunnels:
        for a, b in cube.tunnels:
            marks += dashes(centre + course(pose.moved(a), pose.moved(b)), 0.085, palette.tunnel)
        if cube.funnel:
            marks += dashes(centre + course(None, pose.moved(cube.funnel)), 0.085, palette.tunnel)
        if cube.funnel and not pose.flipped:
            marks += dashes(arc(centre, 0.11, count=25), 0.03, palette.tunnel)
    label = np.add(centre, (-0.285 if pose.flipped else -0.31, 0.36))
    return [*marks, text(label, f"{cube.letter}{pose}", 0.15, INK, bold=True)]


def marble(centre: Points, radius: float, colour: str) -> list[Mark]:
    return [disc(centre, radius, colour), disc(centre + np.array([-0.3, 0.62]) * radius, 0.18 * radius, "#FFFFFF90")]


def badge(centre: Points, words: str, colour: str, radius: float = 0.135) -> list[Mark]:
    size = radius * min(1.3, 2.3 / max(len(words), 1))
    return [
        disc(centre, radius, colour),
        disc(centre, radius - 0.022, "#FFFFFF"),
        text(centre, words, size, INK, bold=True),
    ]


def tower(cell: str, palette: Palette = WOOD) -> list[Mark]:
    return [disc(CENTRE[cell], 0.3, palette.edge), disc(CENTRE[cell], 0.28, palette.groove)]


def arrow(centre: Points, side: str, colour: str) -> list[Mark]:
    ahead = TOWARDS[side]
    corners = np.array([ahead, 0.9 * ahead[::-1] - 0.55 * ahead, -0.9 * ahead[::-1] - 0.55 * ahead])
    return [polygon(centre + 0.3 * corners, "#FFFFFF"), polygon(centre + 0.24 * corners, colour)]


def way(functions: Sequence[Function], *, ends: str | None = None, palette: Palette = WOOD) -> Iterator[Mark]:
    """A way, or the first part of one, with the points so far at each function. `ends` is "goal" or "dead end"."""
    if not functions:
        return
    yield from tower(functions[0].cell, palette)
    parts = [part for function in functions for part in stretches(function)]
    for points, on_top in parts:
        if not on_top:
            yield line(points, 0.21, palette.deep_way)
            yield from dashes(points, 0.05, "#FFFFFF")
    for width, colour in ((0.135, "#FFFFFF"), (0.095, palette.way)):
        yield from (line(points, width, colour) for points, on_top in parts if on_top)

    tip, colour = parts[-1][0][-1], palette.way if parts[-1][1] else palette.deep_way
    ahead = TOWARDS[functions[-1].exit]
    aside = ahead[::-1]
    if ends == "dead end":
        for width, ink in ((0.12, "#FFFFFF"), (0.07, INK)):
            yield from (
                line([tip - 0.15 * arm, tip + 0.15 * arm], width, ink) for arm in (ahead + aside, ahead - aside)
            )
    else:
        yield polygon(
            [tip + 0.25 * ahead, tip - 0.02 * ahead + 0.17 * aside, tip - 0.02 * ahead - 0.17 * aside], colour
        )
    if ends == "goal":
        yield line(arc(CENTRE[BEYOND[functions[-1].cell, functions[-1].exit]], 0.35), 0.06, colour)

    total, taken = 0, [np.array([9.0, 9.0])]
    for function in functions:
        total += function.points
        points, on_top = stretches(function)[-1]
        # Two passes through one cube may cross or lie one above the other, so take the first spot that is free.
        spots = points[[0] if function.kind in ("tower", "funnel") else [8, 13, 3]]
        taken.append(max(spots, key=lambda spot: min(0.27, *np.linalg.norm(np.subtract(taken, spot), axis=1))))
        yield from badge(taken[-1], str(total), palette.way if on_top else palette.deep_way)
