"""Opening a world. Its methods are in the classes that it is made of."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from numpy.typing import ArrayLike

from terrella._arrays import json_of, time_text
from terrella._library import FileName, Handle, call, ffi, lib, run, struct, text, texts
from terrella._sources import Grid, height_grid, imagery_grid
from terrella.edits import Edits
from terrella.errors import InputError
from terrella.lights import LightGroups
from terrella.placing import Cameras
from terrella.props import Layers
from terrella.queries import Queries
from terrella.sky import Skies

Body = Literal["earth", "wgs84", "moon", "mars", "flat"]
_RADII = {
    "earth": (6371000, 0),
    "wgs84": (6378137, 6356752.314245179),
    "moon": (1737400, 0),
    "mars": (3396190, 0),
    "flat": (0, 0),
}


def _name_or_text(scene: object) -> dict[str, Any]:
    if isinstance(scene, (str, os.PathLike)):
        return {"name": scene}
    if isinstance(scene, Mapping):
        return {"text": json_of({"version": 1, **scene})}
    if isinstance(scene, (list, tuple)) and scene:
        if len(scene) > 1 and all(isinstance(name, (str, os.PathLike)) for name in scene):
            return {"name": scene[0], "files": texts(scene[1:]), "file_count": len(scene) - 1}
        return _name_or_text(scene[0] if len(scene) == 1 else {"elevation": scene})
    raise InputError("a world is a preset, a file, a list of files or a dict; for an array, see World.from_heights")


class World(Cameras, Queries, Edits, Layers, LightGroups, Skies):
    """A body, its ground, and what stands on it. It needs no GPU, and threads may share it.

    Args:
        scene: a preset, such as "earthlike2", "moonlike2" or "marslike"; a scene file; a file of data, or a list
            of them, which are sorted by what they hold; or a dict with the keys of a scene file.
        body, seed, style: in place of the scene's own.
        time: likewise; ISO 8601, such as "2026-06-21T12:00Z", or a datetime with a zone.
        threads: how many workers it has; by default, as many as keep every processor busy.
        allow_network: lets its rasters, tiles and vectors be URLs.
        fps: how many rows a second a mover's path has, if it has no times.
    """

    def __init__(
        self,
        scene: FileName | Sequence[FileName] | Mapping[str, Any] = "earthlike",
        *,
        body: Body | None = None,
        seed: int | None = None,
        style: Literal["measured", "natural", "map"] | None = None,
        time: str | datetime | None = None,
        threads: int | None = None,
        allow_network: bool = False,
        fps: float | None = None,
        no_shadows: bool = False,
        no_atmosphere: bool = False,
        no_bounce: bool = False,
        _grids: Sequence[Grid] = (),
    ) -> None:
        if body is not None and body not in _RADII:
            raise InputError(f"body is {body!r}; it must be one of {', '.join(_RADII)}")
        if seed is not None and not 0 <= seed < 2**32:
            raise InputError(f"seed is {seed}; it must be from 0 to {2**32 - 1}")
        desc = struct(
            "trl_scene_desc",
            host=lib.trl_py_host(),
            body=None if body is None else ffi.new("trl_body *", _RADII[body]),
            seed=None if seed is None else ffi.new("uint32_t *", seed),
            style=style,
            time=None if time is None else time_text(time),
            threads=threads,
            allow_network=allow_network,
            fps=fps,
            **_name_or_text(scene),
        )
        sources = [grid.source(desc.body) for grid in _grids]
        for use, source in zip(("elevation", "imagery"), sources, strict=False):
            setattr(desc, use, source)
            setattr(desc, f"{use}_count", 1)
        handle = Handle("trl_scene", lib.trl_scene_close)
        call(lib.trl_scene_open, desc, handle.cell)
        super().__init__(handle)

        environment = self._environment()
        environment.shadows &= not no_shadows
        environment.atmosphere &= not no_atmosphere
        environment.bounce &= not no_bounce
        self._change(lib.trl_world_set_environment, environment)

    @classmethod
    def from_heights(
        cls,
        heights: ArrayLike,
        transform: Any,
        *,
        nodata: float | None = None,
        imagery: ArrayLike | None = None,
        body: Body | None = None,
        scene: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> World:
        """Makes a world from a copy of an array of heights, in which NaN, `nodata` and masked cells are voids.

        Args:
            transform: rasterio's Affine, or six numbers in GDAL's order. Or the size of a cell, for an array
                whose first row is its northmost and whose south-west corner is at (0, 0).
            imagery: sRGB bytes of the shape (rows, columns, 3 or 4) that cover the same ground.
            body: on a globe, the transform is in degrees of longitude and latitude. By default, flat ground.
            scene: more keys of a scene file, such as "relief", "atmosphere" or "scatter".
            options: as for World.
        """
        grid = height_grid(heights, transform, nodata)
        if body is None and grid.may_be_degrees():
            raise InputError('the transform may be in degrees; say which it is, by body="earth" or body="flat"')
        grids = [grid] if imagery is None else [grid, imagery_grid(imagery, grid)]
        return cls(scene or {}, body=body or "flat", _grids=grids, **options)

    def __repr__(self) -> str:
        return f"<terrella.World of radius {self.radius:.0f} m>" if self.radius else "<terrella.World, flat>"

    @property
    def radius(self) -> float:
        """That of its body, or 0 for flat ground."""
        return float(self._body.radius)

    @property
    def credits(self) -> list[str]:
        """Whom its data must be credited to."""
        found: list[str] = []
        while credit := run(lib.trl_scene_credit, self._held(), len(found)):
            found.append(text(credit))
        return found

    @property
    def elapsed(self) -> float:
        """Seconds after the scene's own time. Setting it moves the sky, the weather, waves and the scene's movers."""
        return self._time

    @elapsed.setter
    def elapsed(self, seconds: float) -> None:
        with self._alone():
            self._place_movers(float(seconds))
            self._time_step = float(seconds) - self._time
            self._time = float(seconds)
