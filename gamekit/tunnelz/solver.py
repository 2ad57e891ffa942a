"""Forced wins, found exactly."""

from itertools import product

from gamekit.core.errors import LimitError
from gamekit.core.settings import checked_int
from gamekit.tunnelz.game import Game, checked_game
from gamekit.tunnelz.moves import BY_MOUTH, SIZE, SWAP, Cell, Move

MAX_PLIES = 9

Flips = tuple[bool, ...]
"""Which of x, y and z a mirror reverses."""


def winning_moves(game: Game, plies: int = 5) -> tuple[Move, ...]:
    """Every move with which the seat to move wins within `plies` plies, this one included, whatever the reply.

    They come in the order of `legal_moves`. Each two more plies take some hundred times longer.
    """
    from gamekit.tunnelz import engine, kernels

    total = 2 * checked_game(game).rules.blocks
    plies = checked_int(plies, "plies", 1, 10**6)
    if min(plies, total - len(game.blocks)) > MAX_PLIES:
        raise LimitError(f"A search of {plies:,} plies would not end. The limit is {MAX_PLIES}.")
    if game.rules.swap and not game.history:  # if a first move won, the opponent would take it over
        return ()

    def wins(move: Move) -> bool:
        pushes = engine.pushes_of((*game.history, move))
        return kernels.wins_by(pushes, total, min(len(pushes) + plies - 1, total))

    # A mirror that leaves the position as it is turns each move into one that is just as good.
    mirrors = [flips for flips in product((False, True), repeat=3) if _is_symmetric(game, flips)]
    verdicts: dict[Move, bool] = {}
    for move in game.legal_moves():
        if move not in verdicts:
            twins = [move] if move == SWAP else [BY_MOUTH[_mirrored(move.place(0), flips)] for flips in mirrors]
            verdicts |= dict.fromkeys(twins, wins(move))
    return tuple(move for move in game.legal_moves() if verdicts[move])


def _mirrored(cell: Cell, flips: Flips) -> Cell:
    x, y, z = (SIZE + 1 - value if flip else value for value, flip in zip(cell, flips, strict=True))
    return x, y, z


def _is_symmetric(game: Game, flips: Flips) -> bool:
    blocks = {(block.colour, frozenset(block.cells)) for block in game.blocks}
    return all((colour, frozenset(_mirrored(cell, flips) for cell in cells)) in blocks for colour, cells in blocks)
