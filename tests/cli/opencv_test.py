"""The lenses against OpenCV itself: its projections, and what it calibrates from rendered views.

opencv_test.py BUILD [unittest's arguments]
"""

import ctypes
import os
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

BUILD = Path(sys.argv[1]).resolve()
WIDTH, HEIGHT = 320, 240
TRL_LENS_DISTORTED, TRL_LENS_FISHEYE = 1, 2
PRECISELY = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 200, 1e-12)


@dataclass
class Lens:
    fisheye: bool
    intrinsics: tuple  # fx, fy, cx, cy
    coefficients: tuple

    @property
    def matrix(self):
        fx, fy, cx, cy = self.intrinsics
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], float)

    def project(self, points):
        """By OpenCV, from the camera's axes."""
        project = cv2.fisheye.projectPoints if self.fisheye else cv2.projectPoints
        points = np.ascontiguousarray(points, float).reshape(-1, 1, 3)
        pixels, _ = project(points, np.zeros(3), np.zeros(3), self.matrix, np.array(self.coefficients, float))
        return pixels.reshape(-1, 2)

    def flags(self):
        def listed(numbers):
            return ",".join(map(str, numbers))

        model = "--fisheye" if self.fisheye else "--distortion"
        return ["--intrinsics", listed(self.intrinsics), model, listed(self.coefficients)]


BARREL = Lens(False, (231.5, 229.0, 163.2, 116.9), (-0.28, 0.09, 0.0012, -0.0008, -0.012))
PINCUSHION = Lens(False, (400, 410, 150, 125), (0.2, -0.05, -0.004, 0.003))
RATIONAL = Lens(False, (170, 171, 158, 121), (0.52, -2.6, 0.0006, -0.0003, 1.5, 0.4, -2.42, 1.43))
FISHEYE = Lens(True, (160.4, 161.1, 157.6, 122.3), (-0.035, 0.012, -0.004, 0.0006))


def rays_across_picture(lens):
    """Directions whose pixels cover the picture to its corners, and those pixels."""
    off_axis, around = np.meshgrid(np.radians(np.arange(0, 85, 0.25)), np.radians(np.arange(0.5, 360, 1)))
    rays = np.stack([np.sin(off_axis) * np.cos(around), np.sin(off_axis) * np.sin(around), np.cos(off_axis)], -1)
    pixels = lens.project(rays).reshape(*off_axis.shape, 2)
    # Once a spoke has left the picture, it does not count if the polynomial brings it back.
    inside = np.logical_and.accumulate(((pixels >= 0) & (pixels <= (WIDTH - 1, HEIGHT - 1))).all(-1), axis=1)
    assert not inside[:, -1].any()
    return rays[inside], pixels[inside]


def quaternion_of(rotation_vector):
    angle = np.linalg.norm(rotation_vector)
    return [np.cos(angle / 2), *(np.sin(angle / 2) * np.ravel(rotation_vector) / angle)]


class TrlCamera(ctypes.Structure):
    _fields_ = (
        ("position", ctypes.c_double * 3),
        ("rotation", ctypes.c_double * 4),
        ("intrinsics", ctypes.c_double * 4),
        ("size", ctypes.c_uint32 * 2),
    )


class TrlLens(ctypes.Structure):
    _fields_ = (
        ("kind", ctypes.c_uint32),
        ("coefficients", ctypes.c_double * 8),
        ("spare", ctypes.c_uint64 * 8),
    )


class Maths(unittest.TestCase):
    POSITION = (4000.0, -250.0, 30.0)
    TURN = np.array([0.4, -1.1, 2.0])

    def call(self, name, lens, *arrays):
        own_lens = TrlLens(TRL_LENS_FISHEYE if lens.fisheye else TRL_LENS_DISTORTED, lens.coefficients)
        camera = TrlCamera(self.POSITION, tuple(quaternion_of(self.TURN)), lens.intrinsics, (WIDTH, HEIGHT))
        function = getattr(ctypes.CDLL(str(BUILD / "libterrella.so")), name)
        pointers = [ctypes.c_void_p(array.ctypes.data) for array in arrays]
        function(ctypes.byref(own_lens), ctypes.byref(camera), ctypes.c_size_t(len(arrays[0])), *pointers)

    def test_projecting_and_its_inverse_are_opencvs(self):
        for lens in BARREL, PINCUSHION, RATIONAL, FISHEYE:
            with self.subTest(lens=lens):
                rays, pixels = (array[::37].copy() for array in rays_across_picture(lens))
                ranges = np.linspace(0.5, 900, len(rays))
                positions = self.POSITION + (rays * ranges[:, None]) @ cv2.Rodrigues(self.TURN)[0].T
                depths = ranges if lens.fisheye else ranges * rays[:, 2]

                own_pixels, own_depths = np.zeros_like(pixels), np.zeros_like(depths)
                self.call("trl_lens_project", lens, positions, own_pixels, own_depths)
                np.testing.assert_allclose(own_pixels, pixels, rtol=0, atol=1e-6)
                np.testing.assert_allclose(own_depths, depths, rtol=0, atol=1e-6)

                own_positions = np.zeros_like(positions)
                self.call("trl_lens_unproject", lens, pixels, depths, own_positions)
                np.testing.assert_allclose(own_positions, positions, rtol=0, atol=1e-6)


