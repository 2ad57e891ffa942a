"""Pictures of Tricky Ways, seen from above."""

from gamekit.draw.tricky_ways.scenes import board

__all__ = ["board"]
