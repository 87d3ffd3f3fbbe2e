"""Models, and layers of their instances: listed, scattered by rule, or moving."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from terrella._arrays import Records, one_row, rows
from terrella._colours import linear_colours, srgb_bytes
from terrella._library import FileName, ffi, lib, struct, text, texts
from terrella._scene import Scene
from terrella.errors import InputError
from terrella.frames import TRANSFORM

_BUILTIN = "builtin:"

Where = str | Mapping[str, Literal[True] | Sequence[float]]
"""Masks, as a scene file's "where" has them."""


class Model:
    """A model that has been added to a world. Any number of its layers can share it."""

    def __init__(self, world: Scene, handle: Any) -> None:
        self._world = world
        self._handle = handle

    def remove(self) -> None:
        """Fails while a layer uses it."""
        self._world._change(lib.trl_world_remove_model, self._handle[0])


def checked_transforms(transforms: Records) -> Records:
    if not isinstance(transforms, np.ndarray) or transforms.dtype != TRANSFORM:
        raise InputError("transforms must come from World.transforms or terrella.transforms")
    return np.ascontiguousarray(transforms).reshape(-1)


def _masks_of(where: Where) -> list[tuple[str, float, float]]:
    if isinstance(where, str):
        return [(where, 0, 0)]
    masks: list[tuple[str, float, float]] = []
    for name, given in where.items():
        ends = np.ravel(given).tolist()
        if given is True:
            masks.append((name, 0, 0))
        elif len(ends) == 2 and ends[0] != ends[1]:
            masks.append((name, ends[0], ends[1]))
        elif len(ends) == 4 and ends[0] < ends[1] <= ends[2] < ends[3]:
            masks += [(name, ends[0], ends[1]), (name, ends[3], ends[2])]
        else:
            raise InputError(f"the mask by {name!r} must be True, two numbers that differ, or four that rise")
    return masks


def _checked_id(id: int) -> int:
    if not 0 <= id < 2**64:
        raise InputError(f"there is no instance {id}")
    return int(id)


class Layer:
    """It stays until it is removed, whether or not this object is kept."""

    def __init__(self, world: Scene, number: int) -> None:
        self._world = world
        self.number = number
        """In a picture's ids, its instances have 16 more than this."""

    def __index__(self) -> int:
        return self.number

    def __repr__(self) -> str:
        return f"<terrella.{type(self).__name__} {self.number}>"

    @property
    def class_number(self) -> int:
        """Its key in `World.classes`."""
        return int(self._world._read(lib.trl_world_class_of, self.number))

    def set_class(self, name: str | None) -> None:
        """Gives it the class that pictures, boxes and lidar points name it by. None makes it a plain prop."""
        self._world._change(lib.trl_world_set_class, self.number, name)

    def remove_instance(self, id: int) -> None:
        """Removes a listed instance, or hides a scattered one."""
        self._world._change(lib.trl_world_remove_instance, self.number, _checked_id(id))

    def remove(self) -> None:
        self._world._change(lib.trl_world_remove_layer, self.number)


class Props(Layer):
    """A layer of listed instances, which mostly stand still."""

    def add(self, transforms: Records) -> range:
        """Gives their ids."""
        given = checked_transforms(transforms)
        first = ffi.new("uint64_t *")
        self._world._change(lib.trl_world_add_instances, self.number, len(given), given, first)
        return range(first[0], first[0] + len(given))

    def move(self, id: int, transform: Records) -> None:
        given = checked_transforms(np.asarray(transform))
        if len(given) != 1:
            raise InputError("move takes one transform; a layer of movers sets many at once")
        self._world._change(lib.trl_world_move_instance, self.number, _checked_id(id), given)


class Movers(Layer):
    """A layer of instances that move in every frame."""

    def set(self, transforms: Records, colours: ArrayLike | None = None) -> None:
        """Replaces them all. Mover k has the id k, and its flow is from where the call before put mover k.

        A transform with a scale of 0 hides that mover from pictures and queries, so that the others keep their ids.
        It has no flow in the call that brings it back.

        Colours are "#rrggbb" or sRGB from 0 to 255, one for all or one for each, and multiply the model's own.
        """
        given = checked_transforms(transforms)
        tints = None if colours is None else srgb_bytes("colours", colours, len(given))
        self._world._change(lib.trl_world_set_movers, self.number, len(given), given, tints)


