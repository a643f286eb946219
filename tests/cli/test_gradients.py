"""Gradients on the command line."""

import numpy as np
from PIL import Image

from expected import DATA

UGR = DATA / "import/three.ugr"


def test_entries_are_listed_and_chosen(vkfractal):
    assert vkfractal(UGR, "--list-entries").stdout == "Dawn\nLinked veil\nDawn (2)\n"
    assert "gradient=Linked veil\n" in vkfractal(UGR, "iterations=9", "entry=Linked veil", "--print-scene").stdout
    assert "has no entries" in vkfractal(DATA / "import/harbor.gpl", "--list-entries", status=2).stderr
    assert "needs a FILE" in vkfractal("--list-entries", status=2).stderr


def test_a_picture_blended_in_oklab_holds_its_choice(vkfractal, tmp_path):
    """So long a period leaves all points at the offset, which is halfway from black to white."""
    words = "re=9 zoom=9 period=1e15 color-start=0 offset=0.25 dither=false gradient=#000,#fff --size 8x8".split()
    vkfractal(*words, "blend=oklab", "-o", "a.png")
    vkfractal("a.png", "--size", "8x8", "-o", "again.png")
    vkfractal("a.png", "blend=srgb", "--size", "8x8", "-o", "plain.png")
    for name, level in ("a", 1.055 * (0.5 ** 3) ** (1 / 2.4) - 0.055), ("plain", 0.5):
        assert np.abs(np.array(Image.open(tmp_path / f"{name}.png").convert("RGB")) - 255 * level).max() < 0.6
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "again.png").read_bytes()
