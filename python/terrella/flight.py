"""A camera's path, from a table or a GPX or KML track, as `terrella fly` reads it."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from terrella._arrays import Floats, one_row
from terrella._library import FileName, Handle, call, lib, run, struct
from terrella.camera import Camera, camera_from_c, joined
from terrella.placing import Cameras


class Flight:
    """`lens` is the keywords of `World.camera` that make a lens. The scene's movers share the path's dates.

    The camera follows a track from `chase` metres behind and above it, at a `speed` in metres a second, over a
    `duration`, or in `real_time`.
    """

    def __init__(
        self,
        world: Cameras,
        path: FileName,
        *,
        fps: float = 30,
        chase: ArrayLike | None = None,
        speed: float | None = None,
        duration: float | None = None,
        real_time: bool = False,
        **lens: Any,
    ) -> None:
        self._world = world
        self._lens = world.camera(pose=(0, 0, 0, 1, 0, 0, 0), **lens)
        self._path = Handle("trl_path", lib.trl_path_close, needs=world._held())
        desc = struct(
            "trl_path_desc",
            host=lib.trl_py_host(),
            file=path,
            fps=fps,
            chase=None if chase is None else one_row("chase", chase, 2),
            speed=speed,
            duration=duration,
            real_time=real_time,
        )
        world._ask(lib.trl_path_open, desc, self._path.cell)
        with world._lock:
            world._flight_path = self._path
        self.times: Floats = (
            run(lib.trl_path_time, self._path, 0) + np.arange(run(lib.trl_path_frames, self._path)) / fps
        )
        """Of its frames, in seconds. Rows with no times are 1 / fps apart."""

    def at(self, time: float) -> Camera:
        """Gives the camera at any time. Past either end, the motion there goes on."""
        frame = struct("trl_frame")
        with self._world._lock:
            call(lib.trl_path_at, self._path, float(time), frame)
        own = self._lens._one()
        own.camera.position, own.camera.rotation, own.sun = frame.camera.position, frame.camera.rotation, frame.sun
        lib.trl_place_from_position(self._world._body, own.camera.position, own.at)
        return camera_from_c(own, self._world._body)

    def cameras(self) -> Camera:
        """Gives those of all its frames."""
        return joined([self.at(time) for time in self.times])
