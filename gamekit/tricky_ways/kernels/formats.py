"""How boards, turns and tables look to the kernels.

A cell is 0 to 8 in reading order, a side is 0 to 3 clockwise from north, and a set of goals has a bit for each.
A cell's *content* is `8 * cube + pose`, or `EMPTY`. A board is one integer, with 7 bits for each content.
The eight cells that hold a cube are also numbered 0 to 7 as *places*, so that a place before a turn and a place after
it name one bit of a 64-bit word: `8 * before + after`.

The tables are fields of one numpy record. numba passes that as a single pointer, where separate arrays would each be
reference-counted on every call. The sizes are upper limits, and memory that is never written costs nothing.
"""

from typing import Any, TypeAlias

import numpy as np

Record: TypeAlias = Any
"""A numpy record of one of the types below."""

CELLS, CUBES, GOALS, EMPTY = 9, 8, 12, 64
ALL_FILLED = 2**GOALS - 1
CONTENT_BITS = 7

# A modification is `kind << 7 | cell << 3 | pose`. A turn is one integer: its modifications, the first at the bottom,
# and above them the side, the stall (0 for none) and the seconds.
SLIDE, ROTATE, JUMP = 1, 2, 3
MODIFICATION_BITS = 9
SIDE_AT, STALL_AT, SECONDS_AT = 36, 38, 44

# A marble is the side towards which it is heading, plus 4 at tunnel level.
DEAD_END = -1

KINDS = ("random", "greedy", "novice", "spoiler", "timed")
RANDOM, GREEDY, NOVICE, SPOILER, TIMED = range(len(KINDS))
JOKERS = ("gain", "first", "last", "never")
FOR_GAIN, FIRST, LAST, NEVER = range(len(JOKERS))

KEYS = 2**53
"""A player draws one number a turn, its key, from 1 to this."""

ROUTES, PLANS = 60_000, 90_000
WORDS = ROUTES // 64 + 1
PLANS_AT_ONCE = 16
"""The search reads so many plans together, and so may read past the last one."""

ROUTE = np.dtype(
    [
        ("points", "i2"),
        ("tower", "i2"),
        ("side", "i2"),
        ("goal", "i2"),
        ("as_it_is", "u1", EMPTY),  # by content: a bit for each place where it fits
        ("if_turned", "u1", CUBES),  # by cube: a bit for each place where it fits in some pose
    ]
)

TABLES = np.dtype(
    [
        # The rules.
        ("poses", "i8"),
        ("seats", "i8"),
        ("rounds", "i8"),
        ("blue", "i8"),
        ("red", "i8"),
        ("start", "i8"),  # a board, or 0 for a random one
        ("stall_chance", "f8"),
        ("cost", "i8", 4),  # by kind of modification
        ("free", "i8"),
        ("period", "i8"),  # 0 with the timer off
        ("most_seconds", "i8"),
        ("tower_points", "i8"),
        # The frame and the cubes.
        ("beyond", "i8", (CELLS, 4)),  # by cell and side: the next cell, or CELLS + the goal
        ("neighbours", "i8", CELLS),  # a bit for each cell
        ("leaves_as", "i1", (EMPTY + 1, 8)),  # by content and marble: the marble that comes out, or DEAD_END
        ("earns", "i1", (EMPTY + 1, 8)),
        ("twin", "i8", EMPTY),  # by content: another pose that looks the same, or -1
        # The routes, longest first. A set of routes has a bit for each, in words of 64.
        ("words", "i8"),
        ("routes", ROUTE, ROUTES),
        ("misfit", "i8", (CELLS, EMPTY + 1, WORDS)),  # by cell and content: the routes that need something else there
        ("ending_in", "i8", (2, 64, WORDS)),  # the routes into any set of the first six goals, and of the last six
        # The plans, which `plans.py` explains.
        ("group", "i8", (2, CELLS, CELLS, 2)),  # by modifications - 3, empty cell and tower: the start and the stop
        ("placed", "i8", PLANS + PLANS_AT_ONCE),
        ("kept", "i8", PLANS),
        ("rotations", "i8", PLANS),
        ("penalty", "i8", PLANS),
        ("moves", "i8", PLANS),
    ]
)

PLAYER = np.dtype(
    [(name, "i8") for name in ("kind", "joker", "min_gain", "longest", "breadth", "patience")]
    + [(name, "f8") for name in ("strength", "weight", "rate", "handling", "optimism")]
)
"""The settings of any built-in player."""

SEARCH = np.dtype(
    [
        # What is asked.
        ("board", "i8"),
        ("filled", "i8"),
        ("key", "i8"),  # gives each route its luck, which breaks ties. With 0 the first route wins them.
        ("longest", "i8"),  # whether more points break a tie before luck does
        ("noticed", "f8"),  # the share of the routes that are looked at
        # What was found, best first.
        ("found", [("rank", "i8"), ("route", "i8"), ("plan", "i8")], ROUTES),
    ]
)

DESK = np.dtype(
    [
        # For a player's thoughts.
        ("search", SEARCH),
        ("reply", SEARCH),
        ("ideas", "i8", ROUTES),
        ("stream", "u8", 4),
        # For the game: its random streams, and each seat's marbles.
        ("streams", "u8", (6, 4)),
        ("blue", "i8", 4),
        ("red", "i8", 4),
    ]
)
"""Room to work in. Each call has its own."""

MEASURES = ("points", "penalty", "time_cost", "seconds", "slides", "rotations", "jumps", "stalled", "goal")
"""What is reported of each turn in a log."""
