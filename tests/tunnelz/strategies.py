"""Seeded games for the property tests."""

import random

from hypothesis import strategies as st

from gamekit.tunnelz import Game, Rules
from gamekit.tunnelz.moves import PUSHES

rules = st.builds(
    Rules,
    blocks=st.integers(1, 24) | st.just(8),
    swap=st.booleans(),
    banned=st.sampled_from([(), PUSHES[:50], PUSHES[1:]]),
)


def crowded(seed, rules=None):
    """The positions of a random game in one part of the cube, where blocks shove, wall and connect far more often."""
    rng = random.Random(seed)
    low, width = rng.randint(1, 4), rng.choice([2, 2, 3, 5])
    game = Game(rules)
    while not game.is_over:
        yield game
        moves = game.legal_moves()
        near = [move for move in moves if move == "swap" or all(0 <= int(n) - low < width for n in move[2:])]
        game = game.play(rng.choice(near or moves))
    yield game
