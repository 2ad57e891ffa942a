"""The search behind `prove`. One colour attacks with its promising moves, and the other defends with every move.

So a win that is found is certain, and a failure says nothing, unless the budget left no move out. Each attacking
move is paid for out of the budget. A threat is cheap, since it leaves few defences, and so is a move of high rank.
"""

import math
import random
from collections.abc import MutableSequence
from itertools import product
from typing import NamedTuple

import numpy as np

from gamekit.core.compiled import allow_interrupt, for_kernel, helper, inlined, kernel, lowest_bit
from gamekit.tunnelz.fast.bitboard import MOUTHS, ONE, Moves, Position, can_win, cells_to_go, is_full, outcome, push
from gamekit.tunnelz.fast.kernels import position_after
from gamekit.tunnelz.moves import CELLS, mirrored

THREAT, QUIET, STEP = 2, 10, 4
"""What the two kinds of move cost, and how much the budget grows from one search to the next."""
RANK_COST = for_kernel(np.array([2 * math.log2(1 + rank) for rank in range(MOUTHS)]).astype(np.int64))
DEAREST = QUIET + int(RANK_COST[-1]) + THREAT
"""A budget that pays for any move, and for a threat after it. So much for every two blocks leaves no move out."""
RETRIED = 2
"""So many of the moves that last won at a depth are tried before any are ranked."""

WON = 1_000_000
DONE, LIMIT, NEXT_PAUSE = range(3)
PAUSE_EVERY = 100_000
MIRRORED_BELOW = 5
"""With more blocks than this, the search seldom meets the mirror image of a position."""

PLANE = len(CELLS)
_draw = random.Random(0).getrandbits
_CODES = [{cell: _draw(63) for cell in CELLS} for _ in range(4)]
_FLIPS = product((False, True), repeat=3)
CODES = for_kernel(
    np.array([codes[mirrored(cell, flips)] for flips in _FLIPS for codes in _CODES for cell in CELLS], np.int64)
)
"""Zobrist's random numbers: by mirror, then by the four sets of a `Position`, then by cell."""


class Search(NamedTuple):
    """What one attacker's search remembers. `order`, `wins` and `ranked` have a row for each count of blocks."""

    attacker: int
    total: int
    work: MutableSequence[int]
    """Counts of pushes tried, at `DONE`, `LIMIT` and `NEXT_PAUSE`."""
    order: Moves
    """All moves, and first those that last succeeded."""
    wins: MutableSequence[int]
    """How often each attacking move has won."""
    ranked: Moves
    table: MutableSequence[int]
    """For each slot: a position's key, `WON` or the budget that failed, and the defence that held."""


def new_search(attacker: int, total: int, work: MutableSequence[int], slots: int) -> Search:
    cells = (total + 1) * MOUTHS
    wins, ranked, table = (for_kernel(np.zeros(size, np.int64)) for size in (cells, cells, 3 * slots))
    return Search(attacker, total, work, for_kernel(np.arange(cells, dtype=np.int64) % MOUTHS), wins, ranked, table)


@helper
def _key(position: Position) -> int:
    least = 0
    for mirror in range(8 if position.placed < MIRRORED_BELOW else 1):
        key, first = 0, 4 * PLANE * mirror
        for cells in (position.mover, position.waiter, position.along_x, position.along_y):
            while cells:
                cell = lowest_bit(cells)
                cells ^= ONE << cell
                key ^= CODES[first + cell]
            first += PLANE
        least = min(least, key) if mirror else key
    return least


@inlined
def _is_safe(position: Position, after: Position, total: int) -> bool:
    """Whether a push is legal, and neither hands over the win nor lets the opponent take it."""
    return after.placed > position.placed and not outcome(after) and (is_full(after, total) or not can_win(after))


@inlined
def _threatens(after: Position) -> bool:
    return can_win(Position(after.waiter, after.mover, after.along_x, after.along_y, after.placed + 1))


