"""Between the plain model and the kernels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamekit.core.compiled import for_kernel
from gamekit.core.protocols import Batch, Player
from gamekit.core.seeding import checked_generator
from gamekit.tunnelz.cube import COLOURS
from gamekit.tunnelz.fast import kernels, own_rules, thinking
from gamekit.tunnelz.fast.bitboard import MOVES, NUMBERS, Moves, pushes_of
from gamekit.tunnelz.game import Game
from gamekit.tunnelz.moves import PUSHES, Move
from gamekit.tunnelz.players import AlphaBeta, Blocker, Mcts, Random
from gamekit.tunnelz.rules import Rules, overrides

_KINDS = {Random: thinking.RANDOM, Blocker: thinking.BLOCKER, AlphaBeta: thinking.ALPHABETA, Mcts: thinking.MCTS}


def _spec(player: object) -> thinking.Spec:
    kind = next(kind for cls, kind in _KINDS.items() if isinstance(player, cls))
    return kind, player.depth if isinstance(player, AlphaBeta) else getattr(player, "playouts", 0)


def _seconds_a_game(player: object) -> float:
    kind, budget = _spec(player)
    if kind == thinking.ALPHABETA:
        return 1e-5 * 10.0**budget
    return {thinking.RANDOM: 4e-7, thinking.BLOCKER: 4e-6, thinking.MCTS: 2e-5 * budget}[kind]


class Engine:
    """Compiled play for one set of rules. See `core.protocols.Engine`. A move's code is one more than its number."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._swap, self._total = rules, rules.swap, 2 * rules.blocks
        self._width = self._total + 1 if rules.swap else self._total
        self.can_log = not overrides(rules, "new_game")

    @cached_property
    def _openings(self) -> Moves:
        return pushes_of(Game(self._rules).legal_moves())

    def choose(self, player: object, game: Game, rng: np.random.Generator) -> Move:
        """A built-in player's move. Given one of our streams, it draws just what it would draw inside `play`."""
        bits = checked_generator(rng).bit_generator
        if not isinstance(bits, np.random.SFC64):
            bits = np.random.SFC64(rng.integers(2**63))
        if not own_rules.follows_rulebook(game):
            return own_rules.choose(_spec(player), game, np.random.Generator(bits))
        state: Any = bits.state
        swap, stream = self._swap and len(game.history) < 2, for_kernel(state["state"]["state"])
        number = kernels.choose(_spec(player), pushes_of(game.history), self._total, self._openings, swap, stream)
        bits.state = state | {"state": {"state": np.asarray(stream, np.uint64)}}
        return MOVES[number]

    def can_play(self, players: Sequence[Player]) -> bool:
        """A subclass may do anything otherwise, so its games run on the model."""
        return type(self._rules) is Rules and all(type(player) in _KINDS for player in players)

    def play(self, players: Sequence[Player], seed: int, first: int, count: int) -> Batch:
        winners = np.zeros((count, 2), dtype=np.bool_)
        lengths = np.zeros(count, dtype=np.int32)
        log = np.zeros((count, self._width), dtype=np.uint8)
        specs = (_spec(players[0]), _spec(players[1]))
        kernels.play(specs, self._total, self._openings, self._swap, seed, first, winners, lengths, log)
        return Batch(seed, first, winners.astype(np.int8), winners, lengths, log)

    def games_per_second(self, players: Sequence[Player]) -> float:
        return 1 / sum(map(_seconds_a_game, players))

    def encode(self, game: Game) -> NDArray[np.uint8]:
        row = np.zeros(self._width, dtype=np.uint8)
        row[: len(game.history)] = [NUMBERS[move] + 1 for move in game.history]
        return row

    def decode(self, codes: NDArray[Any]) -> list[Move]:
        return [MOVES[code - 1] for code in codes.tolist()]

    def turns(self, batch: Batch) -> dict[str, Any]:
        """Besides `seat`: the `move`, the mover's `colour`, and the `side` by which the block went in."""
        import pandas as pd

        played = batch.log > 0
        numbers = batch.log[played].astype(np.int16) - 1
        plies = np.arange(self._width, dtype=np.int8)
        seats = np.broadcast_to(plies % 2, played.shape)
        swapped = (batch.log[:, 1:2] == thinking.SWAP + 1) & (plies > 0)  # who says `swap` is White from then on
        sides = np.array([*(move.axis for move in PUSHES), -1], dtype=np.int8)

        def named(codes: NDArray[Any], names: Iterable[str]) -> Any:
            return pd.Categorical.from_codes(codes, pd.Index([str(name) for name in names]), validate=False)

        return {
            "seat": seats[played].astype(np.int32) + 1,
            "move": named(numbers, MOVES),
            "colour": named((seats ^ swapped)[played], COLOURS),
            "side": named(sides[numbers], (*COLOURS, "red")),
        }
