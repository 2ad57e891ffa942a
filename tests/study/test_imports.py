import subprocess
import sys

import pytest

import gamekit.study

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


def test_an_old_address_works_as_the_first_import_and_loads_nothing_else():
    script = "from gamekit.study.simulation import simulate; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "gamekit.study.play.simulation" in loaded and "gamekit.study.present.result" not in loaded
