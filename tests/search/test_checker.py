import random

import pytest

from gamekit import search
from tests.search.examples import MAZE, Endless, distances_to_goal, random_graph, zero


def test_verdicts_agree_with_networkx():
    verdicts = set()
    for seed in range(300):
        ours, theirs = random_graph(seed)
        true, rng = distances_to_goal(theirs), random.Random(seed)
        h = {state: max(0, true.get(state, 30) + rng.choice([0] * 12 + [-3, 1])) for state in theirs}
        states = search.solve(search.flood_fill(ours)).visited
        report = search.check_heuristic(ours, h)
        assert report.exhaustive and report.states == len(states)
        assert report.admissible == all(h[state] <= true[state] for state in states if state in true)
        steady = all(h[a] <= cost + h[b] for a, b, cost in ours.edges if a in states)
        assert report.consistent == (steady and not (8 in states and h[8]))
        if fault := report.overestimate:
            assert fault.estimates[0] > fault.cost == true[fault.path[0]]
            assert fault.path[-1] == 8 and fault.actions == fault.path[1:]
        verdicts.add((report.admissible, report.consistent))
    assert verdicts == {(True, True), (True, False), (False, False)}


@pytest.mark.parametrize("heuristic", [MAZE.manhattan, MAZE.euclidean, zero])
def test_the_grids_heuristics_pass(heuristic):
    assert str(search.check_heuristic(MAZE, heuristic)).splitlines() == [
        "Checked every state that can be reached: 24.",
        "Admissible: it never overestimates.",
        "Consistent: no move lowers f.",
    ]


def test_the_counterexample_is_the_smallest():
    report = search.check_heuristic(MAZE, lambda cell: MAZE.manhattan(cell) ** 2)
    assert len(report.overestimate.actions) == 2
    assert "Not admissible: h = 4 in state (" in str(report) and "reached for 2." in str(report)
    assert "but it is a goal" in str(search.check_heuristic(MAZE, lambda cell: 1))


def test_rounding_is_no_fault():
    line = search.Graph([(n, n + 1, 0.1) for n in range(30)], start=0, goal=30)
    report = search.check_heuristic(line, lambda state: (30 - state) * 0.1)
    assert report.admissible and report.consistent


def test_a_sample_is_called_a_sample_and_reaches_a_far_goal():
    grid = search.Grid.empty(60, 60)
    good = search.check_heuristic(grid, grid.manhattan, limit=500)
    assert not good.exhaustive and good.admissible and "no proof" in str(good)
    assert not search.check_heuristic(grid, lambda cell: 2 * grid.manhattan(cell), limit=500).admissible
    assert "No goal was reached" in str(search.check_heuristic(Endless(), zero, limit=100))
    assert [search.check_heuristic(MAZE, zero, limit=limit).exhaustive for limit in (23, 24)] == [False, True]
