"""Tunnelz: two players push blocks into a cube, and race to bridge their two sides."""

from gamekit.tunnelz.cube import Block, Push
from gamekit.tunnelz.game import Game
from gamekit.tunnelz.moves import SWAP, Move
from gamekit.tunnelz.rules import Rules

__all__ = ["SWAP", "Block", "Game", "Move", "Push", "Rules"]
