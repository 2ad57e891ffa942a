"""From a model to its picture."""

from __future__ import annotations

from functools import singledispatch
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from gamekit.core import games, runtime
from gamekit.core.display import MimeBundle
from gamekit.core.errors import SettingsError, quoted
from gamekit.draw.scene import Scene
from gamekit.draw.svg import svg

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@singledispatch
def scene_for(model: object) -> Scene:
    """Each `gamekit.draw.X` registers here how the models of `gamekit.X` look. A game's positions need not."""
    game = games.of(model)
    position, draw = game.load("position"), game.load("picture")
    if draw is None or not (isinstance(position, type) and isinstance(model, position)):
        raise SettingsError(f"There is no picture for {quoted(model)}.")
    if not isinstance(scene := draw(model), Scene):
        raise SettingsError(f"The picture of {game.name} must return a gamekit.draw.scene.Scene, not {quoted(scene)}.")
    return scene


def scene_of(model: object) -> Scene:
    """The picture of a board, game or other model, as shapes."""
    for kind in type(model).__mro__:
        top, _, inner = kind.__module__.partition(".")
        if top == "gamekit" and find_spec(module := f"gamekit.draw.{inner.partition('.')[0]}"):
            import_module(module)
    return model if isinstance(model, Scene) else scene_for(model)


def picture(model: object) -> Figure:
    """The figure that a board, game or other model shows as a cell's last value. Its `savefig` makes a slide.

    >>> from gamekit import draw, tunnelz
    >>> figure = draw.picture(tunnelz.Game(moves="x+33 y+12"))
    >>> figure.savefig("slide.png", dpi=200)
    """
    with runtime.needing_libraries("draw.picture"):
        from gamekit.draw.figures import figure
    return figure(scene_of(model))


def paint(scene: Scene, ax: Axes | None, feature: str, *, facts: str = "") -> Axes:
    """Draw into `ax` or a new figure, with `facts` for nbval. If matplotlib is missing, the error names `feature`."""
    with runtime.needing_libraries(feature):
        from gamekit.draw.figures import paint, state_facts
    ax = paint(scene, ax)
    return state_facts(ax, facts) if facts else ax


def mime_bundle(model: object) -> MimeBundle:
    """A model or a scene for a notebook: PNG if it can be made, as JupyterLab hides SVG until a notebook is trusted."""
    if not runtime.has_library("matplotlib"):
        return {"image/svg+xml": svg(scene_of(model), fill_box=False)}
    from gamekit.draw.figures import png

    return {"image/png": png(picture(model))}
