from .board import Board, Roll
from .cube_set import CubeSet
from .game import Game, Outcome
from .rules import Penalties, Rules, Timer
from .turn import Modification, Turn

__all__ = ["Board", "CubeSet", "Game", "Modification", "Outcome", "Penalties", "Roll", "Rules", "Timer", "Turn"]
