"""How long a user waits at the start. Each figure is a whole new Python process."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import Row, seconds

LIGHT = {
    "`import gamekit`": "import gamekit",
    "`gamekit --help`": "from gamekit.cli import main; main(['--help'])",
}
_HARDEST = "tw = gamekit.tricky_ways; rules = tw.Rules(version=2, penalties=True)"
FIRST_USES = {
    "Tricky Ways, `simulate`": f"{_HARDEST}; gamekit.simulate(rules, games=100).scores",
    "Tricky Ways, `best_turn`": f"{_HARDEST}; tw.best_turn(tw.Game(rules), 4)",
    "Tunnelz, `simulate`": "gamekit.simulate(gamekit.tunnelz.Rules(), games=100).scores",
}


def run(code: str, cache: str) -> None:
    """Run Python with its bytecode and numba's machine code both kept in `cache`, whatever this shell is set to."""
    variables = {"NUMBA_CACHE_DIR": cache, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run([sys.executable, "-c", code], env=os.environ | variables, check=True, stdout=subprocess.DEVNULL)


def measure() -> Iterator[Row]:
    for work, code in LIGHT.items():
        with tempfile.TemporaryDirectory() as cache:
            yield Row(work, seconds(partial(run, code, cache), 5), "s", 0.3, at_most=True)
    for work, call in FIRST_USES.items():
        with tempfile.TemporaryDirectory() as cache:
            use = partial(run, f"import gamekit; {call}", cache)
            yield Row(f"{work}: first use, compilation included", seconds(use, 1), "s", 20, at_most=True)
            yield Row(f"{work}: first use, from the cache", seconds(use), "s", 2, at_most=True)
