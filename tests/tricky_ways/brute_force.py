"""Every turn, tried one by one. It shares nothing with the solver, and knows the cubes only from the plain model."""

import operator
from typing import NamedTuple

import numba
import numpy as np

from gamekit import tricky_ways as tw
from gamekit.tricky_ways.cubes import POINTS
from gamekit.tricky_ways.frame import BEYOND, CELLS, GOALS, OPPOSITE, SIDES

MARBLES = [(level, heading) for level in ("top", "tunnel") for heading in SIDES]
BEYOND_AS_NUMBERS = np.array([[(CELLS + GOALS).index(BEYOND[cell, side]) for side in SIDES] for cell in CELLS])
MOST_WAYS = 100_000


class Way(NamedTuple):
    goal: str
    points: int
    chances: dict
    """By (slides, rotations, jumps): the chance that modifications and a side, drawn one by one, take this way."""


def every_way(game, modifications):
    """The ways into a free goal that turns of exactly so many modifications take."""
    cubes, poses = game.rules.cubes.cubes, game.rules.poses
    passages = np.full((8, len(poses), len(MARBLES), 2), -1)
    for cube, pose, marble in np.ndindex(passages.shape[:3]):
        level, heading = MARBLES[marble]
        if passage := cubes[cube].passage(poses[pose], OPPOSITE[heading], level):
            passages[cube, pose, marble] = MARBLES.index((passage.level, passage.exit)), POINTS[passage.kind]
    letters = [cube.letter for cube in cubes]
    board = np.array([(letters.index(p.letter), poses.index(p.pose)) if p else (-1, -1) for p in game.board.layout])

    tree, ends, chances = np.zeros((MOST_WAYS, 8), int), np.zeros((MOST_WAYS, 2), int), np.zeros((MOST_WAYS, 5, 5))
    size = _try_all(passages, board, CELLS.index(game.board.empty), modifications, 0, 0, 0.25, tree, ends, chances, 9)
    ways = []
    for node in np.flatnonzero(ends[:size, 1]):
        mixes = {(s, modifications - s - j, j): chances[node, s, j] for s, j in np.argwhere(chances[node]).tolist()}
        ways.append(Way(GOALS[ends[node, 0]], int(ends[node, 1]), mixes))
    return [way for way in ways if way.goal not in game.filled]


@numba.njit(boundscheck=True)
def _try_all(passages, board, empty, left, slides, jumps, chance, tree, ends, chances, size):
    """Ways are told apart in `tree`, which has a root for each tower and branches by how the marble goes on."""
    if left == 0:
        for side in range(4):
            node, cell, marble, points = empty, empty, side, 1
            while marble >= 0:
                if not tree[node, marble]:
                    tree[node, marble] = size
                    size += 1
                node, cell = tree[node, marble], BEYOND_AS_NUMBERS[cell, marble % 4]
                if cell >= 9:
                    ends[node, 0], ends[node, 1] = cell - 9, points
                    chances[node, slides, jumps] += chance
                if cell >= 9 or cell == empty:
                    break
                points += passages[board[cell, 0], board[cell, 1], marble, 1]
                marble = passages[board[cell, 0], board[cell, 1], marble, 0]
        return size

    poses = passages.shape[1]
    neighbours = 4 - (empty % 3 != 1) - (empty // 3 != 1)
    chance /= neighbours + 8 * (poses - 1) + 8 * poses
    for cell in range(9):
        cube, pose = board[cell, 0], board[cell, 1]
        if cell == empty:
            continue
        for new in range(poses):
            board[cell, 1] = new
            if new != pose:
                size = _try_all(passages, board, empty, left - 1, slides, jumps, chance, tree, ends, chances, size)
            board[empty, 0], board[empty, 1] = cube, new
            size = _try_all(passages, board, cell, left - 1, slides, jumps + 1, chance, tree, ends, chances, size)
            if new == pose and abs(cell % 3 - empty % 3) + abs(cell // 3 - empty // 3) == 1:
                size = _try_all(passages, board, cell, left - 1, slides + 1, jumps, chance, tree, ends, chances, size)
            board[cell, 0] = cube
        board[cell, 1] = pose
    return size


def cheapest_turns(ways, costs):
    """The goal, the points and the least penalty of each way, sorted."""
    prices = (costs.slide, costs.rotate, costs.jump)
    return sorted(
        (way.goal, way.points, min(sum(map(operator.mul, mix, prices)) for mix in way.chances)) for way in ways
    )


def random_cubes(rng, *, twins=True):
    """A set that a user might enter. Without `twins`, no cube looks the same in two poses of Version 2."""
    grooves = [["n-e"], ["n-e"], ["n-s"], [], ["n-s", "e-w"], ["n-e", "s-w"]]
    insides = [{"tunnels": "n-e"}, {"tunnels": "n-w"}, {"tunnels": "s-w"}, {"funnel": "n"}, {"tunnels": "n-s"}, {}]
    kinds = (6, 6) if twins else (3, 4)
    cubes = {k: {"grooves": grooves[rng.integers(kinds[0])], **insides[rng.integers(kinds[1])]} for k in "STUVWXYZ"}
    return tw.CubeSet.load({"cubes": cubes})
