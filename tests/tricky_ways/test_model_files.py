"""Boards, turns, cube sets and saved games, as people type and save them."""

from pathlib import Path

import pytest

from gamekit import FileFormatError, GamekitError, IllegalMoveError, NotationError
from gamekit import tricky_ways as tw
from gamekit.core.files import shipped

START = "C3 B0 A2/E1 . D2/G0f F2 H0f"
TURN = "slide b1; rotate a3 2f; jump c1 1; roll w; time 80; stall 3"
STANDARD = (shipped("data") / "cubes" / "standard.toml").read_text()
SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.mark.parametrize(
    "text",
    [
        START.lower(),
        START.upper(),
        "\ufeff  C3  B0\tA2 / E1\u00a0. D2 /G0f, F2, H0f \n",
        "# Monday\r\n\r\nC3 B0 A2 # north\r\nE1 . D2\r\n\r\nG0f F2 H0f\r\n",
        "C3 B0 A2/\nE1 . D2/\nG0f F2 H0f",
    ],
)
def test_a_board_as_people_type_it(text):
    assert str(tw.Board.parse(text)) == START


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "three rows"),
        ("C3 B0 A2 E1 . D2 G0f F2 H0f", "three rows"),
        ("C3 B0 A2\n\nE1 D2\nG0f F2 H0f", "Line 3.*three cells"),
        (START.replace("C3", "C4"), "not a pose"),
        (START.replace("C3", "C"), "neither a cube with its pose"),
        (START.replace("C3", "X3"), "no cube X"),
        (START.replace("C3", "B3"), "C is missing, B stands 2 times"),
        (START.replace("C3", "."), "C is missing"),
        (None, "not the text of a board"),
    ],
)
def test_a_wrong_board_says_why(text, cause):
    with pytest.raises(NotationError, match=cause):
        tw.Board.parse(text)


@pytest.mark.parametrize(
    "text",
    [TURN, TURN.upper(), TURN.replace(";", ","), TURN.replace("; ", " # note\r\n"), TURN.replace(" w", "  West")],
)
def test_a_turn_as_people_type_it(text):
    assert str(tw.Turn.parse(text)) == TURN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("slide b1", "ends with a roll"),
        ("shove b1; roll n", "begins with one of"),
        ("slide b4; roll n", "not a cell"),
        ("slide b1 2; roll n", "like 'slide b1'"),
        ("jump b1; roll n", "like 'jump c1 1'"),
        ("roll up", "not a side"),
        ("roll n; slide b1", "First come the modifications"),
        ("roll n; roll s", "one roll"),
        ("roll n; time -5", "whole number"),
        ("roll n; time 1.5", "whole number"),
        ("roll n; stall 0", "from 1"),
    ],
)
def test_a_wrong_turn_says_why(text, cause):
    with pytest.raises(GamekitError, match=cause):
        tw.Turn.parse(text)


def test_a_cube_set_as_people_type_it():
    text = STANDARD.replace('["n-e"]', "“East – North”").replace("grooves", "Grooves").replace("\nB =", "\nb =")
    assert tw.CubeSet.parse(text.replace("version_1", '"Version 1"')) == tw.CubeSet.load()


def test_a_users_cubes_decide_the_way(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(STANDARD.replace('B = { grooves = ["n-e"]', 'B = { grooves = ["n-s"]'))
    roll = tw.Game(tw.Rules(cubes=path)).board.roll("n")
    assert (roll.goal, roll.points) == ("Nb", 2)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\nB =", "\n# B =", "eight cubes"),
        ("\nB =", "\na =", "different letters"),
        ("\nB =", "\nBB =", "one letter"),
        ('["n-s", "e-w"]', '["n-s", "n-w"]', "Cube 'A': Side n is used twice"),
        ('["n-s", "e-w"]', '["n-n"]', "used twice"),
        ('["n-s", "e-w"]', '["n"]', "does not join two sides"),
        ('funnel = "n"', 'funnel = "n", tunnels = ["n-e"]', "Cube 'G'.*circle for ever"),
        ("tunnels", "tunels", "Did you mean 'tunnels'"),
        ("D1 B2", "D1f B2", "Start version_1.*upside down"),
        ("format = 1", "format = 2\nnew = 1", "newer gamekit"),
    ],
)
def test_a_wrong_cube_set_says_why(old, new, cause):
    with pytest.raises(GamekitError, match=cause):
        tw.CubeSet.parse(STANDARD.replace(old, new))


def test_a_saved_game_needs_no_other_file(tmp_path):
    cubes, path = tmp_path / "mine.toml", tmp_path / "game.toml"
    cubes.write_text(STANDARD.replace('funnel = "n"', 'funnel = "s"'))
    game = tw.Game(tw.Rules(cubes=cubes, timer=True), filled=["Na"]).play("slide b1; rotate a3 2; jump c1 0; roll s")
    game.save(path)
    cubes.unlink()
    assert tw.Game.load(path) == game
    with pytest.raises(FileFormatError, match="already exists"):
        game.at(0).save(path)
    assert tw.Game.load(path) == game
    game.at(0).save(path, overwrite=True)
    assert tw.Game.load(path).history == ()


def test_a_saved_game_with_an_illegal_turn_names_it():
    with pytest.raises(IllegalMoveError, match=r"Move 1, 'roll n': A turn has exactly three"):
        tw.Game.parse('game = "Tricky Ways"\nmoves = ["roll n"]')


def test_format_1_still_opens():
    game = tw.Game.load(SAMPLES / "tricky-ways-game-1.toml")
    assert game.rules == tw.Rules(version=2, teams=True, penalties=True, timer=True, cubes="alternative")
    assert (len(game.history), game.scores, game.winners) == (12, (-9, -9, -10, -9), (2, 4))
    assert tw.CubeSet.load(SAMPLES / "cubes-1.toml") == tw.CubeSet.load("alternative")
