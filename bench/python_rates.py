"""Flies the benches batch and swarm from Python, each beside the same bench in C.

    python bench/python_rates.py [--frames N] [--cuda]

It needs the package, whose command is the C side. They take turns, and each rate is a median.
With --cuda the outputs stay on the GPU, where C's come to the host.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import numpy as np

import terrella

OUTPUTS = ["colour", "depth"]
DEGREES_PER_METRE = 180 / np.pi / 6371000
TURNS = 3


def rate_in_c(bench: str, frames: int) -> float:
    with tempfile.NamedTemporaryFile(suffix=".json") as results:
        command = [sys.executable, "-m", "terrella", "bench", bench, "--frames", str(frames), "--json", results.name]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        with open(results.name) as written:
            return float(json.load(written)[0]["frames_per_second"])


def batch(frames: int, cuda: bool) -> float:
    """The forest and the path of cli/bench/scenes.c and flights.c."""
    scatter = [
        {"model": f"builtin:{name}", "per_km2": density, "scale": [0.7, 1.3], "cull_distance": reach}
        for name, density, reach in (("conifer", 12000, 5500), ("grass", 5e6, 80))
    ]
    world = terrella.World({"relief": {"seed": 1}, "ocean": {}, "atmosphere": {}, "scatter": scatter})
    parallel = np.column_stack([np.full(3600, 40), np.arange(3600) * 0.1])
    latitude, longitude = parallel[np.argmax(abs(world.heights(parallel) - 1050) < 150)]
    north = np.linspace(0, 400, frames + 1) * DEGREES_PER_METRE
    places = np.column_stack([latitude + north, np.full_like(north, longitude), np.full_like(north, 32)])
    with terrella.Renderer(world, memory=512) as renderer:
        renderer.render(world.camera(above=places[0], look=(10, -12), size=(1920, 1080)), OUTPUTS, cuda=cuda)
        start = time.perf_counter()
        cameras = world.camera(above=places[1:], look=(10, -12), size=(1920, 1080))
        drawn = sum(1 for _ in renderer.stream(cameras, OUTPUTS, cuda=cuda))
        return drawn / (time.perf_counter() - start)


def bench_random() -> Iterator[float]:
    state = 1
    while True:
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        yield (state >> 11) / 2**53


def swarm(steps: int, cuda: bool) -> float:
    """The cameras of cli/bench/swarm.c."""
    world = terrella.World("earthlike")
    centre = 45.5, -96.3
    random = np.fromiter(bench_random(), float, 64 * 3).reshape(64, 3).T
    radius, phase, above = 50 + 950 * np.sqrt(random[0]), 2 * np.pi * random[1], 5 + 55 * random[2]
    sun = world.directions(centre, (230, 35))
    with terrella.Renderer(world) as renderer:
        for step in range(steps + 1):
            if step == 1:
                start = time.perf_counter()
            bearing = phase + step / 3 / radius
            latitude = centre[0] + radius * DEGREES_PER_METRE * np.cos(bearing)
            longitude = centre[1] + radius * DEGREES_PER_METRE * np.sin(bearing) / np.cos(np.radians(centre[0]))
            look = np.column_stack([np.degrees(bearing) + 90, np.full(64, -15)])
            cameras = world.camera(above=np.column_stack([latitude, longitude, above]), look=look, size=(128, 128))
            renderer.render(cameras, OUTPUTS, sun=sun, cuda=cuda)
        return 64 * steps / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--frames", type=int)
    parser.add_argument("--cuda", action="store_true")
    flags = parser.parse_args()
    print(f"{'frames a second':16}{'C':>9}{'Python':>9}{'share':>8}")
    for bench, frames in (batch, flags.frames or 600), (swarm, flags.frames or 100):
        turns = [(rate_in_c(bench.__name__, frames), bench(frames, flags.cuda)) for _ in range(TURNS)]
        in_c, in_python = map(statistics.median, zip(*turns, strict=True))
        print(f"{bench.__name__:16}{in_c:9.1f}{in_python:9.1f}{in_python / in_c:8.0%}", flush=True)


if __name__ == "__main__":
    main()