class Calibration(unittest.TestCase):
    """The target is a level chessboard of one-metre squares, so large that it reaches the corners of the picture."""

    SQUARES_EACH_WAY = 24
    BOARD_HEIGHT = 0.25
    # About the camera's own axes, in radians, from looking straight down.
    TILTS = (
        (0.35, 0.35, 0.2),
        (-0.35, 0.35, -0.5),
        (0.35, -0.35, 0.9),
        (-0.35, -0.35, 0.35),
        (0.05, 0.05, 1.2),
        (-0.1, 0.05, 0.6),
        (0.1, -0.1, 0.15),
        (0.02, -0.08, -0.3),
    )
    BLUR = 0.8  # pixels; cornerSubPix needs soft edges
    HALF_WINDOW = 4  # pixels, in which a corner is refined

    def write_scene(self, folder):
        steps = range(-self.SQUARES_EACH_WAY, self.SQUARES_EACH_WAY)
        lines = ["mtllib board.mtl"]
        for parity, material in enumerate(["dark", "light"]):
            lines.append(f"usemtl {material}")
            for x, y in ((x, y) for x in steps for y in steps if (x + y) % 2 == parity):
                for east, north in (x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1):
                    lines.append(f"v {east} {self.BOARD_HEIGHT} {-north}")
                lines.append("f -4 -3 -2 -1")
        (folder / "board.obj").write_text("\n".join(lines) + "\n")
        (folder / "board.mtl").write_text("newmtl dark\nKd 0.05 0.05 0.05\nnewmtl light\nKd 0.9 0.9 0.9\n")
        (folder / "board.csv").write_text("x,y\n0,0\n")
        (folder / "scene.json").write_text(
            '{"version": 1, "radius": 0, "props": [{"model": "board.obj", "lod_levels": 1, "instances": "board.csv"}]}'
        )

    def render(self, lens, poses):
        """Linear light, in which an edge lies midway between its two sides."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            self.write_scene(folder)
            rows = [[*position, *quaternion_of(cv2.Rodrigues(axes)[0])] for position, axes in poses]
            np.savetxt(folder / "path.csv", rows, delimiter=",", header="x,y,z,qw,qx,qy,qz", comments="")
            command = [BUILD / "terrella", "fly", "scene.json", "--path", "path.csv", "--radiance", "%d.tif"]
            command += ["--size", f"{WIDTH}x{HEIGHT}", "--samples", "8", "--no-shadows", *lens.flags()]
            subprocess.run(command, cwd=folder, check=True, env={**os.environ, "XDG_CACHE_HOME": name})
            return [cv2.imread(str(folder / f"{k}.tif"), cv2.IMREAD_UNCHANGED)[..., 1] for k in range(len(poses))]

    def find_corners(self, lens, pose, picture):
        """The true lens only tells the corners apart, to a whole pixel. OpenCV finds where they are."""
        position, axes = pose
        steps = np.arange(1 - self.SQUARES_EACH_WAY, self.SQUARES_EACH_WAY)
        board = np.array([(x, y, 0) for x in steps for y in steps], float)
        seen = (board + (0, 0, self.BOARD_HEIGHT) - position) @ axes
        guesses = lens.project(seen)
        margin = self.HALF_WINDOW + 2
        usable = ((guesses >= margin) & (guesses < (WIDTH - margin, HEIGHT - margin))).all(1)
        usable &= seen[:, 2] / np.linalg.norm(seen, axis=1) >= rays_across_picture(lens)[0][:, 2].min()
        for step in (1, 0, 0), (0, 1, 0), (1, 1, 0), (1, -1, 0):
            usable &= np.linalg.norm(lens.project(seen + step @ axes) - guesses, axis=1) > 2 * margin

        corners = np.round(guesses[usable]).astype(np.float32).reshape(-1, 1, 2)
        smooth = cv2.GaussianBlur(picture, (0, 0), self.BLUR)
        corners = cv2.cornerSubPix(smooth, corners, (self.HALF_WINDOW,) * 2, (-1, -1), PRECISELY)
        return board[usable], corners.reshape(-1, 2)

    def observe(self, lens, height):
        straight_down = np.diag([1.0, -1, -1])
        poses = [((0.3, 0.2, height), straight_down @ cv2.Rodrigues(np.array(tilt))[0]) for tilt in self.TILTS]
        found = [self.find_corners(lens, *view) for view in zip(poses, self.render(lens, poses), strict=True)]
        return [board for board, _ in found], [corners for _, corners in found]

    def check(self, lens, matrix, coefficients, reprojection_error):
        intrinsics = matrix[0, 0], matrix[1, 1], matrix[0, 2], matrix[1, 2]
        recovered = Lens(lens.fisheye, intrinsics, tuple(coefficients.ravel()))
        rays, pixels = rays_across_picture(lens)
        worst = np.linalg.norm(recovered.project(rays) - pixels, axis=1).max()
        print(f"reprojection {reprojection_error:.3f} px; the model is within {worst:.3f} px everywhere")
        self.assertLess(reprojection_error, 0.1)
        self.assertLess(worst, 0.1)

    def test_calibrate_camera_recovers_the_distortion(self):
        boards, corners = self.observe(BARREL, height=10)
        boards = [board.astype(np.float32) for board in boards]
        error, matrix, coefficients, *_ = cv2.calibrateCamera(
            boards, corners, (WIDTH, HEIGHT), None, None, criteria=PRECISELY
        )
        self.check(BARREL, matrix, coefficients, error)

    def test_fisheye_calibrate_recovers_the_fisheye(self):
        boards, corners = self.observe(FISHEYE, height=6)
        error, matrix, coefficients, *_ = cv2.fisheye.calibrate(
            [board.reshape(1, -1, 3) for board in boards],
            [found.astype(float).reshape(1, -1, 2) for found in corners],
            (WIDTH, HEIGHT),
            None,
            None,
            flags=cv2.CALIB_RECOMPUTE_EXTRINSIC | cv2.CALIB_FIX_SKEW,
            criteria=PRECISELY,
        )
        self.check(FISHEYE, matrix, coefficients, error)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
