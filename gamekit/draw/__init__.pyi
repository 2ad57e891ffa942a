from . import charts, scene, search, tricky_ways, tunnelz
from .pictures import picture

__all__ = ["charts", "picture", "scene", "search", "tricky_ways", "tunnelz"]
