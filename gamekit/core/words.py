"""Putting text together for a reader."""

import html


def counted(number: float, noun: str) -> str:
    """`1 block`, `2,000 games`."""
    return f"{number:,.15g} {noun}{'s' * (number != 1)}"


def escaped(text: object) -> str:
    """Any text for a notebook's HTML. Dollar signs and backslashes stand alone, so that MathJax finds no formula."""
    return html.escape(str(text)).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")
