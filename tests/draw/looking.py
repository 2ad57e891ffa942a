"""Reading what a picture shows."""

import io

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from pypdf import PdfReader

from gamekit.draw.scene import BASELINE, Text


def pixels(figure):
    figure.canvas.draw()
    return np.asarray(figure.canvas.buffer_rgba())[..., :3].astype(int)


def where_coloured(ax, points, colour):
    picture, wanted = pixels(ax.figure)[::-1], np.multiply(to_rgb(colour), 255)
    places = ax.transData.transform(points).astype(int)
    return [point for point, (x, y) in zip(points, places, strict=True) if np.abs(picture[y, x] - wanted).max() < 3]


def words_in(scene):
    return [shape.words for shape, *_ in scene.placed(scene.box) if isinstance(shape, Text)]


def words_in_pdf(figure):
    figure.savefig(file := io.BytesIO(), format="pdf")
    return PdfReader(file).pages[0].extract_text()


def extent(text):
    """The box round the ink of some text, measured in the real font."""
    font = FontProperties(family="DejaVu Sans", weight="bold" if text.bold else "normal")
    box = TextPath((0, 0), text.words, size=100, prop=font).get_extents().transformed(Affine2D().scale(text.size / 100))
    start = box.x1 * {"left": 0, "centre": 0.5, "right": 1}[text.align]
    return box.translated(text.at[0] - start, text.at[1] - BASELINE * text.size)
