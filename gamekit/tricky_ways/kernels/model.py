"""The rules once more, on boards and turns that are integers. Tests hold this equal to the plain model."""

from gamekit.core.compiled import Stream, helper, random_below
from gamekit.tricky_ways.kernels.formats import (
    CELLS,
    CONTENT_BITS,
    CUBES,
    DEAD_END,
    EMPTY,
    MODIFICATION_BITS,
    ROTATE,
    SIDE_AT,
    SLIDE,
    STALL_AT,
    Record,
)


@helper
def content(board: int, cell: int) -> int:
    return board >> CONTENT_BITS * cell & 127


@helper
def put(board: int, cell: int, new: int) -> int:
    return board ^ (content(board, cell) ^ new) << CONTENT_BITS * cell


@helper
def empty_cell(board: int) -> int:
    empty = 0
    for cell in range(CELLS):
        empty += cell * (content(board, cell) // EMPTY)
    return empty


@helper
def random_board(tables: Record, stream: Stream) -> int:
    """The board that `Board.random` draws from the same stream."""
    board = put(0, CUBES, EMPTY)
    for cube in range(CUBES):
        board = put(board, cube, 8 * cube + random_below(stream, tables.poses))
    for last in range(CELLS - 1, 0, -1):
        other = random_below(stream, last + 1)
        board = put(put(board, last, content(board, other)), other, content(board, last))
    return board


@helper
def modification(kind: int, cell: int, pose: int) -> int:
    return kind << 7 | cell << 3 | pose


@helper
def step_of(turn: int, number: int) -> tuple[int, int, int]:
    """The kind, cell and pose of one of a turn's modifications. The kind is 0 if there are not so many."""
    step = turn >> MODIFICATION_BITS * number
    return step >> 7 & 3, step >> 3 & 15, step & 7


@helper
def modified(board: int, kind: int, cell: int, pose: int) -> int:
    piece = content(board, cell)
    if kind != SLIDE:
        piece = piece & ~7 | pose
    if kind == ROTATE:
        return put(board, cell, piece)
    return put(put(board, empty_cell(board), piece), cell, EMPTY)


@helper
def board_after(tables: Record, board: int, turn: int) -> tuple[int, int]:
    """The board after a turn's modifications, and their penalty."""
    penalty = 0
    for number in range(4):
        kind, cell, pose = step_of(turn, number)
        if kind:
            board = modified(board, kind, cell, pose)
            penalty += tables.cost[kind]
    return board, penalty


@helper
def roll(tables: Record, board: int, turn: int) -> tuple[int, int, int]:
    """Roll from the turn's side: the goal (or DEAD_END), the points up to any stall, and the way's functions."""
    marble, stall = turn >> SIDE_AT & 3, turn >> STALL_AT & 63
    cell = tables.beyond[empty_cell(board), marble]
    points, functions = tables.tower_points, 1
    while cell < CELLS:
        piece = content(board, cell)
        if tables.leaves_as[piece, marble] == DEAD_END:
            return DEAD_END, points, functions
        if not stall or functions < stall:
            points += tables.earns[piece, marble]
        functions += 1
        marble = tables.leaves_as[piece, marble]
        cell = tables.beyond[cell, marble & 3]
    return cell - CELLS, points, functions


@helper
def time_cost(tables: Record, seconds: int) -> int:
    return int(max(0, seconds - tables.free) // tables.period) if tables.period else 0
