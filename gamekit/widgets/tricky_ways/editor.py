"""Setting up the next game: a form for the version and the variants, and a start whose cubes move freely."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import ipywidgets
import numpy as np

from gamekit.tricky_ways.game import Game
from gamekit.tricky_ways.rules import HANDS, MAX_ROUNDS, Rules
from gamekit.tricky_ways.scoring import MAX_PENALTY, Penalties, Timer
from gamekit.tricky_ways.turn import KINDS, MAX_SECONDS
from gamekit.widgets.tricky_ways.draft import Draft, Gesture

_LINES = ("version seats teams", "rounds stall_chance", "penalties", " ".join(KINDS), "timer free period", "start")


class Editor:
    def __init__(self, rules: Rules, rng: np.random.Generator, row: Callable[..., ipywidgets.Box]) -> None:
        def number(label: str, low: int, high: int) -> ipywidgets.BoundedIntText:
            return ipywidgets.BoundedIntText(description=label, min=low, max=high)

        def switch(label: str) -> ipywidgets.Checkbox:
            return ipywidgets.Checkbox(description=label, indent=False)

        self.fields: dict[str, Any] = {
            "version": ipywidgets.Dropdown(description="Version", options=(1, 2)),
            "seats": ipywidgets.Dropdown(description="Seats", options=tuple(HANDS)),
            "teams": switch("Teams"),
            "rounds": number("Rounds", 1, MAX_ROUNDS),
            "stall_chance": ipywidgets.BoundedFloatText(description="Stall chance", min=0, max=1, step=0.05),
            "penalties": switch("Penalty points"),
            **{kind: number(kind, 0, MAX_PENALTY) for kind in KINDS},
            "timer": switch("Timer"),
            "free": number("free (s)", 0, MAX_SECONDS),
            "period": number("period (s)", 1, MAX_SECONDS),
            "start": ipywidgets.Text(description="Start", continuous_update=False),
        }
        self.rows = [row(*(self.fields[name] for name in line.split())) for line in _LINES]
        self._rng = rng
        self.open(rules)

    @property
    def game(self) -> Game:
        """The game that is set up so far."""
        rules, board = self.draft.game.rules, self.draft.board
        return Game(replace(rules, start=board), board=board) if self.draft.modifications else self.draft.game

    def open(self, rules: Rules) -> None:
        self.draft = Draft(rules.new_game(self._rng))

    def make(self, gesture: Gesture) -> None:
        """Move the cubes as in a turn, but with nothing counted."""
        draft = gesture(self.draft)
        if draft.made:
            rules = replace(draft.game.rules, start=draft.game.board_after(draft.made))
            draft = Draft(Game(rules), (), draft.held, draft.pose)
        self.draft = draft

    def change(self, name: str, value: object) -> None:
        """Set one field. Changing a cost or a time also switches its variant on, and no start is the usual."""
        values = {other: field.value for other, field in self.fields.items()}
        if name in ("penalties", *KINDS):
            on = values["penalties"] or name != "penalties"
            name, value = "penalties", on and Penalties(**{kind: values[kind] for kind in KINDS})
        elif name in ("timer", "free", "period"):
            on = values["timer"] or name != "timer"
            name, value = "timer", on and Timer(values["free"], values["period"])
        elif name == "start" and not str(value).strip():
            value = None
        change: dict[str, Any] = {name: value}
        rules = replace(self.game.rules, **change)
        if name in ("version", "start"):
            self.open(rules)
        else:
            self.draft = Draft(Game(rules, board=self.draft.board))

    def show(self) -> None:
        rules = self.draft.game.rules
        values = vars(rules) | asdict(rules.penalties or Penalties()) | asdict(rules.timer or Timer())
        values |= {"penalties": bool(rules.penalties), "timer": bool(rules.timer), "start": str(self.draft.board)}
        for name, field in self.fields.items():
            field.value = values[name]
