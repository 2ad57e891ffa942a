"""Without numba or threads, and where numpy's default integer has 32 bits, the players choose the same turns."""

import subprocess
import sys

GAMES = """
import numpy as np
from gamekit import tricky_ways as tw
from gamekit.core.seeding import stream

players = [tw.Random(), tw.Greedy(), tw.Novice(), tw.Spoiler(breadth=2), tw.Timed(), tw.Planner(effort=4)]
for rules in (tw.Rules(start="random", penalties=True, timer=True, stall_chance=0.1), tw.Rules(version=2, seats=2)):
    game, rng = rules.new_game(stream(1, 0, 0)), stream(1, 0, 2)
    print(*tw.candidate_turns(game, 4)[::40], sep="\\n")
    for player in players * (3 - rules.version):
        game = game.play(rules.chance(game, player(game, rng), rng))
    print(*game.outcomes, sep="\\n")
"""

SMALL_MACHINE = """
import sys, threading, warnings
import numpy as np

warnings.simplefilter("error")
threading.Thread.start = lambda self: (_ for _ in ()).throw(RuntimeError("can't start new thread"))
sys.modules.update(dict.fromkeys(["numba", "pandas", "scipy", "matplotlib"]))

def narrowed(function):
    def call(*arguments, **options):
        made = function(*arguments, **options)
        typed = "dtype" in options or any(isinstance(argument, type | np.dtype) for argument in arguments)
        return made.astype(np.int32) if getattr(made, "dtype", None) == np.int64 and not typed else made
    return call

for name in ("arange", "array", "full", "ravel_multi_index", "bincount", "flatnonzero", "lexsort", "argsort"):
    setattr(np, name, narrowed(getattr(np, name)))
"""


def test_the_same_turns_on_a_small_machine(capsys):
    exec(GAMES, {})
    run = subprocess.run([sys.executable, "-c", SMALL_MACHINE + GAMES], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert run.stdout == capsys.readouterr().out
