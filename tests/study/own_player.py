"""The study in tests/samples/store-1-own-code, which the first release stored with `games=20`."""

from dataclasses import dataclass

from gamekit import Study
from gamekit import tricky_ways as tw
from gamekit import tunnelz as tz
from gamekit.study import Variant


@dataclass(frozen=True)
class Nth:
    """Takes one of the best turns."""

    places: frozenset = frozenset({0, 1})

    def __call__(self, game, rng):
        turns = tw.candidate_turns(game)
        return turns[min(rng.choice(sorted(self.places)), len(turns) - 1)]


def from_above(game, rng):
    moves = [move for move in game.legal_moves() if str(move).startswith("z-")] or game.legal_moves()
    return moves[rng.integers(len(moves))]


class Lenient(tw.Penalties):
    def cost(self, modifications):
        return max(0, super().cost(modifications) - 2)


def study(above=from_above):
    variants = {
        "ways": Variant(tw.Rules(seats=2, start="random"), [Nth(), "greedy"]),
        "lenient": Variant(tw.Rules(seats=2, start="random", penalties=Lenient()), first_found),
        "cube": Variant(tz.Rules(), {"above": above, "random": "random"}),
    }
    return Study(variants, seed=3)


def first_found(game, rng):
    """Whatever the penalties, it takes the turn that is best without them."""
    return tw.best_turn(tw.Game(tw.Rules(seats=2), board=game.board, filled=game.filled))
