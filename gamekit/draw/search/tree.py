"""The part of the search tree around the current node, laid out from left to right."""

import heapq
from collections.abc import Callable
from itertools import count, pairwise
from typing import NamedTuple

from gamekit.draw.search.boards import clipped
from gamekit.draw.search.panels import worth
from gamekit.search.nodes import Node
from gamekit.search.problem import format_number, label
from gamekit.search.recording import Frame, Recording

WIDTH, HEIGHT = 500, 220
FONT, BOX_HEIGHT = 13.5, 19
_ROWS, _LETTER, _GAP, _EDGE = 10, 7.7, 16, 32
_LONGEST_NAME = 12
_SPACE = 2  # letters between a name and its number. Signs are wide, and "x+33 −0.1" must not read as a sum

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    """Its left end and its middle, from the top left."""
    width: float
    name: str
    number: str
    role: str


class Link(NamedTuple):
    points: list[Point]
    on_path: bool


class Tree(NamedTuple):
    title: str
    boxes: list[Box]
    links: list[Link]
    hints: list[tuple[float, float, str]]
    """Where nodes are left out, and how many."""


def tree(frame: Frame) -> Tree:
    path = frame.path or frame.children(None)[:1]
    name, (measure, number) = _namer(frame.recording), _measure(frame)
    if not path:
        return Tree("Search tree", [], [], [])

    def letters(node: Node) -> int:
        digits = 4 if frame.recording.search.is_game else 2  # room to spare keeps the boxes from changing size
        return min(len(name(node)), _LONGEST_NAME) + _SPACE + max(len(number(node)), digits)

    near = [*path[-7:], *(child for node in path[-4:] for child in frame.children(node)[:_ROWS])]
    width = _LETTER * max(map(letters, near)) + 8
    columns = max(2, int((WIDTH - _EDGE + _GAP) // (width + _GAP)))
    spine = path[-columns + bool(frame.children(path[-1])) :]
    shown = _shown(frame, spine, columns)
    depth = max(node.depth for node in shown) - spine[0].depth
    left = 14 if spine[0].parent else 1
    pitch = min(width + 3 * _GAP, (WIDTH - _EDGE - left - width) / max(depth, 1))
    rows = sum(not children for children in shown.values())
    spacing = min(HEIGHT / rows, 2 * BOX_HEIGHT)
    heights = (HEIGHT / 2 + spacing * (row - (rows - 1) / 2) for row in count())
    result = Tree(f"Search tree (the numbers are {measure})", [], [], [])

    def place(node: Node) -> Box:
        children = [place(child) for child in shown[node]]
        x = left + pitch * (node.depth - spine[0].depth)
        y = (children[0].y + children[-1].y) / 2 if children else next(heights)
        room = max(3, round((width - 8) / _LETTER) - len(number(node)) - _SPACE)
        result.boxes.append(box := Box(x, y, width, clipped(name(node), room), number(node), frame.role(node)))
        bend = x + (width + pitch) / 2
        for child, end in zip(shown[node], children, strict=True):
            result.links.append(Link([(x + width, y), (bend, y), (bend, end.y), (end.x, end.y)], child in spine))
        if hidden := len(frame.children(node)) - len(children):
            at = (x + width - 30, y + BOX_HEIGHT) if children else (x + width + 2, y)
            result.hints.append((at[0], at[1] if at[1] < HEIGHT - 5 else y - BOX_HEIGHT, f"+{hidden}"))
        return box

    top = place(spine[0])
    if spine[0].parent:
        result.hints.append((0, top.y, "…"))
    result.links.sort(key=lambda link: link.on_path)
    return result


def _shown(frame: Frame, spine: list[Node], columns: int) -> dict[Node, list[Node]]:
    """The nodes that fit, each with its children among them. The nearest to the current node get in first."""
    shown: dict[Node, list[Node]] = {parent: [child] for parent, child in pairwise(spine)} | {spine[-1]: []}
    offers: list[tuple[float, int, Node, Node]] = []
    order, rows, is_game = count(), 1, frame.recording.search.is_game

    def offer_children(node: Node, distance: float) -> None:
        if node.depth - spine[0].depth + 1 < columns:
            children = [child for child in frame.children(node) if child not in shown]
            if is_game:  # the most visited, or else the latest
                children = sorted(children, key=lambda child: frame.notes(child).get("visits", 0))[::-1]
            for place, child in enumerate(sorted(children, key=lambda child: child.rank)[:_ROWS]):
                heapq.heappush(offers, (distance + 1 + 0.4 * place, next(order), node, child))

    for distance, node in enumerate(reversed(spine)):
        offer_children(node, 0.6 * distance)
    while offers:
        far, _, parent, child = heapq.heappop(offers)
        if rows < _ROWS or not shown[parent]:
            rows += bool(shown[parent])
            shown[parent].append(child)
            shown[child] = []
            offer_children(child, far)
    for node, children in shown.items():
        if len(children) > 1:
            children.sort(key=frame.children(node).index if is_game else lambda child: child.rank)
    return shown


def _namer(recording: Recording) -> Callable[[Node], str]:
    """Nodes go by their states, unless those names are long and the actions say it in less."""
    search = recording.search
    sample = [step.node for step in recording.steps[:: 1 + len(recording) // 25] if step.node and step.node.parent]
    longest = max((len(search.name(node)) for node in sample), default=0)
    if longest > _LONGEST_NAME and all(len(label(None, node.action)) < longest for node in sample):
        return lambda node: label(None, node.action) if node.parent else search.name(node)
    return search.name


def _measure(frame: Frame) -> tuple[str, Callable[[Node], str]]:
    """The number that stands beside each name: the one that the search goes by."""
    search = frame.recording.search
    if search.is_game:
        tallied = any("visits" in notes for step in frame.recording.steps[:3] for notes in step.notes.values())
        return "the mover's wins/visits" if tallied else "values to us", lambda node: worth(frame, node)
    letter = "h" if " h " in search.order else "g" if search.heuristic is None else "f"
    return letter, lambda node: format_number(round(getattr(node, letter), 1))
