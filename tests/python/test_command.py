"""Python's pixels and points are the command's, bit for bit."""

import json
import subprocess
import sys

import numpy as np
import pytest
from conftest import SIZE, SUN
from files import read_png, read_tiff
from numpy.testing import assert_array_equal

import terrella

LABELS = ["depth", "ids", "classes", "flow"]


def test_a_flight_equals_the_commands(yard, renderer, folder, flown):
    flight = terrella.Flight(yard, folder / "path.csv", fps=2, size=SIZE)
    assert flight.times.tolist() == [0, 0.5, 1]
    cameras = flight.cameras()
    sun = yard.directions(cameras[0].at, SUN)
    for k, time in enumerate(flight.times):
        yard.elapsed = time
        picture = renderer.render(cameras[k], ["colour", *LABELS], sun=sun, previous=cameras[max(k - 1, 0)])
        assert_array_equal(picture.colour, read_png(flown / f"{k}.png"), strict=True)
        for name in LABELS:
            assert_array_equal(getattr(picture, name), read_tiff(flown / f"{name}-{k}.tif"), strict=True)
        stats = json.loads((flown / f"{k}.json").read_text())
        assert (stats["time"], stats["exposure"]) == (time, picture.stats["exposure"])
        assert stats["classes"] == {str(number): name for number, name in yard.classes.items()}


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("", {}),
        ("--at -4600,2700,150", {"at": (-4600, 2700, 150)}),
        ("--ortho -4600,2800,60", {"ortho": (-4600, 2800, 60)}),
        ("--look 30,-20,5 --intrinsics 90,80,40,30", {"look": (30, -20, 5), "intrinsics": (90, 80, 40, 30)}),
    ],
)
def test_a_camera_is_placed_as_the_command_places_it(yard, command, folder, flags, keywords):
    command(f"render yard.json --size 96x64 {flags} --stats placed.json --no-shadows")
    wanted = json.loads((folder / "placed.json").read_text())["camera"]
    camera = yard.camera(size=SIZE, **keywords)
    assert camera.position.tolist() == wanted["position"]
    assert camera.rotation.tolist() == wanted["rotation"]
    assert camera.intrinsics.tolist() == wanted["intrinsics"]


def test_a_rig_equals_the_commands(renderer, camera, command, folder):
    rig = {"bits": 12, "grey": True, "blur": 0.7, "full_well": 3000, "read_noise": 4, "seed": 5, "vignetting": 0.3}
    rig["cameras"] = {"left": {}, "right": {"offset": [1, 0, 0]}}
    (folder / "rig.json").write_text(json.dumps(rig))
    command("render yard.json --above -4600,2775,12 --look 0,-25 --size 96x64 --sensor rig.json -o rig/{camera}.png")
    pair = renderer.render(camera, ["colour", "depth"], sensor=rig, number=0)
    for name in "left", "right":
        assert_array_equal(pair[name].colour, read_png(folder / f"rig/{name}.png"), strict=True)
        pair[name].save(folder / "saved.png")
        assert (folder / "saved.png").read_bytes() == (folder / f"rig/{name}.png").read_bytes()

    # A point's disparity is the focal length times the baseline over its depth.
    left, right = pair.camera
    seen, _ = right.project(left.unproject(pair["left"].depth))
    assert seen[..., 0] == pytest.approx(np.arange(96) - left.intrinsics[0] / pair["left"].depth, abs=1e-4)


def test_a_scan_equals_the_commands(yard, camera, command, folder):
    wanted = command("lidar yard.json --above -4600,2775,12 --look 0,-25 --columns 90 --noise 0.05 --drop-out 0.1 -o -")
    terrella.Lidar(yard, columns=90, noise=0.05, drop_out=0.1).sweep(camera).save(folder / "scan.csv")
    assert wanted.count(b"\n") > 1000
    assert (folder / "scan.csv").read_bytes() == wanted


@pytest.mark.parametrize("timed", [False, True])
def test_another_program_closes_a_loop_through_fly(yard, renderer, folder, timed):
    line = "-m terrella fly yard.json --path - --size 96x64 --sun 200,40 -o -"
    with subprocess.Popen(
        [sys.executable, *line.split()], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as fly:
        fly.stdin.write(b"time,x,y,above,heading,pitch\n" if timed else b"x,y,above,heading,pitch\n")
        heading = 0
        for k in range(3):
            fly.stdin.write((f"{k / 30:.3f}," * timed + f"-4600,2775,12,{heading},-25\n").encode())
            fly.stdin.flush()
            pixels = np.frombuffer(fly.stdout.read(96 * 64 * 4), np.uint8).reshape(64, 96, 4)
            yard.elapsed = k / 30
            wanted = renderer.render(yard.camera(above=(-4600, 2775, 12), look=(heading, -25), size=SIZE), sun=SUN)
            # A rounded time puts the frame just short of its row.
            assert abs(pixels[..., :3] - wanted.colour.astype(int)).mean() <= (3 if timed else 0)
            heading += 1 + int(pixels[32, 48, 1]) % 5
        fly.stdin.close()
        assert fly.stdout.read() == b""
    assert fly.returncode == 0
