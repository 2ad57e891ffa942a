"""The board from above, as SVG. It needs no WebGL."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import ipyevents
import ipywidgets
import numpy as np

from gamekit.draw.scene import Scene
from gamekit.draw.style import GREEN, GREY, ORANGE
from gamekit.draw.svg import svg
from gamekit.draw.tricky_ways import plan
from gamekit.draw.tricky_ways.geometry import CENTRE, TOWARDS
from gamekit.draw.tricky_ways.scenes import marbles_in_goals
from gamekit.tricky_ways.frame import BEYOND
from gamekit.widgets.parts.pacer import Beat
from gamekit.widgets.tricky_ways.scene import FRAME, Sight


class Flat:
    def __init__(self, on_click: Callable[[str], None]) -> None:
        self._on_click = on_click
        self._arrows: dict[str, Any] = {}
        self._picture, self._marble = ipywidgets.HTML(), ipywidgets.HTML()
        self.box = ipywidgets.Box([self._picture, self._marble], _dom_classes=["gk-tw-flat"])
        self.clicks = ipyevents.Event(source=self.box, watched_events=["click"])
        self.clicks.on_dom_event(self._on_event)

    def _on_event(self, event: dict[str, Any]) -> None:
        x = plan.HALF * (2 * event["relativeX"] / event["boundingRectWidth"] - 1)
        y = plan.HALF * (1 - 2 * event["relativeY"] / event["boundingRectHeight"])
        arrows = (side for side, centre in self._arrows.items() if math.dist(centre, (x, y)) < 0.3)
        places = (place for place, centre in CENTRE.items() if np.abs(centre - (x, y)).max() <= 0.5)
        self._on_click([*arrows, *places, FRAME][0])

    def show(self, sight: Sight) -> None:
        empty, way = sight.board.empty, sight.way
        highlight = dict.fromkeys(sight.lit, GREEN) | ({sight.held: ORANGE} if sight.held else {})
        marks = [
            *plan.plan(sight.board, filled=marbles_in_goals(sight.game), highlight=highlight, tunnels=sight.see_through)
        ]
        marks += plan.tower(empty) if sight.tower else []
        marks += plan.way(way, ends="goal" if way and BEYOND[way[-1].cell, way[-1].exit][0].isupper() else None)
        self._arrows = {side: CENTRE[empty] + 0.6 * TOWARDS[side] for side in sight.arrows}
        for side, centre in self._arrows.items():
            marks += plan.arrow(centre, side, GREEN if sight.arrows[side] else GREY)
        self._picture.value = svg(Scene(marks, plan.BOX), background=None)

    def move_to(self, sight: Sight) -> Iterator[Beat]:
        self.show(sight)
        yield Beat(0.35)

    def show_marble(self, colour: str | None, position: Sequence[float] = (0, 0, 0)) -> None:
        centre = np.clip(position[:2], -2, 2)
        self._marble.value = (
            svg(Scene(plan.marble(centre, 0.19, plan.MARBLE_COLOURS[colour]), plan.BOX), background=None)
            if colour
            else ""
        )
