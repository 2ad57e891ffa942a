"""Every way that a marble can take to a goal, with the cubes that each way needs.

There are millions of turns but only thousands of routes, so the solver searches these.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from gamekit.core.errors import LimitError, SettingsError
from gamekit.core.settings import checked_int
from gamekit.core.words import counted
from gamekit.tricky_ways.board import Board, Function, Roll
from gamekit.tricky_ways.cube_set import CubeSet, CubeSetLike
from gamekit.tricky_ways.cubes import POSES, Level
from gamekit.tricky_ways.frame import BEYOND, CELLS, GOALS, OPPOSITE, SIDES
from gamekit.tricky_ways.layout import Piece

MAX_ROUTES = 60_000
"""What the kernels have room for. Even an endless supply of every possible cube would allow only 59,000."""

Fits = Mapping[str, frozenset[Piece]]


@dataclass(frozen=True, repr=False)
class Route:
    """A way from the tower to a goal, whichever cubes make it. Its `points` are the rulebook's.

    >>> from gamekit import tricky_ways as tw
    >>> tw.Route.of(tw.Game().board.slide("b1").roll("s"), version=1)
    <Route b1 into Sb: 1 point>
    """

    functions: tuple[Function, ...]
    goal: str
    points: int
    fits: Fits = field(hash=False)
    """For each cell that the marble passes, the cubes and poses that would lead it on."""
    cubes: CubeSet = field(hash=False)

    @classmethod
    def of(cls, roll: Roll, *, version: int) -> "Route":
        """The route that `roll` takes."""
        for route in all_routes(version=version, cubes=roll.board.cubes):
            if route.functions == roll.functions:
                return route
        raise SettingsError(f"A route of Version {version} must reach a goal by its rules. This roll does not: {roll}.")

    @property
    def tower(self) -> str:
        return self.functions[0].cell

    @property
    def side(self) -> str:
        return self.functions[0].exit

    def misfits(self, board: Board) -> list[str]:
        """The cells on the way whose content does not fit. One modification mends at most one of them."""
        return [cell for cell, pieces in self.fits.items() if board[cell] not in pieces]

    def is_built(self, board: Board) -> bool:
        """Whether a marble could take this route on `board`."""
        return board.empty == self.tower and not self.misfits(board)

    def example(self) -> Roll:
        """A roll that takes this route, on one of the boards that allow it."""
        anything = frozenset(Piece(letter, POSES[0]) for letter in self.cubes.by_letter)
        wanted = {cell: self.fits.get(cell, anything) for cell in CELLS if cell != self.tower}
        layout: list[Piece | None] = []
        for cell in CELLS:
            # Take the first piece that leaves cubes enough for the other cells.
            choices = (
                piece for piece in sorted(wanted.get(cell, ())) if can_fill({**wanted, cell: frozenset([piece])})
            )
            layout.append(piece := next(choices, None))
            if piece:
                wanted[cell] = frozenset([piece])
        return Board(tuple(layout), self.cubes).roll(self.side)

    def __repr__(self) -> str:
        cells = " ".join(function.cell for function in self.functions)
        return f"<Route {cells} into {self.goal}: {counted(self.points, 'point')}>"


def all_routes(*, version: int = 1, cubes: CubeSetLike = None) -> tuple[Route, ...]:
    """Every route that some board allows, longest first. A set with more than `MAX_ROUTES` is refused.

    >>> from gamekit import tricky_ways as tw
    >>> len(tw.all_routes(version=1))
    948
    """
    return _all_routes(checked_int(version, "version", 1, 2), CubeSet.load(cubes))


def longest_ways(*, version: int = 1, cubes: CubeSetLike = None) -> tuple[Roll, ...]:
    """A roll along each of the routes that score most.

    >>> from gamekit import tricky_ways as tw
    >>> tw.longest_ways(version=1)[0].points
    10
    """
    routes = all_routes(version=version, cubes=cubes)
    return tuple(route.example() for route in routes if route.points == routes[0].points)


@lru_cache(maxsize=8)
def _all_routes(version: int, cubes: CubeSet) -> tuple[Route, ...]:
    onward = ways_onward(version, cubes)

    def continuing(way: tuple[Function, ...], level: Level, points: int, fits: Fits) -> Iterator[Route]:
        place = BEYOND[way[-1].cell, way[-1].exit]
        if place in GOALS:
            yield Route(way, place, points, fits, cubes)
        elif place != way[0].cell:
            for (function, next_level), pieces in onward[place, OPPOSITE[way[-1].exit], level].items():
                # A cell that is passed twice needs a piece that serves both passes.
                needs = {**fits, place: pieces & fits[place] if place in fits else pieces}
                if needs[place] and can_fill(needs):
                    yield from continuing((*way, function), next_level, points + function.points, needs)

    towers = [Function("tower", cell, None, side) for side in SIDES for cell in CELLS]
    every = (route for tower in towers for route in continuing((tower,), "top", tower.points, {}))
    routes = list(islice(every, MAX_ROUTES + 1))
    if len(routes) > MAX_ROUTES:
        raise LimitError(
            f"In Version {version} these cubes allow more than the limit of {MAX_ROUTES:,} routes. "
            "Give them fewer grooves, tunnels or funnels."
        )
    return tuple(sorted(routes, key=lambda route: -route.points))


Onward = dict[tuple[str, str, Level], dict[tuple[Function, Level], frozenset[Piece]]]


def ways_onward(version: int, cubes: CubeSet) -> Onward:
    """For a marble that enters a cell by a side at a level: how it could go on, and which pieces would do that."""
    onward: Onward = defaultdict(lambda: defaultdict(frozenset))
    arrivals: list[tuple[str, Level]] = [(side, level) for side in SIDES for level in ("top", "tunnel")]
    for cube in cubes.cubes:
        for pose in POSES[: 4 * version]:
            for side, level in arrivals:
                if passage := cube.passage(pose, side, level):
                    for cell in CELLS:
                        function = Function(passage.kind, cell, side, passage.exit)
                        onward[cell, side, level][function, passage.level] |= {Piece(cube.letter, pose)}
    return onward


def can_fill(fits: Fits) -> bool:
    """Whether each of these cells can have a cube of its own."""
    return _all_differ(tuple(sorted(map(_letters, fits.values()))))


@lru_cache(maxsize=4096)
def _letters(pieces: frozenset[Piece]) -> str:
    return "".join(sorted({piece.letter for piece in pieces}))


@lru_cache(maxsize=65_536)
def _all_differ(choices: tuple[str, ...]) -> bool:
    """Whether one letter can be taken from each of `choices`, and none twice."""
    if not choices:
        return True
    first, *others = choices
    return any(_all_differ(tuple(sorted(other.replace(letter, "") for other in others))) for letter in first)
