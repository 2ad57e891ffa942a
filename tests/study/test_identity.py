import os
import subprocess
import sys
from types import ModuleType

import pandas as pd
import pytest

from gamekit import simulate
from gamekit import tricky_ways as tw
from gamekit import tunnelz as tz
from gamekit.study.define.identity import code_hash

CELL = """
import dataclasses, functools, threading
import numpy as np

STEPS = {"one", "two", "three"}
TABLE = np.array([1, 2])

@functools.cache
def helper(n):
    return helper(n - 1) if n in {5, "five", None} else len(STEPS) + TABLE[0]

def make(bias):
    def weigh(n, scale=10):
        return [helper(n) * scale + bias for _ in "x"]
    return weigh

class Base:
    floor = 11

    @staticmethod
    def bonus():
        return 12

    @property
    def mood(self):
        return 13

@dataclasses.dataclass
class Bot(Base):
    depth: int
    weigh: object
    lock: object = threading.Lock()

    def __call__(self, game, rng, care=0):
        return self.weigh(self.depth)

player = functools.partial(Bot(14, make(15)), care=16)
"""


def hash_of(cell, **names):
    namespace = {"__name__": "__main__", **names}
    exec(cell, namespace)
    return code_hash(namespace["player"])


def test_the_hash_is_the_same_in_every_run():
    script = f"{CELL}\nfrom gamekit.study.define.identity import code_hash\nprint(code_hash(player))"
    for seed in ("1", "2"):
        printed = subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed})
        assert printed.decode().strip() == hash_of(CELL)


def test_comments_other_code_and_caches_do_not_count():
    edited = "unused = 1\n\n" + CELL.replace("    def weigh", "    # a remark\n    def weigh") + "player(0, 0)"
    assert hash_of(edited) == hash_of(CELL)


@pytest.mark.parametrize(
    ("old", "new"),
    [('"two"', '"2"'), ("[1, 2]", "[1, 3]"), ("n - 1", "n + 1"), ("+ bias", "- bias")]
    + [(str(number), "99") for number in range(10, 17)],
)
def test_every_helper_and_setting_counts(old, new):
    assert CELL.count(old) == 1
    assert hash_of(CELL.replace(old, new)) != hash_of(CELL)


@pytest.mark.parametrize("call", ["return helpers.best()", "from helpers import best; return best()"])
def test_a_helper_in_the_users_own_module_counts(call, monkeypatch):
    def with_helpers(source):
        monkeypatch.setitem(sys.modules, "helpers", module := ModuleType("helpers"))
        exec(source, vars(module))
        return hash_of(f"def player(game, rng): {call}", helpers=module)

    assert with_helpers("def best(): return 1") == with_helpers("other = 1\ndef best(): return 1")
    assert with_helpers("def best(): return 1") != with_helpers("def best(): return 2")


def test_using_our_objects_or_a_table_does_not_change_a_player():
    rules, greedy, table = tw.Rules(version=2), tw.Greedy(), pd.DataFrame({"bonus": [1.5]}, index=["Na"])
    openings = [rules.new_game(), tz.Game().play("x+33")]

    def player(game, rng):
        assert table.loc["Na", "bonus"] and game.rules == rules and openings[1].legal_moves()
        return tw.best_turn(openings[0]) if game == openings[0] else greedy(game, rng)

    before = code_hash(player)
    simulate(rules, player, games=1)
    assert code_hash(player) == before
    table.loc["Na", "bonus"] = 2
    assert code_hash(player) != before
