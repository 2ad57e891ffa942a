"""From a model to its picture."""

import io
from functools import singledispatch
from importlib import import_module
from importlib.util import find_spec

from matplotlib.figure import Figure

from gamekit.core.display import MimeBundle
from gamekit.core.errors import SettingsError, quoted


@singledispatch
def figure_of(model: object) -> Figure:
    """Each `gamekit.draw.X` registers here how the models of `gamekit.X` look."""
    raise SettingsError(f"There is no picture for {quoted(model)}.")


def picture(model: object) -> Figure:
    """The figure that a board, game or other model shows as a cell's last value. Its `savefig` makes a slide."""
    for kind in type(model).__mro__:
        top, _, inner = kind.__module__.partition(".")
        if top == "gamekit" and find_spec(module := f"gamekit.draw.{inner.partition('.')[0]}"):
            import_module(module)
    return figure_of(model)


def png(figure: Figure, *, cropped: bool = False) -> bytes:
    """The figure as a PNG: the same bytes on each run, and on white, so that it reads in a dark theme too."""
    buffer = io.BytesIO()
    frame = "tight" if cropped else None
    figure.savefig(buffer, format="png", facecolor="white", bbox_inches=frame, metadata={"Software": None})
    return buffer.getvalue()


def mime_bundle(model: object) -> MimeBundle:
    """PNG rather than SVG, because JupyterLab hides SVG in a notebook that is not yet trusted."""
    return {"image/png": png(picture(model))}
