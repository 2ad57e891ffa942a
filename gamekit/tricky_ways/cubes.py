"""A cube, the poses it can take, and what it does to a marble."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

from gamekit.core.errors import NotationError, SettingsError, quoted
from gamekit.tricky_ways.frame import SIDES

Level = Literal["top", "tunnel"]

POINTS = {"tower": 1, "groove": 1, "tunnel": 2, "funnel": 2}
"""What each function scores in the rulebook. The funnel is the change of level."""


class Pose(NamedTuple):
    """Quarter turns clockwise, seen from above, and whether the cube is upside down."""

    turns: int
    flipped: bool = False

    @classmethod
    def parse(cls, text: object) -> Self:
        if isinstance(text, cls) and text in POSES:
            return text
        if not (found := re.fullmatch(r"([0-3])\s*(f?)", str(text).strip().lower())):
            raise NotationError(
                f"{quoted(text)} is not a pose. A pose is 0 to 3 quarter turns, then f if the cube is upside down."
            )
        return cls(int(found[1]), bool(found[2]))

    def __str__(self) -> str:
        return f"{self.turns}{'f' if self.flipped else ''}"

    def moved(self, side: str) -> str:
        """Where the side that faces `side` in pose 0 faces now. Flipping swaps east and west."""
        number = SIDES.index(side)
        return SIDES[((-number if self.flipped else number) + self.turns) % 4]


POSES = tuple(Pose(turns, flipped) for flipped in (False, True) for turns in range(4))
"""Version 1 has only the first four."""


class Passage(NamedTuple):
    """One way through a cube: its kind (groove, tunnel or funnel), and where the marble comes out."""

    kind: str
    exit: str
    level: Level


@dataclass(frozen=True)
class Cube:
    """A cube in pose 0. Each groove and tunnel joins two sides; `funnel` is the side of the funnel's mouth."""

    letter: str
    grooves: tuple[tuple[str, str], ...] = ()
    tunnels: tuple[tuple[str, str], ...] = ()
    funnel: str | None = None

    def __post_init__(self) -> None:
        # With one passage to an opening, two ways can never merge, so a marble can never run into a loop.
        top = [side for groove in self.grooves for side in groove]
        inside = [side for tunnel in self.tunnels for side in tunnel] + ([self.funnel] if self.funnel else [])
        for what, openings in (("grooves", top), ("tunnels and funnel", inside)):
            for side in SIDES:
                if openings.count(side) > 1:
                    raise SettingsError(
                        f"Side {side} is used twice by the {what}. Where ways fork or merge, a marble has no certain "
                        "way and could circle for ever, so each side may have one opening on top and one inside."
                    )

    def passage(self, pose: Pose, side: str, level: Level) -> Passage | None:
        """What a marble does that arrives at `side` of this cube. None is a dead end."""
        return self.passages.get((pose, side, level))

    @cached_property
    def passages(self) -> dict[tuple[Pose, str, Level], Passage]:
        passages: dict[tuple[Pose, str, Level], Passage] = {}
        for pose in POSES:
            for ends in self.tunnels:
                for entry, exit in (ends, ends[::-1]):
                    passages[pose, pose.moved(entry), "tunnel"] = Passage("tunnel", pose.moved(exit), "tunnel")
            if not pose.flipped:
                for ends in self.grooves:
                    for entry, exit in (ends, ends[::-1]):
                        passages[pose, pose.moved(entry), "top"] = Passage("groove", pose.moved(exit), "top")
            elif self.funnel:
                for entry in SIDES:
                    passages[pose, entry, "top"] = Passage("funnel", pose.moved(self.funnel), "tunnel")
        return passages
