"""What is asked of a renderer, as C takes it; and what comes back, as a Picture."""

import math
from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from terrella import cuda
from terrella._arrays import numbers
from terrella._library import Handle, call, ffi, lib, run, struct, text
from terrella._scene import Scene
from terrella.camera import Camera
from terrella.errors import InputError
from terrella.picture import OUTPUTS, Picture

Quality = Literal["fastest", "faster", "fast", "exact"]
_QUALITIES = {
    "fastest": lib.TRL_QUALITY_FASTEST,
    "faster": lib.TRL_QUALITY_FASTER,
    "fast": lib.TRL_QUALITY_FAST,
    "exact": lib.TRL_QUALITY_EXACT,
}
_STATS = ("exposure", "luminance", "chunks", "triangles", "instances_drawn", "gpu_memory_bytes", "gpu_ms", "moments")


class Drawing:
    """The settings of one call."""

    def __init__(
        self,
        world: Scene,
        outputs: str | Iterable[str],
        sun: ArrayLike | None,
        samples: int,
        exposure: float | None,
        pixel_error: float | None,
        for_cuda: bool,
        time: str | datetime | None,
        quality: str,
        paths: int | None,
    ) -> None:
        self.world = world
        self.names = list(dict.fromkeys([outputs] if isinstance(outputs, str) else outputs))
        if unknown := [name for name in self.names if name not in OUTPUTS]:
            raise InputError(f"there is no output {unknown[0]!r}; they are {', '.join(OUTPUTS)}")
        self.sun = np.empty(0) if sun is None else numbers("sun", sun)
        if sun is not None and self.sun.shape not in ((2,), (3,)):
            raise InputError("sun must be an azimuth and an elevation, or a direction in the world's axes")
        if self.sun.size == 2 and abs(self.sun[1]) > 90:
            raise InputError("the sun's elevation must be from -90 to 90")
        if quality not in _QUALITIES:
            raise InputError(f"quality is {quality!r}; it must be fastest, faster, fast or exact")
        if paths is not None and quality != "exact":
            raise InputError('paths needs quality="exact"')
        if paths is not None and not 1 <= paths <= lib.TRL_MAX_PATHS:
            raise InputError(f"paths is {paths}; it must be from 1 to {lib.TRL_MAX_PATHS}")
        # C checks the rest of the range, but takes 0 for the default.
        if pixel_error == 0:
            raise InputError("pixel_error must be above 0, or None for the quality's own")
        self.date = world._date(time)
        self.has_date = not math.isnan(self.date)
        self.common = struct(
            "trl_frame", pixel_error=float(pixel_error or 0), settle=True, quality=_QUALITIES[quality], paths=paths
        )
        self.draw = struct(
            "trl_draw",
            outputs=sum(OUTPUTS[name].flag for name in self.names),
            samples=samples,
            exposure=run(lib.trl_scene_exposure, world._held()) if exposure is None else exposure,
            for_cuda=for_cuda,
        )
        self.follow_time()

    def follow_time(self) -> None:
        """Takes up the world's time: the draw at once, and the sky in frames that are made from now on."""
        self.draw.time = self.world._time
        self.draw.interval = self.world._time_step
        if self.has_date:
            call(lib.trl_scene_sky_at, self.world._held(), self.date + self.draw.time, self.common)

    def frames(self, cameras: Camera) -> Any:
        frames = ffi.new("trl_frame[]", cameras._records.size)
        self.fill(frames, cameras)
        return frames

    def fill(self, frames: Any, cameras: Camera) -> None:
        run(
            lib.trl_py_frames,
            self.world._body,
            cameras._records.size,
            cameras._records,
            self.sun,
            self.sun.size,
            self.common,
            frames,
        )

    def fix_sun(self, camera: Camera) -> None:
        """Makes the sun stand still where this camera has it, unless a path or the date moves it."""
        if self.sun.size or not (self.has_date or camera._records["sun"].any()):
            frames = self.frames(camera)
            if not any(frames[0].sun):
                lib.trl_default_sun(self.world._body, ffi.addressof(frames[0], "camera"), frames[0].sun)
            self.sun = np.array(list(frames[0].sun))

    def picture(self, drawn: Any, cameras: Camera, submit: tuple[Handle, Any] | None = None) -> Picture:
        """Copies the outputs from an array of the renderer's pictures, while it may `submit` a frame to that."""
        first = drawn[0]
        shape = (*cameras._records.shape, first.height, first.width)
        if self.draw.for_cuda and submit:
            call(lib.trl_renderer_submit, *submit, self.draw)
        arrays = self._cuda_arrays(drawn, shape) if self.draw.for_cuda else self._host_arrays(drawn, shape, submit)
        if first.levels:
            levels = np.frombuffer(ffi.buffer(first.levels, 2 * first.width * first.height * first.channels), np.uint16)
            arrays["colour"] = levels.reshape(shape if first.channels == 1 else (*shape, 3)).astype(
                np.uint8 if first.bits == 8 else np.uint16
            )
        stats = {"device": text(first.device), "time": self.draw.time, "sun": tuple(first.sun)}
        return Picture(arrays, cameras, stats | {name: getattr(first, name) for name in _STATS}, first.bits)

    def _host_arrays(self, drawn: Any, shape: tuple[int, ...], submit: tuple[Handle, Any] | None) -> dict[str, Any]:
        arrays: dict[str, Any] = {
            name: np.empty(shape + OUTPUTS[name].channels, OUTPUTS[name].dtype) for name in self.names
        }
        targets = [(OUTPUTS[name].flag, ffi.from_buffer(array)) for name, array in arrays.items()]
        if submit:
            self.world._ask(lib.trl_py_deliver_and_submit, drawn, len(targets), targets, *submit, self.draw)
        else:
            self.world._read(lib.trl_py_deliver, len(drawn), drawn, len(targets), targets)
        return arrays

    def _cuda_arrays(self, drawn: Any, shape: tuple[int, ...]) -> dict[str, Any]:
        arrays = {}
        for name in self.names:
            output = OUTPUTS[name]
            memory = Handle("trl_py_cuda_array", cuda.release)
            call(lib.trl_py_cuda_deliver, len(drawn), drawn, output.flag, memory.cell)
            held = shape + ((4,) if name == "colour" else output.channels)
            # PyTorch can do next to nothing with wider integers that have no sign.
            dtype = np.int32 if name in ("ids", "classes") else output.dtype
            arrays[name] = cuda.CudaArray(memory, drawn[0].cuda_device, shape + output.channels, held, dtype)
        return arrays
