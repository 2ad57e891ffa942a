"""The five layers side by side, for a browser without WebGL. It is the library's own picture, made clickable."""

import math
from collections.abc import Callable, Iterator
from string import ascii_lowercase

import ipyevents
import ipywidgets

from gamekit.draw.figures import new_figure, png
from gamekit.draw.style import GREY, SKY
from gamekit.draw.tunnelz import layers
from gamekit.draw.tunnelz.flat import point_of
from gamekit.tunnelz import Game, Move
from gamekit.tunnelz.moves import PUSHES
from gamekit.widgets.parts.game_view import DOUBLE_CLICK
from gamekit.widgets.parts.pacer import Beat
from gamekit.widgets.tunnelz.scene import CHOSEN, Sight, sight_of

COLUMNS = 3
LEFT, BOTTOM, WIDTH, HEIGHT = -1.3, -9.0, 22.6, 16.7
"""The part of the plane that is on show, in cells."""
MOUTHS = {move: point_of(move.place(0), COLUMNS) for move in PUSHES}
_KEY = "Click just outside a\nrow or a column to\npush along it. For a\nred side, click a cell\nin z = 1 or z = 5."


class Flat:
    def __init__(self, on_click: Callable[[Move], None]) -> None:
        self._on_click = on_click
        self._shown: Sight | None = None
        self.box = ipywidgets.Image(_dom_classes=["gk-tz-flat"])
        self.clicks = ipyevents.Event(source=self.box, watched_events=["click"])
        self.clicks.on_dom_event(self._on_event)

    def _on_event(self, event: dict[str, float]) -> None:
        x = LEFT + WIDTH * event["relativeX"] / event["boundingRectWidth"]
        y = BOTTOM + HEIGHT * (1 - event["relativeY"] / event["boundingRectHeight"])
        distance, move = min((math.dist(point, (x, y)), move) for move, point in MOUTHS.items())
        if distance < 0.75:
            self._on_click(move)

    def show(self, sight: Sight) -> None:
        """A preview shows the cube as the push would leave it, with the blocks that move marked."""
        if sight == self._shown:
            return
        self._shown, game, arrows, path = sight, sight.game, sight.arrows, sight.path
        marks = {cell: paint for group, paint in sight.groups.items() for cell in group}
        labels = {cell: ascii_lowercase[n % 26] for n, group in enumerate(sight.groups) for cell in group}
        if sight.chosen:
            push = game.preview(sight.chosen)
            marks, labels = {cell: SKY for block in (push.block, *push.shoved.values()) for cell in block.inside}, {}
            game, arrows, path = game.play(sight.chosen), {sight.chosen: CHOSEN}, ()
        figure = new_figure(8.1, 8.1 * HEIGHT / WIDTH)
        figure.set_layout_engine("none")
        ax = figure.add_axes((0, 0, 1, 1))
        layers(game, ax, marks=marks, labels=labels, path=path, moves=arrows, columns=COLUMNS)
        ax.text(14.7, -5, _KEY, size=16, color=GREY, va="center", linespacing=1.4)
        ax.set(xlim=(LEFT, LEFT + WIDTH), ylim=(BOTTOM, BOTTOM + HEIGHT))
        self.box.value = png(figure)

    def push(self, game: Game, move: Move) -> Iterator[Beat]:
        self.show(sight_of(game, move))
        yield Beat(0.6)

    def empty(self, game: Game) -> Iterator[Beat]:
        for thirds in (2, 1):
            self.show(sight_of(game.at(len(game.history) * thirds // 3)))
            yield Beat(DOUBLE_CLICK / 2)
