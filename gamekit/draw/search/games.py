"""The boards of the two games' problems."""

from matplotlib.axes import Axes

from gamekit.draw import tricky_ways, tunnelz
from gamekit.draw.search.boards import PAINT, Scene, last_state, painter
from gamekit.draw.style import BLUE, GREEN, RED, SKY, YELLOW
from gamekit.tricky_ways.board import Board, Function
from gamekit.tricky_ways.frame import CELLS
from gamekit.tricky_ways.problems import BuildWay, LongestWay, Marble
from gamekit.tunnelz import Game
from gamekit.tunnelz.problems import Connection, Finish, GameTree

GameProblem = Marble | BuildWay | LongestWay | Connection | Finish | GameTree | Game

CELL_PAINT = PAINT | {"visited": "#A6A6A6", "frontier": SKY}
"""Stronger, since the empty cells of Tunnelz are pale blue themselves."""


@painter.register
def _marble(problem: Marble, ax: Axes, scene: Scene) -> None:
    functions = [state for state in scene.path if isinstance(state, Function)]
    waiting = [state for state, role in scene.roles().items() if role == "frontier"]
    ahead = {state.cell if isinstance(state, Function) else state: BLUE for state in waiting}
    way = problem.roll if len(functions) < len(scene.path) or (scene.roles() and not scene.path) else functions
    tricky_ways.board(problem.roll.board, ax, way=way, highlight=ahead)


@painter.register
def _build_way(problem: BuildWay, ax: Axes, scene: Scene) -> None:
    board, route = last_state(problem, scene).board, problem.route
    misfits = route.misfits(board)
    outlines = {cell: RED if cell in misfits else GREEN for cell in route.fits}
    tunnels = problem.rules.version == 2
    tricky_ways.board(board, ax, way=route.functions, highlight=outlines, tunnels=tunnels)
    size = ax.bbox.height / 20 * 72 / ax.figure.dpi
    caption = f"misfits: {' '.join(misfits) or 'none'}" + f"; clear {route.tower}" * (board.empty != route.tower)
    ax.text(0.5, 0, caption, size=size, transform=ax.transAxes, ha="center", va="bottom")
    ax.set_ylim(ax.get_ylim()[0] - 0.36, None)


@painter.register
def _longest_way(problem: LongestWay, ax: Axes, scene: Scene) -> None:
    """Only the cubes that the way needs so far stand in the frame."""
    way = last_state(problem, scene)
    needed = {function.cell for function in way[1:]}
    roll = problem.roll(way) if way else None
    layout = tuple(roll.board[cell] if roll and cell in needed else None for cell in CELLS)
    shown = roll if problem.is_goal(way) else way
    tricky_ways.board(Board(layout, problem.rules.cubes), ax, way=shown, tunnels=problem.rules.version == 2)


@painter.register
def _crossing(problem: Connection | Finish, ax: Axes, scene: Scene) -> None:
    path = [cell for cell in scene.path if isinstance(cell, tuple)]
    marks = {cell: CELL_PAINT[role] for cell, role in scene.roles().items() if isinstance(cell, tuple)}
    labels = {cell: words.removeprefix("h=") for cell, words in scene.labels.items() if isinstance(cell, tuple)}
    if labels:  # the path's dots would hide them
        marks, path = dict.fromkeys(path, YELLOW) | marks, []
    tunnelz.layers(problem.game, ax, marks=marks, labels=labels, path=path, columns=_columns(ax))


@painter.register
def _game_tree(start: Game | GameTree, ax: Axes, scene: Scene) -> None:
    game = position(last_state(start, scene))
    newest = game.history[-1:] if len(scene.path) > 1 else ()
    tunnelz.layers(game, ax, path=game.winning_path, moves=newest, columns=_columns(ax))


def position(model: Connection | Finish | GameTree | Game) -> Game:
    return model if isinstance(model, Game) else model.game


def _columns(ax: Axes) -> int:
    """The five layers stand in one row or in two, whichever makes them larger."""
    return 5 if ax.bbox.width > 2.2 * ax.bbox.height else 3
