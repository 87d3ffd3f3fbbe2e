"""Reading the command's files with other programs."""

import warnings

import cv2
import rasterio


def read_tiff(file):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        with rasterio.open(file) as raster:
            return raster.read(1) if raster.count == 1 else raster.read().transpose(1, 2, 0)


def read_png(file):
    pixels = cv2.imread(str(file), cv2.IMREAD_UNCHANGED)
    return pixels if pixels.ndim == 2 else pixels[..., ::-1]
