"""The frame: nine cells, four sides and twelve goals.

    Na Nb Nc
W3  a3 b3 c3  E3
W2  a2 b2 c2  E2
W1  a1 b1 c1  E1
    Sa Sb Sc
"""

from gamekit.core.errors import NotationError, quoted

SIDES = ("n", "e", "s", "w")
"""Clockwise, seen from above."""
SIDE_NAMES = {"n": "north", "e": "east", "s": "south", "w": "west"}
OPPOSITE = {"n": "s", "e": "w", "s": "n", "w": "e"}

CELLS = ("a3", "b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1")
"""In the order of a board's text."""
CELL_NUMBERS = {cell: number for number, cell in enumerate(CELLS)}
GOALS = ("Na", "Nb", "Nc", "E3", "E2", "E1", "Sa", "Sb", "Sc", "W3", "W2", "W1")


def _beyond(cell: str, side: str) -> str:
    column, row = cell[0], cell[1]
    east, north = {"n": (0, 1), "e": (1, 0), "s": (0, -1), "w": (-1, 0)}[side]
    place = f"{chr(ord(column) + east)}{int(row) + north}"
    return place if place in CELLS else side.upper() + (row if east else column)


BEYOND = {(cell, side): _beyond(cell, side) for cell in CELLS for side in SIDES}
"""The cell or goal on each side of each cell."""
NEIGHBOURS = {cell: tuple(BEYOND[cell, side] for side in SIDES if BEYOND[cell, side] in CELLS) for cell in CELLS}


def side_named(text: object) -> str:
    """The side that `n`, `N` or `north` means."""
    if type(text) is str and text in SIDES:
        return text
    word = str(text).strip().lower()
    for side, name in SIDE_NAMES.items():
        if word in (side, name):
            return side
    raise NotationError(f"{quoted(text)} is not a side. The sides are n, e, s and w.")


def cell_named(text: object) -> str:
    if type(text) is str and text in CELL_NUMBERS:
        return text
    if (cell := str(text).strip().lower()) not in CELLS:
        raise NotationError(f"{quoted(text)} is not a cell. The cells are a1 (south-west) to c3 (north-east).")
    return cell


def goal_named(text: object) -> str:
    if (goal := str(text).strip().capitalize()) not in GOALS:
        raise NotationError(f"{quoted(text)} is not a goal. The goals are {', '.join(GOALS)}.")
    return goal
