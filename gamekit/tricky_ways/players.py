"""The built-in players. They are models of ways to play, not of people: no measurements lie behind them.

Each is a frozen dataclass of its settings, and is called as `player(game, rng)`. It then runs the very code that
plays whole games in `simulate`, so both give the same turn. Under a user's rule that the kernels cannot be given,
its `_choose` takes over, and has the model judge each candidate.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType
from typing import ClassVar

import numpy as np

from gamekit.core.settings import checked_float, checked_int, checked_name, set_frozen_fields
from gamekit.tricky_ways.fast.codes import decode_turn, encode_position
from gamekit.tricky_ways.fast.formats import JOKERS, Record
from gamekit.tricky_ways.fast.kernels.entries import one_outlook
from gamekit.tricky_ways.fast.tables import scratch, tables_for
from gamekit.tricky_ways.game import Game
from gamekit.tricky_ways.solver import (
    TIES,
    Candidate,
    check_playable,
    draw_key,
    judged_turns,
    kernel_player,
    kernel_turn,
    random_turn,
)
from gamekit.tricky_ways.turn import MAX_SECONDS, Turn

MAX_EFFORT = 1_000_000


@dataclass(frozen=True, kw_only=True)
class BuiltIn:
    """What all built-in players share."""

    name: ClassVar[str]

    def __call__(self, game: Game, rng: np.random.Generator) -> Turn:
        check_playable(game)
        if not tables_for(game.rules).can_judge(game):
            return self._choose(game, rng)
        settings = _settings(self) if type(self) in BY_NAME.values() else _settings.__wrapped__(self)
        return decode_turn(kernel_turn(game, settings, draw_key(rng), plans=isinstance(self, Planner)))

    def _choose(self, game: Game, rng: np.random.Generator) -> Turn:
        raise NotImplementedError


@lru_cache(maxsize=64)  # not for a user's subclass, whose settings may be computed anew each time
def _settings(player: BuiltIn) -> Record:
    return kernel_player(player, next(name for name, kind in BY_NAME.items() if isinstance(player, kind)))


@dataclass(frozen=True, kw_only=True)
class Random(BuiltIn):
    """Draws legal modifications and a side, again and again until they make a legal turn. It spends no joker.

    >>> from gamekit import simulate, tricky_ways as tw
    >>> simulate(tw.Rules(), tw.Random(), games=1).replay(0).scores
    (4, 8, 7, 6)
    """

    name = "random"

    def _choose(self, game: Game, rng: np.random.Generator) -> Turn:
        return random_turn(game, draw_key(rng))


@dataclass(frozen=True, kw_only=True)
class _Searching(BuiltIn):
    """A player who chooses among the candidate turns, and so can tell what the joker would bring."""

    joker: str = "gain"
    min_gain: int = 1

    def __post_init__(self) -> None:
        set_frozen_fields(
            self,
            joker=checked_name(self.joker, JOKERS, "joker policy"),
            min_gain=checked_int(self.min_gain, "min_gain", 1, 100),
        )

    def _candidates(self, game: Game, rng: np.random.Generator) -> list[Candidate]:
        """Best first, with the joker or without, as this player's policy has it."""
        seeing = (draw_key(rng), getattr(self, "ties", None) == "longest", getattr(self, "strength", 1))
        blue, red = game.marbles[game.to_move - 1]
        may_spend = red and self.joker != "never" and not (self.joker == "last" and blue)
        if not (may_spend and (with_joker := judged_turns(game, 1, *seeing))):
            return judged_turns(game, 0, *seeing)
        if self.joker == "first":
            return with_joker
        without = judged_turns(game, 0, *seeing)
        gain = with_joker[0].score - without[0].score
        return with_joker if (gain >= self.min_gain if blue else gain > 0) else without

    def _choose(self, game: Game, rng: np.random.Generator) -> Turn:
        return self._candidates(game, rng)[0]


@dataclass(frozen=True, kw_only=True)
class _Ranking(_Searching):
    """A player who sees its candidates all at once, and so needs a rule for ties."""

    ties: str = "route"

    def __post_init__(self) -> None:
        super().__post_init__()
        set_frozen_fields(self, ties=checked_name(self.ties, TIES, "tie rule"))


@dataclass(frozen=True, kw_only=True)
class Greedy(_Ranking):
    """Takes a turn with the highest score, and looks no further.

    Args:
        joker: when to make one modification more. "gain": as soon as it scores `min_gain` more. "first": at the first
            chance, whatever it scores. "last": only when no blue marble is left, and if it scores more. "never".
        min_gain: for "gain". With no blue marble left, any gain will do.
        ties: "route" draws among all the routes with the best score, "longest" among the longest of them.

    >>> from gamekit import simulate, tricky_ways as tw
    >>> simulate(tw.Rules(), tw.Greedy(joker="last"), games=1).replay(0).scores
    (25, 27, 28, 28)
    """

    name = "greedy"


@dataclass(frozen=True, kw_only=True)
class Novice(_Ranking):
    """Notices only some of the candidate turns, and takes the best of those. The other settings are `Greedy`'s.

    Args:
        strength: the chance of noticing each candidate. 1 plays like `Greedy`.

    >>> from gamekit import simulate, tricky_ways as tw
    >>> simulate(tw.Rules(seats=2), [tw.Novice(strength=0.02), "greedy"], games=1).replay(0).scores
    (33, 51)
    """

    name = "novice"
    strength: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        set_frozen_fields(self, strength=checked_float(self.strength, "strength", 0, 1))


