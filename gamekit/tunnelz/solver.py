"""Forced wins, found exactly."""

from itertools import product

from gamekit.core.errors import LimitError
from gamekit.core.settings import checked_int
from gamekit.tunnelz.game import Game, checked_game
from gamekit.tunnelz.moves import BY_MOUTH, SWAP, Flips, Move, mirrored

MAX_PLIES = 9


def winning_moves(game: Game, plies: int = 5) -> tuple[Move, ...]:
    """Every move with which the seat to move wins within `plies` plies, this one included, whatever the reply.

    They come in the order of `legal_moves`. Each two more plies take some hundred times longer.

    >>> from gamekit import tunnelz as tz
    >>> tz.winning_moves(tz.Game(moves="x+33 z+33 x-33 z+11"), plies=1)
    ('x+33', 'x-33')
    """
    from gamekit.tunnelz.fast import bitboard, kernels, own_rules  # loads numba

    total = 2 * checked_game(game).rules.blocks
    plies = checked_int(plies, "plies", 1, 10**6)
    if min(plies, total - len(game.blocks)) > MAX_PLIES:
        raise LimitError(f"A search of {plies:,} plies would not end. The limit is {MAX_PLIES}.")
    if not own_rules.follows_rulebook(game):
        return tuple(move for move in game.legal_moves() if _forces_win(game.play(move), game.to_move, plies - 1))
    if game.rules.swap and not game.history:  # if a first move won, the opponent would take it over
        return ()

    # A mirror that leaves the position as it is turns each move into one that is just as good.
    twins = {move: move for move in game.legal_moves()}
    for flips in product((False, True), repeat=3):
        if any(flips) and _is_symmetric(game, flips):
            for move in twins.keys() - {SWAP}:
                twins[move] = min(twins[move], BY_MOUTH[mirrored(move.place(0), flips)])
    tried = sorted(set(twins.values()))
    pushes, moves = bitboard.pushes_of(game.history), bitboard.numbers_of(tried)
    wins = dict(zip(tried, kernels.wins_within(pushes, total, moves, min(plies, MAX_PLIES + 1)), strict=True))
    return tuple(move for move, twin in twins.items() if wins[twin])


def _forces_win(game: Game, seat: int, plies: int) -> bool:
    """Plain search on the model, which assumes nothing about a user's rule."""
    if plies == 0 or game.is_over:
        return game.winners == (seat,)
    replies = (_forces_win(game.play(move), seat, plies - 1) for move in game.legal_moves())
    return any(replies) if game.to_move == seat else all(replies)


def _is_symmetric(game: Game, flips: Flips) -> bool:
    blocks = {(block.colour, frozenset(block.cells)) for block in game.blocks}
    return all((colour, frozenset(mirrored(cell, flips) for cell in cells)) in blocks for colour, cells in blocks)
