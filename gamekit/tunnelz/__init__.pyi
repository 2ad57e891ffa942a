from . import problems
from .cube import Block, Push
from .game import Game
from .moves import SWAP, Move
from .players import AlphaBeta, Blocker, Mcts, Random
from .rules import Rules
from .solver import winning_moves

__all__ = [
    "SWAP",
    "AlphaBeta",
    "Block",
    "Blocker",
    "Game",
    "Mcts",
    "Move",
    "Push",
    "Random",
    "Rules",
    "problems",
    "winning_moves",
]
