"""Sensor files: a lens, a shutter, noise and bit depth; or a rig of named cameras."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any

from terrella._arrays import json_of
from terrella._library import FileName, Handle, call, lib, run, struct, text
from terrella.camera import Camera, camera_from_c
from terrella.errors import InputError


def open_rig(file: FileName | None, keys: str | None) -> Handle:
    rig = Handle("trl_rig", lib.trl_rig_close)
    call(lib.trl_rig_open, struct("trl_rig_desc", file=file, text=keys), rig.cell)
    return rig


def mount(rig: Handle, index: int, own: Any) -> None:
    """Turns a trl_py_camera at the rig's pose into one of the rig's cameras."""
    frame = struct("trl_frame", camera=own.camera, lens=own.lens)
    call(lib.trl_rig_place, rig, index, frame)
    own.camera, own.lens = frame.camera, frame.lens


class Sensor:
    """What `--sensor` takes: a file, or a dict with the same keys."""

    def __init__(self, sensor: FileName | Mapping[str, Any]) -> None:
        self._rig = open_rig(None, json_of(dict(sensor))) if isinstance(sensor, Mapping) else open_rig(sensor, None)
        count = run(lib.trl_rig_count, self._rig)
        self._indices = {text(run(lib.trl_rig_camera_at, self._rig, k).name): k for k in range(count)}

    @property
    def names(self) -> list[str]:
        """Those of a rig's cameras. A sensor of one camera has none."""
        return [name for name in self._indices if name]

    def __getitem__(self, name: str) -> Sensor:
        """Gives one camera of a rig, as a sensor of its own."""
        if name not in self.names:
            raise InputError(f"the sensor has no camera {name!r}; it has {self.names}")
        part = copy.copy(self)
        part._indices = {"": self._indices[name]}
        return part

    def cameras(self, pose: Camera) -> list[Camera]:
        """Gives its cameras, when it is at a pose. What its file does not say of their lenses is that camera's."""
        return [self._camera(index, pose) for index in self._indices.values()]

    def _camera(self, index: int, pose: Camera) -> Camera:
        own = pose._one()
        mount(self._rig, index, own)
        return camera_from_c(own, pose._body)
