"""Searches, their widgets and every exercise check, with no heavy library and no threads."""

import subprocess
import sys
from pathlib import Path

PROGRAM = """
import sys, threading

def refuse(self):
    raise RuntimeError("can't start new thread")

threading.Thread.start = refuse
sys.modules.update(dict.fromkeys(["matplotlib", "PIL", "pandas", "scipy", "numba", "pythreejs", "manifold3d"]))

from gamekit import GamekitError, course, draw, search, widgets, tricky_ways as tw, tunnelz as tz
from gamekit.course.exercises import EXERCISES
from gamekit.draw.pictures import mime_bundle
from tests.course.lessons import MISTAKES, altered, solutions

grid, cube = search.Grid("S9G/..."), tz.Game(moves="x+33")
graph = search.Graph([("S", "A", 2), ("A", "G", 1)], start="S", goal="G")
own = search.Graph([(0, 1)], start=0, goal=1)
own.draw = lambda ax, state: ax.plot()
problems = [grid, graph, own, tw.problems.Marble(tw.Game().board, "n"), tw.problems.LongestWay(tower="a3")]
problems += [tz.problems.Finish(cube, "white")]
views = [widgets.Stepper(search.breadth_first(problem, limit=9), step=-1) for problem in problems]
views += [widgets.Race(search.breadth_first(grid), search.uniform_cost(grid)), widgets.GridEditor(grid)]
for view in views:
    assert view._repr_mimebundle_()["image/svg+xml"].startswith("<svg")
assert "<svg" in mime_bundle(search.check_heuristic(grid, lambda cell: 9))["image/svg+xml"]
views[-1]._modes["Race"].click()
assert views[-1]._playback.table["A* (manhattan)"].cost == 4

assert "needs the library matplotlib" in views[2]._board.value
views[0]._export()
assert "Export needs the library matplotlib" in views[0]._saved.value
views[3]._switch.click()
assert "The 3D view needs the library" in views[3]._sentence.value
try:
    draw.search.board(grid)
except GamekitError as error:
    print(error)

assert {name for _, name, feedback, *_ in solutions() if feedback} >= set(EXERCISES)
for exercise, old, new, told in MISTAKES:
    if told != "never ends":  # slow, and tried without threads elsewhere
        feedback = altered(exercise, old, new)
        assert told in feedback.message and "<svg" in mime_bundle(feedback._drawing())["image/svg+xml"]
"""


def test_all_of_it_works_or_names_the_missing_library():
    root = Path(__file__).parents[2]
    run = subprocess.run([sys.executable, "-c", PROGRAM], cwd=root, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    assert run.stdout.startswith("draw.search.board needs the library matplotlib")
