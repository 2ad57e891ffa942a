"""What nbval cannot see: that each stored notebook gives it something to compare, and nothing that drifts."""

import copy
import json
import re
import shutil

import nbformat
import pytest

from tools.refresh import all_notebooks, refresh, tidy

each_notebook = pytest.mark.parametrize("path", all_notebooks(), ids=lambda path: f"{path.parent.name}/{path.stem}")
DRIFT = r"\b0x[0-9a-f]{6}|/(home|root|tmp|work|Users|usr)/|[A-Z]:\\|Warning\b|Wall time|\bit/s|games/s"


def code_cells(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


def compared_text(output):
    return output.get("text") or output.get("data", {}).get("text/plain", "")


@each_notebook
def test_it_is_stored_as_refresh_leaves_it(path):
    notebook = nbformat.read(path, as_version=4)
    tidied = copy.deepcopy(notebook)
    tidy(tidied)
    assert tidied == notebook
    cells = code_cells(path)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))


@each_notebook
def test_no_cell_is_hidden_from_nbval(path):
    """nbval takes its orders from comments and metadata. The bytes of a picture may spell anything."""
    for cell in code_cells(path):
        assert not re.search(
            "nbval|raises-exception|pytest_validate", json.dumps([cell.source, cell.metadata]), re.IGNORECASE
        )


@each_notebook
def test_outputs_hold_no_warning_path_or_timing(path):
    for output in (output for cell in code_cells(path) for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert not re.search(DRIFT, compared_text(output))


@each_notebook
def test_each_picture_has_figures_beside_it_and_no_table_hides_any(path):
    for cell in code_cells(path):
        text = "\n".join(re.sub(r"^<Figure.*>$", "", compared_text(output)) for output in cell.outputs)
        if any("image/png" in output.get("data", {}) for output in cell.outputs):
            assert re.search(r"\d", text), f"nbval sees nothing of the picture from:\n{cell.source}"
        assert not re.search(r"\[\d+ rows x \d+ columns\]", text), f"a table is cut short in:\n{cell.source}"


@pytest.mark.full
@each_notebook
def test_refreshing_twice_changes_no_byte(path, tmp_path):
    copied = tmp_path / path.name
    shutil.copy(path, copied)
    refresh(copied)  # the first may change pictures, whose pixels depend on the machine
    assert not refresh(copied)
