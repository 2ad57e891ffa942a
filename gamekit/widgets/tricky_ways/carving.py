"""The toy's wooden parts, carved from the cube data. The cubes' tops are at height 0, and their bottoms at -1."""

import base64
import io
import itertools
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold, OpType
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from gamekit.draw.figures import new_figure
from gamekit.draw.marks import Points, disc, line, paint, polygon, text
from gamekit.draw.tricky_ways.geometry import CENTRE, TOWARDS, course, stretches
from gamekit.draw.tricky_ways.plan import SEAT_COLOURS
from gamekit.tricky_ways.board import Function
from gamekit.tricky_ways.cubes import Cube
from gamekit.tricky_ways.frame import GOALS
from gamekit.widgets.parts.meshes import triangles

MARBLE, BORE = 0.15, 0.175
"""The radius of a marble, and that of a groove or tunnel."""
GROOVE, TUNNEL, FRAME_TOP = -0.02, -0.5, -0.7
"""Heights."""
SPACES = 50
"""On the score track. A figure that passes the last goes round again."""

_BURNT = "#4A2C10"
_CREAM = "#FFF3DC"
_BASE = (-3.0, 5.0, -3.0, 3.0)  # the left, right, front and back of the frame and the score board together


class Shape(NamedTuple):
    """A row for each corner of each triangle, under the names that three.js gives them."""

    position: NDArray[np.float32]
    normal: NDArray[np.float32]
    uv: NDArray[np.float32]
    color: NDArray[np.float32]


def track(function: Function) -> Points:
    """Where the marble's centre runs in one function."""
    parts = stretches(function)
    return np.vstack([np.insert(points, 2, GROOVE if on_top else TUNNEL, axis=1) for points, on_top in parts])


def ribbon(way: Sequence[Function], on_top: bool) -> NDArray[np.float32]:
    """The triangles of a band that lies along the upper or the lower part of a way."""
    pieces = [np.empty((0, 6, 3))]
    for points in (points for function in way for points, level in stretches(function) if level == on_top):
        edge = np.asarray(line(points, 0.11, "").path.vertices)[:-1]
        left, right = np.split(np.insert(edge, 2, (GROOVE if on_top else TUNNEL) - 0.13, axis=1), 2)
        right = right[::-1]
        pieces.append(np.stack([left[:-1], right[:-1], left[1:], right[:-1], right[1:], left[1:]], axis=1))
    return np.concatenate(pieces).reshape(-1, 3).astype(np.float32)


def resting_place(goal: str) -> Points:
    return np.array([*(CENTRE[goal] + 0.16 * TOWARDS[goal[0].lower()]), FRAME_TOP + 0.06])


def space(number: int) -> Points:
    """The score track winds away from the players, five spaces to a row."""
    row, column = divmod(number, 5)
    return np.array([3.3 + 0.35 * (4 - column if row % 2 else column), -0.78 + 0.385 * row, FRAME_TOP])


def hand_place(seat: int, index: int) -> Points:
    return np.array([3.52 + 0.25 * index, -0.94 - 0.43 * seat, FRAME_TOP + 0.08])


def _block(size: Sequence[float], centre: Sequence[float] = (0, 0, 0), bevel: float = 0.025) -> Manifold:
    corners = np.array(list(itertools.product((-1, 1), repeat=3)))
    cuts = bevel * (1 - np.eye(3))
    return Manifold.hull_points(np.vstack([corners * (np.divide(size, 2) - cut) + centre for cut in cuts]))


