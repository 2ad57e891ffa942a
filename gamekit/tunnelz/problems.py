"""Tunnelz as problems for `gamekit.search`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from gamekit.core.settings import checked_name
from gamekit.search.problem import DrawnProblem, Edge
from gamekit.tunnelz.cube import COLOURS, OTHER
from gamekit.tunnelz.game import Game, checked_game
from gamekit.tunnelz.moves import CELLS, SIZE, Cell, Move, as_moves, cell_names
from gamekit.tunnelz.paths import GOAL_AXIS, NEIGHBOURS

__all__ = ["Connection", "Finish", "GameTree", "evaluate"]

Place: TypeAlias = Cell | str
"""A cell, or one of a colour's two sides."""

_HOPELESS = 12
"""A path with this many empty cells is as hopeless as none."""


class _Crossing(DrawnProblem):
    """From one of a colour's sides to the other, over cells that share a face. An action is the place entered."""

    start, goal = "near side", "far side"

    def __init__(self, game: Game, colour: str) -> None:
        self.game, self.colour = checked_game(game), checked_name(colour, COLOURS, "colour")
        self._own = game.cells(self.colour)
        self._costs: dict[Place, int] = {**self._open_cells(), self.goal: 0}

    def _open_cells(self) -> dict[Place, int]:
        """The cells that a path may use, and what it costs to enter each."""
        raise NotImplementedError

    def layer(self, place: Place) -> int:
        """How far across a place is: 0 for the near side, 1 to 5 for a cell, and 6 for the far side."""
        if isinstance(place, str):
            return 0 if place == self.start else SIZE + 1
        return place[GOAL_AXIS[self.colour]]

    def _touching(self, place: Place) -> list[Place]:
        if isinstance(place, str):
            return [cell for cell in CELLS if abs(self.layer(cell) - self.layer(place)) == 1]
        sides = (side for side in (self.start, self.goal) if abs(self.layer(side) - self.layer(place)) == 1)
        return [*NEIGHBOURS[place], *sides]

    def is_goal(self, place: Place) -> bool:
        return place == self.goal

    def successors(self, place: Place) -> Iterator[Edge]:
        for other in self._touching(place) if place != self.goal else ():
            if other in self._costs:
                yield other, other, self._costs[other]

    def predecessors(self, place: Place) -> Iterator[Edge]:
        for other in self._touching(place) if place != self.start else ():
            if other == self.start or (other in self._costs and other != self.goal):
                yield place, other, self._costs[place]

    def layers_left(self, place: Place) -> int:
        """A heuristic: the layers still to cross. In `Finish` it overestimates, since own cells are free."""
        return max(0, SIZE - self.layer(place))

    def label(self, place: Place) -> str:
        return place if isinstance(place, str) else cell_names([place])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.game!r}, {self.colour!r})"


class Connection(_Crossing):
    """Does this colour join its two sides? A state is one of its cells or a side, and each cell costs 1.

    >>> from gamekit import search, tunnelz as tz
    >>> game = tz.Game(moves="x+33 z+11 x+33 z+55 x-33")
    >>> search.solve(search.breadth_first(tz.problems.Connection(game, "white"))).cost
    5
    """

    def _open_cells(self) -> dict[Place, int]:
        return dict.fromkeys(self._own, 1)


class Finish(_Crossing):
    """This colour's cheapest way to finish: an empty cell costs 1, its own cost 0, and the opponent's are walls.

    Like `Game.cells_to_go`, it counts cells and not blocks, and ignores that blocks can be shoved.

    >>> from gamekit import search, tunnelz as tz
    >>> search.solve(search.uniform_cost(tz.problems.Finish(tz.Game(moves="x+33"), "white"))).cost
    3
    """

    def _open_cells(self) -> dict[Place, int]:
        walls = self.game.cells(OTHER[self.colour])
        return {cell: 0 if cell in self._own else 1 for cell in CELLS if cell not in walls}

    def empty_layers(self, place: Place) -> int:
        """An admissible heuristic: the layers ahead in which this colour has no cell at all."""
        return len(set(range(self.layer(place) + 1, SIZE + 1)) - {self.layer(cell) for cell in self._own})


@dataclass(frozen=True, init=False)
class GameTree(DrawnProblem):
    """A game in which both sides consider only `moves`, so that its tree is small enough to read.

    The searches take a `Game` too, with all its 150 moves. If none of `moves` is legal, one other stands in.

    >>> from gamekit import tunnelz as tz
    >>> tz.problems.GameTree(tz.Game(), "x+11 y+11 z+33").play("x+11").legal_moves()
    ['x+11', 'z+33']
    """

    game: Game
    moves: tuple[Move, ...]

    def __init__(self, game: Game, moves: str | Iterable[str]) -> None:
        vars(self).update(game=checked_game(game), moves=tuple(dict.fromkeys(as_moves(moves))))

    def legal_moves(self) -> list[Move]:
        """In the order given, on which the savings of alpha-beta depend."""
        legal = self.game.legal_moves()
        return [move for move in self.moves if move in legal] or list(legal[:1])

    def play(self, move: str) -> GameTree:
        return GameTree(self.game.play(move), self.moves)

    @property
    def is_over(self) -> bool:
        return self.game.is_over

    @property
    def to_move(self) -> int:
        return self.game.to_move

    @property
    def winners(self) -> tuple[int, ...]:
        return self.game.winners


def evaluate(game: Game | GameTree, seat: int) -> float:
    """A guess for minimax: a tenth for each cell that the opponent has further to go than `seat`, up to 0.9.

    >>> from gamekit import tunnelz as tz
    >>> tz.problems.evaluate(tz.Game(moves="x+33"), seat=1)
    0.2
    """
    position = game.game if isinstance(game, GameTree) else game
    colour = position.colour_of(seat)
    to_go = map(position.cells_to_go, (colour, OTHER[colour]))
    ours, theirs = (_HOPELESS if cells is None else cells for cells in to_go)
    return max(-9, min(9, theirs - ours)) / 10
