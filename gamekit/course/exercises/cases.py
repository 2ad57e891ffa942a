"""The cases on which a student's function is tried: always the same ones, and the smallest first."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations, count, product
from random import Random
from typing import Any, TypeAlias

from matplotlib.axes import Axes

from gamekit.draw.style import GREY, INK, PALE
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


def draw_tree(tree: Tree, ax: Axes) -> None:
    """With the value of every node, from the root at the top."""
    columns = count()

    def node(branch: Tree, depth: int) -> float:
        below = [] if isinstance(branch, int) else [node(child, depth + 1) for child in branch]
        x = sum(below) / len(below) if below else next(columns)
        for child in below:
            ax.plot([x, child], [-depth, -depth - 1], color=GREY, zorder=0)
        box = {"boxstyle": "circle" if below else "square", "fc": "white" if below else PALE, "ec": INK}
        ax.text(x, -depth, str(worth(branch, ours=depth % 2 == 0)), size=13, ha="center", va="center", bbox=box)
        if below:
            movers[depth] = "they pick the lowest" if depth % 2 else "we pick the highest"
        return x

    movers: dict[int, str] = {}
    node(tree, 0)
    for depth, words in movers.items():
        ax.text(-4, -depth, words, color=GREY, va="center")
    ax.set(xlim=(-4, max(next(columns), 10)), ylim=(-len(movers) - 0.4, 0.4))
    ax.set_axis_off()
