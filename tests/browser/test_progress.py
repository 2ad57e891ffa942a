import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driver import NOTEBOOK

CELL = """
import pathlib, time
from gamekit import simulate, tunnelz as tz

def slow(game, rng):
    time.sleep(0 if pathlib.Path("seen").exists() else 0.02)
    return game.legal_moves()[0]

len(simulate(tz.Rules(blocks=1), slow, games=4000, workers=1))
"""


@pytest.mark.full
def test_the_progress_bar_shows_and_leaves_nothing_that_nbval_would_miss(lab):
    lab.open(cells=[CELL])
    lab.page.evaluate("void window.jupyterapp.commands.execute('notebook:run-all-cells')")
    output = lab.cell(0)
    expect(output).to_contain_text("games/s")
    (lab.folder / "seen").touch()
    expect(output).to_contain_text("4000")
    expect(output).not_to_contain_text("games/s")

    lab.page.evaluate(f"{NOTEBOOK}.context.save()")
    saved = lab.folder / "notebook.ipynb"
    assert "execute_result" in saved.read_text("utf-8") and "games/s" not in saved.read_text("utf-8")
    check = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", saved.name]
    done = subprocess.run(check, cwd=lab.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


COMPILING = """
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from gamekit import simulate, tunnelz
from gamekit.core import console

def player(game, rng):
    import numba
    import gamekit.core.numba_backend

    def one():
        return 1

    if not game.history:
        one.__module__ = "gamekit.example"
        numba.njit(one)()
    return game.legal_moves()[0]

console._BAR_DELAY = 600
for how in ("spawn", "fork"):
    with ProcessPoolExecutor(1, get_context(how)) as pool:
        simulate(tunnelz.Rules(), player, games=1, executor=pool)
simulate(tunnelz.Rules(), player, games=1)
print("done")
"""


@pytest.mark.full
def test_the_notice_of_compiling_is_never_saved_be_it_from_a_thread_or_a_worker(lab):
    out = lab.run(cells=[COMPILING]).cell(0)
    expect(out).to_contain_text("done")
    outputs = lab.save()["cells"][0]["outputs"]
    assert "compiling" not in str(outputs)
    assert [output["output_type"] for output in outputs].count("display_data") == 1  # it was shown, and taken back
