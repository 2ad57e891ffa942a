"""Between the plain model and the kernels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gamekit.core.protocols import Batch, Player
from gamekit.core.seeding import checked_generator
from gamekit.tunnelz import kernels
from gamekit.tunnelz.cube import COLOURS
from gamekit.tunnelz.moves import PUSHES, SWAP, Move
from gamekit.tunnelz.players import AlphaBeta, Blocker, Mcts, Random

if TYPE_CHECKING:
    from gamekit.tunnelz.game import Game
    from gamekit.tunnelz.rules import Rules

MOVES = (*PUSHES, SWAP)
NUMBERS = {move: number for number, move in enumerate(MOVES)}
"""As the kernels know the moves. The log holds one more, since 0 stands for no move."""

_KINDS = {Random: kernels.RANDOM, Blocker: kernels.BLOCKER, AlphaBeta: kernels.ALPHABETA, Mcts: kernels.MCTS}


def pushes_of(moves: Iterable[Move]) -> NDArray[np.int64]:
    return np.array([NUMBERS[move] for move in moves if move != SWAP], dtype=np.int64)


def _spec(player: object) -> kernels.Spec:
    kind = next(kind for cls, kind in _KINDS.items() if isinstance(player, cls))
    return kind, getattr(player, "depth", 0) or getattr(player, "playouts", 0)


def _seconds_a_game(player: object) -> float:
    kind, budget = _spec(player)
    if kind == kernels.ALPHABETA:
        return 1e-5 * 10.0**budget
    return {kernels.RANDOM: 4e-7, kernels.BLOCKER: 4e-6, kernels.MCTS: 2e-5 * budget}[kind]


class Engine:
    """Compiled play for one set of rules. See `core.protocols.Engine`."""

    def __init__(self, rules: Rules) -> None:
        self._swap = rules.swap
        self._total = 2 * rules.blocks
        self._width = self._total + rules.swap
        self._openings = pushes_of(rules.new_game().legal_moves())

    def choose(self, player: object, game: Game, rng: np.random.Generator) -> Move:
        """A built-in player's move. Given one of our streams, it draws just what it would draw inside `play`."""
        bits = checked_generator(rng).bit_generator
        if not isinstance(bits, np.random.SFC64):
            bits = np.random.SFC64(rng.integers(2**63))
        state: Any = bits.state
        pie = self._swap and len(game.history) < 2
        pushes, stream = pushes_of(game.history), state["state"]["state"]
        number = kernels.choose(_spec(player), pushes, self._total, self._openings, pie, stream)
        bits.state = state
        return MOVES[number]

    def can_play(self, players: Sequence[Player]) -> bool:
        return all(type(player) in _KINDS for player in players)  # a subclass may choose otherwise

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
        swapped = (batch.log[:, 1:2] == kernels.SWAP + 1) & (plies > 0)  # who says `swap` is White from then on
        sides = np.array([*(move.axis for move in PUSHES), -1], dtype=np.int8)

        def named(codes: NDArray[Any], names: Iterable[str]) -> Any:
            return pd.Categorical.from_codes(codes, pd.Index([str(name) for name in names]), validate=False)

        return {
            "seat": seats[played].astype(np.int32) + 1,
            "move": named(numbers, MOVES),
            "colour": named((seats ^ swapped)[played], COLOURS),
            "side": named(sides[numbers], (*COLOURS, "red")),
        }
