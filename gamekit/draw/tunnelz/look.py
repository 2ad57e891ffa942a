"""What the pictures and the live cube share: their colours, and a bare canvas."""

from matplotlib.axes import Axes

from gamekit.draw.figures import new_figure
from gamekit.draw.style import INK

PAINT = {"white": "#FBFAF4", "black": "#2B2D33"}
ON_PAINT = {"white": INK, "black": "#FFFFFF"}
"""The colour of what is written on a block."""
SIDE_PAINT = (PAINT["white"], PAINT["black"], "#C8372D")
"""The sides across x, y and z."""
WALL_PAINT = ("#EDF1F4", "#AEB4BC", "#F2C9C3")
"""The same sides, as they look behind the blocks."""
EMPTY, GRID = "#D9E2E8", "#A9B6BF"


def canvas(ax: Axes | None, xs: tuple[float, float], ys: tuple[float, float], inches: float) -> tuple[Axes, float]:
    """`ax`, or a new figure that is `inches` wide, bare and with square units.

    With it comes about how many points one unit measures, so that text and lines suit a slide and a thumbnail alike.
    """
    width, height = xs[1] - xs[0], ys[1] - ys[0]
    if ax is None:
        ax = new_figure(inches, inches * height / width + 0.3).add_subplot()
    ax.set(xlim=xs, ylim=ys, aspect="equal")
    ax.set_axis_off()
    return ax, min(ax.bbox.width / width, ax.bbox.height / height) * 72 / ax.figure.dpi
