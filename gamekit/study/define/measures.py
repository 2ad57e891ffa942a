"""The measures of a study: those of every game, those that a game registers, and a user's own."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

from gamekit.core.errors import SettingsError, quoted
from gamekit.core.games import RegisteredGame
from gamekit.core.measures import Measure as Measure
from gamekit.core.settings import name_key


class Key(NamedTuple):
    """One figure of a variant: a measure, the seat, player or thing that it is about, and the turn if it has one."""

    measure: str
    subject: str = ""
    turn: int = 0


SHARE = Measure(unit="of games", floor=0, ceiling=1)
_share = partial(Measure, unit="of games", floor=0, ceiling=1)

COMMON = {
    "score": Measure(unit="points"),
    "score by seat": Measure(unit="points", needs_equal_seats=True),
    "score by player": Measure(unit="points"),
    "score lead": Measure(unit="points"),
    "win share by seat": _share(needs_equal_seats=True),
    "win share by player": _share(unit="of games, for each seat held", needs_equal_seats=True),
    "win share lead": _share(floor=-1, needs_equal_seats=True),
    "seat gap": _share(
        note="The seat gap is the best seat's win share minus the worst's. Luck alone puts its estimate above 0: "
        "only an interval that excludes 0 shows an unfair game.",
    ),
    "skill reward": _share(
        note="The skill reward is the win share of the player who did best, in the baseline if the two are compared. "
        "Luck alone picks one of equal players: only an interval above its share of the seats shows skill.",
        needs_equal_seats=True,
    ),
    "ties": SHARE,
    "draws": SHARE,
    "winning margin": Measure(unit="points", floor=0),
    "lead changes": Measure(unit="per game", floor=0),
    "comebacks": SHARE,
    "game length": Measure(unit="turns", floor=0),
    "running score": Measure(unit="points", needs_equal_seats=True),
    "running lead": Measure(unit="points above the table's mean", needs_equal_seats=True),
}

HEADLINE = (
    *("score", "win share by seat", "win share by player", "seat gap", "skill reward", "ties", "draws"),
    *("winning margin", "lead changes", "comebacks", "game length"),
)
"""What a study compares with the baseline, unless it is told otherwise."""


def checked_measures(given: object, taken: Iterable[str]) -> dict[str, Measure]:
    """A game's or a user's measures, each as a `Measure`. None may have a name that is `taken`."""
    if not isinstance(given, Mapping):
        raise SettingsError(f'Give measures by name, as in {{"short": lambda game: …}}, not {quoted(given)}.')
    keys = {"", *map(name_key, taken)}
    for name, measure in given.items():
        if not isinstance(name, str) or name_key(name) in keys:
            raise SettingsError(f"A measure needs a name that no other has, not {quoted(name)}.")
        if not (callable(measure) or isinstance(measure, Measure)):
            raise SettingsError(f"The measure {name!r} must be a function of a finished game, not {quoted(measure)}.")
        keys.add(name_key(name))
    return {name: measure if isinstance(measure, Measure) else Measure(measure) for name, measure in given.items()}


def registered(game: RegisteredGame) -> dict[str, Measure]:
    return checked_measures(game.load("measures") or {}, COMMON)


def about(name: str, measures: Mapping[str, Measure]) -> Measure:
    """Any other name is `… per turn`, from a column of the turns that its game does not describe."""
    return measures.get(name) or Measure(unit="points" if name == "score per turn" else name.removesuffix(" per turn"))
