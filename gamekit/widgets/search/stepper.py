"""One search, step by step."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets
from matplotlib.figure import Figure

from gamekit.core.errors import GamekitError
from gamekit.core.files import FilePath
from gamekit.core.words import escaped
from gamekit.draw.pictures import picture
from gamekit.draw.search.boards import Scene
from gamekit.draw.search.games import GameProblem
from gamekit.draw.search.slides import export
from gamekit.search.recording import Frame, Recording
from gamekit.search.steps import Result, Step
from gamekit.widgets.parts.pacer import in_background
from gamekit.widgets.parts.view import switch_class
from gamekit.widgets.search import markup
from gamekit.widgets.search.playback import BoardImage, Playback

if TYPE_CHECKING:
    from gamekit.widgets.search.toys import TrickyWaysToy, TunnelzToy


class Stepper(Playback):
    """Play, pause, step, go back and scrub through a search: `Stepper(search.a_star(grid, grid.manhattan))`.

    It opens at `step`. A problem of your own may have `label(state)` and `draw(ax, state)`.
    """

    def __init__(self, steps: Iterable[Step] | Recording, *, step: int = 0) -> None:
        recording = steps if isinstance(steps, Recording) else Recording(steps)
        first = recording[step].index
        super().__init__("step", speed=1)
        self._exporter = self._new_pacer()
        self._toy: TrickyWaysToy | TunnelzToy | None = None
        with self._owning():
            self._board = BoardImage(500, 370)
            self._sentence, self._tree, self._lists = map(self._html, ("gs-sentence", "gs-tree", "gs-lower"))
            self._file = ipywidgets.Text("search.gif", description="File", tooltip="End it in .gif or .png")
            self._saved = self._html("gk-faint gk-grow", "A name that ends in .png gives numbered pictures.")
            self._upper = self._box("gs-upper", self._board.widget, self._tree)
            if isinstance(recording.search.problem, GameProblem):
                self._switch = self._button("3D", self._switch_board, "Show the toy, which turns with the mouse")
                self._controls.children += (self._switch,)
            self._lay_out(
                self._controls,
                self._sentence,
                self._upper,
                self._lists,
                self._box("gk-row", self._file, self._button("Export", self._start_export), self._saved),
            )
        self._load(recording, first)

    @property
    def frame(self) -> Frame:
        """What is on show: its `frontier`, `visited`, `path` and `why`."""
        return self._recording[self.step]

    @property
    def result(self) -> Result:
        """How the search ends: the same as `search.solve` gives."""
        return self._recording.result

    def export(self, path: FilePath, **options: Any) -> list[Path]:
        """Save the search as a GIF or as numbered PNGs. The options are those of `draw.search.export`."""
        return export(self._recording, path, **options)

    def _load(self, recording: Recording, step: int = 0) -> None:
        self._recording = recording
        self._begin(len(recording) - 1, step)

    def _draw(self) -> None:
        frame = self.frame
        if self._toy and self._toy.box in self._upper.children:
            self._toy.show(Scene.of(frame))
        else:
            self._board.show(self._recording.search.problem, Scene.of(frame))
        self._sentence.value = markup.sentence(frame)
        self._tree.value = markup.search_tree(frame)
        self._lists.value = markup.lists_and_code(frame)

    def _switch_board(self) -> None:
        from gamekit.widgets.search.toys import toy_for  # pythreejs is slow to load, and a grid never needs it

        with self._owning():
            self._toy = self._toy or toy_for(self._recording.search.problem)
        solid = self._board.widget in self._upper.children
        self._upper.children = (self._toy.box if solid else self._board.widget, self._tree)
        switch_class(self._switch, "gk-on", solid)
        self._draw()

    def _start_export(self) -> None:
        if not self._exporter.busy:
            self._exporter.run(self._exporting(self._file.value.strip()))

    def _exporting(self, name: str) -> Iterator[Future[Any]]:
        self._saved.value = "Saving…"
        try:
            files = yield from in_background(lambda: self.export(name))
        except GamekitError as error:
            self._saved.value = escaped(error)
        else:
            self._saved.value = escaped(f"Saved {files[0]}" + f" to {files[-1].name}" * (len(files) > 1))

    def _caption(self) -> str:
        end = self._recording[-1]
        return f"{end!r}" if self.step in (0, self.last) else f"{self.frame!r}\n{end!r}"

    def _figure(self) -> Figure:
        """Nothing has happened at step 0, so a reader without a kernel gets the end instead."""
        return picture(self._recording[self.step or -1])
