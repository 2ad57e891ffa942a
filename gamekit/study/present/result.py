"""`StudyResult`: what a study found."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import special

from gamekit.core import files, games
from gamekit.core.errors import FileFormatError, SettingsError
from gamekit.core.measures import Measure
from gamekit.core.protocols import Game
from gamekit.core.settings import changed_settings, checked_name
from gamekit.study.define import describing
from gamekit.study.define.measures import COMMON, about, registered
from gamekit.study.estimate import statistics
from gamekit.study.estimate.tables import COLUMNS
from gamekit.study.present import result_file, result_text

_FIGURE = ["variant", "measure", "subject", "turn"]
_FALSE_ALARM = 0.001
# A grid's parameter must not hide one of our columns. Its seats and players say the same as ours.
_TAKEN = {"share", "at_most", "exploratory", "difference_low", "difference_high"}.union(*COLUMNS.values()) - {
    "seats",
    "players",
}


class StudyResult:
    """What a study found, as tidy tables and as text. It holds no games, so it is small whatever their number.

    Every interval is a 95% interval whose unit is the seed. `settings` holds all that is needed to repeat the study.

    >>> from gamekit.study import StudyResult
    >>> StudyResult.load("tunnelz-strength").estimates("draws").columns.tolist()
    ['variant', 'measure', 'subject', 'estimate', 'low', 'high', 'fair', 'seeds']
    """

    def __init__(
        self,
        settings: dict[str, Any],
        tables: Mapping[str, pd.DataFrame],
        replay: Callable[[str, int, int], Game] | None = None,
    ) -> None:
        self._settings, self._tables, self._replay = settings, tables, replay
        own = {name: Measure(**fields) for name, fields in settings.get("measures", {}).items()}
        self._about = _known_measures(settings) | own

    def __repr__(self) -> str:
        return result_text.describe(self)

    @property
    def settings(self) -> dict[str, Any]:
        return copy.deepcopy(self._settings)

    @property
    def name(self) -> str:
        return str(self._settings["name"])

    @property
    def seeds(self) -> int:
        """The number of observations of each variant."""
        return int(self._settings["seeds_played"])

    @property
    def exploratory(self) -> bool:
        """Whether the run was stopped by hand. Its intervals may then cover the truth less often than they claim."""
        return bool(self._settings["exploratory"])

    @property
    def measures(self) -> list[str]:
        return list(self._tables["estimates"]["measure"].unique())

    @property
    def parameters(self) -> list[str]:
        """What a grid varies. Each is a column of the tables."""
        return list(self._parameters().columns)

    @property
    def imprecise(self) -> list[str]:
        """The measures that have not reached the precision that was asked for."""

        def reach(name: str, table: str, middle: str) -> float:
            rows = self._tables[table][self._tables[table]["measure"] == name]
            return float(np.max([rows["high"] - rows[middle], rows[middle] - rows["low"]], initial=0))

        return [
            name
            for name, wanted in self._settings["precision"].items()
            if max(reach(name, "estimates", "estimate"), reach(name, "differences", "difference")) > wanted
        ]

    @property
    def warnings(self) -> list[str]:
        """Reasons not to take the figures at face value."""
        return list(result_text.warnings(self))

    @property
    def notes(self) -> list[str]:
        """How to read the measures in this result."""
        return list(result_text.notes(self, self.measures))

    def about(self, measure: str) -> Measure:
        """A measure's unit, bounds and note."""
        return about(self._named(measure) if measure not in self._about else measure, self._about)

    def variants(self) -> pd.DataFrame:
        """A row per variant: players, seats, games, distinct_games and distinct_scores (final ones, all seats)."""
        return self._shown(self._tables["variants"])

    def estimates(self, *measures: str) -> pd.DataFrame:
        """A row per variant and figure, of these measures or all: subject, estimate, low, high, fair and seeds.

        `subject` is a seat, a player or the like, and `fair` is what equal seats or equal players would give.
        """
        return self._shown(self._select("estimates", measures))

    def differences(self, *measures: str) -> pd.DataFrame:
        """Each variant minus the baseline, paired by seed: difference, low, high, margin, verdict and more_games.

        The intervals of all compared measures hold together. `more_games` is about how many more seeds a verdict needs.
        """
        for name in measures:
            if (name := self._named(name)) not in self._settings["compare"]:
                raise SettingsError(
                    f"This study did not compare {name!r}. Name it beforehand, in Study(compare=[…]), so that the "
                    f"intervals allow for it. Compared: {', '.join(self._settings['compare'])}."
                )
        return self._shown(self._select("differences", measures))

    def table(self, *measures: str) -> pd.DataFrame:
        """The estimates for reading rather than computing: text with intervals, and a column for each variant."""
        return result_text.side_by_side(self, self.estimates(*measures))

    def summary(self) -> pd.DataFrame:
        """All estimates in one table, each beside its difference from the baseline, if that was compared."""
        differences = self._tables["differences"].rename(columns={"low": "difference_low", "high": "difference_high"})
        table = self._tables["estimates"].merge(differences, on=_FIGURE, how="left")
        counts = self._tables["variants"][["variant", "games", "distinct_games"]]
        return self._shown(table.merge(counts, on="variant").assign(exploratory=self.exploratory))

    def distribution(self) -> pd.DataFrame:
        """How often each final score came up, over all seats: count, share, and the share with `at_most` that score.

        Their intervals are low to high, and at_most_low to at_most_high.
        """
        table = self._tables["scores"].copy()
        counts = table.groupby("variant", sort=False)["count"]
        table["share"] = table["count"] / counts.transform("sum")
        table["at_most"] = counts.cumsum() / counts.transform("sum")
        table = table.merge(self._tables["bands"], on=["variant", "score"])
        columns = ["variant", "score", "count", "share", "low", "high", "at_most", "at_most_low", "at_most_high"]
        return self._shown(table[columns])

    def outliers(self) -> pd.DataFrame:
        """The most extreme games of each variant: kind, value, and the game and seating that `replay` takes."""
        return self._shown(self._tables["outliers"])

    def replay(self, variant: str, game: int, seating: int = 0) -> Game:
        """Any one game of the study, played again. It draws itself, and a board widget can open it."""
        if self._replay is None:
            raise SettingsError("A result from a file holds no rules to play by. Call replay on its Study instead.")
        return self._replay(variant, game, seating)

    def disagreements(self, other: StudyResult) -> pd.DataFrame:
        """The estimates that another run of these variants contradicts or lacks. Empty if the two agree.

        Among hundreds of intervals some miss by luck, so all are first widened until that is very unlikely.
        """
        for name, variant in self._settings["variants"].items():
            variants = other._settings["variants"]
            others = variants[checked_name(name, variants, "variant of the other run")]
            for (part, *_), _ in describing.differences(variant, others):
                if part not in ("seed", "revision", "parameters", "sides"):
                    raise SettingsError(f"These are not runs of one study: variant {name!r} differs in its {part}.")
        ours, theirs = (run._tables["estimates"][[*_FIGURE, "estimate", "low", "high"]] for run in (self, other))
        both = ours.merge(theirs, how="left", on=_FIGURE, suffixes=("", "_other"))
        # A single figure may be missing by luck, such as that of a turn which only the longest games reach.
        lacking = both.groupby(["variant", "measure"])["estimate_other"].transform("count") == 0
        lacking &= both["measure"] != "skill reward"  # luck also picks the strongest of equal players
        widen = special.ndtri(_FALSE_ALARM / 2 / max(len(both), 1)) / special.ndtri(statistics.ALPHA / 2)
        rise = both["estimate_other"] - both["estimate"]
        up = both["high"] - both["estimate"] + both["estimate_other"] - both["low_other"]
        down = both["estimate"] - both["low"] + both["high_other"] - both["estimate_other"]
        return self._shown(both[lacking | (rise > widen * up) | (-rise > widen * down)])

    def save(self, path: files.FilePath, *, overwrite: bool = False) -> None:
        """Write the result as JSON, with figures rounded to seven digits."""
        files.write_text(path, result_file.write(self._settings, self._tables), overwrite=overwrite)

    @classmethod
    def load(cls, path: files.FilePath) -> Self:
        """Open a saved result, or one of the large runs that come with gamekit by its name."""
        text = files.read_text(files.locate(path, "results/*.json", "result"), limit=result_file.MAX_BYTES)
        with files.naming(path):
            try:
                result = cls(*result_file.read(text))
                repr(result), result.summary(), result.distribution()  # so that damage shows now, not in a chart
            except result_file.DAMAGE as error:
                if isinstance(error, FileFormatError):
                    raise
                raise FileFormatError(f"This is not a study result, or it is damaged ({error!r:.100}).") from None
        return result

    def _named(self, measure: str) -> str:
        return checked_name(measure, self.measures, "measure")

    def _select(self, table: str, measures: tuple[str, ...]) -> pd.DataFrame:
        rows = self._tables[table]
        return rows[rows["measure"].isin([self._named(name) for name in measures])] if measures else rows

    def _parameters(self) -> pd.DataFrame:
        variants = self._settings["variants"]
        table = pd.DataFrame([variant["parameters"] for variant in variants.values()], index=list(variants))
        if table.isna().any(axis=None):  # a variant from outside the grid must not turn 2 into 2.0
            table = table.convert_dtypes()
        return table.rename(columns=lambda name: f"{name} setting" if name in _TAKEN else name)

    def _shown(self, table: pd.DataFrame) -> pd.DataFrame:
        """A copy with a grid's parameters after the variant, and with `turn` only if a row has one."""
        shown = table.reset_index(drop=True)
        if "turn" in shown and shown["turn"].isna().all():
            shown = shown.drop(columns="turn")
        parameters = self._parameters()
        for name in reversed(parameters.columns.difference(shown.columns, sort=False)):
            shown.insert(1, name, shown["variant"].map(parameters[name]))
        return shown


def _known_measures(settings: Mapping[str, Any]) -> dict[str, Measure]:
    """Those that a result need not describe: the common ones, and those of the registered games that it names."""
    known = dict(COMMON)
    for game in dict.fromkeys(variant["game"] for variant in settings["variants"].values()):
        with suppress(SettingsError):
            known |= registered(games.named(game))
    return known


def described_measures(measures: Mapping[str, Measure], settings: Mapping[str, Any]) -> dict[str, Any]:
    """What a result's settings must add, so that its file shows these measures rightly."""
    known = _known_measures(settings)
    others = {name: replace(it, of_game=None, of_turns=None) for name, it in measures.items() if it != known.get(name)}
    return {"measures": {name: changed_settings(it) for name, it in others.items()}} if others else {}
