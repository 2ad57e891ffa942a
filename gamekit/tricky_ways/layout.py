"""Which cube stands where, and its text: `D1 B2 H0/E3 . C1/A2 G0 F0`."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from gamekit.core import files
from gamekit.core.errors import NotationError, quoted
from gamekit.tricky_ways.cubes import Pose

_EXAMPLE = "A board looks like 'D1 B2 H0/E3 . C1/A2 G0 F0'."


class Piece(NamedTuple):
    """A cube as it stands on the board."""

    letter: str
    pose: Pose

    def __str__(self) -> str:
        return f"{self.letter}{self.pose}"


Layout = tuple[Piece | None, ...]
"""What stands in each of `frame.CELLS`. None is the empty cell."""


def format_layout(layout: Layout) -> str:
    return "/".join(" ".join(str(piece or ".") for piece in layout[first : first + 3]) for first in (0, 3, 6))


def parse_layout(text: object, letters: Collection[str], version: int = 2) -> Layout:
    """Read three rows, on one line or on three, with each of `letters` once."""
    if not isinstance(text, str):
        raise NotationError(f"{quoted(text)} is not the text of a board. {_EXAMPLE}")
    return _parse_layout(text, tuple(letters), version)


@lru_cache(maxsize=64)  # a simulation reads the same start for each game
def _parse_layout(text: str, letters: tuple[str, ...], version: int) -> Layout:
    rows = [(number, row) for number, line in files.lines(text) for row in line.split("/") if row.strip()]
    if len(rows) != 3:
        raise NotationError(f"A board has three rows, parted by / or on three lines, not {len(rows)}. {_EXAMPLE}")
    layout: list[Piece | None] = []
    for number, row in rows:
        with files.naming(f"Line {number}, row {quoted(row.strip())}"):
            words = row.replace(",", " ").split()
            if len(words) != 3:
                raise NotationError(f"A row has three cells, with spaces between them, not {len(words)}. {_EXAMPLE}")
            layout += [_piece(word, letters) for word in words]

    found = [piece.letter for piece in layout if piece]
    faults = [f"{letter} is missing" for letter in letters if letter not in found]
    faults += [f"{letter} stands {found.count(letter)} times" for letter in letters if found.count(letter) > 1]
    if faults:
        raise NotationError(f"A board has each cube once and one empty cell, but {', '.join(faults)}.")
    if version == 1 and (flipped := [str(piece) for piece in layout if piece and piece.pose.flipped]):
        raise NotationError(f"No cube is upside down in Version 1, so {flipped[0]} needs version=2.")
    return tuple(layout)


def _piece(word: str, letters: Collection[str]) -> Piece | None:
    if word == ".":
        return None
    if not re.fullmatch(r"[A-Za-z]\d.*", word):
        raise NotationError(f"{quoted(word)} is neither a cube with its pose, such as A0 or G2f, nor '.' for empty.")
    if word[0].upper() not in letters:
        raise NotationError(f"There is no cube {word[0].upper()}. This set has {', '.join(letters)}.")
    return Piece(word[0].upper(), Pose.parse(word[1:]))
