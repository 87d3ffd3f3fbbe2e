"""A lander comes down on the Moon, with a stereo camera and a lidar.

python lunar_descent.py FOLDER [FRAMES]
"""

import sys
from pathlib import Path

import numpy as np

import terrella

folder = Path(sys.argv[1])
frames = int(sys.argv[2]) if len(sys.argv) > 2 else 50
folder.mkdir(parents=True, exist_ok=True)

world = terrella.World("moonlike")
renderer = terrella.Renderer(world)
stereo = terrella.Sensor(
    {
        "size": [512, 384],
        "fov": 50,
        "grey": True,
        "bits": 12,
        "linear": True,
        "blur": 0.6,
        "full_well": 20000,
        "read_noise": 12,
        "cameras": {"left": {"offset": [-0.5, 0, 0]}, "right": {"offset": [0.5, 0, 0]}},
    }
)
# A flash lidar: a grid of directions around the camera's axis.
grid = np.stack(np.meshgrid(np.linspace(-15, 15, 64), np.linspace(15, -15, 64)), -1)
lidar = terrella.Lidar(world, directions=grid.reshape(-1, 2), range=10000, noise=0.03)

# From 2 km up and 2 km short of the site, to 20 m, by the same share in each frame.
site = world.local_frame((-20, 35))
heights = np.geomspace(2000, 20, frames)
track = site.to_world(np.column_stack([np.zeros(frames), -heights, heights]))
poses = world.camera(position=track, look_at=(-20, 35))

left_cameras = []
for k, pose in enumerate(poses):
    pair = renderer.render(pose, ["colour", "depth"], sensor=stereo, sun=(110, 18))
    for name in stereo.names:
        pair[name].save(folder / f"{name}-{k:03d}.png")
    np.save(folder / f"depth-{k:03d}.npy", pair["left"].depth)
    left_cameras.append(pair["left"].camera)

    scan = lidar.sweep(pose)
    scan.save(folder / f"lidar-{k:03d}.ply")
    print(f"{heights[k]:6.0f} m up: the lidar's nearest return is {np.nanmin(scan.range):.1f} m away")

terrella.write_poses(folder / "left.tum", left_cameras, times=np.arange(frames))
