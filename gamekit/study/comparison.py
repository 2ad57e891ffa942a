"""`Study`: variants of a game, compared on common seeds."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import CancelledError, Executor
from contextlib import closing
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any, Self

import pandas as pd

from gamekit.core import console
from gamekit.core import games as register
from gamekit.core.errors import SettingsError, quoted
from gamekit.core.files import FilePath, naming
from gamekit.core.measures import Measure
from gamekit.core.protocols import Game, Rules
from gamekit.core.seeding import MAX_SEED
from gamekit.core.settings import checked_bool, checked_float, checked_int, checked_name, known_keys, name_key
from gamekit.study import running
from gamekit.study.define import panels
from gamekit.study.define.matches import Match
from gamekit.study.define.measures import COMMON, HEADLINE, SHARE, about, checked_measures, registered
from gamekit.study.define.variants import Variant, check_count, grid, plain_value, seatings
from gamekit.study.estimate import statistics
from gamekit.study.estimate.observing import Observed, observe, sides_of
from gamekit.study.estimate.tables import Estimator
from gamekit.study.estimate.tally import SKILL, Tally
from gamekit.study.play import playing
from gamekit.study.play.simulation import MAX_GAMES, simulated
from gamekit.study.present import answers
from gamekit.study.present.result import StudyResult
from gamekit.study.present.result_tables import described_measures
from gamekit.study.store import versions

DEFAULT_GAMES = 2_000
DEFAULT_MOST_GAMES = 1_000_000

_SECONDS_BETWEEN_RESULTS = 0.3
_FIRST_SEEDS = 128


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
        within: a parameter of the grid, or several. Variants that agree in them are a group, with its own baseline.
        panel: in place of `players`, members who each play every variant, against their own baseline. It is "standard"
            for the game's own panel, a list, or a dict by label. A member is what `players` could be.
        member_games: fewer seeds for slow members: {"planner": 200}. `run(games=…)` scales them in proportion.
        rank: picks the variant with the best worst case over the panel, and confirms it on fresh seeds. It has the
            arguments of `StudyResult.ranking`: {"minimise": "seat gap", "at_most": {"ties": 0.3}}.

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
        within: str | Iterable[str] | None = None,
        panel: object = None,
        member_games: Mapping[str, int] | None = None,
        rank: str | Mapping[str, Any] | None = None,
    ) -> None:
        if not isinstance(variants, Mapping) or not variants:
            raise SettingsError('A study needs its variants by name, as in Study({"plain": Rules()}).')
        check_count(len(variants))
        self.name = str(name)
        self.seed = checked_int(seed, "seed", 0, MAX_SEED)
        self.rotate = checked_bool(rotate, "rotate")
        listed = {key: given if isinstance(given, Variant) else Variant(given) for key, given in variants.items()}
        of_games = [registered(register.of(variant.rules)) for variant in listed.values()]
        self._measures = COMMON | {name: measure for of_game in of_games for name, measure in of_game.items()}
        own = checked_measures({} if measures is None else measures, self._measures)
        self._measures |= own
        self.margins, self.precision = self._amounts(margins, "margins"), self._amounts(precision, "precision")
        self.games = _games(games, DEFAULT_MOST_GAMES if self.precision else DEFAULT_GAMES)
        for key in listed:
            if not str(key).strip() or [*map(str, listed)].count(str(key)) > 1:
                raise SettingsError(f"Variant {quoted(key)}: Each variant needs a name of its own.")
        self.variants = {
            str(key): variant if variant.players is not None else replace(variant, players=players)
            for key, variant in listed.items()
        }
        own_variants = self.variants
        with naming("In panel"):
            members = {} if panel is None else panels.members(next(iter(listed.values())).rules, panel)
        with naming("In member_games"):
            self.panel = dict.fromkeys(members, self.games) | self._member_games(member_games, members)
            """The number of seeds for each member."""
        if members:
            self.variants = panels.crossed(self.variants, members)
        self._seatings: dict[str, list[Match]] = {}
        for key, variant in self.variants.items():
            with naming(f"Variant {quoted(key)}"):
                taken = registered(register.of(variant.rules)) | own
                self._seatings[key] = seatings(key, variant, self.seed, self.rotate, taken)
        with naming("In rank"):
            describe = partial(about, measures=self._measures)
            self.rank = {} if rank is None else panels.checked_rank(rank, self._measure_named, describe)
        names = compare if isinstance(compare, Iterable) and not isinstance(compare, str) else [compare]
        self._asked_for = (*map(self._measure_named, () if compare is None else names), *self.margins, *self.precision)
        self._asked_for += tuple(panels.ranked_measures(self.rank))
        self.compare = tuple(dict.fromkeys((*((*HEADLINE, *own) if compare is None else ()), *self._asked_for)))
        with naming("In within"):
            self.within = panels.checked_within(within, own_variants)
        self._parameters = {
            key: {str(name): plain_value(value) for name, value in variant.parameters.items()}
            for key, variant in self.variants.items()
        }
        self._baselines = panels.baselines(self._parameters, self.within, has_panel=bool(members))

    @classmethod
    def grid(cls, make_rules: Callable[..., Rules], parameters: Mapping[str, Any], **settings: Any) -> Self:
        """A study of every combination: `Study.grid(Rules, {"seats": [2, 3], "players.depth": [1, 2]})`.

        A list holds the values to try, and anything else is the same in all variants. A dot reaches inside a setting.
        A value that is itself a list is nested: [[2, 1]]. `players` may be a parameter too. The first combination is
        the baseline, or with `within` the first of each group. `settings` are those of `Study`.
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
        looks = statistics.interim_sizes(most) if self.precision else [most]
        tallies = {name: Tally(self._matches(name, seed)) for name in self.variants}
        parts = [[match for name in names for match in tallies[name].seatings] for names in self._by_member(tallies)]
        run = partial(running.run, workers=workers, executor=executor, store=store, progress=progress, parts=parts)
        result = partial(self._result, tallies, most, statistics.ALPHA / len(looks))
        so_far = partial(result, exploratory=True)
        if self.panel:  # a little of each member first, so that mistakes show early and every result has them all
            stops = {name: min(_FIRST_SEEDS, self._most(name, most)) for name in tallies}
            yield from self._play(tallies, stops, run, so_far)
        going = set(tallies)
        for look in looks:
            stops = {name: min(look, self._most(name, most)) for name in tallies if name in going}
            yield from self._play(tallies, stops, run, so_far)
            found = result()
            # A group stops as a whole, since its variants are paired seed by seed.
            groups = {self._baselines[name] for measure in self.precision for name in found.too_wide(measure)}
            going = {n for n in tallies if self._baselines[n] in groups and tallies[n].seeds < self._most(n, most)}
            if not going:
                break
            yield so_far()
        if self.rank and (picked := answers.to_confirm(found)):
            unconfirmed, fresh = so_far(), {name: Tally(tallies[name].seatings) for name in picked}
            stops = {name: tallies[name].seeds for name in picked}
            yield from self._play(fresh, stops, run, lambda: unconfirmed, first=found.seeds)
            found.confirmation = self._result(fresh, most, statistics.ALPHA, first=found.seeds)
        yield found

    def _play(
        self,
        tallies: Mapping[str, Tally],
        stops: Mapping[str, int],
        run: Callable[..., Generator[tuple[range, list[Observed]], None, None]],
        so_far: Callable[[], StudyResult],
        first: int = 0,
    ) -> Generator[StudyResult, None, None]:
        """Bring each variant in `stops` to that many seeds, counted from game `first`. Members play one by one."""
        due, together = 0.0, dict[tuple[str, int, int], dict[str, Tally]]()
        for name, stop in stops.items():
            together.setdefault((self._member(name), tallies[name].seeds, stop), {})[name] = tallies[name]

        def all_have_begun() -> bool:
            return all(tally.seeds >= 2 for tally in tallies.values())

        for (_, seeds, stop), playing_now in together.items():
            matches = [match for tally in playing_now.values() for match in tally.seatings]
            with closing(run(matches, range(first + seeds, first + stop), observe)) as spans:
                while seeds < stop:
                    try:
                        span, observed = next(spans)
                    except (KeyboardInterrupt, CancelledError):
                        if first or all_have_begun():  # with every game that has been counted since the last result
                            yield so_far()
                        raise
                    self._count(playing_now, observed)
                    if span.start == 0 and all_have_begun():
                        self._check_measures(tallies)
                    if (seeds := seeds + len(span)) < stop and all_have_begun() and (began := monotonic()) >= due:
                        result = so_far()
                        # A large grid's tables take a while, and must not hold up the games.
                        due = began + max(_SECONDS_BETWEEN_RESULTS, 20 * (monotonic() - began))
                        yield result

    def _member(self, variant: str) -> str:
        return str(self._parameters[variant][panels.MEMBER]) if self.panel else ""

    def _by_member(self, variants: Iterable[str]) -> list[list[str]]:
        return [[name for name in variants if self._member(name) == member] for member in self.panel or [""]]

    def _most(self, variant: str, games: int) -> int:
        """The seeds of a variant in a run of so many."""
        return max(2, round(games * self.panel.get(self._member(variant), self.games) / self.games))

    def turns(self, variant: str, games: int | None = None, *, seed: int | None = None) -> pd.DataFrame:
        """A variant's games, played again, with a row per turn: seating, game, ply, seat, player and the game's own.

        `games` is the number of seeds, by default the study's.
        """
        return self._turns(variant, games, seed=seed)

    def _turns(self, variant: str, games: int | None, *, seed: int | None, first: int = 0) -> pd.DataFrame:
        variant, tables = checked_name(variant, self.variants, "variant"), []
        games = self._most(variant, self.games) if games is None else checked_int(games, "games", 1, MAX_GAMES)
        for seating, match in enumerate(self._matches(variant, seed)):
            table = simulated(match, range(first, first + games)).turns
            table.insert(0, "seating", seating)
            table.insert(4, "player", pd.Series(pd.Categorical(match.labels)[table["seat"].to_numpy() - 1]))
            tables.append(table)
        return pd.concat(tables, ignore_index=True)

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

    def _member_games(self, given: object, members: Iterable[str]) -> dict[str, int]:
        if given is not None and not (isinstance(given, Mapping) and members):
            raise SettingsError('This needs a panel, and names its slow members, as in {"slow one": 200}.')
        named = known_keys(given or {}, members, "member of the panel")
        return {name: checked_int(games, repr(name), 2, self.games) for name, games in named.items()}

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

    def _count(self, tallies: Mapping[str, Tally], observed: list[Observed]) -> None:
        """Take in the same seeds from every match."""
        if not any(tally.seeds for tally in tallies.values()):
            for caution in sorted({seen.caution for seen in observed} - {""}):
                warnings.warn(caution, stacklevel=4)
        waiting, of_baselines = iter(observed), {}
        for name, tally in tallies.items():
            values = tally.add([next(waiting) for _ in tally.seatings])
            if self._baselines[name] == name:
                of_baselines[name] = values
            else:
                tally.pair(values, of_baselines[self._baselines[name]], self.compare)

    def _check_measures(self, tallies: Mapping[str, Tally]) -> None:
        """Only after the first games is it known what this game can show."""
        available = dict.fromkeys(name for tally in tallies.values() for name in tally.measures())
        with naming("This game and these players do not give every measure that was asked for"):
            for name in self._asked_for:
                if name == SKILL and self.panel and name not in available:
                    raise SettingsError("The skill reward needs a member of the panel that is a list of two players.")
                checked_name(name, available, "measure")

    def _result(
        self, tallies: Mapping[str, Tally], games: int, alpha: float, exploratory: bool = False, first: int = 0
    ) -> StudyResult:
        baseline, measures = next(iter(tallies.values())), dict(self._measures)
        for name in measures.keys() - {name for tally in tallies.values() for name in tally.numeric}:
            if measures[name].of_game and measures[name] == Measure(measures[name].of_game):
                measures[name] = SHARE  # a plain function that has answered only yes or no
        optional = {"within": list(self.within), "panel": list(self.panel), "rank": self.rank, "first_game": first}
        settings: dict[str, Any] = {
            "name": self.name,
            "seed": baseline.seatings[0].seed,
            "games": games,
            "seeds_played": max(tally.seeds for tally in tallies.values()),
            "exploratory": exploratory,
            "rotate": self.rotate,
            "compare": list(self.compare),
            "margins": self.margins,
            "precision": self.precision,
            **{key: value for key, value in optional.items() if value},
            "versions": versions(),
            "variants": {
                name: {
                    **tally.seatings[0].settings(),
                    "seatings": [list(match.labels) for match in tally.seatings],
                    "sides": [list(side) for side in sides_of(tally.seatings[0].rules)],
                    "parameters": self._parameters[name],
                }
                for name, tally in tallies.items()
            },
        }
        settings |= described_measures(measures, settings)
        tables = Estimator(tallies, self._baselines, measures, self.margins, alpha).tables()
        turns = partial(self._turns, seed=settings["seed"], first=first)
        return StudyResult(settings, tables, partial(self.replay, seed=settings["seed"]), turns=turns)


def _games(games: int | None, default: int) -> int:
    return default if games is None else checked_int(games, "games", 2, MAX_GAMES)
