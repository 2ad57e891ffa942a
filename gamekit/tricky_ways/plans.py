"""Every way to shift the cubes in one turn, whatever the board.

A *plan* is a turn's slides and jumps; the rest of its modifications are rotations. It fixes the turn's penalty and
where each cube ends up, and leaves the poses open. So the cheapest turn that builds a route is the first plan, in
order of penalty, that brings each cube to a place where it can fit and has rotations enough for those that need one.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamekit.tricky_ways.frame import CELLS, NEIGHBOURS
from gamekit.tricky_ways.kernels.formats import CUBES, JUMP, MODIFICATION_BITS, SLIDE
from gamekit.tricky_ways.rules import Penalties

NEXT_TO = np.array([[other in NEIGHBOURS[cell] for other in CELLS] for cell in CELLS])
CELL_OF_PLACE = np.array([np.delete(np.arange(len(CELLS)), empty) for empty in range(len(CELLS))])
"""By the empty cell and a place."""

Columns = dict[str, NDArray[Any]]

_GROUPS = (2, len(CELLS), len(CELLS))
_SKETCH = np.dtype(
    [
        ("joker", "i1"),  # whether the turn has four modifications
        ("empty", "i1"),  # the empty cell before the turn
        ("tower", "i1"),  # and after it
        ("cells", "i1", CUBES),  # by a cube's place before the turn: the cell where it ends up,
        ("jumped", "?", CUBES),  # and whether it jumps, which gives it any pose for nothing
        ("slides", "i1"),
        ("rotations", "i1"),
        ("jumps", "i1"),
        ("moves", "i8"),
    ]
)


def plan_tables(costs: Penalties) -> Columns:
    """The plans as `formats.TABLES` holds them. In each group the cheapest come first, then the least disturbing."""
    # A jump can do all that a slide can, so a slide is worth a plan only if it is cheaper.
    plans = _all_plans((SLIDE, JUMP) if costs.slide < costs.jump else (JUMP,))
    penalty = plans["slides"] * costs.slide + plans["rotations"] * costs.rotate + plans["jumps"] * costs.jump
    order = np.lexsort((penalty, plans["group"]))
    sizes = np.bincount(plans["group"])
    return {
        "group": np.stack([sizes.cumsum() - sizes, sizes.cumsum()], axis=-1).reshape(*_GROUPS, 2),
        "penalty": penalty[order],
        **{name: plans[name][order] for name in ("placed", "kept", "rotations", "moves")},
    }


@cache
def _all_plans(kinds: tuple[int, ...]) -> Columns:
    """The plans for three and for four modifications that move cubes in these ways, the least disturbing first."""
    still = np.zeros(2 * len(CELLS), _SKETCH)
    still["joker"], still["empty"] = np.divmod(np.arange(len(still)), len(CELLS))
    still["tower"], still["cells"], still["rotations"] = (
        still["empty"],
        CELL_OF_PLACE[still["empty"]],
        3 + still["joker"],
    )
    stages = [still]
    for made in range(4):
        stages.append(np.concatenate([_one_move_more(stages[-1], made, kind) for kind in kinds]))
    plans = np.concatenate(stages)

    # Of the plans that do the same with the same kinds of modification, keep the first.
    group = np.ravel_multi_index((plans["joker"], plans["empty"], plans["tower"]), _GROUPS)
    effect = 25 * group + 5 * plans["slides"] + plans["jumps"]
    for place in range(CUBES):
        effect = 32 * effect + 2 * plans["cells"][:, place] + plans["jumped"][:, place]
    first = np.unique(effect, return_index=True)[1]
    disturbed = (plans["cells"] != CELL_OF_PLACE[plans["empty"]]).sum(axis=1)
    order = first[np.lexsort((first, disturbed[first]))]
    plans = plans.take(order)

    places = np.uint8(1) << (plans["cells"] - (plans["cells"] > plans["tower"][:, None])).astype(np.uint8)
    return {
        "group": group[order].astype(np.int16),
        "placed": places.view("<i8")[:, 0],
        "kept": (places * ~plans["jumped"]).view("<i8")[:, 0],
        "moves": plans["moves"],
        **{name: plans[name].astype(np.int16) for name in ("slides", "rotations", "jumps")},
    }


def _one_move_more(plans: NDArray[Any], made: int, kind: int) -> NDArray[Any]:
    """Each plan with one of its rotations given up for a slide or a jump, in every way that there is."""
    can_move = NEXT_TO[plans["tower"][:, None], plans["cells"]] | (kind == JUMP)
    parents, places = np.nonzero(can_move & (plans["rotations"] > 0)[:, None])
    grown: NDArray[Any] = plans.take(parents)
    rows = np.arange(len(parents))
    cell = grown["cells"][rows, places].astype(np.int64)
    grown["cells"][rows, places] = grown["tower"]
    grown["jumped"][rows, places] |= kind == JUMP
    grown["tower"] = cell
    grown["moves"] |= (kind << 7 | cell << 3) << MODIFICATION_BITS * made
    grown["rotations"] -= 1
    grown["jumps" if kind == JUMP else "slides"] += 1
    return grown
