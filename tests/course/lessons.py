"""Running the code of a lesson or its solutions here, to see the feedback that it gets."""

import functools
import io
import json
from contextlib import redirect_stdout
from unittest import mock

from gamekit import course
from gamekit.core.files import shipped

NAMES = sorted(path.name for path in (shipped("notebooks") / "solutions").glob("*.ipynb"))


def cells(name, kind):
    notebook = json.loads((shipped("notebooks") / name).read_text("utf-8"))
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == kind]


def run(code, names):
    """Each check that the code makes: (the exercise, the feedback). A puzzle counts as the exercise "puzzle"."""
    checks, check, check_puzzle = [], course.check, course.Puzzle.check

    def noted(exercise, feedback):
        checks.append((exercise, feedback))
        return feedback

    with (
        mock.patch.object(course, "check", lambda name, *given: noted(name, check(name, *given))),
        mock.patch.object(course.Puzzle, "check", lambda *given: noted("puzzle", check_puzzle(*given))),
        redirect_stdout(io.StringIO()),
    ):
        exec(code, names)
    return checks


@functools.cache
def solutions():
    """For each check in the solutions: the notebook, the exercise, its feedback, its cell and the notebook's names."""
    found = []
    for name in NAMES:
        names = {}
        for code in cells(f"solutions/{name}", "code")[:-1]:  # the last cell is about the predictions
            found += [(name, exercise, feedback, code, names) for exercise, feedback in run(code, names)]
    return found


def altered(exercise, old, new):
    """The feedback on a worked solution with one thing changed."""
    [(code, names)] = [(code, names) for _, name, _, code, names in solutions() if name == exercise and old in code]
    [(_, feedback)] = run(code.replace(old, new), dict(names))
    return feedback
