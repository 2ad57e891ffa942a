"""`Study`: variants of a game, compared on common seeds."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic
from typing import Any, Self

from gamekit.core import console
from gamekit.core.errors import SettingsError, quoted
from gamekit.core.files import FilePath, naming
from gamekit.core.protocols import Game, Rules
from gamekit.core.seeding import MAX_SEED
from gamekit.core.settings import checked_bool, checked_float, checked_int, checked_name
from gamekit.study import running
from gamekit.study.define.matches import Match
from gamekit.study.define.measures import HEADLINE, measure, proper_name
from gamekit.study.define.variants import Variant, check_count, grid, plain_value, seatings
from gamekit.study.estimate import statistics
from gamekit.study.estimate.observing import Observed, observe, sides_of
from gamekit.study.estimate.tables import tables
from gamekit.study.estimate.tally import Tally
from gamekit.study.play.simulation import MAX_GAMES
from gamekit.study.present.result import StudyResult
from gamekit.study.store import versions

DEFAULT_GAMES = 2_000
DEFAULT_MOST_GAMES = 1_000_000

_SECONDS_BETWEEN_RESULTS = 0.3


class Study:
    """Variants of a game, compared on common seeds. Every setting is checked at once, and `run` plays the games.

    Args:
        variants: rules by name, or a `Variant` where the players differ too. The first is the baseline.
        players: one player, a list of them, or a dict of labels and players. Fewer players than seats repeat.
        games: the number of seeds. Each gives one game for every variant and seating. With `precision`, it is the
            most to play. By default 2,000, or with `precision` 1,000,000.
        rotate: whether mixed players move through the seats. If not, seat and skill cannot be told apart.
        compare: the measures whose differences from the baseline get a verdict. The fewer, the narrower the
            intervals. By default, the headline measures. Those in `margins` and `precision` are added.
        margins: for a measure, the largest difference that does not matter: {"win share by seat": 0.02}.
        precision: for a measure, how far its intervals may reach from their estimates. Play stops when none is wider.
    """

    def __init__(
        self,
        variants: Mapping[str, Rules | Variant],
        *,
        players: object = None,
        games: int | None = None,
        seed: int = 0,
        rotate: bool = True,
        compare: Iterable[str] | None = None,
        margins: Mapping[str, float] | None = None,
        precision: Mapping[str, float] | None = None,
        name: str = "",
    ) -> None:
        if not isinstance(variants, Mapping) or not variants:
            raise SettingsError('A study needs its variants by name, as in Study({"plain": Rules()}).')
        check_count(len(variants))
        self.name = str(name)
        self.seed = checked_int(seed, "seed", 0, MAX_SEED)
        self.rotate = checked_bool(rotate, "rotate")
        self.margins, self.precision = _amounts(margins, "margins"), _amounts(precision, "precision")
        self.games = _games(games, DEFAULT_MOST_GAMES if self.precision else DEFAULT_GAMES)
        self._asked_for = (*_names(compare), *self.margins, *self.precision)
        self.compare = tuple(dict.fromkeys((*(HEADLINE if compare is None else ()), *self._asked_for)))
        self.variants: dict[str, Variant] = {}
        self._seatings: dict[str, list[Match]] = {}
        for key, given in variants.items():
            with naming(f"Variant {quoted(key)}"):
                if not str(key).strip() or str(key) in self.variants:
                    raise SettingsError("Each variant needs a name of its own.")
                variant = given if isinstance(given, Variant) else Variant(given)
                if variant.players is None:
                    variant = replace(variant, players=players)
                self.variants[str(key)] = variant
                self._seatings[str(key)] = seatings(str(key), variant, self.seed, self.rotate)

    @classmethod
    def grid(cls, make_rules: Callable[..., Rules], parameters: Mapping[str, Any], **settings: Any) -> Self:
        """A study of every combination: `Study.grid(Rules, {"start": "random", "penalties.jump": [1, 2, 3]})`.

        A list holds the values to try, and anything else is the same in all variants. A dot reaches inside a setting.
        `players` may be a parameter too. The first combination is the baseline. `settings` are those of `Study`.
        """
        return cls(grid(make_rules, parameters), **settings)

    def __repr__(self) -> str:
        return f"<Study of {', '.join(map(repr, self.variants))}; {self.games:,} seeds; seed {self.seed}>"

    def run(
        self,
        *,
        games: int | None = None,
        seed: int | None = None,
        workers: int | None = None,
        executor: Executor | None = None,
        store: FilePath | None = None,
        progress: bool = True,
    ) -> StudyResult:
        """Play the games. An interrupt ends the run and gives the result so far, marked exploratory.

        `games` and `seed` replace the study's own. `workers` and `executor` are as for `simulate`, and `store` is a
        folder that keeps every game, so that running again resumes: none of these three changes the result.
        """
        latest = None
        results = self.watch(games=games, seed=seed, workers=workers, executor=executor, store=store, progress=progress)
        try:
            with closing(results):
                for result in results:
                    latest = result
        except KeyboardInterrupt:
            if latest is None:
                raise
            console.tell(f"Stopped by hand after {latest.seeds:,} seeds. The result is marked exploratory.")
        assert latest is not None
        return latest

    def watch(
        self,
        *,
        games: int | None = None,
        seed: int | None = None,
        workers: int | None = None,
        executor: Executor | None = None,
        store: FilePath | None = None,
        progress: bool = True,
    ) -> Generator[StudyResult, None, None]:
        """As `run`, but yield the result so far every now and then. Close the generator to cancel.

        All results but the last are exploratory: whoever stops because of what they see bends the intervals.
        """
        most = _games(games, self.games)
        looks = statistics.looks(most) if self.precision else [most]
        tallies = {name: Tally(self._matches(name, seed)) for name in self.variants}
        matches = [match for tally in tallies.values() for match in tally.seatings]
        run = _Run(self, most, matches[0].seed, statistics.ALPHA / len(looks), tallies)
        due = 0.0
        for start, stop in zip([0, *looks], looks, strict=False):
            spans = running.run(
                matches, range(start, stop), observe, workers=workers, executor=executor, store=store, progress=progress
            )
            with closing(spans):
                for span, observed in spans:
                    run.add(observed)
                    if span.start == 0:
                        self._check_measures(run.measures())
                        for caution in sorted({seen.caution for seen in observed} - {""}):
                            warnings.warn(caution, stacklevel=2)
                    if 2 <= span.stop < stop and (began := monotonic()) >= due:
                        so_far = run.result(exploratory=True)
                        # A large grid's tables take a while, and must not hold up the games.
                        due = began + max(_SECONDS_BETWEEN_RESULTS, 20 * (monotonic() - began))
                        yield so_far
            if stop == most or not run.result().imprecise:
                yield run.result()
                return
            yield run.result(exploratory=True)

    def replay(self, variant: str, game: int, seating: int = 0, *, seed: int | None = None) -> Game:
        """Any one game of the study, played again. It draws itself, and a board widget can open it."""
        matches = self._matches(checked_name(variant, self.variants, "variant"), seed)
        match = matches[checked_int(seating, "seating", 0, len(matches) - 1)]
        return match.replay(checked_int(game, "The game's number", 0, MAX_GAMES))

    def _matches(self, variant: str, seed: int | None) -> list[Match]:
        matches = self._seatings[variant]
        return (
            matches
            if seed is None
            else [replace(match, seed=checked_int(seed, "seed", 0, MAX_SEED)) for match in matches]
        )

    def _check_measures(self, available: Iterable[str]) -> None:
        """What a game can show is known only from its first games."""
        for name in self._asked_for:
            with naming("This game and these players do not give every measure that was asked for"):
                proper_name(name, available)


@dataclass
class _Run:
    """A study under way."""

    study: Study
    games: int
    seed: int
    alpha: float
    tallies: dict[str, Tally]

    def add(self, observed: list[Observed]) -> None:
        """Take in the same seeds from every match."""
        waiting, baseline = iter(observed), None
        for tally in self.tallies.values():
            values = tally.add([next(waiting) for _ in tally.seatings])
            if baseline is None:
                baseline = values
            else:
                tally.pair(values, baseline, self.study.compare)

    def measures(self) -> list[str]:
        return list(dict.fromkeys(name for tally in self.tallies.values() for name in tally.measures()))

    def result(self, *, exploratory: bool = False) -> StudyResult:
        study = self.study
        settings = {
            "name": study.name,
            "seed": self.seed,
            "games": self.games,
            "seeds_played": next(iter(self.tallies.values())).seeds,
            "exploratory": exploratory,
            "rotate": study.rotate,
            "compare": list(study.compare),
            "margins": study.margins,
            "precision": study.precision,
            "versions": versions(),
            "variants": {
                name: {
                    **tally.seatings[0].settings(),
                    "seatings": [list(match.labels) for match in tally.seatings],
                    "sides": [list(side) for side in sides_of(tally.seatings[0].rules)],
                    "parameters": {str(k): plain_value(v) for k, v in study.variants[name].parameters.items()},
                }
                for name, tally in self.tallies.items()
            },
        }
        return StudyResult(
            settings, tables(self.tallies, study.margins, self.alpha), partial(study.replay, seed=self.seed)
        )


def _games(games: int | None, default: int) -> int:
    return default if games is None else checked_int(games, "games", 2, MAX_GAMES)


def _names(measures: object) -> list[str]:
    if measures is None:
        return []
    if isinstance(measures, Iterable) and not isinstance(measures, str):
        return [proper_name(name) for name in measures]
    return [proper_name(measures)]


def _amounts(amounts: object, what: str) -> dict[str, float]:
    if amounts is None:
        return {}
    if not isinstance(amounts, Mapping):
        raise SettingsError(f'{what} names each measure, as in {{"score": 0.5, "ties": 0.02}}, not {quoted(amounts)}.')
    checked = {}
    for key, amount in amounts.items():
        if (name := proper_name(key)) in checked:
            raise SettingsError(f"{what} gives {name!r} twice, in different spellings. Keep one.")
        if measure(name).is_share:
            checked[name] = checked_float(amount, f"In {what}, {name!r} (a share: 0.02 is 2%)", 1e-6, 0.5)
        else:
            checked[name] = checked_float(amount, f"In {what}, {name!r}", 1e-6, 1e12)
    return checked
