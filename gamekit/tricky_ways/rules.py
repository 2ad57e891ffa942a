"""Which version and variants are played."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar, cast

from gamekit.core import protocols
from gamekit.core.errors import SettingsError, quoted
from gamekit.core.settings import (
    call_with_settings,
    changed_settings,
    checked_bool,
    checked_float,
    checked_int,
    name_key,
    named_player,
    set_frozen_fields,
)
from gamekit.tricky_ways.board import Board
from gamekit.tricky_ways.cube_set import CubeSet, CubeSetLike
from gamekit.tricky_ways.cubes import POSES, Pose
from gamekit.tricky_ways.layout import parse_layout
from gamekit.tricky_ways.turn import KINDS, MAX_SECONDS, Modification, Turn

if TYPE_CHECKING:
    import numpy as np

    from gamekit.tricky_ways.game import Game

HANDS = {2: (4, 2), 3: (3, 1), 4: (2, 1)}
"""Each player's blue and red marbles, by the number of players."""
MAX_ROUNDS = 100
MAX_PENALTY = 100


@dataclass(frozen=True)
class Penalties:
    """The points deducted for each modification."""

    slide: int = 0
    rotate: int = 1
    jump: int = 2

    def __post_init__(self) -> None:
        set_frozen_fields(
            self, **{kind: checked_int(getattr(self, kind), f"The cost of {kind}", 0, MAX_PENALTY) for kind in KINDS}
        )

    def cost(self, modifications: Sequence[Modification]) -> int:
        return sum(getattr(self, modification.kind) for modification in modifications)


@dataclass(frozen=True)
class Timer:
    """After `free` seconds, each whole `period` costs a point."""

    free: int = 60
    period: int = 20

    def __post_init__(self) -> None:
        set_frozen_fields(
            self,
            free=checked_int(self.free, "free", 0, MAX_SECONDS),
            period=checked_int(self.period, "period", 1, MAX_SECONDS),
        )

    def cost(self, seconds: int) -> int:
        return max(0, seconds - self.free) // self.period


Variant = TypeVar("Variant", Penalties, Timer)


