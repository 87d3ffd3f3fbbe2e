"""Other programs read the labels, poses and points, and these agree with the scene."""

import json

import cv2
import laspy
import numpy as np
import pycolmap
import pytest
from conftest import SIZE
from evo.tools import file_interface
from files import read_png, read_tiff
from numpy.testing import assert_allclose, assert_array_equal
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO

import terrella

TRUCK_LAYER = 1


def warped(before, flow):
    x, y = np.meshgrid(np.arange(flow.shape[1], dtype=np.float32), np.arange(flow.shape[0], dtype=np.float32))
    maps = x + flow[..., 0], y + flow[..., 1]
    return cv2.remap(before.astype(np.float32), *maps, cv2.INTER_LINEAR, borderValue=(np.nan,) * 3)


def test_warping_by_the_flow_gives_the_frame_before(flown):
    assert_allclose(read_tiff(flown / "flow-0.tif"), 0, atol=1e-3)
    before, after = (read_png(flown / f"{k}.png").astype(float) for k in (1, 2))
    flow = read_tiff(flown / "flow-2.tif")
    truck = cv2.erode((read_tiff(flown / "ids-2.tif")[..., 0] == 16 + TRUCK_LAYER).astype(np.uint8), None) > 0
    assert truck.sum() > 40
    was_truck = warped(read_tiff(flown / "ids-1.tif")[..., 0] == 16 + TRUCK_LAYER, flow)
    assert was_truck[truck].mean() > 0.95

    # Ground that the truck has uncovered is not in the frame before.
    for part in truck, was_truck == 0:
        shifts = np.float32([(0, 0), (0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)])
        errors = [np.nanmean(abs(warped(before, flow + shift) - after)[part]) for shift in shifts]
        assert errors[0] == min(errors)
        assert errors[0] < 0.4 * abs(before - after)[part].mean()


def test_pycocotools_reads_the_boxes_that_the_ids_show(flown):
    coco = COCO(flown / "boxes.json")
    assert {number: category["name"] for number, category in coco.cats.items()} == {16: "stone", 17: "truck"}
    for k in range(3):
        assert coco.imgs[k]["file_name"] == f"{k}.png"
        ids, classes = read_tiff(flown / f"ids-{k}.tif"), read_tiff(flown / f"classes-{k}.tif")
        instance = ids[..., 1] + (ids[..., 2].astype(np.uint64) << np.uint64(32))
        covered = np.zeros(classes.shape, int)
        for label in coco.imgToAnns[k]:
            mask = coco.annToMask(label) > 0
            assert_array_equal(mask, (ids[..., 0] == 16 + label["layer"]) & (instance == int(label["instance"])))
            assert coco_mask.toBbox(coco.annToRLE(label)).tolist() == label["bbox"]
            assert mask.sum() == label["area"]
            assert (classes[mask] == label["category_id"]).all()
            covered += mask
        assert_array_equal(covered, classes >= 16)
        assert set(classes[classes >= 16]) == {16, 17}


def test_pycolmap_projects_a_frames_points_to_their_pixels(yard, folder, flown):
    model = pycolmap.Reconstruction(flown / "colmap")
    for k, camera in enumerate(terrella.Flight(yard, folder / "path.csv", fps=2, size=SIZE).cameras()):
        image = model.find_image_with_name(f"{k}.png")
        point = camera.unproject(read_tiff(flown / f"depth-{k}.tif"))[50, 20]
        assert_allclose(image.project_point(point), [20.5, 50.5], atol=1e-6)


@pytest.mark.parametrize(
    "lens",
    [
        {"distortion": (-0.2, 0.05, 0.001, -0.002)},
        {"distortion": (-0.2, 0.05, 0.001, -0.002, 0.01, 0.02, 0.01, 0.003)},
        {"fisheye": (0.05, -0.01, 0.002, 0), "fov": 100},
    ],
)
def test_pycolmap_agrees_with_each_lens_on_a_globe(tmp_path, lens):
    camera = terrella.World({}, body="wgs84").camera(at=(46, 8, 900), look=(70, -30, 10), **lens)
    terrella.write_poses(tmp_path / "model", camera, names=["a.png"])
    image = pycolmap.Reconstruction(tmp_path / "model").find_image_with_name("a.png")
    assert_allclose(image.project_point(camera.unproject(50, (300, 200))), [300.5, 200.5], atol=1e-3)


