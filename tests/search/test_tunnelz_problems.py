import random

import numpy as np
import pytest

from gamekit import search
from gamekit import tunnelz as tz
from gamekit.tunnelz.problems import Connection, Finish, GameTree, evaluate

BOTH_PATHS = tz.Game(moves="x+54 z-55 x+54 y+42 z-34 z+54 x+24 x-32 z-45 x-31 z-55")
THREAT = tz.Game(moves="x+33 z+11 x-33 z+55")


def positions(count):
    for seed in range(count):
        rng, game = random.Random(seed), tz.Game()
        while not game.is_over and len(game.history) < 4 + seed % 13:
            game = game.play(rng.choice([move for move in game.legal_moves() if set(move[2:]) <= set("234")]))
        yield game


@pytest.mark.parametrize("colour", ["white", "black"])
def test_connection_and_finish_agree_with_the_model(colour):
    for game in [BOTH_PATHS, *positions(25)]:
        finish = Finish(game, colour)
        for steps in (search.a_star(finish, finish.empty_layers), search.bidirectional(finish)):
            assert search.solve(steps).cost == game.cells_to_go(colour)
        flood = search.solve(search.flood_fill(Connection(game, colour)))
        assert (flood.status == "found") == (game.cells_to_go(colour) == 0)
        assert flood.visited - {"near side", "far side"} <= game.cells(colour)


def test_own_cells_make_counting_layers_an_overestimate():
    finish = Finish(THREAT, "White")
    good = search.check_heuristic(finish, finish.empty_layers)
    assert good.exhaustive and good.admissible and good.consistent
    assert not search.check_heuristic(finish, finish.layers_left).admissible


def test_alpha_beta_agrees_with_the_compiled_solver_and_players():
    values = set()
    for game in [THREAT, THREAT.play("z+15"), *positions(6)]:
        if game.is_over:
            continue
        found, winning = search.solve(search.alpha_beta(game, 1, evaluate)), tz.winning_moves(game, plies=1)
        assert (found.value == 1) == bool(winning) == (found.actions[0] in winning)
        # The player also sees a win on the ply after its depth, so a reply that wins is a loss to it.
        move = tz.AlphaBeta(depth=1)(game, np.random.default_rng(0))
        assert worth(game, move) == max(worth(game, other) for other in game.legal_moves())
        values.add(found.value == 1)
    assert values == {True, False}


@pytest.mark.parametrize("player", [tz.Mcts(), tz.Blocker(), tz.AlphaBeta()], ids=lambda player: player.name)
def test_the_compiled_players_win_and_defend_as_the_textbook_searches_do(player):
    rng = np.random.default_rng(0)
    to_win = tz.Game(tz.Rules(blocks=3), moves=THREAT.history)
    taught = search.solve(search.monte_carlo_tree_search(to_win, playouts=600)).actions[0]
    assert to_win.play(taught).winners == to_win.play(player(to_win, rng)).winners == (1,)

    to_defend = to_win.at(-1)
    assert search.solve(search.minimax(to_win, 1)).value == 1  # a careless move loses
    assert search.solve(search.minimax(to_defend.play(player(to_defend, rng)), 1)).value == 0


def worth(game, move):
    after = game.play(move)
    if after.is_over:
        return -search.solve(search.minimax(after, 1)).value
    return -1 if tz.winning_moves(after, plies=1) else evaluate(after, game.to_move)


@pytest.mark.full
def test_alpha_beta_finds_the_solvers_wins_in_three_plies():
    games = [game for game in positions(60) if tz.winning_moves(game, plies=3) and not tz.winning_moves(game, plies=1)]
    assert games
    for game in games[:2]:
        found = search.solve(search.alpha_beta(game, 3))
        assert found.value == 1 and found.actions[0] in tz.winning_moves(game, plies=3)


def test_a_shortlist_of_moves_makes_a_small_tree():
    tree = GameTree(tz.Game(moves="x+33 z+11 x-33"), "x+33 y+33 x-33 z+55")
    full, pruned = (search.solve(algorithm(tree, 3, evaluate)) for algorithm in (search.minimax, search.alpha_beta))
    assert (full.value, full.actions) == (pruned.value, pruned.actions)
    assert pruned.expanded < full.expanded <= 1 + 4 + 16 + 64
    assert search.solve(search.monte_carlo_tree_search(GameTree(THREAT, "z+15 x+33 y+11"), 50)).actions[0] == "x+33"


def test_a_shortlist_that_runs_out_does_not_end_the_game():
    tree = GameTree(tz.Game(moves="x+33 x+33 x+33"), "x+33")
    assert not tree.is_over and tree.legal_moves() == list(tree.game.legal_moves()[:1])


def test_the_evaluation_follows_the_seat_through_a_swap():
    game = tz.Game(tz.Rules(swap=True), moves="x+33")
    assert (evaluate(game, 1), evaluate(game, 2), evaluate(game.play("swap"), 1)) == (0.2, -0.2, -0.2)
