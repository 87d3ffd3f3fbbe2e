"""A Gymnasium environment: fly north through a forest by a small camera, and hit nothing.

python forest_env.py [STEPS]
"""

import sys
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import terrella

SIDE, FARTHEST = 64, 50  # pixels, and metres of depth
STEP, ABOVE, RADIUS = 0.5, 2.5, 0.3  # metres
MOST_TURN = 15  # degrees a step

Observation = dict[str, NDArray[Any]]


class ForestFlight(gymnasium.Env[Any, NDArray[np.float32]]):
    """The action turns the drone, from -1 for left to 1. The reward is the metres that it gains northward."""

    def __init__(self) -> None:
        self.world = terrella.World("earthlike")
        self.renderer = terrella.Renderer(self.world)
        self.frame = self.world.local_frame((45.5, -96.3))
        self.action_space = gymnasium.spaces.Box(-1, 1, (1,), np.float32)
        self.observation_space = gymnasium.spaces.Dict(
            colour=gymnasium.spaces.Box(0, 255, (SIDE, SIDE, 3), np.uint8),
            depth=gymnasium.spaces.Box(0, FARTHEST, (SIDE, SIDE), np.float32),
        )

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.heading = 0.0
        while True:
            self.east_north = self.np_random.uniform(-20, 20, 2)
            if not self.world.overlap(self.camera().position, 2 * RADIUS, props=True).hit.any():
                return self.observe(), {}

    def step(self, action: NDArray[np.float32]) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        start = self.camera().position
        self.heading += MOST_TURN * float(np.clip(action[0], -1, 1))
        gain = STEP * np.array([np.sin(np.radians(self.heading)), np.cos(np.radians(self.heading))])
        self.east_north = self.east_north + gain
        way = self.camera().position - start
        crashed = bool(self.world.raycast(start, way, range=np.linalg.norm(way), radius=RADIUS, props=True).hit)
        return self.observe(), -10.0 if crashed else float(gain[1]), crashed, False, {}

    def camera(self) -> terrella.Camera:
        latitude, longitude, _ = self.world.places(self.frame.to_world([*self.east_north, 0]))
        return self.world.camera(above=(latitude, longitude, ABOVE), look=(self.heading, 0), size=(SIDE, SIDE), fov=80)

    def observe(self) -> Observation:
        picture = self.renderer.render(self.camera(), ["colour", "depth"], sun=(200, 50))
        return {"colour": picture.colour, "depth": np.fmin(picture.depth, FARTHEST)}

    def close(self) -> None:
        self.world.close()


def toward_the_open(observation: Observation) -> NDArray[np.float32]:
    """A pilot that needs no training: it turns toward the side that has more room."""
    room = observation["depth"][SIDE // 2 - 4 : SIDE // 2 + 4].min(axis=0)
    ahead = np.convolve(room, np.ones(9), "same") * np.hanning(SIDE + 20)[10:-10]
    return np.array([2 * ahead.argmax() / (SIDE - 1) - 1], np.float32)


if __name__ == "__main__":
    env = ForestFlight()
    observation = env.reset(seed=1)[0]
    total, crashes = 0.0, 0
    for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 200):
        observation, reward, crashed = env.step(toward_the_open(observation))[:3]
        total += reward
        if crashed:
            crashes += 1
            observation = env.reset()[0]
    print(f"reward {total:.1f}, with {crashes} crashes")
