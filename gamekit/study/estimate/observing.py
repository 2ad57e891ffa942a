"""What each game of a chunk showed. This runs where the games were played, and uses only the protocols.

All arrays here have the games along their last axis, which keeps numpy's loops long and fast.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gamekit.core.protocols import Rules
from gamekit.study.define.measures import Key
from gamekit.study.play.distinct import fingerprints
from gamekit.study.play.playing import caution
from gamekit.study.play.simulation import Simulation

Array = NDArray[Any]
Values = Iterator[tuple[Key, Array]]

MAX_TURNS = 60
"""Measures by turn stop here."""
OUTLIERS = 3
"""The games that are kept for each kind of extreme."""

_LABELS = ("game", "ply", "seat", "round")
_MODIFICATIONS = ("slides", "rotations", "jumps")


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
    games: NDArray[np.uint64]
    final_scores: NDArray[np.uint64]
    """Fingerprints, for counting the distinct ones."""
    rounded_scores: Array
    outliers: list[Outlier]
    caution: str


def sides_of(rules: Rules) -> Sequence[Sequence[int]]:
    """The seats that win or lose together."""
    return getattr(rules, "sides", None) or [(seat,) for seat in range(1, rules.seats + 1)]


def observe(chunk: Simulation) -> Observed:
    batch, rules = chunk.batch, chunk.match.rules
    sides = sides_of(rules)
    scores = np.ascontiguousarray(batch.scores.T, dtype=np.float64)
    won = np.array([batch.winners.T[side[0] - 1] for side in sides])
    values: dict[Key, Array] = {Key("score"): scores.mean(axis=0), Key("game length"): batch.lengths}
    values |= _endings(by_side(scores, sides), won)
    by_seat = {"score": scores, "win share": np.ascontiguousarray(chunk.win_shares.T)}

    turns = _Turns(chunk.columns, batch.lengths, rules.seats)
    if "score" in turns.numbers:
        values |= _race(turns, sides, won)
    # There are many of these, so they travel at half the size.
    values |= {key: row.astype(np.float32) for key, row in _habits(turns)}
    if len(set(chunk.match.labels)) > 1:
        by_seat |= turns.means_by_seat()

    extremes: dict[str, Array] = {"highest score": scores.max(axis=0), "lowest score": scores.min(axis=0)}
    for kind, name in (
        ("widest margin", "winning margin"),
        ("most lead changes", "lead changes"),
        ("longest game", "game length"),
        ("shortest game", "game length"),
    ):
        if Key(name) in values:
            extremes[kind] = values[Key(name)]
    return Observed(
        values,
        by_seat,
        chunk.fingerprints,
        fingerprints(batch.scores.astype(np.float64)),
        _rounded(scores),
        [outlier for kind, row in extremes.items() for outlier in _outliers(kind, row, batch.first)],
        caution(chunk.match, batch),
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


class _Turns:
    """The columns of the turns as tables, with a row per turn and a column per game, and 0 after a game's end."""

    def __init__(self, columns: Mapping[str, Any], lengths: Array, seats: int) -> None:
        self.columns, self.lengths, self.seats = columns, lengths, seats
        self.played = np.arange(max(lengths.max(), 1))[:, None] < lengths
        self.numbers = {
            name: self.table(column)
            for name, column in columns.items()
            if name not in _LABELS and not isinstance(column, pd.Categorical) and column.dtype.kind in "biuf"
        }

    def table(self, column: Array) -> Array:
        if len(column) == self.played.size:
            return np.ascontiguousarray(np.reshape(column, self.played.shape[::-1]).T)
        table = np.zeros(self.played.shape, column.dtype)
        table.T[self.played.T] = column
        return table

    def movers(self) -> list[Array]:
        seat = self.table(self.columns["seat"])
        return [seat == number for number in range(1, self.seats + 1)]

    def means_by_seat(self) -> dict[str, Array]:
        movers = self.movers() if self.numbers else []
        counts = np.maximum([moved.sum(axis=0) for moved in movers], 1)
        return {
            _per_turn(name): (np.array([(table * moved).sum(axis=0) for moved in movers]) / counts).astype(np.float32)
            for name, table in self.numbers.items()
        }


def _per_turn(column: str) -> str:
    return f"{column.replace('_', ' ').lower()} per turn"


def _race(turns: _Turns, sides: Sequence[Sequence[int]], won: Array) -> Values:
    """Who leads is judged after each lap of the table. Within a lap, whoever has moved already would seem ahead."""
    seats, games = turns.seats, len(turns.lengths)
    gains = np.array([turns.numbers["score"] * moved for moved in turns.movers()], dtype=np.float32)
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


def _habits(turns: _Turns) -> Values:
    """The mean of every column, and more for columns whose meaning is known."""
    totals = {name: table.sum(axis=0) for name, table in turns.numbers.items()}
    for name, total in totals.items():
        yield Key(_per_turn(name)), _ratio(total, turns.lengths)
    if all(kind in totals for kind in _MODIFICATIONS):
        modifications = sum(totals[kind] for kind in _MODIFICATIONS)
        for kind in _MODIFICATIONS:
            yield Key("modification mix", kind), _ratio(totals[kind], modifications)
    if (points := turns.numbers.get("points")) is None:
        return
    for turn, row in enumerate(points[:MAX_TURNS]):
        yield Key("points by turn", turn=turn + 1), np.where(turns.played[turn], row, np.nan)
    if "joker" in totals:
        with_joker, jokers = (points * turns.numbers["joker"]).sum(axis=0), totals["joker"]
        without = _ratio(totals["points"] - with_joker, turns.lengths - jokers)
        yield Key("joker turn bonus"), _ratio(with_joker, jokers) - without
    if isinstance(turns.columns.get("goal"), pd.Categorical) and "round" in turns.columns:
        yield from _goal_use(turns.columns, len(turns.lengths))


def _goal_use(columns: Mapping[str, Any], games: int) -> Values:
    """Every goal is used once a round. What differs is how early, and for how many points."""
    goals, ply, rounds = columns["goal"], columns["ply"], columns["round"]
    starts = np.flatnonzero((ply == 1) | (rounds != np.roll(rounds, 1)))
    turn_of_round = ply + 1 - np.repeat(ply[starts], np.diff(starts, append=len(ply)))
    # The first row is for turns that have no goal.
    cells = (goals.codes.astype(np.int64) + 1) * games + columns["game"] - columns["game"][0]
    uses, order, points = (
        np.bincount(cells, weights, (len(goals.categories) + 1) * games).reshape(-1, games)[1:]
        for weights in (None, turn_of_round, columns["points"])
    )
    for name, totals in (("goal order", order), ("goal points", points)):
        for goal, row in zip(goals.categories, _ratio(totals, uses), strict=True):
            yield Key(name, str(goal)), row


def _ratio(total: Array, count: Any) -> Array:
    return total / np.where(count > 0, count, np.nan)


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