def test_evo_reads_the_poses(yard, command, folder):
    command("fly yard.json --path path.csv --fps 4 --poses poses.tum")
    trajectory = file_interface.read_tum_trajectory_file(folder / "poses.tum")
    cameras = terrella.Flight(yard, folder / "path.csv", fps=4).cameras()
    assert trajectory.check()[0]
    assert_allclose(trajectory.timestamps, np.arange(5) / 4)
    assert_allclose(trajectory.positions_xyz, cameras.position, atol=1e-6, rtol=0)
    assert_allclose(
        [pose[:3, 2] for pose in trajectory.poses_se3], yard.directions(cameras.at, cameras.look[:, :2]), atol=1e-9
    )


def test_laspy_reads_points_that_lie_on_the_scene(yard, command, folder):
    command("lidar yard.json --path path.csv --fps 2 --columns 360 --beams 16 -o scans/%d.las")
    cloud = laspy.read(folder / "scans/1.las")
    points, on_ground = np.asarray(cloud.xyz), cloud.classification == 2
    assert_allclose([cloud.header.mins, cloud.header.maxs], [points.min(0), points.max(0)], atol=1e-6, rtol=0)
    assert_array_equal(on_ground, cloud.layer == -1)
    assert_allclose(points[on_ground, 2], yard.heights(points[on_ground, :2]), atol=0.003, rtol=0)
    assert_allclose(cloud.gps_time, 0.5 + cloud.column / 360 / 2, atol=1e-6)

    # Each ray left from where the lidar was by then.
    flight = terrella.Flight(yard, folder / "path.csv")
    start, end = flight.at(0.5).position, flight.at(1).position
    origins = start + np.outer(cloud.column / 360, end - start)
    assert_allclose(np.linalg.norm(points - origins, axis=1), cloud.range, atol=0.002, rtol=0)
    truck = cloud.label == 17
    assert truck.any()
    assert (cloud.layer[truck] == TRUCK_LAYER).all()
    yard.elapsed = 0.5
    hits = yard.raycast(origins[truck], points[truck] - origins[truck], props=True)
    assert_allclose(hits.distance, cloud.range[truck], atol=0.02, rtol=0)


def test_a_ply_holds_every_return(yard, camera, tmp_path):
    scan = terrella.Lidar(yard, columns=64).sweep(camera)
    scan.save(tmp_path / "scan.ply")
    header, body = (tmp_path / "scan.ply").read_bytes().split(b"end_header\n")
    types = {"double": "<f8", "float": "<f4", "ushort": "<u2", "uint": "<u4", "int": "<i4"}
    lines = [line.split() for line in header.decode().splitlines()]
    points = np.frombuffer(body, [(line[2], types[line[1]]) for line in lines if line[0] == "property"])
    assert ["element", "vertex", str(scan.hit.sum())] in lines
    assert_array_equal(points["z"], scan.position[scan.hit, 2])
    assert_array_equal(points["id_low"] + (points["id_high"].astype(np.uint64) << np.uint64(32)), scan.id[scan.hit])
    assert_array_equal(points["class"], scan.classes[scan.hit])


def test_boxes_from_python_are_the_commands(yard, renderer, camera, flown):
    boxes = terrella.Boxes(yard)
    boxes.add(renderer.render(camera, ["colour", "depth", "ids", "classes", "flow"]), "0.png")
    wanted = json.loads((flown / "boxes.json").read_text())["annotations"]
    assert boxes.coco()["annotations"] == [label for label in wanted if label["image_id"] == 0] != []


def test_min_area_drops_only_smaller_boxes(
    yard: terrella.World, renderer: terrella.Renderer, camera: terrella.Camera
) -> None:
    def labels(min_area: int) -> list[dict]:
        boxes = terrella.Boxes(yard, min_area=min_area)
        boxes.add(picture, "0.png")
        return [label | {"id": 0} for label in boxes.coco()["annotations"]]

    picture = renderer.render(camera, "ids")
    ids, every = picture.ids.copy(), labels(0)
    areas = {label["area"] for label in every}
    assert len(areas) > 2
    for least in *areas, max(areas) + 1:
        assert labels(least) == [label for label in every if label["area"] >= least]
    assert_array_equal(picture.ids, ids)
