"""Draws the same real ground from Python with Terrella and with other renderers, and prints their rates.

    python bench/python_peers.py HEIGHTS.npy TREE.obj RENDERER... [--frames N] [--pictures FOLDER]

HEIGHTS.npy is 256 by 256 heights, 30 m apart and north first. Each frame is 1280 by 720 with shadows, from a
camera that moves north, and ends as NumPy arrays of colour and depth. A RENDERER is terrella, mujoco or forge3d.
MuJoCo draws 10,000 trees too, and needs MUJOCO_GL=egl where there is no display. forge3d draws the ground alone.
Terrella draws both scenes. The pictures need Pillow.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 1280, 720
SIDE, CELL = 256, 30
TREES, TREE_HEIGHT = 10000, 25
PITCH, METRES_PER_FRAME = -10, 0.1

Frames = Iterator[tuple[NDArray[Any], NDArray[Any]]]


@dataclass
class Race:
    heights: NDArray[np.float32]
    tree: Path
    eyes: NDArray[np.float64]
    """One for each frame. X is east and Y north, from the ground's south-west corner."""

    def trees(self) -> NDArray[np.float64]:
        cells = np.random.default_rng(1).choice(SIDE * SIDE, TREES, replace=False)
        return np.column_stack(
            [(cells % SIDE + 0.5) * CELL, (cells // SIDE + 0.5) * CELL, self.heights[::-1].flat[cells]]
        )


def with_terrella(race: Race, has_trees: bool, streams: bool) -> Frames:
    import terrella

    world = terrella.World.from_heights(race.heights, CELL)
    if has_trees:
        world.add_props(world.add_model(race.tree, size=TREE_HEIGHT), world.transforms(at=race.trees()))
    renderer = terrella.Renderer(world)
    outputs, sun = ["colour", "depth"], (135, 35)
    if streams:
        pictures = renderer.stream(world.camera(at=race.eyes, look=(0, PITCH)), outputs, sun=sun)
    else:
        pictures = (renderer.render(world.camera(at=eye, look=(0, PITCH)), outputs, sun=sun) for eye in race.eyes)
    return ((picture.colour, picture.depth) for picture in pictures)


def with_mujoco(race: Race) -> Frames:
    """It reads both arrays from one pass, where mujoco.Renderer would draw twice."""
    import mujoco

    mesh = race.tree.read_text()
    scale = TREE_HEIGHT / np.ptp([float(line.split()[2]) for line in mesh.splitlines() if line.startswith("v ")])
    middle, half = SIDE * CELL / 2, (SIDE - 1) * CELL / 2
    trees = "".join(f'<geom class="tree" pos="{x} {y} {z}"/>' for x, y, z in race.trees())
    xml = f"""<mujoco>
        <statistic extent="5000" center="{middle} {middle} 0"/>
        <visual>
            <global offwidth="{WIDTH}" offheight="{HEIGHT}"/><map znear=".002" zfar="10"/><quality offsamples="0"/>
        </visual>
        <asset>
            <hfield name="ground" file="ground.bin" size="{half} {half} {race.heights.max()} 1"/>
            <mesh name="tree" file="tree.obj" scale="{scale} {scale} {scale}"/>
        </asset>
        <default><default class="tree">
            <geom type="mesh" mesh="tree" euler="90 0 0" contype="0" conaffinity="0" rgba=".1 .4 .1 1"/>
        </default></default>
        <worldbody>
            <light directional="true" pos="6840 840 3000" dir="-1 1 -1"/>
            <camera euler="{90 + PITCH} 0 0"/>
            <geom type="hfield" hfield="ground" pos="{middle} {middle} 0" rgba=".6 .5 .4 1"/>{trees}
        </worldbody>
    </mujoco>"""
    ground = np.array([SIDE, SIDE], np.int32).tobytes() + race.heights[::-1].tobytes()
    model = mujoco.MjModel.from_xml_string(xml, {"ground.bin": ground, "tree.obj": mesh.encode()})
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    gl = mujoco.GLContext(WIDTH, HEIGHT)
    gl.make_current()
    context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_100)
    mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
    scene, camera, area = (
        mujoco.MjvScene(model, model.ngeom + 10),
        mujoco.MjvCamera(),
        mujoco.MjrRect(0, 0, WIDTH, HEIGHT),
    )
    camera.type, camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, 0
    mujoco.mjv_updateScene(model, data, mujoco.MjvOption(), None, camera, mujoco.mjtCatBit.mjCAT_ALL, scene)
    for eye in race.eyes:
        data.cam_xpos[0] = eye
        mujoco.mjv_updateCamera(model, data, camera, scene)
        mujoco.mjr_render(area, scene, context)
        colour, depth = np.empty((HEIGHT, WIDTH, 3), np.uint8), np.empty((HEIGHT, WIDTH), np.float32)
        mujoco.mjr_readPixels(colour, depth, area, context)
        yield colour[::-1], depth[::-1]
    context.free()
    gl.free()


def with_forge3d(race: Race) -> Frames:
    """Its camera orbits a target, and its ground is centred on the origin."""
    import forge3d
    from forge3d.terrain_params import AovSettings, make_terrain_params_config

    renderer = forge3d.TerrainRenderer(forge3d.Session(window=False, backend="vulkan"))
    materials = forge3d.MaterialSet.terrain_default()
    with tempfile.NamedTemporaryFile(suffix=".hdr") as file:
        file.write(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + bytes([128, 128, 128, 128] * 8))
        file.flush()
        sky = forge3d.IBL.from_hdr(file.name)
    top, reach = float(race.heights.max()), 2000
    ahead = reach * np.array([0, np.cos(np.radians(PITCH)), np.sin(np.radians(PITCH))])
    for eye in race.eyes:
        config = make_terrain_params_config(
            size_px=(WIDTH, HEIGHT),
            render_scale=1,
            terrain_span=SIDE * CELL,
            msaa_samples=1,
            z_scale=1,
            exposure=1,
            domain=(0, top),
            camera_mode="mesh:zup",
            cam_target=(eye + ahead - [SIDE * CELL / 2, SIDE * CELL / 2, top / 2]).tolist(),
            cam_radius=reach,
            cam_phi_deg=270,
            cam_theta_deg=90 + PITCH,
            fov_y_deg=45,
            clip=(10, 20000),
            aov=AovSettings(enabled=True, albedo=False, normal=False, depth=True),
        )
        frame, extras = renderer.render_with_aov(
            materials, sky, forge3d.TerrainRenderParams(config), race.heights[::-1].copy()
        )
        yield frame.to_numpy(), extras.depth()


WAYS: dict[str, dict[str, Callable[[Race], Frames]]] = {
    "terrella": {
        "terrella-trees-stream": lambda race: with_terrella(race, True, True),
        "terrella-trees-render": lambda race: with_terrella(race, True, False),
        "terrella-ground-stream": lambda race: with_terrella(race, False, True),
        "terrella-ground-render": lambda race: with_terrella(race, False, False),
    },
    "mujoco": {"mujoco-trees": with_mujoco},
    "forge3d": {"forge3d-ground": with_forge3d},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("heights", type=Path)
    parser.add_argument("tree", type=Path)
    parser.add_argument("renderers", nargs="+", choices=WAYS)
    parser.add_argument("--frames", type=int, default=2000, help="of Terrella; the others draw a twentieth as many")
    parser.add_argument("--pictures", type=Path)
    flags = parser.parse_args()
    heights = np.load(flags.heights).astype(np.float32)
    heights -= heights.min()
    for renderer in flags.renderers:
        count = flags.frames if renderer == "terrella" else max(flags.frames // 20, 1)
        start = SIDE * CELL / 2, 200, heights[-8, SIDE // 2] + 500
        eyes = start + np.outer(np.arange(count + 1), [0, METRES_PER_FRAME, 0])
        for name, draw in WAYS[renderer].items():
            frames = draw(Race(heights, flags.tree, eyes))
            colour, _ = next(frames)
            began = time.perf_counter()
            drawn = sum(1 for _ in frames)
            print(f"{name:24}{drawn / (time.perf_counter() - began):8.1f} frames a second", flush=True)
            if flags.pictures:
                from PIL import Image

                Image.fromarray(colour).save(flags.pictures / f"{name}.png")


if __name__ == "__main__":
    main()
