"""Drawing a world."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from terrella._capture import Motion, capture
from terrella._drawing import Drawing, Quality
from terrella._library import FileName, Handle, call, ffi, lib, run, struct, text
from terrella._scene import WorldUser
from terrella.camera import Camera, joined
from terrella.errors import InputError
from terrella.picture import Picture
from terrella.sensor import Sensor
from terrella.world import World

FRAMES_IN_FLIGHT = 2
PRELOADED_AHEAD = 3

_RASTERS = {"auto": lib.TRL_RASTER_AUTO, "hardware": lib.TRL_RASTER_HARDWARE}


def gpus() -> list[str]:
    """Gives the names of this machine's devices, in the order that `gpu` numbers them."""
    found, count = ffi.new("trl_gpu_info[64]"), ffi.new("size_t *")
    call(lib.trl_list_gpus, found, len(found), count)
    return [text(found[k].name) for k in range(min(count[0], len(found)))]


def device_desc(gpu: int | None, validate: bool, **fields: Any) -> Any:
    room = ffi.new("char[4096]")
    folder = room if lib.trl_py_cache_folder(room) else None
    return struct(
        "trl_renderer_desc", choose_gpu=gpu is not None, gpu=gpu, validate=validate, cache_folder=folder, **fields
    )


class Renderer(WorldUser):
    """Draws settled pictures: each depends on the world and its arguments alone.

    Args:
        gpu: its place in `terrella.gpus()`; by default, the fastest kind there is.
        memory: a hard cap on the GPU's memory, in MiB.
        validate: runs under the Vulkan validation layer, whose complaints are logged as errors.
    """

    def __init__(
        self,
        world: World,
        *,
        gpu: int | None = None,
        memory: float | None = None,
        raster: Literal["auto", "hardware"] = "auto",
        validate: bool = False,
    ) -> None:
        if raster not in _RASTERS:
            raise InputError(f"raster is {raster!r}; it must be auto or hardware")
        desc = device_desc(
            gpu, validate, memory=None if memory is None else int(memory * 2**20), raster=_RASTERS[raster]
        )
        self._in_flight: object = None  # whose frames have been submitted, if anyone's
        self._last: Camera | None = None
        self._captures = 0
        self._is_capturing = False
        with world._lock:
            handle = Handle("trl_renderer", lib.trl_renderer_destroy, needs=world._held())
            world._ask(lib.trl_renderer_create, desc, handle.cell)
            super().__init__(world, handle)

    def _settle(self) -> None:
        if self._in_flight is not None and self._handle is not None:
            for _ in range(lib.TRL_FRAMES_IN_FLIGHT):
                run(lib.trl_renderer_receive, self._held(), ffi.new("const trl_picture **"), None)
        self._in_flight = None

    def _ready(self) -> Handle:
        if self._is_capturing:
            raise InputError("a renderer cannot draw from within its own `move`")
        return self._held()

    def render(
        self,
        camera: Camera | Sequence[Camera],
        outputs: str | Iterable[str] = ("colour",),
        *,
        sun: ArrayLike | None = None,
        time: str | datetime | None = None,
        quality: Quality = "fast",
        paths: int | None = None,
        samples: int = 1,
        exposure: float | None = None,
        pixel_error: float | None = None,
        cuda: bool = False,
        previous: Camera | Sequence[Camera] | None = None,
        sensor: Sensor | FileName | Mapping[str, Any] | None = None,
        move: Motion | None = None,
        fps: float = 30,
        number: int | None = None,
    ) -> Picture:
        """Draws a camera; or a list of them in one call, which is far quicker than one by one.

        Args:
            outputs: any of colour, depth, ids, classes, flow, normals, sunlit, radiance and cloud_opacity.
            sun: its azimuth and elevation as each camera sees them, or a direction in the world's axes.
                By default the time places it. With no time it is behind each camera's left shoulder, and turns with it.
            time: places the sun, the moon and the stars, in place of the scene's own. It is ISO 8601, such as
                "2026-06-21T12:00Z", or a datetime with a zone. `World.elapsed` is added to it.
            quality: "exact" traces `paths` of light for each pixel, by default 256, however long that takes.
                "faster" and "fastest" trade looks for time.
            pixel_error: how many pixels geometry may be off, above 0; by default 1, or more at a lower quality.
            samples: antialiasing of colour and radiance.
            exposure: a fixed factor on the light; by default, one that suits it.
            cuda: leaves the outputs on an NVIDIA GPU, for `Picture.cuda`.
            previous: the camera of the frame before, which flow is from. By default it is that of this
                renderer's last call, if that had as many cameras of this size.

        With a sensor, `camera` is the pose of its rig:
            sensor: a `Sensor`, or what one is made from.
            move: is given seconds after this frame, puts any movers where they are then, and gives the camera.
                By default the scene's movers follow their paths, and the camera moves as it did from a
                `previous` that was given.
            fps: how many frames there are in a second, for `previous` and for flow.
            number: picks the noise. By default it counts this renderer's pictures through sensors, from 0.
        """
        cameras = joined(camera)
        before = None if previous is None else joined(previous)
        size = cameras.size
        if before is not None and (before._records.shape, before.size) != (cameras._records.shape, size):
            raise InputError("previous must be as many cameras as there are, of the same size")
        drawing = Drawing(self._world, outputs, sun, samples, exposure, pixel_error, cuda, time, quality, paths)
        if sensor is None and move is not None:
            raise InputError("move is for a sensor's shutter; without one, give previous for flow")
        if sensor is None:
            return self._draw(drawing, cameras, before)
        if not fps > 0:
            raise InputError("fps must be above 0")
        own = sensor if isinstance(sensor, Sensor) else Sensor(sensor)
        return self._capture(drawing, own, cameras, move or self._steady_motion(cameras, before, fps), 1 / fps, number)

    def _draw(self, drawing: Drawing, cameras: Camera, before: Camera | None) -> Picture:
        frames = drawing.frames(cameras)
        drawn = ffi.new("const trl_picture *[]", len(frames))
        with self._lock:
            renderer = self._ready()
            self._settle()
            if "flow" in drawing.names:
                last = self._last
                fits = last and (last._records.shape, last.size) == (cameras._records.shape, cameras.size)
                earlier = np.ascontiguousarray((before or (last if last and fits else cameras))._records["camera"])
                drawing.draw.previous = ffi.from_buffer("trl_camera[]", earlier)
            if cameras._records.ndim:
                call(lib.trl_renderer_render_many, renderer, len(frames), frames, drawing.draw, drawn)
            else:
                call(lib.trl_renderer_render, renderer, frames, drawing.draw, drawn)
            self._last = cameras
            return drawing.picture(drawn, cameras)

    def _steady_motion(self, camera: Camera, before: Camera | None, fps: float) -> Motion:
        world = self._world

        def move(seconds: float) -> Camera:
            world._place_movers(world._time + seconds)
            return camera.toward(before, -seconds * fps) if before and seconds else camera

        return move

    def _capture(
        self, drawing: Drawing, sensor: Sensor, pose: Camera, move: Motion, interval: float, number: int | None
    ) -> Picture:
        with self._world._alone():
            renderer = self._ready()
            self._captures += 1
            try:
                self._is_capturing = True
                number = self._captures - 1 if number is None else number
                return capture(renderer, drawing, sensor, pose, move, interval=interval, number=number)
            finally:
                self._is_capturing = False

    def stream(
        self,
        cameras: Camera | Sequence[Camera],
        outputs: str | Iterable[str] = ("colour",),
        *,
        sun: ArrayLike | None = None,
        time: str | datetime | None = None,
        quality: Quality = "fast",
        paths: int | None = None,
        samples: int = 1,
        exposure: float | None = None,
        pixel_error: float | None = None,
        cuda: bool = False,
    ) -> Iterator[Picture]:
        """Draws cameras one after another, as `terrella fly` does: the next are on their way while you use one.

        The arguments are as for `render`, but flow is from the camera before, and a sun that no time places stands
        still where the first camera has it. Changing the world between pictures is right, and loses the gain.
        """
        path = joined(cameras)
        if not path._records.ndim:
            raise InputError("stream takes a list of cameras")
        drawing = Drawing(self._world, outputs, sun, samples, exposure, pixel_error, cuda, time, quality, paths)
        if len(path):
            drawing.fix_sun(path[0])
        return self._stream(drawing, path)

    def _stream(self, drawing: Drawing, path: Camera) -> Iterator[Picture]:
        frames = drawing.frames(path)
        drawn = ffi.new("const trl_picture *[1]")

        def ready_frame(index: int) -> Any:
            drawing.follow_time()
            if drawing.has_date:
                drawing.fill(frames + index, path[index])
            frames[index].preload = ffi.addressof(frames[min(index + PRELOADED_AHEAD, len(path) - 1)], "camera")
            if "flow" in drawing.names:
                drawing.draw.previous = ffi.addressof(frames[max(index - 1, 0)], "camera")
            return frames + index

        for index in range(len(path)):
            later = index + FRAMES_IN_FLIGHT
            with self._lock:
                is_under_way = self._in_flight is drawing
                if not is_under_way:
                    self._settle()
                # If this is cut short, no one knows how many are in flight.
                self._in_flight = object()
                for first in () if is_under_way else range(index, min(later, len(path))):
                    call(lib.trl_renderer_submit, self._ready(), ready_frame(first), drawing.draw)
                call(lib.trl_renderer_receive, self._ready(), drawn)
                picture = drawing.picture(
                    drawn, path[index], (self._ready(), ready_frame(later)) if later < len(path) else None
                )
                self._in_flight = drawing
            yield picture
