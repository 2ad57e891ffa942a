"""The text beside the board: scores and hands, the modifications so far, the clock, and what a turn came to."""

import bisect
import itertools
import time
from collections.abc import Iterator

import ipywidgets

from gamekit.draw.tricky_ways.plan import MARBLE_COLOURS, SEAT_COLOURS
from gamekit.tricky_ways import Game
from gamekit.tricky_ways.turn import MAX_SECONDS
from gamekit.widgets.parts.pacer import Beat, Pacer, event_loop
from gamekit.widgets.parts.table import Table
from gamekit.widgets.tricky_ways.scene import Sight


def seat(game: Game, seat: int) -> str:
    blue, red = game.marbles[seat - 1]
    team = f"<small>team total {game.totals[seat - 1]}</small>" if game.rules.teams else ""
    return (
        f'<i style="background:{SEAT_COLOURS[seat - 1]}">{seat}</i>{{who}}{team}'
        f'<span class="gk-tw-marbles" role="img" aria-label="{blue} blue and {red} red marbles">'
        f'<span style="color:{MARBLE_COLOURS["blue"]}">{"●" * blue}</span>'
        f'<span style="color:{MARBLE_COLOURS["red"]}">{"✪" * red}</span></span>'
        f'<b data-seat="{seat}">{game.scores[seat - 1]}</b>'
    )


def steps(sight: Sight) -> str:
    """A slot for each modification of a turn, and one for the joker's."""
    rules, made, slots = sight.game.rules, sight.modifications, []
    blanks = [*("first", "second", "third")[: rules.modifications], "✪ joker" if sight.game.has_joker else "no joker"]
    for index, (blank, step) in enumerate(itertools.zip_longest(blanks, made)):
        cost = rules.penalties and rules.penalties.cost(made[: index + 1]) - rules.penalties.cost(made[:index])
        look = "gk-tw-made gk-tw-joker" if index == rules.modifications else "gk-tw-made"
        text = f"{step} ({-cost:+})".replace("-", "−") if step and cost else step or blank
        slots.append(f'<span class="{look if step else ""}">{text}</span>')
    return f'<div class="gk-tw-steps">{"".join(slots)}</div>'


def report(game: Game) -> str:
    """What the last turn came to."""
    outcome = game.outcomes[-1]
    way, parts = f"{outcome.points} for the way", len(outcome.roll.functions)
    if (outcome.turn.stall or parts) < parts:
        way += f" before the marble stalled ({outcome.roll.points} in all)"
    costs = ((outcome.penalty, "in penalties"), (outcome.time_cost, "for time"))
    working = ", ".join([way, *(f"less {cost} {reason}" for cost, reason in costs if cost)])
    text = f"Seat {outcome.seat} scores {outcome.score}, with a {outcome.marble} marble in {outcome.goal}"
    text += f": {working}." if outcome.score != outcome.roll.points else "."
    return f"{text} Round {game.round} begins, with empty goals and full hands." if game.round > outcome.round else text


class Clock:
    """The timer's countdown. The table keeps the seconds of each turn, so that Undo gives none of them back."""

    def __init__(self, table: Table[Game], pacer: Pacer, face: ipywidgets.HTML) -> None:
        self._table, self._pacer, self._face = table, pacer, face
        self.is_wound = False  # it waits for a first touch, so that Run All does not start it
        self._started: float | None = None

    def read(self) -> int:
        """The seconds of the present turn, which are also noted on the table."""
        ply, seconds = len(self._table.game.history), self._table.seconds
        seconds += [0] * (ply + 1 - len(seconds))
        if self._started is not None:
            seconds[ply] = int(time.monotonic() - self._started)
        return min(seconds[ply], MAX_SECONDS) if self._table.game.rules.timer else 0

    def stop(self) -> None:
        self._pacer.cancel()
        self.is_wound, self._started = self.is_wound and any(self._table.seconds), None

    def run(self, is_for_a_person: bool) -> None:
        """Once it runs, only a change of the position stops it: not a replay, nor a change of seats."""
        if self._table.game.rules.timer and self.is_wound and is_for_a_person and self._started is None:
            self._started = time.monotonic() - self.read()
            if event_loop():
                self._pacer.run(self._tick())

    def _tick(self) -> Iterator[Beat]:
        while self.read() < MAX_SECONDS:
            self._face.value = self.face()
            yield Beat(0.25)

    def face(self) -> str:
        timer, seconds = self._table.game.rules.timer, self.read()
        if not timer or self._table.game.is_over:
            return ""
        cost = timer.cost(seconds)
        rise = bisect.bisect(range(MAX_SECONDS), cost, lo=seconds, key=timer.cost)
        if seconds < timer.free < rise and not cost:
            return f'<div class="gk-note">{timer.free - seconds} s free</div>'
        so_far = f"−{cost} so far, " if cost else ""
        return f'<div class="gk-note gk-bad">{so_far}−{timer.cost(rise)} in {rise - seconds} s</div>'
