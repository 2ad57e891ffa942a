"""How long a user waits at the start. Each figure is a whole new Python process."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import Row, seconds

FIRST_USES = {
    "Tricky Ways, `simulate`": "simulate(tw.Rules(version=2, penalties=True), games=100).scores",
    "Tricky Ways, `best_turn`": "tw.best_turn(tw.Game(tw.Rules(version=2, penalties=True)), 4)",
    "Tunnelz, `simulate`": "simulate(tz.Rules(), games=100).scores",
}


def run(code: str, **variables: str) -> None:
    subprocess.run([sys.executable, "-c", code], env=os.environ | variables, check=True, capture_output=True)


def measure() -> Iterator[Row]:
    yield Row("`import gamekit`", seconds(partial(run, "import gamekit"), 5), "s", 0.3, at_most=True)
    ask_for_help = "from gamekit.cli import main; main(['--help'])"
    yield Row("`gamekit --help`", seconds(partial(run, ask_for_help), 5), "s", 0.3, at_most=True)
    for work, call in FIRST_USES.items():
        with tempfile.TemporaryDirectory() as cache:
            use = partial(
                run, f"from gamekit import simulate, tricky_ways as tw, tunnelz as tz; {call}", NUMBA_CACHE_DIR=cache
            )
            yield Row(f"{work}: first use, compilation included", seconds(use, 1), "s", 20, at_most=True)
            yield Row(f"{work}: first use, from the cache", seconds(use), "s", 2, at_most=True)
