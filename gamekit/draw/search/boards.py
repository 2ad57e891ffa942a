"""A problem's board with a search on it. Each kind of problem registers how it is painted."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Any

from matplotlib.axes import Axes

from gamekit.draw.figures import new_figure
from gamekit.draw.style import GREY, INK, ORANGE, RED, plain
from gamekit.search.problem import label
from gamekit.search.recording import Frame

PAINT = {"visited": "#C9C9C9", "frontier": "#A9D8F5", "current": ORANGE, "pruned": "#EFC9DE", "dropped": "#FFFFFF"}
"""By role. Ink reads on each, and the frontier also has a dashed or ringed outline."""
PATH = RED


@dataclass(frozen=True)
class Scene:
    """What to show on a board."""

    path: Sequence[Any] = ()
    """States. A board that can show only one state shows the last."""
    roles: Callable[[], Mapping[Any, str]] = dict
    """Gives keys of `PAINT` by state. A board that shows one state never asks, which saves hashing thousands."""
    labels: Mapping[Any, str] = field(default_factory=dict)
    actions: Sequence[Any] = ()
    """Those between the states of the path, if they are known."""

    @classmethod
    def of(cls, frame: Frame) -> Scene:
        search, step = frame.recording.search, frame.step
        path, actions = [node.state for node in frame.path], [node.action for node in frame.path[1:]]
        if search.is_game:
            return cls(path or [search.problem], actions=actions)

        def roles() -> dict[Any, str]:
            nodes = {
                "visited": frame.visited,
                "frontier": frame.frontier,
                "current": frame.path[-1:] * (not step.result),
            }
            return {node.state: role for role in nodes for node in nodes[role]}

        return cls(path, roles, actions=actions)


def board(
    problem: Any,
    ax: Axes | None = None,
    *,
    path: Sequence[Any] | None = None,
    visited: Iterable[Any] = (),
    frontier: Iterable[Any] = (),
    labels: Mapping[Any, object] | None = None,
) -> Axes:
    """Draw a problem into `ax` or a new figure, with a path and other states marked on it.

    Where a state is a whole position, as in `BuildWay`, the picture is of the path's last state.
    """
    ax = ax or new_figure(5, 3.6).add_subplot()
    roles = dict.fromkeys(visited, "visited") | dict.fromkeys(frontier, "frontier")
    words = {state: str(text) for state, text in (labels or {}).items()}
    paint(problem, ax, Scene(list(path or ()), lambda: roles, words))
    return ax


def paint(problem: Any, ax: Axes, scene: Scene) -> None:
    """A problem's own `draw(ax, state)` goes before any picture of ours."""
    ax.set_axis_off()
    if callable(own := getattr(problem, "draw", None)):
        own(ax, last_state(problem, scene))
    else:
        painter(problem, ax, scene)


def last_state(problem: Any, scene: Scene) -> Any:
    """A game is its own start."""
    return scene.path[-1] if scene.path else getattr(problem, "start", problem)


@singledispatch
def painter(problem: Any, ax: Axes, scene: Scene) -> None:
    """With no picture of its own, a problem shows the end of the path as a chain of names."""
    states = scene.path[-5:] or [last_state(problem, scene)]
    size = min(ax.bbox.height / 15, ax.bbox.width / 21) * 72 / ax.figure.dpi
    middle = (1 - len(states)) / 2
    ax.set(xlim=(-1, 1), ylim=(middle - 2.5, middle + 2.5))
    ax.plot([0, 0], [1 - len(states), 0.5 * (len(scene.path) > len(states))], color=PATH, lw=size / 4)
    for row, state in enumerate(states):
        note = f"  [{scene.labels[state]}]" if scene.labels and state in scene.labels else ""
        box = {"boxstyle": "round,pad=0.2", "fc": PAINT["dropped" if row + 1 < len(states) else "current"], "ec": GREY}
        words = plain(clipped(label(problem, state), 32 - len(note)) + note)
        ax.text(0, -row, words, size=size, color=INK, ha="center", va="center", bbox=box)
    for row, action in enumerate(scene.actions[-4:]):
        ax.text(0.05, -row - 0.5, plain(clipped(label(None, action), 18)), size=0.85 * size, color=GREY, va="center")


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
