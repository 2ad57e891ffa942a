"""The Tricky Ways board."""

from gamekit.widgets.tricky_ways.board import TrickyWaysBoard

__all__ = ["TrickyWaysBoard"]
