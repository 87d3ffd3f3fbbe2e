"""Judges what a packaged program made.

    judge.py planet PICTURE           it shows land under a sky
    judge.py alike PICTURE PICTURE    they differ by no more than rounding
    judge.py volcano PICTURE          it shows the ground of own_source.c
    judge.py ball PICTURE             a hill hides half of the host's ball, which casts a shadow
    judge.py runway PICTURE           it is night, and the lights of a runway lie ahead
    judge.py vehicle TRACK TERRELLA   the vehicle rests on the ground, as the command finds it
"""

import csv
import math
import subprocess
import sys
from statistics import mean

from PIL import Image, ImageChops, ImageStat


def band(file, top, bottom):
    image = Image.open(file).convert("RGB")
    return image.crop((0, int(image.height * top), image.width, int(image.height * bottom)))


def planet(file):
    sky, land = ImageStat.Stat(band(file, 0, 0.1)), ImageStat.Stat(band(file, 0.6, 1))
    assert sky.mean[2] > sky.mean[0] + 10 and sky.mean[2] > 120, f"the sky is {sky.mean}"
    assert 20 < land.mean[1] and land.mean[2] < sky.mean[2] - 30, f"the land is {land.mean}"
    assert land.stddev[1] > 5, "the land is blank"


def alike(first, second):
    difference = ImageStat.Stat(ImageChops.difference(band(first, 0, 1), band(second, 0, 1)))
    assert max(difference.mean) < 0.5, f"they differ by {difference.mean}"


def volcano(file):
    ground = ImageStat.Stat(band(file, 0.5, 0.9))
    assert min(ground.mean[:2]) > ground.mean[2] + 15, f"the ground is {ground.mean}, not brown"
    assert ground.stddev[0] > 8, "it has no stripes"


def ball(file):
    image = Image.open(file).convert("RGB")
    places = [(x, y) for y in range(image.height) for x in range(image.width)]
    rows = [y for (x, y), (r, g, b) in zip(places, image.getdata()) if r > 2 * g + 20]
    # The eye is level with the hill's top and the ball's centre, which is 230 m away.
    focal = 3 * image.height / 2
    half = math.pi * (focal * 12) ** 2 / (230**2 - 12**2) / 2
    assert abs(len(rows) / half - 1) < 0.04, f"{len(rows)} red pixels, not {half}"
    assert max(rows) <= image.height / 2, "the ball shows through the hill"

    def green(x, y):
        column, row = round(image.width / 2 + focal * x / (y + 200)), round(image.height / 2 + focal * 30 / (y + 200))
        return ImageStat.Stat(image.crop((column - 2, row, column + 2, row + 1))).mean[1]

    # A ray from the sun through the ball's upper part clears the hill, and meets the ground here.
    x, y = -0.85 * 39.5 / 0.4, 30 - 0.15 * 39.5 / 0.4
    assert green(x, y) < 0.7 * green(x - 25, y), "the ball casts no shadow"


def runway(file):
    image = band(file, 0, 1)
    assert max(ImageStat.Stat(image).mean) < 60, "the flight is not at night"
    # Above the aircraft, whose own lights are left out.
    ahead = list(image.crop((48, 24, 80, 44)).getdata())
    assert sum(r > 150 and r > g > b > 80 for r, g, b in ahead) >= 10, "the runway has no edge lights"
    assert sum(g > 150 and g > 2 * r for r, g, b in ahead) >= 4, "the runway has no threshold lights"


def vehicle(file, terrella):
    poses = [{key: float(value) for key, value in row.items()} for row in csv.DictReader(open(file))]
    assert len(poses) == 61
    heights = [pose["height"] for pose in poses]
    assert max(heights) - min(heights) > 5, "level ground would prove nothing"
    places, bottoms = "lat,lon\n", []
    for pose in poses:
        heading, pitch, roll = (math.radians(pose[key]) for key in ("heading", "pitch", "roll"))
        degree = math.radians(6371000 + pose["height"])
        for ahead, right in (1.5, -1), (1.5, 1), (-1.5, -1), (-1.5, 1):
            north = ahead * math.cos(heading) - right * math.sin(heading)
            east = ahead * math.sin(heading) + right * math.cos(heading)
            east /= math.cos(math.radians(pose["lat"]))
            places += f"{pose['lat'] + north / degree},{pose['lon'] + east / degree}\n"
            bottoms.append(pose["height"] + ahead * math.tan(pitch) - right * math.tan(roll))
    answer = subprocess.check_output([terrella, "height", "earthlike"], input=places, text=True)
    gaps = [bottom - float(row["height"])
            for bottom, row in zip(bottoms, csv.DictReader(answer.splitlines()), strict=True)]
    # Uneven ground can only twist it: both wheels of a diagonal are off alike, and the mean is 0.
    for k in range(0, len(gaps), 4):
        a, b, c, d = gaps[k:k + 4]
        assert max(abs(a - d), abs(b - c), abs(mean((a, b, c, d)))) < 0.005, (k // 4, a, b, c, d)


globals()[sys.argv[1]](*sys.argv[2:])
