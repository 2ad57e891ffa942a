from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import gamekit
from gamekit import tricky_ways as tw
from gamekit.tricky_ways.frame import GOALS
from tests.conftest import vectors
from tests.tricky_ways.brute_force import cheapest_turns, every_way, random_cubes

COSTS = [
    tw.Penalties(*costs) for costs in [(0, 0, 0), (0, 1, 2), (3, 1, 2), (1, 0, 5), (2, 5, 2), (1, 100, 3), (4, 3, 0)]
]


@pytest.mark.parametrize("case", vectors("tricky-ways")["best_turns"])
def test_the_best_turn_into_each_goal(case):
    rules, modifications = tw.Rules(version=case["version"], penalties=case["penalties"]), case["modifications"]
    for goal, score in case["best"].items():
        game = tw.Game(rules, board=case["board"], filled=set(GOALS) - {goal})
        turn = tw.best_turn(game, modifications=modifications)
        assert (turn.score, turn.goal, len(turn.modifications)) == (score, goal, modifications)
        assert game.play(str(turn)).scores[0] == score
    assert tw.best_turn(tw.Game(rules, board=case["board"]), modifications).score == max(case["best"].values())


def assert_equal_to_brute_force(game, modifications, all_costs=COSTS):
    ways = every_way(game, modifications)
    for costs in all_costs:
        priced = tw.Game(replace(game.rules, penalties=costs), board=game.board, filled=game.filled)
        candidates = tw.candidate_turns(priced, modifications)
        expected = cheapest_turns(ways, costs)
        assert sorted((turn.goal, turn.points, turn.penalty) for turn in candidates) == expected
        scores = [turn.score for turn in candidates]
        assert scores == sorted(scores, reverse=True)
        best = tw.best_turn(priced, modifications, rng=np.random.default_rng(0))
        assert best.score == scores[0]
        for turn in (best, *candidates[:20], *candidates[20::10]):
            outcome = priced.judge(turn)
            assert (outcome.goal, outcome.points, outcome.penalty) == (turn.goal, turn.points, turn.penalty)
            assert len(turn.modifications) == modifications


@pytest.mark.parametrize("cubes", ["standard", "random", "without twins"])
@pytest.mark.parametrize(
    ("version", "modifications", "seed"),
    [(*size, seed) for size in [(1, 3), (1, 4), (2, 3)] for seed in (0, 2)]
    + [pytest.param(2, 4, 2, marks=pytest.mark.full)],  # over 200 million turns
)
def test_the_solver_equals_brute_force(version, modifications, cubes, seed):
    rng = np.random.default_rng([version, modifications, seed])
    if cubes != "standard":
        cubes = random_cubes(rng, twins=cubes == "random")
    rules = tw.Rules(version=version, cubes=cubes, start="random")
    game = tw.Game(rules, board=rules.first_board(rng), filled=rng.choice(GOALS, 3 * seed, replace=False))
    assert_equal_to_brute_force(game, modifications)


def test_a_spare_rotation_is_not_free_when_every_cube_must_stay_as_it_is():
    grooves = ["n-s", "n-s", "n-e", "n-e", "n-e", "n-s", "n-e"]
    tunnels = ["n-w", "n-e", "s-w", "n-e", "s-w", "s-w", "n-e"]
    cubes = {letter: {"grooves": g, "tunnels": t} for letter, g, t in zip("STUVWXZ", grooves, tunnels, strict=True)}
    rules = tw.Rules(version=2, penalties=True, cubes={"cubes": cubes | {"Y": {"grooves": "n-s", "funnel": "n"}}})
    game = tw.Game(rules, board="Y2f V1 Z2/T0 S0 X2/U0 W3 .")
    # A slide there and back and one rotation would cost 1, but any rotation would break this way.
    way = game.board.roll("n")
    assert [turn.penalty for turn in tw.candidate_turns(game)[:50] if game.judge(turn).roll == way] == [3]
    assert_equal_to_brute_force(game, 3)


def test_cubes_without_any_way_still_have_a_turn():
    game = tw.Game(tw.Rules(cubes={"cubes": {letter: {} for letter in "ABCDEFGH"}}))
    assert {turn.points for turn in tw.candidate_turns(game)} == {1}
    assert_equal_to_brute_force(game, 3)


def test_a_slide_is_made_where_a_jump_does_no_better():
    game = tw.Game(tw.Rules(version=2))
    kinds = Counter()
    for turn in tw.candidate_turns(game, 4):
        board = game.board
        for step in turn.modifications:
            if step.kind == "jump" and board[step.cell].pose == step.pose:
                with pytest.raises(gamekit.IllegalMoveError):
                    board.slide(step.cell)
            board = board.modified(step)
            kinds[step.kind] += 1
    assert min(kinds["slide"], kinds["jump"]) > 100


def test_spare_modifications_disturb_nothing():
    game = tw.Game(board=". A0 B2/C1 D3 F0/E0 G1 H3")
    for modifications in (3, 4):
        built = [
            turn for turn in tw.candidate_turns(game, modifications) if game.judge(turn).roll == game.board.roll("e")
        ]
        assert len(built) == 1


@pytest.mark.parametrize("ties", ["route", "longest"])
def test_ties_are_drawn_uniformly(ties):
    game = tw.Game(tw.Rules(penalties=True), board="C2 G0 E3/A2 F2 B2/. H2 D1")
    candidates = tw.candidate_turns(game)
    tied = [turn for turn in candidates if turn.score == candidates[0].score]
    lengths = {turn.points for turn in tied}
    assert len(lengths) > 1
    expected = {turn for turn in tied if ties == "route" or turn.points == max(lengths)}
    rng = np.random.default_rng(1)
    drawn = Counter(tw.best_turn(game, rng=rng, ties=ties) for _ in range(2000))
    assert set(drawn) == expected
    assert stats.chisquare(list(drawn.values())).pvalue > 0.001
    assert len({tw.best_turn(game, ties=ties) for _ in range(5)}) == 1


def test_what_the_solver_refuses():
    game = tw.Game()
    for _ in range(4):
        game = game.play(tw.best_turn(game, 4))
    with pytest.raises(gamekit.IllegalMoveError, match="seat 1 has no red marble"):
        tw.best_turn(game, 4)
    for settings, message in [
        ({"modifications": 2}, "from 3 to 4"),
        ({"ties": "long"}, "longest"),
        ({"rng": 1}, "rng"),
    ]:
        with pytest.raises(gamekit.SettingsError, match=message):
            tw.best_turn(game, **settings)
    with pytest.raises(gamekit.SettingsError, match="board="):
        tw.candidate_turns(game.board)
    while not game.is_over:
        game = game.play(tw.best_turn(game))
    with pytest.raises(gamekit.IllegalMoveError, match="over"):
        tw.best_turn(game)
