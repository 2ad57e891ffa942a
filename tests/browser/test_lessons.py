import pytest
from playwright.sync_api import expect


def rewrite(lab, piece, old, new):
    """Change the code of a cell as a student would, run it, and give its output."""
    output = lab.cell(piece)
    lab.page.evaluate(
        """([old, typed]) => {
            const code = window.jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel
            code.source = code.source.replace(old, typed)
        }""",
        [old, new],
    )
    lab.run_cell(piece)
    return output


@pytest.mark.full
def test_a_student_works_through_an_exercise(lab):
    lab.run("30-boards-as-graphs.ipynb")
    expect(lab.cell("def reachable")).to_contain_text("Not started")

    output = rewrite(lab, "def touching", "return ...", "while True: pass")
    expect(output).to_contain_text("never ends")
    expect(output.locator("img")).to_be_visible()

    rewrite(lab, "def touching", "while True: pass", "return sum(abs(p - q) for p, q in zip(a, b)) == 1")
    expect(output).to_contain_text("Correct")
