"""Making cameras, by the same rules as the command's flags."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from terrella._arrays import Floats, json_of, one_row, rows, together
from terrella._library import call, ffi, lib, run
from terrella.camera import CAMERA, Camera, camera_from_c
from terrella.errors import InputError
from terrella.frames import Frames, quaternions
from terrella.sensor import mount, open_rig

BELOW_HORIZON = 10
"""With no `look`, a camera aims this many degrees below the horizon."""
GLOBE_DIP = 45
"""Once the horizon dips by more than this, it aims at the globe's centre instead."""


@functools.lru_cache
def _with_lens(keys: str) -> Camera:
    """A sensor file has the same keys, so its reader checks them."""
    own = ffi.new("trl_py_camera *", {"camera": {"rotation": [1, 0, 0, 0]}})
    lib.trl_camera_lens(ffi.addressof(own, "camera"), 1, 1, 45)
    mount(open_rig("the camera", keys), 0, own)
    return camera_from_c(own, None)


def _refuse_several(**arguments: object) -> None:
    given = [name for name, value in arguments.items() if value is not None]
    if len(given) > 1:
        raise InputError(f"give a camera {given[0]} or {given[1]}, not both")


class Cameras(Frames):
    def camera(
        self,
        *,
        at: ArrayLike | None = None,
        above: ArrayLike | None = None,
        position: ArrayLike | None = None,
        pose: ArrayLike | None = None,
        ortho: ArrayLike | None = None,
        look: ArrayLike | None = None,
        look_at: ArrayLike | None = None,
        size: ArrayLike | None = None,
        fov: float | None = None,
        intrinsics: ArrayLike | None = None,
        distortion: ArrayLike | None = None,
        fisheye: ArrayLike | None = None,
        panorama: bool = False,
    ) -> Camera:
        """Makes a camera, or from arrays with one more axis a list of them that share a lens.

        Where it is, by one of these; with none, the scene chooses:
            at: a place and a height over the body.
            above: a place and a height over the ground or the sea.
            position: in the world's axes.
            pose: a position, and a quaternion w, x, y, z from the camera's axes to the world's.
            ortho: a place and a width in metres; it looks straight down, with parallel rays.

        Which way it looks:
            look: a heading, a pitch, and perhaps a roll.
            look_at: a place, and perhaps a height over the body; else on the ground.

        Its lens:
            size: a width and a height in pixels; (1280, 720).
            fov: the vertical angle; 45, and for a fisheye 180. Or `intrinsics`: fx, fy, cx and cy.
            distortion, fisheye: OpenCV's coefficients. Or `panorama`: 360 by 180 degrees.
        """
        _refuse_several(at=at, above=above, position=position, pose=pose, ortho=ortho)
        _refuse_several(look=look, look_at=look_at, pose=pose, ortho=ortho)
        _refuse_several(ortho=ortho, fov=fov, intrinsics=intrinsics)
        if fov is None and intrinsics is None and not panorama:
            fov = 45 if fisheye is None else 180
        if size is None:
            size = (2048, 1024) if panorama else (1280, 720)
        keys = {"size": size, "fov": fov, "intrinsics": intrinsics, "distortion": distortion, "fisheye": fisheye}
        lens = _with_lens(json_of(keys | {"panorama": panorama}))

        if ortho is not None:
            return self._overhead(lens, one_row("ortho", ortho, 3))
        if pose is not None:
            return self._posed(lens, rows("pose", pose, 7))
        if position is not None:
            places = self.places(position)
        elif at is not None or above is not None:
            places = self._at_or_above(at, above)
        elif look is not None or look_at is not None:
            places = self._chosen(lens).at
        else:
            return self._chosen(lens)
        if look_at is not None:
            return self._aimed(lens, places, look_at)
        if look is None:
            heights = places[..., 2] if above is None else rows("above", above, 3)[..., 2]
            look = np.stack([np.zeros_like(heights), self._default_pitch(heights) * (not panorama)], -1)
        return Camera(self._placed(lens, places, rows("look", look, 2, 3)), self._body)

    def _default_pitch(self, heights: Floats) -> Floats:
        radius = self._body.radius
        dip = np.arccos(radius / (radius + np.maximum(heights, 0))) / (np.pi / 180) if radius else 0 * heights
        return np.where(dip > GLOBE_DIP, -90, -dip - BELOW_HORIZON)

    def _placed(self, lens: Camera, places: Floats, angles: Floats) -> Any:
        shape, arrays = together(places=places, look=angles)
        records = np.full(shape, lens._records, CAMERA)
        run(lib.trl_py_place_cameras, self._body, records.size, *arrays, records)
        return records

    def _aimed(self, lens: Camera, places: Floats, look_at: ArrayLike) -> Camera:
        targets = self._places("look_at", look_at, 2, 3)
        if np.shape(look_at)[-1] == 2:
            targets[..., 2] = self._heights(targets, sea=True)
        _, (places, targets) = together(places=places, look_at=targets)
        records = self._placed(lens, places, np.zeros(3))
        run(lib.trl_py_aim_cameras, self._body, records.size, self.positions(targets), records)
        return Camera(records, self._body)

    def _posed(self, lens: Camera, poses: Floats) -> Camera:
        records: Any = np.full(poses.shape[:-1], lens._records, CAMERA)
        records["camera"]["position"] = poses[..., :3]
        records["camera"]["rotation"] = quaternions("pose", poses[..., 3:])
        records["at"] = self.places(poses[..., :3])[..., :2]
        return Camera(records, self._body)

    def _chosen(self, lens: Camera) -> Camera:
        own = lens._one()
        with self._lock:
            call(
                lib.trl_scene_place_camera_with_lens,
                self._held(),
                ffi.addressof(own, "lens"),
                ffi.addressof(own, "camera"),
            )
        lib.trl_place_from_position(self._body, own.camera.position, own.at)
        return camera_from_c(own, self._body)

    def _overhead(self, lens: Camera, ortho: Floats) -> Camera:
        own = lens._one()
        if own.lens.kind != lib.TRL_LENS_PINHOLE:
            raise InputError("ortho has parallel rays, so it takes no other lens")
        own.lens.kind = lib.TRL_LENS_ORTHOGRAPHIC
        own.at = list(ortho[:2])
        with self._lock:
            call(lib.trl_scene_place_overhead, self._held(), own.at, ortho[2], ffi.addressof(own, "camera"))
        return camera_from_c(own, self._body)
