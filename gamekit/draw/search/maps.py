"""The boards of grids and graphs."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from gamekit.draw.scene import Box, Circle, Line, Points, Raster, Rectangle, Scene, Shape, Text, around, arrow
from gamekit.draw.search.boards import PAINT, PATH, Marks, chain, clipped, drawn
from gamekit.draw.style import BLUE, GREEN, GREY, INK, WHITE
from gamekit.search.graph import Graph
from gamekit.search.grid import WALL, Grid
from gamekit.search.problem import format_number, label

_WALL, _MUD = np.array([51, 56, 63]), np.array([185, 138, 74])
_RGB = {role: bytes.fromhex(colour[1:]) for role, colour in PAINT.items()}
_LETTERED, _RULED = 32, 64
"""Cells across, beyond which a grid's digits and rings would be too small to read, and then its lines."""
_MOST_STATES = 60
"""A larger graph would be a tangle, and gets the picture of a problem that has none."""


@drawn.register
def _grid(grid: Grid, marks: Marks, wide: bool) -> Scene:
    """The cell (x, y) has its centre at (x, −y)."""
    width, height, side, roles = grid.width, grid.height, max(grid.width, grid.height), marks.roles()
    symbols = np.frombuffer("".join(grid.rows).encode(), np.uint8).reshape(height, width)
    weighted, pixels = (symbols >= ord("2")) & (symbols <= ord("9")), np.full((height, width, 3), 255, np.uint8)
    cells = np.fromiter(itertools.chain.from_iterable(roles), int).reshape(-1, 2)
    colours = np.frombuffer(b"".join(map(_RGB.__getitem__, roles.values())), np.uint8).reshape(-1, 3)
    inside = ((cells >= 0) & (cells < (width, height))).all(axis=1)  # a student's cells may not be
    pixels[cells[inside, 1], cells[inside, 0]] = colours[inside]
    pixels[weighted] = pixels[weighted] * (1 - np.outer(0.25 + (symbols[weighted] - ord("0")) / 16, 1 - _MUD / 255))
    pixels[symbols == ord(WALL)] = _WALL
    floor, margin, rule = Box(-0.5, 0.5 - height, width, height), max(0.6, side / 16), max(0.03, side / 500)
    shapes: list[Shape] = list(_ruled_cells(pixels, rule)) if side <= _RULED else [Raster(floor, pixels)]
    shapes.append(Rectangle(floor, None, "#8A8A8A", rule))
    every = next(step for step in (1, 5, 20, 50, 200, side) if side <= 16 * step)
    shapes += [Text((x, 0.5 + margin / 2), str(x), 0.62 * margin, GREY) for x in range(0, width, every)]
    shapes += [
        Text((-0.5 - margin / 5, -y), str(y), 0.62 * margin, GREY, align="right") for y in range(0, height, every)
    ]
    shapes.append(Line(np.reshape(marks.path, (-1, 2)) * (1, -1), max(0.18, side / 90), PATH))
    if side <= _LETTERED:
        waiting = [cell for cell, role in roles.items() if role == "frontier"]
        shapes += [Circle((x, -y), 0.37, None, BLUE, 0.08) for x, y in waiting]
        shapes += [Circle((x, -y), 0.3, WHITE) for x, y in marks.path if (grid.weight((x, y)) or 1) > 1]
        shapes += [Text((x, -y), grid.rows[y][x], 0.55, bold=True) for y, x in np.argwhere(weighted).tolist()]
    for (x, y), letter, colour in ((grid.start, "S", INK), (grid.goal, "G", GREEN)):
        radius = max(0.36, side / 45)
        shapes += [Circle((x, -y), radius, colour), Text((x, -y), letter, 1.4 * radius, WHITE, bold=True)]
    for (x, y), words in marks.labels.items():
        shapes += _tag((x, 0.4 - y), words, max(0.3, side / 44) * min(1, 4 / max(len(words), 1)))
    left = margin * (0.4 + 0.4 * len(str(height - 1)))
    return Scene(
        shapes, Box(-0.5 - left, 0.5 - height - 0.4 * margin, width + left + 0.5 * margin, height + 1.4 * margin)
    )


def _ruled_cells(pixels: Any, rule: float) -> Iterator[Shape]:
    """As shapes, which some browsers replace with less flicker than an image. Like cells in a row make one."""
    height, width, _ = pixels.shape
    for y, row in enumerate(pixels.tolist()):
        for colour, run in itertools.groupby(range(width), key=row.__getitem__):
            columns = list(run)
            yield Rectangle(Box(columns[0] - 0.5, -y - 0.5, len(columns), 1), f"#{bytes(colour).hex()}")
    yield from (Line([(x - 0.5, 0.5), (x - 0.5, 0.5 - height)], rule, "#8A8A8A") for x in range(1, width))
    yield from (Line([(-0.5, 0.5 - y), (width - 0.5, 0.5 - y)], rule, "#8A8A8A") for y in range(1, height))


def _tag(centre: Any, words: str, size: float, edge: str | None = INK) -> list[Shape]:
    box = around(centre, size * (0.7 * len(words) + 0.6), 1.35 * size)
    return [Rectangle(box, WHITE, edge, size / 12, rounding=size), Text(centre, words, size, bold=bool(edge))]


