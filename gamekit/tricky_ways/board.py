"""The cubes in the frame: the three ways to change them, and how a marble runs through them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from gamekit.core import files
from gamekit.core.display import Drawn
from gamekit.core.errors import IllegalMoveError
from gamekit.core.seeding import random_below
from gamekit.core.settings import checked_int
from gamekit.core.words import counted
from gamekit.tricky_ways.cube_set import CubeSet, CubeSetLike
from gamekit.tricky_ways.cubes import POINTS, POSES, Level, Pose
from gamekit.tricky_ways.frame import BEYOND, CELLS, GOALS, NEIGHBOURS, OPPOSITE, SIDE_NAMES, cell_named, side_named
from gamekit.tricky_ways.layout import Layout, Piece, format_layout, parse_layout
from gamekit.tricky_ways.turn import Modification

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True, repr=False)
class Board(Drawn):
    """Eight cubes and one empty cell. Make one with `Board.parse`."""

    layout: Layout
    cubes: CubeSet = field(hash=False)

    @classmethod
    def parse(cls, text: str, cubes: CubeSetLike = None) -> Board:
        """Read a board such as `D1 B2 H0/E3 . C1/A2 G0 F0`: rows from north to south, `.` for the empty cell."""
        cube_set = CubeSet.load(cubes)
        return cls(parse_layout(text, cube_set.by_letter), cube_set)

    @classmethod
    def load(cls, path: files.FilePath, cubes: CubeSetLike = None) -> Board:
        """Read a board from a text file."""
        text, cube_set = files.read_text(path), CubeSet.load(cubes)
        with files.naming(path):
            return cls.parse(text, cube_set)

    @classmethod
    def random(cls, rng: np.random.Generator, *, version: int = 1, cubes: CubeSetLike = None) -> Board:
        """Any board of that version, each as likely as any other."""
        cube_set, poses = CubeSet.load(cubes), 4 * checked_int(version, "version", 1, 2)
        layout: list[Piece | None] = [Piece(cube.letter, POSES[random_below(rng, poses)]) for cube in cube_set.cubes]
        layout.append(None)
        for last in range(8, 0, -1):  # shuffled by hand, so that the kernel can draw the same board
            other = random_below(rng, last + 1)
            layout[last], layout[other] = layout[other], layout[last]
        return cls(tuple(layout), cube_set)

    def __str__(self) -> str:
        return format_layout(self.layout)

    def __repr__(self) -> str:
        cubes = "" if self.cubes == CubeSet.load() else f", cubes={self.cubes!r}"
        return f"Board.parse({str(self)!r}{cubes})"

    def __getitem__(self, cell: str) -> Piece | None:
        """The cube that stands at `cell`, with its pose."""
        return self.layout[CELLS.index(cell_named(cell))]

    @property
    def empty(self) -> str:
        """The empty cell, where the tower will stand."""
        return CELLS[self.layout.index(None)]

    def slide(self, cell: str) -> Board:
        """Push the cube at `cell` into the empty cell."""
        piece = self._piece_at(cell)
        if cell_named(cell) not in NEIGHBOURS[self.empty]:
            raise IllegalMoveError(
                f"The cube at {cell} cannot slide: it shares no side with the empty cell {self.empty}. It can jump."
            )
        return self._with({self.empty: piece, cell_named(cell): None})

    def rotate(self, cell: str, pose: Pose | str | int) -> Board:
        """Turn or flip the cube at `cell` where it stands."""
        piece, pose = self._piece_at(cell), Pose.parse(pose)
        if pose == piece.pose:
            raise IllegalMoveError(
                f"A rotation must change the pose, and the cube at {cell} is in pose {pose} already."
            )
        return self._with({cell_named(cell): Piece(piece.letter, pose)})

    def jump(self, cell: str, pose: Pose | str | int) -> Board:
        """Lift the cube at `cell` into the empty cell, in any pose."""
        return self._with({self.empty: Piece(self._piece_at(cell).letter, Pose.parse(pose)), cell_named(cell): None})

    def modified(self, modification: Modification) -> Board:
        kind, cell, pose = modification.kind, modification.cell, modification.pose
        if pose is None:
            return self.slide(cell)
        return self.rotate(cell, pose) if kind == "rotate" else self.jump(cell, pose)

    def roll(self, side: str) -> Roll:
        """Stand the tower in the empty cell, and follow the marble that leaves it by `side`."""
        level: Level = "top"
        way = [Function("tower", self.empty, None, side_named(side))]
        while (place := BEYOND[way[-1].cell, way[-1].exit]) not in GOALS:
            entry, piece = OPPOSITE[way[-1].exit], self[place]
            if piece is None:
                return Roll(self, tuple(way), None, f"it runs into the tower at {place}")
            passage = self.cubes.by_letter[piece.letter].passage(piece.pose, entry, level)
            if passage is None:
                lacking = "groove" if level == "top" else "tunnel"
                return Roll(self, tuple(way), None, f"{piece} at {place} has no {lacking} to the {SIDE_NAMES[entry]}")
            way.append(Function(passage.kind, place, entry, passage.exit))
            level = passage.level
        return Roll(self, tuple(way), place)

    def _piece_at(self, cell: str) -> Piece:
        if (piece := self[cell]) is None:
            raise IllegalMoveError(f"{cell} is the empty cell. Choose a cell that holds a cube.")
        return piece

    def _with(self, changes: dict[str, Piece | None]) -> Board:
        return Board(
            tuple(changes.get(cell, piece) for cell, piece in zip(CELLS, self.layout, strict=True)), self.cubes
        )


class Function(NamedTuple):
    """One scoring part of a way: the tower, or one pass through a groove, tunnel or funnel."""

    kind: str
    cell: str
    entry: str | None
    exit: str

    @property
    def points(self) -> int:
        return POINTS[self.kind]


@dataclass(frozen=True, repr=False)
class Roll(Drawn):
    """The way that a marble takes. At a dead end `goal` is None, and `dead_end` says what stopped it."""

    board: Board
    functions: tuple[Function, ...]
    goal: str | None
    dead_end: str | None = None

    @property
    def side(self) -> str:
        return self.functions[0].exit

    @property
    def points(self) -> int:
        return sum(function.points for function in self.functions)

    def __str__(self) -> str:
        way = ", ".join(f"{function.kind} {function.cell}" for function in self.functions)
        end = f"into goal {self.goal}" if self.goal else f"to a dead end ({self.dead_end})"
        return f"{counted(self.points, 'point')} {end}: {way}"

    def __repr__(self) -> str:
        return f"{self.board!r}.roll({self.side!r})"

    def _caption(self) -> str:
        return f"{self.board}, rolled {SIDE_NAMES[self.side]}\n{self}"
