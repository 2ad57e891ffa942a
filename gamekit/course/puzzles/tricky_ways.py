"""Tricky Ways puzzles: build the longest way that so many modifications allow, in Version 1."""

from __future__ import annotations

from typing import ClassVar

import numpy as np
from matplotlib.axes import Axes

from gamekit.core.words import counted
from gamekit.course.feedback import Mistake
from gamekit.course.puzzles.base import LEVELS, Puzzle
from gamekit.draw import tricky_ways as draw
from gamekit.search import a_star
from gamekit.tricky_ways import Board, Game, Modification, Route, Turn, all_routes
from gamekit.tricky_ways.frame import SIDE_NAMES
from gamekit.tricky_ways.problems import BuildWay

FEWEST_POINTS = 5
"""A shorter way can be seen at a glance."""

_TURNS = ("without turning it", "a quarter turn clockwise", "half a turn", "a quarter turn anticlockwise")


class WayPuzzle(Puzzle):
    _MEANINGS: ClassVar = {
        level: f"It takes {counted(number, 'modification')}: fewer score less, and no others score more."
        for number, level in enumerate(LEVELS, start=1)
    }
    _INCHES = (5.6, 4.2)

    game: Game

    def __init__(self, board: Board, turn: Turn) -> None:
        self.game, self._turn, self.solution = Game(board=board), turn, str(turn)
        self._roll = self.game.board_after(turn.modifications).roll(turn.side)
        self._allowed = counted(len(turn.modifications), "modification")
        self.level = LEVELS[len(turn.modifications) - 1]
        self.task = f"With {self._allowed}, roll {self._roll.points} points into goal {self._roll.goal}."

    @classmethod
    def _random(cls, level: str, rng: np.random.Generator) -> WayPuzzle:
        modifications = LEVELS.index(level) + 1
        while True:
            board = Board.random(rng)
            points, turn = _longest(board, modifications)
            if turn and points > _longest(board, modifications - 1)[0]:
                return cls(board, turn)

    def _judge(self, answer: str) -> str:
        turn = Turn.parse(answer)
        if len(turn.modifications) > len(self._turn.modifications):
            raise Mistake(f"This puzzle allows {self._allowed}, and you made {len(turn.modifications)}.", self._draw)
        roll = self.game.board_after(turn.modifications).roll(turn.side)
        if (roll.goal, roll.points) != (self._roll.goal, self._roll.points):
            end = f"scores {roll.points} into {roll.goal}" if roll.goal else f"meets a dead end: {roll.dead_end}"
            raise Mistake(f"Your marble {end}. {self.task}", lambda ax: draw.board(roll, ax, highlight=self._goal))
        return f"That is {roll.points} points, the most that {self._allowed} can give here."

    @property
    def _goal(self) -> list[str]:
        return [str(self._roll.goal)]

    def _draw(self, ax: Axes, *, solved: bool = False, colour: bool = True) -> None:
        draw.board(self._roll if solved else self.game.board, ax, highlight=self._goal, colour=colour)

    def _explanation(self) -> str:
        made = self._turn.modifications
        steps = [_in_words(made[step], self.game.board_after(made[:step])) for step in range(len(made))]
        return "\n".join(
            [*steps, f"Stand the tower on {self._roll.board.empty}, and roll {SIDE_NAMES[self._roll.side]}."]
        )

    def __repr__(self) -> str:
        return f"<Puzzle, {self.level}: {self.game.board}. {self.task}>"


def _longest(board: Board, modifications: int) -> tuple[int, Turn | None]:
    """The most points that so many modifications can give, and how. Ways below `FEWEST_POINTS` count as nothing."""
    for route in all_routes():
        if route.points < FEWEST_POINTS:
            break
        if len(route.misfits(board)) <= modifications and (turn := _building(board, route, modifications)):
            return route.points, turn
    return 0, None


def _building(board: Board, route: Route, modifications: int) -> Turn | None:
    problem = BuildWay(board, route, modifications=modifications)
    for step in a_star(problem, problem.misfits):
        if step.result and step.result.actions is not None:
            return Turn(tuple(step.result.actions), route.side)
        if step.node and step.node.f > modifications:  # A* takes the lowest f first, so no other node can do it
            break
    return None


def _in_words(modification: Modification, board: Board) -> str:
    cell, piece = modification.cell, board[modification.cell]
    if modification.pose is None or piece is None:
        return f"Slide the cube on {cell} to {board.empty}."
    turn = _TURNS[(modification.pose.turns - piece.pose.turns) % 4]
    if modification.kind == "rotate":
        return f"Rotate the cube on {cell} by {turn}."
    return f"Jump the cube on {cell} to {board.empty}, {'with ' * (modification.pose != piece.pose)}{turn}."
