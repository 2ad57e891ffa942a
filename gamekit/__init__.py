"""Tricky Ways and Tunnelz: exact rules, 3D boards, a pathfinding course and Monte Carlo studies."""

from importlib import import_module

import lazy_loader

from gamekit.core import display as _display

# The public names are listed in __init__.pyi. Each is imported on first use, which keeps `import gamekit` light.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_display.set_hook(lambda model: import_module("gamekit.draw.pictures").mime_bundle(model))
