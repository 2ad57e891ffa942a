"""Pictures of searches: a problem's board, a whole step, a race, and a heuristic's counterexample."""

from gamekit.draw.search import figures, games, maps  # noqa: F401  # they register their pictures
from gamekit.draw.search.boards import board
from gamekit.draw.search.slides import export

__all__ = ["board", "export"]
