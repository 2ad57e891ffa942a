"""The rules again, compiled: sets of cells are bits, and what a push does is looked up in a table from the model.

A move is its index in `moves.PUSHES`. A colour is the axis that it bridges: 0 for White and 1 for Black.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamekit.core.compiled import helper, inlined
from gamekit.tunnelz.bits import Bits, Constant, lowest
from gamekit.tunnelz.cube import BLACK, COLOURS, WHITE, Block, Cube
from gamekit.tunnelz.moves import CELLS, PUSHES, SIZE, Cell, Move

MOUTHS = len(PUSHES)
WALLED_OFF = SIZE * SIZE
"""Stands for the cells to go of a colour that has no way left."""


def _bits(cells: Iterable[Cell]) -> Bits:
    return Constant(sum(1 << CELLS.index(cell) for cell in cells))


NOTHING, ONE = _bits([]), _bits(CELLS[:1])
STRIDE = (SIZE * SIZE, SIZE, 1)
"""For each axis, the shift from a cell to the next."""
NEAR = tuple(_bits(cell for cell in CELLS if cell[axis] == 1) for axis in range(3))
FAR = tuple(_bits(cell for cell in CELLS if cell[axis] == SIZE) for axis in range(3))

AXIS = np.array([move.axis for move in PUSHES])
TUNNEL = np.array([[CELLS.index(cell) for cell in move.cells] for move in PUSHES])
"""For each move, the bits of its tunnel, from the mouth inwards."""
MOVE_AT = np.zeros((3, len(CELLS)), dtype=np.int64)
MOVE_AT[AXIS, TUNNEL[:, 0]] = range(MOUTHS)
"""For an axis and a cell on one of its sides, the move that enters there."""


def _fillings(move: Move, place: int) -> Iterator[tuple[Block, ...]]:
    """Every way in which a tunnel along x can hold blocks and be crossed by them, from this place on."""
    if place > SIZE:
        yield ()
        return
    x, y, z = cell = move.place(place)
    yield from _fillings(move, place + 1)
    if place > 0:
        yield from ((Block(WHITE, 2, (cell, (x, y, z + 1))), *rest) for rest in _fillings(move, place + 1))
    for colour in COLOURS:
        yield from ((Block(colour, 0, (cell, (x + 1, y, z))), *rest) for rest in _fillings(move, place + 2))


def _push_table() -> NDArray[np.int64]:
    """From what a tunnel holds to what it holds after a push, or to 0 if the push is illegal.

    Five bits tell the mover's places and five the opponent's. A crossing block sets both. Where blocks begin and
    end follows from the places, so this is all that a push depends on.
    """
    move = PUSHES[0]

    def contents(cube: Cube) -> int:
        held = ((place, cube.holders[cell]) for place, cell in enumerate(move.cells) if cell in cube.holders)
        marks = {WHITE: 1, BLACK: 1 << SIZE}
        return sum((sum(marks.values()) if block.axis else marks[block.colour]) << place for place, block in held)

    table = np.zeros(4**SIZE, dtype=np.int64)
    for cube in map(Cube, _fillings(move, 0)):
        if cube.admits(move):
            table[contents(cube)] = contents(cube.after(cube.push(move, WHITE)))
    return table


PUSHED = _push_table()


class Position(NamedTuple):
    mover: Bits
    """The cells of the colour to move."""
    waiter: Bits
    along_x: Bits
    """The cells of blocks that lie along x, of either colour."""
    along_y: Bits
    placed: int
    """The number of blocks in the cube. White moves when it is even."""


@helper
def empty_cube() -> Position:
    return Position(NOTHING, NOTHING, NOTHING, NOTHING, 0)


@helper
def _along(position: Position, axis: int) -> Bits:
    along_z = (position.mover | position.waiter) ^ position.along_x ^ position.along_y
    return position.along_x if axis == 0 else position.along_y if axis == 1 else along_z


@helper
def _shoved(mover: Bits, waiter: Bits, walls: Bits, move: int) -> tuple[Bits, Bits]:
    """The two colours after a push into a tunnel that is not clear. They are unchanged if it is illegal."""
    mine, theirs, contents = mover | walls, waiter | walls, 0
    for place in range(SIZE):
        cell = TUNNEL[move, place]
        contents |= (bool(mine >> cell & ONE) | bool(theirs >> cell & ONE) << SIZE) << place
    changed = PUSHED[contents] ^ contents if PUSHED[contents] else 0
    for place in range(SIZE):
        mover ^= (ONE if changed >> place & 1 else NOTHING) << TUNNEL[move, place]
        waiter ^= (ONE if changed >> place + SIZE & 1 else NOTHING) << TUNNEL[move, place]
    return mover, waiter


@inlined
def push(position: Position, move: int) -> Position:
    """The position after a move. If the move is illegal, `placed` does not grow."""
    mover, waiter, along_x, along_y, placed = position
    axis, taken = AXIS[move], mover | waiter
    block = ONE << TUNNEL[move, 0] | ONE << TUNNEL[move, 1]
    if block & taken:
        mover, waiter = _shoved(mover, waiter, taken ^ _along(position, axis), move)
        if not (mover ^ position.mover) | (waiter ^ position.waiter):
            return position
    else:
        mover |= block
    changed = taken ^ (mover | waiter)
    along_x ^= changed if axis == 0 else NOTHING
    along_y ^= changed if axis == 1 else NOTHING
    return Position(waiter, mover, along_x, along_y, placed + 1)


@helper
def _grown(cells: Bits) -> Bits:
    """`cells`, and all that share a face with one."""
    grown = cells
    for axis in range(3):
        grown |= (cells & ~FAR[axis]) << STRIDE[axis] | (cells & ~NEAR[axis]) >> STRIDE[axis]
    return grown


@helper
def _reach(cells: Bits, start: Bits) -> Bits:
    """`start`, and all that touches a group of `cells` which `start` meets."""
    reach, fresh = start, start & cells
    while fresh:
        grown = _grown(fresh)
        fresh = grown & cells & ~reach
        reach |= grown
    return reach


@inlined
def has_path(cells: Bits, colour: int) -> bool:
    stride, near = STRIDE[colour], NEAR[colour]
    steps = cells & cells >> stride  # a path steps from each layer to the next, which is quick to rule out
    if not (bool(steps & near) & bool(steps >> stride & near) & bool(steps >> 2 * stride & near)):
        return False
    return bool(_reach(cells, near) & cells & FAR[colour])


@helper
def cells_to_go(cells: Bits, walls: Bits, colour: int) -> int:
    """The fewest empty cells on any path, as `Game.cells_to_go` counts them."""
    reach = _reach(cells, NEAR[colour])
    paid = reach & cells
    for count in range(WALLED_OFF):
        if paid & FAR[colour]:
            return count
        paid = reach & ~walls
        reach = _reach(cells & ~paid, reach | _grown(paid))
        paid |= reach & cells
    return WALLED_OFF


@helper
def can_win(position: Position) -> bool:
    """Whether some push completes the mover's path.

    Only two kinds can: one that shoves, and one whose block touches what is joined to each of the mover's sides.
    """
    if position.placed < 4:  # two blocks are too short
        return False
    colour = position.placed & 1
    near, far = _reach(position.mover, NEAR[colour]), _reach(position.mover, FAR[colour])
    for axis in range(3):
        own, stride = _along(position, axis), STRIDE[axis]
        entries = NEAR[axis] & (own | own >> stride | (near | near >> stride) & (far | far >> stride))
        entries |= FAR[axis] & (own | own << stride | (near | near << stride) & (far | far << stride))
        while entries:
            cell = lowest(entries)
            entries ^= ONE << cell
            after = push(position, MOVE_AT[axis, cell])
            if after.placed > position.placed and has_path(after.waiter, colour):
                return True
    return False


@inlined
def outcome(after: Position) -> int:
    """For the colour that has just moved: 1 if it has won, -1 if it has handed over the win, and otherwise 0."""
    if has_path(after.waiter, ~after.placed & 1):
        return 1
    return -1 if has_path(after.mover, after.placed & 1) else 0
