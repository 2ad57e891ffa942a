"""A grid to draw on, with a search that answers each stroke."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipyevents
import ipywidgets
import numpy as np
from matplotlib.figure import Figure

from gamekit import search
from gamekit.core.errors import GamekitError, LimitError
from gamekit.core.settings import checked_name
from gamekit.core.words import escaped
from gamekit.draw.figures import new_figure
from gamekit.draw.search.boards import Scene, paint
from gamekit.search.grid import FLOOR, GOAL, START, WALL, Cell, Grid
from gamekit.search.steps import Steps
from gamekit.widgets.parts.view import View, switch_class
from gamekit.widgets.search.playback import CSS, BoardImage
from gamekit.widgets.search.stepper import Stepper

MAX_SIDE = 50

BRUSHES = {"Wall": WALL, "Floor": FLOOR, "Weight 3": "3", "Weight 9": "9", "Start": START, "Goal": GOAL}
ALGORITHMS: dict[str, Callable[[Grid], Steps]] = {
    "Breadth-first": search.breadth_first,
    "Depth-first": search.depth_first,
    "Uniform cost": search.uniform_cost,
    "Greedy best-first": lambda grid: search.greedy_best_first(grid, grid.manhattan),
    "A*": lambda grid: search.a_star(grid, grid.manhattan),
    "Bidirectional": search.bidirectional,
    "Flood fill": search.flood_fill,
}
_PIXELS = (800, 580)


class GridEditor(View):
    """Draw walls and weights with the mouse, or type them, and see at once what a search makes of them.

    `grid` is always the grid on show. `algorithm` is a name from the menu, such as "A*" or "uniform cost".
    """

    def __init__(self, grid: Grid | str | None = None, *, algorithm: str = "Breadth-first") -> None:
        self._grid, algorithm = (
            _editable(Grid.empty() if grid is None else grid),
            checked_name(algorithm, ALGORITHMS, "search"),
        )
        super().__init__(CSS)
        self.add_class("gs")
        self._stepper: Stepper | None = None
        self._earlier: list[Grid] = []
        self._stroke: tuple[Cell, Grid] | None = None
        """While the button is down: the last cell painted, and the grid as it was before."""
        with self._owning():
            self._brushes = {name: self._button(name, partial(self._pick, name)) for name in BRUSHES}
            self._menu = ipywidgets.Dropdown(options=list(ALGORITHMS), value=algorithm, description="Search")
            self._switch = self._button("Step through it", self._switch_view, classes="gk-ready")
            self._board, self._note = BoardImage(*_PIXELS), self._html("gk-message")
            self._text = ipywidgets.Textarea(description="As text", _dom_classes=["gs-text"])
            tools = self._button("Undo", self._undo), self._button("Clear", self._clear)
            self._drawing = self._box(
                "gk-column",
                self._box("gk-row", *self._brushes.values(), self._html("gk-grow"), *tools),
                self._box("gs-easel", self._board.widget, self._text),
                self._note,
            )
            self._top = self._box("gk-row", self._menu, self._switch)
            events = ["mousedown", "mousemove", "mouseup", "mouseleave"]
            self._mouse = ipyevents.Event(source=self._board.widget, watched_events=events, prevent_default_action=True)
        self._lay_out(self._top, self._drawing)
        self._mouse.on_dom_event(self._on_mouse)
        self._menu.observe(lambda _: self._draw(), "value")
        self._text.observe(self._typed, "value")
        self._pick("Wall")
        self._draw()

    @property
    def grid(self) -> Grid:
        return self._grid

    @grid.setter
    def grid(self, grid: Grid | str) -> None:
        self._change(grid)

    def close(self) -> None:
        if stepper := getattr(self, "_stepper", None):
            stepper.close()
        super().close()

    def _change(self, grid: Grid | str, *, typed: bool = False) -> None:
        if (grid := _editable(grid)) != self._grid:
            self._earlier.append(self._grid)
        self._grid = grid
        self._draw(typed=typed)

    def _pick(self, brush: str) -> None:
        self._brush = BRUSHES[brush]
        for name, button in self._brushes.items():
            switch_class(button, "gk-on", name == brush)

    def _on_mouse(self, event: dict[str, Any]) -> None:
        if not event["boundingRectWidth"]:  # the board has just left the page
            return
        # Not the event's dataX and dataY: they are 0 while the browser loads the picture of the last cell painted.
        across, down = event["relativeX"] / event["boundingRectWidth"], event["relativeY"] / event["boundingRectHeight"]
        x, y = self._to_cells((across * _PIXELS[0], (1 - down) * _PIXELS[1]))
        cell = round(x), round(-y)
        if event["type"] == "mousedown" and event["button"] == 0:
            self._stroke = cell, self._grid
            self._paint([cell])
        elif self._stroke and cell != self._stroke[0]:
            # A quick hand skips cells, so paint all along the line from the last one.
            last, self._stroke = self._stroke[0], (cell, self._stroke[1])
            line = np.linspace(last, cell, np.abs(np.subtract(cell, last)).max() + 1).round().astype(int)
            self._paint([(x, y) for x, y in line[1:].tolist()])
        if self._stroke and event["type"] in ("mouseup", "mouseleave"):
            self._earlier += [self._stroke[1]] if self._stroke[1] != self._grid else []
            self._stroke = None

    def _paint(self, cells: list[Cell]) -> None:
        grid, refusal = self._grid, None
        for x, y in cells:
            if 0 <= x < grid.width and 0 <= y < grid.height:
                try:
                    grid = grid.painted((x, y), self._brush)
                except GamekitError as error:
                    refusal = error
        if grid != self._grid:
            self._grid = grid
            self._draw()
        if refusal:
            self._say(refusal, "gk-bad")

    def _typed(self, _: object) -> None:
        try:
            if self._text.value == str(self._grid):
                self._say(self._outcome())
            else:
                self._change(self._text.value, typed=True)
        except GamekitError as error:
            self._say(error, "gk-bad")

    def _undo(self) -> None:
        if self._earlier:
            self._grid = self._earlier.pop()
            self._draw()

    def _clear(self) -> None:
        self.grid = "".join(symbol if symbol in (START, GOAL, "\n") else FLOOR for symbol in str(self._grid))

    def _switch_view(self) -> None:
        stepping = self._drawing in self.children
        if stepping and self._stepper is None:
            self._stepper = Stepper(self._recording)
        self._lay_out(self._top, self._stepper if stepping else self._drawing)
        self._switch.description = "Draw" if stepping else "Step through it"
        self._draw()

    def _draw(self, *, typed: bool = False) -> None:
        self._recording = search.Recording(ALGORITHMS[self._menu.value](self._grid))
        self._to_cells = self._board.show(self._grid, Scene.of(self._recording[-1])).transData.inverted().transform
        if not typed:  # tidying what someone is typing would move their cursor
            self._text.value = str(self._grid)
        self._say(self._outcome())
        if self._stepper and self._stepper in self.children:
            self._stepper._load(self._recording)
        elif self._stepper:
            self._stepper._pause()

    def _outcome(self) -> str:
        end = self._recording[-1]
        return f"{self._menu.value} expanded {end.counters['expanded']} nodes. {end.why}"

    def _say(self, words: object, mood: str = "") -> None:
        self._note.value = f'<div class="gk-note {mood}" role="status"><span>{escaped(words)}</span></div>'

    def _caption(self) -> str:
        return f"{self._grid}\n{self._outcome()}"

    def _figure(self) -> Figure:
        figure = new_figure(6, 4.2)
        paint(self._grid, figure.add_subplot(), Scene.of(self._recording[-1]))
        return figure


def _editable(grid: Grid | str) -> Grid:
    grid = grid if isinstance(grid, Grid) else Grid(grid)
    if max(grid.width, grid.height) > MAX_SIDE:
        raise LimitError(f"The editor takes grids up to {MAX_SIDE} by {MAX_SIDE}. The searches take larger ones.")
    return grid
