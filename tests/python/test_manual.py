"""The manual's Python. A page's blocks go on from each other."""

import pydoc
import re
import textwrap
from pathlib import Path

import pytest

import terrella

SOURCE = Path(__file__).parents[2]


def names_after(page):
    program = "".join(re.findall(r"^```python\n(.*?)^```", (SOURCE / page).read_text(), re.M | re.S))
    names = {}
    exec(re.sub(r"size=\((640, 360|320, 240)\)", "size=(32, 18)", program), names)
    return names


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_a_pages_blocks_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = names_after(page)
    assert names["picture"].colour.any()
    assert names["scan"].hit.any()


def test_the_block_about_layers_finds_craters():
    assert names_after("docs/layers.md")["craters"].diameter.min() >= 20


def test_the_lunar_tutorial_quotes_its_example():
    example = (SOURCE / "examples/python/lunar_descent.py").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", (SOURCE / "docs/lunar-landing.md").read_text(), re.M | re.S)
    assert blocks
    for block in blocks:
        assert any("\n" + textwrap.indent(block, " " * depth) in example for depth in (0, 4, 8)), block


def test_help_does_not_expand_numpys_types() -> None:
    text = pydoc.render_doc(terrella, renderer=pydoc.plaintext)
    assert "ArrayLike" in text
    assert "_SupportsArray" not in text


def test_help_describes_the_fields_of_results(
    yard: terrella.World, renderer: terrella.Renderer, camera: terrella.Camera
) -> None:
    picture = renderer.render(camera, "depth")
    scan = terrella.Lidar(yard, beams=2, columns=4).sweep(camera)
    craters = terrella.World("moonlike2").craters((0, 0), 10)
    for result in picture, scan, craters, yard.ground((0, 0)), yard.raycast((0, 0, 9), (0, 0, -1)):
        names = [name for name in vars(result) if not name.startswith("_")]
        for name in names + list(getattr(result, "stats", ())):
            assert re.search(rf"^ +(\w+, )*{name}(, \w+)*: ", type(result).__doc__, re.M), name
