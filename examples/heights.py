#!/usr/bin/env python3
"""Prints the ground's height at places in a preset, a scene file or an elevation raster.

    heights.py earthlike 45.5,-96.3 45.6,-96.3
"""

import ctypes as c
import os
import sys


class Error(c.Structure):
    _fields_ = [("status", c.c_int), ("message", c.c_char * 1020)]


class SceneDesc(c.Structure):
    """The start of trl_scene_desc. The fields past struct_size bytes take their defaults."""

    _fields_ = [("struct_size", c.c_size_t), ("host", c.c_void_p), ("name", c.c_char_p)]


Place = c.c_double * 2

core, io = c.CDLL("libterrella.so.1"), c.CDLL("libterrella-io.so.1")
io.trl_scene_world.restype = c.c_void_p


def heights(name: str, places: list[tuple[float, ...]]) -> list[float]:
    desc = SceneDesc(struct_size=c.sizeof(SceneDesc), name=os.fsencode(name))
    scene, error = c.c_void_p(), Error()
    at, found = (Place * len(places))(*places), (c.c_double * len(places))()
    status = io.trl_scene_open(c.byref(desc), c.byref(scene), c.byref(error))
    if status == 0:
        world = c.c_void_p(io.trl_scene_world(scene))
        status = core.trl_world_heights(world, c.c_size_t(len(at)), at, found, c.byref(error))
        io.trl_scene_close(scene)
    if status != 0:
        raise RuntimeError(os.fsdecode(error.message))
    return list(found)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for height in heights(sys.argv[1], [tuple(map(float, at.split(","))) for at in sys.argv[2:]]):
        print(f"{height:.4f}")
