"""What the 3D toy and the flat view both show."""

from collections.abc import Collection
from itertools import cycle
from typing import NamedTuple

from gamekit.draw.style import BLUE, GREEN, PINK, RED, SKY, YELLOW
from gamekit.tunnelz import Game, Move
from gamekit.tunnelz.cube import BLACK, COLOURS, OTHER, WHITE
from gamekit.tunnelz.moves import Cell

HIGHLIGHTS = {
    "groups": "Show which blocks are connected",
    "threats": "Show the moves that would win at once",
    "path": "Show the cheapest path that the colour to move has still to build",
}
CHOSEN = BLUE
_GROUP_PAINTS = {WHITE: (BLUE, PINK, "#6A3D9A"), BLACK: (SKY, YELLOW)}


class Sight(NamedTuple):
    """All that is on show at one moment."""

    game: Game
    chosen: Move | None
    """The push that is previewed."""
    groups: dict[frozenset[Cell], str]
    """Each with its colour."""
    arrows: dict[str, str]
    """Moves, each with its colour."""
    path: tuple[Cell, ...]


def urgent(game: Game) -> tuple[str, tuple[Move, ...]]:
    """A colour and its threats: the mover's, or else those that the mover has to stop."""
    mover = game.colour_to_move
    wins = game.threats(mover)
    return (mover, wins) if wins else (OTHER[mover], game.threats(OTHER[mover]))


def sight_of(game: Game, chosen: Move | None = None, highlights: Collection[str] = ()) -> Sight:
    mover, groups, arrows = game.colour_to_move, {}, {}
    if "groups" in highlights:
        groups = {group: paint for c in COLOURS for group, paint in zip(game.groups(c), cycle(_GROUP_PAINTS[c]))}
    if "threats" in highlights:
        colour, moves = urgent(game)
        arrows = {str(move): GREEN if colour == mover else RED for move in moves}
    path = game.cheapest_path(mover) if "path" in highlights and not game.is_over else game.winning_path
    return Sight(game, chosen, groups, arrows, path)
