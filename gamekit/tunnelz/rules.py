"""The variants of Tunnelz."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

from gamekit.core import files
from gamekit.core.errors import SettingsError
from gamekit.core.settings import changed_settings, checked_bool, checked_int, named_player, set_frozen_fields
from gamekit.tunnelz.moves import PUSHES, SWAP, as_moves
from gamekit.tunnelz.players import AlphaBeta, Blocker, Mcts, Random

if TYPE_CHECKING:
    import numpy as np

    from gamekit.core.protocols import Player
    from gamekit.tunnelz.engine import Engine
    from gamekit.tunnelz.game import Game

MAX_BLOCKS = 24
"""Twice 24 blocks cannot cover the 98 outer cells, so there is always a legal move."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """The game in the box, unless a setting is changed."""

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
            raise SettingsError("banned lists first moves, and swap is never one. Use swap=False instead.")
        if len(banned) == len(PUSHES):
            raise SettingsError("banned lists every first move. Leave at least one.")
        set_frozen_fields(
            self,
            blocks=checked_int(self.blocks, "blocks", 1, MAX_BLOCKS),
            swap=checked_bool(self.swap, "swap"),
            banned=tuple(move for move in PUSHES if move in banned),
        )

    def __repr__(self) -> str:
        return f"Rules({', '.join(f'{key}={value!r}' for key, value in changed_settings(self).items())})"

    def settings(self) -> dict[str, Any]:
        """The arguments that rebuild these rules, as plain data."""
        return {"blocks": self.blocks, "swap": self.swap, "banned": [str(move) for move in self.banned]}

    def new_game(self, rng: np.random.Generator | None = None) -> Game:
        """The empty cube. Nothing about it is left to chance."""
        from gamekit.tunnelz.game import Game

        return Game(self)

    @staticmethod
    def players() -> dict[str, Callable[..., Player]]:
        """The built-in players, by name."""
        return {Random.name: Random, Blocker.name: Blocker, AlphaBeta.name: AlphaBeta, Mcts.name: Mcts}

    def player(self, name: str, **settings: Any) -> Player:
        return named_player(self.players(), name, settings)

    def engine(self) -> Engine:
        """The compiled form of these rules, which `simulate` uses."""
        return _engine(self)


@lru_cache(maxsize=256)
def _engine(rules: Rules) -> Engine:
    from gamekit.tunnelz.engine import Engine

    return Engine(rules)
