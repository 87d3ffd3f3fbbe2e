"""Mistakes are exceptions, and nothing takes the interpreter down."""

import logging
import os
import shutil
import subprocess
import sys
import textwrap
import threading
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

import terrella


def runs(code, **options):
    """In an interpreter of its own, which must end well. Gives what it printed."""
    start = "import terrella, numpy as np\nFLAT = {'radius': 0, 'shadows': False}\n"
    done = subprocess.run(
        [sys.executable, "-c", start + textwrap.dedent(code)], capture_output=True, text=True, timeout=120, **options
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda w, r, c: w.heights([1, 2, 3]), r"at has the shape \(3,\)"),
        (lambda w, r, c: w.heights([[1, np.nan]]), "not a finite number"),
        (lambda w, r, c: w.heights([[1, 2], [3]]), "at must be numbers"),
        (lambda w, r, c: w.raycast(np.zeros((3, 3)), np.ones((4, 3))), "not of the same number"),
        (lambda w, r, c: w.raycast((0, 0, 0), (0, 0, 0)), "ray 0 needs a direction"),
        (lambda w, r, c: w.camera(at=(0, 0, 1), above=(0, 0, 1)), "at or above, not both"),
        (lambda w, r, c: w.camera(size=(0, 10)), '"size" must be'),
        (lambda w, r, c: w.camera(at=np.zeros((2, 2, 3))), "one list"),
        (lambda w, r, c: w.add_mesh(np.zeros((3, 3)), [[0, 1, 3]]), "from 0 to 2"),
        (lambda w, r, c: w.add_props("builtin:rock", np.zeros((4, 4))), "must come from"),
        (lambda w, r, c: w.add_edit("raise", path=[(0, 0), (1, 1)], height=[1, 2, 3]), "one for each point"),
        (lambda w, r, c: w.add_movers(terrella.World({}).add_model("builtin:rock")), "another world"),
        (lambda w, r, c: r.render([]), "at least one"),
        (lambda w, r, c: r.render([c, w.camera(size=(8, 8))]), "one size"),
        (lambda w, r, c: r.render([c, c], "flow", previous=c), "as many cameras"),
        (lambda w, r, c: r.render(c, ["color"]), "there is no output 'color'"),
        (lambda w, r, c: r.render(c, samples=-1), "samples cannot be -1"),
        (lambda w, r, c: r.render(c, sensor={"bit": 9}), 'did you mean "bits"'),
        (lambda w, r, c: r.render(c, time="2026-02-30T12:00Z"), "time: .* is no date that exists"),
        (lambda w, r, c: r.render(c, time=datetime(2026, 6, 21)), "a datetime with a zone"),
        (lambda w, r, c: terrella.World({}, time="1850-01-01T00:00Z"), "time: .* 1900 to 2099"),
        (lambda w, r, c: w.sky((0, 0)), 'has no "time"'),
        (lambda w, r, c: r.render(c, quality="best"), "fastest, faster, fast or exact"),
        (lambda w, r, c: r.render(c, pixel_error=0), "pixel_error must be above 0"),
        (lambda w, r, c: r.render(c, pixel_error=-1), "pixel error is -1"),
        (lambda w, r, c: w.camera(at=(0, 0, 9), panorama=True).matrix, "OpenCV has no model"),
        (lambda w, r, c: w.camera(ortho=(0, 0, 9)).distortion, "OpenCV has no model"),
        (lambda w, r, c: c.moved(offset=(1, 2)), "offset has the shape"),
        (lambda w, r, c: terrella.Boxes(w, min_area=-1), "min_area is -1"),
        (lambda w, r, c: r.render(c, paths=8), "paths needs"),
        (lambda w, r, c: r.render(c, quality="exact", paths=0), "paths is 0"),
        (lambda w, r, c: w.set_weather(clouds={"base": 2000, "top": 1000}), 'clouds: "top" is 1000'),
        (lambda w, r, c: w.set_weather(clouds={"cover": "clouds.png"}), '"cover" must be a number'),
        (lambda w, r, c: w.set_weather(fog={"visibilty": 100}), 'did you mean "visibility"'),
        (lambda w, r, c: w.add_lights().set([(0, 0, 0), (1, 0, 0)], [1, -1]), 'light 1: "candela"'),
        (lambda w, r, c: w.add_lights().set((0, 0, 0), 1, cone=0), "cone must be above 0"),
        (lambda w, r, c: terrella.Lidar(w, beams=10**4, columns=10**4), "the limits are"),
        (lambda w, r, c: terrella.World({"scater": []}), 'did you mean "scatter"'),
        (lambda w, r, c: terrella.World({}).camera(at=(-96, 45, 0)), "latitude comes first"),
        (lambda w, r, c: terrella.World(np.zeros((4, 4))), "from_heights"),
        (lambda w, r, c: terrella.World.from_heights(np.zeros((4, 4)), (1, 0, 0, 0, -1, 0)), "GDAL's order"),
    ],
)
def test_a_mistake_is_named(yard, renderer, camera, mistake, words):
    with pytest.raises(terrella.InputError, match=words):
        mistake(yard, renderer, camera)


