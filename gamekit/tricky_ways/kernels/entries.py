"""The kernels that Python calls."""

from typing import Any

from numpy.typing import NDArray

from gamekit.core.compiled import Stream, helper, kernel, random_below, start_stream, uniform
from gamekit.core.seeding import CHANCE, START
from gamekit.tricky_ways.kernels.building import build_turn
from gamekit.tricky_ways.kernels.formats import (
    CELLS,
    DEAD_END,
    EMPTY,
    GOALS,
    JUMP,
    KEYS,
    ROTATE,
    SECONDS_AT,
    SIDE_AT,
    SLIDE,
    STALL_AT,
    Record,
)
from gamekit.tricky_ways.kernels.model import board_after, content, put, random_board, roll, step_of, time_cost
from gamekit.tricky_ways.kernels.players import choose
from gamekit.tricky_ways.kernels.search import ANY_SCORE, ask, shortlist

Array = NDArray[Any]


@kernel
def best_turns(
    tables: Record, search: Record, board: int, filled: int, modifications: int, key: int, longest: int, turns: Array
) -> int:
    """Fill `turns` with the best candidates, as far as there are any. Return how many."""
    ask(search, board, filled, key, longest, 1.0)
    count = shortlist(tables, search, modifications, len(turns), ANY_SCORE)
    for number in range(count):
        turns[number] = build_turn(tables, board, tables.routes[search.found[number].route], search.found[number].plan)
    return count


@kernel
def one_turn(
    tables: Record, player: Record, desk: Record, board: int, filled: int, blue: int, red: int, last: bool, key: int
) -> int:
    return choose(tables, player, desk, board, filled, blue, red, last, key)


@helper
def _first_board(tables: Record, stream: Stream, seed: int, game: int) -> int:
    start_stream(stream, seed, game, START)
    return int(tables.start or random_board(tables, stream))


@kernel
def play_games(tables: Record, players: Array, desk: Record, seed: int, first: int, scores: Array, log: Array) -> None:
    """Play a game for each row of `scores` (all 0) and `log`."""
    streams, blue, red = desk.streams, desk.blue, desk.red
    for row in range(len(log)):
        board = _first_board(tables, streams[START], seed, first + row)
        for purpose in range(CHANCE, CHANCE + tables.seats + 1):
            start_stream(streams[purpose], seed, first + row, purpose)
        for round in range(tables.rounds):
            filled = 0
            for seat in range(tables.seats):
                blue[seat], red[seat] = tables.blue, tables.red
            for marble in range(GOALS):
                seat, ply = marble % tables.seats, GOALS * round + marble
                key = random_below(streams[CHANCE + 1 + seat], KEYS) + 1
                last = ply == log.shape[1] - 1
                turn = choose(tables, players[seat], desk, board, filled, blue[seat], red[seat], last, key)

                board, penalty = board_after(tables, board, turn)
                if tables.stall_chance:
                    turn |= _stall(tables, streams[CHANCE], roll(tables, board, turn)[2]) << STALL_AT
                goal, points, _ = roll(tables, board, turn)
                filled |= 1 << goal
                if step_of(turn, 3)[0] or not blue[seat]:
                    red[seat] -= 1
                else:
                    blue[seat] -= 1
                scores[row, seat] += points - penalty - time_cost(tables, turn >> SECONDS_AT)
                log[row, ply] = turn


@helper
def _stall(tables: Record, stream: Stream, functions: int) -> int:
    """After how many functions the marble stalls, or 0. It draws as `Rules.chance` does."""
    for completed in range(1, functions):
        if uniform(stream) < tables.stall_chance:
            return completed
    return 0


@kernel
def measure_turns(tables: Record, stream: Stream, seed: int, first: int, log: Array, measures: Array) -> None:
    """Replay the games of a log. `measures` gets a row for each of `MEASURES`, and a column for each turn."""
    column = 0
    for row in range(len(log)):
        board = _first_board(tables, stream, seed, first + row)
        for ply in range(log.shape[1]):
            turn = log[row, ply]
            board, penalty = board_after(tables, board, turn)
            goal, points, functions = roll(tables, board, turn)
            slides = rotations = jumps = 0
            for number in range(4):
                kind = step_of(turn, number)[0]
                slides, rotations, jumps = (
                    slides + (kind == SLIDE),
                    rotations + (kind == ROTATE),
                    jumps + (kind == JUMP),
                )
            seconds, stalled = turn >> SECONDS_AT, int(0 < turn >> STALL_AT & 63 < functions)
            values = (points, penalty, time_cost(tables, seconds), seconds, slides, rotations, jumps, stalled, goal)
            for measure, value in enumerate(values):
                measures[measure, column] = value
            column += 1


@kernel
def count_longest_rolls(tables: Record, boards: Array, looks: Array, counts: Array) -> None:
    """Count by their longest roll all that `boards` (in pose 0) become when each cube takes its first `looks` poses."""
    for board in boards:
        cell = 0
        while cell < CELLS:
            longest = 0
            for side in range(4):
                goal, points, _ = roll(tables, board, side << SIDE_AT)
                longest = max(longest, points * (goal != DEAD_END))
            counts[longest] += 1
            # On to the next poses, like an odometer.
            cell = 0
            while cell < CELLS:
                piece = content(board, cell)
                if piece != EMPTY and (piece & 7) + 1 < looks[piece >> 3]:
                    board = put(board, cell, piece + 1)
                    break
                board = put(board, cell, piece & ~7)
                cell += 1
