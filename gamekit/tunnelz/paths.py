"""Connections: groups of cells, and paths from side to side."""

import heapq
from collections.abc import Set

from gamekit.tunnelz.cube import BLACK, OTHER, WHITE, Cube
from gamekit.tunnelz.moves import CELLS, SIZE, Cell

GOAL_AXIS = {WHITE: 0, BLACK: 1}
"""White joins the sides x=1 and x=5, and Black the sides y=1 and y=5."""

FACES = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
"""Cells connect where they share a face. An edge or a corner is not enough."""

_INSIDE = frozenset(CELLS)
NEIGHBOURS = {
    (x, y, z): tuple(cell for dx, dy, dz in FACES if (cell := (x + dx, y + dy, z + dz)) in _INSIDE) for x, y, z in CELLS
}


def groups(cells: Set[Cell]) -> list[frozenset[Cell]]:
    """`cells`, split into connected groups, the largest first."""
    left, found = set(cells), []
    while left:
        group = [min(left)]
        left.remove(group[0])
        for cell in group:  # the list grows as we walk it
            touching = left.intersection(NEIGHBOURS[cell])
            group += touching
            left -= touching
        found.append(frozenset(group))
    return sorted(found, key=len, reverse=True)


def has_path(cells: Set[Cell], colour: str) -> bool:
    """Whether one connected group of a colour's cells touches both its sides."""

    def in_every_layer(cells: Set[Cell]) -> bool:
        return len({cell[GOAL_AXIS[colour]] for cell in cells}) == SIZE

    return in_every_layer(cells) and any(in_every_layer(group) for group in groups(cells))


def cheapest_path(cube: Cube, colour: str) -> tuple[Cell, ...]:
    """Dijkstra's search for the path with the fewest empty cells, and among those the shortest."""
    axis, own = GOAL_AXIS[colour], cube.cells(colour)
    closed = set(cube.cells(OTHER[colour]))
    frontier: list[tuple[int, int, tuple[Cell, ...]]] = sorted(
        (0 if cell in own else 1, 1, (cell,)) for cell in CELLS if cell[axis] == 1
    )
    while frontier:
        empty, length, path = heapq.heappop(frontier)
        if path[-1] in closed:
            continue
        if path[-1][axis] == SIZE:
            return path
        closed.add(path[-1])
        for cell in NEIGHBOURS[path[-1]]:
            if cell not in closed:
                heapq.heappush(frontier, (empty if cell in own else empty + 1, length + 1, (*path, cell)))
    return ()
