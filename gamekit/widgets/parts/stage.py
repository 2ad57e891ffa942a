"""A pythreejs scene with its camera and lights, which can be turned and clicked, and whose objects can glide.

pythreejs wraps an old three.js (r97). Buffers must be float32 or uint32, and positions plain tuples. It shares eight
WebGL contexts among all scenes of a page: a ninth turns the oldest into a still picture until the mouse enters it.
"""

import math
import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

import ipywidgets
import numpy as np
import pythreejs as three
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.transform import Rotation, Slerp

from gamekit.widgets.parts.pacer import Beat

Point: TypeAlias = tuple[float, float, float]


class Stage:
    """Make it inside `View._owning`, and show its `box`. The picture has `size` pixels, and scales to fit that box."""

    def __init__(
        self,
        *,
        size: tuple[int, int],
        eye: Point,
        target: Point = (0, 0, 0),
        up: Point = (0, 0, 1),
        fov: float = 30,
        sun: Point | None = None,
    ) -> None:
        """`eye` and `sun` are measured from `target`. A sun casts shadows; without one, light comes from the viewer."""
        self._eye, self.target = eye, target
        self._actions: dict[three.Object3D, Callable[[Point], object]] = {}
        self._dragged_at = -math.inf
        self.camera = three.PerspectiveCamera(fov=fov, aspect=size[0] / size[1], up=up, near=1, far=200)
        # Zooming is off, since it would swallow the wheel of someone who is scrolling through the notebook.
        self.orbit = three.OrbitControls(self.camera, enableZoom=False, enablePan=False)
        self.reset_view()
        self._targets = three.Group()
        self._picker = three.Picker(self._targets)
        self.camera.add(_light((0.3, 0.5, 1), 0.3 if sun else 0.55))
        # Under Voilà and after a reload, the orbit turns the camera to the origin, whatever its own target is.
        # So the world is moved instead.
        self._world = three.Group(children=[self._targets], position=tuple(-part for part in target))
        ambient = three.AmbientLight(intensity=0.55)
        self.scene = three.Scene(children=[self.camera, self._world, ambient], background=None)
        if sun:
            self.scene.add(_light(sun, 0.3, shadows=True))
        self.renderer = three.Renderer(
            self.scene,
            self.camera,
            [self.orbit, self._picker],
            width=size[0],
            height=size[1],
            antialias=True,
            alpha=True,  # so that the page's theme shows through
            clearOpacity=0,
        )
        self.renderer.shadowMap.enabled = sun is not None
        self.box = ipywidgets.Box([self.renderer], _dom_classes=["gk-stage"])
        self.camera.observe(self._on_camera, "position")
        self._picker.observe(self._on_pick, "distance")

    def add(self, *objects: three.Object3D) -> None:
        """Add scenery. Clicks pass through it."""
        self._world.add(objects)

    def add_target(self, target: three.Object3D, on_click: Callable[[Point], object]) -> None:
        """Add a mesh or group that can be clicked while it is visible. An invisible *material* still takes clicks."""
        self._targets.add(target)
        self._actions |= dict.fromkeys((target, *target.children), on_click)

    def reset_view(self) -> None:
        self.look_from(self._eye)

    def look_from(self, eye: Point) -> None:
        facing, _ = Rotation.align_vectors([eye, self.camera.up], [(0, 0, 1), (0, 1, 0)], weights=[np.inf, 1])
        place(self.camera, eye, facing)
        self._dragged_at = -math.inf

    def _on_camera(self, change: Any) -> None:
        # A hand that slips a little still means a click.
        if math.dist(change.old, change.new) > 0.05 * math.hypot(*change.new):
            self._dragged_at = time.monotonic()

    def _on_pick(self, change: Any) -> None:
        if change.new is None:
            return
        self._picker.distance = None  # or a second click on the same spot would change nothing, and be lost
        ends_a_drag = time.monotonic() - self._dragged_at < 0.25
        self._dragged_at = -math.inf
        if not ends_a_drag and self._picker.object in self._actions:
            self._actions[self._picker.object](tuple(np.add(self._picker.point, self.target).tolist()))


def _light(position: Point, intensity: float, *, shadows: bool = False) -> three.Group:
    """A light that shines from `position` towards its parent's origin."""
    # Left out, the target and the shadow would be made by the browser, as widgets that nobody closes.
    reach = three.OrthographicCamera(-5, 5, 5, -5, near=1, far=30)
    shadow = three.DirectionalLightShadow(camera=reach, mapSize=(1024, 1024), bias=-0.002, radius=2)
    target = three.Object3D()
    light = three.DirectionalLight(
        position=position, intensity=intensity, castShadow=shadows, target=target, shadow=shadow
    )
    return three.Group(children=[light, target])


def place(thing: three.Object3D, position: ArrayLike, rotation: Rotation | None = None) -> None:
    with thing.hold_sync():
        thing.position = tuple(np.round(np.asarray(position, dtype=float), 4).tolist())
        if rotation is not None:
            thing.quaternion = tuple(rotation.as_quat().tolist())


def along(path: NDArray[np.float64], share: float) -> list[float]:
    """The point that lies that share of the way along a path."""
    reached = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))])
    return [float(np.interp(share * reached[-1], reached, axis)) for axis in path.T]


def glide(
    thing: three.Object3D,
    path: Sequence[Sequence[float]],
    seconds: float,
    *,
    rotation: Rotation | None = None,
    eased: bool = True,
) -> Beat:
    """Move from the present place through the points of `path`, and turn to `rotation` on the way.

    The kernel sends each frame. pythreejs's own animations need new widgets each time, never stop redrawing,
    and put the object back when they are stopped.
    """

    @cache  # asked at the first frame, so that glides can be lined up in advance
    def route() -> tuple[NDArray[np.float64], Slerp | None]:
        ends = None if rotation is None else Rotation.from_quat([thing.quaternion, rotation.as_quat()])
        return np.array([thing.position, *path], dtype=float), None if ends is None else Slerp([0, 1], ends)

    def draw(share: float) -> None:
        points, turning = route()
        share = share * share * (3 - 2 * share) if eased else share
        place(thing, along(points, share), turning(min(share, 1)) if turning else None)

    return Beat(seconds, draw)
