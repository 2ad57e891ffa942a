"""The nodes of a search tree, and the frontiers in which they wait."""

from __future__ import annotations

import heapq
from dataclasses import dataclass, field
from itertools import count
from operator import attrgetter
from typing import Any

from gamekit.search.problem import Heuristic, checked_edges, checked_state, estimate, plus

_arrivals = count()


@dataclass(eq=False, slots=True)
class Node:
    """A state, and the path by which a search came to it. A state can be in several nodes."""

    state: Any
    parent: Node | None = field(default=None, repr=False)
    action: Any = None
    cost: float = 0
    """That of the last action alone."""
    h: float = 0
    backward: bool = False
    """Whether the path runs back from the goal."""
    g: float = field(init=False)
    depth: int = field(init=False)
    rank: tuple[float, ...] = field(default=(), repr=False)
    """Its place in the frontier: the lowest is taken first."""

    def __post_init__(self) -> None:
        self.g = plus(self.parent.g, self.cost) if self.parent else 0
        self.depth = self.parent.depth + 1 if self.parent else 0

    @property
    def f(self) -> float:
        return plus(self.g, self.h)

    def lineage(self) -> list[Node]:
        """The nodes from the root to this one."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]


def root(problem: Any, heuristic: Heuristic | None = None) -> Node:
    start = checked_state(problem.start)
    return Node(start, h=0 if heuristic is None else estimate(heuristic, start))


def children(problem: Any, node: Node, heuristic: Heuristic | None = None) -> list[Node]:
    """A new node for each move from `node`."""
    edges = problem.predecessors(node.state) if node.backward else problem.successors(node.state)
    return [
        Node(state, node, action, cost, 0 if heuristic is None else estimate(heuristic, state), node.backward)
        for action, state, cost in checked_edges(node.state, edges)
    ]


def joined(one: Node, other: Node) -> Node:
    """The whole path through a state that was reached both from the start and from the goal."""
    ahead, behind = (other, one) if one.backward else (one, other)
    while behind.parent:
        ahead, behind = Node(behind.parent.state, ahead, behind.action, behind.cost), behind.parent
    return ahead


class Frontier:
    """The nodes that wait to be expanded. It keeps note of its changes, so that a step need not copy it."""

    def __init__(self, first: Node) -> None:
        self._heap: list[tuple[tuple[float, ...], Node]] = []
        self._waiting: set[Node] = set()
        self._latest: dict[Any, Node] = {}
        self._added: list[Node] = []
        self._dropped: list[Node] = []
        self.replace(first)

    def __len__(self) -> int:
        return len(self._waiting)

    def _rank(self, node: Node, arrival: int) -> tuple[float, ...]:
        """No two ranks are equal, so states are never compared."""
        raise NotImplementedError

    def push(self, node: Node) -> None:
        node.rank = self._rank(node, next(_arrivals))
        heapq.heappush(self._heap, (node.rank, node))
        self._waiting.add(node)
        self._added.append(node)

    def replace(self, node: Node) -> None:
        """Push `node`, and drop the node for the same state if one is still waiting."""
        if (old := self._latest.get(node.state)) in self._waiting:
            self._waiting.remove(old)
            self._dropped.append(old)
        self._latest[node.state] = node
        self.push(node)

    @property
    def first(self) -> Node:
        """The node that `pop` would give."""
        while self._heap[0][1] not in self._waiting:
            heapq.heappop(self._heap)
        return self._heap[0][1]

    def pop(self) -> Node:
        self._waiting.remove(self.first)
        return heapq.heappop(self._heap)[1]

    def changes(self) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
        """The nodes added and the nodes dropped since the last call."""
        fleeting = set(self._dropped).intersection(self._added)
        added, dropped = (tuple(n for n in nodes if n not in fleeting) for nodes in (self._added, self._dropped))
        self._added, self._dropped = [], []
        return added, dropped


class Queue(Frontier):
    """First in, first out."""

    def _rank(self, node: Node, arrival: int) -> tuple[float, ...]:
        return (arrival,)


class Stack(Frontier):
    """Last in, first out."""

    def __init__(self, first: Node) -> None:
        super().__init__(first)
        self.path: dict[Any, None] = {}
        """The states on the path to the node that was popped last."""

    def _rank(self, node: Node, arrival: int) -> tuple[float, ...]:
        return (-arrival,)

    def pop(self) -> Node:
        node = super().pop()
        while len(self.path) > node.depth:
            self.path.popitem()
        self.path[node.state] = None
        return node


class PriorityQueue(Frontier):
    """Lowest g, h or f first. A tie goes to the lower h, and then to the node that has waited longer."""

    def __init__(self, first: Node, *, by: str) -> None:
        self._priority = attrgetter(by)
        super().__init__(first)

    def _rank(self, node: Node, arrival: int) -> tuple[float, ...]:
        return self._priority(node), node.h, arrival
