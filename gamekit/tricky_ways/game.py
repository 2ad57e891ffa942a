"""A game of Tricky Ways: whose turn it is, what a turn scores, and when it ends."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from gamekit.core.display import Drawn
from gamekit.core.errors import IllegalMoveError, NotationError, SettingsError, quoted
from gamekit.core.records import Record, Saved, play_all
from gamekit.core.settings import known_keys, set_frozen_fields
from gamekit.tricky_ways.board import Board, Roll
from gamekit.tricky_ways.cube_set import CubeSet
from gamekit.tricky_ways.frame import GOALS, goal_named
from gamekit.tricky_ways.rules import HANDS, Rules
from gamekit.tricky_ways.turn import Modification, Turn

MODIFICATIONS = 3
"""In a turn without the joker, which gives one more."""


@dataclass(frozen=True)
class Outcome:
    """What a legal turn comes to."""

    round: int
    seat: int
    turn: Turn
    roll: Roll
    goal: str
    marble: Literal["blue", "red"]
    points: int
    """For the way, or for the part of it before a stall."""
    penalty: int
    time_cost: int

    @property
    def score(self) -> int:
        return self.points - self.penalty - self.time_cost

    def __str__(self) -> str:
        deductions = (("penalty", self.penalty), ("time", self.time_cost))
        working = "".join(f" - {cost} {name}" for name, cost in deductions if cost)
        working = f"{self.points} way{working} = " if working else ""
        return f"Seat {self.seat}: {self.turn} -> {self.marble} marble in {self.goal}, scores {working}{self.score}"


@dataclass(frozen=True, init=False, repr=False)
class Game(Drawn, Saved):
    """A position and the turns that led to it. `play` returns a new game, and never changes this one.

    For a puzzle, give a `board` and the goals that are `filled`. Seat 1 moves, and all hands are full.
    """

    rules: Rules
    board: Board
    filled: frozenset[str]
    round: int
    to_move: int
    marbles: tuple[tuple[int, int], ...]
    """The blue and red marbles that each seat has left."""
    scores: tuple[int, ...]
    """By seat, in team play too."""
    outcomes: tuple[Outcome, ...]
    """What each turn so far came to."""
    _setup: tuple[Board, frozenset[str]]

    def __init__(
        self, rules: Rules | None = None, *, board: Board | str | None = None, filled: Iterable[str] = ()
    ) -> None:
        rules = Rules() if rules is None else rules
        if not isinstance(rules, Rules):
            raise SettingsError(f"A game is made from Rules, not from {quoted(rules)}. For a board, write board=….")
        if isinstance(board, Board) and rules.cubes == CubeSet.load() != board.cubes:
            rules = replace(rules, cubes=board.cubes)
        board = rules.first_board() if board is None else rules.board(board)
        if not isinstance(filled, Iterable):
            raise NotationError(f'filled must be a list of goals, such as ["Na", "E2"], not {quoted(filled)}.')
        goals = frozenset(map(goal_named, filled.replace(",", " ").split() if isinstance(filled, str) else filled))
        if len(goals) == len(GOALS):
            raise SettingsError("A game cannot begin with all twelve goals filled. Leave at least one free.")
        set_frozen_fields(
            self, rules=rules, board=board, filled=goals, round=1, to_move=1, outcomes=(), _setup=(board, goals)
        )
        set_frozen_fields(self, marbles=(HANDS[rules.seats],) * rules.seats, scores=(0,) * rules.seats)

    @property
    def history(self) -> tuple[Turn, ...]:
        return tuple(outcome.turn for outcome in self.outcomes)

    @property
    def is_over(self) -> bool:
        return len(self.filled) == len(GOALS)

    @property
    def totals(self) -> tuple[int, ...]:
        """What counts for each seat at the end: its own score, or in team play its team's."""
        side_of = {seat: side for side in self.rules.sides for seat in side}
        return tuple(sum(self.scores[partner - 1] for partner in side_of[seat]) for seat in sorted(side_of))

    @property
    def winners(self) -> tuple[int, ...]:
        """All the seats with the highest total; none before the end."""
        totals = self.totals if self.is_over else ()
        return tuple(seat for seat, total in enumerate(totals, start=1) if total == max(totals))

    @property
    def has_joker(self) -> bool:
        """Whether the seat to move has a red marble."""
        return self.marbles[self.to_move - 1][1] > 0

    def board_after(self, modifications: Sequence[Modification]) -> Board:
        """The board in mid-turn, if the seat to move may make these modifications."""
        if self.is_over:
            raise IllegalMoveError("The game is over: all twelve goals are filled.")
        if len(modifications) > MODIFICATIONS + 1:
            raise IllegalMoveError(f"A turn has three modifications, or four with the joker, not {len(modifications)}.")
        if len(modifications) > MODIFICATIONS and not self.has_joker:
            raise IllegalMoveError(
                f"A fourth modification needs the joker, and seat {self.to_move} has no red marble left."
            )
        board = self.board
        for modification in modifications:
            if modification.pose is not None and modification.pose not in self.rules.poses:
                raise IllegalMoveError(f"{modification}: a cube may be turned upside down only in Version 2.")
            board = board.modified(modification)
        return board

    def judge(self, turn: Turn | str) -> Outcome:
        """What `turn` would come to. An illegal one raises IllegalMoveError, which names the rule."""
        turn = turn if isinstance(turn, Turn) else Turn.parse(turn)
        roll = self.board_after(turn.modifications).roll(turn.side)
        if len(turn.modifications) < MODIFICATIONS:
            raise IllegalMoveError(
                f"A turn has exactly three modifications before the roll (four with the joker), "
                f"not {len(turn.modifications)}."
            )
        if roll.goal is None:
            raise IllegalMoveError(f"The way must end in a goal, but this is a dead end: {roll.dead_end}.")
        if roll.goal in self.filled:
            raise IllegalMoveError(f"The way must end in a free goal, but {roll.goal} is full: it holds a marble.")
        if turn.stall and turn.stall > len(roll.functions):
            raise IllegalMoveError(
                f"The marble cannot stall after {turn.stall} functions: this way has only {len(roll.functions)}."
            )
        blue, _ = self.marbles[self.to_move - 1]
        return Outcome(
            round=self.round,
            seat=self.to_move,
            turn=turn,
            roll=roll,
            goal=roll.goal,
            marble="blue" if blue and len(turn.modifications) == MODIFICATIONS else "red",
            points=sum(function.points for function in roll.functions[: turn.stall]),
            penalty=self.rules.penalties.cost(turn.modifications) if self.rules.penalties else 0,
            time_cost=self.rules.timer.cost(turn.seconds) if self.rules.timer else 0,
        )

    def play(self, turn: Turn | str) -> Game:
        """The game after `turn`, which is played whole or not at all."""
        outcome = self.judge(turn)
        mover, seats = self.to_move - 1, self.rules.seats
        scores, marbles = list(self.scores), list(self.marbles)
        scores[mover] += outcome.score
        blue, red = marbles[mover]
        marbles[mover] = (blue - 1, red) if outcome.marble == "blue" else (blue, red - 1)

        game = copy.copy(self)
        set_frozen_fields(
            game, board=outcome.roll.board, filled=self.filled | {outcome.goal}, to_move=self.to_move % seats + 1
        )
        set_frozen_fields(game, marbles=tuple(marbles), scores=tuple(scores), outcomes=(*self.outcomes, outcome))
        if game.is_over and self.round < self.rules.rounds:
            set_frozen_fields(
                game, round=self.round + 1, filled=frozenset(), marbles=(HANDS[seats],) * seats, to_move=1
            )
        return game

    def at(self, ply: int) -> Game:
        """This game as it stood after `ply` turns. -1 takes back the last one."""
        board, filled = self._setup
        return play_all(Game(self.rules, board=board, filled=filled), self.history[:ply])

    @classmethod
    def parse(cls, text: str, *, rules: Rules | None = None) -> Game:
        """Read a whole game, as `str` gives it."""
        record = Record.parse(text, Rules.name)
        setup = known_keys(record.setup, ("board", "filled"), "key of the setup")
        return play_all(cls(record.build_rules(Rules, rules), **setup), record.moves)

    def __str__(self) -> str:
        board, filled = self._setup
        setup = {"board": str(board), "filled": _in_order(filled)}
        return str(Record(Rules.name, self.rules.settings(), setup, tuple(map(str, self.history))))

    def __repr__(self) -> str:
        board, filled = self._setup
        goals = f", filled={_in_order(filled)!r}" if filled else ""
        turns = "".join(f".play({str(turn)!r})" for turn in self.history)
        return f"Game({self.rules!r}, board={str(board)!r}{goals}){turns}"

    def _caption(self) -> str:
        state = f"seat {self.to_move} to move"
        if self.is_over:
            state = f"won by seat{'s' * (len(self.winners) > 1)} {', '.join(map(str, self.winners))}"
        lines = [
            f"Tricky Ways, Version {self.rules.version}, round {self.round} of {self.rules.rounds}: {state}",
            f"Board {self.board}; filled: {' '.join(_in_order(self.filled)) or 'none'}",
            f"Scores {self.scores}; marbles (blue, red) {self.marbles}",
        ]
        return "\n".join([*lines, *map(str, self.outcomes[-1:])])


def _in_order(goals: frozenset[str]) -> list[str]:
    return [goal for goal in GOALS if goal in goals]
