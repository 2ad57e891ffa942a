"""Tunnelz: each player through `simulate`, the plain model beside them, and the proofs."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.measuring import Row, games_per_second, second_worker, seconds
from gamekit import tunnelz as tz
from gamekit.core.protocols import Player
from gamekit.tunnelz.proofs import mirror_class


def measure() -> Iterator[Row]:
    rules = tz.Rules()
    for player in ("random", "blocker", "alphabeta", "mcts"):
        target = 2_000_000 if player == "random" else None
        yield Row(f"Two `{player}` players", games_per_second(rules, player), "games/s", target)
    yield second_worker(rules, "random")
    yield Row("The plain model, random moves, one core", games_per_second(rules, _plain_random, workers=1), "games/s")

    tz.winning_moves(tz.Game(), plies=1)  # compiles
    proof = seconds(lambda: tz.winning_moves(tz.Game(), plies=7))
    yield Row("All first moves that win in 7 plies, one core", proof, "s", 10, at_most=True)

    tz.prove(tz.Game(), seconds=0)  # compiles
    settled = {mirror_class(move) for move, winner in tz.first_move_winners().items() if winner}
    proofs = sum(seconds(partial(tz.prove, tz.Game(moves=move)), repeats=1) for move in settled)
    yield Row(f"`prove`: the {len(settled)} settled classes of first moves, one core", proofs, "s", 180, at_most=True)
    yield Row("`prover`: slowest move in a game", 1000 * _slowest_move(tz.Prover()), "ms", 3000, at_most=True)

    slowest = _slowest_move(tz.AlphaBeta(depth=4))
    yield Row("A hint, `alphabeta` at depth 4: slowest in a game", 1000 * slowest, "ms", 1000, at_most=True)

    # A browser is about three times slower again, and should answer within three seconds.
    for player in ("alphabeta", "mcts"):
        command = [sys.executable, "-m", "benchmarks.tunnelz", player]
        slowest = float(subprocess.check_output(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}))
        yield Row(f"Without numba, `{player}`: slowest move in a game", 1000 * slowest, "ms", 1000, at_most=True)


def _slowest_move(player: Player) -> float:
    game, rng, slowest = tz.Game(), np.random.default_rng(0), 0.0
    tz.Random()(game, np.random.default_rng(0))  # loads the kernels
    while not game.is_over:
        slowest = max(slowest, seconds(partial(player, game, rng)))
        game = game.play(tz.Blocker()(game, rng))
    return slowest


def _plain_random(game: tz.Game, rng: np.random.Generator) -> tz.Move:
    moves = game.legal_moves()
    return moves[rng.integers(len(moves))]


if __name__ == "__main__":
    print(_slowest_move(tz.Rules().player(sys.argv[1])))
