"""What the puzzles of both games have in common."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from gamekit.core.display import Drawn
from gamekit.course.feedback import Feedback, judged
from gamekit.draw.pictures import scene_for
from gamekit.draw.scene import Scene, side_by_side

LEVELS = ("easy", "medium", "hard")


class Puzzle(Drawn, ABC):
    """A position with a task. Make one with `puzzle`, and play it with `widgets.puzzle_board`.

    >>> from gamekit import course
    >>> puzzle = course.puzzle("tunnelz", level="medium")
    >>> puzzle.check(puzzle.solution).status
    'correct'
    """

    _MEANINGS: ClassVar[Mapping[str, str]]
    """What each level means, for a teacher."""

    game: Any
    """The position, as a game of Tricky Ways or Tunnelz."""
    level: str
    task: str
    solution: str
    """One right answer, as text. There may be others."""

    def check(self, answer: object) -> Feedback:
        """Judge an answer, given as text. A wrong one is drawn where it fails."""
        return judged(lambda given: self._judge(str(given)), answer)

    @abstractmethod
    def _judge(self, answer: str) -> str:
        """Return praise, or raise a Mistake."""

    @abstractmethod
    def _scene(self, *, solved: bool = False, colour: bool = True) -> Scene: ...

    @abstractmethod
    def _explanation(self) -> str:
        """The solution in words, for an answer key."""


@scene_for.register
def _scene_with_task(puzzle: Puzzle) -> Scene:
    scene = puzzle._scene()
    return side_by_side([scene], [textwrap.fill(puzzle.task, round(scene.pixels / 10))])
