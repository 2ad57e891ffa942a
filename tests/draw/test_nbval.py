"""A user's own notebook, with nothing in it but pictures, notices when one of them changes."""

import re
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

CELLS = [
    """
import os
import matplotlib.pyplot as plt
from gamekit import Study, draw, search
from tests.study import race
size = int(os.environ["SIZE"])
result = Study({"a": race.Rules(line=size)}, players="stepper", games=20).run()
grid = search.Grid("S" + "." * size + "G")
""",
    "draw.charts.histogram(result)",
    "draw.charts.score_over_time(result)\nplt.show()",
    "figure, ax = plt.subplots()\ndraw.charts.ecdf(result, ax=ax)\nplt.show()",
    "draw.search.board(grid)",
    "draw.search.board(grid).figure",
    "figure, ax = plt.subplots()\ndraw.search.board(search.Grid('S........G'), ax, visited=[(size, 0)])\nplt.show()",
]


@pytest.mark.full
def test_nbval_passes_the_same_pictures_and_fails_each_changed_one(tmp_path, monkeypatch, request):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    monkeypatch.setenv("SIZE", "5")
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell.strip()) for cell in CELLS])
    nbformat.write(NotebookClient(notebook).execute(), tmp_path / "mine.ipynb")
    assert all(sum("image/png" in out.data for out in cell.outputs) == 1 for cell in notebook.cells[1:])

    def verdict():
        command = [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", "mine.ipynb"]
        lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.splitlines()
        return re.findall(r"\d+ (?:passed|failed)", lines[-1])

    assert verdict() == ["7 passed"]
    monkeypatch.setenv("SIZE", "6")
    assert verdict() == ["6 failed", "1 passed"]
