"""Pictures of Tunnelz: the cube, its five layers, and the mouths on its six sides."""

from matplotlib.figure import Figure

from gamekit.draw.figures import new_figure
from gamekit.draw.pictures import figure_of
from gamekit.draw.style import INK
from gamekit.draw.tunnelz.flat import layers, sides
from gamekit.draw.tunnelz.solid import cube
from gamekit.tunnelz import Game

__all__ = ["cube", "layers", "sides"]


@figure_of.register
def _game(game: Game) -> Figure:
    figure = new_figure(10, 2.9)
    left, right = figure.subplots(1, 2, width_ratios=(1, 2.5))
    cube(game, left, path=game.winning_path)
    layers(game, right, path=game.winning_path).set_title(game.status, color=INK)
    return figure
