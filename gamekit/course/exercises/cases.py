"""The cases on which a student's function is tried: always the same ones, and the smallest first."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations, count, product
from random import Random
from typing import Any, TypeAlias

from gamekit.course.feedback import Drawing
from gamekit.draw.scene import Box, Line, Rectangle, Scene, Shape, Text, around
from gamekit.draw.search.boards import board_scene, marked
from gamekit.draw.style import GREY, INK, PALE, WHITE
from gamekit.search import Graph, Grid, minimax, solve

Tree: TypeAlias = "int | list[Tree]"
"""A game: what a finished one is worth to us, or a list with a game for each move. We move first, then they do."""

_SHAPES = ((2, 1), (3, 1), (2, 2), (3, 2), (3, 3), (4, 3), (5, 4))


def _shuffled(items: list[Any], rng: Random) -> list[Any]:
    return sorted(items, key=lambda _: rng.random())  # only `random` is promised to repeat in every Python


def grids() -> list[Grid]:
    rng, found = Random(1), []
    for (width, height), _ in product(_SHAPES, range(25)):
        cells = _shuffled(["S", "G", *("#" if rng.random() < 0.25 else "." for _ in range(width * height - 2))], rng)
        found.append(Grid("/".join("".join(cells[row * width : (row + 1) * width]) for row in range(height))))
    return sorted(dict.fromkeys(found), key=lambda grid: (grid.width * grid.height, grid.text.count("#")))


def graphs() -> list[Graph]:
    """From S to G, with costs from 0 to 9. Some have no path."""
    rng, found = Random(1), {}
    for middle, _ in product(("", "A", "AB", "ABC", "ABCD"), range(30)):
        pairs = _shuffled(list(combinations(f"S{middle}G", 2)), rng)
        edges = [(one, other, int(10 * rng.random())) for one, other in pairs if rng.random() < 0.7]
        found[frozenset(edges)] = Graph(edges, start="S", goal="G", states="SG")
    return sorted(found.values(), key=lambda graph: (len(graph.states), len(graph.edges)))


def trees(depths: tuple[int, ...]) -> list[Tree]:
    """In each, every game lasts as many moves as one of `depths`."""
    rng = Random(1)

    def grown(depth: int) -> Tree:
        if depth == 0:
            return int(19 * rng.random()) - 9
        return [grown(depth - 1) for _ in range(1 + int((3 if depth < 3 else 2) * rng.random()))]

    found = [grown(depth) for depth in depths for _ in range(40)]
    return sorted((tree for tree in found if repr(tree).count(",") < 14), key=lambda tree: len(repr(tree)))


@dataclass(frozen=True)
class _TreeGame:
    """A tree, as a game for the searches."""

    tree: Any
    to_move: int = 1
    is_over = False
    winners = ()

    def legal_moves(self) -> range:
        return range(len(self.tree))

    def play(self, move: int) -> _TreeGame:
        return _TreeGame(self.tree[move], 3 - self.to_move)


def worth(tree: Tree, *, ours: bool = True) -> int:
    """What minimax makes of a tree."""
    if isinstance(tree, int):
        return tree
    scale, depth = 10 if ours else -10, len(repr(tree)) - len(repr(tree).lstrip("["))
    return round(scale * (solve(minimax(_TreeGame(tree), depth, lambda game, _: game.tree / scale)).value or 0))


def board(problem: Any, **marks: Any) -> Drawing:
    """A case with the marks that `draw.search.board` takes. It is drawn only if it is shown."""
    return lambda: board_scene(problem, marked(**marks), (640, 340))


def tree_scene(tree: Tree) -> Scene:
    """With the value of every node, from the root at the top."""
    columns, shapes, movers = count(), list[Shape](), dict[float, str]()

    def node(branch: Tree, y: float, ours: bool) -> float:
        below = [] if isinstance(branch, int) else [node(child, y - 1.4, not ours) for child in branch]
        x = sum(below) / len(below) if below else next(columns)
        shapes[:0] = [Line([(x, y), (child, y - 1.4)], 0.04, GREY) for child in below]
        shapes.append(Rectangle(around((x, y), 0.84), WHITE if below else PALE, INK, 0.03, rounding=1 if below else 0))
        shapes.append(Text((x, y), str(worth(branch, ours=ours)).replace("-", "−"), 0.42))
        if below:
            movers[y] = "we pick the highest" if ours else "they pick the lowest"
        return x

    node(tree, 0, True)
    shapes += [Text((-0.8, y), words, 0.36, GREY, align="right") for y, words in movers.items()]
    width, depth = 4.8 + next(columns), 1.4 * len(movers)
    return Scene(shapes, Box(-5, -depth - 0.6, width, depth + 1.2), 46 * width)
