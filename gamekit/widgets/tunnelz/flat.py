"""The five layers side by side. It is the library's own picture, made clickable."""

import math
from collections.abc import Callable, Iterator
from string import ascii_lowercase

from gamekit.draw.scene import Box, Text, paragraph
from gamekit.draw.style import GREY, SKY, WHITE
from gamekit.draw.tunnelz.flat import layers_scene, point_of
from gamekit.tunnelz import Game, Move
from gamekit.tunnelz.moves import PUSHES
from gamekit.widgets.parts.flat import FlatPicture
from gamekit.widgets.parts.pacer import Beat, Script
from gamekit.widgets.tunnelz.scene import CHOSEN, Sight, sight_of

COLUMNS = 3
AREA = Box(-1.3, -9.0, 22.6, 16.7)
MOUTHS = {move: point_of(move.place(0), COLUMNS) for move in PUSHES}
_KEY = "Click just outside a\nrow or a column to\npush along it. For a\nred side, click a cell\nin z = 1 or z = 5."


class Flat(FlatPicture):
    def __init__(self, on_click: Callable[[Move], None]) -> None:
        def click(point: tuple[float, float]) -> None:
            distance, move = min((math.dist(mouth, point), move) for move, mouth in MOUTHS.items())
            if distance < 0.75:
                on_click(move)

        super().__init__(AREA, click)

    def show(self, sight: Sight) -> None:
        """A preview shows the cube as the push would leave it, with the blocks that move marked."""
        game, arrows, path = sight.game, sight.arrows, sight.path
        marks = {cell: paint for group, paint in sight.groups.items() for cell in group}
        labels = {cell: ascii_lowercase[n % 26] for n, group in enumerate(sight.groups) for cell in group}
        if sight.chosen:
            push = game.preview(sight.chosen)
            marks, labels = {cell: SKY for block in (push.block, *push.shoved.values()) for cell in block.inside}, {}
            game, arrows, path = game.play(sight.chosen), {sight.chosen: CHOSEN}, ()
        layers = layers_scene(game, marks=marks, labels=labels, path=path, moves=arrows, columns=COLUMNS)
        self.draw([*layers.shapes, *paragraph(Text((14.7, -3.2), _KEY, 0.62, GREY, align="left"))], background=WHITE)

    def push(self, game: Game, move: Move) -> Iterator[Beat]:
        self.show(sight_of(game, move))
        yield Beat(0.6)

    def empty(self, game: Game) -> Script:
        return ()
