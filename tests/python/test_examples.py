"""The examples run, and what they write is right."""

import json
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from evo.tools.file_interface import read_tum_trajectory_file
from files import read_png
from gymnasium.utils.env_checker import check_env
from pycocotools.coco import COCO

EXAMPLES = Path(__file__).parents[2] / "examples/python"


@pytest.fixture(scope="module")
def landing(tmp_path_factory):
    """The last of two frames, 12 m up, with the calibration as OpenCV reads it."""
    folder = tmp_path_factory.mktemp("landing")
    small = ["--frames", "2", "--width", "128"]
    subprocess.run([sys.executable, EXAMPLES / "lunar_descent.py", folder, *small], check=True)
    storage = cv2.FileStorage(str(folder / "calibration.json"), cv2.FILE_STORAGE_READ)
    matrices = {name: storage.getNode(name).mat() for name in ("M1", "D1", "M2", "D2", "R", "T", "R_lidar", "T_lidar")}
    return SimpleNamespace(folder=folder, depth=np.load(folder / "001-truth.npz")["depth"], **matrices)


def sample(image, pixels):
    """Bilinear, and NaN outside the image."""
    pixels = np.float32(pixels).reshape(-1, 1, 2)
    return cv2.remap(np.float32(image), pixels, None, cv2.INTER_LINEAR, borderValue=np.nan).ravel()


def points_seen(landing, pixels):
    """In the left camera's axes."""
    rays = cv2.undistortPoints(np.float64(pixels)[:, None], landing.M1, landing.D1)[:, 0]
    return np.column_stack([rays, np.ones(len(rays))]) * sample(landing.depth, pixels)[:, None]


def test_the_landers_lidar_agrees_with_its_depth(landing):
    points = np.load(landing.folder / "001-lidar.npy") @ landing.R_lidar.T + landing.T_lidar.T
    pixels, _ = cv2.projectPoints(points, np.zeros(3), np.zeros(3), landing.M1, landing.D1)
    error = points[:, 2] - sample(landing.depth, pixels)
    assert np.isfinite(error).sum() > 3900
    assert abs(np.nanmedian(error)) < 0.005
    assert np.nanmedian(abs(error)) < 0.03


def test_the_landers_stereo_pair_matches_best_where_its_calibration_says(landing):
    left, right = (read_png(landing.folder / f"001-{name}.png") for name in ("left", "right"))
    pixels = np.mgrid[16:120, 8:88].reshape(2, -1).T
    turn, _ = cv2.Rodrigues(landing.R)
    matches, _ = cv2.projectPoints(points_seen(landing, pixels), turn, landing.T, landing.M2, landing.D2)
    shifts = [(0, 0), (0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)]
    errors = [abs(sample(right, matches + shift) - sample(left, pixels)).mean() for shift in shifts]
    assert errors[0] < min(errors[1:])


def test_the_landers_craters_are_as_deep_as_their_labels(landing):
    pose = read_tum_trajectory_file(landing.folder / "poses.tum").poses_se3[1]
    up = pose[:3, :3].T @ pose[:3, 3] / np.linalg.norm(pose[:3, 3])
    ratios = [
        (points_seen(landing, crater["rim"]) - points_seen(landing, [crater["centre"]])).mean(0) @ up / crater["depth"]
        for crater in json.loads((landing.folder / "001-labels.json").read_text())["craters"]
    ]
    assert 0.6 < np.nanmedian(ratios) < 1.3


def test_the_landers_boulders_have_masks(landing):
    coco = COCO(landing.folder / "boulders.json")
    assert 0.002 < sum(coco.annToMask(label) for label in coco.imgToAnns[1]).mean() < 0.1
    assert min(label["area"] for label in coco.anns.values()) >= 4


def test_the_drones_boxes_are_its_cars(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "drone_dataset.py", tmp_path, "2"], check=True)
    coco = COCO(tmp_path / "boxes.json")
    for k in range(2):
        masks = [coco.annToMask(label) for label in coco.imgToAnns[k]]
        assert masks
        assert (sum(masks) == (np.load(tmp_path / f"{k:05d}-classes.npy") == coco.getCatIds(["car"])[0])).all()


def test_gymnasium_accepts_the_forest():
    example = runpy.run_path(str(EXAMPLES / "forest_env.py"))
    with example["ForestFlight"]() as env:
        check_env(env, skip_render_check=True)
        observation, _ = env.reset(seed=1)
        assert env.action_space.contains(example["toward_the_open"](observation))
        assert 0 < observation["depth"].min() < 10


def test_the_lander_refuses_a_night(tmp_path: Path) -> None:
    night = [tmp_path / "set", "--time", "2027-01-04", "--frames", "1", "--width", "32"]
    done = subprocess.run([sys.executable, EXAMPLES / "lunar_descent.py", *night], capture_output=True, text=True)
    assert done.returncode == 1
    assert "It is night" in done.stderr
    assert not (tmp_path / "set").exists()
