"""A tournament's result as a spreadsheet and a web page."""

import base64
from html import escape

import matplotlib.style

from gamekit.draw import chart_parts as parts
from gamekit.draw.figures import new_figure, png
from gamekit.draw.report import spreadsheet
from gamekit.draw.standings import ratings
from gamekit.study import TournamentResult


def texts(table: TournamentResult, name: str) -> dict[str, str]:
    """The text of each file, by its name."""
    with matplotlib.style.context("default"):  # the page is white
        figure = new_figure(parts.SIZE[0], parts.height_for(len(table.standings)))
        ratings(table, ax=figure.subplots())
        chart = base64.b64encode(png(figure)).decode()
    page = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{escape(name)}</title>
<body style="max-width: 900px; margin: 2em auto; padding: 0 1em; font: 16px/1.5 system-ui, sans-serif">
<h1>{escape(name)}</h1>
{table._repr_html_()}
<img src="data:image/png;base64,{chart}" alt="The ratings and intervals of the table" style="max-width: 100%">
<p>Simulated players are models, not people. Where a rulebook is silent, the rules, pieces and starting positions are a
reconstruction.</p>
</body></html>
"""
    return {"standings.csv": spreadsheet(table.standings.round(6)), "standings.html": page}
