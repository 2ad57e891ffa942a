"""The board's controls: a click becomes a gesture, the game judges it, and the scene is drawn from the result."""

import re
import textwrap
from collections.abc import Callable
from functools import partial
from pathlib import Path

import ipywidgets
from matplotlib.figure import Figure

from gamekit.core import seeding
from gamekit.core.errors import IllegalMoveError, NotationError, SettingsError, quoted
from gamekit.core.settings import choose, fold, switch, whole
from gamekit.draw.style import plain
from gamekit.draw.tricky_ways.figures import game_figure
from gamekit.tricky_ways.frame import CELLS, GOALS, SIDE_NAMES, SIDES
from gamekit.tricky_ways.game import Game
from gamekit.tricky_ways.rules import HANDS, Rules
from gamekit.tricky_ways.turn import KINDS, Modification, Turn
from gamekit.widgets.parts.game_view import DOUBLE_CLICK, GameView
from gamekit.widgets.parts.pacer import Beat, Script, in_background
from gamekit.widgets.parts.table import Seating
from gamekit.widgets.parts.view import close_all, collecting, switch_class
from gamekit.widgets.tricky_ways import hints, scoreboard
from gamekit.widgets.tricky_ways.draft import Draft, allowed
from gamekit.widgets.tricky_ways.editor import Editor
from gamekit.widgets.tricky_ways.flat import Flat
from gamekit.widgets.tricky_ways.scene import Scene, Sight, act_out
from gamekit.widgets.tricky_ways.toy import Toy

_CSS = Path(__file__).with_name("board.css").read_text(encoding="utf-8")