def _variant(kind: type[Variant], value: object, name: str) -> Variant | Literal[False]:
    if isinstance(value, kind):
        return value
    if isinstance(value, Mapping):
        return call_with_settings(kind, value, f"setting of {name}")
    return kind() if value is not None and checked_bool(value, name) else False


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """One way to play Tricky Ways. The variants combine freely.

    Args:
        version: 1 uses the grooves. 2 also uses the tunnels, and cubes may be flipped.
        seats: 2 to 4 players.
        rounds: how often the twelve goals are filled.
        teams: seats 1 and 3 against seats 2 and 4.
        stall_chance: in simulations, the chance that the marble stalls at each function after the tower.
        penalties: True for the rulebook's costs, or `Penalties`.
        timer: True for the rulebook's times, or a `Timer`.
        start: a `Board`, its text, or "random". None is the cube set's own start.
        cubes: a `CubeSet`, the name of a shipped one, or the path of a file.
    """

    name: ClassVar[str] = "tricky-ways"
    default_player: ClassVar[str] = "greedy"
    revision: ClassVar[int] = 1

    version: int = 1
    seats: int = 4
    rounds: int = 1
    teams: bool = False
    stall_chance: float = 0.0
    penalties: Penalties | Literal[False] = False
    timer: Timer | Literal[False] = False
    start: Board | Literal["random"] | None = None
    cubes: CubeSet = cast(CubeSet, None)  # noqa: RUF009  # __init__ always loads one

    def __init__(
        self,
        *,
        version: int = 1,
        seats: int = 4,
        rounds: int = 1,
        teams: bool = False,
        stall_chance: float = 0.0,
        penalties: bool | Penalties | Mapping[str, int] = False,
        timer: bool | Timer | Mapping[str, int] = False,
        start: Board | str | None = None,
        cubes: CubeSetLike = None,
    ) -> None:
        set_frozen_fields(
            self,
            version=checked_int(version, "version", 1, 2),
            seats=checked_int(seats, "seats", min(HANDS), max(HANDS)),
            rounds=checked_int(rounds, "rounds", 1, MAX_ROUNDS),
            teams=checked_bool(teams, "teams"),
            stall_chance=checked_float(stall_chance, "stall_chance", 0, 1),
            penalties=_variant(Penalties, penalties, "penalties"),
            timer=_variant(Timer, timer, "timer"),
            cubes=start.cubes if cubes is None and isinstance(start, Board) else CubeSet.load(cubes),
        )
        if self.teams and self.seats != 4:
            raise SettingsError(f"Teams need four players, not {self.seats}: seats 1 and 3 play against 2 and 4.")
        if isinstance(start, str) and start.strip().isalpha():
            if name_key(start) != "random":
                raise SettingsError(
                    f'start must be "random" or a board, not {quoted(start)}. Leave it out for the fixed start.'
                )
            set_frozen_fields(self, start="random")
        else:
            set_frozen_fields(self, start=None if start is None else self.board(start))

    def __repr__(self) -> str:
        shown = changed_settings(self)
        if isinstance(self.start, Board):
            shown["start"] = str(self.start)
        if self.cubes == CubeSet.load():
            del shown["cubes"]
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in shown.items())})"

    @property
    def poses(self) -> tuple[Pose, ...]:
        """The poses that this version allows."""
        return POSES[: 4 * self.version]

    @property
    def sides(self) -> tuple[tuple[int, ...], ...]:
        """The seats that win or lose together."""
        return ((1, 3), (2, 4)) if self.teams else tuple((seat,) for seat in range(1, self.seats + 1))

    def board(self, board: Board | str) -> Board:
        """That arrangement, made of these rules' cubes and checked against the version."""
        text = str(board) if isinstance(board, Board) else board
        return Board(parse_layout(text, self.cubes.by_letter, self.version), self.cubes)

    def first_board(self, rng: np.random.Generator | None = None) -> Board:
        if self.start != "random":
            return self.start or self.board(self.cubes.starts[self.version - 1])
        if rng is None:
            raise SettingsError(
                'With start="random" a board must be drawn: call rules.new_game(numpy.random.default_rng(seed)).'
            )
        return Board.random(rng, version=self.version, cubes=self.cubes)

    def new_game(self, rng: np.random.Generator | None = None) -> Game:
        """A game before its first turn. `rng` draws the board if the start is random."""
        from gamekit.tricky_ways.game import Game

        return Game(self, board=self.first_board(rng))

    def chance(self, game: Game, move: Turn | str, rng: np.random.Generator) -> Turn:
        """The turn as it comes to be played: at each function after the tower, the marble may stall."""
        turn = move if isinstance(move, Turn) else Turn.parse(move)
        if self.stall_chance:
            for completed in range(1, turn.stall or len(game.judge(turn).roll.functions)):
                if rng.random() < self.stall_chance:
                    return Turn(turn.modifications, turn.side, turn.seconds, completed)
        return turn

    def settings(self) -> dict[str, Any]:
        """The arguments that rebuild these rules, as plain data with the whole cube set in it."""
        settings = {
            **vars(self),
            "penalties": self.penalties and asdict(self.penalties),
            "timer": self.timer and asdict(self.timer),
            "start": self.start and str(self.start),
            "cubes": self.cubes.table(),
        }
        return {name: value for name, value in settings.items() if value is not None}

    # The players and the engine stand on the rules, so they are imported only when they are asked for.

    @staticmethod
    def players() -> Mapping[str, Callable[..., protocols.Player]]:
        """The built-in players, by name."""
        from gamekit.tricky_ways.players import BY_NAME

        return BY_NAME

    def player(self, name: str, **settings: Any) -> protocols.Player:
        """The built-in player of that name."""
        return named_player(self.players(), name, settings)

    def check_players(self, seated: Sequence[protocols.Player]) -> None:
        """Refuse players that would make a variant meaningless, such as one that takes no time under the timer."""
        from gamekit.tricky_ways.players import check

        check(self, seated)

    def caution(self, game: Game) -> str:
        """A user's player cannot be judged beforehand, but a finished game shows whether the timer could count."""
        if not self.timer or any(turn.seconds for turn in game.history):
            return ""
        return (
            "The timer is on, but no turn of the first game took any time, so the timer changed nothing. "
            'A player of your own must write its time into the turn, as in "…; roll n; time 80". Or use "timed".'
        )

    def engine(self) -> protocols.Engine:
        from gamekit.tricky_ways.engine import Engine

        return Engine(self)
