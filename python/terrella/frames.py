"""Places, positions, local frames, and the transforms of instances."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from terrella._arrays import Floats, Records, column, dtype_of, one_row, rows, together
from terrella._library import lib, run
from terrella._scene import Scene
from terrella.errors import InputError

TRANSFORM = dtype_of("trl_transform")


def quaternions(name: str, values: ArrayLike) -> Floats:
    rotations = rows(name, values, 4)
    if not rotations.any(axis=-1).all():
        raise InputError(f"{name} has a quaternion that is zero")
    return rotations


def transforms(position: ArrayLike, rotation: ArrayLike = (1, 0, 0, 0), scale: ArrayLike = 1) -> Records:
    """Makes the transforms of instances from poses, as a physics engine has them.

    A rotation is a quaternion w, x, y, z from the model's axes (X right, Y ahead, Z up) to the world's.
    The result's fields "position" and "axes" may be changed in place, which is the quickest way to move many.
    """
    shape, arrays = together(
        position=rows("position", position, 3), rotation=quaternions("rotation", rotation), scale=column("scale", scale)
    )
    made = np.empty(shape, TRANSFORM)
    run(lib.trl_py_pose_models, made.size, *arrays, made)
    return made


class LocalFrame:
    """Cartesian axes that point east, north and up at their origin. `World.local_frame` makes one.

    Attributes:
        origin: a position.
        axes: east, north and up in the world's axes, as rows.
        rotation: the same as a quaternion w, x, y, z.
    """

    def __init__(self, origin: Floats, axes: Floats, rotation: Floats) -> None:
        self.origin = origin
        self.axes = axes
        self.rotation = rotation

    def to_world(self, local: ArrayLike) -> Floats:
        return np.asarray(rows("local", local, 3) @ self.axes + self.origin)

    def to_local(self, positions: ArrayLike) -> Floats:
        return np.asarray((rows("positions", positions, 3) - self.origin) @ self.axes.T)

    def rotation_to_world(self, local: ArrayLike) -> Floats:
        """Turns quaternions that lead to these axes into ones that lead to the world's."""
        w, x, y, z = self.rotation
        product = np.array([[w, x, y, z], [-x, w, z, -y], [-y, -z, w, x], [-z, y, -x, w]])
        return np.asarray(quaternions("local", local) @ product)


class Frames(Scene):
    def positions(self, at: ArrayLike) -> Floats:
        """From places with heights over the body, (..., 3), to positions."""
        places = self._places("at", at, 3)
        positions = np.empty_like(places)
        run(lib.trl_py_positions, self._body, places.size // 3, places, positions)
        return positions

    def places(self, positions: ArrayLike) -> Floats:
        """The inverse of `positions`."""
        given = rows("positions", positions, 3)
        places = np.empty_like(given)
        run(lib.trl_py_places, self._body, given.size // 3, given, places)
        return places

    def directions(self, at: ArrayLike, look: ArrayLike) -> Floats:
        """Gives the unit vectors in the world's axes for a heading and a pitch at each place."""
        shape, arrays = together(at=self._places("at", at, 2, 3)[..., :2].copy(), look=rows("look", look, 2))
        directions = np.empty((*shape, 3))
        run(lib.trl_py_directions, self._body, directions.size // 3, *arrays, directions)
        return directions

    def local_frame(self, at: ArrayLike) -> LocalFrame:
        """Its origin is at a place and a height over the body; or with no height, on the ground or the sea."""
        place = one_row("at", self._places("at", at, 2, 3), 3)
        height = place[2] if np.shape(at) == (3,) else self._heights(place, sea=True)
        frame = run(lib.trl_local_frame_at, self._body, place, float(height))
        axes = np.array([list(axis) for axis in frame.axes])
        return LocalFrame(np.array(list(frame.origin)), axes, np.array(list(frame.rotation)))

    def transforms(
        self,
        *,
        at: ArrayLike | None = None,
        above: ArrayLike | None = None,
        heading: ArrayLike = 0,
        pitch: ArrayLike = 0,
        roll: ArrayLike = 0,
        scale: ArrayLike = 1,
    ) -> Records:
        """Makes the transforms of instances from places, each with a height over the body (`at`), or over
        the ground or the sea (`above`). They turn as an aircraft does: by heading, nose up, and right side down.
        """
        shape, (places, *angles, scales) = together(
            places=self._at_or_above(at, above),
            heading=column("heading", heading),
            pitch=column("pitch", pitch),
            roll=column("roll", roll),
            scale=column("scale", scale),
        )
        made = np.empty(shape, TRANSFORM)
        run(lib.trl_py_place_models, self._body, made.size, places, np.concatenate(angles, -1), scales, made)
        return made