@helper
def _rank(search: Search, position: Position, only_threats: bool) -> int:
    """Fill this depth's row of `ranked` with the safe moves, the most promising first, and count them."""
    first, count, colour = position.placed * MOUTHS, 0, search.attacker
    for move in range(MOUTHS):
        after = push(position, move)
        if (only_threats and not _threatens(after)) or not _is_safe(position, after, search.total):
            continue
        ours, theirs = (
            cells_to_go(after.waiter, after.mover, colour),
            cells_to_go(after.mover, after.waiter, 1 - colour),
        )
        doubt = 32 * ours - 16 * min(theirs, 7) - int(6 * math.log2(1 + search.wins[first + move]))
        entry, place = doubt * MOUTHS + move, first + count
        while place > first and search.ranked[place - 1] > entry:
            search.ranked[place] = search.ranked[place - 1]
            place -= 1
        search.ranked[place] = entry
        count += 1
    search.work[DONE] += MOUTHS + 2 * count
    return count


@helper
def _to_front(order: Moves, first: int, move: int) -> None:
    carried = move
    for place in range(first, first + MOUTHS):
        order[place], carried = carried, order[place]
        if carried == move:
            return


@helper
def _is_won(search: Search, position: Position, budget: int) -> bool:
    """Whether the attacker is shown to win, where nobody has won and the mover cannot win at once."""
    total, work, table, first = search.total, search.work, search.table, position.placed * MOUTHS
    attacking, budget = position.placed & 1 == search.attacker, min(budget, (total - position.placed) // 2 * DEAREST)
    if is_full(position, total) or (attacking and budget < THREAT) or work[DONE] >= work[LIMIT]:
        return False
    if work[DONE] >= work[NEXT_PAUSE]:
        work[NEXT_PAUSE] = work[DONE] + PAUSE_EVERY
        allow_interrupt()
    key = _key(position)
    slot, failed, held = 3 * (key % (len(table) // 3)), 0, 0
    if key and table[slot] == key:
        failed, held = table[slot + 1], table[slot + 2]
        if failed >= budget:
            return failed == WON
        if not attacking:
            _to_front(search.order, first, held)

    won = not attacking
    if not attacking:
        for place in range(first, first + MOUTHS):
            move = search.order[place]
            after = push(position, move)
            work[DONE] += 1
            if _is_safe(position, after, total) and not _is_won(search, after, budget):
                _to_front(search.order, first, move)
                won, held = False, move
                break
    elif budget - STEP > failed and _is_won(search, position, budget - STEP):  # a cheap win has a small proof
        return True
    else:
        rank, count = -RETRIED, 1
        while rank < count and not won:
            if rank == 0:
                count = _rank(search, position, budget < QUIET + THREAT)
                if count == 0:
                    break
            move = search.order[first + RETRIED + rank] if rank < 0 else search.ranked[first + rank] % MOUTHS
            after, surcharge = push(position, move), RANK_COST[max(rank, 0)]
            rank += 1
            work[DONE] += 1
            if _is_safe(position, after, total):
                threat = _threatens(after)
                left = budget - (THREAT + surcharge // 2 if threat else QUIET + surcharge)
                if left >= (0 if threat else THREAT) and _is_won(search, after, left):
                    _to_front(search.order, first, move)
                    search.wins[first + move] += 1
                    won = True
    if won or work[DONE] < work[LIMIT]:
        table[slot], table[slot + 1], table[slot + 2] = key, WON if won else budget, held
    return won


@kernel
def attack(search: Search, pushes: Moves, budget: int) -> tuple[bool, int]:
    """Whether the attacker is shown to win after these pushes, and with which move, if it is to move.

    The move is sure only the first time that this search finds a win there, or in its mirror image.
    """
    position = position_after(pushes)
    if not can_win(position):
        won = _is_won(search, position, budget)
        return won, search.order[position.placed * MOUTHS]
    move = 0
    while push(position, move).placed == position.placed or outcome(push(position, move)) <= 0:
        move += 1
    return position.placed & 1 == search.attacker, move
