"""A grid with walls and weights: the familiar way into pathfinding."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from gamekit.core.errors import LimitError, NotationError, SettingsError, quoted
from gamekit.core.files import MAX_BYTES, FilePath, naming, read_text
from gamekit.core.settings import checked_int, set_frozen_fields
from gamekit.search.problem import DrawnProblem, Edge

MAX_SIDE = 200
WALL, FLOOR, START, GOAL = "#", ".", "S", "G"
SYMBOLS = f"{WALL}{FLOOR}{START}{GOAL}23456789"
_LEGEND = "Use . for floor, # for a wall, 2 to 9 for a weight, S for the start and G for the goal."
_SPELLINGS = str.maketrans("X█■·_1", "###...")
_QUOTES, _COMMAS = "\"'“”", ",;\uff0c\uff1b"  # the last two are as wide as a Chinese letter
_DIRECTIONS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}

Cell = tuple[int, int]


@dataclass(frozen=True, repr=False)
class Grid(DrawnProblem):
    """A map as text, a row to a line or with `/` between rows.

    `.` is floor, `#` a wall, `S` the start and `G` the goal. In a spreadsheet, a blank cell is floor.
    A state is `(x, y)`, from `(0, 0)` at the top left.
    A move goes north, east, south or west, and costs the weight of the cell that it enters: 1, or the cell's digit.

    >>> from gamekit import search
    >>> list(search.Grid("S5#/..G").successors((0, 0)))
    [('east', (1, 0), 5), ('south', (0, 1), 1)]
    """

    text: str
    rows: tuple[str, ...] = field(init=False)
    start: Cell = field(init=False)
    goal: Cell = field(init=False)

    def __post_init__(self) -> None:
        rows = _rows(self.text)
        set_frozen_fields(
            self, text="\n".join(rows), rows=rows, start=_only(rows, START, "start"), goal=_only(rows, GOAL, "goal")
        )

    @classmethod
    def empty(cls, width: int = 12, height: int = 8) -> Grid:
        """All floor, with the start at the left and the goal at the right."""
        width, height = checked_int(width, "width", 2, MAX_SIDE), checked_int(height, "height", 1, MAX_SIDE)
        rows = [FLOOR * width] * height
        rows[height // 2] = START + FLOOR * (width - 2) + GOAL
        return cls("\n".join(rows))

    @classmethod
    def load(cls, path: FilePath) -> Grid:
        text = read_text(path)
        with naming(path):
            return cls(text)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    def weight(self, cell: Cell) -> int | None:
        """What it costs to enter a cell. None for a wall, or beyond the edge."""
        x, y = cell
        symbol = self.rows[y][x] if 0 <= x < self.width and 0 <= y < self.height else WALL
        return None if symbol == WALL else int(symbol) if symbol.isdigit() else 1

    def painted(self, cell: Cell, symbol: str) -> Grid:
        """The grid with one cell changed. Painting `S` or `G` moves it there."""
        x, y = checked_int(cell[0], "x", 0, self.width - 1), checked_int(cell[1], "y", 0, self.height - 1)
        symbol = str(symbol).upper().translate(_SPELLINGS)
        if len(symbol) != 1 or symbol not in SYMBOLS:
            raise NotationError(f"A cell cannot be {quoted(symbol)}. {_LEGEND}")
        if (old := self.rows[y][x]) in (START, GOAL) and old != symbol:
            raise SettingsError(f"The {'start' if old == START else 'goal'} is on that cell. Move it first.")
        rows = [row.replace(symbol, FLOOR) if symbol in (START, GOAL) else row for row in self.rows]
        rows[y] = rows[y][:x] + symbol + rows[y][x + 1 :]
        return Grid("\n".join(rows))

    def is_goal(self, cell: Cell) -> bool:
        return cell == self.goal

    def successors(self, cell: Cell) -> Iterator[Edge]:
        for direction, (dx, dy) in _DIRECTIONS.items():
            if weight := self.weight(beside := (cell[0] + dx, cell[1] + dy)):
                yield direction, beside, weight

    def predecessors(self, cell: Cell) -> Iterator[Edge]:
        for direction, (dx, dy) in _DIRECTIONS.items():
            if self.weight(beside := (cell[0] - dx, cell[1] - dy)) and (weight := self.weight(cell)):
                yield direction, beside, weight

    def manhattan(self, cell: Cell) -> int:
        """A heuristic: the moves to the goal if there were no walls."""
        return abs(cell[0] - self.goal[0]) + abs(cell[1] - self.goal[1])

    def euclidean(self, cell: Cell) -> float:
        """A weaker heuristic: the distance to the goal as the crow flies."""
        return math.dist(cell, self.goal)

    def label(self, cell: Cell) -> str:
        return f"({cell[0]},{cell[1]})"

    def _caption(self) -> str:
        return f"From {self.label(self.start)} to {self.label(self.goal)} in\n{self}"

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Grid({'/'.join(self.rows)!r})"


def _rows(text: object) -> tuple[str, ...]:
    if not isinstance(text, str):
        raise NotationError(f"A grid is written as text, such as 'S.#/.5G', not {quoted(text)}.")
    too_large = LimitError(f"The grid is larger than the limit of {MAX_SIDE} by {MAX_SIDE} cells.")
    if len(text) > MAX_BYTES:
        raise too_large
    lines = re.sub("[\ufeff\u200b\x1a]", "", text).replace("/", "\n").splitlines()
    table, rows = _table(lines), list[str]()
    for line, pieces in table:
        row, place = "".join(map(_symbols, pieces)), f"Row {len(rows) + 1} of the grid, {quoted(line.strip())},"
        if len(row) > MAX_SIDE or len(rows) == MAX_SIDE:
            raise too_large
        if not set(row) <= set(SYMBOLS):
            unknown = next(typed for typed in "".join(pieces) if not set(_symbols(typed)) <= set(SYMBOLS))
            raise NotationError(f"{place} has {unknown!r}. {_LEGEND}")
        if 1 < len(pieces) < len(row):
            raise NotationError(f"{place} has gaps between only some cells. Write . for floor, and weights up to 9.")
        if rows and len(row) != len(rows[0]):
            raise NotationError(f"{place} has {len(row)} cells, but row 1 has {len(rows[0])}. Write . for floor.")
        rows.append(row)
    if FLOOR not in "".join(rows) and any(re.search(r"[^\s,;]  +[^\s,;]", line) for line, _ in table):
        raise NotationError(
            "This grid seems to have spaces for floor, but a space only parts cells. Write . for floor."
        )
    return tuple(rows)


def _symbols(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).upper().translate(_SPELLINGS)  # NFKC undoes an autocorrected "..."


def _table(lines: list[str]) -> list[tuple[str, list[str]]]:
    """Each line that is a row, with its pieces. In a spreadsheet these are its cells, and a blank one is floor."""
    lines = [line for line in lines if not re.fullmatch(r'(?i)"?sep=."?', line.strip(" "))]  # Excel's first line
    for mark in (f"[{_COMMAS}]", "\t"):
        rows = [(line, re.split(mark, line)) for line in lines if line.strip() or re.search(mark, line)]
        rows = [(line, [cell.strip().strip(_QUOTES).strip() for cell in cells]) for line, cells in rows]
        if any(len(cells) > 1 for _, cells in rows) and all(len(cell) < 2 for _, cells in rows for cell in cells):
            while rows and not any(rows[-1][1]):
                rows.pop()
            width = max((x + 1 for _, cells in rows for x, cell in enumerate(cells) if cell), default=0)
            # Editors take the tabs off the end of a line, but a missing comma is a slip.
            missing = [""] * min(width, MAX_SIDE + 1) if mark == "\t" else []
            return [
                (line, [cell or FLOOR for cell in [*cells, *missing][:width]]) for line, cells in rows[: MAX_SIDE + 1]
            ]
    return [(line, pieces) for line in lines if (pieces := re.findall(rf"[^\s{_COMMAS}{_QUOTES}]+", line))]


def _only(rows: tuple[str, ...], symbol: str, what: str) -> Cell:
    cells = [(x, y) for y, row in enumerate(rows) for x, found in enumerate(row) if found == symbol]
    if len(cells) != 1:
        raise NotationError(f"A grid needs exactly one {symbol}, the {what}, but this has {len(cells)}.")
    return cells[0]
