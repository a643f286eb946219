"""The examples of docs/formulas.md."""

import re

import numpy as np
import pytest

from expected import ROOT, read_ppm

PAGE = (ROOT / "docs/formulas.md").read_text()
EXAMPLES = re.findall(r"^```formula\n(.*?)^```", PAGE, re.M | re.S)


@pytest.mark.parametrize("code", EXAMPLES, ids=range(1, len(EXAMPLES) + 1))
def test_an_example_draws_something(vkfractal, tmp_path, code):
    comment = re.match(r"; \d+:(.*)", code)
    settings = comment[1].split() if comment else []
    vkfractal(f"code={code}", *settings, "antialias=1", "dither=false", "--size=48x32", "-o", "a.ppm")
    assert len(np.unique(read_ppm(tmp_path / "a.ppm").reshape(-1, 3), axis=0)) > 50


def test_the_color_code_colors_both_sides(vkfractal, tmp_path):
    code = re.search(r"^```color-code\n(.*?)^```", PAGE, re.M | re.S)[1]
    vkfractal(f"color-code={code}", "interior=#ff00ff", "iterations=200", "antialias=1", "--size=48x32", "-o", "a.ppm")
    colors = np.unique(read_ppm(tmp_path / "a.ppm").reshape(-1, 3), axis=0).tolist()
    assert len(colors) > 50 and [255, 0, 255] not in colors


def test_the_examples_are_found():
    assert len(EXAMPLES) >= 12
