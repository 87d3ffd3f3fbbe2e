"""The sun and the moon at a date, and the weather."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from terrella._arrays import Floats, json_of
from terrella._library import Handle, call, lib, run, struct
from terrella.errors import InputError
from terrella.frames import Frames

_EAST_NORTH_AND_UP = (90, 0), (0, 0), (0, 90)


@dataclass(frozen=True)
class Sky:
    """Where the sun and the moon are seen from some places, with no bending by the air. `World.sky` makes one.

    From the Moon, `moon` is the Earth. From Mars it is NaN.

    Attributes:
        sun, moon: unit vectors in the world's axes.
        sun_angles, moon_angles: an azimuth and an elevation.
        sun_distance: in astronomical units.
    """

    sun: Floats
    moon: Floats
    sun_angles: Floats
    moon_angles: Floats
    sun_distance: float


def _read_weather(keys: Mapping[str, Any]) -> Any:
    """A scene file has the same keys, so its reader checks them and fills in the rest, for an empty scene."""
    text = json_of({"version": 1, "radius": 0, **keys})
    scene = Handle("trl_scene", lib.trl_scene_close)
    desc = struct("trl_scene_desc", host=lib.trl_py_host(), name="the weather", text=text, threads=1)
    call(lib.trl_scene_open, desc, scene.cell)
    weather = struct("trl_weather")
    lib.trl_world_get_weather(run(lib.trl_scene_world, scene), weather)
    return weather


class Skies(Frames):
    def sky(self, at: ArrayLike, time: str | datetime | None = None) -> Sky:
        """Finds the sun and the moon from places, which may have heights. `time` is as for `Renderer.render`."""
        date = self._date(time)
        if math.isnan(date):
            raise InputError('the scene has no "time", so give one')
        frame = struct("trl_frame")
        call(lib.trl_scene_sky_at, self._held(), date + self._time, frame)
        places = self._places("at", at, 2, 3)
        sun = np.full(places.shape, list(frame.sun))
        moon = (list(frame.sky.moon) if frame.sky.moon_radius else np.nan) - self.positions(places)
        moon /= np.linalg.norm(moon, axis=-1, keepdims=True)
        return Sky(sun, moon, self._angles(places, sun), self._angles(places, moon), frame.sky.sun_distance)

    def _angles(self, places: Floats, directions: Floats) -> Floats:
        east, north, up = ((self.directions(places, axis) * directions).sum(-1) for axis in _EAST_NORTH_AND_UP)
        azimuth = np.degrees(np.arctan2(east, north)) % 360
        return np.stack([azimuth, np.degrees(np.arctan2(up, np.hypot(east, north)))], -1)

    def set_weather(
        self,
        *,
        clouds: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
        fog: Mapping[str, float] | None = None,
        wind: Mapping[str, float] | None = None,
        rain: float | None = None,
        snow: float | None = None,
        wetness: float | None = None,
        snow_cover: float | None = None,
    ) -> None:
        """Replaces all of the weather, by the keys of a scene file. With none, it is a clear, still day.

        Heights of clouds and fog that are left out suit ground at height 0, so give them where it is high.
        Only a scene can have a raster as its clouds' cover. That stays, and multiplies the cover given here.
        Waves keep the height that the scene gave them.
        """
        for layer in clouds if isinstance(clouds, Sequence) else [clouds]:
            if isinstance(layer, Mapping) and not np.issubdtype(type(layer.get("cover", 0)), np.number):
                raise InputError('clouds: "cover" must be a number here; only a scene can give it a raster')
        keys = dict(clouds=clouds, fog=fog, wind=wind, rain=rain, snow=snow, wetness=wetness, snow_cover=snow_cover)
        weather = _read_weather({name: value for name, value in keys.items() if value is not None})
        with self._alone():
            before = struct("trl_weather")
            self._read(lib.trl_world_get_weather, before)
            weather.drifted_for = before.drifted_for
            weather.drifted_at = before.drifted_at
            self._ask(lib.trl_world_set_weather, weather)
