"""Reading colours, which are sRGB: "#rrggbb", or whole numbers from 0 to 255."""

import re

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terrella._arrays import Floats
from terrella.errors import InputError

_OPAQUE = 255


def _bytes_of_texts(name: str, texts: NDArray[np.str_], has_opacity: bool) -> NDArray[np.uint8]:
    pattern = "#[0-9a-fA-F]{6}" + "([0-9a-fA-F]{2})?" * has_opacity
    channels = 3 + has_opacity
    found = []
    for text in texts.ravel().tolist():
        if not re.fullmatch(pattern, text):
            raise InputError(f'{name} has {text!r}; write a colour as "#e03020", or as numbers from 0 to 255')
        found.append([*bytes.fromhex(text[1:]), _OPAQUE][:channels])
    return np.array(found, np.uint8).reshape(*texts.shape, channels)


def srgb_bytes(name: str, colours: ArrayLike, count: int, *, has_opacity: bool = False) -> NDArray[np.uint8]:
    """Takes one for all or one for each, and gives `count` rows. An opacity that is left out is full."""
    given = np.asarray(colours)
    if given.dtype.kind == "U":
        given = _bytes_of_texts(name, given, has_opacity)
    is_bytes = given.dtype == np.uint8 or (given.dtype.kind in "iu" and ((given >= 0) & (given <= 255)).all())
    channels = 3 + has_opacity
    if not is_bytes or given.shape not in ((3,), (count, 3), (channels,), (count, channels)):
        raise InputError(f'{name} must be "#rrggbb", or whole numbers from 0 to 255 of the shape (3,) or ({count}, 3)')
    made = np.full((count, channels), _OPAQUE, np.uint8)
    made[:, : given.shape[-1]] = given
    return made


def linear_colours(name: str, colours: ArrayLike, count: int) -> Floats:
    encoded = srgb_bytes(name, colours, count) / 255
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
