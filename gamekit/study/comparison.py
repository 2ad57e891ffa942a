"""`Study`: variants of a game, compared on common seeds."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import CancelledError, Executor
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import pairwise
from time import monotonic
from typing import Any, Self

from gamekit.core import console
from gamekit.core import games as register
from gamekit.core.errors import SettingsError, quoted
from gamekit.core.files import FilePath, naming
from gamekit.core.measures import Measure
from gamekit.core.protocols import Game, Rules
from gamekit.core.seeding import MAX_SEED
from gamekit.core.settings import checked_bool, checked_float, checked_int, checked_name, name_key
from gamekit.study import running
from gamekit.study.define.matches import Match
from gamekit.study.define.measures import COMMON, HEADLINE, SHARE, about, checked_measures, registered
from gamekit.study.define.variants import Variant, check_count, grid, plain_value, seatings
from gamekit.study.estimate import statistics
from gamekit.study.estimate.observing import Observed, observe, sides_of
from gamekit.study.estimate.tables import Estimator
from gamekit.study.estimate.tally import Tally
from gamekit.study.play import playing
from gamekit.study.play.simulation import MAX_GAMES
from gamekit.study.present.result import StudyResult, described_measures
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
            intervals. By default, the headline measures and your own. Those in `margins` and `precision` are added.
        margins: for a measure, the largest difference that does not matter: {"win share by seat": 0.02}.
        precision: for a measure, how far its intervals may reach from their estimates. Play stops when none is wider.
        measures: your own, by name: functions from a finished game to a number, to True or False, or to None.

    >>> from gamekit import Study, tunnelz
    >>> variants = {"8 blocks": tunnelz.Rules(), "12 blocks": tunnelz.Rules(blocks=12)}
    >>> study = Study(variants, players="random", games=500, measures={"long": lambda game: len(game.history) > 20})
    >>> study.run().differences("long").verdict.tolist()
    ['differs']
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
        measures: Mapping[str, Callable[[Any], float | None] | Measure] | None = None,
        name: str = "",
    ) -> None:
        if not isinstance(variants, Mapping) or not variants:
            raise SettingsError('A study needs its variants by name, as in Study({"plain": Rules()}).')
        check_count(len(variants))
        self.name = str(name)
        self.seed = checked_int(seed, "seed", 0, MAX_SEED)
        self.rotate = checked_bool(rotate, "rotate")
        listed = {key: given if isinstance(given, Variant) else Variant(given) for key, given in variants.items()}
        of_games = {key: registered(register.of(variant.rules)) for key, variant in listed.items()}
        self._measures = COMMON | {name: measure for of_game in of_games.values() for name, measure in of_game.items()}
        own = checked_measures({} if measures is None else measures, self._measures)
        self._measures |= own
        self.margins, self.precision = self._amounts(margins, "margins"), self._amounts(precision, "precision")
        self.games = _games(games, DEFAULT_MOST_GAMES if self.precision else DEFAULT_GAMES)
        names = compare if isinstance(compare, Iterable) and not isinstance(compare, str) else [compare]
        self._asked_for = (*map(self._measure_named, () if compare is None else names), *self.margins, *self.precision)
        self.compare = tuple(dict.fromkeys((*((*HEADLINE, *own) if compare is None else ()), *self._asked_for)))
        self.variants: dict[str, Variant] = {}
        self._seatings: dict[str, list[Match]] = {}
        for key, variant in listed.items():
            with naming(f"Variant {quoted(key)}"):
                if not str(key).strip() or str(key) in self.variants:
                    raise SettingsError("Each variant needs a name of its own.")
                if variant.players is None:
                    variant = replace(variant, players=players)
                self.variants[str(key)] = variant
                self._seatings[str(key)] = seatings(str(key), variant, self.seed, self.rotate, of_games[key] | own)

    @classmethod
    def grid(cls, make_rules: Callable[..., Rules], parameters: Mapping[str, Any], **settings: Any) -> Self:
        """A study of every combination: `Study.grid(Rules, {"seats": [2, 3], "players.depth": [1, 2]})`.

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
        sizes = statistics.interim_sizes(most) if self.precision else [most]
        tallies = {name: Tally(self._matches(name, seed)) for name in self.variants}
        matches = [match for tally in tallies.values() for match in tally.seatings]
        result = partial(self._result, tallies, most, statistics.ALPHA / len(sizes))
        due = 0.0
        for start, stop in pairwise([0, *sizes]):
            spans = running.run(
                matches, range(start, stop), observe, workers=workers, executor=executor, store=store, progress=progress
            )
            with closing(spans):
                while (seeds := tallies[matches[0].variant].seeds) < stop:
                    try:
                        span, observed = next(spans)
                    except (KeyboardInterrupt, CancelledError):
                        if seeds >= 2:  # with every game that has been counted since the last result
                            yield result(exploratory=True)
                        raise
                    self._count(tallies, observed, are_first=span.start == 0)
                    if 2 <= span.stop < stop and (began := monotonic()) >= due:
                        so_far = result(exploratory=True)
                        # A large grid's tables take a while, and must not hold up the games.
                        due = began + max(_SECONDS_BETWEEN_RESULTS, 20 * (monotonic() - began))
                        yield so_far
            if stop == most or not result().imprecise:
                yield result()
                return
            yield result(exploratory=True)

    def replay(self, variant: str, game: int, seating: int = 0, *, seed: int | None = None) -> Game:
        """Any one game of the study, played again. It draws itself, and a board widget can open it."""
        matches = self._matches(checked_name(variant, self.variants, "variant"), seed)
        match = matches[checked_int(seating, "seating", 0, len(matches) - 1)]
        return playing.replay(match, checked_int(game, "The game's number", 0, MAX_GAMES))

    def _matches(self, variant: str, seed: int | None) -> list[Match]:
        seed = self.seed if seed is None else checked_int(seed, "seed", 0, MAX_SEED)
        return [replace(match, seed=seed) for match in self._seatings[variant]]

    def _measure_named(self, name: object) -> str:
        """Which columns a game's turns have is not known yet, so any name that ends in "per turn" passes."""
        columns = (
            [name.replace("_", " ").lower()] if isinstance(name, str) and name_key(name).endswith("perturn") else []
        )
        return checked_name(name, dict.fromkeys([*columns, *self._measures]), "measure")

    def _amounts(self, amounts: object, what: str) -> dict[str, float]:
        if amounts is None:
            return {}
        if not isinstance(amounts, Mapping):
            raise SettingsError(f'{what} names each measure, as in {{"ties": 0.02}}, not {quoted(amounts)}.')
        checked = {}
        for key, amount in amounts.items():
            if (name := self._measure_named(key)) in checked:
                raise SettingsError(f"{what} gives {name!r} twice, in different spellings. Keep one.")
            hint, most = (" (a share: 0.02 is 2%)", 0.5) if about(name, self._measures).is_share else ("", 1e12)
            checked[name] = checked_float(amount, f"In {what}, {name!r}{hint}", 1e-6, most)
        return checked

    def _count(self, tallies: Mapping[str, Tally], observed: list[Observed], *, are_first: bool) -> None:
        """Take in the same seeds from every match."""
        waiting, baseline = iter(observed), None
        for tally in tallies.values():
            values = tally.add([next(waiting) for _ in tally.seatings])
            if baseline is None:
                baseline = values
            else:
                tally.pair(values, baseline, self.compare)
        if are_first:  # only now is it known what this game can show
            available = dict.fromkeys(name for tally in tallies.values() for name in tally.measures())
            with naming("This game and these players do not give every measure that was asked for"):
                for name in self._asked_for:
                    checked_name(name, available, "measure")
            for caution in sorted({seen.caution for seen in observed} - {""}):
                warnings.warn(caution, stacklevel=3)

    def _result(self, tallies: Mapping[str, Tally], games: int, alpha: float, exploratory: bool = False) -> StudyResult:
        baseline, measures = next(iter(tallies.values())), dict(self._measures)
        for name in measures.keys() - {name for tally in tallies.values() for name in tally.numeric}:
            if measures[name].of_game and measures[name] == Measure(measures[name].of_game):
                measures[name] = SHARE  # a plain function that has answered only yes or no
        settings: dict[str, Any] = {
            "name": self.name,
            "seed": baseline.seatings[0].seed,
            "games": games,
            "seeds_played": baseline.seeds,
            "exploratory": exploratory,
            "rotate": self.rotate,
            "compare": list(self.compare),
            "margins": self.margins,
            "precision": self.precision,
            "versions": versions(),
            "variants": {
                name: {
                    **tally.seatings[0].settings(),
                    "seatings": [list(match.labels) for match in tally.seatings],
                    "sides": [list(side) for side in sides_of(tally.seatings[0].rules)],
                    "parameters": {str(k): plain_value(v) for k, v in self.variants[name].parameters.items()},
                }
                for name, tally in tallies.items()
            },
        }
        settings |= described_measures(measures, settings)
        tables = Estimator(tallies, measures, self.margins, alpha).tables()
        return StudyResult(settings, tables, partial(self.replay, seed=settings["seed"]))


def _games(games: int | None, default: int) -> int:
    return default if games is None else checked_int(games, "games", 2, MAX_GAMES)
