#!/usr/bin/env python3
"""Draws 24 views of a scene, with places, heights, headings and hours from a seed, as one sheet.

It needs terrella and ffmpeg on the PATH, and prints the flags that draw each view again:

    docs/gallery/sheet.py earthlike2 7 sheet.jpg
"""

import argparse
import csv
import math
import random
import subprocess
import tempfile
from pathlib import Path

COLUMNS, ROWS = 4, 6
LOWEST, HIGHEST = 1.7, 400e3  # metres above the ground
CANDIDATES = 2000
LOWEST_SUN = 4  # degrees


def places_on_land(scene: str, chance: random.Random, has_sea: bool) -> list[tuple[float, float]]:
    """Evenly spread over the globe, but for its sea."""
    rows = "".join(
        f"{math.degrees(math.asin(chance.uniform(-1, 1))):.4f},{chance.uniform(-180, 180):.4f}\n"
        for _ in range(CANDIDATES)
    )
    table = subprocess.run(["terrella", "height", scene], input=rows, capture_output=True, text=True, check=True)
    return [
        (float(row["lat"]), float(row["lon"]))
        for row in csv.DictReader(table.stdout.splitlines())
        if not has_sea or float(row["height"]) > 0
    ]


def sun_by_day(latitude: float, chance: random.Random) -> tuple[float, float]:
    """Its azimuth and elevation at a random hour of daylight, on a random day."""
    place = math.radians(latitude)
    while True:
        hour = chance.uniform(-math.pi, math.pi)
        season = math.radians(23.4) * math.sin(chance.uniform(0, 2 * math.pi))
        up = math.sin(place) * math.sin(season) + math.cos(place) * math.cos(season) * math.cos(hour)
        north = math.cos(place) * math.sin(season) - math.sin(place) * math.cos(season) * math.cos(hour)
        east = -math.cos(season) * math.sin(hour)
        if up > math.sin(math.radians(LOWEST_SUN)):
            return math.degrees(math.atan2(east, north)) % 360, math.degrees(math.asin(up))


def view_flags(number: int, place: tuple[float, float], chance: random.Random) -> list[str]:
    """The views rise from the first to the last, evenly in the logarithm of their height."""
    rise = max(0, (number + chance.random()) / (COLUMNS * ROWS) * 1.08 - 0.08)
    height = LOWEST * (HIGHEST / LOWEST) ** rise
    pitch = -4 - 42 * rise**2 + chance.uniform(-4, 4)
    azimuth, elevation = sun_by_day(place[0], chance)
    return [
        *("--above", f"{place[0]:.4f},{place[1]:.4f},{height:.1f}"),
        *("--look", f"{chance.uniform(0, 360):.0f},{pitch:.0f}"),
        *("--sun", f"{azimuth:.0f},{elevation:.0f}"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scene", help="a preset or a scene file, of a globe")
    parser.add_argument("seed", type=int)
    parser.add_argument("sheet", type=Path)
    parser.add_argument("--size", default="480x270", help="of each view")
    parser.add_argument("--samples", default="4")
    parser.add_argument("--dry", action="store_true", help="take places below height 0 too, where there is no sea")
    parser.add_argument("--list", action="store_true", help="only print the flags")
    options = parser.parse_args()

    chance = random.Random(options.seed)
    places = places_on_land(options.scene, chance, not options.dry)
    with tempfile.TemporaryDirectory() as folder:
        for number, place in enumerate(places[: COLUMNS * ROWS]):
            flags = view_flags(number, place, chance)
            print(*flags, flush=True)
            picture = ["--size", options.size, "--samples", options.samples, "-o", f"{folder}/{number}.png"]
            if not options.list:
                subprocess.run(["terrella", "render", options.scene, *flags, *picture], check=True)
        if not options.list:
            paste = ["-vf", f"tile={COLUMNS}x{ROWS}", "-q:v", "3", "-frames:v", "1", f"file:{options.sheet}"]
            subprocess.run(["ffmpeg", "-y", "-loglevel", "error", "-i", f"{folder}/%d.png", *paste], check=True)


if __name__ == "__main__":
    main()
