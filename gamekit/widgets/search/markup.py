"""The stepper's panels as HTML, which stays sharp at any size and follows the notebook's theme."""

from collections.abc import Iterable, Sequence
from html import escape

from gamekit.core.words import escaped
from gamekit.draw.search import panels, tree
from gamekit.search.recording import Frame


def heading(text: str) -> str:
    return f'<div class="gs-heading">{escaped(text)}</div>'


def table(rows: Sequence[Sequence[str]], fresh: Iterable[bool] = ()) -> str:
    """The first row holds the headings."""
    marked = {number for number, mark in enumerate(fresh, start=1) if mark}
    lines = []
    for number, row in enumerate(rows):
        tag = "td" if number else "th"
        cells = "".join(f'<{tag} title="{escape(cell)}">{escaped(cell)}</{tag}>' for cell in row)
        lines.append(f'<tr class="{"gs-fresh" * (number in marked)}">{cells}</tr>')
    return f'<table class="gs-table">{"".join(lines)}</table>'


def counters(frame: Frame) -> str:
    return "".join(
        f'<span class="gs-counter"><i class="gs-{name.split()[0]}"></i>{name} <b>{count}</b></span>'
        for name, count in frame.counters.items()
    )


def sentence(frame: Frame) -> str:
    return (
        f'<div class="gs-top"><b>{escaped(frame.recording.search.title)}</b>{counters(frame)}</div>'
        f'<div class="gk-note gs-why" role="status"><span>{escaped(frame.why)}</span></div>'
    )


def search_tree(frame: Frame) -> str:
    layout, shapes = tree.tree(frame), []
    for points, on_path in layout.links:
        corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        shapes.append(f'<polyline class="{"gs-path" * on_path}" points="{corners}"/>')
    for x, y, width, name, number, role in layout.boxes:
        stop = f'<path d="M{width - 1:.1f} -11v22"/>' * (role in ("pruned", "dropped"))
        shapes.append(
            f'<g class="gs-{role}" transform="translate({x:.1f} {y:.1f})"><title>{role}</title>'
            f'<rect y="{-tree.BOX_HEIGHT / 2}" width="{width:.1f}" height="{tree.BOX_HEIGHT}" rx="5"/>{stop}'
            f'<text x="4">{escape(name)}</text><text class="gs-number" x="{width - 4:.1f}">{number}</text></g>'
        )
    shapes += [f'<text class="gs-hint" x="{x:.1f}" y="{y:.1f}">{words}</text>' for x, y, words in layout.hints]
    # MathJax leaves alone what stands in <code>, and an SVG text cannot hold the spans of `escaped`.
    svg = f'<svg viewBox="0 0 {tree.WIDTH} {tree.HEIGHT}" font-size="{tree.FONT}">{"".join(shapes)}</svg>'
    return f"{heading(layout.title)}<code>{svg}</code>"


def lists_and_code(frame: Frame) -> str:
    waiting, (title, names) = panels.table(frame), panels.visited(frame)
    more = f" (+{waiting.more:,} more)" if waiting.more else ""
    code = "".join(f'<div class="{"gs-line" * now}">{escaped(text)}</div>' for text, now in panels.code(frame))
    return (
        f'<div class="gs-lists"><div class="gs-waiting">{heading(waiting.title + more)}'
        f"{table([waiting.headings, *waiting.rows], waiting.fresh)}</div>"
        f'{heading(title)}<div class="gs-names">{escaped(names)}</div></div><div class="gs-code">{code}</div>'
    )
