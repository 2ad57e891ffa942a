"""The least that keeps its work: a view of one number."""

from gamekit.core.settings import checked_int
from gamekit.draw.scene import Box, Scene, Text
from gamekit.widgets.parts.view import View


class Tally(View):
    def __init__(self, start=0):
        super().__init__()
        with self._owning():
            self._shown = self._html()
            self._lay_out(self._shown, self._button("Add", self.add))
        self._bind_key("x", self.add)
        self._restore(start)
        self._keep_from(start)

    def add(self):
        self._restore(self.count + 1)
        self._keep()

    def _state_to_keep(self):
        return self.count

    def _restore(self, state):
        self.count = checked_int(state, "count", 0, 2**70)
        self._shown.value = self._caption()

    def _caption(self):
        return f"Count: {self.count}."

    def _figure(self):
        return Scene([Text((2, 0.5), self._caption(), 0.4)], Box(0, 0, 4, 1), 300)
