"""Point and spot lights that a program places and moves."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from terrella._arrays import Records, column, dtype_of, rows, together
from terrella._colours import linear_colours
from terrella._library import ffi, lib
from terrella._scene import Scene
from terrella.errors import InputError
from terrella.props import checked_transforms

LIGHT = dtype_of("trl_light")

FULL_SHARE_OF_CONE = 0.7
"""As in a scene file, a spot light fades over the rest of its cone."""


class Lights:
    """A group of lights, which are set together. It stays whether or not this object is kept."""

    def __init__(self, world: Scene, number: int) -> None:
        self._world = world
        self._number = number

    def set(
        self,
        positions: ArrayLike,
        candela: ArrayLike,
        *,
        colours: ArrayLike = (255, 255, 255),
        directions: ArrayLike = (0, 0, 0),
        cone: ArrayLike = 30,
        spill: ArrayLike = 0,
        range: ArrayLike = 0,
        radius: ArrayLike = 0.1,
        on: Records | None = None,
    ) -> None:
        """Replaces them all. Each argument but `on` is one for all, or one for each light.

        Args:
            colours: "#rrggbb", or sRGB from 0 to 255. Only their hue counts.
            directions: of spot lights; zeros for a point light.
            cone, spill: the degrees from a spot's axis to its edge, and the share of its light that is left outside.
            range: its light fades out by this distance; 0 for where it would be 0.1 lux.
            radius: of the lamp itself.
            on: the transforms that `Movers.set` takes. Each then carries all of the lights, whose positions and
                directions are in its model's axes: X right, Y ahead and Z up.
        """
        given = {
            "position": rows("positions", positions, 3),
            "direction": rows("directions", directions, 3),
            "candela": column("candela", candela),
            "cone": column("cone", cone),
            "spill": column("spill", spill),
            "range": column("range", range),
            "radius": column("radius", radius),
        }
        if ((given["cone"] <= 0) | (given["cone"] > 180)).any():
            raise InputError("cone must be above 0, and at most 180 degrees")
        shape, arrays = together(**given)
        lights = np.zeros(shape, LIGHT).reshape(-1)
        for name, array in zip(given, arrays, strict=True):
            field = lights["outer" if name == "cone" else name]
            field[:] = array.reshape(field.shape)
        lights["inner"] = lights["outer"] * FULL_SHARE_OF_CONE
        lights["colour"] = linear_colours("colours", colours, len(lights))
        if on is None:
            self._world._change(lib.trl_world_set_lights, self._number, len(lights), lights)
        else:
            carriers = checked_transforms(on)
            self._world._change(lib.trl_world_carry_lights, self._number, len(lights), lights, len(carriers), carriers)

    def clear(self) -> None:
        self._world._change(lib.trl_world_set_lights, self._number, 0, None)


class LightGroups(Scene):
    def add_lights(self, *, only_at_night: bool = False) -> Lights:
        """Adds an empty group. Keep lights that move apart from those that do not."""
        number = ffi.new("trl_light_group *")
        self._change(lib.trl_world_add_light_group, lib.TRL_LIGHTS_ONLY_AT_NIGHT if only_at_night else 0, number)
        return Lights(self, number[0])