def _union(parts: Iterable[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(parts), OpType.Add)


def _bore(points: Points, height: float, radius: float) -> Manifold:
    """A level tube along `points`."""
    ahead = np.gradient(points, axis=0, edge_order=2)
    aside = np.insert(ahead[:, ::-1] * (-1, 1) / np.linalg.norm(ahead, axis=1, keepdims=True), 2, 0, axis=1)
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)[:, np.newaxis]
    centres = np.insert(points, 2, height, axis=1)
    rings = [
        c + radius * (np.cos(angles) * a + np.sin(angles) * (0, 0, 1)) for c, a in zip(centres, aside, strict=True)
    ]
    if np.allclose(aside[0], aside[-1]):
        return Manifold.hull_points(np.vstack([rings[0], rings[-1]]))
    # Each piece reaches into the next, since pieces that only touch could leave a wall between them.
    return _union(Manifold.hull_points(np.vstack(rings[k : k + 4])) for k in range(0, len(rings) - 1, 2))


def _inside(cube: Cube, radius: float) -> Manifold:
    parts = [_bore(course(*ends), 0, radius) for ends in cube.tunnels]
    if cube.funnel:
        cone = Manifold.cylinder(0.5, 2.3 * radius, 0.95 * radius, 24).translate((0, 0, -0.5))
        parts += [cone, Manifold.sphere(radius, 16), _bore(course(None, cube.funnel), 0, radius)]
    return _union(parts)


def _shape(position: ArrayLike, normal: ArrayLike, uv: ArrayLike, shaded: NDArray[np.bool_]) -> Shape:
    """Hollows are stained darker, which makes them readable from any side and in any light."""
    colour = np.where(shaded[:, np.newaxis], (0.72, 0.56, 0.42), 1.0)
    return Shape(*(np.ascontiguousarray(array, dtype=np.float32) for array in (position, normal, uv, colour)))


def _by_triangle(values: NDArray[np.float32]) -> Points:
    return np.repeat(values.reshape(-1, 3, 3).mean(axis=1), 3, axis=0)


