"""The blocks in the cube, and what a push does to them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from gamekit.core.errors import IllegalMoveError
from gamekit.tunnelz.moves import INSIDE, SIZE, Cell, Move, cell_names

WHITE, BLACK = COLOURS = ("white", "black")
OTHER = {WHITE: BLACK, BLACK: WHITE}

BLOCKS_PER_TUNNEL = 3
START, HALF_IN, FULLY_IN = -2, 0, 1
"""Places of a new block's rear half. The front half is one place further."""
LAST_PLACE = SIZE + 1
"""The foremost block may overhang the far side by one cell."""


class Block(NamedTuple):
    """Two cells in a line, the lower first. A block only ever moves along its axis: 0, 1 or 2 for x, y or z.

    >>> from gamekit import tunnelz as tz
    >>> tz.Game(moves="x+33").blocks[0]
    Block(colour='white', axis=0, cells=((1, 3, 3), (2, 3, 3)))
    """

    colour: str
    axis: int
    cells: tuple[Cell, Cell]

    @property
    @cache  # noqa: B019  # there are only 900 blocks
    def inside(self) -> tuple[Cell, ...]:
        """Its cells, without a half that sticks out."""
        return tuple(cell for cell in self.cells if cell[self.axis] in INSIDE)


class Push(NamedTuple):
    """Where a move leaves the blocks that it touches.

    >>> from gamekit import tunnelz as tz
    >>> [block.cells for block in tz.Game(moves="x+33").preview("x+33").shoved.values()]
    [((3, 3, 3), (4, 3, 3))]
    """

    block: Block
    """The new block."""
    shoved: dict[Block, Block]
    """Each block that it shoves, before and after."""


@dataclass(frozen=True)
class Cube:
    """A position: the blocks, in the order in which they went in."""

    blocks: tuple[Block, ...] = ()

    @cached_property
    def holders(self) -> dict[Cell, Block]:
        """The block in each cell that is taken."""
        return {cell: block for block in self.blocks for cell in block.cells}

    def cells(self, colour: str) -> frozenset[Cell]:
        """The cells of one colour. Only those inside the cube count."""
        return frozenset(cell for block in self.blocks if block.colour == colour for cell in block.inside)

    def admits(self, move: Move) -> bool:
        """Whether at least half a block goes in at this mouth."""
        first = self.holders.get(move.cells[0])
        if first is None or first.axis != move.axis:
            return first is None
        try:
            self.push(move, WHITE)
        except IllegalMoveError:
            return False
        return True

    def push(self, move: Move, colour: str) -> Push:
        """Advance a new block one place at a time, until it is fully in or something stops it."""
        met = {place: self.holders[cell] for place, cell in enumerate(move.cells, 1) if cell in self.holders}
        walls = {place for place, block in met.items() if block.axis != move.axis}
        own = list(dict.fromkeys(block for block in met.values() if block.axis == move.axis))
        if len(own) == BLOCKS_PER_TUNNEL:
            raise IllegalMoveError(f"{move} is not allowed: three blocks fill a tunnel, and this one has three.")

        rears = [START, *(_rear(block, move) for block in own)]
        while rears[0] < FULLY_IN:
            row = 1  # the new block, and the unbroken row that touches its front
            while row < len(rears) and rears[row] == rears[row - 1] + 2:
                row += 1
            ahead = rears[row - 1] + 2
            if ahead > LAST_PLACE or ahead in walls:
                break
            rears[:row] = [rear + 1 for rear in rears[:row]]

        if rears[0] < HALF_IN:
            wall = cell_names([move.place(ahead)])
            raise IllegalMoveError(
                f"{move} is not allowed: at least half of the block must go in, but a block of a crossing tunnel "
                f"stands in the way at {wall}."
            )
        moved = {block: _placed(block.colour, move, rear) for block, rear in zip(own, rears[1:], strict=True)}
        return Push(_placed(colour, move, rears[0]), {old: new for old, new in moved.items() if new != old})

    def after(self, push: Push) -> Cube:
        return Cube((*(push.shoved.get(block, block) for block in self.blocks), push.block))


def _rear(block: Block, move: Move) -> int:
    """The place of the half that is nearer to the mouth."""
    mouth = move.place(0)[move.axis]
    return min(abs(cell[move.axis] - mouth) for cell in block.cells)


def _placed(colour: str, move: Move, rear: int) -> Block:
    low, high = sorted((move.place(rear), move.place(rear + 1)))
    return Block(colour, move.axis, (low, high))
