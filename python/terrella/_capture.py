"""Drawing through a sensor, whose shutter asks where things were at many moments."""

from collections.abc import Callable
from typing import Any

import numpy as np

from terrella._drawing import Drawing
from terrella._library import Handle, call, ffi, lib, run, struct
from terrella.camera import Camera, joined
from terrella.errors import Error, InputError
from terrella.picture import Picture
from terrella.sensor import Sensor

Motion = Callable[[float], Camera]


def _capture_one(
    renderer: Handle,
    drawing: Drawing,
    sensor: Sensor,
    index: int,
    pose: Camera,
    move: Motion,
    *,
    interval: float,
    number: int,
) -> Picture:
    failures: list[BaseException] = []

    def place(user: Any, seconds: float, frame: Any, error: Any) -> Any:
        moved = sensor._camera(index, joined(move(seconds)))._one()
        frame.camera = moved.camera
        return lib.TRL_OK

    # An exception, Ctrl-C's too, cannot pass through C. It ends the capture, and is raised after.
    callback = ffi.callback(
        "trl_status(void *, double, trl_frame *, trl_error *)",
        place,
        error=lib.TRL_ERROR_ARGUMENT,
        onerror=lambda kind, failure, traceback: failures.append(failure),
    )
    camera = sensor._camera(index, pose)
    frames = drawing.frames(camera)
    drawn = ffi.new("const trl_picture *[1]")
    own = run(lib.trl_rig_camera_at, sensor._rig, index).sensor
    draw = ffi.new("trl_draw *", drawing.draw[0])
    try:
        if own:
            draw.interval = interval
            desc = struct("trl_capture", sensor=own, move=callback, number=number)
            call(lib.trl_renderer_capture, renderer, frames, draw, desc, drawn)
        else:
            before = sensor._camera(index, joined(move(-interval)))._one()
            move(0.0)
            draw.previous = ffi.addressof(before, "camera")
            call(lib.trl_renderer_render, renderer, frames, draw, drawn)
    except Error:
        if failures:
            raise failures[0] from None
        raise
    return drawing.picture(drawn, camera)


def capture(renderer: Handle, drawing: Drawing, sensor: Sensor, pose: Camera, move: Motion, **desc: Any) -> Picture:
    drawing.fix_sun(pose)
    pictures = [
        _capture_one(renderer, drawing, sensor, index, pose, move, **desc) for index in sensor._indices.values()
    ]
    first = pictures[0]
    if not sensor.names:
        return first
    if drawing.draw.for_cuda or len({(repr(picture), picture._bits) for picture in pictures}) > 1:
        raise InputError(
            "the rig's pictures differ in shape or bits, or are for CUDA, so they cannot be stacked; "
            f"draw each by itself, with sensor=sensor[{sensor.names[0]!r}]"
        )
    arrays = {name: np.stack([picture._arrays[name] for picture in pictures]) for name in first._arrays}
    cameras = joined([picture.camera for picture in pictures])
    return Picture(arrays, cameras, first.stats, first._bits, tuple(sensor.names))
