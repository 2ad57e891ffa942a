"""Seeded puzzles for both games. A level is not a guess: a search decides it."""

from collections.abc import Callable

from gamekit.core import games, seeding
from gamekit.core.errors import SettingsError
from gamekit.core.settings import checked_int, checked_name
from gamekit.course.puzzles.base import LEVELS, Puzzle

__all__ = ["KINDS", "LEVELS", "Puzzle", "puzzle"]

KINDS = ("tricky-ways", "tunnelz")


def puzzle(game: str, *, level: str = "easy", seed: int = 0) -> Puzzle:
    """A puzzle for "tricky-ways" or "tunnelz". The same level and seed always give the same one.

    In Tricky Ways, an "easy", "medium" or "hard" puzzle takes 1, 2 or 3 modifications, and fewer cannot score as much.
    In Tunnelz, an easy one is won by a move that shoves nothing, a medium one only by a shove, and a hard one only in
    two moves.

    >>> from gamekit import course
    >>> course.puzzle("tricky-ways", level="medium", seed=2).task
    'With 2 modifications, roll 6 points into goal W1.'
    """
    make: Callable[[str, object], Puzzle] | None = games.named(game).load("puzzles")
    if make is None:
        raise SettingsError(f"There are no puzzles for {game}. There are for {' and '.join(KINDS)}.")
    level = checked_name(level, LEVELS, "level")
    rng = seeding.stream(checked_int(seed, "seed", 0, seeding.MAX_SEED), LEVELS.index(level), seeding.START)
    return make(level, rng)
