"""The built-in players. They are models of ways to play, not of people: no measurements lie behind them.

Each is a frozen dataclass of its settings, and is called as `player(game, rng)`. It then runs the very code that
plays whole games in `simulate`, so both give the same turn.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeGuard

import numpy as np

from gamekit.core.errors import SettingsError
from gamekit.core.protocols import Player
from gamekit.core.settings import checked_float, checked_int, checked_name, set_frozen_fields
from gamekit.tricky_ways.codes import decode_turn
from gamekit.tricky_ways.frame import GOALS
from gamekit.tricky_ways.game import Game
from gamekit.tricky_ways.kernels.formats import DESK, JOKERS, KINDS, PLAYER, Record
from gamekit.tricky_ways.rules import Rules
from gamekit.tricky_ways.solver import TIES, draw_key, position
from gamekit.tricky_ways.tables import tables_for
from gamekit.tricky_ways.turn import MAX_SECONDS, Turn


@dataclass(frozen=True, kw_only=True)
class BuiltIn:
    """What all built-in players share."""

    name: ClassVar[str]

    def __call__(self, game: Game, rng: np.random.Generator) -> Turn:
        from gamekit.tricky_ways.kernels.entries import one_turn

        board, filled = position(game)
        blue, red = game.marbles[game.to_move - 1]
        last = game.round == game.rules.rounds and len(game.filled) == len(GOALS) - 1
        tables, desk = tables_for(game.rules), np.empty(1, DESK)[0]
        return decode_turn(one_turn(tables, encode_player(self), desk, board, filled, blue, red, last, draw_key(rng)))


@dataclass(frozen=True, kw_only=True)
class Random(BuiltIn):
    """Draws three legal modifications and a side, again and again until they make a legal turn."""

    name = "random"


@dataclass(frozen=True, kw_only=True)
class _Searching(BuiltIn):
    """A player who chooses among the candidate turns, and so can tell what a fourth modification would bring."""

    joker: str = "gain"
    min_gain: int = 1

    def __post_init__(self) -> None:
        set_frozen_fields(
            self,
            joker=checked_name(self.joker, JOKERS, "joker policy"),
            min_gain=checked_int(self.min_gain, "min_gain", 1, 100),
        )


@dataclass(frozen=True, kw_only=True)
class _Ranking(_Searching):
    """A player who sees its candidates all at once, and so needs a rule for ties."""

    ties: str = "route"

    def __post_init__(self) -> None:
        super().__post_init__()
        set_frozen_fields(self, ties=checked_name(self.ties, TIES, "tie rule"))


@dataclass(frozen=True, kw_only=True)
class Greedy(_Ranking):
    """Takes a turn with the highest score, and looks no further.

    Args:
        joker: when to make a fourth modification. "gain": as soon as it scores `min_gain` more. "first": at the first
            chance, whatever it scores. "last": only when no blue marble is left, and if it scores more. "never".
        min_gain: for "gain". With no blue marble left, any gain will do.
        ties: "route" draws among all the routes with the best score, "longest" among the longest of them.
    """

    name = "greedy"


@dataclass(frozen=True, kw_only=True)
class Novice(_Ranking):
    """Notices only some of the candidate turns, and takes the best of those. The other settings are `Greedy`'s.

    Args:
        strength: the chance of noticing each candidate. 1 plays like `Greedy`.
    """

    name = "novice"
    strength: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        set_frozen_fields(self, strength=checked_float(self.strength, "strength", 0, 1))


@dataclass(frozen=True, kw_only=True)
class Spoiler(_Ranking):
    """Gives up points to leave the next seat a poor board: the short-ways variant. The other settings are `Greedy`'s.

    Args:
        weight: how many of its own points it would give to take one off the next seat's best turn of three
            modifications. 0 plays like `Greedy`.
        breadth: how many of its best candidates it weighs.
    """

    name = "spoiler"
    weight: float = 1.0
    breadth: int = 20

    def __post_init__(self) -> None:
        super().__post_init__()
        set_frozen_fields(
            self,
            weight=checked_float(self.weight, "weight", 0, 100),
            breadth=checked_int(self.breadth, "breadth", 1, 1000),
        )


@dataclass(frozen=True, kw_only=True)
class Timed(_Searching):
    """Examines candidate turns one by one, and stops when more thought is not worth the time.

    Its time is drawn from the seed and written into the turn. It senses what the best turn would score, and stops when
    it has found one. It spends its joker as `Greedy` does.

    Args:
        rate: the candidates that it examines in a second, on average.
        handling: the seconds that it needs in each turn to move the cubes and roll.
        patience: the seconds after which it plays the best turn so far, with or without the timer.
        optimism: scales what it hopes to gain from another period of the timer. With 0 it never chooses to pay.
    """

    name = "timed"
    rate: float = 0.5
    handling: float = 15.0
    patience: int = 180
    optimism: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        set_frozen_fields(
            self,
            rate=checked_float(self.rate, "rate", 0.001, 1000),
            handling=checked_float(self.handling, "handling", 0, MAX_SECONDS),
            patience=checked_int(self.patience, "patience", 0, MAX_SECONDS),
            optimism=checked_float(self.optimism, "optimism", 0, 1000),
        )


BY_NAME: dict[str, type[BuiltIn]] = {player.name: player for player in (Random, Greedy, Novice, Spoiler, Timed)}


def is_built_in(player: Player) -> TypeGuard[BuiltIn]:
    """Whether the kernels play as `player` does. A user's subclass may play otherwise, so it does not count."""
    return type(player) in BY_NAME.values()


def check(rules: Rules, players: Sequence[Player]) -> None:
    """Refuse a built-in player that takes no time, if the timer is on: the games would be those with the timer off."""
    for player in players:
        if rules.timer and is_built_in(player) and not isinstance(player, Timed):
            raise SettingsError(
                f"The {player.name} player takes no time to think, so the timer would change nothing. "
                'With the timer on, use the "timed" player, such as Timed(rate=0.5).'
            )


def encode_player(player: BuiltIn) -> Record:
    """A player's settings as the kernels read them."""
    settings = {
        "strength": 1.0,
        **vars(player),
        "kind": next(KINDS.index(name) for name, kind in BY_NAME.items() if isinstance(player, kind)),
        "joker": JOKERS.index(getattr(player, "joker", "never")),
        "longest": getattr(player, "ties", None) == "longest",
    }
    return np.array([tuple(settings.get(name, 0) for name in PLAYER.names or ())], PLAYER)[0]
