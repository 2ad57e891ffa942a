"""What the boards of all games do alike: seats, undo, hints, replay, files, typed commands and small tasks."""

import textwrap
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import Any, Generic, TypeAlias

import ipywidgets
from matplotlib.figure import Figure

from gamekit.core import protocols, seeding
from gamekit.core.errors import GamekitError, IllegalMoveError, SettingsError, quoted
from gamekit.core.settings import checked_name, name_key
from gamekit.core.words import escaped
from gamekit.draw.pictures import picture
from gamekit.draw.style import plain
from gamekit.widgets.parts.pacer import Beat, Script, T, in_background
from gamekit.widgets.parts.table import PERSON, G, Seating, Table
from gamekit.widgets.parts.view import View, close_all, collecting

Action: TypeAlias = Callable[[], Script | None]
"""Changes the state at once, or raises one of our errors and changes nothing. It may return an animation."""

_VIEWS = ("3d", "flat")

DOUBLE_CLICK = 0.35
"""Seconds. An action that plays must take at least this long, since clicks are ignored only while it lasts."""


class GameView(View, Generic[G]):
    """A game's board lays out the controls that are made here, adds its own, and ends its `__init__` with `_do()`."""

    def __init__(
        self,
        game: G | protocols.Rules,
        *,
        players: Seating,
        view: str,
        seed: int,
        task: str | None,
        check: Callable[[G], object] | None,
        example: str,
        css: str = "",
    ) -> None:
        if (task is None) != (check is None) or not (check is None or callable(check)):
            raise SettingsError("A task needs both its text and its check: task='…', check=lambda game: ….")
        self._is_flat = checked_name(view, _VIEWS, "view") == "flat"
        self._table: Table[G] = Table(game, players, seed)
        self._task, self._check, self._first = task, check, self._table.game
        self._said = ""
        self._last_word: Callable[[], None] | None = None
        self._commands: dict[str, Action] = {}
        self._redrawing = False
        self._scene_kind: object = None
        self._scene_parts: list[ipywidgets.Widget] = []
        super().__init__(css)
        self._pacer = self._new_pacer()
        with self._owning():
            self._task_note = self._html("" if task else "gk-hidden")
            self._headline = self._html("gk-headline")
            self._scene_box = self._box("gk-scene")
            self._message = self._html("gk-message")
            self._undo_button = self._control("Undo", self._undo, key="u", tip="Take back the last step")
            self._hint_button = self._control("Hint", lambda: self._hint(), key="h", tip="Show a good move", waits=True)
            self._view_button = self._control("Flat view", self._switch_view, key="v", tip="Flat needs no WebGL")
            self._commands |= {name_key(f"{name} view"): partial(self._switch_view, name) for name in _VIEWS}
            self._new_button = self._control("Start again" if task else "New game", lambda: self._new_game())
            self._replay = ipywidgets.IntSlider(max=0, description="Replay", _dom_classes=["gk-grow"])
            self._on_change(self._replay, self._look_at)
            # A text box, because a notebook takes single keys for itself: x would cut the cell.
            self._command_box = ipywidgets.Text(
                placeholder=f"Keyboard: {example}", continuous_update=False, _dom_classes=["gk-grow", "gk-command"]
            )
            self._command_box.observe(self._on_command, "value")
            self._file_name = ipywidgets.Text(f"{self.game.rules.name}-game.toml", _dom_classes=["gk-grow"])
            save = self._control("Save", lambda: self._say(f"Saved as {self._table.save(self._file_name.value)}."))
            self._file_row = self._box("gk-row", self._file_name, save, self._control("Load", self._load))
        self._seat_menus: dict[int, ipywidgets.Dropdown] = {}

    @property
    def game(self) -> G:
        """The game so far, whichever position the replay slider shows."""
        return self._table.game

    @property
    def message(self) -> str:
        """What the board said last."""
        return self._said

    @property
    def busy(self) -> bool:
        """Whether something is moving or a computer is thinking. Clicks that would play are ignored meanwhile."""
        return self._pacer.busy

    @property
    def solved(self) -> bool:
        """Whether the board has a task, and the moves made on it pass the check."""
        return bool(self._check and len(self.game.history) > len(self._first.history) and self._check(self.game))

    def enter(self, text: str) -> None:
        """Do what typing `text` into the board does: a move, a part of one, or the label of a button."""
        self._do(partial(self._enter, text))

    def close(self) -> None:
        super().close()
        close_all(getattr(self, "_scene_parts", []))

    # What each game's board provides.

    def _draw(self) -> None:
        """Put everything in its place for `self._table.shown`, at once. It follows every action and animation."""
        raise NotImplementedError

    def _animate(self, before: G, after: G) -> Script:
        """Show the last move of `after`."""
        raise NotImplementedError

    def _report(self, after: G) -> None:
        """`_say` what the last move of `after` came to."""
        raise NotImplementedError

    def _hint(self) -> Script | None:
        raise NotImplementedError

    def _typed(self, text: str) -> Script | None:
        """Act on typed text that is not the label of a button."""
        self._require_person()
        return self._play(text)

    def _take_back(self) -> bool:
        """Undo one step of a move in the making, if there is one."""
        return False

    def _forget(self) -> None:
        """Drop any move in the making, since the position has changed."""

    def _picture(self) -> Figure:
        return picture(self._table.shown)

    def _seat_name(self, seat: int) -> str:
        return f"Seat {seat}"

    def _new_game(self) -> Script | None:
        self._begin(self._first if self._task else self.game.rules)
        return None

    # What each game's board can use.

    def _do(self, action: Action = lambda: None, *, waits: bool = False) -> None:
        """Act for the user, then let the computers move. What `waits` is ignored while busy; the rest cuts in."""
        if self.comm is None or (waits and self.busy):
            return
        if self.busy:
            self._pacer.cancel()
            self._finish()
            self._draw()
        self._pacer.run(self._carry_out(action))

    def _control(
        self, label: str, action: Action, *, key: str = "", tip: str = "", waits: bool = False, classes: str = ""
    ) -> ipywidgets.Button:
        """A button. Typing its label or its `key` does the same."""
        for name in filter(None, ("".join(filter(str.isalnum, label)), key)):
            self._commands[name_key(name)] = action
        tip = f"{tip or label} (type {key})" if key else tip
        return self._button(label, partial(self._do, action, waits=waits), tip, classes)

    def _on_change(self, widget: ipywidgets.ValueWidget, action: Callable[[Any], Script | None]) -> None:
        """Act on each value that the user gives a widget, but not on those that are set `_quietly`."""

        def changed(change: Any) -> None:
            if not self._redrawing:
                self._do(partial(action, change.new))

        widget.observe(changed, "value")

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """Values that are set inside are not taken for the user's."""
        before, self._redrawing = self._redrawing, True
        try:
            yield
        finally:
            self._redrawing = before

    def _seat_menu(self, seat: int) -> ipywidgets.Dropdown:
        """The choice between a person and the computer players."""
        options, label = list(self._table.menu), self._seat_name(seat)
        menu = ipywidgets.Dropdown(options=options, value=self._table.who(seat), description=label)
        self._on_change(menu, partial(self._seat, seat))
        self._seat_menus[seat] = menu
        return menu

    def _set_scene(self, kind: object, make: Callable[[], Any]) -> None:
        """Unless `_scene` is of this kind already, close it, make another, and show its `box` in `_scene_box`."""
        if kind != self._scene_kind:
            self._scene_kind, self._scene_box.children = kind, ()
            close_all(self._scene_parts)
            with collecting(self._scene_parts):
                self._scene = make()
            self._scene_box.children = (self._scene.box,)

    def _say(self, text: str, mood: str = "") -> None:
        """`mood` is "good", "bad" or nothing."""
        self._said = text
        self._message.value = f'<div class="gk-note gk-{mood}" role="status"><div>{escaped(text)}</div></div>'

    def _require_person(self) -> None:
        """Refuse, unless it is for a person to move in the position on show."""
        self._table.require_present()
        if self.game.is_over:
            raise IllegalMoveError("The game is over. Replay it with the slider, or begin a new one.")
        if self._table.computer:
            raise IllegalMoveError(f"It is the computer's turn, at {self._seat_name(self.game.to_move)}.")

    def _play(self, move: object) -> Script:
        before = self.game
        self._table.play(move)
        self._forget()
        return self._reported(self._animate(before, self.game))

    def _reported(self, animation: Script) -> Script:
        """The animation of the move on show, and then its report, which is given even if it is cut short."""
        self._last_word = partial(self._report, self._table.shown)
        yield from animation
        self._finish()

    def _think(self, work: Callable[[], T]) -> Generator[Future[Any], None, T]:
        """Work out a hint, while clicks are still heard."""
        self._say("Thinking. The very first time, this takes some seconds.")
        self._last_word = partial(self._say, "The hint was interrupted. Press Hint to ask again.")
        result = yield from in_background(work)
        self._last_word = None
        return result

    def _begin(self, game: G | protocols.Rules) -> None:
        had_moves = bool(self.game.history) and self.game != game
        self._table.begin(game)
        self._forget()
        self._say("A new game begins." + had_moves * " Undo brings the last one back.")

    # The rest is the same for every game.

    def _carry_out(self, action: Action) -> Script:
        try:
            yield from action() or ()
        except GamekitError as error:
            self._say(str(error), "bad")
        self._redraw()
        while player := self._table.computer:
            game = self.game
            rng = self._table.stream(seeding.CHANCE + game.to_move, len(game.history))
            yield Beat(0.8)  # time to see the position, which the computer does not need
            try:
                animation = self._play((yield from in_background(partial(player, game, rng))))
            except Exception as error:  # a user's own player can fail in any way
                fault = error if isinstance(error, GamekitError) else quoted(error, 200)
                self._say(f"{self._table.who(game.to_move)} failed, so a person has its seat now: {fault}", "bad")
                self._table.seated[game.to_move] = PERSON
            else:
                yield from animation
            self._redraw()

    def _finish(self) -> None:
        say, self._last_word = self._last_word, None
        if say:
            say()

    def _redraw(self) -> None:
        with self._quietly():
            self._replay.max = len(self.game.history)
            self._replay.value = len(self._table.shown.history)
            for seat, menu in self._seat_menus.items():
                menu.value = self._table.who(seat)
            self._headline.value = escaped(self._state())
            self._view_button.description = "3D view" if self._is_flat else "Flat view"
            if self._task:
                mood, word = ("good", "✓ Solved") if self.solved else ("task", "Task")
                self._task_note.value = f'<div class="gk-note gk-{mood}"><b>{word}:</b> {escaped(self._task)}</div>'
            self._draw()

    def _state(self) -> str:
        game = self._table.shown
        if self._table.is_replaying:
            return f"Replay: after move {len(game.history)} of {len(self.game.history)}"
        if not game.is_over:
            doing = f"({self._table.who(game.to_move)}) is playing" if self._table.computer else "to move"
            return f"{self._seat_name(game.to_move)} {doing}"
        names = " and ".join(map(self._seat_name, game.winners))
        return f"{names} win{'s' * (len(game.winners) == 1)}!" if names else "The game is drawn"

    def _on_command(self, change: Any) -> None:
        if change.new:
            self._command_box.value = ""
            self.enter(change.new)

    def _enter(self, text: str) -> Script | None:
        word, _, rest = text.strip().partition(" ")
        if name_key(word) in ("save", "load") and rest:
            self._file_name.value, text = rest.strip(), word
        if action := self._commands.get(name_key(text)):
            return action()
        return self._typed(text.strip()) if word else None

    def _switch_view(self, to: str | None = None) -> None:
        self._is_flat = to == "flat" if to else not self._is_flat

    def _undo(self) -> None:
        if not self._take_back():
            self._say(self._table.undo(self._first if self._task else None))
            self._forget()

    def _look_at(self, ply: int) -> Script | None:
        before = self._table.shown
        self._table.show(ply)
        self._forget()
        if ply == len(before.history) + 1:
            return self._reported(self._animate(before, self._table.shown))
        self._say(f"Move {ply} was: {self._table.shown.history[-1]}" if ply else "This is how the game began.")
        return None

    def _seat(self, seat: int, label: str) -> None:
        self._table.seated[seat] = label
        if self._table.computer:
            self._forget()

    def _load(self) -> None:
        self._table.load(self._file_name.value)
        self._forget()
        self._say(f"The game is loaded, with {len(self.game.history)} moves made.")

    def _caption(self) -> str:
        task = f"{'Solved' if self.solved else 'Task'}: {self._task}\n" if self._task else ""
        return task + self._table.shown._caption()

    def _figure(self) -> Figure:
        figure = self._picture()
        if self._task:
            title = textwrap.fill(f"Task: {self._task}", int(12 * figure.get_figwidth()), max_lines=3)
            figure.suptitle(plain(title), size=10, x=0.01, ha="left")
        return figure
