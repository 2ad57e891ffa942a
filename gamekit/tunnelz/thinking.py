"""How the built-in players choose, compiled. `players` says what each one does.

A player gets the mouths in a random order and keeps the first of the best, which breaks ties by a draw.
`total` is the number of blocks of both colours.
"""

import math

import numpy as np
from numpy.typing import NDArray

from gamekit.core.compiled import Stream, helper, random_below
from gamekit.tunnelz.bitboard import MOUTHS, Position, can_win, cells_to_go, outcome, push

Moves = NDArray[np.int64]

ILLEGAL, HANDS_OVER, RISKY, SAFE, WINS = range(5)
"""What a push comes to, looking one reply ahead."""

WIN = 1000
"""A win with block number n is worth `WIN - n`, so that a player wins soon and loses late."""
TEMPO = 1
"""What having the move is worth, in cells: half of a block."""

EXPLORATION = 0.3
"""The weight of doubt in the tree search, for rewards from 0 to 1."""
SCATTER = 77
"""Steps of this size visit every mouth once, since it shares no factor with 150."""


@helper
def _verdict(position: Position, after: Position, total: int) -> int:
    if after.placed == position.placed:
        return ILLEGAL
    ended = outcome(after)
    if ended:
        return WINS if ended > 0 else HANDS_OVER
    return RISKY if after.placed < total and can_win(after) else SAFE


@helper
def blocker_move(position: Position, total: int, moves: Moves) -> int:
    hope = WINS if can_win(position) else SAFE
    best, best_verdict = 0, ILLEGAL
    for move in moves:
        verdict = _verdict(position, push(position, move), total)
        if verdict > best_verdict:
            best, best_verdict = move, verdict
            if verdict == hope:
                break
    return best


@helper
def new_orders(total: int) -> Moves:
    """For each number of blocks in the cube, the order in which `negamax` tries the moves."""
    orders = np.empty((total, MOUTHS), dtype=np.int64)
    for placed in range(total):
        for move in range(MOUTHS):
            orders[placed, move] = move
    return orders


@helper
def negamax(position: Position, depth: int, alpha: int, beta: int, orders: Moves) -> int:
    """The worth of a position that nobody has won, to its mover. Beyond `alpha` and `beta` it is only a bound."""
    placed = position.placed
    if placed == len(orders):
        return 0
    if can_win(position):
        return WIN - (placed + 1)
    if alpha >= WIN - (placed + 2):  # no later win would be soon enough
        return alpha
    if depth == 0:
        theirs = cells_to_go(position.waiter, position.mover, ~placed & 1)
        return theirs - cells_to_go(position.mover, position.waiter, placed & 1) + TEMPO
    for rank in range(MOUTHS):
        move = orders[placed, rank]
        after = push(position, move)
        if after.placed == placed:
            continue
        worth = after.placed - WIN if outcome(after) else -negamax(after, depth - 1, -beta, -alpha, orders)
        if worth > alpha:
            alpha = worth
            for later in range(rank, 0, -1):  # what is good here is likely to be good in the next position too
                orders[placed, later] = orders[placed, later - 1]
            orders[placed, 0] = move
            if alpha >= beta:
                break
    return alpha


@helper
def worth_of(after: Position, depth: int, alpha: int, beta: int, orders: Moves) -> int:
    """The worth of a move to the colour that made it, with `depth` more plies to search."""
    ended = outcome(after)
    return ended * (WIN - after.placed) if ended else -negamax(after, depth, -beta, -alpha, orders)


@helper
def alphabeta_move(position: Position, total: int, moves: Moves, depth: int) -> int:
    orders = new_orders(total)
    best, best_worth = 0, -WIN
    for move in moves:
        after = push(position, move)
        if after.placed == position.placed:
            continue
        worth = worth_of(after, depth - 1, best_worth, WIN, orders)
        if worth > best_worth:
            best, best_worth = move, worth
    return best


@helper
def playout(position: Position, total: int, stream: Stream) -> float:
    """The reward of the colour that has just moved, if both now play at random but never miss a win."""
    reward = 0.0  # if the next colour to move wins
    while position.placed < total:
        if can_win(position):
            return reward
        after = push(position, random_below(stream, MOUTHS))
        if after.placed > position.placed:
            position, reward = after, 1 - reward
            if outcome(after):
                return reward
    return 0.5


@helper
def mcts_move(position: Position, total: int, moves: Moves, playouts: int, stream: Stream) -> int:
    """UCT. Node 0 is the root, and each node's reward is that of the colour that moved into it.

    The tree holds only safe moves, so a node that has tried every mouth and has no child is lost.
    """
    if can_win(position):
        return blocker_move(position, total, moves)
    nodes = np.zeros((6, playouts + 1), dtype=np.int64)
    parent, child, sibling, move_to, tried, visits = nodes[0], nodes[1], nodes[2], nodes[3], nodes[4], nodes[5]
    rewards, count = np.zeros(playouts + 1), 1
    for _ in range(playouts):
        node, here, reward = 0, position, -1.0
        while reward < 0:
            if here.placed == total:
                reward = 0.5
            elif tried[node] < (MOUTHS if node else len(moves)):
                move = (moves[node % len(moves)] + SCATTER * tried[node]) % MOUTHS if node else moves[tried[node]]
                tried[node] += 1
                after = push(here, move)
                if _verdict(here, after, total) == SAFE:
                    parent[count], move_to[count], sibling[count], child[node] = node, move, child[node], count
                    node, count, reward = count, count + 1, playout(after, total, stream)
            elif child[node]:
                doubt = EXPLORATION * math.sqrt(math.log(visits[node]))
                other, highest = child[node], -1.0
                while other:
                    bound = rewards[other] / visits[other] + doubt / math.sqrt(visits[other])
                    if bound >= highest:
                        node, highest = other, bound
                    other = sibling[other]
                here = push(here, move_to[node])
            else:
                reward = 1.0
        while node:
            visits[node] += 1
            rewards[node] += reward
            node, reward = parent[node], 1 - reward
        visits[0] += 1

    best, other = child[0], child[0]
    while other:
        if rewards[other] >= rewards[best]:
            best = other
        other = sibling[other]
    return int(move_to[best]) if best else blocker_move(position, total, moves)
