"""The exact census of Version 1 boards, against which sampled boards can be checked."""

import numpy as np

from gamekit.core import runtime
from gamekit.tricky_ways.cube_set import CubeSetLike
from gamekit.tricky_ways.rules import Rules


def census(*, cubes: CubeSetLike = None) -> tuple[int, ...]:
    """How many Version 1 groove patterns have a longest roll into a goal of 0 (none), 1, 2, … points.

    Cubes and poses with the same grooves count as one. Each pattern stands for equally many boards, so the shares
    are also the chances for a board from `Board.random`.

    >>> from gamekit import tricky_ways as tw
    >>> sum(tw.census())
    6193152
    """
    if not runtime.compiles():
        raise runtime.missing_library("census", "numba")
    from gamekit.tricky_ways.fast.patterns import Patterns

    no_roll, _, *by_points = np.bincount(Patterns(Rules(cubes=cubes)).rolls.max(axis=0)).tolist()
    return no_roll, *by_points
