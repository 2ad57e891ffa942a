"""What each lesson promises a teacher."""

import ast
import inspect
import re
from types import SimpleNamespace
from unittest import mock

import nbformat
import pytest

import gamekit
from gamekit import search, tricky_ways, tunnelz
from tests.course.lessons import NAMES, cells, run, solutions
from tools.refresh import all_notebooks

each_lesson = pytest.mark.parametrize("name", NAMES)


def statements(name):
    return [statement for code in cells(name, "code") for statement in ast.parse(code).body]


def definitions(name):
    """The text of what a notebook assigns to each plain name."""
    assignments = (statement for statement in statements(name) if isinstance(statement, ast.Assign))
    return {ast.unparse(one.targets[0]): ast.unparse(one.value) for one in assignments}


@each_lesson
def test_it_has_goals_a_core_of_45_minutes_and_an_extension(name):
    core, extension = "\n".join(cells(name, "markdown")).split("## Extension for university")
    assert "**Goals.**" in core and "**It assumes**" in core and "This part assumes" in extension
    assert sum(map(int, re.findall(r"^## .* \((\d+) min\)$", core, re.MULTILINE))) == 45
    assert core.count("### Exercise") >= 2 and extension.count("### Exercise") >= 1
    assert core.count("**Predict.**") >= 2 and extension.count("**Predict.**") >= 1


@each_lesson
def test_the_solutions_are_to_the_very_same_exercises(name):
    headings = [re.findall(r"# (Exercise .*)", "\n".join(cells(it, "markdown"))) for it in (name, f"solutions/{name}")]
    assert headings[0] == headings[1]
    assert len(headings[0]) == sum(notebook == name for notebook, *_ in solutions())
    lesson, solved = definitions(name), definitions(f"solutions/{name}")
    shared = lesson.keys() & solved.keys()
    assert shared and {key: lesson[key] for key in shared} == {key: solved[key] for key in shared}


@each_lesson
def test_an_untouched_exercise_is_not_started(name):
    # Without the live boards and what is only for show. nbval runs the lessons whole.
    needed = (ast.ImportFrom, ast.Assign, ast.FunctionDef, ast.ClassDef)
    code = [ast.unparse(one) for one in statements(name) if isinstance(one, needed) or ".check(" in ast.unparse(one)]
    with mock.patch.dict(vars(gamekit), widgets=mock.Mock(GridEditor=lambda grid, **_: SimpleNamespace(grid=grid))):
        checks = run("\n".join(code), {})
    assert len(checks) >= 3 and {feedback.status for _, feedback in checks} == {"not started"}


def test_the_course_shows_every_algorithm_and_every_problem():
    code = "\n".join(cell for name in NAMES for cell in cells(name, "code"))
    algorithms = [name for name in search.__all__ if hasattr(getattr(search, name), "__wrapped__")]
    problems = [
        name
        for module in (search, tricky_ways.problems, tunnelz.problems)
        for name in module.__all__
        if inspect.isclass(kind := getattr(module, name)) and search.problem.DrawnProblem in kind.__mro__
    ]
    assert len(algorithms) >= 13 and len(problems) >= 8
    tools = ["Stepper", "Race", "GridEditor", "check_heuristic", "export"]
    assert [name for name in [*algorithms, *problems, *tools] if f"{name}(" not in code] == []


@pytest.mark.parametrize("path", all_notebooks(), ids=lambda path: path.stem)
def test_a_tasks_solution_is_folded_away_and_few_boards_open_in_3d(path):
    """Without a graphics card, each 3D scene holds up Run All for several seconds."""
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert all(cell.metadata.get("jupyter", {}).get("source_hidden") for cell in code if "solution=" in cell.source)
    boards = [cell.source for cell in code if re.search(r"(TrickyWaysBoard|TunnelzCube|puzzle_board)\(", cell.source)]
    assert sum('view="flat"' not in source for source in boards) <= 3