def test_a_missing_file_is_an_os_error():
    with pytest.raises(OSError, match="absent.tif: No such file"):
        terrella.World("absent.tif")


def test_warnings_reach_the_logger(yard, tmp_path, caplog):
    (tmp_path / "path.csv").write_text("x,y,alt,heading,pitch,fov\n0,0,1,0,0,30\n")
    terrella.Flight(yard, tmp_path / "path.csv")
    assert [(record.levelno, "fov" in record.message) for record in caplog.records] == [(logging.WARNING, True)]


def test_objects_can_go_in_any_order():
    said = runs("""
        import gc, itertools
        for turn, order in enumerate(itertools.permutations(range(4))):
            world = terrella.World(FLAT)
            renderer, camera = terrella.Renderer(world), world.camera(size=(8, 8))
            things = [world, renderer, terrella.Lidar(world, cpu=True), terrella.Boxes(world)]
            if turn % 8 == 0:
                stream = renderer.stream([camera] * 4)
                colour = next(stream).colour
            world.itself = things
            del world, renderer
            for k in order:
                if turn % 3 == 0 and k < 3:
                    things[k].close()
                things[k] = None
                gc.collect()
        world = terrella.World(FLAT)
        renderer = terrella.Renderer(world)
        world.close()
        for use in lambda: renderer.render(camera), lambda: world.heights((0, 0)):
            try:
                use()
            except terrella.InputError as error:
                print(error)
        print(colour.shape)
    """)
    assert said == "this World has been closed\n" * 2 + "(8, 8, 3)\n"


def test_ctrl_c_at_any_moment_leaves_it_working():
    said = runs("""
        import random, signal, threading
        world = terrella.World(FLAT)
        renderer, lidar = terrella.Renderer(world), terrella.Lidar(world, columns=8, cpu=True)
        cameras = world.camera(at=[(0, k, 10) for k in range(4)], size=(8, 8))
        wanted = renderer.render(cameras[0]).colour
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        random.seed(1)
        for _ in range(40):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-4, 0.05))
                while True:
                    list(renderer.stream(cameras))
                    lidar.sweep(cameras[0])
                    world.elapsed += 1
            except KeyboardInterrupt:
                assert (renderer.render(cameras[0]).colour == wanted).all()

        # It ends while another thread draws.
        def draw():
            try:
                while True:
                    renderer.render(cameras[0])
            except terrella.InputError:
                pass
        threading.Thread(target=draw, daemon=True).start()
        print("done")
    """)
    assert said == "done\n"


def test_threads_share_a_world_that_is_changing(yard, renderer, camera):
    wanted = []
    for time in 0, 1:
        yard.elapsed = time
        wanted.append(renderer.render(camera, ["colour", "depth", "ids", "classes", "flow"]).ids.tobytes())
    drawn = []

    def draw():
        drawn.extend(
            renderer.render(camera, ["colour", "depth", "ids", "classes", "flow"]).ids.tobytes() for _ in range(4)
        )

    threads = [threading.Thread(target=draw) for _ in range(2)]
    for thread in threads:
        thread.start()
    while any(thread.is_alive() for thread in threads):
        yard.elapsed = 1 - yard.elapsed
        threads[0].join(0.01)
    assert len(drawn) == 8
    assert set(drawn) <= set(wanted)


def test_other_threads_run_during_a_call(tmp_path):
    """The call reads a pipe, which only another thread of Python's can fill."""
    os.mkfifo(tmp_path / "scene")
    said = runs(
        """
        import threading, time
        def write():
            time.sleep(0.2)
            with open("scene", "w") as pipe:
                pipe.write('{"version": 1, "radius": 5000}')
        threading.Thread(target=write).start()
        print(terrella.World("scene").radius)
        """,
        cwd=tmp_path,
    )
    assert said == "5000.0\n"


def test_without_gdal_and_assimp_it_draws_arrays_and_says_what_to_install(tmp_path):
    library = shutil.copytree(Path(terrella.__file__).parent, tmp_path / "terrella") / "lib/libterrella-io.so.1"
    library.write_bytes(
        library.read_bytes().replace(b"libgdal.so", b"libgone.so").replace(b"libassimp.so", b"libabsent.so")
    )
    (tmp_path / "dem.asc").write_text("ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n5\n")
    (tmp_path / "one.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    said = runs(
        """
        world = terrella.World.from_heights(np.full((9, 9), 5), 10, scene=FLAT)
        camera = world.camera(at=(45, 45, 25), look=(0, -90), size=(8, 8))
        print(terrella.Renderer(world).render(camera, "depth").depth.mean().round(2))
        print(terrella.World("moonlike").radius)
        for use in lambda: terrella.World("dem.asc"), lambda: world.add_model("one.obj"):
            try:
                use()
            except terrella.FileError as error:
                print(str(error).split("; ")[-1].split(" (")[0])
        """,
        cwd=tmp_path,
    )
    assert said.splitlines() == ["20.0", "1737400.0", "install GDAL", "install Assimp"]
