"""Several searches, side by side."""

from matplotlib.figure import Figure

from gamekit.core.words import escaped
from gamekit.draw.pictures import picture
from gamekit.draw.search.boards import Scene
from gamekit.search.racing import Entrant, race
from gamekit.widgets.search import markup
from gamekit.widgets.search.playback import BoardImage, Playback


class Race(Playback):
    """Two to four searches of one problem, which all expand one node a step. Give their steps, or a dict of them.

    `table` holds the results. On the page each stays hidden until its search is over, so that a class can guess.
    """

    def __init__(self, *searches: Entrant) -> None:
        self.table = race(*searches)
        super().__init__("nodes", speed=5)
        count = len(self.table.recordings)
        size = {2: (560, 420), 3: (380, 340), 4: (560, 225)}[count]
        with self._owning():
            self._boards = [BoardImage(*size) for _ in range(count)]
            self._titles = [self._html("gs-racer") for _ in range(count)]
            self._results = self._html("gs-results")
            lanes = [self._box("gs-lane", t, b.widget) for t, b in zip(self._titles, self._boards, strict=True)]
            self._lay_out(self._controls, self._box(f"gs-lanes gs-lanes-{count}", *lanes), self._results)
        self._shown: list[int | None] = [None] * count
        self._begin(max(recording.result.expanded for recording in self.table.recordings.values()))

    def _draw(self) -> None:
        headings, *finals = self.table.rows()
        rows, over = [headings], []
        for lane, (recording, final) in enumerate(zip(self.table.recordings.values(), finals, strict=True)):
            frame = recording.after(self.step)
            over.append(frame.step.result is not None)
            rows.append(final if over[-1] else (final[0], f"{self.step:,}", *["…"] * (len(final) - 2)))
            if frame.index != self._shown[lane]:
                self._shown[lane] = frame.index
                self._boards[lane].show(recording.search.problem, Scene.of(frame))
                self._titles[lane].value = f"<b>{escaped(final[0])}</b>" + " ✓ finished" * over[-1]
        self._results.value = markup.table(rows, over)

    def _caption(self) -> str:
        return repr(self.table)

    def _figure(self) -> Figure:
        return picture(self.table)
