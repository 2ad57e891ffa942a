from itertools import combinations, product

import numpy as np
import pytest

import gamekit
from gamekit import tricky_ways as tw
from gamekit.tricky_ways import routes
from gamekit.tricky_ways.cubes import Cube
from gamekit.tricky_ways.fast import formats
from gamekit.tricky_ways.frame import SIDES
from tests.conftest import vectors


@pytest.mark.parametrize(
    ("version", "cubes", "count", "most"),
    [(1, "standard", 948, 10), (2, "standard", 9192, 22), (1, "alternative", 948, 10), (2, "alternative", 11156, 22)],
)
def test_route_counts_and_the_rulebooks_maxima_follow_from_the_cubes(version, cubes, count, most):
    found = tw.all_routes(version=version, cubes=cubes)
    assert len(found) == len({route.functions for route in found}) == count
    points = [route.points for route in found]
    assert points == sorted(points, reverse=True)
    assert (points[0], points[-1]) == (most, 1)
    longest = tw.longest_ways(version=version, cubes=cubes)
    assert [roll.points for roll in longest] == [most] * points.count(most)


@pytest.mark.parametrize(("version", "step"), [(1, 1), (2, 7)])
def test_each_route_has_a_board_that_shows_it(version, step):
    rules = tw.Rules(version=version)
    for route in tw.all_routes(version=version)[::step]:
        roll = rules.board(route.example().board).roll(route.side)
        assert (roll.functions, roll.goal, roll.points) == (route.functions, route.goal, route.points)


@pytest.mark.parametrize("version", [1, 2])
def test_the_routes_built_on_a_board_are_its_rolls_into_goals(version):
    rng = np.random.default_rng(version)
    for _ in range(25):
        board = tw.Board.random(rng, version=version)
        rolls = [roll for side in SIDES if (roll := board.roll(side)).goal]
        built = {route for route in tw.all_routes(version=version) if route.is_built(board)}
        assert built == {tw.Route.of(roll, version=version) for roll in rolls}


def test_misfits_are_the_cells_on_the_way_that_need_a_change():
    board = tw.Board.parse("D1 B2 H0/E3 . C1/A2 G0 F0")
    route = tw.Route.of(board.roll("n"), version=1)
    assert repr(route) == "<Route b2 b3 a3 a2 into W2: 4 points>"
    assert route.misfits(board.rotate("c1", 1)) == []
    assert route.misfits(board.rotate("a3", 0).slide("b3")) == ["b3", "a3"]


def test_a_dead_end_is_no_route():
    with pytest.raises(gamekit.SettingsError, match="dead end"):
        tw.Route.of(tw.Game().board.roll("e"), version=1)


def test_cubes_with_too_many_routes_are_refused(monkeypatch):
    monkeypatch.setattr(routes, "MAX_ROUTES", 100)
    with pytest.raises(gamekit.LimitError, match="limit of 100 routes"):
        tw.best_turn(tw.Game(tw.Rules(cubes={"cubes": {letter: {"grooves": "s-w"} for letter in "IJKLMNOP"}})))


def test_no_cubes_have_more_routes_than_the_kernels_have_room_for(monkeypatch):
    pairs = list(combinations(SIDES, 2))
    doubles = [(first, second) for first, second in combinations(pairs, 2) if not set(first) & set(second)]
    insides = [(tunnels, None) for tunnels in doubles]
    insides += [((pair,), mouth) for pair in pairs for mouth in SIDES if mouth not in pair]
    fullest = tuple(Cube(str(n), top, *inside) for n, (top, inside) in enumerate(product(doubles, insides)))
    monkeypatch.setattr(routes, "can_fill", lambda fits: True)  # as many of each cube as a route needs
    count = len(tw.all_routes(version=2, cubes=tw.CubeSet(fullest, ("", ""))))
    assert count == 59_000 <= routes.MAX_ROUTES <= formats.ROUTES


def test_the_version_1_census():
    assert list(tw.census()) == vectors("tricky-ways")["version_1_census"]


def test_the_census_of_other_cubes():
    # One straight groove among plain cubes: 9 × 8 places and 2 looks. It scores 2 if it points from the tower to a
    # goal, which only the 8 pairs along the edge and the 4 from the centre allow. Else a tower at the edge scores 1.
    cubes = {"A": {"grooves": "n-s"}} | {letter: {} for letter in "BCDEFGH"}
    assert tw.census(cubes={"cubes": cubes}) == (12, 120, 12)
