"""The variants of Tunnelz. The game and the players stand on this module, so it finds them in the register."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

from gamekit.core import files, games
from gamekit.core.errors import SettingsError
from gamekit.core.protocols import Player
from gamekit.core.settings import changed_settings, checked_bool, checked_int, named_player, set_frozen_fields
from gamekit.tunnelz import paths
from gamekit.tunnelz.cube import OTHER
from gamekit.tunnelz.moves import PUSHES, SWAP, Move, as_moves

MAX_BLOCKS = 24
"""Twice 24 blocks cannot cover the 98 outer cells, so there is always a legal move."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """The game in the box, unless a setting is changed. For a rule of your own, override `allows` or `winner`.

    >>> from gamekit import tunnelz as tz
    >>> class NoRedSides(tz.Rules):
    ...     def allows(self, game, move):
    ...         return not move.startswith("z")
    >>> len(tz.Game(NoRedSides(blocks=6)).legal_moves())
    100
    """

    blocks: int = 8
    """How many each player has."""
    swap: bool = False
    """The pie rule: seat 2 may answer the first move with `swap`. It then plays White, and seat 1 moves for Black."""
    banned: Collection[str] = ()
    """Moves that may not open the game, as a list or as one text: `"x+22 x-22"`."""

    name: ClassVar[str] = "tunnelz"
    seats: ClassVar[int] = 2
    default_player: ClassVar[str] = "blocker"
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        with files.naming("banned"):
            banned = set(as_moves(self.banned))
        if SWAP in banned:
            raise SettingsError("banned lists first moves, and swap is never one.")
        if len(banned) == len(PUSHES):
            raise SettingsError("banned lists every first move. Leave at least one.")
        set_frozen_fields(
            self,
            blocks=checked_int(self.blocks, "blocks", 1, MAX_BLOCKS),
            swap=checked_bool(self.swap, "swap"),
            banned=tuple(move for move in PUSHES if move in banned),
        )

    def __repr__(self) -> str:
        settings = ", ".join(f"{key}={value!r}" for key, value in changed_settings(self).items())
        return f"{type(self).__name__}({settings})"

    def settings(self) -> dict[str, Any]:
        """The arguments that rebuild these rules, as plain data."""
        return {"blocks": self.blocks, "swap": self.swap, "banned": [str(move) for move in self.banned]}

    def allows(self, game: Any, move: Move) -> bool:
        """Whether a move that the rulebook permits may be played. A seat that is left no move ends the game."""
        return True

    def winner(self, game: Any) -> str | None:
        """The colour that has won by the last push. That can be the opponent; if both have a path, it is the mover."""
        mover = game.blocks[-1].colour
        return next((colour for colour in (mover, OTHER[mover]) if paths.has_path(game.cells(colour), colour)), None)

    def new_game(self, rng: object = None) -> Any:
        """The empty cube. Nothing about it is left to chance."""
        return games.named(Rules.name).load("position")(self)

    @staticmethod
    def players() -> dict[str, Callable[..., Player]]:
        """The built-in players, by name."""
        return dict(games.named(Rules.name).load("players"))

    def player(self, name: str, **settings: Any) -> Player:
        return named_player(self.players(), name, settings)

    def engine(self) -> Any:
        """The compiled form of these rules, which `simulate` uses."""
        return _engine(self) if type(self) is Rules else _engine.__wrapped__(self)  # equal subclasses can play unlike


def overrides(rules: Rules, method: str) -> bool:
    """Whether a user's subclass has its own version of a method."""
    return getattr(type(rules), method) is not getattr(Rules, method)


@lru_cache(maxsize=256)
def _engine(rules: Rules) -> Any:
    return games.named(Rules.name).load("engine")(rules)
