"""Whole figures: one step as a slide, a race, a problem, and a heuristic's counterexample."""

import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Rectangle

from gamekit.draw.figures import new_figure
from gamekit.draw.pictures import figure_of
from gamekit.draw.search import panels, tree
from gamekit.draw.search.boards import PAINT, PATH, Scene, clipped, paint
from gamekit.draw.style import BLUE, GREY, INK, plain
from gamekit.search.checker import HeuristicReport
from gamekit.search.grid import Grid
from gamekit.search.problem import DrawnProblem, format_number
from gamekit.search.racing import RaceTable
from gamekit.search.recording import Frame
from gamekit.tricky_ways.problems import BuildWay, LongestWay, Marble

_WIDTH, _HEIGHT = 1280, 720
_POINTS = 0.72
"""To a pixel."""
_MARKED = "#FBE7BD"


def _write(ax: Axes, x: float, y: float, words: str, pixels: float, **style: Any) -> None:
    ax.text(x, y, plain(words), **{"size": pixels * _POINTS, "color": INK, "va": "center_baseline", **style})


def _canvas(slide: Figure, box: tuple[float, ...], units: tuple[float, float] | None = None) -> Axes:
    """Bare axes at `box`: left, top, width and height in pixels. With `units`, y runs down, as in a browser."""
    left, top, width, height = box
    ax = slide.add_axes((left / _WIDTH, 1 - (top + height) / _HEIGHT, width / _WIDTH, height / _HEIGHT))
    ax.set_axis_off()
    if units:
        ax.set(xlim=(0, units[0]), ylim=(units[1], 0))
    return ax


@figure_of.register
def slide(frame: Frame) -> Figure:
    """All that the stepper shows, in 1280 by 720 pixels."""
    sheet = new_figure(_WIDTH / 100, _HEIGHT / 100)
    sheet.set_layout_engine("none")
    page = _canvas(sheet, (0, 0, _WIDTH, _HEIGHT), (_WIDTH, _HEIGHT))
    search = frame.recording.search
    counters = "    ".join(f"{name} {count}" for name, count in frame.counters.items())
    _write(page, 24, 26, f"{search.title}, step {frame.index:,}", 24, weight="bold")
    _write(page, _WIDTH - 24, 26, counters, 21, ha="right")
    _write(page, 24, 76, textwrap.fill(frame.why, 100, max_lines=2, placeholder=" …"), 23, va="center")
    paint(search.problem, _canvas(sheet, (24, 112, 500, 320)), Scene.of(frame))
    layout = tree.tree(frame)
    _write(page, 556, 122, layout.title, 17, color=GREY)
    _tree(_canvas(sheet, (556, 134, 700, 308), (tree.WIDTH, tree.HEIGHT)), layout, 700 / tree.WIDTH)
    _table(page, panels.table(frame))
    heading, names = panels.visited(frame)
    _write(page, 24, 672, heading, 17, color=GREY)
    _write(page, 24, 696, clipped(names, 44), 18)
    for row, (text, current) in enumerate(panels.code(frame)):
        y = 460 + 21.6 * row
        if current:
            page.add_patch(Rectangle((478, y - 11), 786, 21.6, color=_MARKED, lw=0))
            page.add_patch(Rectangle((478, y - 11), 5, 21.6, color=PAINT["current"], lw=0))
        _write(page, 490, y, text, 17, family="DejaVu Sans Mono")
    return sheet


def _tree(ax: Axes, layout: tree.Tree, scale: float) -> None:
    for points, on_path in layout.links:
        ax.plot(*zip(*points, strict=True), color=PATH if on_path else GREY, lw=3 if on_path else 1, zorder=0)
    for x, y, width, name, number, role in layout.boxes:
        edge: dict[str, Any] = {"ec": BLUE, "ls": "--", "lw": 1.3} if role == "frontier" else {"ec": GREY, "lw": 0.7}
        corner, ink = (x, y - tree.BOX_HEIGHT / 2), GREY if role == "dropped" else INK
        ax.add_patch(
            FancyBboxPatch(corner, width, tree.BOX_HEIGHT, "round,pad=0,rounding_size=5", fc=PAINT[role], **edge)
        )
        _write(ax, x + 4, y, name, 0.93 * tree.FONT * scale, color=ink)
        _write(ax, x + width - 4, y, number, 0.93 * tree.FONT * scale, color=ink, ha="right", weight="bold")
        if role in ("pruned", "dropped"):
            ax.plot([x + width - 1] * 2, [y - 11, y + 11], color=INK, lw=3)
    for x, y, words in layout.hints:
        _write(ax, x, y, words, 0.8 * tree.FONT * scale, color=GREY)


