"""NumPy arrays as a world's elevation and imagery."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terrella._arrays import Floats, numbers
from terrella._library import call, lib, struct
from terrella.errors import InputError

LARGEST_CELL_IN_DEGREES = 0.1
"""A grid with finer cells than this, where there are latitudes and longitudes, may be meant for a globe."""


@dataclass(frozen=True)
class Grid:
    cells: NDArray[Any]
    """Four bytes each."""
    transform: Floats
    """In GDAL's order."""

    def may_be_degrees(self) -> bool:
        x, across, _, y, _, down = self.transform
        return bool(abs(x) <= 360 and abs(y) <= 91 and max(abs(across), abs(down)) < LARGEST_CELL_IN_DEGREES)

    def source(self, body: Any) -> Any:
        """Whoever takes it must release it."""
        source = struct("trl_source")
        height, width = self.cells.shape[:2]
        call(lib.trl_py_array_source, body, self.cells, width, height, self.transform, source)
        return source


def _in_gdal_order(transform: Any, rows: int) -> Floats:
    given = numbers("transform", transform.to_gdal() if hasattr(transform, "to_gdal") else transform)
    if given.ndim == 0:
        given = np.array([0, given, 0, given * rows, 0, -given])
    if given.shape != (6,) or given[1] * given[5] == given[2] * given[4]:
        raise InputError(
            "transform must be a cell's size, rasterio's Affine, or six numbers in GDAL's order: "
            "(left, cell width, 0, top, 0, -cell height)"
        )
    return given


def height_grid(heights: ArrayLike, transform: Any, nodata: float | None) -> Grid:
    given = np.asanyarray(heights)
    if given.ndim == 3 and len(given) == 1:
        given = given[0]
    if given.ndim != 2 or not given.size or given.dtype.kind not in "iuf":
        raise InputError(f"heights is {given.dtype} of the shape {given.shape}; it must be rows and columns of numbers")
    cells = np.array(given, np.float32, order="C")
    cells[np.ma.getmaskarray(given) | (np.asarray(given) == nodata)] = np.nan
    return Grid(cells, _in_gdal_order(transform, len(cells)))


def imagery_grid(imagery: ArrayLike, heights: Grid) -> Grid:
    """It covers the same ground, in any number of pixels."""
    given = np.asarray(imagery)
    if given.dtype != np.uint8 or given.ndim != 3 or given.shape[2] not in (3, 4) or not given.size:
        raise InputError(
            f"imagery is {given.dtype} of the shape {given.shape}; it must be uint8, (rows, columns, 3 or 4)"
        )
    cells = np.full((*given.shape[:2], 4), 255, np.uint8)
    cells[..., : given.shape[2]] = given
    down, across = np.divide(heights.cells.shape, given.shape[:2])
    return Grid(cells, heights.transform * [1, across, down, 1, across, down])
