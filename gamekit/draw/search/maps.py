"""The boards of grids and graphs."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.path import Path

from gamekit.draw.marks import Mark, Points, arc, dashes, disc, line, paint, polygon, text
from gamekit.draw.search.boards import PAINT, PATH, Scene, clipped, painter
from gamekit.draw.style import BLUE, GREEN, GREY, INK
from gamekit.search.graph import Graph
from gamekit.search.grid import WALL, Grid
from gamekit.search.problem import format_number, label

_WALL, _MUD = "#33383F", "#B98A4A"
_LETTERED = 32
"""Cells across, beyond which a grid's digits and rings would be too small to read."""
_MOST_STATES = 60
"""A larger graph would be a tangle, and gets the picture of a problem that has none."""


@painter.register
def _grid(grid: Grid, ax: Axes, scene: Scene) -> None:
    symbols = np.array(grid.rows).view("U1").reshape(grid.height, grid.width)
    weights = np.where(np.char.isdigit(symbols), symbols, "1").astype(int)
    colours, roles = np.ones((grid.height, grid.width, 3)), scene.roles()
    for role, colour in PAINT.items():
        xs, ys = (
            np.array([cell for cell, its in roles.items() if its == role and grid.weight(cell)], dtype=int)
            .reshape(-1, 2)
            .T
        )
        colours[ys, xs] = to_rgb(colour)
    colours *= 1 - ((weights > 1) * (0.25 + weights / 16))[..., None] * (1 - np.array(to_rgb(_MUD)))
    colours[symbols == WALL] = to_rgb(_WALL)
    side = max(grid.width, grid.height)
    margin = max(0.6, side / 17)  # for the numbers at the left and the top
    edges = np.arange(grid.width + 1) - 0.5, 0.5 - np.arange(grid.height + 1)
    ax.pcolorfast(edges[0], edges[1][::-1], colours[::-1], zorder=0)

    def at(cell: tuple[int, int]) -> Points:
        return np.array([cell[0], -cell[1]], dtype=float)

    rules = [[(x, 0.5), (x, edges[1][-1])] for x in edges[0]] + [[(-0.5, y), (edges[0][-1], y)] for y in edges[1]]
    if side > 2 * _LETTERED:  # only the border
        rules = [rules[0], rules[grid.width], rules[grid.width + 1], rules[-1]]
    marks = [line(rule, max(0.03, side / 500), "#8A8A8A") for rule in rules]
    every = 1 if side <= 16 else 5 if side <= 50 else 20
    size = 0.62 * margin
    marks += [text((x, 0.5 + margin / 2), str(x), size, GREY) for x in range(0, grid.width, every)]
    marks += [text((-0.5 - margin * 0.6, -y), str(y), size, GREY) for y in range(0, grid.height, every)]
    if side <= _LETTERED:
        ring = np.asarray(line(arc((0, 0), 0.37, count=17), 0.08, BLUE).path.vertices)
        waiting = (cell for cell, role in roles.items() if role == "frontier")
        marks += [polygon(ring + at(cell), BLUE) for cell in waiting]
    if len(scene.path) > 1:
        marks.append(Mark(_ribbon(np.array(scene.path) * (1, -1), max(0.09, side / 180)), PATH))
    for cell, letter, colour in ((grid.start, "S", INK), (grid.goal, "G", GREEN)):
        radius = max(0.36, side / 45)
        marks += [disc(at(cell), radius, colour), text(at(cell), letter, 1.4 * radius, "white", bold=True)]
    if side <= _LETTERED:
        on_path = set(scene.path)
        for y, x in np.argwhere(weights > 1).tolist():
            marks += [disc(at((x, y)), 0.3, "white")] if (x, y) in on_path else []
            marks.append(text(at((x, y)), str(weights[y, x]), 0.55, INK, bold=True))
    for cell, words in scene.labels.items():
        marks += _tag(at(cell) + np.array([0, 0.36]), words, max(0.3, side / 44) * min(1, 4 / max(len(words), 1)))
    paint(marks, ax, (-0.5 - 1.2 * margin, grid.width - 0.6 + margin / 3, 0.6 - grid.height - margin / 3, 0.5 + margin))


def _ribbon(points: Points, half: float) -> Path:
    """A line through the centres of cells, as one rectangle for each move."""
    tails, heads = points[:-1], points[1:]
    ahead = half * (heads - tails) / np.maximum(np.linalg.norm(heads - tails, axis=1, keepdims=True), 1)
    aside = ahead[:, ::-1] * (1, -1)
    corners = np.stack([tails - ahead - aside, tails - ahead + aside, heads + ahead + aside, heads + ahead - aside], 1)
    return Path.make_compound_path_from_polys(corners)


