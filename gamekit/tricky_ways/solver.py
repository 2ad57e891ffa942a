"""The best turn, found exactly. docs/tricky-ways-players.md tells how."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from gamekit.core.errors import IllegalMoveError, SettingsError, quoted
from gamekit.core.seeding import random_below
from gamekit.core.settings import checked_int, checked_name
from gamekit.tricky_ways.codes import decode_turn, encode_board, encode_goals
from gamekit.tricky_ways.frame import GOALS
from gamekit.tricky_ways.game import MODIFICATIONS, Game
from gamekit.tricky_ways.kernels.formats import KEYS, ROUTES, SEARCH
from gamekit.tricky_ways.tables import tables_for
from gamekit.tricky_ways.turn import Turn

TIES = ("route", "longest")


@dataclass(frozen=True, eq=False, repr=False)
class Candidate(Turn):
    """A turn, with what it would come to if it took no time and did not stall."""

    goal: str = field(kw_only=True)
    points: int = field(kw_only=True)
    """For the way."""
    penalty: int = field(kw_only=True)

    @property
    def score(self) -> int:
        return self.points - self.penalty


def best_turn(
    game: Game, modifications: int = MODIFICATIONS, *, rng: np.random.Generator | None = None, ties: str = "route"
) -> Candidate:
    """A turn of exactly that many modifications with the highest score, penalties deducted.

    Args:
        game: the position.
        modifications: 3, or 4 if the seat to move has a red marble.
        rng: draws among ties. Without it the answer is always the same.
        ties: "route" draws among all the routes that reach the best score, "longest" among the longest of them.
    """
    longest = checked_name(ties, TIES, "tie rule") == "longest"
    return _best_turns(game, modifications, 1, 0 if rng is None else draw_key(rng), longest)[0]


def candidate_turns(game: Game, modifications: int = MODIFICATIONS) -> tuple[Candidate, ...]:
    """The cheapest turn for each route in reach that ends in a free goal, highest score first."""
    return _best_turns(game, modifications, ROUTES, 0, False)


def draw_key(rng: np.random.Generator) -> int:
    """The one number from which all the luck of a turn follows, drawn as the kernel draws it."""
    return random_below(rng, KEYS) + 1


def position(game: Game) -> tuple[int, int]:
    """The board and the filled goals, for a kernel, of a game in which a turn can be played."""
    if not isinstance(game, Game):
        raise SettingsError(f"This needs a Tricky Ways Game, not {quoted(game)}. For a board, write Game(board=…).")
    if game.is_over:
        raise IllegalMoveError("The game is over, so there is no turn to find.")
    return encode_board(game.board), encode_goals(game.filled)


def _best_turns(game: Game, modifications: int, most: int, key: int, longest: bool) -> tuple[Candidate, ...]:
    from gamekit.tricky_ways.kernels.entries import best_turns

    board, filled = position(game)
    modifications = checked_int(modifications, "modifications", MODIFICATIONS, MODIFICATIONS + 1)
    if modifications > MODIFICATIONS and not game.has_joker:
        raise IllegalMoveError(f"Four modifications need the joker, and seat {game.to_move} has no red marble left.")
    tables, search, turns = tables_for(game.rules), np.empty(1, SEARCH)[0], np.empty(most, np.int64)
    count = best_turns(tables, search, board, filled, modifications, key, int(longest), turns)
    candidates = []
    for code, found in zip(turns[:count].tolist(), search["found"], strict=False):
        turn, route, penalty = decode_turn(code), tables["routes"][found["route"]], tables["penalty"][found["plan"]]
        goal, points = GOALS[route["goal"]], int(route["points"])
        candidates.append(Candidate(turn.modifications, turn.side, goal=goal, points=points, penalty=int(penalty)))
    return tuple(candidates)
