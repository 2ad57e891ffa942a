"""The board from above, as SVG. It needs no WebGL."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from gamekit.draw.style import GREEN, GREY, ORANGE
from gamekit.draw.tricky_ways import plan
from gamekit.draw.tricky_ways.geometry import CENTRE, TOWARDS
from gamekit.draw.tricky_ways.scenes import marbles_in_goals
from gamekit.tricky_ways.frame import BEYOND, GOALS
from gamekit.widgets.parts.flat import FlatPicture
from gamekit.widgets.parts.pacer import Script
from gamekit.widgets.tricky_ways.scene import FRAME, Sight


class Flat(FlatPicture):
    def __init__(self, on_click: Callable[[str], None]) -> None:
        super().__init__(plan.BOX, lambda point: on_click(self._place_at(point)))

    def _place_at(self, point: tuple[float, float]) -> str:
        arrows = (side for side, centre in self._arrows.items() if math.dist(centre, point) < 0.3)
        places = (place for place, centre in CENTRE.items() if np.abs(centre - point).max() <= 0.5)
        return [*arrows, *places, FRAME][0]

    def show(self, sight: Sight) -> None:
        empty, way, filled = sight.board.empty, sight.way, marbles_in_goals(sight.game)
        highlight = dict.fromkeys(sight.lit, GREEN) | ({sight.held: ORANGE} if sight.held else {})
        shapes = [*plan.plan(sight.board, filled=filled, highlight=highlight, tunnels=sight.see_through)]
        shapes += plan.tower(empty) if sight.tower else []
        ends = "goal" if way and BEYOND[way[-1].cell, way[-1].exit] in GOALS else None
        shapes += plan.way(way, ends=ends, worth=sight.game.rules.points.of)
        self._arrows = {side: CENTRE[empty] + 0.6 * TOWARDS[side] for side in sight.arrows}
        for side, centre in self._arrows.items():
            shapes += plan.arrow(centre, side, GREEN if sight.arrows[side] else GREY)
        self.draw(shapes)

    def move_to(self, sight: Sight) -> Script:
        self.show(sight)
        return ()

    def show_marble(self, colour: str | None, position: Sequence[float] = (0, 0, 0)) -> None:
        """The marble that is rolling. None hides it."""
        self.draw(plan.marble(np.clip(position[:2], -2, 2), 0.19, plan.MARBLE_COLOURS[colour]) if colour else [], 1)
