import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import gamekit
from gamekit import tricky_ways as tw
from gamekit.core import runtime
from gamekit.tricky_ways.board import legal_modifications
from gamekit.tricky_ways.frame import GOALS, SIDES
from tests.conftest import vectors

KNOWN = vectors("solved-v1")


def known(free, penalties):
    return next(c for c in KNOWN["positions"] if len(c["filled"]) == 12 - free and c["penalties"] == penalties)


@pytest.mark.parametrize(
    ("case", "own", "other"),
    [(known(2, False), 0, 1), (known(3, True), 2, 1)]
    + [pytest.param(known(4, penalties), 1, 2, marks=pytest.mark.full) for penalties in (False, True)],
)
def test_known_positions(case, own, other):
    rules = tw.Rules(seats=2, penalties=case["penalties"], jokers=(own, other), head_start=(0, 3))
    game = tw.Game(rules, board=case["board"], filled=case["filled"])
    assert tw.solve(game).margin == case["margins"][own][other] - 3


@pytest.mark.parametrize("variant", ["plain", "penalties"])
def test_the_stored_results_equal_the_known_ones(variant):
    stored = json.loads((Path(__file__).parents[2] / "data" / "solved" / f"tricky-ways-{variant}.json").read_text())
    found = [dict(zip(stored["known"]["columns"], row, strict=True)) for row in stored["known"]["rows"]]
    assert found == [case for case in KNOWN["positions"] if case["penalties"] == (variant == "penalties")]
    starts = {str(margin): count for *jokers, margin, count in stored["starts"]["rows"] if jokers == [2, 2]}
    assert sum(starts.values()) == 6_193_152
    assert variant == "penalties" or starts == KNOWN["starts_without_penalties"]


def minimax(start):
    """Seat 1's final margin, from every legal turn of the model."""

    def turns(game, made, board):
        if len(made) >= game.rules.modifications:
            rolls = ((side, board.roll(side).goal) for side in SIDES)
            yield from (tw.Turn(made, side) for side, goal in rolls if goal and goal not in game.filled)
        if len(made) < game.rules.modifications + game.has_joker:
            for step in legal_modifications(board, game.rules.poses):
                yield from turns(game, (*made, step), board.modified(step))

    seen = {}

    def margin(game):
        so_far, key = game.scores[0] - game.scores[1], (game.board, game.filled, game.marbles)
        if key not in seen and not game.is_over:
            best = max if game.to_move == 1 else min
            seen[key] = best(margin(game.play(turn)) for turn in turns(game, (), game.board)) - so_far
        return so_far + seen.get(key, 0)

    return cache(margin)


def cubes(*grooves):
    return {"cubes": {letter: {"grooves": ends} for letter, ends in zip("ABCDEFGH", grooves, strict=True)}}


CURVES, MIXED = cubes(*["n-e", "s-w"] * 4), cubes(*["n-s", "e-w", [], []], *[["n-e", "s-w"], "s-e"] * 2)


@pytest.mark.parametrize(
    ("free", "settings"),
    [
        ("Na Nc W2", {"cubes": CURVES, "penalties": tw.Penalties(3, 1, 2), "jokers": 0}),
        ("E1 Sb W3", {"cubes": CURVES, "penalties": tw.Penalties(0, 0, 9), "jokers": 0, "order": "221121212121"}),
        ("Nb E3", {"cubes": MIXED, "penalties": tw.Penalties(41, 42, 40), "jokers": (1, 0), "points": {"groove": 4}}),
        ("Sa W1", {"cubes": CURVES, "penalties": True, "jokers": (0, 6), "points": {"tower": 0}}),
    ],
)
def test_small_games_equal_a_plain_minimax(free, settings):
    rules = tw.Rules(seats=2, modifications=1, start="random", **settings)
    game = tw.Game(rules, board=rules.first_board(np.random.default_rng(3)), filled=set(GOALS) - set(free.split()))
    margin = minimax(game)
    while not game.is_over:
        solution = tw.solve(game)
        assert solution.margin * (1 if game.to_move == 1 else -1) == margin(game) == margin(game.play(solution.turn))
        game = game.play(solution.turn)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"seats": 3}, "two seats, not 3"),
        ({"version": 2}, "Version 1"),
        ({"rounds": 2}, "the last round"),
        ({"timer": True, "stall_chance": 0.1}, "timer.*stalls"),
        ({"penalties": type("Mine", (tw.Penalties,), {})()}, "cannot follow your Mine"),
    ],
)
def test_what_cannot_be_solved_is_refused_with_the_reason(settings, reason):
    with pytest.raises(gamekit.SettingsError, match=reason):
        tw.solve(tw.Game(tw.Rules(**{"seats": 2} | settings)))


def test_a_position_that_would_not_fit_is_refused_at_once(monkeypatch):
    monkeypatch.setattr(runtime, "free_memory", lambda: 2e9)
    with pytest.raises(gamekit.LimitError, match=r"12 free goals needs \d\.\d GB"):
        tw.solve(tw.Game(tw.Rules(seats=2)))
