"""The look that all pictures share."""

# Okabe and Ito's colours, which colour-blind readers can tell apart. Pair each with a marker, a dash or a label.
BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, RED, YELLOW = "#56B4E9", "#D55E00", "#F0E442"
INK, GREY, PALE, WHITE = "#222222", "#6B6B6B", "#E8E8E8", "#FFFFFF"


def plain(text: object) -> str:
    """A user's text for matplotlib, which would take what stands between dollar signs for a formula."""
    return str(text).replace("$", r"\$")
