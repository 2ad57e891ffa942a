"""The exact census of Version 1 boards, against which sampled boards can be checked."""

from itertools import permutations

import numpy as np

from gamekit.core import runtime
from gamekit.tricky_ways.cube_set import CubeSetLike
from gamekit.tricky_ways.fast.formats import CONTENT_BITS, EMPTY
from gamekit.tricky_ways.fast.kernels.entries import count_longest_rolls
from gamekit.tricky_ways.fast.tables import tables_for
from gamekit.tricky_ways.frame import CELLS, SIDES
from gamekit.tricky_ways.routes import all_routes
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
    rules = Rules(cubes=cubes)
    shapes = [
        frozenset(tuple(cube.passage(pose, side, "top") for side in SIDES) for pose in rules.poses)
        for cube in rules.cubes.cubes
    ]
    # The first cube of each shape stands in for all that have it.
    orders = np.array(list(set(permutations(8 * shapes.index(shape) for shape in shapes))), np.int64)
    layouts = np.concatenate([np.insert(orders, empty, EMPTY, axis=1) for empty in range(len(CELLS))])
    boards = (layouts << CONTENT_BITS * np.arange(len(CELLS))).sum(axis=1)
    counts = np.zeros(all_routes(cubes=rules.cubes)[0].points + 1, np.int64)
    count_longest_rolls(tables_for(rules).search, boards, np.array([len(shape) for shape in shapes]), counts)
    return tuple(counts.tolist())
