"""The text beside the board: scores and hands, the modifications so far, the clock, and what a turn came to."""

import itertools
import time
from collections.abc import Iterator

import ipywidgets

from gamekit.core.words import escaped
from gamekit.draw.tricky_ways.plan import MARBLE_COLOURS, SEAT_COLOURS
from gamekit.tricky_ways.game import MODIFICATIONS, Game
from gamekit.tricky_ways.rules import Timer
from gamekit.tricky_ways.turn import MAX_SECONDS
from gamekit.widgets.parts.pacer import Beat, Pacer, event_loop
from gamekit.widgets.tricky_ways.scene import Sight


def seats(game: Game, names: list[str]) -> str:
    rows = []
    for seat, (name, score, (blue, red)) in enumerate(zip(names, game.scores, game.marbles, strict=True), start=1):
        marbles = (
            f'<span style="color:{MARBLE_COLOURS["blue"]}">{"●" * blue}</span>'
            f'<span style="color:{MARBLE_COLOURS["red"]}">{"✪" * red}</span>'
        )
        team = f"<small>team total {game.totals[seat - 1]}</small>" if game.rules.teams else ""
        active = seat in game.winners if game.is_over else seat == game.to_move
        rows.append(
            f'<div class="gk-tw-seat{" gk-tw-active" * active}">'
            f'<i style="background:{SEAT_COLOURS[seat - 1]}">{seat}</i>'
            f'<span class="gk-tw-name">{escaped(name)}</span>{team}'
            f'<span class="gk-tw-hand" role="img" aria-label="{blue} blue and {red} red marbles">{marbles}</span>'
            f'<b data-seat="{seat}">{score}</b></div>'
        )
    return "".join(rows)


def steps(sight: Sight) -> str:
    """A slot for each of the three modifications, and one for the joker's."""
    penalties, slots = sight.game.rules.penalties, []
    blanks = ["first", "second", "third", "✪ joker" if sight.game.has_joker else "no joker left"]
    for index, (blank, made) in enumerate(itertools.zip_longest(blanks, sight.modifications)):
        cost = f" (−{penalties.cost([made])})" if made and penalties and penalties.cost([made]) else ""
        classes = "gk-tw-made" * bool(made) + " gk-tw-joker" * (index == MODIFICATIONS)
        slots.append(f'<span class="{classes}">{made or blank}{cost}</span>')
    return f'<div class="gk-tw-steps">{"".join(slots)}</div>'


def report(game: Game) -> str:
    """What the last turn came to."""
    outcome = game.outcomes[-1]
    stalled = outcome.points < outcome.roll.points
    way = f"{outcome.points} for the way" + f" before the marble stalled ({outcome.roll.points} in all)" * stalled
    costs = ((outcome.penalty, "in penalties"), (outcome.time_cost, "for time"))
    working = ", ".join([way, *(f"less {cost} {reason}" for cost, reason in costs if cost)])
    text = f"Seat {outcome.seat} scores {outcome.score}, with a {outcome.marble} marble in {outcome.goal}"
    text += f": {working}." if outcome.score != outcome.roll.points else "."
    return text + f" Round {game.round} begins, with empty goals and full hands." * (game.round > outcome.round)


class Clock:
    """The countdown of the timer variant."""

    def __init__(self, face: ipywidgets.HTML, pacer: Pacer) -> None:
        self._face, self._pacer = face, pacer
        self._started: float | None = None

    @property
    def seconds(self) -> int:
        return 0 if self._started is None else min(int(time.monotonic() - self._started), MAX_SECONDS)

    def reset(self) -> None:
        self._pacer.cancel()
        self._started = None

    def show(self, timer: Timer | None, *, running: bool) -> None:
        if timer and running and self._started is None:
            self._started = time.monotonic()
            if event_loop():
                self._pacer.run(self._tick(timer))
        self._face.value = self._reading(timer) if timer else ""

    def _tick(self, timer: Timer) -> Iterator[Beat]:
        while self.seconds < MAX_SECONDS:
            self._face.value = self._reading(timer)
            yield Beat(0.25)

    def _reading(self, timer: Timer) -> str:
        seconds, cost = self.seconds, timer.cost(self.seconds)
        if seconds < timer.free:
            return f'<div class="gk-note">{timer.free - seconds} s free</div>'
        left = timer.free + (cost + 1) * timer.period - seconds
        return f'<div class="gk-note gk-bad">{f"−{cost} so far, " * (cost > 0)}−{cost + 1} in {left} s</div>'
