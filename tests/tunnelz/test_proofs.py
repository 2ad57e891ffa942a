"""The prover, checked by other means: exact alpha-beta, and play on the plain model."""

import _thread
import threading
from collections import Counter
from functools import cache

import numpy as np
import pytest

from gamekit import simulate
from gamekit import tunnelz as tz
from gamekit.core import runtime
from gamekit.core.errors import MissingLibraryError, SettingsError
from gamekit.tunnelz.proofs import mirror_class, prove_with_effort

PUSHES = tz.Game().legal_moves()
CLASSES = sorted({mirror_class(move) for move in PUSHES})
OPEN = "x+33"
SETTLED = [move for move in CLASSES if move != OPEN]


def only(moves, **settings):
    return tz.Game(tz.Rules(banned=[move for move in PUSHES if move not in moves.split()], **settings))


def after_blockers(rules, plies, seed):
    game, rng = tz.Game(rules), np.random.default_rng(seed)
    while len(game.history) < plies and not game.is_over:
        game = game.play(tz.Blocker()(game, rng))
    return game


@cache
def proved_move(game):
    proof = prove_with_effort(game, 20_000_000, seats=[game.to_move])
    assert proof.winner == game.to_move, game
    return proof.move


def winning_move(game):
    return next(iter(tz.winning_moves(game, 1)), None) or proved_move(game)


def beats(opening, defender, games):
    start, rng = tz.Game(moves=opening), np.random.default_rng(0)
    seat = {"white": 1, "black": 2}[tz.first_move_winners()[opening]]
    for _ in range(games):
        game = start
        while not game.is_over:
            game = game.play(winning_move(game) if game.to_move == seat else defender(game, rng))
        assert game.winners == (seat,), game


def random_defence(game, rng):
    moves = game.legal_moves()
    return moves[rng.integers(len(moves))]


@pytest.mark.parametrize(("blocks", "left", "games"), [(8, 3, 40), (8, 4, 25), (10, 4, 10), (5, 2, 10), (8, 1, 10)])
def test_endgames_are_settled_as_alpha_beta_settles_them(blocks, left, games):
    reached = [after_blockers(tz.Rules(blocks=blocks), 2 * blocks - left, seed) for seed in range(games)]
    unfinished = [game for game in reached if not game.is_over]
    assert len(unfinished) > games / 2
    for game in unfinished:
        proof, wins, other = tz.prove(game), tz.winning_moves(game, left), 3 - game.to_move
        replies = (game.play(move) for move in game.legal_moves())
        lost = all(g.winners == (other,) if g.is_over else tz.winning_moves(g, left) for g in replies)
        winner = game.to_move if wins else other if lost else None
        assert (proof.winner, proof.is_draw) == (winner, winner is None), game
        assert proof.move in (wins or [None])


def test_it_finds_the_wins_that_alpha_beta_finds_in_the_middle_game():
    games = [after_blockers(tz.Rules(), 4 + seed % 7, seed) for seed in range(30)]
    won = [game for game in games if not game.is_over and tz.winning_moves(game, 5)]
    assert len(won) >= 10
    assert [tz.prove(game).winner for game in won] == [game.to_move for game in won]


def test_the_stored_results():
    winners = tz.first_move_winners()
    assert Counter(winners[move] for move in CLASSES) == {"white": 10, "black": 16, None: 1}
    assert {winners[move] for move in tz.winning_moves(tz.Game(), 7)} == {"white"}
    assert [move for move in PUSHES if winners[move] is None] == ["x+33", "x-33"]


@pytest.mark.parametrize("opening", ["x-44", "z+32", "y+33"])
def test_the_winning_side_wins(opening):
    for defender in (tz.Random(), tz.Blocker(), tz.AlphaBeta(), tz.Mcts(), random_defence):
        beats(opening, defender, 2)


@pytest.mark.full
@pytest.mark.parametrize("opening", SETTLED)
def test_the_winning_side_beats_every_player_and_random_defences(opening):
    game = tz.Game(moves=opening)
    assert game.colour_of(tz.prove(game).winner) == tz.first_move_winners()[opening]
    for player in (tz.Random(), tz.AlphaBeta(), tz.AlphaBeta(depth=3), tz.Mcts(), tz.Prover(effort=100_000)):
        beats(opening, player, 1)
    beats(opening, tz.Blocker(), 50)
    beats(opening, random_defence, 50)


