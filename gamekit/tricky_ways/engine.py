"""The fast path of `simulate`: whole games in a kernel, and a log with one integer for each turn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gamekit.core.protocols import Batch, Player
from gamekit.tricky_ways.codes import decode_turn, encode_turn
from gamekit.tricky_ways.frame import GOALS
from gamekit.tricky_ways.game import MODIFICATIONS, Game
from gamekit.tricky_ways.kernels.entries import measure_turns, play_games
from gamekit.tricky_ways.kernels.formats import DESK, MEASURES, PLAYER
from gamekit.tricky_ways.players import BuiltIn, encode_player, is_built_in
from gamekit.tricky_ways.rules import Rules
from gamekit.tricky_ways.tables import tables_for
from gamekit.tricky_ways.turn import Turn

_MICROSECONDS = {"random": 2, "greedy": 2, "novice": 2, "spoiler": 2, "timed": 10}
"""Roughly, for one search in Version 1 without penalties."""


@dataclass(frozen=True)
class Engine:
    """See `core.protocols.Engine`."""

    rules: Rules

    def can_play(self, players: Sequence[Player]) -> bool:
        return all(map(is_built_in, players))

    def play(self, players: Sequence[Player], seed: int, first: int, count: int) -> Batch:
        seated = np.array([encode_player(cast(BuiltIn, player)) for player in players], PLAYER)
        plies = len(GOALS) * self.rules.rounds
        scores, log = np.zeros((count, self.rules.seats), np.int64), np.empty((count, plies), np.int64)
        play_games(tables_for(self.rules), seated, np.empty(1, DESK)[0], seed, first, scores, log)
        totals = scores + np.roll(scores, 2, axis=1) if self.rules.teams else scores
        winners = totals == totals.max(axis=1, keepdims=True)
        return Batch(seed, first, scores, winners, np.full(count, plies, np.int32), log)

    def games_per_second(self, players: Sequence[Player]) -> float:
        turn = np.mean(
            [_MICROSECONDS[cast(BuiltIn, player).name] * getattr(player, "breadth", 1) for player in players]
        )
        harder = self.rules.version * (4 if self.rules.penalties else 1)
        return float(1e6 / (turn * harder * len(GOALS) * self.rules.rounds))

    def encode(self, game: Game) -> NDArray[np.int64]:
        return np.array([encode_turn(turn) for turn in game.history], np.int64)

    def decode(self, codes: NDArray[np.int64]) -> Sequence[Turn]:
        return [decode_turn(code) for code in codes.tolist()]

    def turns(self, batch: Batch) -> Mapping[str, Any]:
        import pandas as pd

        measures = np.empty((len(MEASURES), batch.log.size), np.int32)
        log = np.require(batch.log, np.int64, ["C", "W"])  # any other kind of array would be compiled for anew
        measure_turns(tables_for(self.rules), np.empty(4, np.uint64), batch.seed, batch.first, log, measures)
        column = dict(zip(MEASURES, measures, strict=True))
        plies = np.arange(log.shape[1], dtype=np.int32)
        return {
            "seat": np.tile(plies % self.rules.seats + 1, len(log)),
            "round": np.tile(plies // len(GOALS) + 1, len(log)),
            **{name: column[name] for name in ("points", "penalty", "time_cost")},
            "score": column["points"] - column["penalty"] - column["time_cost"],
            **{name: column[name] for name in ("seconds", "slides", "rotations", "jumps")},
            "joker": column["slides"] + column["rotations"] + column["jumps"] > MODIFICATIONS,
            "stalled": column["stalled"].astype(bool),
            "goal": pd.Categorical.from_codes(column["goal"], pd.Index(GOALS), validate=False),
        }
