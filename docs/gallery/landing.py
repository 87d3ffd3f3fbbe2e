#!/usr/bin/env python3
"""Draws one frame of the lunar landing data set: the left image with its labels, the depth and the lidar's points.

It needs NumPy and Pillow:

    python examples/python/lunar_descent.py FOLDER --frames 4 --width 848
    docs/gallery/landing.py FOLDER 2 landing.jpg
"""

import argparse
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

CRATER, BOULDER = "#40d0ff", "#ffb020"
SMALLEST_BOULDER = 30  # pixels
NEAR_TO_FAR = np.array([[253, 231, 37], [94, 201, 98], [33, 145, 140], [59, 82, 139], [68, 1, 84]])


def colours(values: NDArray[np.float64], low: float, high: float) -> NDArray[np.uint8]:
    stops = np.linspace(low, high, len(NEAR_TO_FAR))
    return np.stack([np.interp(values, stops, band) for band in NEAR_TO_FAR.T], -1).astype(np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("frame", type=int)
    parser.add_argument("picture", type=Path)
    options = parser.parse_args()
    stem = f"{options.folder}/{options.frame:03d}"

    levels = np.asarray(Image.open(f"{stem}-left.png"))
    shown = (levels / np.percentile(levels, 99.7)).clip(0, 1) ** 0.65
    left = Image.fromarray((255 * shown).astype(np.uint8)).convert("RGB")
    pen = ImageDraw.Draw(left)
    for crater in json.loads(Path(f"{stem}-labels.json").read_text())["craters"]:
        pen.polygon([tuple(pixel) for pixel in crater["rim"]], outline=CRATER)
    for boulder in json.loads((options.folder / "boulders.json").read_text())["annotations"]:
        if boulder["image_id"] == options.frame and boulder["area"] >= SMALLEST_BOULDER:
            x, y, width, height = boulder["bbox"]
            pen.rectangle((x - 1, y - 1, x + width, y + height), outline=BOULDER)

    depth = np.load(f"{stem}-truth.npz")["depth"]
    near, far = np.nanmin(depth), np.nanmax(depth)
    depth_map = Image.fromarray(colours(np.nan_to_num(depth, nan=far), near, far))

    # The lidar's own view, coloured by height above the plane that fits its points best.
    points = np.load(f"{stem}-lidar.npy")
    offsets = points - points.mean(0)
    normal = np.linalg.svd(offsets, full_matrices=False)[2][-1]
    below = offsets @ normal * np.sign(normal[2])
    pixels = points[:, :2] / points[:, 2:] * 1.4 * left.height + np.divide(left.size, 2)
    cloud = Image.new("RGB", left.size)
    pen = ImageDraw.Draw(cloud)
    for (x, y), colour in zip(pixels, colours(below, *np.percentile(below, [1, 99])).tolist(), strict=True):
        pen.ellipse((x - 4, y - 4, x + 4, y + 4), fill=tuple(colour))

    sheet = Image.new("RGB", (left.width * 3 // 2, left.height))
    sheet.paste(left)
    sheet.paste(depth_map.reduce(2), (left.width, 0))
    sheet.paste(cloud.reduce(2), (left.width, left.height // 2))
    pen = ImageDraw.Draw(sheet)
    pen.text((left.width + 8, 6), "Depth", font_size=16)
    pen.text((left.width + 8, left.height // 2 + 6), "Lidar", font_size=16)
    sheet.save(options.picture, quality=80, optimize=True)


if __name__ == "__main__":
    main()