class Layers(Scene):
    @property
    def classes(self) -> dict[int, str]:
        """The name of each number that a picture's or a scan's classes can have."""
        with self._lock:
            count = self._read(lib.trl_world_class_count)
            names = {number: self._read(lib.trl_world_class_name, number) for number in range(count)}
            return {number: text(name) for number, name in names.items() if name}

    @property
    def layers(self) -> list[Layer]:
        """All of its layers, the scene's own too."""
        numbers = np.empty(lib.TRL_MAX_LAYERS, np.uint32)
        count = self._read(lib.trl_world_layers, numbers, numbers.size)
        return [Layer(self, number) for number in numbers[:count].tolist()]

    def add_model(
        self,
        model: FileName,
        *,
        size: float | None = None,
        up: str | None = None,
        turn: float = 0,
        tint: ArrayLike | None = None,
    ) -> Model:
        """Reads a model's file, or makes a built-in one such as "builtin:conifer" or "builtin:rock:2".

        `size` rescales it to that height, and `up` is "x", "y" or "z" where its file is wrong about that.
        `turn` is clockwise from above: give a glTF vehicle 180, so that its front is ahead.
        `tint` multiplies the linear red, green and blue of a built-in one.
        """
        handle = ffi.new("trl_model *")
        name = os.fspath(model)
        if name.startswith(_BUILTIN):
            if up or turn:
                raise InputError("a built-in model takes neither up nor turn")
            kind, _, variant = name.removeprefix(_BUILTIN).partition(":")
            number = int(variant or 0) if variant in ("", *"0123456789") else lib.TRL_BUILTIN_VARIANTS
            gains = None if tint is None else list(one_row("tint", tint, 3))
            desc = struct("trl_builtin_desc", name=kind, variant=number, size=size, tint=gains)
            self._change(lib.trl_world_add_builtin_model, desc, handle)
        elif tint is not None:
            raise InputError("only a built-in model takes a tint")
        else:
            desc = struct(
                "trl_model_file_desc",
                host=lib.trl_py_host(),
                file=name,
                size=size,
                up=up,
                turn=turn,
                lod_levels=lib.TRL_MAX_LOD_LEVELS,
            )
            self._change(lib.trl_world_load_model, desc, handle)
        return Model(self, handle)

    def add_mesh(self, vertices: ArrayLike, triangles: ArrayLike, colours: ArrayLike = (255, 255, 255)) -> Model:
        """Makes a model from vertices with Y ahead and Z up, and triangles that run counter-clockwise.

        Triangles that share a vertex are shaded smoothly. Colours are "#rrggbb" or sRGB from 0 to 255, one for
        all or one for each vertex.
        """
        positions = rows("vertices", vertices, 3).reshape(-1, 3).astype(np.float32)
        corners = rows("triangles", triangles, 3)
        if ((corners < 0) | (corners >= len(positions)) | (corners % 1 != 0)).any():
            raise InputError(f"triangles must be the numbers of vertices, from 0 to {len(positions) - 1}")
        linear = linear_colours("colours", colours, len(positions))
        mesh = struct(
            "trl_mesh_desc",
            positions=positions,
            colours=np.column_stack([linear, np.ones(len(linear))]).astype(np.float32, order="C"),
            vertex_count=len(positions),
            indices=corners.astype(np.uint32),
            index_count=corners.size,
            lod_levels=lib.TRL_MAX_LOD_LEVELS,
        )
        part = struct("trl_part_desc", mesh=mesh, material=lib.trl_material_default())
        handle = ffi.new("trl_model *")
        self._change(lib.trl_world_add_model, struct("trl_model_desc", name="mesh", parts=part, part_count=1), handle)
        return Model(self, handle)

    def _own_model(self, model: Model | FileName) -> Any:
        own = model if isinstance(model, Model) else self.add_model(model)
        if own._world is not self:
            raise InputError("the model belongs to another world")
        return own._handle[0]

    def _add_layer(self, function: Any, class_name: str | None, *arguments: Any) -> int:
        number = ffi.new("trl_layer *")
        with self._alone():
            self._ask(function, *arguments, number)
            try:
                self._ask(lib.trl_world_set_class, number[0], class_name)
            except (InputError, TypeError):
                self._ask(lib.trl_world_remove_layer, number[0])
                raise
        return int(number[0])

    def add_props(
        self,
        model: Model | FileName,
        transforms: Records | None = None,
        *,
        class_name: str | None = None,
        cull_distance: float = 0,
    ) -> Props:
        """Adds a layer of listed instances. A `cull_distance` of 0 is no limit."""
        given = None if transforms is None else checked_transforms(transforms)
        layer = Props(self, self._add_layer(lib.trl_world_add_props, class_name, self._own_model(model), cull_distance))
        if given is not None:
            layer.add(given)
        return layer

    def add_movers(self, model: Model | FileName, *, class_name: str | None = None, cull_distance: float = 0) -> Movers:
        """Adds an empty layer of movers."""
        own = self._own_model(model)
        return Movers(self, self._add_layer(lib.trl_world_add_movers, class_name, own, cull_distance))

    def add_scatter(
        self,
        model: Model | FileName | Sequence[Model | FileName],
        *,
        per_km2: float = 0,
        rock_cover: float = 0,
        where: Where | None = None,
        height: ArrayLike = (0, 0),
        slope: ArrayLike = (0, 0),
        temperature: ArrayLike = (0, 0),
        moisture: ArrayLike = (0, 0),
        scale: ArrayLike = (1, 1),
        align: float = 0,
        clumping: float = 0,
        clump_size: float | None = None,
        class_name: str | None = None,
        cull_distance: float | None = None,
    ) -> Layer:
        """Scatters one model, or several evenly, by the rules of a scene file. A range of (0, 0) is no limit."""
        models = [model] if isinstance(model, (Model, str, os.PathLike)) else list(model)
        ranges = {"height": height, "slope": slope, "temperature": temperature, "moisture": moisture, "scale": scale}
        masks = _masks_of(where or {})
        names = texts([name for name, _, _ in masks])
        each_name = ffi.cast("char **", names)
        desc = struct(
            "trl_scatter_desc",
            masks=ffi.new("trl_mask[]", [(each_name[k], *mask[1:]) for k, mask in enumerate(masks)]),
            mask_count=len(masks),
            rock_cover=rock_cover,
            models=ffi.new("trl_model[]", [self._own_model(each) for each in models]),
            model_count=len(models),
            per_km2=per_km2,
            align=align,
            clumping=clumping,
            clump_size=clump_size,
            cull_distance=cull_distance,
            **{name: list(one_row(name, ends, 2)) for name, ends in ranges.items()},
        )
        return Layer(self, self._add_layer(lib.trl_world_add_scatter, class_name, desc))