@lru_cache(maxsize=64)
def cube_shape(cube: Cube, tile: int) -> Shape:
    """The cube in pose 0, around the origin, with its wood from that tile of `cube_picture`."""
    grooves = _union(_bore(course(*ends), 0.5 + GROOVE, BORE) for ends in cube.grooves)
    position, normal = triangles(_block((0.985,) * 3) - grooves - _inside(cube, BORE))
    facing = _by_triangle(normal)
    (x, y, z), axis = position.T, np.abs(facing).argmax(axis=1)
    u, v = np.where(axis == 0, y, x) * 0.96 + 0.5, np.where(axis == 2, y, z) * 0.96 + 0.5
    carved = (facing * _by_triangle(position)).sum(axis=1) < 0.45
    return _shape(position, normal, np.column_stack([(u + tile % 4) / 4, (v + tile // 4) / 2]), carved)


@lru_cache(maxsize=64)
def core_corners(cube: Cube) -> NDArray[np.float32]:
    """The triangles of a slim cast of the cube's tunnels and funnel, for the X-ray."""
    return triangles(_inside(cube, 0.1) ^ _block((0.97,) * 3))[0]


@cache
def tower_shape() -> Shape:
    tower = _block((0.96, 0.96, 0.8), (0, 0, -0.6)) + _block((0.74, 0.74, 0.9), (0, 0, 0.15))
    tower -= _union(_bore(course(None, side), GROOVE, BORE) for side in TOWARDS)
    tower -= Manifold.cylinder(0.62, 0.14, 0.31, 24)
    position, normal = triangles(tower)
    carved = (_by_triangle(normal)[:, :2] * _by_triangle(position)[:, :2]).sum(axis=1) < -0.01
    return _shape(position, normal, position[:, [0, 2]] * 0.1 + (0.12, 0.35), carved)


@cache
def arrow_corners() -> NDArray[np.float32]:
    """The triangles of an arrow that points north."""
    head = Manifold.hull_points([(x, y, z) for x, y in ((-0.3, 0), (0.3, 0), (0, 0.36)) for z in (0, 0.08)])
    return triangles(head + _block((0.26, 0.3, 0.08), (0, -0.12, 0.04), bevel=0.005))[0]


@cache
def base_shape() -> Shape:
    """The frame with its goals, and beside it the score board with a tray for each seat's marbles."""
    thickness = FRAME_TOP + 1.15
    middle = FRAME_TOP - thickness / 2
    base = _block((5.94, 5.94, thickness), (0, 0, middle), 0.06) + _block((1.92, 5.94, thickness), (4, 0, middle), 0.06)
    hollows = [_block((3.04, 3.04, 1), (0, 0, -0.5))]
    dish, tray = Manifold.sphere(0.3, 24).scale((1, 1, 0.5)), Manifold.sphere(0.14, 12).scale((1, 1, 0.4))
    for goal in GOALS:
        ends = (CENTRE[goal] + reach * TOWARDS[goal[0].lower()] for reach in (-0.1, 0.14))
        hollows.append(Manifold.batch_hull([dish.translate((*end, FRAME_TOP)) for end in ends]))
    for seat in range(1, 5):
        hollows.append(Manifold.batch_hull([tray.translate((*hand_place(seat, k)[:2], FRAME_TOP)) for k in (0, 5)]))
    position, normal = triangles(base - _union(hollows))
    left, right, front, back = _BASE
    uv = (position[:, :2] - (left, front)) / (right - left, back - front)
    return _shape(position, normal, uv, _by_triangle(position)[:, 2] < FRAME_TOP - 0.004)


@cache
def base_picture() -> str:
    marks = [text(CENTRE[goal] + 0.69 * TOWARDS[goal[0].lower()], goal, 0.25, _CREAM, bold=True) for goal in GOALS]
    marks += [polygon([(2.25, 2.6), (2.11, 2.25), (2.25, 2.33), (2.39, 2.25)], _CREAM)]
    marks += [text((2.25, 2.05), "N", 0.27, _CREAM, bold=True)]
    for score in range(SPACES):
        marks.append(disc(space(score)[:2], 0.163, "#F0D9B0" if score % 5 else _CREAM))
        marks.append(text(space(score)[:2], str(score), 0.18, _BURNT, bold=score % 5 == 0))
    for seat, colour in enumerate(SEAT_COLOURS, start=1):
        at = hand_place(seat, 0)[:2] - (0.28, 0)
        marks += [disc(at, 0.125, colour), text(at, str(seat), 0.18, "#000000", bold=True)]
    wood, figure = _wood((1024, 1024), (150, 100, 60)), new_figure(10.24, 10.24)
    figure.set_layout_engine("none")
    paint(marks, ax := figure.add_axes((0, 0, 1, 1)), _BASE)
    ax.set_aspect("auto")
    figure.savefig(pixels := io.BytesIO(), format="rgba", transparent=True, dpi=100)
    lettering = Image.frombytes("RGBA", wood.size, pixels.getvalue())
    wood.paste(lettering, mask=lettering)
    return _address(wood)


@cache
def cube_picture() -> str:
    return _address(_wood((1024, 512), (238, 205, 152)))


def _wood(size: tuple[int, int], tint: Sequence[int]) -> Image.Image:
    """WebGL wants each side to be a power of two."""
    rng = np.random.default_rng(0)

    def noise(across: int, down: int) -> Points:
        return np.asarray(
            Image.fromarray(rng.normal(size=(down, across)).astype("f")).resize(size, Image.Resampling.BICUBIC)
        )

    rings = np.sin(np.arange(size[1])[:, np.newaxis] / 4.5 + 4 * noise(4, 12))
    grain = 0.018 * rings + 0.012 * noise(24, size[1] // 2) + 0.012 * noise(3, 20)
    return Image.fromarray(np.clip(tint * (1 + grain[..., np.newaxis] * (0.8, 1.1, 1.6)), 0, 255).astype(np.uint8))


def _address(picture: Image.Image) -> str:
    picture.save(file := io.BytesIO(), "JPEG", quality=88)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
