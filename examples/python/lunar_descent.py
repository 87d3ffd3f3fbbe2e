"""A lander comes down on the Moon with a stereo camera and a lidar, and writes a labelled data set.

python lunar_descent.py FOLDER [--time 2027-01-14T06:00Z] [--site 20.19 30.77] [--elevation DEM.tif]
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

import terrella

DURATION = 60  # seconds
FIRST_HEIGHT, LAST_HEIGHT = 400, 12  # metres above the site
SMALLEST_BOULDER = 4  # pixels
LIDAR_OFFSET = 0.5, 0.2, 0  # metres right, down and ahead of the left camera


def make_world(time: str, elevation: list[str]) -> terrella.World:
    """The invented Moon. Over real elevation, it adds only what is smaller than the rasters' cells."""
    world = terrella.World({"preset": "moonlike2", "elevation": elevation}, time=time)
    for layer in world.layers[1:]:  # Layer 0 is pebbles, under 30 cm.
        layer.set_class("boulder")
    return world


def check_sunlight(world: terrella.World, site: list[float]) -> None:
    """Exits if the descent would end in the dark. Near a pole, the sun's elevation alone does not tell."""
    sky = world.sky(site)
    azimuth, elevation = sky.sun_angles
    print(f"The sun is at azimuth {azimuth:.1f} and elevation {elevation:.1f} degrees.")
    if world.raycast(world.local_frame(site).to_world([0, 0, LAST_HEIGHT]), sky.sun).hit:
        why = "It is night at the site" if elevation < 0 else "The terrain hides the sun from the site"
        sys.exit(f"{why}, so the images would be black. Try another --time: a lunar night lasts 15 days.")


def make_stereo(width: int) -> terrella.Sensor:
    """Two 12-bit cameras, 1 m apart and not quite parallel."""
    height, focal_length = width * 3 // 4, 0.9 * width
    rig = {
        "size": [width, height],
        "intrinsics": [focal_length, focal_length, 0.504 * width, 0.493 * height],
        "distortion": [-0.12, 0.03, 0.0004, -0.0002],  # OpenCV's k1, k2, p1 and p2
        "blur": 0.5,
        "vignetting": 0.2,
        "full_well": 20000,
        "read_noise": 12,
        "grey": True,
        "linear": True,
        "bits": 12,
        "cameras": {"left": {}, "right": {"offset": [1, 0, 0], "turn": [-0.5, 0.1, 0.2]}},
    }
    return terrella.Sensor(rig)


def make_lidar(world: terrella.World) -> terrella.Lidar:
    """A flash lidar: 64 by 64 rays over 36 degrees, all fired at once."""
    azimuth, elevation = np.meshgrid(np.linspace(-18, 18, 64), np.linspace(18, -18, 64))
    directions = np.column_stack([azimuth.ravel(), elevation.ravel()])
    return terrella.Lidar(world, directions=directions, range=2000, noise=0.03, drop_out=0.01)


def write_calibration(file: Path, left: terrella.Camera, right: terrella.Camera, lidar: terrella.Camera) -> None:
    """Writes JSON for cv2.FileStorage, with the names of OpenCV's stereo calibration sample."""
    matrices = {"M1": left.matrix, "D1": left.distortion, "M2": right.matrix, "D2": right.distortion}
    matrices["R"], matrices["T"] = right.extrinsics(left)
    matrices["R_lidar"], matrices["T_lidar"] = left.extrinsics(lidar)

    nodes: dict[str, Any] = {"width": left.size[0], "height": left.size[1]}
    for name, matrix in matrices.items():
        rows, data = len(matrix), matrix.ravel().tolist()
        nodes[name] = {"type_id": "opencv-matrix", "rows": rows, "cols": len(data) // rows, "dt": "d", "data": data}
    file.write_text(json.dumps(nodes, indent=1))


def crater_labels(world: terrella.World, camera: terrella.Camera, craters: terrella.Craters) -> list[dict[str, Any]]:
    """Drapes each crater's rim over the ground and projects it. Keeps those whose centres are in the image."""
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    centre_and_rim = np.vstack([[0, 0, 0], np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])])
    labels = []
    for k, place in enumerate(craters.at):
        places = world.places(world.local_frame(place).to_world(centre_and_rim * craters.diameter[k] / 2))
        places[:, 2] = world.heights(places[:, :2])
        pixels, _ = camera.project(world.positions(places))
        if np.isfinite(pixels).all() and (pixels[0] >= 0).all() and (pixels[0] < camera.size).all():
            centre, *rim = pixels.round(2).tolist()
            facts = {name: getattr(craters, name)[k] for name in ("diameter", "depth", "age")}
            labels.append({"id": str(craters.id[k]), **facts, "centre": centre, "rim": rim})
    return labels


def descend(folder: Path, world: terrella.World, site: list[float], frames: int, width: int) -> None:
    """Flies in from the south, and writes every frame."""
    times = np.linspace(0, DURATION, frames)
    heights = np.geomspace(FIRST_HEIGHT, LAST_HEIGHT, frames)
    east_north_up = np.outer(heights, [0, -0.75, 1])
    poses = world.camera(position=world.local_frame(site).to_world(east_north_up), look_at=site)

    stereo, lidar = make_stereo(width), make_lidar(world)
    renderer, boulders = terrella.Renderer(world), terrella.Boxes(world, min_area=SMALLEST_BOULDER)
    folder.mkdir(parents=True, exist_ok=True)
    left, right = stereo.cameras(poses[0])
    write_calibration(folder / "calibration.json", left, right, poses[0].moved(offset=LIDAR_OFFSET))

    for k, pose in enumerate(poses):
        world.elapsed = times[k]
        pair = renderer.render(pose, ["colour", "depth", "ids", "sunlit"], sensor=stereo, samples=4)
        scan = lidar.sweep(pose.moved(offset=LIDAR_OFFSET))
        picture = pair["left"]

        for name in stereo.names:
            pair[name].save(folder / f"{k:03d}-{name}.png")
        np.savez_compressed(folder / f"{k:03d}-truth.npz", depth=picture.depth, sunlit=picture.sunlit)
        np.save(folder / f"{k:03d}-lidar.npy", scan.local[scan.hit])
        scan.save(folder / f"{k:03d}-lidar.ply")
        boulders.add(picture, f"{k:03d}-left.png")

        nearby = world.craters(near=site, within=2 * heights[k], larger=heights[k] / 20)
        craters = crater_labels(world, picture.camera, nearby)
        labels = {"time": times[k], "sun": world.sky(site).sun.tolist(), "craters": craters}
        (folder / f"{k:03d}-labels.json").write_text(json.dumps(labels))
        print(f"{heights[k]:4.0f} m up: {len(craters)} craters, {scan.hit.sum()} lidar returns")

    boulders.save(folder / "boulders.json")
    terrella.write_poses(folder / "poses.tum", poses, times=times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--time", default="2027-01-14T06:00Z", help="of the first frame, in ISO 8601")
    parser.add_argument("--site", type=float, nargs=2, default=[20.19, 30.77], metavar=("LAT", "LON"))
    parser.add_argument("--elevation", nargs="+", default=[], metavar="FILE", help="real terrain, the finest last")
    parser.add_argument("--frames", type=int, default=31)
    parser.add_argument("--width", type=int, default=640, help="of the images, in pixels")
    options = parser.parse_args()

    world = make_world(options.time, options.elevation)
    check_sunlight(world, options.site)
    descend(options.folder, world, options.site, options.frames, options.width)


if __name__ == "__main__":
    main()
