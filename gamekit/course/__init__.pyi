from .exercises import check
from .feedback import Feedback
from .puzzles import Puzzle, puzzle

__all__ = ["Feedback", "Puzzle", "check", "puzzle"]
