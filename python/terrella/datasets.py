"""Labels and poses, in the files that other programs read."""

from __future__ import annotations

import json
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terrella._arrays import numbers
from terrella._library import FileName, Handle, call, ffi, lib, struct
from terrella.camera import Camera, joined
from terrella.errors import InputError
from terrella.picture import Picture
from terrella.world import World


def _without_small_instances(ids: NDArray[np.uint32], min_area: float) -> NDArray[np.uint32]:
    """Gives a copy in which they are sky."""
    is_prop = ids[..., 0] >= lib.TRL_ID_FIRST_LAYER
    layer, low, high = ids[is_prop].T.astype(np.uint64)
    # Numbering the ids leaves room for the layer in one 64-bit key, which sorts far faster than rows do.
    _, number = np.unique(high << 32 | low, return_inverse=True)
    _, instance, areas = np.unique(number.astype(np.uint64) << 32 | layer, return_inverse=True, return_counts=True)
    kept = ids.copy()
    kept[is_prop, 0] = np.where(areas[instance] >= min_area, layer, lib.TRL_ID_SKY)
    return kept


class Boxes:
    """A COCO data set: a box and a mask for each instance that its pictures show, in layers that have a class.

    Args:
        min_area: an instance is left out of any picture in which its mask has fewer pixels than this.
    """

    def __init__(self, world: World, *, min_area: float = 0) -> None:
        if not min_area >= 0:
            raise InputError(f"min_area is {min_area}; it must be 0 or more")
        self._min_area = min_area
        self._boxes = Handle("trl_boxes", lib.trl_boxes_destroy, needs=world._held())
        self._lock = threading.Lock()
        self._count = 0
        world._ask(lib.trl_boxes_create, lib.trl_py_host(), self._boxes.cell)

    def add(self, picture: Picture, name: str) -> int:
        """Adds the picture of one camera, which has ids, under its file's name. Gives its id, counted from 0."""
        ids = np.ascontiguousarray(picture.ids, np.uint32)
        if ids.ndim != 3 or ids.shape[2] != 3:
            raise InputError("add one camera's picture at a time, such as picture[0]")
        if self._min_area > 1:
            ids = _without_small_instances(ids, self._min_area)
        with self._lock:
            image = struct("trl_boxes_image", id=self._count, name=name, width=ids.shape[1], height=len(ids), ids=ids)
            call(lib.trl_boxes_add, self._boxes, image)
            self._count += 1
            return self._count - 1

    def _text(self) -> bytes:
        text, size = ffi.new("const char **"), ffi.new("size_t *")
        with self._lock:
            call(lib.trl_boxes_text, self._boxes, text, size)
            return bytes(ffi.unpack(text[0], size[0]))

    def coco(self) -> dict[str, Any]:
        """Gives what `save` would write."""
        return dict(json.loads(self._text()))

    def save(self, file: FileName) -> None:
        text = self._text()
        call(lib.trl_write_file, file, text, len(text))


def write_poses(
    file: FileName,
    cameras: Camera | Sequence[Camera],
    *,
    times: ArrayLike | None = None,
    names: Sequence[str] | None = None,
) -> None:
    """Writes cameras as a TUM trajectory (.tum), with `times`; or into a folder as a COLMAP model, with `names`.

    By default the times are 0, 1, 2 and so on, and the images' names 00000.png and so on.
    """
    every = joined([cameras] if isinstance(cameras, Camera) else cameras)
    seconds = np.arange(len(every)) if times is None else numbers("times", times)
    images = [f"{k:05d}.png" for k in range(len(every))] if names is None else names
    if seconds.shape != (len(every),) or len(images) != len(every):
        raise InputError(f"there are {len(every)} cameras, so give as many times and names")
    poses = Handle("trl_poses", lambda left: lib.trl_poses_close(left, False, ffi.NULL))
    call(lib.trl_poses_open, file, lib.trl_py_host(), poses.cell)
    for camera, time, name in zip(every, seconds, images, strict=True):
        own = camera._one()
        call(
            lib.trl_poses_add,
            poses,
            struct("trl_pose_image", camera=own.camera, lens=own.lens, time=float(time), name=name),
        )
    call(lib.trl_poses_close, poses.take(), True)
