"""What the tests of the installed package share. tests/package/python.sh runs them."""

import json
import subprocess
import sys

import pytest

import terrella

SIZE = 96, 64
SUN = 200, 40
YARD = {
    "version": 1,
    "radius": 0,
    "bounce": False,
    "relief": {"kind": "island"},
    "scatter": [{"model": "builtin:rock:0", "per_km2": 3000, "scale": [1, 2], "cull_distance": 150, "class": "stone"}],
    "movers": [{"model": "builtin:rock:1", "size": 4, "path": "drive.csv", "class": "truck", "colour": "#e03020"}],
}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Holds yard.json, in which a truck drives east, and path.csv, which flies toward it at 2 frames a second."""
    folder = tmp_path_factory.mktemp("yard")
    (folder / "yard.json").write_text(json.dumps(YARD))
    (folder / "drive.csv").write_text("time,x,y\n0,-4604,2800\n2,-4596,2800\n")
    (folder / "path.csv").write_text("time,x,y,above,heading,pitch\n0,-4600,2775,12,0,-25\n1,-4601,2778,12,4,-27\n")
    return folder


@pytest.fixture(scope="session")
def yard(folder):
    return terrella.World(folder / "yard.json")


@pytest.fixture(scope="session")
def renderer(yard):
    return terrella.Renderer(yard)


@pytest.fixture(autouse=True)
def at_time_zero(yard):
    yard.elapsed = 0
    yard.elapsed = 0


@pytest.fixture(scope="session")
def camera(yard):
    return yard.camera(above=(-4600, 2775, 12), look=(0, -25), size=SIZE)


@pytest.fixture(scope="session")
def command(folder):
    def run(line):
        done = subprocess.run([sys.executable, "-m", "terrella", *line.split()], cwd=folder, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    return run


@pytest.fixture(scope="session")
def flown(command, folder):
    """The folder of that flight's three frames, with every kind of label."""
    command(
        "fly yard.json --path path.csv --fps 2 --size 96x64 --sun 200,40 -o flown/%d.png --depth flown/depth-%d.tif"
        " --ids flown/ids-%d.tif --flow flown/flow-%d.tif --classes flown/classes-%d.tif --stats flown/%d.json"
        " --boxes flown/boxes.json --poses flown/colmap"
    )
    return folder / "flown"
