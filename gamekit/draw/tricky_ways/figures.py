"""The pictures of a board, a roll, a game and a cube set."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from gamekit.core.errors import SettingsError, quoted
from gamekit.core.settings import checked_name
from gamekit.core.words import counted
from gamekit.draw.figures import new_figure
from gamekit.draw.marks import Mark, disc, paint, text
from gamekit.draw.pictures import figure_of
from gamekit.draw.style import GREEN, GREY, INK, plain
from gamekit.draw.tricky_ways import plan
from gamekit.draw.tricky_ways.geometry import CENTRE
from gamekit.tricky_ways.board import Board, Function, Roll
from gamekit.tricky_ways.cube_set import CubeSet
from gamekit.tricky_ways.cubes import Pose
from gamekit.tricky_ways.frame import CELLS, GOALS, SIDE_NAMES, goal_named
from gamekit.tricky_ways.game import Game
from gamekit.tricky_ways.turn import Modification

_EDGE = plan.HALF + 0.02


def board(
    model: Board | Roll | Game,
    ax: Axes | None = None,
    *,
    way: Roll | Sequence[Function] | None = None,
    filled: Iterable[str] | None = None,
    highlight: Iterable[str] | Mapping[str, str] = (),
    labels: Mapping[str, object] | None = None,
    tunnels: bool | None = None,
    colour: bool = True,
) -> Axes:
    """Draw a board from above, into `ax` or a new figure. A roll brings its way, and a game its filled goals.

    Args:
        way: a roll, or the first few of its functions. Each shows the points so far.
        filled: the goals that hold a marble.
        highlight: cells and goals to outline, or a colour for each.
        labels: a few characters to write on cells and goals.
        tunnels: whether they show, as dashes. By default they do in Version 2, and where a cube is upside down.
        colour: False draws in black and white, for printing.
    """
    if not isinstance(model, Board | Roll | Game):
        raise SettingsError(f"Give a Tricky Ways board, roll or game to draw, not {quoted(model)}.")
    cubes = model if isinstance(model, Board) else model.board
    if tunnels is None:
        tunnels = any(piece and piece.pose.flipped for piece in cubes.layout)
        tunnels |= isinstance(model, Game) and model.rules.version == 2
    marbles = marbles_in_goals(model) if isinstance(model, Game) else {}
    if filled is not None:
        marbles = dict.fromkeys(map(goal_named, filled), "unknown")
    if not isinstance(highlight, Mapping):
        highlight = dict.fromkeys(
            highlight.split() if isinstance(highlight, str) else highlight, GREEN if colour else INK
        )
    outlines = {_place(place): to_hex(tint) for place, tint in highlight.items()}
    palette = plan.WOOD if colour else plan.PRINT

    marks = list(
        plan.plan(cubes, filled=marbles, highlight=outlines, tunnels=CELLS if tunnels else (), palette=palette)
    )
    way = model if way is None and isinstance(model, Roll) else way
    if isinstance(way, Roll):
        marks += plan.way(way.functions, ends="goal" if way.goal else "dead end", palette=palette)
    else:
        marks += plan.way(way or (), palette=palette)
    for place, label in (labels or {}).items():
        marks += plan.badge(CENTRE[_place(place)], str(label), INK, radius=0.22)
    ax = ax or new_figure(3.8, 3.8).add_subplot()
    paint(marks, ax, (-_EDGE, _EDGE, -_EDGE, _EDGE))
    return ax


def marbles_in_goals(game: Game) -> dict[str, str]:
    """The colour of the marble in each full goal. It is unknown where a puzzle began with the goal full."""
    rolled = {outcome.goal: outcome.marble for outcome in game.outcomes if outcome.round == game.round}
    return {goal: rolled.get(goal, "unknown") for goal in GOALS if goal in game.filled}


def _place(name: str) -> str:
    return checked_name(name, CENTRE, "cell or goal")


@figure_of.register
def _board_figure(model: Board) -> Figure:
    figure = new_figure(3.8, 3.8)
    board(model, figure.add_subplot())
    return figure


@figure_of.register
def _roll_figure(roll: Roll) -> Figure:
    figure = new_figure(4.0, 4.25)
    end = f"{counted(roll.points, 'point')}, into {roll.goal}" if roll.goal else "a dead end"
    board(roll, figure.add_subplot()).set_title(f"Rolled {SIDE_NAMES[roll.side]}: {end}", color=INK)
    return figure


@figure_of.register
def game_figure(game: Game, made: Sequence[Modification] = ()) -> Figure:
    """With modifications that are `made`, it shows the middle of a turn."""
    figure = new_figure(6.6, 3.9)
    left, right = figure.subplots(1, 2, width_ratios=(2 * _EDGE, 3.4))
    last = game.outcomes[-1] if game.outcomes else None
    if made:
        board(game.board_after(made), left, filled=game.filled, tunnels=game.rules.version == 2)
    else:
        board(game, left, way=last.roll if last else None)
    paint(_seats(game), right, (0, 3.4, -_EDGE, _EDGE))
    state = f"Seat {game.to_move} to move"
    if game.is_over:
        state = f"Won by seat{'s' * (len(game.winners) > 1)} {', '.join(map(str, game.winners))}"
    rounds = f", round {game.round} of {game.rules.rounds}" if game.rules.rounds > 1 else ""
    right.text(0.1, 2.1, state, size=13, weight="bold", color=INK)
    right.text(0.1, 1.75, f"Version {game.rules.version}{rounds}", size=10, color=GREY)
    notes = [f"Teams: 1 + 3 have {game.totals[0]}, 2 + 4 have {game.totals[1]}"] if game.rules.teams else []
    notes += [f"Last turn: seat {last.seat} scored {last.score}"] if last else []
    notes += [textwrap.fill(f"Made already: {'; '.join(map(str, made))}", 36)] if made else []
    right.text(0.1, -2.3, "\n".join(notes), size=10, color=GREY, linespacing=1.5)
    return figure


def _seats(game: Game) -> Iterator[Mark]:
    """A row for each seat: its figure, its score and the marbles that it has left."""
    for seat, (score, (blue, red)) in enumerate(zip(game.scores, game.marbles, strict=True), start=1):
        y = 1.85 - 0.72 * seat
        yield disc((0.36, y), 0.25, plan.SEAT_COLOURS[seat - 1])
        yield text((0.36, y), str(seat), 0.28, INK, bold=True)
        yield text((1.08, y), str(score).replace("-", "−"), 0.36 if abs(score) < 100 else 0.26, INK, bold=True)
        for k, colour in enumerate(["blue"] * blue + ["red"] * red):
            centre = np.array([1.7 + 0.3 * k, y])
            yield from plan.marble(centre, 0.13, plan.MARBLE_COLOURS[colour])
            if colour == "red":
                yield text(centre, "★", 0.17, "#FFFFFF")


@figure_of.register
def _cube_set_figure(cubes: CubeSet) -> Figure:
    figure = new_figure(8.0, 2.75)
    ax = figure.add_subplot()
    marks = []
    for k, cube in enumerate(cubes.cubes):
        marks += plan.cube(cube, Pose(0), (1.12 * k, 0), True, plan.WOOD)
        marks += plan.cube(cube, Pose(0, flipped=True), (1.12 * k, -1.12), True, plan.WOOD)
    paint(marks, ax, (-0.9, 8.4, -2.0, 0.55))
    for y, side in ((0, "upright"), (-1.12, "flipped")):
        ax.text(-0.7, y, side, rotation=90, ha="center", va="center", color=GREY)
    key = "A band is a groove on top, dashes are a tunnel inside, and rings are a funnel."
    ax.text(3.92, -1.88, key, ha="center", va="center", color=GREY)
    ax.set_title(f"The cube set “{plain(' '.join(cubes.name.split())[:50])}”, from above", color=INK)
    return figure
