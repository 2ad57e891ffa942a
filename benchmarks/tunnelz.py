"""Tunnelz: each player through `simulate`, the plain model beside them, and the proof."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.measuring import Row, games_per_second, second_worker, seconds
from gamekit import tunnelz as tz


def measure() -> Iterator[Row]:
    rules = tz.Rules()
    for player in rules.players():
        target = 2_000_000 if player == "random" else None
        yield Row(f"Two `{player}` players", games_per_second(rules, player), "games/s", target)
    yield second_worker(rules, "random")
    yield Row("The plain model, random moves, one core", games_per_second(rules, _plain_random, workers=1), "games/s")

    tz.winning_moves(tz.Game(), plies=1)  # compiles
    proof = seconds(lambda: tz.winning_moves(tz.Game(), plies=7))
    yield Row("All first moves that win in 7 plies, one core", proof, "s", 10, at_most=True)

    strongest, rng = tz.AlphaBeta(depth=4), np.random.default_rng(0)
    game = tz.Game()
    slowest = 0.0
    while not game.is_over:
        slowest = max(slowest, seconds(partial(strongest, game, rng)))
        game = game.play(tz.Blocker()(game, rng))
    yield Row("A hint, `alphabeta` at depth 4: slowest in a game", 1000 * slowest, "ms", 1000, at_most=True)


def _plain_random(game: tz.Game, rng: np.random.Generator) -> tz.Move:
    moves = game.legal_moves()
    return moves[rng.integers(len(moves))]
