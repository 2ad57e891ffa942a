"""What the stepper's panels hold at one step. The live widget and the exported slides both show just this."""

from typing import NamedTuple

from gamekit.search.listing import listing
from gamekit.search.nodes import Node
from gamekit.search.problem import format_number
from gamekit.search.recording import Frame

TABLE_ROWS = 6
CODE_LINES = 12
_NAMES = 200


class Table(NamedTuple):
    title: str
    headings: tuple[str, ...]
    rows: list[tuple[str, ...]]
    fresh: list[bool]
    """For each row, whether this step added or changed it."""
    more: int


class CodeLine(NamedTuple):
    text: str
    current: bool


def table(frame: Frame) -> Table:
    """The head of the frontier. A game tree has none, and lists the first moves, the best first."""
    search = frame.recording.search
    if search.is_game:
        nodes = sorted(frame.children(frame.recording.steps[0].node), key=lambda node: _merit(frame, node))
        shown = nodes[:TABLE_ROWS]
        heading = "wins/visits" if nodes and "visits" in frame.recording[-1].notes(nodes[0]) else "value"
        rows: list[tuple[str, ...]] = [(search.name(node), worth(frame, node)) for node in shown]
        fresh = [node in frame.path for node in shown]
        return Table("First moves, the best first", ("move", heading), rows, fresh, len(nodes) - len(shown))
    shown = frame.frontier[:TABLE_ROWS]
    rows = [("← " * node.backward + search.name(node), *map(format_number, (node.g, node.h, node.f))) for node in shown]
    fresh = [node in frame.step.added for node in shown]
    return Table(f"Frontier, {search.order}", ("state", "g", "h", "f"), rows, fresh, len(frame.frontier) - len(shown))


def _merit(frame: Frame, node: Node) -> tuple[float, ...]:
    notes = frame.notes(node)
    if "visits" in notes:
        return -notes["visits"], -notes["wins"]
    return -next(iter(notes.values()), -2), "value" not in notes


def worth(frame: Frame, node: Node) -> str:
    """What is known of a node in a game tree, in a few characters."""
    notes = {name: format_number(value) for name, value in frame.notes(node).items()}
    if "visits" in notes:
        return f"{notes['wins']}/{notes['visits']}"
    return "".join({"at least": "≥", "at most": "≤", "value": ""}[name] + value for name, value in notes.items())


def visited(frame: Frame) -> tuple[str, str]:
    """A heading and a line of names: the visited states, or in a game tree the line of play."""
    search = frame.recording.search
    if search.is_game:
        return "Line of play", " → ".join(map(search.name, frame.path[1:])) or "no move yet"
    names = [search.name(node).replace(" ", "\N{NO-BREAK SPACE}") for node in frame.visited[: -_NAMES - 1 : -1]]
    return "Visited, newest first", " · ".join(names + ["…"] * (len(frame.visited) > _NAMES)) or "none yet"


def code(frame: Frame) -> list[CodeLine]:
    """As much of the algorithm as fits, around the lines that took this step."""
    source = listing(frame.recording.search.function)
    work = source.work(frame.step.line)
    lines = [CodeLine(text[4:], number in work) for number, text in source.lines.items() if number >= source.body]
    marked = [place for place, line in enumerate(lines) if line.current]
    # The window rests on the end of the main loop while it can, so that the text seldom moves.
    last_yield = max(place for place, line in enumerate(lines) if "yield" in line.text)
    first = max(0, min(last_yield + 1 - CODE_LINES, marked[0]), marked[-1] + 1 - CODE_LINES)
    return lines[first : first + CODE_LINES]
