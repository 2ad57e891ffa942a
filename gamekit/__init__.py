"""Tricky Ways and Tunnelz: exact rules, 3D boards, a pathfinding course and Monte Carlo studies."""

from importlib import import_module

from gamekit.core import display as _display
from gamekit.core import runtime as _runtime

# The public names are listed in __init__.pyi. Each is imported on first use, which keeps `import gamekit` light.
__getattr__, __dir__, __all__ = _runtime.lazy_names(__name__, __file__)

import_module("gamekit.tricky_ways")  # each game registers itself
import_module("gamekit.tunnelz")
_display.set_hook(lambda model: import_module("gamekit.draw.pictures").mime_bundle(model))
