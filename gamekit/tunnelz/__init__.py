"""Tunnelz: two players push blocks into a cube, and race to bridge their two sides."""

from gamekit.tunnelz import problems
from gamekit.tunnelz.cube import Block, Push
from gamekit.tunnelz.game import Game
from gamekit.tunnelz.moves import SWAP, Move
from gamekit.tunnelz.players import AlphaBeta, Blocker, Mcts, Random
from gamekit.tunnelz.rules import Rules
from gamekit.tunnelz.solver import winning_moves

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
