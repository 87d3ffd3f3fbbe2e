"""A camera's calibration means to OpenCV what the camera does; and it moves as a rig's cameras are mounted."""

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose

import terrella

PIXELS = np.array([[300.0, 200], [900, 650], [640, 20]])
PLACE = {"at": (46, 8, 900), "look": (70, -30, 10)}


@pytest.fixture(scope="module")
def globe() -> terrella.World:
    return terrella.World({}, body="wgs84")


@pytest.mark.parametrize(
    "lens",
    [
        {"intrinsics": (900, 950, 620, 370)},
        {"distortion": (-0.2, 0.05, 0.001, -0.002)},
        {"distortion": (-0.2, 0.05, 0.001, -0.002, 0.01, 0.02, 0.01, 0.003)},
        {"fisheye": (0.05, -0.01, 0.002, 0.001), "fov": 80},
    ],
)
def test_opencv_projects_as_the_camera_does(globe: terrella.World, lens: dict) -> None:
    camera = globe.camera(**PLACE, **lens)
    rotation, translation = camera.extrinsics()
    project = cv2.fisheye.projectPoints if "fisheye" in lens else cv2.projectPoints
    positions = camera.unproject(50, PIXELS)[:, None]
    pixels, _ = project(positions, cv2.Rodrigues(rotation)[0], translation, camera.matrix, camera.distortion)
    assert_allclose(pixels[:, 0], PIXELS, atol=1e-3)


def test_opencv_triangulates_from_a_pairs_extrinsics(globe: terrella.World) -> None:
    left = globe.camera(**PLACE)
    right = left.moved(offset=(2, 0.1, -0.2), turn=(-3, 1, 2))
    matches, _ = right.project(left.unproject(50, PIXELS))
    projections = left.matrix @ np.eye(3, 4), right.matrix @ np.column_stack(right.extrinsics(left))
    points = cv2.triangulatePoints(*projections, PIXELS.T, matches.T)
    assert_allclose(points[2] / points[3], 50, atol=1e-4)


def test_a_camera_moves_as_a_sensor_mounts_it(globe: terrella.World) -> None:
    pose = globe.camera(pose=(4e6, 3e6, 4.1e6, 1, 2, -3, 4))  # Its quaternion is not of unit length.
    mount = {"offset": (0.5, -2, 30), "turn": (130, -40, 25)}
    moved, mounted = pose.moved(**mount), terrella.Sensor(mount).cameras(pose)[0]
    assert_allclose(moved.position, mounted.position, atol=1e-8, rtol=0)
    assert_allclose(moved.project(mounted.unproject(50, PIXELS))[0], PIXELS, atol=1e-5)


def test_a_level_camera_moves_as_the_words_say(yard: terrella.World) -> None:
    moved = yard.camera(at=(0, 0, 100), look=(90, 0)).moved(offset=(1, 2, 3), turn=(20, 10, 5))
    assert_allclose(moved.position, (3, -1, 98))
    assert_allclose(moved.look, (110, 10, 5))


def test_a_list_gives_what_each_camera_does(globe: terrella.World) -> None:
    def answers(camera: terrella.Camera) -> list[np.ndarray]:
        moved = camera.moved(offset=(1, 2, 3), turn=(4, 5))
        return [moved.matrix, moved.distortion, moved.look, *moved.extrinsics(), *moved.extrinsics(cameras[0])]

    cameras = globe.camera(at=[(46, 8, 900), (-20, 100, 50)], look=(70, -30), distortion=(-0.1, 0.01, 0, 0))
    for k, camera in enumerate(cameras):
        for together, alone in zip(answers(cameras), answers(camera), strict=True):
            assert together[k].shape == alone.shape
            assert_allclose(together[k], alone, atol=1e-6)
    assert len(cameras[0].moved(turn=[(0, 0), (120, 0), (240, 0)])) == 3
