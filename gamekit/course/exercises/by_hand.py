"""The judges of exercises that need no programming. Each returns its praise, or raises where an answer first fails."""

import re
from collections.abc import Iterable, Mapping
from functools import partial, reduce
from itertools import pairwise, zip_longest
from typing import Any

from gamekit import search
from gamekit.core.errors import quoted
from gamekit.core.words import counted
from gamekit.course.exercises.cases import board
from gamekit.course.feedback import Mistake, NotStarted
from gamekit.draw.tricky_ways.scenes import board_scene
from gamekit.draw.tunnelz.flat import layers_scene
from gamekit.search import Graph, Grid, Recording, solve
from gamekit.search.grid import WALL
from gamekit.search.problem import format_number, label, plus
from gamekit.tricky_ways.frame import SIDE_NAMES
from gamekit.tricky_ways.problems import Marble
from gamekit.tunnelz.moves import as_moves
from gamekit.tunnelz.problems import GameTree, evaluate

DETOUR = 3
"""How many times too long the path of depth-first search is to be."""
ORDER_DEPTH = 3


def trace(answer: object, marble: Marble) -> str:
    roll = marble.roll
    places = [function.cell for function in roll.functions] + ([roll.goal] if roll.goal else [])
    if (step := _first_difference(_names(answer), places)) is None:
        return f"The marble's path has {len(places)} nodes and {len(places) - 1} edges. {roll}."
    drawing = partial(board_scene, roll.board, way=roll.functions[: max(step, 1)])
    if step == 0:
        raise Mistake("Begin with the cell in which the tower stands.", drawing)
    if step == len(places):
        raise Mistake(f"The way ends at {places[-1]}, but your answer goes on.", drawing)
    side = SIDE_NAMES[roll.functions[step - 1].exit]
    raise Mistake(f"Right as far as {' '.join(map(str, places[:step]))}. Then it goes {side}: to where?", drawing)


def order(answer: object, recording: Recording) -> str:
    frames = [frame for frame in recording if frame.step.kind == "choose"]
    names = [recording.search.name(frame.path[-1]) for frame in frames]
    if (step := _first_difference(_names(answer), names)) is None:
        return f"{recording.search.title} always takes the {recording.search.order}."
    before = recording[frames[step].index - 1] if step < len(frames) else recording[-1]
    visited, frontier = ([node.state for node in nodes] for nodes in (before.visited, before.frontier))
    drawing = board(recording.search.problem, visited=visited, frontier=frontier)
    if step == len(frames):
        raise Mistake(f"The search ends when it takes {names[-1]}, but your answer goes on.", drawing)
    so_far = f"Right as far as {' '.join(names[:step])}. " if step else ""
    raise Mistake(f"{so_far}The frontier is drawn in blue. The rule is: {recording.search.order}.", drawing)


def walls(answer: object, given: Grid) -> str:
    grid = _redrawn(answer, given)
    old, new = _walls(given), _walls(grid)
    if (grid.start, grid.goal, grid.width, grid.height) != (given.start, given.goal, given.width, given.height):
        raise Mistake("Leave S, G and the size of the grid as they were.", board(given))
    if gone := sorted(old - new):
        raise Mistake(f"Only add walls. The one at {gone[0]} is gone.", board(given))
    if leak := solve(search.breadth_first(grid)).path:
        raise Mistake("The water still reaches G, along the orange path.", board(grid, path=leak))
    fewest = next(number for number in range(len(new - old) + 1) if _can_seal(given, number))
    if len(new - old) > fewest:
        reached = solve(search.flood_fill(grid)).visited
        why = f"G stays dry, but you built {counted(len(new - old), 'wall')}, and {fewest} would do."
        raise Mistake(f"{why} Where is the way narrowest?", board(grid, visited=reached))
    return f"G stays dry, and with fewer than {counted(fewest, 'wall')} it could not."


def detour(answer: object, given: Grid) -> str:
    grid = _redrawn(answer, given)
    deep, short = solve(search.depth_first(grid)).path, solve(search.breadth_first(grid)).path
    if not deep or not short:
        reached = solve(search.flood_fill(grid)).visited
        raise Mistake("There is no path at all now. Open a way to G.", board(grid, visited=reached))
    facts = f"Depth-first takes {counted(len(deep) - 1, 'move')}, and the shortest path has {len(short) - 1}."
    if len(deep) - 1 < DETOUR * (len(short) - 1):
        raise Mistake(f"{facts} Lure it further: it tries north first, then east.", board(grid, path=deep))
    return facts


def cheapest_path(answer: object, graph: Graph) -> str:
    path = _path(answer, graph)
    for part in _stretches(path):
        better = solve(search.uniform_cost(_between(graph, part)))
        if better.cost is not None and better.cost < _cost(graph, part, min):
            why = f"Your stretch {_text(part)} costs {format_number(_cost(graph, part, min))}."
            raise Mistake(f"{why} There is a cheaper way between its two ends.", board(graph, path=part))
    return f"{_text(path)} costs {format_number(_cost(graph, path, min))}, and no path costs less."


