"""Seeded puzzles for both games. A level is not a guess: a search decides it."""

from gamekit.core import seeding
from gamekit.core.settings import checked_int, checked_name
from gamekit.course.puzzles.base import LEVELS, Puzzle
from gamekit.course.puzzles.tricky_ways import WayPuzzle
from gamekit.course.puzzles.tunnelz import WinPuzzle

__all__ = ["KINDS", "LEVELS", "Puzzle", "puzzle"]

KINDS: dict[str, type[Puzzle]] = {"tricky-ways": WayPuzzle, "tunnelz": WinPuzzle}


def puzzle(game: str, *, level: str = "easy", seed: int = 0) -> Puzzle:
    """A puzzle for "tricky-ways" or "tunnelz". The same level and seed always give the same one.

    In Tricky Ways, an "easy", "medium" or "hard" puzzle takes 1, 2 or 3 modifications, and fewer cannot score as much.
    In Tunnelz, an easy one is won by a move that shoves nothing, a medium one only by a shove, and a hard one only in
    two moves.
    """
    kind, level = KINDS[checked_name(game, KINDS, "game")], checked_name(level, LEVELS, "level")
    rng = seeding.stream(checked_int(seed, "seed", 0, seeding.MAX_SEED), LEVELS.index(level), seeding.START)
    return kind._random(level, rng)
