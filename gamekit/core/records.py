"""The saved-game format, which both games share: a TOML file with the rules and the moves."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from gamekit.core import files
from gamekit.core.errors import FileFormatError, quoted
from gamekit.core.protocols import Game
from gamekit.core.settings import fold, known_keys

FORMAT = 1

G = TypeVar("G", bound=Game)


@dataclass(frozen=True)
class Record:
    """A game as plain data. `setup` holds whatever the first position needs besides the rules."""

    game: str
    rules: Mapping[str, Any]
    setup: Mapping[str, Any]
    moves: tuple[str, ...]

    def __str__(self) -> str:
        import tomli_w

        table = {"format": FORMAT, "game": self.game, "moves": self.moves, "setup": self.setup, "rules": self.rules}
        return tomli_w.dumps({key: value for key, value in table.items() if value != {}})

    @classmethod
    def parse(cls, text: str, game: str) -> Self:
        """Read a saved game, which must be one of `game`."""
        table = files.parse_toml(text)
        files.check_format(table, FORMAT, "game")
        table = known_keys(table, ("format", "game", "moves", "setup", "rules"), "key of a saved game")
        if "game" not in table:
            raise FileFormatError(f'This is not a saved game: it has no line game = "{game}".')
        if not isinstance(table["game"], str) or fold(table["game"]) != fold(game):
            raise FileFormatError(f"This is a game of {quoted(table['game'])}, not of {game}.")
        moves = table.get("moves", [])
        if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
            raise FileFormatError('moves must be a list of moves, each in quotes: moves = ["…", "…"].')
        for key in ("rules", "setup"):
            if not isinstance(table.get(key, {}), dict):
                raise FileFormatError(f"{key} must be a table, under the heading [{key}].")
        return cls(game, table.get("rules", {}), table.get("setup", {}), tuple(moves))


def play_all(game: G, moves: Iterable[object]) -> G:
    """The game after `moves`. An error says which move it was."""
    for number, move in enumerate(moves, start=1):
        with files.naming(f"Move {number}, {quoted(str(move))}"):
            game = game.play(move)
    return game


class Saved:
    """Gives `save` and `load` to a game whose `str` and `parse` round-trip."""

    @classmethod
    def parse(cls, text: str) -> Self:
        raise NotImplementedError

    @classmethod
    def load(cls, path: files.FilePath) -> Self:
        """Open a saved game. Every move is played again, so an illegal one is found."""
        text = files.read_text(path)
        with files.naming(path):
            return cls.parse(text)

    def save(self, path: files.FilePath, *, overwrite: bool = False) -> None:
        """Write the game as a text file that holds all it needs."""
        files.write_text(path, str(self), overwrite=overwrite)