@drawn.register
def _graph(graph: Graph, marks: Marks, wide: bool) -> Scene:
    if len(graph.states) > _MOST_STATES:
        return chain(graph, marks)
    (places, size), roles = _places(graph), marks.roles()
    names = {state: clipped(label(graph, state), 12) for state in places}
    lettering = size if max(map(len, names.values())) <= 3 else 0.68 * size
    radius = 0.9 * lettering + 0.1 * size
    halves = {state: np.array([max(size, lettering * (0.35 * len(names[state]) + 0.4)), radius]) for state in places}
    shapes = list(_edges(graph, marks, halves))
    for state, place in places.items():
        role, above = roles.get(state, "dropped"), np.array([0, radius + 0.7 * size])
        if state == graph.goal:
            shapes.append(Rectangle(around(place, *(2 * halves[state] + 0.6 * size)), GREEN, rounding=9))
        edge: Any = (BLUE, size / 6, (size / 3, size / 4)) if role == "frontier" else (INK, size / 12, ())
        shapes.append(Rectangle(around(place, *2 * halves[state]), PAINT[role], edge[0], edge[1], edge[2], 9))
        ends = " and ".join(word for word, end in (("start", graph.start), ("goal", graph.goal)) if state == end)
        shapes += [Text(place, names[state], lettering, bold=True), Text(place - above, ends, 0.75 * size, GREY)]
        shapes += _tag(place + 0.9 * above, marks.labels[state], 0.75 * size) if state in marks.labels else []
    span, margin = np.max(list(places.values()), axis=0), 2 * max(half[0] for half in halves.values()) + 2 * size
    return Scene(shapes, around(span / 2, max(span[0] + margin, 8), span[1] + 4.8 * size))


def _edges(graph: Graph, marks: Marks, halves: dict[Any, Points]) -> Iterator[Shape]:
    (places, size), costs, tags = _places(graph), defaultdict(list), []
    for one, other, cost in graph.edges:
        costs[(other, one) if not graph.directed and (other, one) in costs else (one, other)].append(cost)
    walked, weighted = set(itertools.pairwise(marks.path)), any(cost != 1 for *_, cost in graph.edges)
    for (one, other), amounts in costs.items():
        used = (one, other) in walked or (not graph.directed and (other, one) in walked)
        width, colour = (size / 3.5, PATH) if used else (size / 10, GREY)
        tail, head = places[one], places[other]
        if (length := np.linalg.norm(head - tail)) == 0:
            yield Circle(tail + size, 0.6 * size, None, colour, width)
            middle = tail + 1.5 * size
        else:
            ahead = (head - tail) / length
            shift = ahead[::-1] * (1, -1) * (0.45 * size if (other, one) in costs else 0)  # opposite arrows keep apart
            tip = head + shift - ahead * 1.2 / np.linalg.norm(ahead / halves[other])
            line = [Line([tail, head], width, colour)]
            yield from arrow(tail + shift, tip, width, colour, 0.65 * size) if graph.directed else line
            middle = tail + 0.45 * (head - tail) + shift  # off centre, so that crossing edges keep their numbers apart
        tags += _tag(middle, ", ".join(map(format_number, amounts)), 0.85 * size, None) if weighted else []
    yield from tags


@lru_cache(maxsize=16)
def _places(graph: Graph) -> tuple[dict[Any, Points], float]:
    """Where each state stands, within 9 by 6, and the radius for which that leaves room."""
    points = np.array([graph.positions[state] for state in graph.states]) if graph.positions else _spread(graph)
    scale = np.array([9, 6]) / np.maximum(np.ptp(points, axis=0), 1e-9)
    points = (points - points.min(axis=0)) * np.minimum(scale, scale.min() * (1 if graph.positions else 1.6))
    nearest = np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(len(points), 1)].min(initial=9)
    return dict(zip(graph.states, points, strict=True)), min(0.56, max(0.2, nearest / 3.4))


def _spread(graph: Graph) -> Points:
    """Places whose distances are as near as can be to those in the graph (stress majorisation), the start at left."""
    index = {state: number for number, state in enumerate(graph.states)}
    hops = np.where(np.eye(len(index)), 0, np.inf)
    for one, other, _ in graph.edges:
        hops[index[one], index[other]] = hops[index[other], index[one]] = one != other
    for via in range(len(index)):
        hops = np.minimum(hops, hops[:, [via]] + hops[[via]])
    hops[np.isinf(hops)] = 1 + len(index) ** 0.5 / 2  # parts with no link stand apart, but not far
    hops **= 0.8  # which loosens the crowded middle
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, rcond=1e-9)

    def settled(seed: int) -> tuple[float, Points]:
        points = np.c_[hops[index[graph.start]], np.random.default_rng(seed).normal(size=len(index))]
        for _ in range(60):
            apart = np.linalg.norm(points[:, None] - points, axis=2)
            pull = weights * hops / np.maximum(apart, 1e-9)
            points = inverse @ (np.diag(pull.sum(axis=1)) - pull) @ points
        return round(float((weights * (apart - hops) ** 2).sum()), 2), points

    points = min(map(settled, range(6)), key=lambda attempt: attempt[0])[1]
    x, y = points[index[graph.goal]] - points[index[graph.start]]
    turned: Points = points @ np.array([[x, -y], [y, x]]) if x or y else points
    return turned
