from . import charts, search, tricky_ways, tunnelz
from .pictures import picture

__all__ = ["charts", "picture", "search", "tricky_ways", "tunnelz"]
