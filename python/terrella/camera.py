"""Cameras, as OpenCV defines them: X right, Y down, Z ahead, and the first pixel's centre at (0, 0)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from terrella._arrays import Floats, Records, dtype_of, rows, together
from terrella._library import ffi, lib, run
from terrella.errors import InputError

CAMERA = dtype_of("trl_py_camera")


def _rotate(rotations: Floats, vectors: Floats) -> Floats:
    """By quaternions w, x, y, z of any length."""
    unit = rotations / np.linalg.norm(rotations, axis=-1, keepdims=True)
    cross = np.cross(unit[..., 1:], vectors)
    return np.asarray(vectors + 2 * (unit[..., :1] * cross + np.cross(unit[..., 1:], cross)))


def _turn(rotations: Floats, axis: tuple[int, int, int], degrees: Floats) -> Floats:
    """Turns quaternions about one of their own axes."""
    w, xyz = rotations[..., :1], rotations[..., 1:]
    half_turn = np.concatenate([-(xyz * axis).sum(-1, keepdims=True), w * axis + np.cross(xyz, axis)], -1)
    angles = np.radians(degrees)[..., np.newaxis] / 2
    return np.asarray(np.cos(angles) * rotations + np.sin(angles) * half_turn)


class Camera:
    """A pose and a lens, or a list of them. `World.camera` makes one, and it never changes."""

    def __init__(self, records: Records, body: Any) -> None:
        if records.ndim > 1:
            raise InputError(f"these are cameras of the shape {records.shape}; give one, or one list")
        self._records: Any = np.array(records, CAMERA, order="C")
        self._records.flags.writeable = False
        self._body = body

    def __len__(self) -> int:
        return len(self._records)

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, index: int | slice) -> Camera:
        return Camera(np.asarray(self._records[index]), self._body)

    def __iter__(self) -> Iterator[Camera]:
        return (self[k] for k in range(len(self)))

    def __repr__(self) -> str:
        if self._records.ndim:
            return f"<terrella.Camera: a list of {len(self)}>"
        return f"<terrella.Camera at={self.at.round(6).tolist()} look={self.look.round(2).tolist()} size={self.size}>"

    @property
    def position(self) -> Floats:
        """In the world's axes."""
        return np.array(self._records["camera"]["position"])

    @property
    def rotation(self) -> Floats:
        """The quaternion w, x, y, z from its axes to the world's. `extrinsics` gives the inverse, as a matrix."""
        return np.array(self._records["camera"]["rotation"])

    @property
    def at(self) -> Floats:
        """Its place, and its height over the body."""
        places = np.empty((*self._records.shape, 3))
        run(lib.trl_py_places, self._body, self._records.size, self.position, places)
        return places

    @property
    def look(self) -> Floats:
        """Its heading, pitch and roll."""
        angles = np.empty((*self._records.shape, 3))
        run(lib.trl_py_camera_angles, self._body, self._records.size, self._records, angles)
        return angles

    @property
    def intrinsics(self) -> Floats:
        """fx, fy, cx and cy, in pixels."""
        return np.stack([self._records["camera"][name] for name in ("fx", "fy", "cx", "cy")], -1)

    @property
    def matrix(self) -> Floats:
        """OpenCV's camera matrix K, 3 by 3. A panoramic or an orthographic lens has none."""
        self._need_opencv_lens()
        fx, fy, cx, cy = np.moveaxis(self.intrinsics, -1, 0)
        zero, one = np.zeros_like(fx), np.ones_like(fx)
        return np.stack([fx, zero, cx, zero, fy, cy, zero, zero, one], -1).reshape(*self._records.shape, 3, 3)

    @property
    def distortion(self) -> Floats:
        """OpenCV's coefficients k1, k2, p1, p2, k3, k4, k5 and k6; or for a fisheye, cv2.fisheye's k1 to k4."""
        self._need_opencv_lens()
        lens = self._records["lens"]
        is_fisheye = lens["kind"] == lib.TRL_LENS_FISHEYE
        if is_fisheye.any() and not is_fisheye.all():
            raise InputError("only some of these cameras are fisheyes, so ask each for its distortion")
        return np.array(lens["coefficients"][..., : 4 if is_fisheye.any() else 8])

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height, which the cameras of a list must share."""
        widths, heights = self._records["camera"]["width"], self._records["camera"]["height"]
        if not widths.size:
            raise InputError("the list has no cameras")
        size = int(widths.flat[0]), int(heights.flat[0])
        if (widths != size[0]).any() or (heights != size[1]).any():
            raise InputError("the cameras of a list must have one size, since their pictures make one array")
        return size

    def extrinsics(self, source: Camera | None = None) -> tuple[Floats, Floats]:
        """Gives OpenCV's R and t: a position p is R @ p + t in this camera's axes. R is 3 by 3, and t is 3 long.

        With a `source`, p is in that camera's axes, so `right.extrinsics(left)` is a stereo pair's R and T.
        """
        axes = self._axes()
        if source is None:
            return axes, -np.einsum("...ij,...j->...i", axes, self.position)
        other = joined(source)
        _, (own, others) = together(cameras=self.position, source=other.position)
        return axes @ other._axes().swapaxes(-1, -2), np.einsum("...ij,...j->...i", axes, others - own)

    def project(self, positions: ArrayLike) -> tuple[Floats, Floats]:
        """Gives the pixels and the depths of positions. A pixel is NaN where the lens has none."""
        given = rows("positions", positions, 3)
        pixels, depths = np.empty((*given.shape[:-1], 2)), np.empty(given.shape[:-1])
        own = self._one()
        run(
            lib.trl_lens_project,
            ffi.addressof(own, "lens"),
            ffi.addressof(own, "camera"),
            depths.size,
            given,
            pixels,
            depths,
        )
        return pixels, depths

    def unproject(self, depth: ArrayLike, pixels: ArrayLike | None = None) -> Floats:
        """Gives the positions that pixels see at their depths; with no `pixels`, all those of a picture."""
        given = np.asarray(depth, np.float64)
        if pixels is None:
            pixels = np.stack(np.meshgrid(*map(np.arange, self.size)), -1)
        shape, arrays = together(pixels=rows("pixels", pixels, 2), depth=np.ascontiguousarray(given[..., np.newaxis]))
        positions = np.empty((*shape, 3))
        own = self._one()
        count = positions.size // 3
        run(lib.trl_lens_unproject, ffi.addressof(own, "lens"), ffi.addressof(own, "camera"), count, *arrays, positions)
        return positions

    def moved(self, *, offset: ArrayLike = (0, 0, 0), turn: ArrayLike = (0, 0)) -> Camera:
        """Gives this camera moved and then turned in its own axes, as a sensor's keys of the same names mount one.

        Args:
            offset: metres right, down and ahead.
            turn: degrees right and up, and perhaps a roll.
        """
        shape, (positions, offsets, angles) = together(
            cameras=self.position, offset=rows("offset", offset, 3), turn=rows("turn", turn, 2, 3)
        )
        records: Any = np.full(shape, self._records, CAMERA)
        rotations = records["camera"]["rotation"]
        records["camera"]["position"] = positions + _rotate(rotations, offsets)
        for k, axis in enumerate([(0, 1, 0), (1, 0, 0), (0, 0, 1)]):
            rotations = _turn(rotations, axis, angles[..., k])
        records["camera"]["rotation"] = rotations
        # At a pole the longitude says which way north is, so a camera that only turns keeps its own.
        places = Camera(records, self._body).at[..., :2]
        records["at"] = np.where(offsets.any(-1, keepdims=True), places, records["at"])
        return Camera(records, self._body)

    def toward(self, other: Camera, share: float) -> Camera:
        """Gives this camera moved and turned by a share of the way to another, which may be past either end."""
        if self._records.ndim or other._records.ndim:
            raise InputError("this takes one camera, not a list")
        start, end = (q / np.linalg.norm(q) for q in (self.rotation, other.rotation))
        end = end if start @ end >= 0 else -end
        angle = 2 * np.arcsin(np.linalg.norm(end - start) / 2)
        weights = np.array([1 - share, share])
        weights *= np.sinc(weights * angle / np.pi) / np.sinc(angle / np.pi)
        records = self._records.copy()
        records["camera"]["position"] += share * (other.position - self.position)
        records["camera"]["rotation"] = weights @ [start, end]
        return Camera(records, self._body)

    def _axes(self) -> Floats:
        """Right, down and ahead in the world's axes, as rows."""
        return _rotate(self.rotation[..., np.newaxis, :], np.eye(3))

    def _need_opencv_lens(self) -> None:
        if np.isin(self._records["lens"]["kind"], [lib.TRL_LENS_PANORAMA, lib.TRL_LENS_ORTHOGRAPHIC]).any():
            raise InputError("OpenCV has no model of a panoramic or an orthographic lens; use project and unproject")

    def _one(self) -> Any:
        """A copy of it, as a trl_py_camera."""
        if self._records.ndim:
            raise InputError("this takes one camera, not a list")
        own = ffi.new("trl_py_camera *")
        ffi.memmove(own, self._records.tobytes(), CAMERA.itemsize)
        return own


def camera_from_c(own: Any, body: Any) -> Camera:
    return Camera(np.frombuffer(ffi.buffer(own), CAMERA).reshape(()), body)


def joined(cameras: Camera | Sequence[Camera]) -> Camera:
    """Makes one Camera of a Python list of them."""
    if isinstance(cameras, Camera):
        return cameras
    if not isinstance(cameras, Sequence) or not cameras or not all(isinstance(each, Camera) for each in cameras):
        raise InputError("give a camera from World.camera, or a list of at least one")
    return Camera(np.frombuffer(b"".join(each._records.tobytes() for each in cameras), CAMERA), cameras[0]._body)
