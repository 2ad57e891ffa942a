"""Leading a player through a good turn, one step at a time."""

from typing import NamedTuple

from gamekit import tricky_ways
from gamekit.tricky_ways.frame import SIDE_NAMES
from gamekit.tricky_ways.game import Game
from gamekit.tricky_ways.turn import Turn
from gamekit.widgets.tricky_ways.draft import Draft


def best_turn(game: Game) -> Turn:
    """The highest-scoring turn. It spends the joker only if that scores more."""
    usual = game.rules.modifications
    counts = (usual, usual + 1) if game.has_joker else (usual,)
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
    opening = f"{name} scores {outcome.score}"
    opening += " with the joker" if len(plan) > draft.game.rules.modifications else ""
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
        turning = ("", "turning it right", "turning it half round", "turning it left")[quarters]
        text += ", " + " and then ".join(filter(None, ("flipping it" if flips else "", turning)))
    return Step(f"{text}. Press Hint again to see it done.", step.cell, draft.then(step))
