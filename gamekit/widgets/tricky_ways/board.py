"""The board's controls: a click becomes a gesture, the game judges it, and the scene is drawn from the result."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import ipywidgets
from matplotlib.figure import Figure

from gamekit.core import seeding
from gamekit.core.errors import IllegalMoveError, NotationError, SettingsError, quoted
from gamekit.core.settings import checked_bool, checked_int, name_key
from gamekit.draw.pictures import picture
from gamekit.draw.tricky_ways.scenes import game_scene
from gamekit.tricky_ways.frame import CELLS, GOALS, SIDES
from gamekit.tricky_ways.game import Game
from gamekit.tricky_ways.rules import HANDS, Rules
from gamekit.tricky_ways.turn import KINDS, Modification, Turn
from gamekit.widgets.parts.game_view import DOUBLE_CLICK, GameView
from gamekit.widgets.parts.pacer import Beat, Script
from gamekit.widgets.parts.table import Seating
from gamekit.widgets.parts.view import switch_class
from gamekit.widgets.tricky_ways import hints, scoreboard
from gamekit.widgets.tricky_ways.buttons import Buttons
from gamekit.widgets.tricky_ways.draft import Draft, Gesture, allowed
from gamekit.widgets.tricky_ways.editor import Editor
from gamekit.widgets.tricky_ways.flat import Flat
from gamekit.widgets.tricky_ways.scene import Scene, Sight, act_out, sight_of
from gamekit.widgets.tricky_ways.toy import Toy

_CSS = Path(__file__).with_name("board.css").read_text(encoding="utf-8")


class TrickyWaysBoard(GameView[Game]):
    """Tricky Ways on a board that you can click.

    Args:
        game: a game to go on with or to replay, or the rules for a new one.
        players: for each seat "person", a built-in player's name, or any `(game, rng) -> turn`.
            A single player takes every seat but the first.
        view: "3d", or "flat", which needs no WebGL.
        xray: whether the tunnels show at first.
        seed: for random starts, stalls and the computers' choices.
        task: something to achieve. `check(game)` says whether it has been.
        solution: a turn that passes the check. Hints lead to it.
        given: how many of the solution's modifications are made already.
    """

    _scene: Scene

    def __init__(
        self,
        game: Game | Rules | None = None,
        *,
        players: Seating = None,
        view: str = "3d",
        xray: bool = False,
        seed: int = 0,
        task: str | None = None,
        check: Callable[[Game], object] | None = None,
        solution: Turn | str | None = None,
        given: int = 0,
    ) -> None:
        if not isinstance(game, Game | Rules | None):
            raise SettingsError(f"A board takes a Tricky Ways Game or Rules, not {quoted(game)}. Try Game(board=…).")
        game, self._xray = game or Rules(), checked_bool(xray, "xray")
        example = "a1, r, d, slide b1, roll n, hint, undo …"
        super().__init__(game, players=players, view=view, seed=seed, task=task, check=check, example=example, css=_CSS)
        try:
            self._solution = None if solution is None else self.game.judge(solution).turn
            plan = self._solution.modifications if self._solution else ()
            self._given = plan[: checked_int(given, "given", 0, len(plan))]
            if self._solution and not (check and check(self.game.play(self._solution))):
                raise SettingsError(f"The solution must pass the check, but: {self.game.judge(self._solution)}.")
        except BaseException:
            self.close()
            raise
        self._tab = "Play"
        self._editor: Editor | None = None
        self._turn: Draft = self._fresh_draft()
        self._step: hints.Step | None = None
        self._timed: Game | None = None
        with self._owning():
            self._build()
        self._forget()
        self._say(scoreboard.report(self.game) if self.game.is_over else self._draft.advice())
        self._do()

    def _build(self) -> None:
        row = partial(self._box, "gk-row")
        self._clock = scoreboard.Clock(face := self._html("gk-tw-clock"), self._new_pacer())
        self._seats, self._steps, self._count = self._html(), self._html(), self._html("gk-tw-count")
        self._buttons = Buttons(partial(self._control, waits=True), self._touch, self._make)
        self._reset_button = self._control("Reset view", self._reset_view, classes="gk-tw-corner")
        self._xray_button = self._control("X-ray", self._toggle_xray, key="x", tip="Show the tunnels")

        cells = self._box("gk-tw-grid", *self._buttons.cells.values())
        compass = self._box("gk-tw-grid gk-tw-compass", *self._buttons.compass)
        self._pages = {
            "Play": self._box("gk-column", self._seats, self._steps, self._box("gk-tw-pads", cells, compass)),
            "Players": self._box("gk-column gk-tw-players"),
            "Rules": self._box("gk-column gk-tw-form"),
            "File": self._box("gk-column", self._html("gk-faint", "Save the game, or load one:"), self._file_row),
        }
        self._tabs = {name: self._control(name, partial(self._open, name)) for name in self._pages}
        panel = self._box(
            "gk-column gk-panel",
            self._box("gk-row gk-even gk-tw-tabs", *self._tabs.values()),
            *self._pages.values(),
            self._box("gk-tw-grid", *self._buttons.hand.values()),
            self._box("gk-row gk-even", self._undo_button, self._hint_button, self._xray_button, self._view_button),
        )
        picture = self._box("gk-tw-picture", self._scene_box, self._count, self._reset_button)
        left = self._box("gk-column gk-left", row(self._headline, face), picture)
        last = row(self._command_box, self._replay, self._new_button)
        self._lay_out(self._task_note, self._box("gk-main", left, panel), self._message, last)
        self.add_class("gk-board").add_class("gk-tw")

    # Gestures

    @property
    def _editing(self) -> Editor | None:
        return self._editor if self._tab == "Rules" else None

    @property
    def _draft(self) -> Draft:
        """The cubes that the user has in hand: the next game's while that is being set up, and else this one's."""
        return self._editing.draft if self._editing else self._turn

    def _click(self, place: str) -> None:
        self._do(partial(self._touch, place), waits=True)

    def _touch(self, place: str) -> Script | None:
        """A click on a cell, a goal, one of the tower's arrows, or the frame."""
        if place in SIDES:
            return self._roll(Turn((), place))
        if place in CELLS:
            return self._make(lambda draft: draft.touch(place))
        if self._draft.held:
            return self._make(Draft.put_down)
        if place in GOALS and not self._editing:
            self._require_person()
            board = self._turn.place_tower().board
            if side := next((side for side in SIDES if board.roll(side).goal == place), None):
                return self._roll(Turn((), side))
            raise IllegalMoveError(f"The way must end in a goal, and none leads from the tower to {place}.")
        return None

    def _make(self, gesture: Gesture) -> Script:
        if self._editing:
            self._editing.make(gesture)
        else:
            self._require_person()
            self._turn, self._step, self._begun = gesture(self._turn), None, True
            self._say(self._turn.advice())
        self._show_text(sight := self._sight())
        beats = list(self._scene.move_to(sight))
        return [*beats, Beat(max(0, DOUBLE_CLICK - sum(beat.seconds for beat in beats)))]

    def _roll(self, rest: Turn) -> Script:
        """Finish the turn in the making with the rest of it."""
        self._require_person()
        before, made, seconds = self.game, self._turn.modifications, max(rest.seconds, self._clock.seconds)
        self._table.play(Turn((*made, *rest.modifications), rest.side, seconds, rest.stall))
        self._forget()
        return self._reported(self._animate(before, self.game, made))

    def _require_person(self) -> None:
        if self._editing:
            raise IllegalMoveError("You are setting up the next game. Press Start game, or Play to go back.")
        super()._require_person()

    def _typed(self, text: str) -> Script | None:
        if goal := next((goal for goal in GOALS if name_key(goal) == name_key(text)), None):
            return self._touch(goal)
        if re.search(r"(?i)\broll\b", text):
            return self._roll(Turn.parse(text))
        if not text.lower().startswith(KINDS):
            raise NotationError(
                f"{quoted(text)} is not a command. Type a button's label, or steps such as "
                "slide b1; rotate a3 2; jump c1 1; roll w."
            )
        more = [Modification.parse(step) for step in re.split("[;,]", text) if step.strip()]
        return self._make(lambda draft: draft.then(*more))

    def _take_back(self) -> bool:
        if self._editing:
            self._open("Play")
        elif self._turn != self._fresh_draft():
            self._turn, self._step = self._turn.back(), None
            self._say(self._turn.advice())
        else:
            return False
        return True

    def _fresh_draft(self) -> Draft:
        game = self._table.shown
        return Draft(game, self._given if game == self._first else ())

    def _forget(self) -> None:
        self._turn = self._fresh_draft()
        self._plan = self._solution if self._turn.game == self._first else None
        self._step = None
        if self._timed is not self.game:  # a look at the replay, or a change of seats, does not stop the clock
            self._timed, self._begun = self.game, False  # it waits for a first touch, so that Run All does not start it
            self._clock.reset()
        if self._editing:
            self._tab, self._table.paused = "Play", False

    def _hint(self) -> Script:
        self._require_person()
        if self._plan is None:
            self._plan = yield from self._think(partial(hints.best_turn, self.game))
        plan = self._plan
        if self._step and self._step.then is None:
            yield from self._roll(Turn((), plan.side, plan.seconds, plan.stall))
            return
        then = self._step.then if self._step else None
        motion = self._make(lambda _: then) if then else [Beat(DOUBLE_CLICK)]
        self._step = hints.next_step(self._turn, plan, "Our solution" if plan is self._solution else "The best turn")
        self._say(self._step.text)
        yield from motion

    # Pages and views

    def _open(self, tab: str) -> None:
        if not self._pages[tab].children:  # built only when wanted, since a notebook may hold many boards
            with self._owning():
                self._pages[tab].children = self._build_rules() if tab == "Rules" else self._build_players()
        if self._editing and tab != "Rules":
            self._say("The game goes on as it was.")
        elif self._editor and tab == "Rules" != self._tab:
            self._editor.open(self.game.rules)
            self._step = None
            self._say("Choose the rules, and move and turn the cubes as you like. Then press Start game.")
        self._tab, self._table.paused = tab, tab == "Rules"

    def _build_players(self) -> list[ipywidgets.Widget]:
        note = self._html("gk-faint", "The spoiler plays short ways: it gives up points to leave a poor board.")
        return [*(self._seat_menu(seat) for seat in range(1, max(HANDS) + 1)), note]

    def _build_rules(self) -> list[ipywidgets.Widget]:
        shuffler = self._table.stream(seeding.START, 1)
        editor = self._editor = Editor(self.game.rules, shuffler, partial(self._box, "gk-row"))
        for name, field in editor.fields.items():
            self._on_change(field, partial(editor.change, name))
        usual = self._control("Usual start", partial(editor.change, "start", None))
        shuffle = self._control("Shuffle", partial(editor.change, "start", "random"))
        start = self._control("Start game", lambda: self._begin(editor.game), classes="gk-on")
        return [*editor.rows, self._box("gk-row gk-even", usual, shuffle, start)]

    def _reset_view(self) -> None:
        if isinstance(self._scene, Toy):
            self._scene.stage.reset_view()

    def _toggle_xray(self) -> None:
        self._xray = not self._xray

    # Drawing

    def _sight(self) -> Sight:
        return sight_of(self._draft, xray=self._xray, hinted=self._step.lit if self._step else None)

    def _animate(self, before: Game, after: Game, made: tuple[Modification, ...] = ()) -> Script:
        sight = Sight(before, before.board_after(made), made, see_through=frozenset(CELLS if self._xray else ()))
        self._begun |= not self._table.is_replaying
        return act_out(self._scene, self._show, sight, after, self._say)

    def _report(self, after: Game) -> None:
        if not self._task or self._table.is_replaying:
            self._say(scoreboard.report(after), "good")
        elif self.solved:
            self._say(f"Well done! {scoreboard.report(after)}", "good")
        else:
            self._say(f"Not yet: {scoreboard.report(after)} Undo, and try again.")

    def _draw(self) -> None:
        draft, rules = self._draft, self._draft.game.rules
        make = partial(Flat, self._click) if self._is_flat else partial(Toy, rules.cubes, self._click)
        self._set_scene((self._is_flat, rules.cubes), make)
        self._show(sight := self._sight())
        self._scene.show_marble(None)

        for name, page in self._pages.items():
            switch_class(page, "gk-hidden", name != self._tab)
            switch_class(self._tabs[name], "gk-on", name == self._tab)
        for seat, menu in self._seat_menus.items():
            switch_class(menu, "gk-hidden", seat > rules.seats)
        self._buttons.show(draft, sight)
        switch_class(self._reset_button, "gk-hidden", self._is_flat)
        switch_class(self._xray_button, "gk-on", self._xray)
        if self._editing:
            with self._quietly():
                self._editing.show()
        on_the_clock = self._begun and allowed(self._require_person)
        self._clock.show(None if self.game.is_over else self.game.rules.timer or None, running=on_the_clock)

    def _show(self, sight: Sight) -> None:
        self._scene.show(sight)
        self._show_text(sight)

    def _show_text(self, sight: Sight) -> None:
        names = [self._table.who(seat) for seat in range(1, sight.game.rules.seats + 1)]
        self._seats.value, self._steps.value = scoreboard.seats(sight.game, names), scoreboard.steps(sight)
        self._count.value = "" if sight.counted is None else f"<b>{sight.counted}</b>"

    def _state(self) -> str:
        game = self._table.shown
        if self._editing:
            return "Setting up the next game"
        return f"Round {game.round} of {game.rules.rounds} · " * (game.rules.rounds > 1) + super()._state()

    def _caption(self) -> str:
        lines = [super()._caption()]
        if made := self._turn.modifications:
            lines.append(f"Made since: {'; '.join(map(str, made))}. The picture shows the result, {self._turn.board}")
        lines += [f"Solution: {self._first.judge(self._solution)}"] if self._solution else []
        return "\n".join(lines)

    def _picture(self) -> Figure:
        return picture(game_scene(self._turn.game, self._turn.modifications))
