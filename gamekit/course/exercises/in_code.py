"""The judges of exercises whose answer is a function. Each returns praise, or raises at the first case that fails."""

from collections.abc import Collection
from functools import partial
from itertools import pairwise, product
from numbers import Real
from typing import Any

from gamekit import search
from gamekit.core.words import counted
from gamekit.course.exercises import cases
from gamekit.course.exercises.cases import board
from gamekit.course.exercises.trial import Trial
from gamekit.draw.style import SKY
from gamekit.draw.tunnelz.flat import layers_scene
from gamekit.search import Graph, Grid, solve
from gamekit.tunnelz import Game
from gamekit.tunnelz.moves import CELLS
from gamekit.tunnelz.paths import NEIGHBOURS


def touching(function: Any) -> str:
    pairs = sorted(product([(3, 3, 3), (1, 2, 4)], CELLS), key=lambda pair: (pair[0] == pair[1], _apart(*pair)))
    for a, b in pairs:
        marks, labels = {a: SKY, b: SKY}, {a: "a", b: "b"}
        trial = Trial(function, a, b, drawing=partial(layers_scene, Game(), marks=marks, labels=labels))
        if not _equals(trial.result, b in NEIGHBOURS[a]):
            if a == b:
                raise trial.wrong("a cell does not touch itself, so the answer is False.")
            if b in NEIGHBOURS[a]:
                raise trial.wrong("these cells share a face, so the answer is True.")
            raise trial.wrong("these cells share no face, so the answer is False.")
    return f"It is right for all {len(pairs)} pairs of cells that we tried."


def reachable(function: Any) -> str:
    for grid in (grids := cases.grids()):
        trial, reached = Trial(function, grid, drawing=board(grid)), solve(search.flood_fill(grid)).visited
        if not _are_cells(trial.result):
            raise trial.wrong("the answer is a set of states, and a state here is (x, y).")
        if different := sorted(reached ^ set(trial.result)):
            why = f"{different[0]} can{'' if different[0] in reached else 'not'} be reached from S."
            raise trial.wrong(f"{why} The cells that can are grey.", board(grid, visited=reached))
    return f"It floods all {len(grids)} grids rightly."


def shortest_path(function: Any) -> str:
    for grid in (grids := cases.grids()):
        trial, best = Trial(function, grid, drawing=board(grid)), solve(search.breadth_first(grid)).path
        path = trial.result
        if best is None:
            if path is not None:
                raise trial.wrong("there is no path here, so the answer is None.")
            continue
        if not isinstance(path, list | tuple) or not _are_cells(path) or [*path[:1], *path[-1:]] != [best[0], best[-1]]:
            raise trial.wrong(f"the answer is a list of cells from the start {grid.start} to the goal {grid.goal}.")
        for here, there in pairwise(path):
            if there not in (cell for _, cell, _ in grid.successors(here)):
                raise trial.wrong(f"no move leads from {here} to {there}.")
        if len(path) > len(best):
            why = f"that is {len(path) - 1} moves, and {len(best) - 1} would do."
            raise trial.wrong(why, board(grid, path=path))
    return f"It finds a shortest path, or says that there is none, on all {len(grids)} grids."


def estimate(function: Any) -> str:
    cells = list(product(range(4), repeat=2))
    for cell, goal in sorted(product(cells, cells), key=lambda pair: (_apart(*pair), *map(sum, pair))):
        grid = _open_floor(cell, goal)
        found = solve(search.uniform_cost(grid))
        path, cost = (found.path, found.cost or 0) if cell != goal else (None, 0)
        trial = Trial(function, *cell, *goal, drawing=board(grid, path=path))
        if not isinstance(trial.result, Real):
            raise trial.wrong("an estimate is a number.")
        if not _equals(trial.result, cost):
            harm = "too high, so A* may miss the cheapest path" if float(trial.result) > cost else "too low"
            raise trial.wrong(f"on open floor that takes {counted(cost, 'move')}. Your estimate is {harm}.")
    return "It is exact on open floor. Walls and swamps can only add to the cost, so it never overestimates."


def lowest_cost(function: Any) -> str:
    for graph in (graphs := cases.graphs()):
        _compare(function, graph, solve(search.uniform_cost(graph)), "costs")
    return f"It agrees with uniform cost search on all {len(graphs)} graphs."


def most_points(function: Any) -> str:
    for graph in (graphs := cases.graphs()):
        _compare(function, graph, solve(search.branch_and_bound(graph)), "scores")
    return f"It agrees with a search of every path on all {len(graphs)} graphs."


def can_skip(function: Any) -> str:
    for so_far, at_most, record in sorted(product(range(2, 6), range(2, 6), range(3, 11)), key=sum):
        edges = [("S", "here", so_far), ("here", "G", at_most), ("S", "G", record)]
        graph = Graph(edges, start="S", goal="G", directed=True, positions={"S": (0, 0), "here": (2, 1), "G": (4, 0)})
        trial = Trial(function, so_far, at_most, record, drawing=board(graph, path=["S", "here"]))
        best = solve(search.branch_and_bound(graph)).cost
        if not _equals(trial.result, best == record):
            if best == record:
                raise trial.wrong(f"going on from here cannot beat the record of {record}, so the answer is True.")
            raise trial.wrong(f"going on from here might score {best}, a new record, so the answer is False.")
    return "It skips all that cannot beat the record, and nothing that can."


def look_ahead(function: Any) -> str:
    return _on_trees(function, cases.trees((2,)))


def tree_value(function: Any) -> str:
    return _on_trees(function, cases.trees((0, 1, 2, 3, 4)))


def _on_trees(function: Any, trees: list[cases.Tree]) -> str:
    for tree in trees:
        trial = Trial(function, tree, drawing=partial(cases.tree_scene, tree))
        if not _equals(trial.result, cases.worth(tree)):
            raise trial.wrong(f"if both sides play their best, this game is worth {cases.worth(tree)}.")
    return f"It agrees with minimax on all {len(trees)} games."


def _compare(function: Any, graph: Graph, found: search.Result, verb: str) -> None:
    trial = Trial(function, graph, drawing=board(graph, path=found.path))
    if found.cost is None and trial.result is not None:
        raise trial.wrong("there is no path here, so the answer is None.")
    if found.cost is not None and not _equals(trial.result, found.cost):
        raise trial.wrong(f"the best path, {' '.join(found.path or ())}, {verb} {found.cost}.")


def _equals(result: Any, right: float) -> bool:
    """Whatever `result` is. An array, for one, does not compare to a plain truth value."""
    return getattr(result, "ndim", 0) == 0 and bool(result == right)


def _are_cells(result: Any) -> bool:
    return isinstance(result, Collection) and all(
        isinstance(cell, tuple) and len(cell) == 2 and all(isinstance(part, int) for part in cell) for cell in result
    )


def _apart(a: tuple[int, ...], b: tuple[int, ...]) -> int:
    return sum((one - other) ** 2 for one, other in zip(a, b, strict=True))


def _open_floor(cell: tuple[int, ...], goal: tuple[int, ...]) -> Grid:
    """The smallest grid that holds both. A grid's start cannot be its goal, so there it stands beside the goal."""
    start = cell if cell != goal else (goal[0] + 1, goal[1])
    width, height = (max(pair) + 1 for pair in zip(start, goal, strict=True))
    symbols = {start: "S", goal: "G"}
    return Grid("/".join("".join(symbols.get((x, y), ".") for x in range(width)) for y in range(height)))
