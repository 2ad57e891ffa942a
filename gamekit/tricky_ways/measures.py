"""What a study reports of Tricky Ways, besides scores and wins."""

from functools import partial

import numpy as np

from gamekit.core.measures import MAX_TURNS, Array, Measure, Turns, ratio

_HABITS = "Without penalties, the mix of slides, rotations and jumps mostly shows the solver's habits."


def _modification_mix(turns: Turns) -> dict[str, Array]:
    counts = {kind: turns.totals[kind] for kind in ("slides", "rotations", "jumps")}
    modifications = sum(counts.values())
    return {kind: ratio(count, modifications) for kind, count in counts.items()}


def _joker_turn_bonus(turns: Turns) -> Array:
    with_joker, jokers = (turns.tables["points"] * turns.tables["joker"]).sum(axis=0), turns.totals["joker"]
    return ratio(with_joker, jokers) - ratio(turns.totals["points"] - with_joker, turns.lengths - jokers)


def _points_by_turn(turns: Turns) -> dict[int, Array]:
    rows = zip(turns.played, turns.tables["points"][:MAX_TURNS], strict=False)
    return {turn: np.where(played, points, np.nan) for turn, (played, points) in enumerate(rows, start=1)}


def _mean_by_goal(turns: Turns, values: Array) -> dict[str, Array]:
    goals, numbers, games = turns.columns["goal"], turns.columns["game"], len(turns.lengths)
    cells = goals.codes.astype(np.int64) * games + (numbers - numbers[0])
    uses, totals = (
        np.bincount(cells, weights, len(goals.categories) * games).reshape(-1, games) for weights in (None, values)
    )
    return dict(zip(goals.categories, ratio(totals, uses), strict=True))


def _goal_order(turns: Turns) -> dict[str, Array]:
    """Every goal is used once a round. What differs is how early."""
    ply, rounds = turns.columns["ply"], turns.columns["round"]
    starts = np.flatnonzero((ply == 1) | (rounds != np.roll(rounds, 1)))
    return _mean_by_goal(turns, ply + 1 - np.repeat(ply[starts], np.diff(starts, append=len(ply))))


def _goal_points(turns: Turns) -> dict[str, Array]:
    return _mean_by_goal(turns, turns.columns["points"])


_share = partial(Measure, floor=0, ceiling=1)

# A study averages each column of the turns by itself, so the measures "per turn" need only their units.
MEASURES = {
    "points per turn": Measure(unit="points"),
    "penalty per turn": Measure(unit="points", floor=0),
    "time cost per turn": Measure(unit="points", floor=0),
    "score per turn": Measure(unit="points"),
    "seconds per turn": Measure(unit="seconds", floor=0),
    "slides per turn": Measure(unit="slides", floor=0, note=_HABITS),
    "rotations per turn": Measure(unit="rotations", floor=0, note=_HABITS),
    "jumps per turn": Measure(unit="jumps", floor=0, note=_HABITS),
    "modification mix": _share(of_turns=_modification_mix, unit="of modifications", note=_HABITS),
    "stalled per turn": _share(unit="of turns"),
    "joker per turn": _share(unit="of turns"),
    "joker turn bonus": Measure(
        of_turns=_joker_turn_bonus,
        unit="points",
        note="The joker turn bonus is not the joker's worth, since players choose when to spend it. For its worth, "
        "seat a player that never spends it against one that does, and read the score lead.",
    ),
    "points by turn": Measure(of_turns=_points_by_turn, unit="points"),
    "goal order": Measure(of_turns=_goal_order, unit="turn of the round", floor=1),
    "goal points": Measure(of_turns=_goal_points, unit="points"),
}
