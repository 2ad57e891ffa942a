from . import course, draw, search, study, tricky_ways, tunnelz, widgets
from .core.errors import (
    FileFormatError,
    GamekitError,
    IllegalMoveError,
    LimitError,
    MissingLibraryError,
    NotationError,
    SettingsError,
)
from .core.games import register_game
from .study import Study, simulate, tournament

__all__ = [
    "FileFormatError",
    "GamekitError",
    "IllegalMoveError",
    "LimitError",
    "MissingLibraryError",
    "NotationError",
    "SettingsError",
    "Study",
    "course",
    "draw",
    "register_game",
    "search",
    "simulate",
    "study",
    "tournament",
    "tricky_ways",
    "tunnelz",
    "widgets",
]
