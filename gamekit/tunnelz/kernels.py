"""The compiled functions that Python calls, and what all players share: the shuffle and the swap rule."""

import numpy as np
from numpy.typing import NDArray

from gamekit.core.compiled import Stream, helper, inlined, kernel, random_below, start_stream
from gamekit.core.seeding import CHANCE
from gamekit.tunnelz import thinking
from gamekit.tunnelz.bitboard import MOUTHS, Position, empty_cube, outcome, push
from gamekit.tunnelz.thinking import WIN, Moves

SWAP = MOUTHS
"""The number of the move `swap`. Any other move is its index in `moves.PUSHES`."""

RANDOM, BLOCKER, ALPHABETA, MCTS = range(4)
Spec = tuple[int, int]
"""A player's kind, and its depth or playouts."""

OPENINGS_WEIGHED = 10
"""Under the swap rule, how many first moves a player compares."""


@helper
def position_after(pushes: Moves) -> Position:
    position = empty_cube()
    for move in pushes:
        position = push(position, move)
    return position


@inlined
def _random_move(position: Position, may_swap: bool, stream: Stream) -> tuple[int, Position]:
    """A move after the first, drawn again and again until it is legal, and the position that follows."""
    while True:
        move = random_below(stream, MOUTHS + may_swap)
        if move == SWAP:
            return move, position
        after = push(position, move)
        if after.placed > position.placed:
            return move, after


@helper
def _lead(player: Spec, opened: Position, total: int, stream: Stream) -> float:
    """How far White seems ahead to this player after the first move: 0 if it cannot tell the colours apart."""
    kind, budget = player
    if kind == ALPHABETA:
        return -thinking.negamax(opened, budget, -WIN, WIN, thinking.new_orders(total))
    if kind == BLOCKER:
        return 1.0 if opened.along_x else 0.0
    lead = 0.0
    for _ in range(budget):  # without a tree, which would flatter whoever is to move
        lead += thinking.playout(opened, total, stream) - 0.5
    return lead


@helper
def _evenest(player: Spec, openings: Moves, total: int, stream: Stream) -> int:
    """The opponent will take whichever colour is ahead, so the best first move favours neither."""
    evenest, least = 0, np.inf
    for move in openings:
        lead = abs(_lead(player, push(empty_cube(), move), total, stream))
        if lead < least:
            evenest, least = move, lead
        if least == 0:
            break
    return evenest


@helper
def _choice(player: Spec, position: Position, total: int, openings: Moves, pie: bool, stream: Stream) -> int:
    """`pie` says that the swap rule is on, and that this is the first move or the answer to it."""
    kind, budget = player
    first = position.placed == 0
    if kind == RANDOM:
        return int(openings[random_below(stream, len(openings))]) if first else _random_move(position, pie, stream)[0]
    if pie and not first:
        lead = _lead(player, position, total, stream)
        if lead > 0 or (lead == 0 and random_below(stream, 2)):
            return SWAP
    moves = np.zeros(len(openings) if first else MOUTHS, dtype=np.int64)
    for count in range(len(moves)):  # Fisher and Yates's shuffle
        place = random_below(stream, count + 1)
        moves[count] = moves[place]
        moves[place] = openings[count] if first else count
    if pie and first:
        return _evenest(player, moves[:OPENINGS_WEIGHED], total, stream)
    if kind == BLOCKER:
        return thinking.blocker_move(position, total, moves)
    if kind == ALPHABETA:
        return thinking.alphabeta_move(position, total, moves, budget)
    return thinking.mcts_move(position, total, moves, budget, stream)


@kernel
def choose(player: Spec, pushes: Moves, total: int, openings: Moves, pie: bool, stream: Stream) -> int:
    """The player's move after these pushes."""
    return _choice(player, position_after(pushes), total, openings, pie, stream)


@kernel
def play(
    players: tuple[Spec, Spec],
    total: int,
    openings: Moves,
    swap: bool,
    seed: int,
    first: int,
    winners: NDArray[np.bool_],
    lengths: NDArray[np.int32],
    log: NDArray[np.uint8],
) -> None:
    """Play the games from number `first` on, one for each row of the last three arrays, which start as zeros."""
    streams = np.empty((2, 4), dtype=np.uint64)
    for row in range(len(log)):
        for seat in range(2):
            start_stream(streams[seat], seed, first + row, CHANCE + 1 + seat)
        position, played, ended = empty_cube(), 0, 0
        while position.placed < total and not ended:
            seat, pie = played & 1, swap and played < 2
            if players[seat][0] == RANDOM and played:  # the same choice as below, without pushing twice
                move, position = _random_move(position, pie, streams[seat])
            else:
                move = _choice(players[seat], position, total, openings, pie, streams[seat])
                position = position if move == SWAP else push(position, move)
            log[row, played] = move + 1
            played += 1
            ended = outcome(position)
        lengths[row] = played
        if ended:
            winners[row, seat if ended > 0 else 1 - seat] = True


@kernel
def wins_by(pushes: Moves, total: int, last: int) -> bool:
    """Whether the colour that made the last push forces a win by block number `last`.

    With a window this narrow, `negamax` stops at that block by itself and never needs its estimate.
    """
    enough = WIN - last
    return thinking.worth_of(position_after(pushes), total, enough - 1, enough, thinking.new_orders(total)) >= enough
