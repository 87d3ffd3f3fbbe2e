"""Time, weather and lights, against the almanac, photometry and the command."""

import json
from datetime import datetime, timedelta, timezone

import numpy as np
import pytest
from files import read_png
from numpy.testing import assert_array_equal

import terrella

PLAIN = {"version": 1, "radius": 0, "shadows": False, "plain_sky": False}
SIZE = 33, 17
CENTRE = 8, 16
SUN_LUX = 128000


def test_the_sun_and_the_moon_are_where_the_almanac_has_them():
    earth = terrella.World({}, body="wgs84", time=datetime(2026, 6, 21, 14, 2, tzinfo=timezone(timedelta(hours=2))))
    # At the solstice's noon, the sun is over the tropic at 23.44 degrees.
    noon = earth.sky([(51.48, 0), (-30, 0)])
    assert noon.sun_angles[:, 1] == pytest.approx([90 - 51.48 + 23.44, 90 - 30 - 23.44], abs=0.01)
    assert noon.sun_angles[0, 0] == pytest.approx(180, abs=0.2)
    earth.elapsed = 12 * 3600
    assert earth.sky((80, 0)).sun_angles[1] == pytest.approx(80 - 90 + 23.44, abs=0.01)

    earth.elapsed = 0
    eclipse = earth.sky((25.29, -104.14), "2024-04-08T18:17:20Z")
    assert eclipse.moon_angles == pytest.approx(eclipse.sun_angles, abs=0.03)
    assert np.isnan(terrella.World({}, body="mars").sky((0, 0), "2026-01-01").moon).all()


def test_a_flight_through_time_equals_the_commands(command, folder):
    (folder / "timed.json").write_text(json.dumps(PLAIN | {"time": "2026-06-21T16:00Z"}))
    (folder / "wait.csv").write_text("time,x,y,alt,heading,pitch\n0,0,0,9,270,0\n512,0,0,9,270,0\n")
    command(f"fly timed.json --path wait.csv --fps {1 / 512} --size 33x17 --exposure 2 -o timed/%d.png")
    world = terrella.World(folder / "timed.json")
    flight = terrella.Flight(world, folder / "wait.csv", fps=1 / 512, size=SIZE)
    renderer = terrella.Renderer(world)
    stream = renderer.stream(flight.cameras(), exposure=2)
    for k, time in enumerate(flight.times):
        world.elapsed = time
        picture = next(stream)
        assert picture.stats["sun"] == pytest.approx(world.sky((0, 0)).sun)
        assert_array_equal(picture.colour, read_png(folder / f"timed/{k}.png"), strict=True)
    assert (picture.colour != read_png(folder / "timed/0.png")).any()
    assert renderer.render(flight.at(0), sun=(0, 90)).stats["sun"] == pytest.approx((0, 0, 1))


def test_an_overcast_hides_the_sky_and_not_the_ground_below_it():
    world = terrella.World(PLAIN)
    world.set_weather(clouds={"kind": "stratus", "cover": 1, "base": 500, "top": 1500})
    camera = world.camera(at=(0, 0, 9), look=(0, 0), size=SIZE, fov=90)
    opacity = terrella.Renderer(world).render(camera, "cloud_opacity").cloud_opacity
    assert opacity[0].min() > 0.95
    assert not opacity[-1].any()


def test_a_lamp_lights_the_ground_by_the_inverse_square():
    world = terrella.World(PLAIN)
    renderer = terrella.Renderer(world)
    camera = world.camera(at=(0, -3, 3), look_at=(0, 0), size=SIZE)

    def picture():
        return renderer.render(camera, "radiance", sun=(0, 90), time="2026-04-04T12:00Z")

    def suns_added():
        return picture().radiance[CENTRE][1] / sunlit.radiance[CENTRE][1] - 1

    # On that day the sun is at its mean distance.
    sunlit = picture()
    assert sunlit.luminance == pytest.approx(SUN_LUX / np.pi, rel=0.002)
    lights = world.add_lights()
    lights.set((0, 0, 10), SUN_LUX * 10**2)
    near = suns_added()
    assert near == pytest.approx(1, rel=0.05)
    # A carrier that heads east has the world's east ahead of it.
    carrier = world.transforms(at=(-5, 0, 0), heading=90)
    lights.set((0, 5, 20), SUN_LUX * 10**2, directions=(0, 0, -1), cone=5, on=carrier)
    assert suns_added() == pytest.approx(near / 4, rel=0.005)
    lights.clear()
    assert suns_added() == 0


def test_exact_light_needs_shadows():
    world = terrella.World(PLAIN)
    with pytest.raises(terrella.InputError, match="exact.*shadows"):
        terrella.Renderer(world).render(world.camera(size=SIZE), quality="exact", paths=1)
