"""The examples run, and what they write is right."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
from files import read_png
from gymnasium.utils.env_checker import check_env
from pycocotools.coco import COCO

EXAMPLES = Path(__file__).parents[2] / "examples/python"


def test_the_landers_stereo_pair_agrees_with_its_depth(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "lunar_descent.py", tmp_path, "2"], check=True)
    left, right = (read_png(tmp_path / f"{name}-001.png").astype(float) for name in ("left", "right"))
    focal_length = 192 / np.tan(np.radians(25))
    columns = np.arange(512) - np.rint(focal_length / np.load(tmp_path / "depth-001.npy")).astype(int)
    matched = np.take_along_axis(right, columns.clip(0), axis=1)
    assert abs(matched - left)[:, 30:].mean() < 0.4 * abs(right - left)[:, 30:].mean()
    assert b"element vertex 4096\n" in (tmp_path / "lidar-001.ply").read_bytes()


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
