"""Solve two-seat Version 1 of Tricky Ways from every start, and keep the compact results in data/solved."""

import argparse
import json
import time
from itertools import product
from pathlib import Path
from typing import Any, cast

import numpy as np

from gamekit import simulate
from gamekit import tricky_ways as tw
from gamekit.tricky_ways.fast.backwards import Solver
from gamekit.tricky_ways.frame import GOALS

ROOT = Path(__file__).resolve().parent.parent
KNOWN = ROOT / "tests" / "vectors" / "solved-v1.json"
VARIANTS = {"plain": False, "penalties": True}
JOKERS = [(first, second) for first, second in product(range(4), repeat=2)]
GAMES, SEED, BOARDS = 1000, 1, 24


def solved(penalties: bool) -> dict[str, Any]:
    rules, every_goal = tw.Rules(seats=2, penalties=penalties, start="random"), frozenset(GOALS)
    played = {name: simulate(rules, player, games=GAMES, seed=SEED) for name, player in tw.PANEL.items()}
    games = {name: [cast(tw.Game, result.replay(number)) for number in range(GAMES)] for name, result in played.items()}
    gains = {name: np.zeros((GAMES, len(GOALS) + 1)) for name in games}  # by game and by the turns played
    known = [case for case in json.loads(KNOWN.read_text())["positions"] if case["penalties"] == penalties]

    solver = Solver(tw.Game(tw.Rules(seats=2, penalties=penalties)), JOKERS)
    for level in solver.levels():
        for name, number in product(games, range(GAMES)):
            game = games[name][number].at(len(GOALS) - level)
            reds = (game.marbles[0][1], game.marbles[1][1])
            gains[name][number, -1 - level] = solver.gain(game.board, every_goal - game.filled, reds)
        for case in (case for case in known if len(case["filled"]) == len(GOALS) - level):
            board, free = tw.Board.parse(case["board"]), every_goal - set(case["filled"])
            by_seat = [[solver.gain(board, free, (first, second)) for second in range(3)] for first in range(3)]
            case["margins"] = np.transpose(by_seat).tolist() if level % 2 else by_seat

    starts = []
    for jokers in JOKERS:
        margins, counts = np.unique(solver.gains(every_goal, jokers), return_counts=True)
        starts += [[*jokers, *pair] for pair in zip(margins.tolist(), counts.tolist(), strict=True)]
    boards = [tw.Game().board, *(game.at(0).board for game in games["greedy"][:BOARDS])]
    losses = []
    for name, gain in gains.items():
        lost = gain[:, :-1] - (played[name].turns["score"].to_numpy().reshape(GAMES, -1) - gain[:, 1:])
        if lost.min() < 0:
            raise AssertionError(f"A turn of {name} does better than perfect play.")
        for when, loss in [*zip(range(len(GOALS), 0, -1), lost.T, strict=True), ("all", lost.mean(axis=1))]:
            losses.append([name, when, GAMES, round(loss.mean(), 4), round(loss.std(ddof=1), 4)])
    return {
        "starts": {"columns": ["jokers_1", "jokers_2", "margin", "patterns"], "rows": starts},
        "boards": {
            "columns": ["board", "margin"],
            "rows": [[str(board), solver.gain(board, every_goal, (2, 2))] for board in boards],
        },
        "losses": {"columns": ["player", "free_goals", "games", "mean", "deviation"], "rows": losses},
        "known": {"columns": list(known[0]), "rows": [list(case.values()) for case in known]},
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py solve", description=__doc__)
    parser.add_argument("variant", nargs="?", choices=VARIANTS, help="default: both")
    chosen = parser.parse_args().variant
    for variant in [chosen] if chosen else VARIANTS:
        began, tables = time.monotonic(), solved(VARIANTS[variant])
        lines = ['"format": 1', f'"command": "python run.py solve {variant}"']
        for name, table in tables.items():
            rows = ",\n".join(map(json.dumps, table["rows"]))
            lines.append(f'"{name}": {{"columns": {json.dumps(table["columns"])}, "rows": [\n{rows}\n]}}')
        path = ROOT / "data" / "solved" / f"tricky-ways-{variant}.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8", newline="\n")
        print(f"{path.name}: {time.monotonic() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main()
