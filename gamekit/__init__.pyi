from . import course, draw, search, study, tricky_ways, tunnelz, widgets
from .core.errors import FileFormatError, GamekitError, IllegalMoveError, LimitError, NotationError, SettingsError
from .study import Study, simulate

__all__ = [
    "FileFormatError",
    "GamekitError",
    "IllegalMoveError",
    "LimitError",
    "NotationError",
    "SettingsError",
    "Study",
    "course",
    "draw",
    "search",
    "simulate",
    "study",
    "tricky_ways",
    "tunnelz",
    "widgets",
]
