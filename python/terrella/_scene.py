"""What every part of a World needs: its C objects, and the locks that let threads share them."""

from __future__ import annotations

import atexit
import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from terrella._arrays import Floats, rows, time_text
from terrella._library import Handle, call, ffi, lib, run, struct
from terrella.errors import InputError

Self = TypeVar("Self", bound="Closable")

FARTHEST_PLACE = 1e8


class Closable:
    """It is freed with its last reference, or sooner by `close` or at the end of a `with`."""

    def __init__(self, handle: Handle) -> None:
        self._handle: Handle | None = handle
        self._lock = threading.RLock()

    def _held(self) -> Handle:
        """The C object lasts for as long as the caller keeps this."""
        handle = self._handle
        if handle is None:
            raise InputError(f"this {type(self).__name__} has been closed")
        return handle

    def close(self) -> None:
        with self._lock:
            self._handle = None

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


class Scene(Closable):
    def __init__(self, handle: Handle) -> None:
        super().__init__(handle)
        self._users: weakref.WeakSet[WorldUser] = weakref.WeakSet()
        self._body = ffi.new("trl_body *", lib.trl_world_body(run(lib.trl_scene_world, handle))[0])
        self._time = 0.0
        self._time_step = 0.0  # by which it was last changed
        self._flight_path: Handle | None = None  # whose dates the scene's movers share

    def _place_movers(self, seconds: float) -> None:
        handle, path = self._held(), self._flight_path
        if path is not None:
            run(lib.trl_scene_set_mover_epoch, handle, run(lib.trl_path_date, path, seconds) - seconds)
        call(lib.trl_scene_place_movers, handle, seconds)

    def _ask(self, function: Any, *arguments: Any) -> None:
        """Calls a function that only reads the world."""
        handle = self._held()
        call(function, run(lib.trl_scene_world, handle), *arguments)

    def _read(self, function: Any, *arguments: Any) -> Any:
        """The same for one that cannot fail."""
        handle = self._held()
        return run(function, run(lib.trl_scene_world, handle), *arguments)

    @contextmanager
    def _alone(self) -> Iterator[Handle]:
        """Waits until no other thread is drawing, sweeping or changing the world."""
        with self._lock, ExitStack() as locks:
            for user in list(self._users):
                locks.enter_context(user._lock)
                user._settle()
            yield self._held()

    def _change(self, function: Any, *arguments: Any) -> None:
        with self._alone():
            self._ask(function, *arguments)

    def _environment(self) -> Any:
        environment = struct("trl_environment")
        with self._lock:
            self._read(lib.trl_world_get_environment, environment)
        return environment

    def _date(self, time: str | datetime | None) -> float:
        """Gives seconds since 1970: of `time`, or else of the scene's own, which is NaN if it has none."""
        if time is None:
            return float(run(lib.trl_scene_date, self._held()))
        text, date = time_text(time), ffi.new("double *")
        try:
            call(lib.trl_date_from_text, text, date)
        except InputError as cause:
            raise InputError(f"time: {cause}") from None
        return float(date[0])

    def _places(self, name: str, values: ArrayLike, *widths: int) -> Floats:
        places = rows(name, values, *widths)
        if self._body.radius > 0 and (abs(places[..., 0]) > 90).any():
            raise InputError(f"{name} has a latitude that is not from -90 to 90; latitude comes first")
        if (abs(places[..., :2]) > FARTHEST_PLACE).any():
            raise InputError(f"{name} has a place that is farther out than {FARTHEST_PLACE:g}")
        return places

    def _heights(self, at: Floats, *, sea: bool) -> Floats:
        heights = np.empty(at.shape[:-1])
        self._ask(lib.trl_world_heights, heights.size, np.ascontiguousarray(at[..., :2]), heights)
        if sea and (environment := self._environment()).ocean:
            np.maximum(heights, environment.sea_level, out=heights)
        return heights

    def _at_or_above(self, at: ArrayLike | None, above: ArrayLike | None) -> Floats:
        """Gives places with heights over the body."""
        if at is not None and above is None:
            return self._places("at", at, 3)
        if at is not None or above is None:
            raise InputError("give one of at and above")
        places = self._places("above", above, 3).copy()
        places[..., 2] += self._heights(places, sea=True)
        return places

    def close(self) -> None:
        """Also closes its renderers and lidars."""
        with self._lock:
            self._flight_path = None
            for user in list(self._users):
                user.close()
            super().close()


class WorldUser(Closable):
    """A renderer or a lidar. The world may not change while one of them works, nor it be shared."""

    _all: weakref.WeakSet[WorldUser] = weakref.WeakSet()

    def __init__(self, world: Scene, handle: Handle) -> None:
        """The caller holds the world's lock."""
        super().__init__(handle)
        self._world = world
        self._process = os.getpid()
        world._users.add(self)
        WorldUser._all.add(self)

    def _held(self) -> Handle:
        if os.getpid() != self._process:
            raise InputError(f"a {type(self).__name__} cannot cross a fork; make it in the process that uses it")
        return super()._held()

    def _settle(self) -> None:
        """Ends whatever it has under way between calls."""


@atexit.register
def _close_devices() -> None:
    """Closing one saves its compiled shaders, and stops its threads before the driver is unloaded."""
    for user in list(WorldUser._all):
        if user._process == os.getpid():
            user.close()
