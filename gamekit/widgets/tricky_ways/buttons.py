"""The labelled buttons with which a whole turn can be made, for those who do not click the scene."""

from collections.abc import Callable
from functools import partial

import ipywidgets

from gamekit.tricky_ways.frame import CELLS, SIDE_NAMES
from gamekit.widgets.parts.pacer import Script
from gamekit.widgets.parts.view import switch_class
from gamekit.widgets.tricky_ways.draft import Draft, Gesture, allowed
from gamekit.widgets.tricky_ways.scene import Sight

_HAND: dict[str, tuple[str, str, Gesture]] = {
    "↺ Left": ("l", "Turn the chosen cube to the left", lambda draft: draft.turn(-1)),
    "↻ Right": ("r", "Turn the chosen cube to the right", lambda draft: draft.turn(1)),
    "Flip": ("f", "Turn the chosen cube upside down", Draft.flip),
    "Put down": ("d", "Leave the cube where it stands: a rotation, if it is turned", Draft.put_down),
    "Slide": ("", "Push the chosen cube into the empty cell", Draft.slide),
    "Jump": ("j", "Lift the chosen cube into the empty cell", Draft.jump),
}


class Buttons:
    """They are never disabled: what is legal lights up, and the rest says which rule forbids it."""

    def __init__(
        self,
        control: Callable[..., ipywidgets.Button],
        touch: Callable[[str], Script | None],
        make: Callable[[Gesture], Script],
    ) -> None:
        self.cells = {cell: control(cell, partial(touch, cell)) for cell in CELLS}
        self._sides = {
            side: control(name.title(), partial(touch, side), key=side, tip=f"Roll the marble {name}")
            for side, name in SIDE_NAMES.items()
        }
        self._tower = control("Tower", partial(make, Draft.place_tower), key="t", tip="Place the tower")
        self.compass = [self._sides["n"], self._sides["w"], self._tower, self._sides["e"], self._sides["s"]]
        self.hand = {
            label: control(label, partial(make, gesture), key=key, tip=tip)
            for label, (key, tip, gesture) in _HAND.items()
        }

    def show(self, draft: Draft, sight: Sight) -> None:
        for cell, button in self.cells.items():
            _light(button, ready=cell in sight.lit, on=cell == draft.held)
        for side, button in self._sides.items():
            _light(button, ready=sight.arrows.get(side, False))
        _light(self._tower, ready=allowed(draft.place_tower), on=draft.tower)
        for label, button in self.hand.items():
            _light(button, ready=draft.held is not None and allowed(_HAND[label][2], draft))


def _light(button: ipywidgets.Button, *, ready: bool, on: bool = False) -> None:
    switch_class(button, "gk-ready", ready and not on)
    switch_class(button, "gk-on", on)
