"""Leaving and coming back: a reload, a restart, the next day. And who gets the keys."""

import base64
import contextlib
import io
import subprocess
import sys
from pathlib import Path

import nbformat
import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.server import PATIENCE
from tests.servers import serving
from tools.refresh import WIDGET_VIEW

PLAY = [sys.executable, "-m", "gamekit.cli", "play"]
ROOT = Path(__file__).parents[2]
IMPORTS = f"import sys; sys.path.append({str(ROOT)!r})\nfrom tests.tally import Tally\nfrom gamekit import widgets"


def kernels(folder):
    """The kernels of the `gamekit play` that was started in `folder`."""
    found = []
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):  # the browser's helpers come and go
            if "ipykernel_launcher" in child.cmdline() and Path(child.cwd()) == folder:
                found.append(child)
    return found


def type_command(page, text):
    page.locator(".gk-command input").fill(text)
    page.keyboard.press("Enter")


def test_a_play_page_keeps_its_game_and_ends_its_kernel(lab, tmp_path):
    page, board = lab.page, lab.page.locator(".gk")
    page.add_init_script("window.devicePixelRatio = 0.25")
    with serving([*PLAY, "tricky-ways"], tmp_path) as address:
        page.goto(address)
        type_command(page, "rules")
        board.get_by_label("Seats", exact=True).select_option("3")
        board.get_by_role("button", name="Start game").click()
        type_command(page, "players")
        board.get_by_label("Seat 3").select_option("greedy")
        type_command(page, "rotate a1 0; rotate a1 1; rotate a1 2; roll n")
        expect(board).to_contain_text("Seat 1 scores 4")
        expect(page.locator(".gk-headline")).to_contain_text("Seat 2")
        first = kernels(tmp_path)
        assert len(first) == 1

        page.reload()
        expect(board).to_contain_text("Your work is back.")
        expect(page.locator(".gk-headline")).to_contain_text("Seat 2")
        type_command(page, "players")
        expect(board.get_by_label("Seat 3")).to_have_value("greedy")
        expect(board.get_by_label("Seat 4")).to_be_hidden()
        assert not psutil.wait_procs(first, timeout=PATIENCE)[1]
        assert "_xsrf" not in (tmp_path / "log.txt").read_text()
        refused = page.request.post(address.partition("?")[0] + "voila/api/shutdown/none")
        assert refused.status == 403  # the protection is still on
    expect(board).to_contain_text("This board has stopped")
    assert page.locator(".gk-command input").evaluate("input => input.closest('[inert]') !== null")


@pytest.mark.full
def test_tabs_share_no_game(lab, tmp_path):
    (tmp_path / "mine.py").write_text(f"{IMPORTS}\nimport gamekit\ngamekit.register_game('tally', int, board=Tally)")
    with serving([*PLAY, "tally", "--module", "mine.py"], tmp_path) as address:
        first = lab.page
        first.goto(address)
        first.get_by_role("button", name="Add").click()
        expect(first.locator(".gk")).to_contain_text("Count: 1.")

        with first.expect_popup() as popup:
            first.evaluate("void window.open(location.href)")  # this copies the tab's storage, as Duplicate does
        twin = popup.value
        expect(twin.locator(".gk")).to_contain_text("Count: 1.")
        twin.get_by_role("button", name="Add").click()
        expect(twin.locator(".gk")).to_contain_text("Count: 2.")
        first.reload()
        expect(first.locator(".gk")).to_contain_text("Count: 1.")

        other = first.context.new_page()
        other.goto(address)
        other.get_by_role("button", name="Add").click()
        expect(other.locator(".gk")).to_contain_text("Count: 1.")


def picture_of(cell):
    return Image.open(io.BytesIO(base64.b64decode(cell.outputs[0].data["image/png"])))


def test_a_saved_notebook_has_pictures_and_the_work(lab):
    task = "widgets.TunnelzCube(view='flat', task='Win <b>now</b>', check=lambda game: game.is_over)"
    tally = lab.run(cells=[IMPORTS, "tally = Tally()\ntally", "seen = tally.count", task]).cell(1)
    expect(tally).to_contain_text("Count: 0.")
    expect(lab.cell(3)).to_contain_text("Win <b>now</b>")
    before = picture_of(lab.save().cells[1])
    lab.cell(1).get_by_role("button", name="Add").click()
    expect(tally).to_contain_text("Count: 1.")
    lab.page.wait_for_function("[...jupyterapp.shell.currentWidget.model.gamekitPictures.values()].some(Boolean)")
    saved = lab.save()
    nbformat.validate(saved)
    assert WIDGET_VIEW not in nbformat.writes(saved)
    assert picture_of(saved.cells[1]) != before

    lab.reopen()  # the kernel still has the views
    expect(lab.cell(1)).to_contain_text("Count: 1.")
    expect(lab.cell(1).locator("img")).to_have_count(0)
    lab.restart()
    expect(lab.cell(1)).to_contain_text("Python has stopped")
    lab.save()

    for is_trusted in (True, False):
        if not is_trusted:  # as a teacher gets it
            lab.path.write_text(lab.path.read_text("utf-8").replace("seen =", "seen  ="), "utf-8")
        lab.reopen(kernel=False)
        assert lab.page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(1).trusted") == is_trusted
        for index in (1, 3):
            expect(lab.cell(index).locator("img")).to_have_count(2)  # the picture, and how to bring it to life
        expect(lab.page.locator("body")).not_to_contain_text("model not found")

    lab.run_all()
    assert lab.value("seen") == 1
    lab.cell(1).get_by_role("button", name="Start afresh").click()
    expect(lab.cell(1)).to_contain_text("Count: 0.")
    lab.cell(1).get_by_role("button", name="Bring my work back").click()
    expect(lab.cell(1)).to_contain_text("Count: 1.")


@pytest.mark.full
def test_nbval_passes_a_notebook_that_a_user_saved(lab):
    expect(lab.run(cells=[IMPORTS, "Tally()"]).cell(1)).to_contain_text("Count: 0.")
    lab.save()
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", lab.path.name]
    subprocess.run(command, cwd=lab.folder, check=True)


def test_a_focused_board_takes_its_own_keys(lab):
    board = "from gamekit import tricky_ways as tw\nwidgets.TrickyWaysBoard(tw.Rules(version=2))"
    lab.run(cells=[IMPORTS, "Tally()", board], coarse=True)
    cells = "[...jupyterapp.shell.currentWidget.model.cells].map(cell => [cell.type, cell.sharedModel.source])"
    before = lab.page.evaluate(cells)

    lab.cell(1).get_by_text("Count: 0.").click()
    lab.page.keyboard.type("xrddmaX")
    expect(lab.cell(1)).to_contain_text("Count: 2.")

    xray = lab.cell(2).get_by_role("button", name="X-ray")
    xray.click()
    expect(xray).to_contain_class("gk-on")
    lab.page.keyboard.press("x")
    expect(xray).not_to_contain_class("gk-on")
    lab.cell(2).locator("canvas").click(position={"x": 5, "y": 5})
    lab.page.keyboard.type("rx")
    expect(xray).to_contain_class("gk-on")
    assert lab.page.evaluate(cells) == before

    lab.cell(1).get_by_role("button", name="Add").click()
    lab.page.keyboard.press("Shift+Enter")  # this one is Jupyter's
    expect(lab.cell(1)).to_contain_text("Your work is back.")
    expect(lab.cell(1)).to_contain_text("Count: 3.")
