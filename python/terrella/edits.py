"""Edits change the ground, alike in pictures and queries, and clear scatter from it."""

from __future__ import annotations

from typing import Any, Literal

from numpy.typing import ArrayLike

from terrella._arrays import numbers, rows
from terrella._colours import srgb_bytes
from terrella._library import ffi, lib, struct
from terrella._scene import Scene
from terrella.errors import InputError

_ACTIONS = {
    "flatten": lib.TRL_EDIT_FLATTEN,
    "raise": lib.TRL_EDIT_RAISE,
    "hole": lib.TRL_EDIT_HOLE,
    "paint": lib.TRL_EDIT_PAINT,
}


class Edit:
    """It stays until it is removed, whether or not this object is kept."""

    def __init__(self, world: Scene, handle: Any) -> None:
        self._world = world
        self._handle = handle

    def remove(self) -> None:
        self._world._change(lib.trl_world_remove_edit, self._handle[0])


class Edits(Scene):
    def add_edit(
        self,
        action: Literal["flatten", "raise", "hole", "paint"],
        *,
        circle: ArrayLike | None = None,
        polygon: ArrayLike | None = None,
        path: ArrayLike | None = None,
        radius: float = 0,
        height: ArrayLike = 0,
        blend: float = 0,
        colour: ArrayLike | None = None,
        keep_scatter: bool = False,
    ) -> Edit:
        """Sets the ground to `height`, adds that to it, cuts it away, or only paints it.

        It acts within `radius` of one place (`circle`), of a `polygon`, or of a `path`, which may have a
        height for each point. `blend` is the width of the ramp outside that. `colour` is "#rrggbb" or sRGB
        from 0 to 255, and may end with an opacity.
        """
        shapes = {lib.TRL_EDIT_CIRCLE: circle, lib.TRL_EDIT_POLYGON: polygon, lib.TRL_EDIT_PATH: path}
        given = {shape: places for shape, places in shapes.items() if places is not None}
        if len(given) != 1:
            raise InputError("give one of circle, polygon and path")
        if action not in _ACTIONS:
            raise InputError(f"the action is {action!r}; it must be flatten, raise, hole or paint")
        shape, places = given.popitem()
        points = rows("the edit's shape", places, 2).reshape(-1, 2)
        heights = numbers("height", height)
        if heights.shape not in ((), (len(points),) if path is not None else ()):
            raise InputError("height must be one number, or for a path one for each point")
        desc = struct(
            "trl_edit_desc",
            action=_ACTIONS[action],
            shape=shape,
            points=points,
            point_count=len(points),
            radius=radius,
            height=None if heights.ndim else float(heights),
            heights=heights if heights.ndim else None,
            blend=blend,
            colour=None if colour is None else srgb_bytes("colour", colour, 1, has_opacity=True)[0].tolist(),
            keep_scatter=keep_scatter,
        )
        handle = ffi.new("trl_edit *")
        self._change(lib.trl_world_add_edit, desc, handle)
        return Edit(self, handle)
