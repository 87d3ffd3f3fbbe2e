"""A planet from orbit to the centimetre: pictures, labels and lidar from a pose, as NumPy arrays.

    world = terrella.World("earthlike2")
    camera = world.camera(above=(45.5, -96.3, 100), look=(0, -10), size=(640, 360))
    picture = terrella.Renderer(world).render(camera, outputs=["colour", "depth"])

Lengths are metres and angles are degrees. A place is a latitude and a longitude on a globe, or an x and
a y on flat ground. A position is Cartesian, in the world's axes. Notes and warnings go to the logger
named "terrella".

The API is what `terrella.__all__` lists, and those objects' attributes that have no leading underscore.
The package's modules, and all else in them, may change in any release.
"""

from terrella._library import __version__
from terrella.camera import Camera
from terrella.cuda import CudaArray
from terrella.datasets import Boxes, write_poses
from terrella.edits import Edit
from terrella.errors import DeviceError, Error, FileError, InputError, OutOfMemoryError
from terrella.flight import Flight
from terrella.frames import LocalFrame, transforms
from terrella.lidar import Lidar, Scan
from terrella.lights import Lights
from terrella.picture import Picture
from terrella.props import Layer, Model, Movers, Props
from terrella.queries import NO_LAYER, Craters, Ground, Hits, Instances
from terrella.renderer import Renderer, gpus
from terrella.sensor import Sensor
from terrella.sky import Sky
from terrella.world import World

__all__ = [
    "NO_LAYER",
    "Boxes",
    "Camera",
    "Craters",
    "CudaArray",
    "DeviceError",
    "Edit",
    "Error",
    "FileError",
    "Flight",
    "Ground",
    "Hits",
    "InputError",
    "Instances",
    "Layer",
    "Lidar",
    "Lights",
    "LocalFrame",
    "Model",
    "Movers",
    "OutOfMemoryError",
    "Picture",
    "Props",
    "Renderer",
    "Scan",
    "Sensor",
    "Sky",
    "World",
    "__version__",
    "gpus",
    "transforms",
    "write_poses",
]
