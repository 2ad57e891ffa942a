"""Passes over all groove patterns. A table has a row of `LANES` values for each, and 0 stands for no legal turn."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamekit.core.compiled import inlined, kernel, mix, uint64
from gamekit.tricky_ways.fast.formats import CELLS, CONTENT_BITS, DEAD_END, SIDE_AT
from gamekit.tricky_ways.fast.kernels.lanes import higher, less, load, store
from gamekit.tricky_ways.fast.kernels.moves import roll

Array = NDArray[Any]


@kernel
def roll_everywhere(tables: Array, boards: Array, bits: Array, shifts: Array, rolls: Array) -> None:
    """Fill `Patterns.rolls`. `boards` has each placing with its cubes in pose 0."""
    width = rolls.shape[1] // len(boards)
    for placing in range(len(boards)):
        for poses in range(width):
            board = boards[placing]
            for cell in range(CELLS):
                board += (poses >> shifts[placing, cell] & (1 << bits[placing, cell]) - 1) << CONTENT_BITS * cell
            for side in range(4):
                goal, points, _ = roll(tables[0], board, side << SIDE_AT)
                if goal != DEAD_END:
                    rolls[goal, placing * width + poses] = points + 1


@kernel
def add_rolls(table: Array, rolls: Array, images: Array, codes: Array, worths: Array, shortfalls: Array) -> None:
    """Raise each pattern to the worth of its roll into one goal: `worths` by code, less `shortfalls` by points."""
    for pattern in range(len(rolls)):
        if rolls[pattern]:
            worth = less(load(worths, codes[images[pattern]]), load(shortfalls, rolls[pattern]))
            store(table, pattern, higher(load(table, pattern), worth))


@kernel
def sweep(before: Array, after: Array, moves: Array, costs: Array) -> None:
    """Give each pattern its worth with one modification more to make. `costs` has a row for each kind."""
    width = len(before) // len(moves)
    for placing in range(len(moves)):
        after[placing * width : (placing + 1) * width] = 0
        for move in moves[placing]:
            # With the number of poses as a constant, the tests of it are compiled away.
            if move[0] == 2:
                _move_cube(before, after, placing, width, move, costs, 2)
            elif move[0] == 1:
                _move_cube(before, after, placing, width, move, costs, 1)
            else:
                _move_cube(before, after, placing, width, move, costs, 0)


@inlined
def _move_cube(before: Array, after: Array, placing: int, width: int, move: Array, costs: Array, bits: int) -> None:
    shift, moved, moved_shift = move[1], move[2], move[3]
    slide, rotate, jump = load(costs, 0 if move[4] else 3), load(costs, 1), load(costs, 2)
    for others in range(width >> bits):  # the poses of the other cubes
        here = placing * width + (others >> shift << shift + bits | others & (1 << shift) - 1)
        there = moved * width + (others >> moved_shift << moved_shift + bits | others & (1 << moved_shift) - 1)
        stays, goes = _four_poses(before, here, shift, bits), _four_poses(before, there, moved_shift, bits)
        jumped = less(higher(higher(goes[0], goes[1]), higher(goes[2], goes[3])), jump)
        first_two, last_two = higher(stays[0], stays[1]), higher(stays[2], stays[3])
        # A rotation must change the pose, though not the look.
        _raise(after, here, jumped, less(goes[0], slide), less(higher(stays[1], last_two), rotate))
        if bits >= 1:
            _raise(after, here + (1 << shift), jumped, less(goes[1], slide), less(higher(stays[0], last_two), rotate))
        if bits == 2:
            _raise(after, here + (2 << shift), jumped, less(goes[2], slide), less(higher(stays[3], first_two), rotate))
            _raise(after, here + (3 << shift), jumped, less(goes[3], slide), less(higher(stays[2], first_two), rotate))


@inlined
def _four_poses(table: Array, row: int, shift: int, bits: int) -> tuple[Any, Any, Any, Any]:
    """Poses that look the same share a row."""
    one, two = (1 << shift if bits >= 1 else 0), (2 << shift if bits == 2 else 0)
    return load(table, row), load(table, row + one), load(table, row + two), load(table, row + one + two)


@inlined
def _raise(table: Array, row: int, jumped: Any, slid: Any, rotated: Any) -> None:
    store(table, row, higher(higher(load(table, row), jumped), higher(slid, rotated)))


@kernel
def condense(plain: Array, with_joker: Array, lanes: Array, codes: Array, palette: Array) -> int:
    """Take the better of two lanes for each case, and give each different row a code. Return how many there are.

    `lanes` has a row for each case: its lane in `plain`, and that in `with_joker` or -1. If `palette` is too small, -1.
    """
    slots, count = np.zeros(2 * len(palette), np.int32), 0
    for pattern in range(len(codes)):
        low = high = uint64(0)
        for case in range(len(lanes) - 1, -1, -1):
            value = plain[pattern, uint64(lanes[case, 0])]
            if lanes[case, 1] >= 0:
                value = max(value, with_joker[pattern, uint64(lanes[case, 1])])
            low, high = low << uint64(8) | uint64(value), high << uint64(8) | low >> uint64(56)
        slot = np.int64(mix(low + uint64(31) * high)) & len(slots) - 1
        while slots[slot] and (palette[slots[slot] - 1, 0] != low or palette[slots[slot] - 1, 1] != high):
            slot = slot + 1 & len(slots) - 1
        if not slots[slot]:
            if count == len(palette):
                return -1
            palette[count, 0], palette[count, 1] = low, high
            count += 1
            slots[slot] = count
        codes[pattern] = slots[slot] - 1
    return count