_GESTURES: dict[str, tuple[str, str, Callable[[Draft], Draft]]] = {
    "↺ Left": ("l", "Turn the chosen cube to the left", lambda draft: draft.turn(-1)),
    "↻ Right": ("r", "Turn the chosen cube to the right", lambda draft: draft.turn(1)),
    "Flip": ("f", "Turn the chosen cube upside down", Draft.flip),
    "Put down": ("d", "Leave the cube where it stands: a rotation, if it is turned", Draft.put_down),
    "Slide": ("", "Push the chosen cube into the empty cell", Draft.slide),
    "Jump": ("j", "Lift the chosen cube into the empty cell", Draft.jump),
}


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
        self._is_flat, self._xray = choose(view, ("3d", "flat"), "view") == "flat", switch(xray, "xray")
        self._scene_parts: list[ipywidgets.Widget] = []
        example = "a1, r, d, slide b1, roll n, hint, undo …"
        super().__init__(game or Rules(), players=players, seed=seed, task=task, check=check, example=example, css=_CSS)
        try:
            self._solution = None if solution is None else self.game.judge(solution).turn
            plan = self._solution.modifications if self._solution else ()
            self._given = plan[: whole(given, "given", 0, len(plan))]
            if self._solution and not (check and check(self.game.play(self._solution))):
                raise SettingsError(f"The solution must pass the check, but: {self.game.judge(self._solution)}.")
        except BaseException:
            self.close()
            raise
        self._tab = "Play"
        self._editor: Editor | None = None
        self._scene_kind: object = None
        with self._owning():
            self._build()
        self._forget()
        self._say(scoreboard.report(self.game) if self.game.is_over else self._draft.advice())
        self._do()

    def _build(self) -> None:
        row = partial(self._box, "gk-row")
        self._clock = scoreboard.Clock(face := self._html("gk-tw-clock"), self._new_pacer())
        self._seats, self._steps, self._count = self._html(), self._html(), self._html("gk-tw-count")
        self._scene_box = self._box("gk-tw-scene")
        self._pad = {cell: self._control(cell, partial(self._touch, cell), waits=True) for cell in CELLS}
        for side in SIDES:
            label = SIDE_NAMES[side].title()
            self._pad[side] = self._control(label, partial(self._roll, side), key=side, tip=f"Roll {label}", waits=True)
        tower = partial(self._gesture, Draft.place_tower)
        self._pad["tower"] = self._control("Tower", tower, key="t", tip="Stand the tower in the empty cell", waits=True)
        self._hand = {
            label: self._control(label, partial(self._gesture, gesture), key=key, tip=tip, waits=True)
            for label, (key, tip, gesture) in _GESTURES.items()
        }
        self._xray_button = self._control("X-ray", self._toggle_xray, key="x", tip="Show the tunnels")
        self._flat_button = self._control("Flat view", self._toggle_view, key="v", tip="A view that needs no WebGL")

        cells = self._box("gk-tw-grid", *(self._pad[cell] for cell in CELLS))
        compass = self._box("gk-tw-grid gk-tw-compass", *(self._pad[name] for name in ("n", "w", "tower", "e", "s")))
        self._pages = {
            "Play": self._box("gk-column", self._seats, self._steps, self._box("gk-tw-pads", cells, compass)),
            "Players": self._box("gk-column gk-tw-players"),
            "Rules": self._box("gk-column gk-tw-form"),
            "File": self._box("gk-column", self._html("gk-faint", "Save the game, or load one:"), self._file_row),
        }
        self._tabs = {name: self._control(name, partial(self._open, name)) for name in self._pages}
        self._hand_box = self._box("gk-tw-grid", *self._hand.values())
        panel = self._box(
            "gk-column gk-tw-panel",
            self._box("gk-row gk-tw-even gk-tw-tabs", *self._tabs.values()),
            *self._pages.values(),
            self._hand_box,
            self._box("gk-row gk-tw-even", self._undo_button, self._hint_button, self._xray_button, self._flat_button),
        )
        picture = self._box("gk-tw-picture", self._scene_box, self._count)
        left = self._box("gk-column gk-tw-left", row(self._headline, face), picture)
        last = row(self._command_box, self._replay, self._new_button)
        self._lay_out(self._task_note, self._box("gk-tw-main", left, panel), self._message, last)
        self.add_class("gk-tw")

    def close(self) -> None:
        super().close()
        close_all(getattr(self, "_scene_parts", []))

    # Gestures

    @property
    def _editing(self) -> Editor | None:
        return self._editor if self._tab == "Rules" else None

    @property
    def _draft(self) -> Draft:
        """The cubes that the user has in hand: the next game's while that is being set up, and else this one's."""
        return self._editing.draft if self._editing else self._turn

    def _touch(self, place: str) -> Script | None:
        """A click on a cell, a goal, one of the tower's arrows, or the frame."""
        draft = self._draft
        if place in SIDES:
            return self._roll(place)
        if place in GOALS and draft.tower:
            if side := next((side for side in SIDES if draft.board.roll(side).goal == place), None):
                return self._roll(side)
            raise IllegalMoveError(f"No way leads from the tower to {place}.")
        if place == draft.board.empty:
            return self._gesture(Draft.move if draft.held else Draft.place_tower)
        if place in CELLS:
            return self._gesture(lambda draft: draft.turn(1) if draft.held == place else draft.lift(place))
        return self._gesture(Draft.put_down) if draft.held else None

    def _gesture(self, gesture: Callable[[Draft], Draft]) -> Script:
        if self._editing:
            if gesture is Draft.place_tower:
                raise IllegalMoveError("You are setting up the next game. Choose a cube to move, or press Start game.")
            self._editing.accept(gesture(self._draft))
        else:
            self._require_person()
            self._turn, self._step, self._begun = gesture(self._turn), None, True
            self._say(self._turn.advice())
        return self._travel()

    def _travel(self) -> Script:
        self._show_text(sight := self._sight())
        beats = list(self._scene.move_to(sight))
        return [*beats, Beat(max(0, DOUBLE_CLICK - sum(beat.seconds for beat in beats)))]

    def _roll(
        self, side: str, more: tuple[Modification, ...] = (), seconds: int = 0, stall: int | None = None
    ) -> Script:
        self._require_person()
        before, draft = self.game, self._turn
        self._table.play(Turn((*draft.modifications, *more), side, seconds or self._clock.seconds, stall))
        self._forget()
        return self._animate(before, self.game, draft.modifications)

    def _require_person(self) -> None:
        if self._editing:
            raise IllegalMoveError("You are setting up the next game. Press Start game, or Play to go back.")
        super()._require_person()

    def _typed(self, text: str) -> Script | None:
        if goal := next((goal for goal in GOALS if fold(goal) == fold(text)), None):
            return self._touch(goal) if self._draft.tower else self._gesture(Draft.place_tower)
        if re.search(r"(?i)\broll\b", text):
            turn = Turn.parse(text)
            return self._roll(turn.side, turn.modifications, turn.seconds, turn.stall)
        if not text.lower().startswith(KINDS):
            raise NotationError(
                f"{quoted(text)} is not a command. Type a button's label, or steps such as "
                "slide b1; rotate a3 2; jump c1 1; roll w."
            )
        more = [Modification.parse(step) for step in re.split("[;,]", text) if step.strip()]
        return self._gesture(lambda draft: Draft(draft.game, (*draft.modifications, *more)))

    def _take_back(self) -> bool:
        if self._editing:
            self._open("Play")
        elif self._turn != self._fresh_draft():
            self._turn, self._step = (
                self._turn.back() if self._turn.modifications or self._turn.held else self._fresh_draft(),
                None,
            )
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
        self._step: hints.Step | None = None
        self._begun = False
        self._clock.reset()
        if self._editing:
            self._tab, self._table.paused = "Play", False

    def _hint(self) -> Script:
        self._require_person()
        if self._plan is None:
            self._say("Looking for the best turn. The very first time, this takes some seconds.")
            self._plan = yield from in_background(partial(hints.best_turn, self.game))
        plan, motion = self._plan, [Beat(DOUBLE_CLICK)]
        if self._step and self._step.then is None:
            yield from self._roll(plan.side)
            return
        if self._step and (then := self._step.then):
            motion = list(self._gesture(lambda _: then))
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
            self._say("Choose the rules, and move and turn the cubes as you like. Then press Start game.")
        self._tab, self._table.paused = tab, tab == "Rules"

    def _build_players(self) -> list[ipywidgets.Widget]:
        note = self._html(
            "gk-faint", "A spoiler plays the short ways variant: it gives up points to leave a poor board."
        )
        return [*(self._seat_menu(seat) for seat in range(1, max(HANDS) + 1)), note]

    def _build_rules(self) -> list[ipywidgets.Widget]:
        editor = self._editor = Editor(
            self.game.rules, self._table.stream(seeding.START, 1), partial(self._box, "gk-row")
        )
        for name, field in editor.fields.items():
            self._on_change(field, partial(editor.change, name))
        usual = self._control("Usual start", partial(editor.change, "start", None))
        shuffle = self._control("Shuffle", partial(editor.change, "start", "random"))
        start = self._control("Start game", lambda: self._begin(editor.game), classes="gk-on")
        return [*editor.rows, self._box("gk-row gk-tw-even", usual, shuffle, start)]

    def _toggle_xray(self) -> None:
        self._xray = not self._xray

    def _toggle_view(self) -> None:
        self._is_flat = not self._is_flat

    # Drawing

    def _sight(self) -> Sight:
        draft, game = self._draft, self._draft.game
        goals = draft.goals() if draft.tower else {}
        lit = [*goals.values(), *filter(None, [self._step and self._step.lit])]
        if allowed(Draft.move if draft.held else Draft.place_tower, draft) and not draft.tower:
            lit.append(draft.board.empty)
        last = game.outcomes[-1] if game.outcomes and draft == Draft(game) else None
        way = last.roll.functions[: last.turn.stall] if last else ()
        clear = {function.cell for function in way if function.kind in ("tunnel", "funnel")}
        clear |= {draft.held} if draft.held and game.rules.version == 2 else set()
        arrows = {side: side in goals for side in SIDES if draft.tower}
        see_through = frozenset(CELLS if self._xray else clear)
        return Sight(
            game, draft.board, draft.modifications, draft.held, draft.tower, arrows, tuple(lit), way, see_through
        )

    def _animate(self, before: Game, after: Game, made: tuple[Modification, ...] = ()) -> Script:
        sight = Sight(before, before.board_after(made), made, see_through=frozenset(CELLS if self._xray else ()))
        yield from act_out(self._scene, self._show, sight, after, self._say)
        text, mood = scoreboard.report(after), "good"
        if self._task and not self._table.is_replaying:
            text, mood = (
                (f"Well done! {text}", "good") if self.solved else (f"Not yet: {text} Undo, and try again.", "")
            )
        self._say(text, mood)
        self._begun = True

    def _draw(self) -> None:
        draft, rules = self._draft, self._draft.game.rules
        if self._scene_kind != (kind := (self._is_flat, rules.cubes)):
            self._scene_kind, self._scene_box.children = kind, ()
            close_all(self._scene_parts)
            with collecting(self._scene_parts):
                clicked = lambda place: self._do(partial(self._touch, place), waits=True)  # noqa: E731
                self._scene: Scene = Flat(clicked) if self._is_flat else Toy(rules.cubes, clicked)
            self._scene_box.children = (self._scene.box,)
        self._show(sight := self._sight())
        self._scene.show_marble(None)

        for name, page in self._pages.items():
            switch_class(page, "gk-hidden", name != self._tab)
            switch_class(self._tabs[name], "gk-on", name == self._tab)
        for seat, menu in self._seat_menus.items():
            switch_class(menu, "gk-hidden", seat > rules.seats)
        for name, button in self._pad.items():
            switch_class(button, "gk-on", name == draft.held or (name == "tower" and draft.tower))
            is_ready = (
                name in sight.lit
                or sight.arrows.get(name)
                or (name == "tower" and not draft.tower and allowed(Draft.place_tower, draft))
            )
            switch_class(button, "gk-ready", bool(is_ready))
        for label, button in self._hand.items():
            switch_class(button, "gk-ready", draft.held is not None and allowed(_GESTURES[label][2], draft))
        switch_class(self._xray_button, "gk-on", self._xray)
        switch_class(self._flat_button, "gk-on", self._is_flat)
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
        lines += [f"Made: {'; '.join(map(str, self._turn.modifications))}"] if self._turn.modifications else []
        lines += [f"Solution: {self._first.judge(self._solution)}"] if self._solution else []
        return "\n".join(lines)

    def _figure(self) -> Figure:
        figure = game_figure(self._turn.game, self._turn.board if self._turn.modifications else None)
        if self._task:
            figure.suptitle(plain(textwrap.fill(f"Task: {self._task}", 80, max_lines=3)), size=10, x=0.01, ha="left")
        return figure
