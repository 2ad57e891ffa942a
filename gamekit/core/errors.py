"""The errors that a user's input can cause. Each message says what was wrong and what would work."""


class GamekitError(ValueError):
    """The base of all our errors. The command line shows these without a traceback."""


class NotationError(GamekitError):
    """Text that is not a board, a move or a game."""


class IllegalMoveError(GamekitError):
    """A move that the rules forbid."""


class SettingsError(GamekitError):
    """An unknown name or an impossible value among the settings of rules, players, searches or studies."""


class FileFormatError(GamekitError):
    """A file that cannot be read or written."""


class LimitError(GamekitError):
    """Input beyond a stated limit."""


class MissingLibraryError(GamekitError, ImportError):
    """Something that needs a library which is not installed."""

    def __init__(self, message: str, name: str | None = None) -> None:
        ImportError.__init__(self, message, name=name)


def quoted(value: object, limit: int = 60) -> str:
    """A user's value as it should stand in a message: quoted, and cut if it is long."""
    try:
        text = repr(value[:limit] if type(value) is str else value)
    except ValueError:  # Python refuses to print integers of thousands of digits
        return "a huge number"
    if isinstance(value, str):  # as it was typed, without the backslashes that repr adds
        text = "\\".join(part.replace("\\'", "'") for part in text.split("\\\\"))
    return text if len(text) <= limit else text[: limit - 1] + "…"
