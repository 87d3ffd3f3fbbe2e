"""The manual's Python. A page's blocks go on from each other."""

import re
import textwrap
from pathlib import Path

import pytest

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
