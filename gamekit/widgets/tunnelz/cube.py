"""The cube's controls: a click chooses a mouth, the game judges the push, and the scene is drawn from the result."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from gamekit.core import seeding
from gamekit.core.errors import IllegalMoveError, SettingsError, quoted
from gamekit.core.records import play_all
from gamekit.core.settings import checked_name
from gamekit.tunnelz import SWAP, Game, Move, Rules
from gamekit.tunnelz.moves import AXES, INSIDE, SIZE, as_moves
from gamekit.widgets.parts.game_view import DOUBLE_CLICK, GameView
from gamekit.widgets.parts.pacer import Beat, Script
from gamekit.widgets.parts.table import Seating
from gamekit.widgets.parts.view import switch_class
from gamekit.widgets.tunnelz import words
from gamekit.widgets.tunnelz.flat import Flat
from gamekit.widgets.tunnelz.scene import HIGHLIGHTS, Scene, sight_of
from gamekit.widgets.tunnelz.toy import Toy

_CSS = Path(__file__).with_name("cube.css").read_text(encoding="utf-8")
_HELP = "The pad above reaches every mouth too: choose a side, then a tunnel."


class TunnelzCube(GameView[Game]):
    """Tunnelz in a cube that you can turn and click.

    Args:
        game: a game to go on with or to replay, or the rules for a new one.
        players: for each seat "person", a built-in player's name, or any `(game, rng) -> move`.
            A single player takes seat 2.
        view: "3d", or "flat", which needs no WebGL.
        highlight: what shows at first, any of "groups", "threats" and "path".
        seed: for the computers' choices.
        task: something to achieve. `check(game)` says whether it has been.
        solution: moves that pass the check. Hints lead along them.
    """

    _scene: Scene

    def __init__(
        self,
        game: Game | Rules | None = None,
        *,
        players: Seating = None,
        view: str = "3d",
        highlight: str | Iterable[str] = (),
        seed: int = 0,
        task: str | None = None,
        check: Callable[[Game], object] | None = None,
        solution: str | Iterable[str] = (),
    ) -> None:
        if not isinstance(game, Game | Rules | None):
            raise SettingsError(f"A cube takes a Tunnelz Game or Rules, not {quoted(game)}. Try Game(moves=…).")
        game = game if isinstance(game, Game) else Game(game)
        names = highlight.replace(",", " ").split() if isinstance(highlight, str) else highlight
        self._highlights = {
            checked_name(n, HIGHLIGHTS, "highlight") for n in (names if isinstance(names, Iterable) else [names])
        }
        solution = as_moves(solution)
        self._solved_game = play_all(game, solution) if solution else None
        if self._solved_game and not (callable(check) and check(self._solved_game)):
            raise SettingsError(f"The solution must pass the task's check, but {' '.join(solution)} does not.")
        self._chosen: Move | None = None
        self._side = "x+"
        example = "x+33, hint, undo, wand …"
        super().__init__(game, players=players, view=view, seed=seed, task=task, check=check, example=example, css=_CSS)
        with self._owning():
            self._build()
        self._say(words.report(game))
        self._do()

    def _build(self) -> None:
        row = partial(self._box, "gk-row gk-even")
        self._hands = {seat: self._html("gk-tz-hand") for seat in (1, 2)}
        seats = [self._box("gk-tz-seat", self._seat_menu(seat), hand) for seat, hand in self._hands.items()]
        self._sides = {
            axis + sign: self._button(
                axis + sign,
                partial(self._do, partial(self._face, axis + sign), waits=True),
                f"The side {axis} = {1 if sign == '+' else SIZE}",
                f"gk-tz-{axis}",
            )
            for axis in AXES
            for sign in "+-"
        }
        self._pad = {
            f"{a}{b}": self._button(f"{a}{b}", partial(self._on_pad, f"{a}{b}"))
            for b in reversed(INSIDE)
            for a in INSIDE
        }
        self._push_button = self._control("Push", self._push, key="p", tip="Play the chosen move", waits=True)
        self._swap_button = self._control("Swap", partial(self._typed, SWAP), tip="Take over White", waits=True)
        self._toggles = {
            name: self._control(name.title(), partial(self._toggle, name), tip=tip) for name, tip in HIGHLIGHTS.items()
        }
        self._turn_button = self._control("Turn", self._turn, key="t", tip="Turn the cube by a quarter", waits=True)
        self._new_button.description = f"Wand: {self._new_button.description.lower()}"
        self._new_button.add_class("gk-tz-z")
        self._commands["wand"] = self._new_game

        self._facts = self._html("gk-tz-facts")
        panel = self._box(
            "gk-column gk-panel",
            *seats,
            self._box("gk-tz-pads", self._box("", *self._sides.values()), self._box("", *self._pad.values())),
            row(self._push_button, self._swap_button),
            row(*self._toggles.values()),
            self._facts,
            row(self._undo_button, self._hint_button, self._turn_button, self._view_button),
            self._file_row,
        )
        left = self._box("gk-column gk-left", self._headline, self._scene_box)
        last = self._box("gk-row", self._command_box, self._replay, self._new_button)
        self._lay_out(self._task_note, self._box("gk-main", left, panel), self._message, last)
        self.add_class("gk-board").add_class("gk-tz")

    # Choosing and playing

    def _on_mouth(self, move: Move) -> None:
        self._do(partial(self._touch, move), waits=True)

    def _on_pad(self, tunnel: str) -> None:
        self._on_mouth(Move(self._side + tunnel))

    def _face(self, side: str) -> None:
        """Let the pad stand for the mouths of another side."""
        self._side, self._chosen = side, None

    def _touch(self, move: Move) -> Script | None:
        if move == self._chosen:
            return self._push()
        self._require_person()
        self._say(words.preview(self.game, move))
        self._side, self._chosen = move[:2], move
        return None

    def _push(self) -> Script:
        self._require_person()
        if self._chosen is None:
            raise IllegalMoveError("First choose a mouth: click one on the cube, or a side and a tunnel on the pad.")
        return self._play(self._chosen)

    def _animate(self, before: Game, after: Game) -> Script:
        move = after.history[-1]
        self._say(f"{self._seat_name(before.to_move)} plays {move}.")
        yield from [Beat(DOUBLE_CLICK)] if move == SWAP else self._scene.push(before, move)

    def _report(self, after: Game) -> None:
        self._say(words.report(after), "good" if after.winners else "")

    def _forget(self) -> None:
        self._chosen = None

    def _take_back(self) -> bool:
        chosen, self._chosen = self._chosen, None
        if chosen:
            self._say(f"{chosen} is put back. Choose a mouth.")
        return bool(chosen)

    def _hint(self) -> Script:
        self._require_person()
        game, plan = self.game, self._solved_game
        if plan and not self.solved:
            if game == plan or plan.at(len(game.history)) != game:
                raise IllegalMoveError("Our solution goes another way. Press Undo, or start again.")
            move, reason = plan.history[len(game.history)], "is our solution's next move"
        else:
            rng = self._table.stream(seeding.CHANCE + game.to_move, len(game.history))
            move, reason = yield from self._think(partial(words.advice, game, rng))
        if move != SWAP:
            self._side, self._chosen = move[:2], move
        self._say(f"Hint: {move} {reason}. Press {'Swap' if move == SWAP else 'Push'} to play it.")

    def _new_game(self) -> Script:
        old = self._table.shown
        super()._new_game()
        return self._scene.empty(old)

    # Views

    def _toggle(self, highlight: str) -> None:
        self._highlights ^= {highlight}

    def _turn(self) -> Script:
        return [self._scene.turn()] if isinstance(self._scene, Toy) else []

    def _seat_name(self, seat: int) -> str:
        game = self._table.shown
        return game.colour_of(seat).title() + f" (seat {seat})" * game.rules.swap

    def _draw(self) -> None:
        game, chosen = self._table.shown, self._chosen
        make = partial(Flat, self._on_mouth) if self._is_flat else partial(Toy, game.rules.blocks, self._on_mouth)
        self._set_scene((self._is_flat, game.rules.blocks), make)
        self._scene.show(sight_of(game, chosen, self._highlights))
        tips = f'<span class="gk-faint">{"" if self._is_flat else "Drag the cube to turn it. "}{_HELP}</span>'
        self._facts.value = "<br>".join(words.facts(game, self._highlights)) or tips

        for seat, hand in self._hands.items():
            colour = game.colour_of(seat)
            left = game.blocks_left(colour)
            self._seat_menus[seat].description = colour.title()
            hand.value = f'<span class="gk-tz-{colour}" title="{left} blocks left">{"<i></i>" * left}</span>'
        legal = game.legal_moves()
        for side, button in self._sides.items():
            switch_class(button, "gk-tz-facing", side == self._side)
        for tunnel, button in self._pad.items():
            switch_class(button, "gk-on", self._side + tunnel == chosen)
            switch_class(button, "gk-tz-shut", not game.is_over and self._side + tunnel not in legal)
        self._push_button.description = f"Push {chosen or ''}".strip()
        switch_class(self._push_button, "gk-ready", chosen is not None)
        switch_class(self._swap_button, "gk-hidden", SWAP not in legal)
        for name, button in self._toggles.items():
            switch_class(button, "gk-on", name in self._highlights)
        self._turn_button.disabled = self._is_flat

    def _caption(self) -> str:
        lines = [super()._caption(), *words.facts(self._table.shown, self._highlights)]
        if plan := self._solved_game:
            lines.append(f"Solution: {' '.join(plan.history[len(self._first.history) :])}. {words.report(plan)}")
        return "\n".join(lines)