def longest_path(answer: object, graph: Graph) -> str:
    path = _path(answer, graph)
    if twice := [state for state in path if path.count(state) > 1]:
        raise Mistake(f"A path may visit {twice[0]} only once.", board(graph, path=path))
    for part in _stretches(path):
        better = solve(search.branch_and_bound(_between(graph, part, avoiding=set(path) - set(part))))
        if better.cost is not None and better.cost > _cost(graph, part, max):
            why = f"Your stretch {_text(part)} scores {format_number(_cost(graph, part, max))}."
            raise Mistake(f"{why} There is a longer way between its two ends.", board(graph, path=part))
    return f"{_text(path)} scores {format_number(_cost(graph, path, max))}, and no path scores more."


def inconsistent(answer: object, graph: Graph) -> str:
    if not isinstance(answer, Mapping):
        raise Mistake(f"The answer is a dict with an estimate for each state, not {quoted(answer)}.")
    if any(value is ... for value in answer.values()):
        raise NotStarted
    report = search.check_heuristic(graph, answer)
    _, admissible, consistent = report.findings()
    labels = {state: f"h={format_number(answer[state])}" for state in graph.states if state in answer}
    if report.overestimate:
        raise Mistake(admissible, board(graph, path=report.overestimate.path, labels=labels))
    if report.consistent:
        why = "It is admissible, but consistent too. Let h fall along some edge by more than that edge costs."
        raise Mistake(why, board(graph, labels=labels))
    return f"{admissible} {consistent}"


def move_order(answer: Any, tree: GameTree) -> str:
    def search_in(moves: Iterable[str]) -> search.Result:
        return solve(search.alpha_beta(GameTree(tree.game, moves), ORDER_DEPTH, evaluate))

    moves = as_moves(answer)
    if sorted(moves) != sorted(tree.moves):
        raise Mistake(f"Write each of these moves once, in an order of your own: {' '.join(tree.moves)}.")
    ours, before = search_in(moves), search_in(tree.moves)
    facts = f"Alpha-beta examines {ours.expanded} positions in your order, and {before.expanded} in the first one."
    if 2 * ours.expanded > before.expanded:
        why = f"{facts} Get it down to half. You try {moves[0]} first, as drawn: is that the strongest move?"
        raise Mistake(why, partial(layers_scene, tree.game.play(moves[0]), moves=moves[:1]))
    return f"{facts} The value is still {format_number(ours.value or 0)}."


def _names(answer: object) -> list[str]:
    """The names in a list, or in text with spaces, commas or arrows between them."""
    text = " ".join(map(str, answer)) if isinstance(answer, list | tuple) else str(answer)
    return re.findall(r"\w+", text.casefold())


def _first_difference(names: list[str], right: Iterable[object]) -> int | None:
    pairs = zip_longest(names, (str(name).casefold() for name in right))
    return next((place for place, (name, proper) in enumerate(pairs) if name != proper), None)


def _redrawn(answer: object, given: Grid) -> Grid:
    grid = answer if isinstance(answer, Grid) else Grid(str(answer))
    if grid == given:
        raise NotStarted("Draw on the grid above, and run this cell again.")
    return grid


def _walls(grid: Grid) -> set[tuple[int, int]]:
    return {(x, y) for y, row in enumerate(grid.rows) for x, symbol in enumerate(row) if symbol == WALL}


def _can_seal(grid: Grid, walls: int) -> bool:
    """Whether so many walls can keep the goal dry. One of them must stand on any path that is left."""
    if (path := solve(search.breadth_first(grid)).path) is None:
        return True
    return walls > 0 and any(_can_seal(grid.painted(cell, WALL), walls - 1) for cell in path[1:-1])


def _path(answer: object, graph: Graph) -> list[Any]:
    """The states of an answer, if they are a path from the start to the goal."""
    states, drawing = {label(graph, state).casefold(): state for state in graph.states}, board(graph)
    if unknown := [name for name in _names(answer) if name not in states]:
        raise Mistake(f"There is no node {quoted(unknown[0])}. Write their names with spaces between them.", drawing)
    path = [states[name] for name in _names(answer)]
    if path[:1] + path[-1:] != [graph.start, graph.goal]:
        raise Mistake(f"The path must begin at {graph.start} and end at {graph.goal}.", drawing)
    for step, (here, there) in enumerate(pairwise(path), start=1):
        if there not in (state for _, state, _ in graph.successors(here)):
            raise Mistake(f"No edge leads from {here} to {there}.", board(graph, path=path[:step]))
    return path


def _stretches(path: list[Any]) -> list[list[Any]]:
    """Every part of a path, the shortest first."""
    return [path[first : first + size] for size in range(2, len(path) + 1) for first in range(len(path) - size + 1)]


def _between(graph: Graph, part: list[Any], avoiding: Iterable[Any] = ()) -> Graph:
    edges = [edge for edge in graph.edges if set(edge[:2]).isdisjoint(avoiding)]
    return Graph(edges, start=part[0], goal=part[-1], directed=graph.directed)


def _cost(graph: Graph, path: list[Any], pick: Any) -> float:
    """`pick` chooses among edges that join the same two states."""
    costs = (pick(cost for _, to, cost in graph.successors(here) if to == there) for here, there in pairwise(path))
    total: float = reduce(plus, costs) if len(path) > 1 else 0
    return total


def _text(path: list[Any]) -> str:
    return " ".join(map(str, path))
