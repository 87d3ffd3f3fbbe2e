"""What a renderer gives: arrays that are the user's to keep."""

from __future__ import annotations

import math
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrella._library import FileName, call, ffi, lib
from terrella.camera import Camera
from terrella.cuda import CudaArray
from terrella.errors import InputError


@dataclass(frozen=True)
class Output:
    flag: int
    dtype: type
    channels: tuple[int, ...] = ()


OUTPUTS = {
    "colour": Output(lib.TRL_OUTPUT_COLOUR, np.uint8, (3,)),
    "depth": Output(lib.TRL_OUTPUT_DEPTH, np.float32),
    "ids": Output(lib.TRL_OUTPUT_IDS, np.uint32, (3,)),
    "radiance": Output(lib.TRL_OUTPUT_RADIANCE, np.float32, (3,)),
    "flow": Output(lib.TRL_OUTPUT_MOTION, np.float32, (2,)),
    "sunlit": Output(lib.TRL_OUTPUT_SUNLIT, np.float32),
    "normals": Output(lib.TRL_OUTPUT_NORMALS, np.float32, (3,)),
    "classes": Output(lib.TRL_OUTPUT_CLASSES, np.uint16),
    "cloud_opacity": Output(lib.TRL_OUTPUT_CLOUD_OPACITY, np.float32),
}


