"""The colours that the pictures and the live cube share."""

from gamekit.draw.style import INK, WHITE

PAINT = {"white": "#FBFAF4", "black": "#2B2D33"}
ON_PAINT = {"white": INK, "black": WHITE}
"""The colour of what is written on a block."""
SIDE_PAINT = (PAINT["white"], PAINT["black"], "#C8372D")
"""The sides across x, y and z."""
WALL_PAINT = ("#EDF1F4", "#AEB4BC", "#F2C9C3")
"""The same sides, as they look behind the blocks."""
