"""The measures of a study: their names, their units, and what a reader must know about them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from gamekit.core.settings import checked_name, name_key


class Key(NamedTuple):
    """One figure of a variant: a measure, the seat, player or goal that it is about, and the turn if it has one."""

    measure: str
    subject: str = ""
    turn: int = 0


@dataclass(frozen=True)
class Measure:
    unit: str
    floor: float = -math.inf
    ceiling: float = math.inf
    note: str = ""
    needs_equal_seats: bool = False
    """Whether it means something else at a table of another size."""

    @property
    def is_share(self) -> bool:
        return self.ceiling == 1

    def text(self, value: float, *, signed: bool = False, precision: float = 0.0) -> str:
        """A value for a reader, with enough decimals to show a step of `precision`."""
        scale, decimals, suffix = (100, 1, "%") if self.is_share else (1, 2, "")
        if precision > 0:
            decimals = min(max(decimals, math.ceil(-math.log10(precision * scale))), 8)
        return f"{value * scale:{'+' if signed else ''}z,.{decimals}f}{suffix}"


_HABITS = "Without penalties, the mix of slides, rotations and jumps mostly shows the solver's habits."

MEASURES = {
    "score": Measure("points"),
    "score by seat": Measure("points", needs_equal_seats=True),
    "score by player": Measure("points"),
    "score lead": Measure("points"),
    "win share by seat": Measure("of games", 0, 1, needs_equal_seats=True),
    "win share by player": Measure("of games, for each seat held", 0, 1, needs_equal_seats=True),
    "win share lead": Measure("of games", -1, 1, needs_equal_seats=True),
    "seat gap": Measure(
        "of games",
        0,
        1,
        "The seat gap is the best seat's win share minus the worst's. Luck alone puts its estimate above 0: "
        "only an interval that excludes 0 shows an unfair game.",
    ),
    "skill reward": Measure(
        "of games",
        0,
        1,
        "The skill reward is the win share of the player who did best, in the baseline if the two are compared. "
        "Luck alone picks one of equal players: only an interval above its share of the seats shows skill.",
        needs_equal_seats=True,
    ),
    "ties": Measure("of games", 0, 1),
    "draws": Measure("of games", 0, 1),
    "winning margin": Measure("points", 0),
    "lead changes": Measure("per game", 0),
    "comebacks": Measure("of games", 0, 1),
    "game length": Measure("turns", 0),
    "running score": Measure("points", needs_equal_seats=True),
    "running lead": Measure("points above the table's mean", needs_equal_seats=True),
    # The rest come from the columns that a game adds to its turns.
    "points per turn": Measure("points"),
    "penalty per turn": Measure("points", 0),
    "time cost per turn": Measure("points", 0),
    "score per turn": Measure("points"),
    "seconds per turn": Measure("seconds", 0),
    "slides per turn": Measure("slides", 0, note=_HABITS),
    "rotations per turn": Measure("rotations", 0, note=_HABITS),
    "jumps per turn": Measure("jumps", 0, note=_HABITS),
    "modification mix": Measure("of modifications", 0, 1, _HABITS),
    "stalled per turn": Measure("of turns", 0, 1),
    "joker per turn": Measure("of turns", 0, 1),
    "joker turn bonus": Measure(
        "points",
        note="The joker turn bonus is not the joker's worth, since players choose when to spend it. For its worth, "
        "seat a player that never spends it against one that does, and read the score lead.",
    ),
    "points by turn": Measure("points"),
    "goal order": Measure("turn of the round", 1),
    "goal points": Measure("points"),
}

HEADLINE = (
    "score",
    "win share by seat",
    "win share by player",
    "seat gap",
    "skill reward",
    "ties",
    "draws",
    "winning margin",
    "lead changes",
    "comebacks",
    "game length",
)
"""What a study compares with the baseline, unless it is told otherwise."""


def measure(name: str) -> Measure:
    """Any other name is `… per turn`, from a column of some other game."""
    return MEASURES.get(name) or Measure(name.removesuffix(" per turn"))


def proper_name(name: object, known: Iterable[str] | None = None) -> str:
    """The measure that `name` spells. Before any game is played, a game's own columns are not `known`."""
    if known is None and isinstance(name, str) and name_key(name).endswith("perturn"):
        known = dict.fromkeys([name.replace("_", " ").lower(), *MEASURES])
    return checked_name(name, MEASURES if known is None else known, "measure")
