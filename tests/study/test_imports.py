import subprocess
import sys
from pathlib import Path

import pytest

import gamekit.study
from tests.study.race import Rules

ROOT = Path(__file__).parents[2]
RELEASED_HOMES = {
    "chunks": "StoreError",
    "comparison": "Study",
    "playing": "PlayerError",
    "published": "Rerun rerun",
    "result": "StudyResult",
    "simulation": "PlayerError Simulation simulate",
    "store": "StoreError",
    "study_file": "load_study",
    "variants": "Variant",
}


@pytest.mark.parametrize("module", RELEASED_HOMES)
def test_public_names_stay_where_they_were_released(module):
    for name in RELEASED_HOMES[module].split():
        found = {}
        exec(f"from gamekit.study.{module} import {name} as one\nimport gamekit.study.{module}", found)
        assert found["one"] is getattr(getattr(gamekit.study, module), name) is getattr(gamekit.study, name)


def test_simulate_needs_no_threads_and_no_library_but_numpy_until_a_table_is_asked_for():
    script = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "scipy", "psutil", "cloudpickle", "pyarrow", "tqdm", "numba"]))
import gamekit, threading
from tests.study.race import Rules
def refuse(thread): raise RuntimeError("can't start new thread")
threading.Thread.start = refuse
games = gamekit.simulate(Rules(), games=30)
print(games, games.replay(3))
games.scores
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    games = gamekit.simulate(Rules(), games=30)
    assert ended.stdout.strip() == f"{games} {games.replay(3)}"
    assert "MissingLibraryError: A table of games needs the library pandas" in ended.stderr


def test_an_old_address_works_as_the_first_import_and_loads_nothing_else():
    script = "from gamekit.study.simulation import simulate; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "gamekit.study.play.simulation" in loaded and "gamekit.study.present.result" not in loaded
