"""Lists, streams and sensors give what one camera does; and what is handed out stays as it was."""

import cv2
import numpy as np
import pytest
from conftest import SIZE, SUN
from numpy.testing import assert_array_equal

import terrella

OUTPUTS = ["colour", "depth", "ids", "classes", "flow"]


@pytest.fixture(scope="module")
def cameras(yard):
    return yard.camera(above=(-4600, 2775, 12), look=[(heading, -25) for heading in range(0, 20, 4)], size=SIZE)


def test_a_list_and_a_stream_equal_each_camera_alone(yard, renderer, cameras):
    settings = {"outputs": OUTPUTS, "sun": yard.directions((0, 0), SUN)}
    before = [cameras[0], *cameras[:-1]]
    alone = [renderer.render(camera, previous=last, **settings) for camera, last in zip(cameras, before, strict=True)]
    kept = alone[0].colour.copy()
    together = renderer.render(list(cameras), previous=before, **settings)
    assert together.colour.shape == (5, 64, 96, 3)
    for k, streamed in enumerate(list(renderer.stream(cameras, **settings))):
        for name in OUTPUTS:
            assert_array_equal(getattr(together, name)[k], getattr(alone[k], name), strict=True)
            assert_array_equal(getattr(streamed, name), getattr(alone[k], name), strict=True)
    assert_array_equal(alone[0].colour, kept)
    assert (alone[1].colour != kept).any()


def test_a_stream_shows_a_change_in_the_very_next_picture(yard, renderer, camera):
    stream = renderer.stream([camera] * 4, OUTPUTS)
    first = next(stream)
    yard.elapsed = 1
    second = next(stream)
    assert_array_equal(second.ids, renderer.render(camera, OUTPUTS).ids)
    assert (second.ids != first.ids).any()
    assert len(list(stream)) == 2


def test_a_turning_camera_blurs_along_its_turn(yard, renderer, camera):
    before = yard.camera(above=(-4600, 2775, 12), look=(-8, -25), size=SIZE)
    sharp, blurred = (
        renderer.render(camera, ["colour", "depth"], sensor={"exposure_time": time, "moments": 7}, previous=before)
        for time in (0, 1 / 60)
    )
    assert (sharp.stats["moments"], blurred.stats["moments"]) == (1, 7)
    assert (
        abs(np.diff(blurred.colour.astype(int), axis=1)).mean()
        < 0.5 * abs(np.diff(sharp.colour.astype(int), axis=1)).mean()
    )
    assert_array_equal(blurred.depth, sharp.depth)


def test_an_exception_in_move_comes_out_as_it_is(renderer, camera):
    def move(seconds):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        renderer.render(camera, sensor={"exposure_time": 0.01}, move=move)
    with pytest.raises(terrella.InputError, match="within its own"):
        renderer.render(camera, sensor={"exposure_time": 0.01}, move=lambda seconds: renderer.render(camera))


def test_a_picture_shows_itself(renderer, camera, cameras):
    def shown(picture):
        return cv2.imdecode(np.frombuffer(picture._repr_png_(), np.uint8), cv2.IMREAD_COLOR_RGB)

    picture = renderer.render(camera, OUTPUTS)
    assert_array_equal(shown(picture), picture.colour)
    sheet = renderer.render(cameras[:3], OUTPUTS)
    assert_array_equal(shown(sheet)[64:, :96], sheet.colour[2])
    with pytest.raises(AttributeError, match="ask for it"):
        _ = picture.normals


def test_outputs_reach_pytorch_or_the_error_says_why_not(renderer, cameras):
    wanted = renderer.render(cameras[0], OUTPUTS, previous=cameras[1])
    if "NVIDIA" not in wanted.stats["device"]:
        with pytest.raises(terrella.DeviceError, match="NVIDIA"):
            renderer.render(cameras, cuda=True)
        return
    torch = pytest.importorskip("torch")
    picture = renderer.render(cameras[:2], OUTPUTS, previous=cameras[1:3], cuda=True)
    tensors = {name: torch.from_dlpack(picture.cuda(name)) for name in OUTPUTS}
    del picture
    assert len(list(renderer.stream(cameras, OUTPUTS, cuda=True))) == 5
    for name, tensor in tensors.items():
        assert tensor.is_cuda
        assert_array_equal(tensor[0].cpu().numpy().astype(getattr(wanted, name).dtype), getattr(wanted, name))


def test_a_lower_quality_draws_fewer_triangles(renderer: terrella.Renderer, camera: terrella.Camera) -> None:
    fast, faster, fastest = (
        renderer.render(camera, "depth", quality=quality).stats["triangles"]
        for quality in ("fast", "faster", "fastest")
    )
    assert fast > faster > fastest > 0
    assert renderer.render(camera, "depth", pixel_error=1).stats["triangles"] == fast
    assert renderer.render(camera, "depth", quality="fastest", pixel_error=1).stats["triangles"] > fastest
