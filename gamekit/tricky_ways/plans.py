"""Every way to shift the cubes in one turn, whatever the board.

A *plan* is a turn's slides and jumps; the rest of its modifications are rotations. It fixes the turn's penalty and
where each cube ends up, and leaves the poses open. So the cheapest turn that builds a route is the first plan, in
order of penalty, that brings each cube to a place where it can fit and has rotations enough for those that need one.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamekit.tricky_ways.frame import CELLS, NEIGHBOURS
from gamekit.tricky_ways.kernels.formats import CUBES, JUMP, MODIFICATION_BITS, SLIDE
from gamekit.tricky_ways.rules import Penalties

PLAN = np.dtype(
    [
        ("empty", "i8"),  # the empty cell before the turn
        ("tower", "i8"),  # and after it
        ("cells", "i1", CUBES),  # by a cube's place before the turn: the cell where it ends up
        ("jumped", "?", CUBES),  # and whether it jumps, which gives it any pose for nothing
        ("moves", "i8"),  # the slides and jumps, written as in a turn
        ("rotations", "i8"),
        ("penalty", "i8"),
    ]
)
Plans = NDArray[Any]

NEXT_TO = np.array([[other in NEIGHBOURS[cell] for other in CELLS] for cell in CELLS])
CELL_OF_PLACE = np.array([np.delete(np.arange(len(CELLS)), empty) for empty in range(len(CELLS))])
"""By the empty cell and a place."""


def all_plans(modifications: int, costs: Penalties) -> Plans:
    """The plans for a turn, by empty cell and tower. Among those the cheapest come first, then the least disturbing."""
    still = np.zeros(len(CELLS), PLAN)
    still["empty"] = still["tower"] = np.arange(len(CELLS))
    still["cells"], still["rotations"] = CELL_OF_PLACE, modifications
    # A jump can do all that a slide can, so a slide is worth a plan only if it is cheaper.
    kinds = {SLIDE: costs.slide, JUMP: costs.jump} if costs.slide < costs.jump else {JUMP: costs.jump}
    stages = [still]
    for made in range(modifications):
        stages.append(np.concatenate([_one_move_more(stages[-1], made, kind, cost) for kind, cost in kinds.items()]))
    plans = np.concatenate(stages)
    plans["penalty"] += plans["rotations"] * costs.rotate

    disturbed = (plans["cells"] != CELL_OF_PLACE[plans["empty"]]).sum(axis=1)
    plans = plans.take(np.lexsort((disturbed, plans["penalty"], plans["tower"], plans["empty"])))
    # Of the plans that have the same effect, keep the first.
    effect = 8 * plans["empty"] + plans["rotations"]
    for place in range(CUBES):
        effect = 32 * effect + 2 * plans["cells"][:, place] + plans["jumped"][:, place]
    return plans.take(np.sort(np.unique(effect, return_index=True)[1]))


def placings(plans: Plans) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each plan, a word with a bit for each cube's two places, and the same for the cubes that keep their pose."""
    after = np.uint8(1) << (plans["cells"] - (plans["cells"] > plans["tower"][:, None])).astype(np.uint8)
    return after.view("<i8")[:, 0], (after * ~plans["jumped"]).view("<i8")[:, 0]


def _one_move_more(plans: Plans, made: int, kind: int, cost: int) -> Plans:
    """Each plan with one of its rotations given up for a slide or a jump, in every way that there is."""
    can_move = NEXT_TO[plans["tower"][:, None], plans["cells"]] | (kind == JUMP)
    parents, places = np.nonzero(can_move)
    grown, rows = plans.take(parents), np.arange(len(parents))
    cell = grown["cells"][rows, places].astype(np.int64)
    grown["cells"][rows, places] = grown["tower"]
    grown["jumped"][rows, places] |= kind == JUMP
    grown["tower"] = cell
    grown["moves"] |= (kind << 7 | cell << 3) << MODIFICATION_BITS * made
    grown["rotations"] -= 1
    grown["penalty"] += cost
    return grown