def _pill(centre: Points, half_length: float, radius: float) -> Points:
    """The closed outline of a circle that is drawn out sideways."""
    reach = np.array([max(half_length - radius, 0.01), 0])
    right, left = arc(centre + reach, radius, -90, 90, 12), arc(centre - reach, radius, 90, 270, 12)
    return np.vstack([right, left, right[:1]])


def _tag(centre: Points, words: str, size: float, edge: str = INK) -> list[Mark]:
    half = size * (0.33 * len(words) + 0.3)
    shapes = [polygon(_pill(centre, half + rim, 0.66 * size + rim), c) for rim, c in ((size / 12, edge), (0, "white"))]
    return [*shapes, text(centre, words, size, INK, bold=edge == INK)]


@painter.register
def _graph(graph: Graph, ax: Axes, scene: Scene) -> None:
    if len(graph.states) > _MOST_STATES:
        return painter.dispatch(object)(graph, ax, scene)
    places, roles = _places(graph), scene.roles()
    nearest = min((math.dist(one, other) for one, other in combinations(places.values(), 2)), default=9)
    size = min(0.56, max(0.2, nearest / 3.4))
    names = {state: clipped(label(graph, state), 12) for state in places}
    lettering = size if max(map(len, names.values())) <= 3 else 0.68 * size
    halves = {state: max(size, lettering * (0.35 * len(name) + 0.4)) for state, name in names.items()}
    radius = 0.9 * lettering + 0.1 * size
    marks = list(_edges(graph, places, scene, size, halves, radius))
    for state, place in places.items():
        role, outline = roles.get(state, "dropped"), _pill(place, halves[state], radius)
        if state == graph.goal:
            marks.append(polygon(_pill(place, halves[state] + size / 4, radius + size / 4), GREEN))
        marks += [polygon(_pill(place, halves[state] + size / 12, radius + size / 12), INK)] * (role != "frontier")
        marks.append(polygon(outline, PAINT[role]))
        marks += dashes(outline, size / 6, BLUE) if role == "frontier" else []
        marks.append(text(place, names[state], lettering, INK, bold=True))
        if note := " and ".join(word for word, end in (("start", graph.start), ("goal", graph.goal)) if state == end):
            marks.append(text(place - (0, radius + 0.7 * size), note, 0.65 * size, GREY))
        if state in scene.labels:
            marks += _tag(place + np.array([0, radius + 0.55 * size]), scene.labels[state], 0.75 * size)
    points, margin = np.array(list(places.values())), np.array([max(halves.values()) + size, 2.4 * size])
    (left, bottom), (right, top) = points.min(axis=0) - margin, points.max(axis=0) + margin
    return paint(marks, ax, (min(left, right - 8), max(right, left + 8), bottom, top))


def _edges(
    graph: Graph, places: dict[Any, Points], scene: Scene, size: float, halves: dict[Any, float], radius: float
) -> Iterator[Mark]:
    costs = defaultdict(list)
    for one, other, cost in graph.edges:
        costs[(other, one) if not graph.directed and (other, one) in costs else (one, other)].append(cost)
    walked, weighted = set(pairwise(scene.path)), any(cost != 1 for *_, cost in graph.edges)
    tags = []
    for (one, other), amounts in costs.items():
        used = (one, other) in walked or (not graph.directed and (other, one) in walked)
        width, colour = (size / 3.5, PATH) if used else (size / 10, GREY)
        tail, head = places[one], places[other]
        if (length := np.linalg.norm(head - tail)) == 0:
            yield line(arc(tail + size, 0.6 * size), width, colour)
            middle = tail + 1.5 * size
        else:
            ahead = (head - tail) / length
            aside = ahead[::-1] * (1, -1)
            shift = aside * 0.45 * size * ((other, one) in costs)  # two opposite arrows run side by side
            tip = head + shift - ahead * (1.2 * size / np.linalg.norm(ahead * size / (halves[other], radius)))
            yield line([tail + shift, tip - 0.4 * size * ahead if graph.directed else head], width, colour)
            if graph.directed:
                yield polygon([tip, *(tip - size * (0.7 * ahead + k * aside) for k in (-0.33, 0.33))], colour)
            middle = tail + 0.45 * (head - tail) + shift  # off centre, so that crossing edges keep their numbers apart
        tags += _tag(middle, ", ".join(map(format_number, amounts)), 0.8 * size, "white") if weighted else []
    yield from tags


@lru_cache(maxsize=16)
def _places(graph: Graph) -> dict[Any, Points]:
    """Where each state stands, within 9 by 6."""
    points = np.array([graph.positions[state] for state in graph.states]) if graph.positions else _spread(graph)
    spans = np.maximum(np.ptp(points, axis=0), 1e-9)
    scale = np.array([9, 6]) / spans
    scale = np.minimum(scale, scale.min() * (1 if graph.positions else 1.6))
    return dict(zip(graph.states, (points - points.min(axis=0)) * scale, strict=True))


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
