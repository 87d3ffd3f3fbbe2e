"""Asking a world where things are. These need no GPU, and any number of threads may ask at once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terrella._arrays import Floats, Records, column, dtype_of, one_row, rows, together
from terrella._library import FileName, call, ffi, lib, struct
from terrella._scene import Scene
from terrella.errors import InputError

NO_LAYER = 0xFFFFFFFF
"""The layer of what is not a prop."""

_GROUND = dtype_of("trl_ground")
_RAY = dtype_of("trl_ray")
_HIT = dtype_of("trl_hit")
_INSTANCE = dtype_of("trl_instance")
_CRATER = dtype_of("trl_crater")


@dataclass(frozen=True)
class Ground:
    """The terrain at some places. `World.ground` makes one.

    Attributes:
        height: of the solid ground, over the body.
        normal: a unit vector in the world's axes.
        slope: degrees from level.
        hole: whether an edit has cut the ground away.
        water: whether the sea, a lake or a river covers it.
        water_depth: of the sea. Lakes and rivers have no bed, so the ground there is their surface.
        missing: whether the world has elevation data, but neither that nor any relief is here.
    """

    height: Floats
    normal: Floats
    slope: Floats
    hole: NDArray[np.bool_]
    water: NDArray[np.bool_]
    water_depth: NDArray[np.float32]
    missing: NDArray[np.bool_]


@dataclass(frozen=True)
class Hits:
    """What rays or spheres hit. For a miss, the distance, position and normal are NaN.

    Attributes:
        hit: whether each hit anything.
        distance: metres along the ray.
        position, normal: in the world's axes.
        classes: keys of `World.classes`.
        layer, id: of the prop that was hit. Elsewhere the layer is `terrella.NO_LAYER`, though a building has an id.
        depth: of a sphere that starts in what it hits: how far along the normal would free it.
    """

    hit: NDArray[np.bool_]
    distance: Floats
    position: Floats
    normal: Floats
    classes: NDArray[np.uint32]
    layer: NDArray[np.uint32]
    id: NDArray[np.uint64]
    depth: Floats


@dataclass(frozen=True)
class Instances:
    layer: NDArray[np.uint32]
    id: NDArray[np.uint64]
    transforms: Records

    @property
    def position(self) -> Floats:
        return np.asarray(self.transforms["position"], np.float64)


@dataclass(frozen=True)
class Craters:
    """Arrays with a row for each crater. `World.craters` makes one.

    Attributes:
        id: the same for a crater in every listing.
        at: the place of its centre, of the shape (craters, 2).
        diameter: of its rim, in metres.
        depth: metres from the rim down to the floor.
        age: from 0, which is fresh and sharp, to 1, which is shallow and rounded.
    """

    id: NDArray[np.uint64]
    at: Floats
    diameter: Floats
    depth: Floats
    age: Floats


def _hits_of(found: Any) -> Hits:
    hit = found["kind"] != lib.TRL_HIT_NOTHING
    for field in "distance", "position", "normal":
        found[field][~hit] = np.nan
    layer = np.where(found["kind"] == lib.TRL_HIT_PROP, found["layer"], np.uint32(NO_LAYER))
    classes = found["class_number"]
    return Hits(hit, found["distance"], found["position"], found["normal"], classes, layer, found["id"], found["depth"])


def filter_of(props: bool, water: bool, layers: Iterable[SupportsIndex] | None) -> Any:
    """Listing layers is asking for their props."""
    numbers = None if layers is None else np.array([layer.__index__() for layer in layers], np.int64)
    if numbers is not None and ((numbers < 0) | (numbers >= NO_LAYER)).any():
        raise InputError(f"layers are numbered from 0, and these are {numbers.tolist()}")
    with_props = props if numbers is None else numbers.size > 0
    flags = lib.TRL_RAY_PROPS * bool(with_props) | lib.TRL_RAY_WATER * bool(water)
    if numbers is None:
        return struct("trl_filter", flags=flags)
    return struct("trl_filter", flags=flags, layers=numbers.astype(np.uint32), layer_count=numbers.size)


class Queries(Scene):
    def heights(self, at: ArrayLike, *, water: bool = False) -> Floats:
        """Gives the height of the solid ground at places of the shape (..., 2); with `water`, at least the sea's."""
        return self._heights(rows("at", at, 2), sea=water)

    def ground(self, at: ArrayLike) -> Ground:
        """The same with normals and slopes, which costs three times as much."""
        places = rows("at", at, 2)
        found: Any = np.empty(places.shape[:-1], _GROUND)
        self._ask(lib.trl_world_ground, found.size, places, found)
        water, missing = found["water"] != 0, found["missing"] != 0
        return Ground(
            found["height"], found["normal"], found["slope"], found["hole"], water, found["water_depth"], missing
        )

    def raycast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        range: ArrayLike = 0,
        radius: ArrayLike | None = None,
        props: bool = False,
        water: bool = False,
        layers: Iterable[SupportsIndex] | None = None,
    ) -> Hits:
        """Finds what each ray from a position hits first, or with `radius` each sphere that moves along one.

        A `range` of 0 is no limit. The ground is always hit; `props`, `water` and `layers` add to it.
        """
        shape, (starts, ways, ranges, radii) = together(
            origins=rows("origins", origins, 3),
            directions=rows("directions", directions, 3),
            range=column("range", range),
            radius=column("radius", 0 if radius is None else radius),
        )
        rays = np.concatenate([starts, ways, ranges], -1).view(_RAY)
        found = np.empty(shape, _HIT)
        targets = filter_of(props, water, layers)
        if radius is None:
            self._ask(lib.trl_world_raycast_filtered, found.size, rays, targets, found)
        else:
            self._ask(lib.trl_world_sweep_spheres, found.size, rays, radii, targets, found)
        return _hits_of(found)

    def line_of_sight(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        *,
        props: bool = False,
        water: bool = False,
        layers: Iterable[SupportsIndex] | None = None,
    ) -> NDArray[np.bool_]:
        """Says whether nothing lies between each pair of positions."""
        shape, pairs = together(starts=rows("starts", starts, 3), ends=rows("ends", ends, 3))
        clear = np.empty(shape, np.bool_)
        self._ask(lib.trl_world_line_of_sight_filtered, clear.size, *pairs, filter_of(props, water, layers), clear)
        return clear

    def overlap(
        self,
        centre: ArrayLike,
        radius: float,
        *,
        props: bool = False,
        water: bool = False,
        layers: Iterable[SupportsIndex] | None = None,
    ) -> Hits:
        """Finds all that one sphere touches where it is, the deepest first."""
        arguments = one_row("centre", centre, 3), float(radius), filter_of(props, water, layers)
        return _hits_of(self._list(lib.trl_world_overlap_sphere, arguments, _HIT))

    def instances(self, near: ArrayLike, within: float) -> Instances:
        """Lists every instance within so many metres of a place, whatever its height."""
        found: Any = self._list(lib.trl_py_instances, (one_row("near", near, 2), float(within)), _INSTANCE)
        return Instances(found["layer"], found["id"], found["transform"])

    def craters(self, near: ArrayLike, within: float, *, larger: float = 0) -> Craters:
        """Lists the invented craters that lie within so many metres of a place, and are `larger` or wider.

        Those are the craters of the relief's layers. The real ones in an elevation raster are never listed. Over a
        raster, layers invent only small craters, at most 1.3 cells wide, so over a fine one the list may be empty.
        """
        found: Any = self._list(lib.trl_py_craters, (one_row("near", near, 2), float(within), float(larger)), _CRATER)
        return Craters(found["id"], found["at"], found["diameter"], found["depth"], found["age"])

    def _list(self, function: Any, arguments: tuple[Any, ...], dtype: np.dtype[np.void]) -> Records:
        count = ffi.new("size_t *", 4096)
        while True:
            found = np.empty(count[0], dtype)
            self._ask(function, *arguments, found, found.size, count)
            if count[0] <= found.size:
                return found[: count[0]].copy()

    def export(self, file: FileName, *, near: ArrayLike, within: float, spacing: float) -> float:
        """Writes the ground around a place as .glb, .obj or .tif, and gives how far that can be from the truth."""
        desc = struct("trl_export_desc", file=file, at=list(one_row("near", near, 2)), within=within, spacing=spacing)
        bound = ffi.new("double *")
        call(lib.trl_export_ground, self._held(), desc, bound)
        return float(bound[0])
