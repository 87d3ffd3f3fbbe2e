"""Worlds, queries and props from arrays, against answers that are known."""

from pathlib import Path

import numpy as np
import pytest
import rasterio
from affine import Affine
from numpy.testing import assert_allclose, assert_array_equal

import terrella
from terrella._colours import srgb_bytes

CUBE = [[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (0, 1)]
CUBE_FACES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]


def cube_in(world):
    return world.add_mesh(CUBE, np.array(CUBE_FACES)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def slope_at(x, y):
    return 100 + 0.3 * (x - 1000) - 0.2 * (y - 5000)


@pytest.mark.parametrize("turn", [0, 30])
def test_heights_follow_their_transform(turn):
    transform = Affine.translation(1000, 5000) @ Affine.rotation(turn) @ Affine.scale(10, -5)
    heights = slope_at(*(transform @ np.meshgrid(np.arange(40) + 0.5, np.arange(60) + 0.5)))
    world = terrella.World.from_heights(np.asfortranarray(heights), transform)
    heights[:] = 0
    x, y = transform @ tuple(np.random.default_rng(1).uniform(5, 35, (2, 3, 7)))
    assert_allclose(world.heights(np.stack([x, y], -1)), slope_at(x, y), atol=1e-3)
    assert_allclose(world.ground([x[0, 0], y[0, 0]]).slope, np.degrees(np.arctan(np.hypot(0.3, 0.2))), atol=0.01)


def test_a_file_and_rasterios_array_of_it_are_one_world(tmp_path):
    heights = np.random.default_rng(2).uniform(500, 600, (1, 30, 40)).astype(np.float32)
    heights[0, 3, 4] = -9999
    profile = {"width": 40, "height": 30, "count": 1, "dtype": "float32", "nodata": -9999, "crs": "EPSG:4326"}
    with rasterio.open(tmp_path / "dem.tif", "w", transform=Affine(0.001, 0, 7, 0, -0.001, 46), **profile) as raster:
        raster.write(heights)
    from_file = terrella.World([tmp_path / "dem.tif"])
    with rasterio.open(tmp_path / "dem.tif") as raster:
        with pytest.raises(terrella.InputError, match="may be in degrees"):
            terrella.World.from_heights(raster.read(), raster.transform)
        from_array = terrella.World.from_heights(raster.read(masked=True), raster.transform, body="earth")
    places = np.random.default_rng(3).uniform((45.975, 7.002), (45.998, 7.035), (500, 2))
    assert_allclose(from_array.heights(places), from_file.heights(places), atol=1e-6)
    assert_allclose(from_array.camera().at[:2], from_file.camera().at[:2], atol=0.01)


def test_edits_change_the_ground_until_they_are_removed():
    world = terrella.World({"radius": 0})
    ramp = world.add_edit("flatten", path=[(0, 0), (100, 0)], height=[0, 10], radius=5)
    world.add_edit("hole", circle=(0, 50), radius=3)
    assert_allclose(world.heights([(50, 0), (50, 20)]), [5, 0], atol=1e-6)
    assert_array_equal(world.raycast([(0, 50, 9), (0, 60, 9)], (0, 0, -1)).hit, [False, True])
    ramp.remove()
    assert world.heights((50, 0)) == 0


def test_rays_meet_props_and_movers_where_they_are_put():
    world = terrella.World({"radius": 0})
    cube = cube_in(world)
    boxes = world.add_props(cube, world.transforms(above=[(0, 10, 0), (0, 20, 0)], scale=[1, 4]), class_name="box")
    movers = world.add_movers(cube)
    quarter_turn = np.sqrt([0.5, 0.5, 0, 0])
    movers.set(terrella.transforms([(5, 30, 1), (9, 30, 1)], quarter_turn), colours=(255, 0, 0))
    hits = world.raycast([(0, 0, 0.5), (0, 0, 3), (9, 0, 1), (20, 0, 1)], (0, 1, 0), props=True)
    assert_allclose(hits.distance, [9.5, 18, 29, np.nan], atol=1e-5)
    assert hits.layer.tolist() == [boxes.number, boxes.number, movers.number, terrella.NO_LAYER]
    assert [world.classes[number] for number in hits.classes] == ["box", "box", "prop", "sky"]
    assert hits.id[:3].tolist() == [0, 1, 1]
    assert not world.raycast((0, 0, 0.5), (0, 1, 0), layers=[movers]).hit
    assert world.raycast((0, 0, 0.5), (0, 1, 0), radius=0.25, props=True).distance == pytest.approx(9.25, abs=1e-3)
    assert world.overlap((0, 10, 0.3), 0.6, props=True).layer.tolist() == [terrella.NO_LAYER, boxes.number]

    movers.set(terrella.transforms([(5, 30, 1), (9, 30, 1)], quarter_turn, scale=[0, 1]))
    hits = world.raycast([(5, 0, 1), (9, 0, 1)], (0, 1, 0), props=True)
    assert (hits.hit.tolist(), hits.id[1]) == ([False, True], 1)

    boxes.move(0, world.transforms(above=(3, 10, 0)))
    boxes.remove_instance(1)
    assert_array_equal(
        world.line_of_sight([(0, 0, 0.5), (3, 0, 0.5)], [(0, 25, 0.5), (3, 25, 0.5)], props=True), [1, 0]
    )
    assert world.classes[boxes.class_number] == "box"


def test_scatter_has_its_density():
    world = terrella.World({"radius": 0})
    layer = world.add_scatter(cube_in(world), per_km2=50000)
    found = world.instances((0, 0), 200)
    assert len(found.id) == pytest.approx(50000 * np.pi * 0.2**2, rel=0.05)
    assert np.linalg.norm(found.position, axis=1).max() <= 200
    layer.remove()
    assert not world.layers


def test_layers_give_craters_and_masks():
    far = {"name": "far", "kind": "distance", "at": [0, 0]}
    pits = {"kind": "craters", "size": 80, "smallest": 10, "density": 0.02}
    world = terrella.World({"radius": 0, "relief": {"layers": [far, pits]}})
    craters = world.craters((0, 0), 4000, larger=12)
    assert len(craters.id) == pytest.approx(0.02 * (0.012**-2 - 0.08**-2) * np.pi * 4**2, rel=0.1)
    assert np.median(world.heights(craters.at) / craters.depth) < -0.5

    cube = cube_in(world)
    world.add_scatter(cube, per_km2=50000, where={"far": [98, 100, 198, 200]})  # a distance is less its size of 1
    distances = np.linalg.norm(world.instances((0, 0), 300).position[:, :2], axis=1)
    assert len(distances) == pytest.approx(50000 * np.pi * (0.2**2 - 0.1**2), rel=0.05)
    assert 98.9 <= distances.min() < distances.max() <= 201
    with pytest.raises(terrella.InputError, match="two numbers that differ"):
        world.add_scatter(cube, per_km2=5, where={"far": [1, 1]})
    with pytest.raises(terrella.InputError, match='"near"'):
        world.add_scatter(cube, per_km2=5, where="near")


def test_frames_and_cameras_agree_with_the_ellipsoid():
    world = terrella.World({}, body="wgs84")
    assert_allclose(world.positions([(0, 90, 10), (90, 0, 0)]), [(0, 6378147, 0), (0, 0, 6356752.314245)], atol=1e-5)
    frame = world.local_frame((40, -70, 100))
    camera = world.camera(position=frame.to_world((-300, 0, 300)), look_at=(40, -70, 100))
    assert_allclose(camera.look, (90, -45, 0), atol=0.01)
    assert_allclose(camera.project(frame.origin)[0], (639.5, 359.5), atol=1e-4)
    heading_west = frame.rotation_to_world(np.sqrt([0.5, 0, 0, 0.5]))
    wanted = world.transforms(at=(40, -70, 100), heading=270)["axes"]
    assert_allclose(terrella.transforms(frame.origin, heading_west)["axes"], wanted, atol=1e-6)
    assert_allclose(frame.to_local(camera.position), (-300, 0, 300), atol=1e-6)


def test_a_lidar_over_level_ground_has_the_ranges_of_its_angles():
    world = terrella.World({"radius": 0})
    lidar = terrella.Lidar(world, beams=3, columns=4, elevations=(-45, 15))
    scan = lidar.sweep(world.camera(at=(0, 0, 2), look=(90, 0)))
    assert_allclose(scan.range[:, 0], [2 * np.sqrt(2), 2 / np.sin(np.radians(15)), np.nan], atol=1e-3)
    assert_allclose(scan.position[0], [(2, 0, 0), (0, -2, 0), (-2, 0, 0), (0, 2, 0)], atol=1e-3)
    assert_allclose(scan.local[0, 1], (2, 2, 0), atol=1e-3)


def test_a_list_of_files_is_sorted_and_a_track_is_chased(tmp_path):
    profile = {"width": 20, "height": 20, "count": 1, "dtype": "float32", "crs": "EPSG:4326"}
    with rasterio.open(tmp_path / "dem.tif", "w", transform=Affine(0.001, 0, 7, 0, -0.001, 46.02), **profile) as file:
        file.write(np.full((1, 20, 20), 300, "float32"))
    corners = [(46.01, 7.01), (46.01, 7.011), (46.011, 7.011), (46.011, 7.01)]
    nodes = "".join(f'<node id="{k}" lat="{lat}" lon="{lon}"/>' for k, (lat, lon) in enumerate(corners, 1))
    ring = "".join(f'<nd ref="{k}"/>' for k in (1, 2, 3, 4, 1))
    tags = '<tag k="building" v="yes"/><tag k="height" v="25"/>'
    (tmp_path / "map.osm").write_text(f'<osm version="0.6">{nodes}<way id="9">{ring}{tags}</way></osm>')
    points = "".join(f'<trkpt lat="{lat}" lon="7.005"/>' for lat in (46.005, 46.015))
    (tmp_path / "walk.gpx").write_text(f'<gpx version="1.1"><trk><trkseg>{points}</trkseg></trk></gpx>')

    world = terrella.World([tmp_path / "map.osm", tmp_path / "dem.tif"], style="measured")
    top = world.positions([46.0105, 7.0105, 400])
    hits = world.raycast(top, -top)
    assert_allclose(hits.distance, 75, atol=0.01)
    assert hits.id == 9
    assert "OpenStreetMap" in world.credits[0]
    flight = terrella.Flight(world, tmp_path / "walk.gpx", fps=1, chase=(0, 2), duration=10)
    assert_allclose(flight.at(5).at, [46.01, 7.005, 302], atol=1e-3)
    world.add_edit("paint", circle=(46.005, 7.005), radius=5, colour="#ff000080", keep_scatter=True)
    with pytest.raises(terrella.InputError, match="colour"):
        world.add_edit("paint", circle=(46.005, 7.005), radius=5, colour="red")


def test_a_mover_keeps_up_with_a_retimed_flight(tmp_path):
    points = "".join(f'<trkpt lat="{0.001 * k}" lon="0"><time>2026-06-21T12:0{k}:00Z</time></trkpt>' for k in range(3))
    track = tmp_path / "walk.gpx"
    track.write_text(f'<gpx version="1.1"><trk><trkseg>{points}</trkseg></trk></gpx>')
    world = terrella.World({"version": 1, "movers": [{"model": "builtin:marker", "path": str(track)}]})
    terrella.Flight(world, track, duration=10)
    world.elapsed = 5
    top = world.positions([0.001, 0, 10])
    assert_allclose(world.raycast(top, -top, props=True).distance, 8, atol=0.05)


def test_the_ground_tells_water_and_missing_data_from_a_height_of_0(tmp_path):
    grid = tmp_path / "grid.asc"
    grid.write_text("ncols 4\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 100\n0 0 0 0\n")
    scene = {"radius": 0, "elevation": [{"file": str(grid)}]}
    ground = terrella.World(scene).ground([(200, 50), (9000, 50)])
    assert (ground.height.tolist(), ground.missing.tolist()) == ([0, 0], [False, True])
    assert not ground.water.any()
    flooded = terrella.World(scene | {"ocean": {"level": 7}}).ground((200, 50))
    assert (flooded.water, flooded.water_depth) == (True, 7)


def test_a_colour_is_text_or_numbers_in_any_call(tmp_path):
    def painted(colour):
        world = terrella.World({"radius": 0})
        world.add_edit("paint", circle=(0, 0), radius=50, colour=colour)
        world.export(tmp_path / "ground.glb", near=(0, 0), within=2, spacing=1)
        return (tmp_path / "ground.glb").read_bytes()

    assert painted("#e03020") == painted((224, 48, 32)) != painted("#e0302080") == painted((224, 48, 32, 128))
    assert srgb_bytes("colours", ["#e03020", "#0000FF"], 2).tolist() == [[224, 48, 32], [0, 0, 255]]
    world = terrella.World({"radius": 0})
    movers = world.add_movers(cube_in(world))
    two = terrella.transforms([(0, 0, 0), (9, 0, 0)])
    movers.set(two, "#e03020")
    world.add_lights().set([(0, 0, 9)], 100, colours="#e03020")
    for wrong in "red", "#e0302080", ["#e03020"] * 3, (1, 2, 3, 4), (0.5, 0.5, 0.5):
        with pytest.raises(terrella.InputError, match="colours"):
            movers.set(two, wrong)


@pytest.mark.parametrize(("cell", "widest"), [(5, (0, 0)), (100, (50, 130))])
def test_craters_over_a_raster_are_at_most_about_a_cell_wide(
    tmp_path: Path, cell: int, widest: tuple[int, int]
) -> None:
    degrees = np.degrees(cell / 1737400)
    grid = {"crs": "+proj=longlat +R=1737400", "transform": Affine(degrees, 0, 0, 0, -degrees, 0)}
    with rasterio.open(tmp_path / "flat.tif", "w", width=64, height=64, count=1, dtype="float32", **grid) as raster:
        raster.write(np.zeros((1, 64, 64), np.float32))
    world = terrella.World({"preset": "moonlike2", "elevation": [tmp_path / "flat.tif"]})
    craters = world.craters((-32 * degrees, 32 * degrees), 16 * cell, larger=cell / 5)
    assert widest[0] <= craters.diameter.max(initial=0) <= widest[1]
