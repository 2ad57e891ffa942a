"""What each game of a chunk showed. This runs where the games were played, and uses only the protocols.

All arrays here have the games along their last axis, which keeps numpy's loops long and fast.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from gamekit.core.errors import SettingsError, quoted
from gamekit.core.measures import MAX_TURNS, Array, Measure, Turns, ratio
from gamekit.core.protocols import Game, Rules
from gamekit.study.define.measures import Key
from gamekit.study.play.distinct import fingerprints
from gamekit.study.play.playing import caution
from gamekit.study.play.simulation import Simulation

Values = Iterator[tuple[Key, Array]]

OUTLIERS = 3
"""The games that are kept for each kind of extreme."""

_EXTREMES = {
    "widest margin": "winning margin",
    "most lead changes": "lead changes",
    "longest game": "game length",
    "shortest game": "game length",
}


class Outlier(NamedTuple):
    kind: str
    value: float
    game: int
    seating: int = 0

    @property
    def rank(self) -> tuple[float, int, int]:
        return self.value if self.kind.startswith(("lowest", "shortest")) else -self.value, self.game, self.seating


@dataclass(frozen=True)
class Observed:
    values: dict[Key, Array]
    """A value for each game, or NaN where it has none."""
    by_seat: dict[str, Array]
    """A row for each seat."""
    games: Array
    final_scores: Array
    """Fingerprints, for counting the distinct ones."""
    rounded_scores: Array
    outliers: list[Outlier]
    caution: str
    numeric: set[str]
    """The functions of a finished game that gave a number. The others answered only yes or no."""


def sides_of(rules: Rules) -> Sequence[Sequence[int]]:
    """The seats that win or lose together."""
    return getattr(rules, "sides", None) or [(seat,) for seat in range(1, rules.seats + 1)]


def observe(chunk: Simulation) -> Observed:
    batch, measures, sides = chunk.batch, chunk.match.measures, sides_of(chunk.match.rules)
    scores = np.ascontiguousarray(batch.scores.T, dtype=np.float64)
    won = np.array([batch.winners.T[side[0] - 1] for side in sides])
    values: dict[Key, Array] = {Key("score"): scores.mean(axis=0), Key("game length"): batch.lengths}
    values |= _endings(by_side(scores, sides), won)
    by_seat = {"score": scores, "win share": np.ascontiguousarray(chunk.win_shares.T)}

    turns = Turns(chunk.columns, batch.lengths)
    seat = turns.table(turns.columns["seat"])
    movers = [seat == number for number in range(1, len(scores) + 1)] if turns.tables else []
    if "score" in turns.tables:
        values |= _race(turns, movers, sides, won)
    # There are many of these, so they travel at half the size.
    values |= {key: np.asarray(row, np.float32) for key, row in _of_turns(turns, measures)}
    if len(set(chunk.match.labels)) > 1:
        counts = np.maximum([moved.sum(axis=0) for moved in movers], 1)
        for name, table in turns.tables.items():
            by_seat[_per_turn(name)] = ([(table * moved).sum(axis=0) for moved in movers] / counts).astype(np.float32)
    answers = _of_games(chunk, {name: measure.of_game for name, measure in measures.items() if measure.of_game})
    values |= {Key(name): np.array(row, np.float64) for name, row in answers.items()}

    extremes: dict[str, Array] = {"highest score": scores.max(axis=0), "lowest score": scores.min(axis=0)}
    extremes |= {kind: values[Key(name)] for kind, name in _EXTREMES.items() if Key(name) in values}
    return Observed(
        values,
        by_seat,
        chunk.fingerprints,
        fingerprints(batch.scores.astype(np.float64)),
        _rounded(scores),
        [outlier for kind, row in extremes.items() for outlier in _outliers(kind, row, batch.first)],
        caution(chunk.match, batch),
        {name for name, row in answers.items() if not {*map(type, row)} <= {bool, np.bool_, type(None)}},
    )


def by_side(by_seat: Array, sides: Sequence[Sequence[int]]) -> Array:
    return np.array([sum(by_seat[seat - 1] for seat in side) for side in sides])


def _endings(totals: Array, won: Array) -> Values:
    """Partners who win together have not tied. A tie or a draw has a margin of 0."""
    winners = won.sum(axis=0)
    yield Key("ties"), winners > 1
    yield Key("draws"), winners == 0
    if len(won) > 1:
        distance = np.abs(totals - (totals * won).sum(axis=0))
        yield Key("winning margin"), np.where(winners == 1, np.where(won, np.inf, distance).min(axis=0), 0)


def _per_turn(column: str) -> str:
    return f"{column.replace('_', ' ').lower()} per turn"


def _race(turns: Turns, movers: Sequence[Array], sides: Sequence[Sequence[int]], won: Array) -> Values:
    """Who leads is judged after each lap of the table. Within a lap, whoever has moved already would seem ahead."""
    seats, games = len(movers), len(turns.lengths)
    gains = np.array([turns.tables["score"] * moved for moved in movers], dtype=np.float32)
    laps_played = -(-turns.lengths // seats)
    running = np.zeros((seats, games), np.float32)
    leading = np.zeros(won.shape, bool)
    changes, came_back = np.zeros(games, np.int32), np.zeros(games, bool)
    for lap in range(1, laps_played.max() + 1):
        running = running + gains[:, (lap - 1) * seats : lap * seats].sum(axis=1)
        if lap * seats <= MAX_TURNS:
            so_far = np.where(lap <= laps_played, running, np.nan)
            for name, rows in (("running score", so_far), ("running lead", so_far - so_far.mean(axis=0))):
                yield from ((Key(name, f"seat {seat}", lap * seats), row) for seat, row in enumerate(rows, start=1))
        totals = by_side(running, sides)
        top = totals == totals.max(axis=0)
        alone = top.sum(axis=0) == 1
        changes += alone & (leading & ~top).any(axis=0)
        leading = np.where(alone, top, leading)  # drawing level does not take the lead
        came_back |= (lap == laps_played // 2) & (won & ~top).any(axis=0)
    yield Key("lead changes"), changes
    yield Key("comebacks"), came_back & (won.sum(axis=0) == 1)


def _of_turns(turns: Turns, measures: Mapping[str, Measure]) -> Values:
    """The mean of every column, and the measures that are made from the columns."""
    for column, total in turns.totals.items():
        yield Key(_per_turn(column)), ratio(total, turns.lengths)
    for name, measure in measures.items():
        found = measure.of_turns(turns) if measure.of_turns else {}
        for subject, row in found.items() if isinstance(found, Mapping) else [("", found)]:
            yield Key(name, subject) if isinstance(subject, str) else Key(name, turn=subject), row


def _of_games(chunk: Simulation, functions: Mapping[str, Callable[[Game], Any]]) -> dict[str, list[Any]]:
    """What each function says of each game, which is played again on the plain model for it."""
    answers: dict[str, list[Any]] = {name: [] for name in functions}
    for number in chunk.batch.numbers if functions else ():
        game = chunk.replay(number)
        for name, function in functions.items():
            try:
                answer = function(game)
                if answer is not None and (not isinstance(answer, Real | np.bool_) or math.isinf(answer)):
                    raise TypeError(f"Expected a finite number, True, False or None, not {quoted(answer)}.")
            except Exception as error:
                where = f"game {number} of variant {chunk.match.variant!r}, with seed {chunk.match.seed}"
                raise SettingsError(f"The measure {name!r} failed in {where}: {error!r}") from error
            answers[name].append(answer)
    return answers


def _rounded(scores: Array) -> Array:
    """To three digits, so that the table of scores stays small whatever a game's scores are."""
    values = np.unique(scores)
    rounded = np.array([float(f"{value:z.3g}") for value in values.tolist()])
    return scores if np.array_equal(rounded, values) else np.asarray(rounded[np.searchsorted(values, scores)])


def _outliers(kind: str, values: Array, first: int) -> Iterator[Outlier]:
    """The most extreme games. Of equal ones the earliest are taken, so that chunks make no difference."""
    ranks = Outlier(kind, 1.0, 0).rank[0] * values
    for _ in range(min(OUTLIERS, len(values))):
        game = int(ranks.argmin())
        ranks[game] = np.inf
        yield Outlier(kind, float(values[game]), first + game)
