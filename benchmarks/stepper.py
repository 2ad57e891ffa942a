"""What one step of the stepper costs the kernel, in searches of over 10,000 steps."""

import random
import statistics
from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import Row, seconds
from gamekit import search, widgets
from gamekit import tricky_ways as tw
from gamekit import tunnelz as tz

STEPS = 10_000


def measure() -> Iterator[Row]:
    grid, board = search.Grid.empty(110, 110), tw.Game().board
    build = tw.problems.BuildWay(board, tw.longest_ways()[0])
    longest = tw.problems.LongestWay(tw.Rules(version=2))
    searches = {
        "uniform cost on a grid": search.uniform_cost(grid),
        "breadth-first over Tricky Ways boards": search.breadth_first(build, limit=STEPS),
        "branch and bound in Version 2": search.branch_and_bound(longest, longest.points_left),
        "minimax in Tunnelz": search.minimax(tz.Game(moves="x+33 y+22"), 2, tz.problems.evaluate),
    }
    for name, steps in searches.items():
        stepper = widgets.Stepper(steps)
        assert stepper.last >= STEPS, name
        forwards, backwards = range(STEPS // 2, STEPS // 2 + 20), range(stepper.last, stepper.last - 20, -1)
        visits = [*forwards, *backwards, *random.Random(0).sample(range(stepper.last), 40)]
        times = [seconds(partial(setattr, stepper, "step", step), repeats=1) for step in visits]
        slow = 1000 * statistics.quantiles(times, n=20)[-1]
        yield Row(f"A step of the stepper, 95th percentile: {name}", slow, "ms", target=100, at_most=True)
        stepper.close()