@dataclass(frozen=True, kw_only=True)
class Spoiler(_Ranking):
    """Gives up points to leave the next seat a poor board: the short-ways variant. The other settings are `Greedy`'s.

    Args:
        weight: how many of its own points it would give to take one off the next seat's best turn without the
            joker. 0 plays like `Greedy`.
        breadth: how many of its best candidates it weighs.

    It does not spoil if the next turn is its own or its partner's, or on a new board.

    >>> from gamekit import simulate, tricky_ways as tw
    >>> simulate(tw.Rules(seats=2), [tw.Spoiler(weight=2), "greedy"], games=1).replay(0).scores
    (52, 52)
    """

    name = "spoiler"
    weight: float = 1.0
    breadth: int = 20

    def __post_init__(self) -> None:
        super().__post_init__()
        set_frozen_fields(
            self,
            weight=checked_float(self.weight, "weight", 0, 100),
            breadth=checked_int(self.breadth, "breadth", 1, 1000),
        )

    def _choose(self, game: Game, rng: np.random.Generator) -> Turn:
        candidates = self._candidates(game, rng)
        after = game.play(candidates[0])
        on_new_board = game.rules.new_board and after.round > game.round
        if (
            after.is_over
            or on_new_board
            or any({game.to_move, after.to_move} <= set(side) for side in game.rules.sides)
        ):
            return candidates[0]

        def worth(turn: Candidate) -> float:
            after = game.play(turn)
            return turn.score - (0 if after.is_over else self.weight * judged_turns(after, 0)[0].score)

        return max(candidates[: self.breadth], key=worth)


@dataclass(frozen=True, kw_only=True)
class Timed(_Searching):
    """Examines candidate turns one by one, and stops when more thought is not worth the time.

    Its time is drawn from the seed and written into the turn. It senses what the best turn would score, and stops when
    it has found one. It spends its joker as `Greedy` does.

    Args:
        rate: the candidates that it examines in a second, on average.
        handling: the seconds that it needs in each turn to move the cubes and roll.
        patience: the seconds after which it plays the best turn so far, with or without the timer.
        optimism: scales what it hopes to gain from another period of the timer. With 0 it never chooses to pay.

    >>> from gamekit import simulate, tricky_ways as tw
    >>> game = simulate(tw.Rules(timer=True), tw.Timed(rate=0.2), games=1).replay(0)
    >>> [turn.seconds for turn in game.history[:4]]
    [79, 79, 79, 79]
    """

    name = "timed"
    rate: float = 0.5
    handling: float = 15.0
    patience: int = 180
    optimism: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        set_frozen_fields(
            self,
            rate=checked_float(self.rate, "rate", 0.001, 1000),
            handling=checked_float(self.handling, "handling", 0, MAX_SECONDS),
            patience=checked_int(self.patience, "patience", 0, MAX_SECONDS),
            optimism=checked_float(self.optimism, "optimism", 0, 1000),
        )

    def _choose(self, game: Game, rng: np.random.Generator) -> Turn:
        candidates = self._candidates(game, rng)
        best, *others = (candidates[number] for number in rng.permutation(len(candidates)))
        clock = self.handling + rng.exponential(1 / self.rate)
        for examined, turn in enumerate(others, start=1):
            if best.score == candidates[0].score:
                break
            done = clock + rng.exponential(1 / self.rate)
            deadline = self._deadline(game, int(clock), examined, candidates[0].score - best.score)
            if done >= deadline + 1:
                clock = max(clock, deadline)
                break
            clock, best = done, max(best, turn, key=lambda turn: turn.score)
        return Turn(best.modifications, best.side, min(int(clock), MAX_SECONDS))

    def _deadline(self, game: Game, now: int, examined: int, shortfall: float) -> int:
        if timer := game.rules.timer:
            more = self.rate * timer.period
            for second in range(now, self.patience):
                if (rise := timer.cost(second + 1) - timer.cost(second)) > 0:
                    return second if self.optimism * more / (examined + more) * shortfall <= rise else self.patience
        return self.patience


@dataclass(frozen=True, kw_only=True)
class Planner(BuiltIn):
    """Plays to win. It tunes its best few turns against the next seat's answer, and plays each out to the end.

    Args:
        effort: about how many turns of the future it examines for each of its own. Its time grows in proportion.

    >>> from gamekit import simulate, tricky_ways as tw
    >>> simulate(tw.Rules(seats=2), [tw.Planner(), "greedy"], games=1).replay(0).scores
    (51, 50)
    """

    name = "planner"
    effort: int = 600

    def __post_init__(self) -> None:
        set_frozen_fields(self, effort=checked_int(self.effort, "effort", 1, MAX_EFFORT))

    def _choose(self, game: Game, rng: np.random.Generator) -> Turn:
        tables, key, jokers = tables_for(game.rules), draw_key(rng), (0, 1) if game.has_joker else (0,)
        options = [turn for joker in jokers for turn in judged_turns(game, joker, key)[:6]]

        def worth(turn: Turn) -> float:
            after, keys = game.play(turn), range(key, key + 1 + self.effort // (6 * len(options)))
            data = (tables.rules, tables.search, scratch.work)
            return sum(one_outlook(*data, encode_position(after), game.to_move - 1, key) for key in keys)

        return max(options, key=worth)


BY_NAME: dict[str, type[BuiltIn]] = {
    player.name: player for player in (Random, Greedy, Novice, Spoiler, Timed, Planner)
}

PANEL: Mapping[str, BuiltIn] = MappingProxyType(
    {
        "novice": Novice(),  # notices a share of the routes, and so few when few goals are free
        "hurried": Timed(rate=1, handling=0, patience=10),  # examines about ten, however many there are
        "greedy": Greedy(),
        "spoiler": Spoiler(),
        "planner": Planner(),
    }
)
"""Unlike ways to play, by name. A finding that holds for one model of play may turn round for another."""
