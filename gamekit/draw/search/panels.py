"""What the stepper's panels hold at one step. The live widget and the exported slides both show just this."""

from typing import NamedTuple

from gamekit.search.listing import listing
from gamekit.search.nodes import Node
from gamekit.search.problem import format_number
from gamekit.search.racing import RaceTable
from gamekit.search.recording import Frame

TABLE_ROWS, CODE_LINES, _NAMES = 6, 12, 200


class Table(NamedTuple):
    title: str
    rows: list[tuple[str, ...]]
    """The headings first."""
    marked: list[bool]
    """For each row under them, whether it stands out, as one does that this step added."""


def table(frame: Frame) -> Table:
    """The head of the frontier. A game tree has none, and lists the first moves, the best first."""
    search, rows = frame.recording.search, list[tuple[str, ...]]()
    if search.is_game:
        nodes = sorted(frame.children(frame.recording.steps[0].node), key=lambda node: _merit(frame, node))
        tallied = nodes and "visits" in frame.recording[-1].notes(nodes[0])
        title, headings, fresh = (
            "First moves, the best first",
            ["move", "wins/visits" if tallied else "value"],
            frame.path,
        )
        rows += [(search.name(node), worth(frame, node)) for node in nodes[:TABLE_ROWS]]
    else:
        nodes, fresh = frame.frontier, list(frame.step.added)
        title, headings = f"Frontier, {search.order}", ["state", "g", "h", "f"]
        for node in nodes[:TABLE_ROWS]:
            name = f"← {search.name(node)}" if node.backward else search.name(node)
            rows.append((name, *map(format_number, (node.g, node.h, node.f))))
    title += f" (+{len(nodes) - TABLE_ROWS:,} more)" if len(nodes) > TABLE_ROWS else ""
    return Table(title, [tuple(headings), *rows], [node in fresh for node in nodes[:TABLE_ROWS]])


def standings(race: RaceTable, expanded: int) -> tuple[list[Frame], Table]:
    """Where each search of a race is after so many nodes. Its result is hidden, and its row unmarked, until it ends."""
    frames, (headings, *finals) = [recording.after(expanded) for recording in race.recordings.values()], race.rows()
    over, unknown = [frame.step.result is not None for frame in frames], ["…"] * (len(headings) - 2)
    rows = [row if ended else (row[0], f"{expanded:,}", *unknown) for row, ended in zip(finals, over, strict=True)]
    return frames, Table("", [headings, *rows], over)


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
    return "Visited, newest first", " · ".join([*names, "…"] if len(frame.visited) > _NAMES else names) or "none yet"


def code(frame: Frame) -> list[tuple[str, bool]]:
    """As much of the algorithm as fits, around the lines that took this step, which are marked."""
    source = listing(frame.recording.search.function)
    work = source.work(frame.step.line)
    lines = [(text[4:], number in work) for number, text in source.lines.items() if number >= source.body]
    marked = [place for place, (_, current) in enumerate(lines) if current]
    # The window rests on the end of the main loop while it can, so that the text seldom moves.
    last_yield = max(place for place, (text, _) in enumerate(lines) if "yield" in text)
    first = max(0, min(last_yield + 1 - CODE_LINES, marked[0]), marked[-1] + 1 - CODE_LINES)
    return lines[first : first + CODE_LINES]
