"""Problems and games that the tests of the searches share."""

import random
from dataclasses import dataclass

import networkx as nx

from gamekit import search

MAZE = search.Grid("S..#..../.#.#.##./.#.9..#./...#...G")


def zero(state):
    return 0


PLAIN = [
    search.flood_fill,
    search.breadth_first,
    search.depth_first,
    search.iterative_deepening,
    search.uniform_cost,
    search.bidirectional,
    search.branch_and_bound,
]
INFORMED = [search.greedy_best_first, search.a_star, search.ida_star]
ALL = PLAIN + INFORMED


def run(algorithm, problem, heuristic=zero, **settings):
    return algorithm(problem, heuristic, **settings) if algorithm in INFORMED else algorithm(problem, **settings)


def random_graph(seed, size=9, costs=(0, 0, 1, 2, 3, 7, 0.5)):
    """One of ours, with parallel edges and loops, and the same for networkx."""
    rng = random.Random(seed)
    count = rng.randint(size, 2 * size + 4)
    edges = [(rng.randrange(size), rng.randrange(size), rng.choice(costs)) for _ in range(count)]
    theirs = nx.MultiDiGraph()
    theirs.add_nodes_from(range(size))
    theirs.add_weighted_edges_from(edges)
    return search.Graph(edges, start=0, goal=size - 1, directed=True, states=range(size)), theirs


def distances_to_goal(theirs):
    return nx.single_source_dijkstra_path_length(theirs.reverse(), len(theirs) - 1)


class Endless:
    start, goal = 0, -0.5

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        yield "up", state + 1, 1

    def predecessors(self, state):
        yield "up", state - 1, 1


class Growing:
    def __init__(self, start, following):
        self.start, self.following = start, following

    def is_goal(self, state):
        return False

    def successors(self, state):
        return [("grow", other, 0.5) for other in self.following(state)]


GROWING = {
    "number": Growing(1, lambda n: [2 * n, n + 1]),
    "pair": Growing((1, "a"), lambda pair: [(1000 * pair[0], "a")]),
    "text": Growing("a", lambda text: [text + text]),
}


@dataclass(frozen=True)
class Nim:
    """Take one or two. Whoever takes the last wins."""

    left: int
    to_move: int = 1
    winners: tuple = ()

    @property
    def is_over(self):
        return self.left == 0

    def legal_moves(self):
        return [take for take in (1, 2) if take <= self.left]

    def play(self, take):
        return Nim(self.left - take, 3 - self.to_move, (self.to_move,) if take == self.left else ())


class RandomGame:
    """A seeded tree in which any seat may be next, so that a seat often moves twice running."""

    def __init__(self, seed, history=()):
        rng = random.Random(f"{seed}{history}")
        self.seed, self.history = seed, history
        self.to_move = rng.randint(1, 2)
        self.is_over = len(history) == 5 or (len(history) > 1 and rng.random() < 0.15)
        self.winners = rng.choice([(), (1,), (2,)]) if self.is_over else ()
        self.width, self.guess = rng.randint(1, 4), rng.randint(-9, 9) / 10

    def legal_moves(self):
        return [] if self.is_over else range(self.width)

    def play(self, move):
        return RandomGame(self.seed, (*self.history, move))
