"""A game in progress, who sits at it, and which of its positions is on show. There are no widgets here."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeAlias, TypeVar, cast

import numpy as np

from gamekit.core import protocols, seeding
from gamekit.core.errors import FileFormatError, IllegalMoveError, SettingsError, quoted
from gamekit.core.files import FilePath
from gamekit.core.settings import checked_int, checked_name

PERSON = "person"

Seating: TypeAlias = str | protocols.Player | Sequence[str | protocols.Player | None] | None


class TableGame(protocols.Game, Protocol):
    """What a table needs of a game, beyond what a simulation does. Its rules must offer `players()`."""

    @property
    def rules(self) -> Any: ...

    def at(self, ply: int) -> Self:
        """The game as it stood after `ply` moves."""

    def save(self, path: FilePath, *, overwrite: bool = False) -> None: ...

    @classmethod
    def load(cls, path: FilePath) -> Self: ...

    def _caption(self) -> str: ...


G = TypeVar("G", bound=TableGame)


class Table(Generic[G]):
    def __init__(self, game: G | protocols.Rules, players: Seating = None, seed: int = 0) -> None:
        """`players` has one entry for each seat. A single one takes every seat but the first."""
        self._seed = checked_int(seed, "seed", 0, seeding.MAX_SEED)
        self._number = 0
        self.game = self.shown = self._started(game)
        self._put_aside: G | None = None
        self._saved_to: Path | None = None
        self.paused = False
        """Whether the computers wait."""

        self.menu: dict[str, protocols.Player | str | None] = {PERSON: None}
        """Who may take a seat, by label. A built-in player is only named here, and made when it is needed."""
        self.menu |= {name: name for name in self.game.rules.players()}
        seats = self.game.rules.seats
        if isinstance(players, str) or not isinstance(players, Sequence):
            players = [PERSON, *[players] * (seats - 1)]
        if len(players) != seats:
            raise SettingsError(f"There are {seats} seats, so name {seats} players, not {len(players)}.")
        self.seated = {seat: self._label(player) for seat, player in enumerate(players, start=1)}

    def _started(self, game: G | protocols.Rules) -> G:
        return cast(G, game.new_game(self.stream(seeding.START)) if hasattr(game, "new_game") else game)

    def _label(self, player: object) -> str:
        if not callable(player):
            return checked_name(PERSON if player is None else player, self.menu, "player")
        label = str(getattr(player, "__name__", None) or getattr(player, "name", type(player).__name__))[:40]
        while self.menu.setdefault(label, player) != player:
            label += " (another)"
        return label

    def stream(self, purpose: int, ply: int = 0) -> np.random.Generator:
        """A fresh generator for each move, so that neither undo nor an abandoned thought changes what follows."""
        return seeding.stream(self._seed, self._number, purpose + 100 * ply)

    def who(self, seat: int) -> str:
        return self.seated.get(seat, PERSON)

    @property
    def is_replaying(self) -> bool:
        return self.shown is not self.game

    @property
    def computer(self) -> protocols.Player | None:
        """The computer player that should move now, if any."""
        waits = self.game.is_over or self.is_replaying or self.paused
        player = None if waits else self.menu[self.who(self.game.to_move)]
        return self.game.rules.player(player) if isinstance(player, str) else player

    def require_present(self) -> None:
        if self.is_replaying:
            raise IllegalMoveError(
                "This is an earlier position. Move the replay slider to its end, or press Undo to play on from here."
            )

    def play(self, move: object) -> None:
        """Play a move, with whatever luck the rules add to it."""
        self.require_present()
        if chance := getattr(self.game.rules, "chance", None):
            move = chance(self.game, move, self.stream(seeding.CHANCE, len(self.game.history)))
        self.game = self.shown = self.game.play(move)

    def show(self, ply: int) -> None:
        self.shown = self.game if ply >= len(self.game.history) else self.game.at(ply)

    def undo(self, first: G | None = None) -> str:
        """Go back to the last position in which a person was to move, but not past `first`. Say what was done."""
        if self.is_replaying:
            self.begin(self.shown)
            return "The game goes on from here."
        game, made = self.game, len(self.game.history)
        people = {seat for seat in range(1, game.rules.seats + 1) if self.who(seat) == PERSON}
        while game.history and game != first:
            game = game.at(len(game.history) - 1)
            if game.to_move in people or not people:
                self.game = self.shown = game
                count = made - len(game.history)
                return f"{count} moves were taken back." if count > 1 else "The last move was taken back."
        if self._put_aside is None:
            raise IllegalMoveError("There is nothing to undo.")
        self.game = self.shown = self._put_aside
        self._put_aside = None
        return "The game before this one is back."

    def begin(self, game: G | protocols.Rules) -> None:
        """Change to another game, or to a new one of some rules. Undo at its start brings the present one back."""
        if self.game.history and self.game != game:
            self._put_aside = self.game
        self._number += 1
        self.game = self.shown = self._started(game)
        self._saved_to = None

    def save(self, name: str) -> Path:
        """Save the game. The only file that is ever replaced is an earlier save of this same game."""
        path = _path(name)
        try:
            self.game.save(path, overwrite=path == self._saved_to)
        except FileFormatError as error:
            raise FileFormatError(str(error).replace(", or pass overwrite=True", "")) from None
        self._saved_to = path
        return path

    def load(self, name: str) -> None:
        self.begin(self.game.load(_path(name)))


def _path(name: str) -> Path:
    """The file that a person means, who may have pasted its name with quotes or left off the ending."""
    path = Path(os.path.expanduser(name.strip().strip("\"'")))  # noqa: PTH111  # Path.expanduser can raise
    if not path.name:
        raise FileFormatError(f"{quoted(name)} is not a file name. Type one, such as my-game.toml.")
    return (path if path.suffix else path.with_name(f"{path.name}.toml")).absolute()
