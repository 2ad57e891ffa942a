"""What the puzzles of both games have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gamekit.core.display import Drawn
from gamekit.course.feedback import Feedback, judged
from gamekit.draw.figures import new_figure
from gamekit.draw.pictures import figure_of
from gamekit.draw.style import INK

LEVELS = ("easy", "medium", "hard")


class Puzzle(Drawn, ABC):
    """A position with a task. Make one with `puzzle`, and play it with `widgets.puzzle_board`."""

    _MEANINGS: ClassVar[Mapping[str, str]]
    """What each level means, for a teacher."""
    _INCHES: ClassVar[tuple[float, float]]

    game: Any
    """The position, as a game of Tricky Ways or Tunnelz."""
    level: str
    task: str
    solution: str
    """One right answer, as text. There may be others."""

    def check(self, answer: object) -> Feedback:
        """Judge an answer, given as text. A wrong one is drawn where it fails."""
        return judged(lambda given: self._judge(str(given)), answer)

    @classmethod
    @abstractmethod
    def _random(cls, level: str, rng: np.random.Generator) -> Self: ...

    @abstractmethod
    def _judge(self, answer: str) -> str:
        """Return praise, or raise a Mistake."""

    @abstractmethod
    def _draw(self, ax: Axes, *, solved: bool = False, colour: bool = True) -> None: ...

    @abstractmethod
    def _explanation(self) -> str:
        """The solution in words, for an answer key."""


@figure_of.register
def _puzzle_figure(puzzle: Puzzle) -> Figure:
    figure = new_figure(*puzzle._INCHES)
    puzzle._draw(figure.add_subplot())
    figure.suptitle(puzzle.task, color=INK, wrap=True)
    return figure