class Picture:
    """The outputs that were asked for, each of the shape (height, width) or (height, width, channels).

    Those of a list of cameras or of a rig have one more axis, and `picture[0]` or `picture["left"]` gives one.

    Attributes:
        camera: the `Camera` that took it; for a sensor, with that one's lens and mounting.
        stats: a dict of how it was drawn; for a list or a rig, the first camera's. Its keys are:
            device: the GPU's name.
            time: the world's time, in seconds.
            sun: the direction to the sun, in the world's axes.
            exposure: the factor on the light that was used.
            luminance: as the property of that name.
            chunks, triangles, instances_drawn: how many terrain chunks, triangles and props were drawn.
            gpu_memory_bytes, gpu_ms: the GPU memory in use, and the GPU's time in milliseconds.
            moments: how many times a sensor sampled the scene while its shutter was open.
    """

    def __init__(
        self, arrays: dict[str, Any], camera: Camera, stats: dict[str, Any], bits: int = 0, names: tuple[str, ...] = ()
    ) -> None:
        self._arrays = arrays
        self._bits = bits
        self._names = names
        self.camera = camera
        self.stats = stats

    def _output(self, name: str, kind: type = np.ndarray) -> Any:
        if name not in self._arrays:
            raise AttributeError(f'the picture has no {name}; ask for it by outputs=[..., "{name}"]')
        if not isinstance(self._arrays[name], kind):
            how = (
                f'on the GPU; use picture.cuda("{name}")'
                if kind is np.ndarray
                else "in the host's memory; draw with cuda=True"
            )
            raise AttributeError(f"the picture's {name} is {how}")
        return self._arrays[name]

    @property
    def colour(self) -> NDArray[Any]:
        """Three bytes of sRGB. Through a sensor, its levels: uint16 past 8 bits, and with no last axis if grey."""
        return np.asarray(self._output("colour"))

    @property
    def depth(self) -> NDArray[np.float32]:
        """Metres along the optical axis, or for a fisheye or a panorama along the ray; NaN for sky."""
        return np.asarray(self._output("depth"))

    @property
    def ids(self) -> NDArray[np.uint32]:
        """Three words: 0 for sky, 1 for ground, 2 for water, or 16 plus a layer; and an id's low and high halves."""
        return np.asarray(self._output("ids"))

    @property
    def radiance(self) -> NDArray[np.float32]:
        """Linear RGB, in which 1 is white ground that faces the sun, with no air."""
        return np.asarray(self._output("radiance"))

    @property
    def flow(self) -> NDArray[np.float32]:
        """Where each pixel's point was in the frame before, less where it is: x and y, in pixels."""
        return np.asarray(self._output("flow"))

    @property
    def sunlit(self) -> NDArray[np.float32]:
        """The share of the sun's disc that each pixel's point sees; NaN for sky."""
        return np.asarray(self._output("sunlit"))

    @property
    def normals(self) -> NDArray[np.float32]:
        """Unit vectors in the camera's axes; NaN for sky."""
        return np.asarray(self._output("normals"))

    @property
    def classes(self) -> NDArray[np.uint16]:
        """Keys of `World.classes`."""
        return np.asarray(self._output("classes"))

    @property
    def cloud_opacity(self) -> NDArray[np.float32]:
        """The share of the light from each pixel's point, or from the sky, that clouds stop."""
        return np.asarray(self._output("cloud_opacity"))

    @property
    def luminance(self) -> float:
        """The candelas a square metre that a radiance of 1 stands for."""
        return float(self.stats["luminance"])

    def cuda(self, output: str) -> CudaArray:
        """Gives an output of a picture that was drawn with `cuda=True`. There, ids and classes are int32."""
        array: CudaArray = self._output(output, CudaArray)
        return array

    def __getitem__(self, camera: int | str) -> Picture:
        if not self.camera._records.ndim:
            raise TypeError("this is the picture of one camera; its outputs are attributes, such as picture.depth")
        if isinstance(camera, str) and camera not in self._names:
            raise KeyError(f"{camera!r} is not among the cameras' names, {list(self._names)}")
        index = self._names.index(camera) if isinstance(camera, str) else camera
        arrays = {name: self._output(name)[index] for name in self._arrays}
        return Picture(arrays, self.camera[index], self.stats, self._bits)

    def __repr__(self) -> str:
        return f"<terrella.Picture {', '.join(f'{name} {array.shape}' for name, array in self._arrays.items())}>"

    def save(self, file: FileName) -> None:
        """Writes its colour as PNG or JPEG, as the command does."""
        if self.camera._records.ndim:
            raise InputError("this is the picture of several cameras; save each, as picture[0].save(...)")
        height, width = self.colour.shape[:2]
        if self._bits > 8 or (self._bits and Path(file).suffix.lower() not in (".jpg", ".jpeg")):
            levels = self.colour.astype(np.uint16, order="C")
            call(lib.trl_write_levels, file, width, height, levels.size // (width * height), self._bits, levels)
        else:
            _write_image(file, self.colour)

    def _repr_png_(self) -> bytes | None:
        """How a notebook shows it: its colour, or else its first output in greys. A list is laid out in rows."""
        name = "colour" if "colour" in self._arrays else next(iter(self._arrays), "")
        shown = self._arrays.get(name)
        if not isinstance(shown, np.ndarray):
            return None
        width, height = self.camera.size
        tiles = shown.reshape(self.camera._records.size, height, width, -1).astype(np.float32)
        if name == "colour":
            tiles *= 255 / (2 ** (self._bits or 8) - 1)
        else:
            tiles = np.nan_to_num(np.log(tiles[..., :1]) if name == "depth" else tiles[..., :1])
            tiles = (tiles - tiles.min()) * (255 / (np.ptp(tiles) or 1))
        across = math.ceil(math.sqrt(len(tiles)))
        tiles = np.pad(tiles, [(0, -len(tiles) % across), (0, 0), (0, 0), (0, 0)])
        sheet = tiles.reshape(-1, across, *tiles.shape[1:]).swapaxes(1, 2).reshape(-1, across * width, tiles.shape[-1])
        step = math.ceil(max(sheet.shape) / 4096)
        with tempfile.TemporaryDirectory() as folder:
            _write_image(Path(folder, "shown.png"), sheet[::step, ::step].round())
            return Path(folder, "shown.png").read_bytes()


def _write_image(file: FileName, pixels: NDArray[Any]) -> None:
    height, width = pixels.shape[:2]
    padded = np.zeros((height, width, 4), np.uint8)
    padded[..., :3] = pixels.reshape(height, width, -1)
    call(lib.trl_write_image, file, ffi.new("trl_image *", [ffi.from_buffer("uint8_t[]", padded), width, height]))