def _table(page: Axes, table: panels.Table) -> None:
    more = f" (+{table.more:,} more)" if table.more else ""
    _write(page, 24, 460, table.title + more, 17, color=GREY)
    for row, (name, *numbers) in enumerate([table.headings, *table.rows]):
        y, weight = 487 + 25 * row, "normal" if row else "bold"
        if row and table.fresh[row - 1]:
            page.add_patch(Rectangle((20, y - 12), 436, 24, color=PAINT["frontier"], lw=0))
        _write(page, 24, y, clipped(name, 20), 19, weight=weight)
        for column, number in enumerate(reversed(numbers)):
            _write(page, 450 - 72 * column, y, number, 19, ha="right", weight=weight)


@figure_of.register
def _race(race: RaceTable) -> Figure:
    count = len(race.recordings)
    sheet = new_figure(9, 3.7) if count == 2 else new_figure(11, 3.3) if count == 3 else new_figure(9, 6.8)
    axes = sheet.subplots(1 + (count == 4), 2 + (count == 3), squeeze=False).flat
    headings, *rows = race.rows()
    for ax, recording, row in zip(axes, race.recordings.values(), rows, strict=True):
        paint(recording.search.problem, ax, Scene.of(recording[-1]))
        ax.set_title(plain(f"{clipped(row[0], 34)}\n{headings[1]}: {row[1]}, {headings[-1]}: {row[-1]}"), color=INK)
    return sheet


@figure_of.register
def _problem(problem: DrawnProblem) -> Figure:
    wide = isinstance(problem, Grid) and problem.width > 2 * problem.height
    sheet = new_figure(6.4, 2.6) if wide else new_figure(5.4, 3.8)
    paint(problem, sheet.add_subplot(), Scene())
    return sheet


@figure_of.register
def _report(report: HeuristicReport) -> Figure:
    problem, fault = report.problem, report.overestimate or report.inconsistency
    scope, admissible, consistent = report.findings()
    if fault is None:
        sheet = new_figure(7.5, 1.1)
        sheet.text(0.02, 0.5, f"{scope}\n{admissible}\n{consistent}", size=11, va="center", color=INK, linespacing=1.6)
        return sheet
    sheet = new_figure(8.4, 4.9)
    verdicts = [admissible, consistent] if report.overestimate else [consistent, admissible]
    headline = verdicts[0].split(", but ", 1) if len(verdicts[0]) > 72 else [verdicts[0]]
    sheet.suptitle(
        plain(",\nbut ".join(textwrap.fill(part, 72) for part in headline)), size=13, weight="bold", color=INK
    )
    sheet.supxlabel(plain("\n".join(textwrap.fill(line, 100) for line in (verdicts[1], scope))), size=11, color=INK)
    labels = {state: f"h={format_number(h)}" for state, h in zip(fault.path, fault.estimates, strict=True)}
    if hasattr(problem, "draw") or isinstance(problem, BuildWay | LongestWay | Marble):  # one state to a picture
        places = sorted({0, min(1, len(fault.actions)), len(fault.actions)})
        for ax, place in zip(sheet.subplots(1, len(places), squeeze=False).flat, places, strict=True):
            paint(problem, ax, Scene(fault.path[: place + 1]))
            moves = f"after {fault.actions[0]}" if place == 1 else f"after {place} moves" if place else "here"
            ax.set_title(plain(f"{clipped(moves, 30)}: {labels[fault.path[place]]}"), color=INK)
    else:
        paint(
            problem, sheet.add_subplot(), Scene(fault.path, lambda: {fault.path[0]: "current"}, labels, fault.actions)
        )
    return sheet