@pytest.mark.full
@pytest.mark.parametrize("opening", SETTLED)
def test_every_defence_on_the_model_ends_in_a_win_that_alpha_beta_confirms(opening):
    """The prover only suggests the winner's moves here, so this would hold even if it were unsound."""
    colour = tz.first_move_winners()[opening]

    def confirm(game):
        if game.is_over:
            assert game.winning_colour == colour, game
        elif game.colour_to_move != colour:
            for reply in game.legal_moves():
                confirm(game.play(reply))
        elif not any(tz.winning_moves(game, plies) for plies in (1, 3, 5)):
            confirm(game.play(proved_move(game)))

    confirm(tz.Game(moves=opening))


def test_seat_2_takes_the_winning_colour_under_the_swap_rule():
    rules = tz.Rules(swap=True)
    assert tz.prove(tz.Game(rules, moves="x+22")) == tz.Proof(2, tz.SWAP)
    assert tz.prove(tz.Game(rules, moves="x+22 swap")) == tz.Proof(2)
    proof = tz.prove(tz.Game(rules, moves="y+33"))
    assert proof.winner == 2 and proof.move in PUSHES
    assert tz.prove(only("x+22 y+33", swap=True)) == tz.Proof(2)
    assert not prove_with_effort(only(f"x+22 {OPEN}", swap=True), 10**6).is_settled


def test_banned_openings_are_not_played():
    assert tz.prove(only("y+33 x-42")) == tz.Proof(1, "x-42")
    assert tz.prove(only("y+33 y-33")) == tz.Proof(2)


def test_a_finished_game_is_settled():
    assert tz.prove(tz.Game(moves="x+33 z+11 x+33 z+55 x-33"), seconds=0) == tz.Proof(1)
    assert tz.prove(tz.Game(tz.Rules(blocks=1), moves="x+33 z+11")).is_draw


@pytest.mark.parametrize("seconds", [0, 0.2])
def test_a_search_that_runs_out_of_time_claims_nothing(seconds):
    proof = tz.prove(tz.Game(moves=OPEN), seconds=seconds)
    assert proof == tz.Proof() and not proof.is_settled
    assert str(proof).startswith("Not settled")


def test_a_search_cut_short_is_never_a_draw_or_a_loss():
    game = tz.Game(tz.Rules(blocks=4), moves="x+22 y+22")
    assert {prove_with_effort(game, 3**power).winner for power in range(14)} == {None, 1}
    assert not any(prove_with_effort(game, 3**power).is_draw for power in range(14))


def test_ctrl_c_ends_it():
    tz.prove(tz.Game(), seconds=0)  # compiles
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        tz.prove(tz.Game(moves=OPEN), seconds=10_000)


def test_what_it_cannot_do_is_refused(monkeypatch):
    class NoRedSides(tz.Rules):
        def allows(self, game, move):
            return move[0] != "z"

    class OwnGame(tz.Game):
        pass

    for game, name in [(tz.Game(NoRedSides()), "NoRedSides"), (OwnGame(), "OwnGame"), ("x+33", "Tunnelz position")]:
        for attempt in (tz.prove, lambda game: tz.Prover()(game, np.random.default_rng(0))):
            with pytest.raises(SettingsError, match=name):
                attempt(game)
    for seconds in (-1, float("nan"), "soon"):
        with pytest.raises(SettingsError, match="seconds"):
            tz.prove(tz.Game(), seconds=seconds)
    monkeypatch.setattr(runtime, "has_threads", lambda: False)
    with pytest.raises(MissingLibraryError, match="numba"):
        tz.prove(tz.Game())


def test_the_player_wins_as_white_and_repeats_its_games():
    first, again = (simulate(tz.Rules(), ["prover", "alphabeta"], games=2, seed=3) for _ in range(2))
    assert first.turns.equals(again.turns)
    assert {first.replay(number).winners for number in range(2)} == {(1,)}
