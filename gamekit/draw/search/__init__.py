"""Pictures of searches: a problem's board, a whole step, a race, and a heuristic's counterexample."""

from gamekit.draw.search import games, maps, slides  # noqa: F401  # they register their pictures
from gamekit.draw.search.boards import board
from gamekit.draw.search.saving import export

__all__ = ["board", "export"]
