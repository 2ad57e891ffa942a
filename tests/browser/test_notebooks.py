import nbformat
import pytest
from playwright.sync_api import expect

from tools.refresh import NOTEBOOKS, all_notebooks


@pytest.mark.full
@pytest.mark.parametrize("name", [path.relative_to(NOTEBOOKS).as_posix() for path in all_notebooks()])
def test_run_all_shows_every_widget_and_no_error(lab, name):
    lab.run(name, coarse=True)
    cells = nbformat.read(NOTEBOOKS / name, as_version=4).cells
    assert lab.value("get_ipython().execution_count") == 1 + sum(cell.cell_type == "code" for cell in cells)
    for index in lab.cells_with_widgets():
        output = lab.cell(index)
        expect(output.locator(".jupyter-widgets").first).to_be_visible()
        expect(output.locator(".jupyter-widgets-error-widget")).to_have_count(0)
