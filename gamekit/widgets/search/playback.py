"""What the search widgets share: a board as an image, and the controls that play, pause, step and scrub."""

import io
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from gamekit.core.settings import checked_int
from gamekit.draw.search.boards import PAINT, PATH, Scene, paint
from gamekit.widgets.parts.pacer import Beat
from gamekit.widgets.parts.view import View

_COLOURS = "".join(f"--gs-{name}: {colour};" for name, colour in (PAINT | {"path": PATH}).items())
CSS = f".gs {{{_COLOURS}}}" + Path(__file__).with_name("style.css").read_text(encoding="utf-8")

SPEEDS = (0.5, 1, 2, 5, 20, 100, 1000)
_MOST_FRAMES = 10
"""A second. At higher speeds, playing skips steps."""


class BoardImage:
    """A board in one image that is replaced in place, so that it cannot flicker."""

    def __init__(self, width: int, height: int) -> None:
        self.widget = ipywidgets.Image(format="png", _dom_classes=["gs-board"])
        self._canvas = FigureCanvasAgg(Figure((width / 100, height / 100), dpi=100, facecolor="white"))

    def show(self, problem: Any, scene: Scene) -> Axes:
        figure = self._canvas.figure
        for old in figure.axes:
            old.remove()
        ax = figure.add_axes((0.015, 0.015, 0.97, 0.97))
        paint(problem, ax, scene)
        self._canvas.draw()  # type: ignore[no-untyped-call]
        pixels, data = np.asarray(self._canvas.buffer_rgba()), io.BytesIO()  # type: ignore[no-untyped-call]
        Image.fromarray(pixels).convert("RGB").save(data, "png", compress_level=1)
        self.widget.value = data.getvalue()
        return ax


class Playback(View):
    """A view of something that has numbered steps."""

    def __init__(self, unit: str, speed: float) -> None:
        super().__init__(CSS)
        self.add_class("gs")
        self._pacer = self._new_pacer()
        with self._owning():
            self._slider = ipywidgets.IntSlider(readout=False, description=unit, _dom_classes=["gk-grow"])
            options = [(f"{rate:,} a second", rate) for rate in SPEEDS]
            self._speed = ipywidgets.Dropdown(options=options, value=speed, tooltip="Speed", _dom_classes=["gs-speed"])
            self._play_button = self._button("Play", self._toggle, classes="gs-play gk-ready")
            self._place = self._html("gs-place")
            self._controls = self._box(
                "gk-row",
                self._button("Start", lambda: self._go(0)),
                self._button("Back", lambda: self._go(self.step - 1)),
                self._play_button,
                self._button("Step", lambda: self._go(self.step + 1)),
                self._button("End", lambda: self._go(self.last)),
                self._slider,
                self._place,
                self._speed,
            )
        self._playing_to: int | None = None
        self._slider.observe(self._moved, "value")

    @property
    def step(self) -> int:
        """The number of the step on show, from 0. Set it to go there; −1 is the last."""
        return int(self._slider.value)

    @step.setter
    def step(self, number: int) -> None:
        self._go(checked_int(number, "step", -self.last - 1, self.last) % (self.last + 1))

    @property
    def last(self) -> int:
        """The number of the last step."""
        return int(self._slider.max)

    def _draw(self) -> None:
        raise NotImplementedError

    def _begin(self, last: int, step: int = 0) -> None:
        """Show a new run of steps."""
        self._slider.unobserve(self._moved, "value")
        self._slider.max = last
        self.step = step
        self._slider.observe(self._moved, "value")
        self._moved()

    def _go(self, number: int) -> None:
        self._pause()
        self._slider.value = number

    def _moved(self, _: object = None) -> None:
        if self.step != self._playing_to:  # a hand is on the slider
            self._pause()
        self._place.value = f"{self.step:,} of {self.last:,}"
        self._draw()

    def _pause(self) -> None:
        self._pacer.cancel()
        self._playing_to, self._play_button.description = None, "Play"

    def _toggle(self) -> None:
        if self._pacer.busy:
            self._pause()
        else:
            self._play_button.description = "Pause"
            self._pacer.run(self._playing())

    def _playing(self) -> Iterator[Beat]:
        again = self.step == self.last
        try:
            while True:
                began, stride = time.monotonic(), max(1, round(self._speed.value / _MOST_FRAMES))
                self._playing_to, again = 0 if again else min(self.step + stride, self.last), False
                self._slider.value = self._playing_to
                if self.step == self.last:
                    break
                # Some rest is left even on a slow machine, so that a click on Pause is heard.
                yield Beat(max(0.03, stride / self._speed.value - (time.monotonic() - began)))
        except Exception:
            self._pause()
            raise
        self._pause()
