"""Pictures of Tricky Ways, seen from above."""

from gamekit.draw.tricky_ways.figures import board

__all__ = ["board"]
