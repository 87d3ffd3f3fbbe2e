"""A drone films cars on a country road, and writes the pictures with COCO's boxes and masks.

python drone_dataset.py FOLDER [FRAMES]
"""

import sys
from pathlib import Path

import numpy as np

import terrella

folder = Path(sys.argv[1])
frames = int(sys.argv[2]) if len(sys.argv) > 2 else 100
folder.mkdir(parents=True, exist_ok=True)
random = np.random.default_rng(1)
CARS, RING, FPS = 24, 60, 2

# The island is flat ground, so places are x and y. Clear a ring road, and level it across.
world = terrella.World("island")
centre = np.array([-4600, 2800])
turn = np.linspace(0, 2 * np.pi, 25)
road = centre + RING * np.column_stack([np.sin(turn), np.cos(turn)])
world.add_edit("flatten", path=road, height=world.heights(road), radius=7, blend=8)

# A car is its side view, stretched across. world.add_model("car.glb", turn=180) would read a real one.
side = np.array([[-2.1, 0.2], [2.1, 0.2], [2.1, 0.8], [1, 0.9], [0.5, 1.5], [-1.6, 1.5], [-2.1, 0.9]])
count = len(side)
corners = np.array([[x, y, z] for x in (0.9, -0.9) for y, z in side])
ends = [[0, k, k + 1] for k in range(1, count - 1)] + [[count, count + k + 1, count + k] for k in range(1, count - 1)]
band = [[k, count + k, (k + 1) % count] for k in range(count)]
band += [[(k + 1) % count, count + k, count + (k + 1) % count] for k in range(count)]
vertices = corners[ends + band].reshape(-1, 3)
cars = world.add_movers(world.add_mesh(vertices, np.arange(len(vertices)).reshape(-1, 3)), class_name="car")
colours = random.integers(30, 256, (CARS, 3))
lanes = np.resize([1, -1], CARS)

renderer = terrella.Renderer(world)
boxes = terrella.Boxes(world)
cameras = []
for k in range(frames):
    bearing = 2 * np.pi * np.arange(CARS) / CARS + lanes * 10 / RING * k / FPS
    places = centre + (RING - 2.5 * lanes)[:, None] * np.column_stack([np.sin(bearing), np.cos(bearing)])
    on_road = np.column_stack([places, np.zeros(CARS)])
    cars.set(world.transforms(above=on_road, heading=np.degrees(bearing) + 90 * lanes), colours)

    target = road[random.integers(len(road))]
    drone = [*(target + random.uniform(-30, 30, 2)), random.uniform(35, 70)]
    camera = world.camera(above=drone, look_at=target, size=(640, 480), fov=55)
    picture = renderer.render(camera, ["colour", "ids", "classes"], sun=(random.uniform(90, 270), 45), samples=2)
    picture.save(folder / f"{k:05d}.png")
    np.save(folder / f"{k:05d}-classes.npy", picture.classes)
    boxes.add(picture, f"{k:05d}.png")
    cameras.append(camera)

boxes.save(folder / "boxes.json")
terrella.write_poses(folder / "colmap", cameras)
print(f"{len(boxes.coco()['annotations'])} cars in {frames} pictures; the classes are {world.classes}")
