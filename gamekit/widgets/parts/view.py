"""The base of all our widgets: how long they live, how they are styled, and what a stored notebook keeps of them."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython
from matplotlib.figure import Figure

from gamekit.core.display import MimeBundle
from gamekit.draw.figures import png
from gamekit.widgets.parts.pacer import Pacer

_SHARED_CSS = Path(__file__).with_name("style.css").read_text(encoding="utf-8")

_made_by_cell: dict[str, list["View"]] = {}


class View(ipywidgets.VBox):
    """A widget that owns its parts. Closing it closes them all, and so does running its cell again."""

    def __init__(self, css: str = "") -> None:
        self._parts: list[ipywidgets.Widget] = []
        self._pacers: list[Pacer] = []
        with self._owning():
            super().__init__(_dom_classes=["gk"])
            # One layout and one style serve all parts, which halves the number of widgets. CSS classes do the rest.
            self._plain = ipywidgets.Layout()
            self._plain_button = ipywidgets.ButtonStyle()
            self._plain_html = ipywidgets.widgets.widget_string.HTMLStyle()
            self._sheet = self._html("gk-hidden", f"<style>{_SHARED_CSS}{css}</style>")
        if cell := _running_cell():
            _made_by_cell.setdefault(cell, []).append(self)

    def _caption(self) -> str:
        """The facts on show, as text. nbval compares this."""
        raise NotImplementedError

    def _figure(self) -> Figure | None:
        """The picture for a reader without a kernel."""
        return None

    def _owning(self) -> AbstractContextManager[None]:
        """Every widget that is made inside is closed with this one. Make each once, and then change it in place."""
        return collecting(self._parts)

    def _new_pacer(self) -> Pacer:
        """A pacer that stops when this view is closed."""
        self._pacers.append(Pacer())
        return self._pacers[-1]

    def _lay_out(self, *children: ipywidgets.Widget) -> None:
        self.children = (self._sheet, *children)

    def _box(self, classes: str, *children: ipywidgets.Widget) -> ipywidgets.Box:
        """A box that is laid out by its CSS classes, such as `gk-row` and `gk-column`."""
        return ipywidgets.Box(children, layout=self._plain, _dom_classes=classes.split())

    def _html(self, classes: str = "", value: str = "") -> ipywidgets.HTML:
        return ipywidgets.HTML(value, layout=self._plain, style=self._plain_html, _dom_classes=classes.split())

    def _button(
        self, label: str, on_click: Callable[[], object], tip: str = "", classes: str = ""
    ) -> ipywidgets.Button:
        button = ipywidgets.Button(
            description=label, tooltip=tip, layout=self._plain, style=self._plain_button, _dom_classes=classes.split()
        )
        button.on_click(lambda _: on_click())
        return button

    def close(self) -> None:
        """Remove the widget from the page, and free all its parts and timers."""
        for pacer in getattr(self, "_pacers", ()):  # Python also closes a view whose arguments were refused
            pacer.cancel()
        super().close()
        close_all(getattr(self, "_parts", []))

    def __repr__(self) -> str:
        return self._caption()

    def _repr_mimebundle_(self, **options: Any) -> MimeBundle:
        figure = self._figure()
        picture = {"image/png": png(figure)} if figure else {}
        return {**super()._repr_mimebundle_(**options), **picture, "text/plain": self._caption()}


@contextmanager
def collecting(widgets: list[ipywidgets.Widget]) -> Iterator[None]:
    """Add each widget that is made inside to `widgets`. Closing a box or a scene does not close what it holds."""
    outer = ipywidgets.Widget._widget_construction_callback
    ipywidgets.Widget.on_widget_constructed(widgets.append)
    try:
        yield
    finally:
        ipywidgets.Widget.on_widget_constructed(outer)


def close_all(widgets: list[ipywidgets.Widget]) -> None:
    """The last made is closed first, so that nothing on the page loses a part while it is still there."""
    while widgets:
        widgets.pop().close()


def switch_class(widget: ipywidgets.Widget, name: str, on: bool) -> None:
    """Give a widget a CSS class, such as `gk-hidden` or `gk-on`, or take it away."""
    (widget.add_class if on else widget.remove_class)(name)


def _request() -> dict[str, Any]:
    """What the notebook said about the message that the kernel is working on."""
    kernel = getattr(get_ipython(), "kernel", None)
    return dict(kernel.get_parent("shell").get("metadata", {})) if kernel else {}


def _running_cell() -> str | None:
    if (cell := _request().get("cellId")) and (shell := get_ipython()):
        shell.events.register("pre_run_cell", _close_earlier_views)  # registering twice does nothing
    return cell


def _close_earlier_views(_: object) -> None:
    """A cell is about to run: close what it made last time, and what cells made that have been deleted."""
    request = _request()
    for cell in (request.get("cellId", ""), *request.get("deletedCells", ())):
        for view in _made_by_cell.pop(cell, ()):
            view.close()
