"""Boards, goals and turns as the integers that the kernels use (see `kernels.formats`)."""

from collections.abc import Iterable

from gamekit.tricky_ways.board import Board
from gamekit.tricky_ways.cube_set import CubeSet
from gamekit.tricky_ways.cubes import POSES
from gamekit.tricky_ways.frame import CELLS, GOALS, SIDES
from gamekit.tricky_ways.kernels.formats import (
    CONTENT_BITS,
    EMPTY,
    JUMP,
    MODIFICATION_BITS,
    ROTATE,
    SECONDS_AT,
    SIDE_AT,
    SLIDE,
    STALL_AT,
)
from gamekit.tricky_ways.layout import Piece
from gamekit.tricky_ways.turn import Modification, Turn

_MODIFICATIONS = {
    code << 7 | CELLS.index(cell) << 3 | number: Modification(kind, cell, pose)
    for kind, code, poses in (("slide", SLIDE, (None,)), ("rotate", ROTATE, POSES), ("jump", JUMP, POSES))
    for cell in CELLS
    for number, pose in enumerate(poses)
}
_CODES = {modification: code for code, modification in _MODIFICATIONS.items()}


def encode_piece(piece: Piece | None, cubes: CubeSet) -> int:
    return EMPTY if piece is None else 8 * list(cubes.by_letter).index(piece.letter) + POSES.index(piece.pose)


def encode_board(board: Board) -> int:
    return sum(encode_piece(piece, board.cubes) << CONTENT_BITS * cell for cell, piece in enumerate(board.layout))


def encode_goals(goals: Iterable[str]) -> int:
    return sum(1 << GOALS.index(goal) for goal in goals)


def encode_turn(turn: Turn) -> int:
    steps = sum(_CODES[step] << MODIFICATION_BITS * number for number, step in enumerate(turn.modifications))
    return steps | SIDES.index(turn.side) << SIDE_AT | (turn.stall or 0) << STALL_AT | turn.seconds << SECONDS_AT


def decode_turn(code: int) -> Turn:
    steps = (code >> at & 2**MODIFICATION_BITS - 1 for at in range(0, SIDE_AT, MODIFICATION_BITS))
    modifications = tuple(_MODIFICATIONS[step] for step in steps if step)
    return Turn(modifications, SIDES[code >> SIDE_AT & 3], code >> SECONDS_AT, code >> STALL_AT & 63 or None)
