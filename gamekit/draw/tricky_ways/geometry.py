"""Where things are, seen from above: x runs east and y north, from the middle of b2. A cube is 1 wide."""

import numpy as np

from gamekit.draw.scene import Points
from gamekit.tricky_ways.board import Function
from gamekit.tricky_ways.frame import BEYOND, CELLS, GOALS, OPPOSITE

TOWARDS = {"n": np.array([0.0, 1.0]), "e": np.array([1.0, 0.0]), "s": np.array([0.0, -1.0]), "w": np.array([-1.0, 0.0])}

CENTRE = {cell: np.array([index % 3 - 1.0, 1.0 - index // 3]) for index, cell in enumerate(CELLS)}
"""Of each cell and each goal."""
CENTRE |= {goal: CENTRE[cell] + TOWARDS[side] for (cell, side), goal in BEYOND.items() if goal in GOALS}

STEPS = 16


def course(entry: str | None, exit: str) -> Points:
    """Evenly spaced points through a cube at the origin, from one side to another. With no entry, from its middle."""
    share = np.linspace(0, 1, STEPS + 1 if entry else STEPS // 2 + 1)[:, np.newaxis]
    start, end = TOWARDS[entry] / 2 if entry else np.zeros(2), TOWARDS[exit] / 2
    if entry is None or entry == OPPOSITE[exit]:
        return np.asarray(start + share * (end - start))
    angle = share * np.pi / 2
    return np.asarray(start + end - np.cos(angle) * end - np.sin(angle) * start)


def stretches(function: Function) -> list[tuple[Points, bool]]:
    """The marble's course through one function, each part with whether it is on top. Only a funnel has two parts."""
    centre = CENTRE[function.cell]
    if function.kind == "funnel" and function.entry:
        return [(centre + course(None, function.entry)[::-1], True), (centre + course(None, function.exit), False)]
    return [(centre + course(function.entry, function.exit), function.kind != "tunnel")]
