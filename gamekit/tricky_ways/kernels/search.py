"""The exact search for the best turns: which routes are in reach, and the cheapest plan that builds each."""

import numpy as np

from gamekit.core.compiled import helper, inlined, mix, popcount, uint64
from gamekit.tricky_ways.kernels.building import harmless_rotation
from gamekit.tricky_ways.kernels.formats import CELLS, CUBES, JUMP, PLANS_AT_ONCE, ROTATE, SLIDE, Record
from gamekit.tricky_ways.kernels.model import content, empty_cell

# A candidate's rank is one integer that compares by score, then by points if they count, and then by luck.
SCORE_AT, POINTS_AT = 40, 32
LUCK = 2**POINTS_AT
ANY_SCORE, ANY_PENALTY = -1000, 1000


@helper
def lowest_bit(word: int) -> int:
    return popcount((word & -word) - 1)


@inlined
def near_routes(tables: Record, board: int, filled: int, modifications: int, word: int) -> int:
    """Those of 64 routes that end in a free goal and have no more misfits than there are modifications."""
    one = two = three = four = five = 0  # the routes with at least so many misfits
    for cell in range(CELLS):
        misfit = tables.misfit[cell, content(board, cell), np.uint64(word)]
        five |= four & misfit
        four |= three & misfit
        three |= two & misfit
        two |= one & misfit
        one |= misfit
    free = tables.ending_in[0, ~filled & 63, word] | tables.ending_in[1, ~filled >> 6 & 63, word]
    return int(free & ~(four if modifications == 3 else five))


@inlined
def _plans_that_place(tables: Record, first: int, if_turned: np.int64) -> int:
    """A bit for each of the next few plans that takes every cube to a place where it can fit.

    The search spends most of its time here. With no branch, and an unsigned index that numba need not test for
    counting from the end, the loop compiles to vector instructions.
    """
    plans = 0
    for step in range(PLANS_AT_ONCE):
        plans |= (tables.placed[np.uint64(first) + np.uint64(step)] & ~if_turned == 0) << step
    return plans


@helper
def cheapest_plan(tables: Record, board: int, empty: int, route: Record, modifications: int, budget: int) -> int:
    """The first plan that builds `route`, or -1 if none does with a penalty of at most `budget`."""
    # A bit for each cube and each place where it would fit: as it is, and if it were turned.
    as_it_is = if_turned = np.int64(0)
    for place in range(CUBES):
        piece = content(board, place + (place >= empty))
        as_it_is |= np.int64(route.as_it_is[piece]) << 8 * place
        if_turned |= np.int64(route.if_turned[piece >> 3]) << 8 * place

    group = tables.group[modifications - 3, empty, route.tower]
    for first in range(group[0], group[1], PLANS_AT_ONCE):
        if tables.penalty[first] > budget:
            break
        plans = _plans_that_place(tables, first, if_turned)
        while plans:
            plan = first + lowest_bit(plans)
            plans &= plans - 1
            if plan >= group[1] or tables.penalty[plan] > budget:
                return -1
            # Spare rotations must be made too. Two or more can undo each other, but a single one may spoil the way.
            spare = tables.rotations[plan] - popcount(tables.kept[plan] & ~as_it_is)
            if spare >= 0 and (spare != 1 or harmless_rotation(tables, board, route, plan)[0] >= 0):
                return plan
    return -1


@helper
def shortlist(tables: Record, search: Record, modifications: int, size: int, least_score: int) -> int:
    """Write the `size` best candidates that score at least `least_score` to `search.found`. Return how many."""
    board, found, count = search.board, search.found, 0
    empty = empty_cell(board)
    least_penalty = modifications * min(tables.cost[SLIDE], tables.cost[ROTATE], tables.cost[JUMP])
    bar = (least_score << SCORE_AT) - 1  # the rank to beat
    for word in range(tables.words):
        if tables.routes[64 * word].points - least_penalty < bar >> SCORE_AT:
            break
        near = near_routes(tables, board, search.filled, modifications, word)
        while near:
            number = 64 * word + lowest_bit(near)
            near &= near - 1
            route = tables.routes[number]
            # Luck depends on the key and the route alone, so no shortcut here can change which of equals is chosen.
            luck = np.int64(mix(uint64(search.key + number))) & LUCK - 1 if search.key else 0
            rank = route.points << SCORE_AT | route.points * search.longest << POINTS_AT | luck
            budget = rank - bar - 1 >> SCORE_AT
            if budget < least_penalty or luck >= search.noticed * LUCK:
                continue
            plan = cheapest_plan(tables, board, empty, route, modifications, budget)
            if plan < 0:
                continue
            rank -= tables.penalty[plan] << SCORE_AT
            count = min(count + 1, size)
            at = count - 1
            while at and found[at - 1].rank < rank:
                found[at] = found[at - 1]
                at -= 1
            found[at].rank, found[at].route, found[at].plan = rank, number, plan
            if count == size:
                bar = found[size - 1].rank
    return count


@helper
def score_of(candidate: Record) -> int:
    return int(candidate.rank >> SCORE_AT)


@helper
def ask(search: Record, board: int, filled: int, key: int, longest: int, noticed: float) -> None:
    search.board, search.filled, search.key, search.longest, search.noticed = board, filled, key, longest, noticed
