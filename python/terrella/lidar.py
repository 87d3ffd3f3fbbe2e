"""A lidar, and the labelled points that it gives."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terrella._arrays import Floats, Records, dtype_of, one_row, rows
from terrella._library import FileName, Handle, call, ffi, lib, run, struct
from terrella._scene import Scene, WorldUser
from terrella.camera import Camera, joined
from terrella.errors import DeviceError, InputError
from terrella.queries import filter_of
from terrella.renderer import device_desc
from terrella.world import World

_POINT = dtype_of("trl_lidar_point")


class Scan:
    """One sweep. Its arrays have the shape (beams, columns), or for a list of directions (1, directions).

    Attributes:
        range: metres from the lidar to each point; NaN where nothing came back.
        position: each point in the world's axes, with a last axis of 3. It is measured from where the lidar was
            when the ray left, so it needs no deskewing. `local` has the points in the lidar's axes.
        intensity: the surface's albedo times the cosine of the angle of incidence.
        classes: keys of `World.classes`.
        layer, id: of the prop that was hit. Elsewhere the layer is `terrella.NO_LAYER`, though a building has an id.
        time: seconds into the sweep.
    """

    def __init__(self, world: Scene, points: Records, directions: Floats, time: float) -> None:
        self._world = world
        self._points = points
        self._directions = directions
        self._time = time
        fields: Any = points
        self.range: Floats = fields["range"]
        self.position: Floats = fields["position"]
        self.intensity: NDArray[np.float32] = fields["intensity"]
        self.classes: NDArray[np.uint16] = fields["class_number"]
        self.layer: NDArray[np.uint32] = fields["layer"]
        self.id: NDArray[np.uint64] = fields["id"]
        self.time: NDArray[np.float32] = fields["time"]

    @property
    def hit(self) -> NDArray[np.bool_]:
        """Whether each ray came back."""
        return ~np.isnan(self.range)

    @property
    def local(self) -> Floats:
        """The points as the lidar reports them: in its own axes, a camera's, and bent by any motion."""
        return self._directions * self.range[..., np.newaxis]

    def __repr__(self) -> str:
        return f"<terrella.Scan {self.range.shape} with {self.hit.sum()} returns>"

    def save(self, file: FileName) -> None:
        """Writes its returns as .ply, .las or .csv, as the command does.

        They are in world coordinates only. For the lidar's own axes, save `scan.local[scan.hit]` with NumPy.
        """
        scene = self._world._held()
        cloud = Handle("trl_point_cloud", lambda left: lib.trl_point_cloud_close(left, False, ffi.NULL), needs=scene)
        call(lib.trl_point_cloud_open, scene, file, cloud.cell)
        call(lib.trl_point_cloud_add, cloud, self._points.size, self._points, self._time)
        call(lib.trl_point_cloud_close, cloud.take(), True)


class Lidar(WorldUser):
    """Column 0 looks ahead, and the columns turn clockwise. It traces on the GPU where there is one.

    Args:
        beams, columns, elevations: a spinning pattern; by default 32 by 1024, from -25 to 15 degrees.
        directions: in place of those, an azimuth and an elevation for each ray, in the order that they are fired.
        noise: the standard deviation of a range. `drop_out`: the share of returns that are lost.
        layers: the only layers of props that it hits. `water`: whether it stops at the sea.
        gpu: its place in `terrella.gpus()`. `cpu`: traces on the CPU though there is a GPU.

    Attributes:
        directions: the unit vector of each ray in the lidar's axes: X right, Y down and Z ahead.
        on_gpu: whether it has a GPU to trace on.
    """

    def __init__(
        self,
        world: World,
        *,
        beams: int | None = None,
        columns: int | None = None,
        elevations: ArrayLike | None = None,
        directions: ArrayLike | None = None,
        range: float = 200,
        noise: float = 0,
        drop_out: float = 0,
        noise_seed: int = 0,
        layers: Iterable[SupportsIndex] | None = None,
        water: bool = False,
        gpu: int | None = None,
        cpu: bool = False,
        validate: bool = False,
    ) -> None:
        if 0 in (beams, columns, range):
            raise InputError("a lidar's beams, columns and range must be above 0")
        listed = None if directions is None else rows("directions", directions, 2)
        desc = struct(
            "trl_lidar_desc",
            beams=beams,
            columns=columns,
            elevations=None if elevations is None else one_row("elevations", elevations, 2),
            directions=listed,
            direction_count=None if listed is None else listed.size // 2,
            range=range,
            noise=noise,
            drop_out=drop_out,
            seed=noise_seed,
            filter=filter_of(True, water, layers),
        )
        self._sweeps = 0
        with world._lock:
            handle = Handle("trl_lidar", lib.trl_lidar_destroy, needs=world._held())
            world._ask(lib.trl_lidar_create, desc, handle.cell)
            self.on_gpu = not cpu and _use_gpu(handle, gpu, validate)
            self.directions = np.empty((run(lib.trl_lidar_beams, handle), run(lib.trl_lidar_columns, handle), 3))
            run(lib.trl_lidar_directions, handle, self.directions)
            self.directions.flags.writeable = False
            self._shape = self.directions.shape[:2]
            super().__init__(world, handle)

    def sweep(self, pose: Camera, *, to: Camera | None = None, duration: float = 0, number: int | None = None) -> Scan:
        """Sweeps from a camera's pose, while it moves evenly `to` another in `duration` seconds.

        A camera with no `look` aims below the horizon, so give a level lidar one such as (0, 0). `number` picks
        the noise; by default it counts this lidar's sweeps, from 0. `Camera.moved` mounts a lidar on a vehicle.
        """
        ends = [joined(camera)._one() for camera in (pose, to or pose)]
        points = np.empty(self._shape, _POINT)
        with self._lock:
            fields = {"from": ffi.addressof(ends[0], "camera"), "to": to and ffi.addressof(ends[1], "camera")}
            desc = struct(
                "trl_lidar_sweep_desc", duration=duration, number=self._sweeps if number is None else number, **fields
            )
            self._sweeps += 1
            call(lib.trl_lidar_sweep, self._held(), desc, points)
        return Scan(self._world, points, self.directions, self._world._time)


def _use_gpu(lidar: Handle, gpu: int | None, validate: bool) -> bool:
    try:
        call(lib.trl_lidar_use_gpu, lidar, device_desc(gpu, validate))
    except DeviceError:
        if gpu is not None:
            raise
        return False
    return True
