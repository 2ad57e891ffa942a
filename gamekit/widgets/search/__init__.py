"""Live views of searches."""

from gamekit.widgets.search.grid_editor import GridEditor
from gamekit.widgets.search.race import Race
from gamekit.widgets.search.stepper import Stepper

__all__ = ["GridEditor", "Race", "Stepper"]
