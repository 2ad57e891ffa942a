"""Leading a player through a good turn, one step at a time."""

from typing import NamedTuple

from gamekit import tricky_ways
from gamekit.tricky_ways.frame import SIDE_NAMES
from gamekit.tricky_ways.game import MODIFICATIONS, Game
from gamekit.tricky_ways.turn import Turn
from gamekit.widgets.tricky_ways.draft import Draft


def best_turn(game: Game) -> Turn:
    """The highest-scoring turn. It spends the joker only if that scores more."""
    counts = range(MODIFICATIONS, MODIFICATIONS + 1 + game.has_joker)
    return max((tricky_ways.best_turn(game, modifications=count) for count in counts), key=lambda turn: turn.score)


class Step(NamedTuple):
    text: str
    lit: str | None
    """The cell or goal that it concerns."""
    then: Draft | None
    """The draft once the step is taken. None if the step is the roll."""


def next_step(draft: Draft, turn: Turn, name: str) -> Step:
    """What to do next so that `draft` becomes `turn`, which is called `name`."""
    made, plan, outcome = draft.modifications, turn.modifications, draft.game.judge(turn)
    opening = f"{name} scores {outcome.score}" + " with the joker" * (len(plan) > MODIFICATIONS)
    if made != plan[: len(made)]:
        shared = next(count for count in reversed(range(len(made))) if made[:count] == plan[:count])
        text = f"{opening}, but goes another way. Press Hint again to take back what differs."
        return Step(text, None, Draft(draft.game, made[:shared]))
    opening += f". Step {len(made) + 1} of {len(plan) + 1}:"
    if made == plan:
        text = f"{opening} place the tower and roll {SIDE_NAMES[turn.side]}, into {outcome.goal}."
        return Step(f"{text} Press Hint again to see it done.", outcome.goal, None)
    step = plan[len(made)]
    text = f"{opening} {step.kind} the cube at {step.cell}"
    if step.pose and (piece := draft.board[step.cell]) and piece.pose != step.pose:
        flips = piece.pose.flipped != step.pose.flipped
        quarters = (step.pose.turns - (-piece.pose.turns if flips else piece.pose.turns)) % 4
        ways = ["flipping it"] * flips + [f"turning it {('right', 'half round', 'left')[quarters - 1]}"] * (
            quarters > 0
        )
        text += f", {' and then '.join(ways)}"
    return Step(f"{text}. Press Hint again to see it done.", step.cell, draft.then(step))
