"""What the 3D toy and the flat view both show, and how a turn is acted out on either."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

import ipywidgets
import numpy as np

from gamekit.draw.marks import Points
from gamekit.draw.tricky_ways.geometry import CENTRE
from gamekit.tricky_ways.board import Board, Function
from gamekit.tricky_ways.frame import CELLS, SIDES
from gamekit.tricky_ways.game import Game
from gamekit.tricky_ways.turn import Modification
from gamekit.widgets.parts.pacer import Beat
from gamekit.widgets.parts.stage import along
from gamekit.widgets.tricky_ways import carving
from gamekit.widgets.tricky_ways.draft import Draft, allowed

FRAME = "frame"
"""What a click reports that is on no cell, goal or arrow."""


class Sight(NamedTuple):
    """All that is on show at one moment. The goals, hands and scores are those of `game`."""

    game: Game
    board: Board
    modifications: tuple[Modification, ...] = ()
    held: str | None = None
    tower: bool = False
    arrows: Mapping[str, bool] = {}
    """For each side, whether it is lit."""
    lit: tuple[str, ...] = ()
    """Cells and goals."""
    way: tuple[Function, ...] = ()
    see_through: frozenset[str] = frozenset()
    """The cells whose cubes show their tunnels."""
    counted: int | None = None
    """The points of a marble that is rolling."""


def sight_of(draft: Draft, *, xray: bool, hinted: str | None) -> Sight:
    """What is on show while nothing moves. The last marble's way stays until the next player touches a cube."""
    game, empty = draft.game, draft.board.empty
    goals = draft.goals() if draft.tower else {}
    lit = [*goals.values(), *([hinted] if hinted else [])]
    lit += [empty] if not draft.tower and allowed(draft.touch, empty) else []
    last = game.outcomes[-1] if game.outcomes and draft == Draft(game) else None
    way = last.roll.functions[: last.turn.stall] if last else ()
    lifted = [draft.held] if draft.held and game.rules.version == 2 else []
    return Sight(
        game,
        draft.board,
        draft.modifications,
        draft.held,
        draft.tower,
        arrows={side: side in goals for side in SIDES if draft.tower},
        lit=tuple(lit),
        way=way,
        see_through=frozenset(CELLS if xray else lifted),
    )


class Scene(Protocol):
    """It reports each click by the name of a cell, a goal, a side or `FRAME`."""

    box: ipywidgets.Widget

    def show(self, sight: Sight) -> None: ...

    def move_to(self, sight: Sight) -> Iterator[Beat]:
        """Let the pieces travel to their places in `sight`."""

    def show_marble(self, colour: str | None, position: Sequence[float] = (0, 0, 0)) -> None:
        """The marble that is rolling. None hides it."""


def act_out(
    scene: Scene, show: Callable[[Sight], None], sight: Sight, after: Game, message: Callable[[str], None]
) -> Iterator[Beat]:
    """Show the last turn of `after`, going on from `sight`, in which some modifications may be made already."""
    outcome = after.outcomes[-1]
    turn, functions = outcome.turn, outcome.roll.functions
    for modification in turn.modifications[len(sight.modifications) :]:
        message(f"Seat {outcome.seat}: {modification}")
        sight = sight._replace(
            board=sight.board.modified(modification), modifications=(*sight.modifications, modification)
        )
        yield from scene.move_to(sight)
        show(sight)
        yield Beat(0.15)

    inside = {function.cell for function in functions if function.kind in ("tunnel", "funnel")}
    sight = sight._replace(tower=True, see_through=sight.see_through | inside)
    message(f"Seat {outcome.seat} rolls a {outcome.marble} marble.")
    yield from scene.move_to(sight)
    show(sight)

    def roll(path: Points, seconds: float) -> Beat:
        return Beat(seconds, lambda share: scene.show_marble(outcome.marble, along(path, share)))

    here = np.array([*CENTRE[functions[0].cell], 1.2])
    for count, function in enumerate(functions[: turn.stall], start=1):
        path = np.vstack([here, carving.track(function)])
        yield roll(path, 0.5 if function.kind in ("tower", "funnel") else 0.24)
        here = path[-1]
        show(sight._replace(way=functions[:count], counted=sum(passed.points for passed in functions[:count])))
    goal = carving.resting_place(outcome.goal)
    if (turn.stall or len(functions)) < len(functions):
        message(f"The marble has run out of speed. It is carried to {outcome.goal}.")
        yield Beat(0.9)
        yield roll(np.array([here, (*here[:2], 0.9), (*goal[:2], 0.9), goal]), 0.7)
    else:
        yield roll(np.array([here, (*(0.6 * here[:2] + 0.4 * goal[:2]), here[2] - 0.1), goal]), 0.25)
    yield Beat(0.35)
    scene.show_marble(None)
    yield from scene.move_to(sight._replace(game=after, tower=False, way=functions[: turn.stall]))
