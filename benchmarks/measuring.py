"""What the benchmarks share. Each module beside this one offers `measure() -> Iterator[Row]`."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

from gamekit import simulate
from gamekit.core.protocols import Rules

CORES = 2
"""The targets are set for this many."""


@dataclass(frozen=True)
class Row:
    work: str
    value: float
    unit: str
    target: float | None = None
    at_most: bool = False

    @property
    def missed(self) -> bool:
        return self.target is not None and (self.value > self.target if self.at_most else self.value < self.target)


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median time that `work` takes by the wall clock."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def games_per_second(rules: Rules, players: object = None, workers: int = CORES) -> float:
    """The rate of the public `simulate`, the scores table included, after compilation, in runs of about a second."""

    def timed(games: int, repeats: int) -> float:
        return seconds(lambda: simulate(rules, players, games, workers=workers).scores, repeats)

    games = 10
    timed(games, 1)
    while (took := timed(games, 1)) < 0.1:
        games *= 4
    games = int(games / took)
    return games / timed(games, 5)
