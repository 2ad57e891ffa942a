"""The plain model's rules, cubes and routes, written into the tables that the kernels read."""

import mmap
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamekit.tricky_ways.codes import encode_board, encode_piece
from gamekit.tricky_ways.cube_set import CubeSet
from gamekit.tricky_ways.cubes import POINTS, POSES, Level
from gamekit.tricky_ways.frame import BEYOND, CELLS, GOALS, OPPOSITE, SIDES
from gamekit.tricky_ways.kernels.formats import CUBES, DEAD_END, EMPTY, JUMP, ROTATE, ROUTE, SLIDE, TABLES, Record
from gamekit.tricky_ways.layout import Piece
from gamekit.tricky_ways.plans import CELL_OF_PLACE, NEXT_TO, plan_tables
from gamekit.tricky_ways.routes import all_routes
from gamekit.tricky_ways.rules import HANDS, Penalties, Rules
from gamekit.tricky_ways.turn import MAX_SECONDS

Fields = dict[str, Any]
"""Some of the fields of `TABLES`. An array may be shorter than its field."""

_LEVELS: tuple[Level, ...] = ("top", "tunnel")
_MARBLES = [(level, heading) for level in _LEVELS for heading in SIDES]


@lru_cache(maxsize=16)
def tables_for(rules: Rules) -> Record:
    """A record of the type `TABLES`."""
    costs = rules.penalties or Penalties(0, 0, 0)
    parts = (
        _rules(rules, costs),
        _cubes(rules.version, rules.cubes),
        _routes(rules.version, rules.cubes),
        plan_tables(costs),
    )
    # np.zeros would ask for huge pages, and so take up the memory that is never written as well.
    tables = np.frombuffer(mmap.mmap(-1, TABLES.itemsize), TABLES)
    for part in parts:
        for name, value in part.items():
            corner = tuple(slice(length) for length in (1, *np.shape(value)))
            tables[name][corner] = value
    return tables[0]


def _rules(rules: Rules, costs: Penalties) -> Fields:
    cost = np.zeros(4)
    cost[[SLIDE, ROTATE, JUMP]] = costs.slide, costs.rotate, costs.jump
    return {
        "poses": len(rules.poses),
        "seats": rules.seats,
        "rounds": rules.rounds,
        "blue": HANDS[rules.seats][0],
        "red": HANDS[rules.seats][1],
        "start": 0 if rules.start == "random" else encode_board(rules.first_board()),
        "stall_chance": rules.stall_chance,
        "cost": cost,
        "free": rules.timer.free if rules.timer else 0,
        "period": rules.timer.period if rules.timer else 0,
        "most_seconds": MAX_SECONDS,
        "tower_points": POINTS["tower"],
        "beyond": [[(CELLS + GOALS).index(BEYOND[cell, side]) for side in SIDES] for cell in CELLS],
        "neighbours": NEXT_TO @ (1 << np.arange(len(CELLS))),
    }


@lru_cache(maxsize=8)
def _cubes(version: int, cubes: CubeSet) -> Fields:
    leaves_as, earns = np.full((EMPTY + 1, len(_MARBLES)), DEAD_END), np.zeros((EMPTY + 1, len(_MARBLES)))
    twin = np.full(EMPTY, -1)
    for cube in cubes.cubes:
        looks = {
            pose: [cube.passage(pose, OPPOSITE[heading], level) for level, heading in _MARBLES]
            for pose in POSES[: 4 * version]
        }
        for pose, passages in looks.items():
            content = encode_piece(Piece(cube.letter, pose), cubes)
            for marble, passage in enumerate(passages):
                if passage:
                    leaves_as[content, marble] = _MARBLES.index((passage.level, passage.exit))
                    earns[content, marble] = POINTS[passage.kind]
            twins = (POSES.index(other) for other in looks if other != pose and looks[other] == passages)
            twin[content] = next(twins, -1)
    return {"leaves_as": leaves_as, "earns": earns, "twin": twin}


@lru_cache(maxsize=8)
def _routes(version: int, cubes: CubeSet) -> Fields:
    routes = all_routes(version=version, cubes=cubes)
    rows = np.zeros(len(routes), ROUTE)
    rows["points"] = [route.points for route in routes]
    rows["tower"] = [CELLS.index(route.tower) for route in routes]
    rows["side"] = [SIDES.index(route.side) for route in routes]
    rows["goal"] = [GOALS.index(route.goal) for route in routes]

    # Few sets of pieces occur, so each is encoded once. Off the way, any piece fits.
    anything = frozenset(Piece(letter, pose) for letter in cubes.by_letter for pose in POSES[: 4 * version])
    numbers = {anything: 0}
    needs = [[numbers.setdefault(route.fits.get(cell, anything), len(numbers)) for cell in CELLS] for route in routes]
    holds = np.zeros((len(numbers), EMPTY + 1), bool)
    for pieces, number in numbers.items():
        holds[number, [encode_piece(piece, cubes) for piece in pieces]] = True
    fits = holds[np.array(needs)]  # by route, cell and content
    every = np.arange(len(routes))
    # The empty cell is a misfit wherever the tower does not stand, even off the way: it takes a move to fill it.
    fits[every, rows["tower"], EMPTY] = True

    by_place = fits[every[:, None], CELL_OF_PLACE[rows["tower"]], :EMPTY]
    rows["as_it_is"] = sum(by_place[:, place].view(np.uint8) << place for place in range(CUBES))
    rows["if_turned"] = np.bitwise_or.reduce(rows["as_it_is"].reshape(-1, CUBES, 8), axis=2)
    goal_sets = np.arange(64) << np.array([[0], [6]])
    return {
        "words": -(-len(routes) // 64),
        "routes": rows,
        "misfit": _as_words(~fits.transpose(1, 2, 0)),
        "ending_in": _as_words(goal_sets[..., None] >> rows["goal"] & 1 == 1),
    }


def _as_words(members: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Sets of routes, given along the last axis, as words of 64 bits."""
    padded = np.pad(members, [(0, 0), (0, 0), (0, -members.shape[2] % 64)])
    return np.ascontiguousarray(np.packbits(padded, axis=2, bitorder="little")).view("<i8")
