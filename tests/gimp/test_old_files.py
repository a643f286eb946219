"""Files saved by an earlier release still give that release's pictures."""

import numpy as np
import pytest
from PIL import Image

from expected import DATA
from gimp_process import one, quote

OLD = DATA / "format-1"
FILES = [*sorted(OLD.glob("*.vkf")), OLD / "with-scene.png"]
every_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)


def read_png(path):
    return np.array(Image.open(path).convert("RGBA")).astype(int)


def assert_alike(new, old):
    """Rounding differs among drivers, and changes chaotic pixels a lot."""
    assert new.shape == old.shape and old[..., :3].std() > 10
    difference = abs(new - old).max(axis=2)
    assert np.mean(difference <= 2) > 0.97 and difference.mean() < 1


@every_file
@pytest.mark.parametrize("options", [[], ["--no-fp64"]], ids=["any", "no-fp64"])
def test_the_command_line_draws_them_again(vkfractal, tmp_path, path, options):
    assert "warning" not in vkfractal(path, "--size=96x64", "-o", "a.png", *options).stderr
    assert_alike(read_png(tmp_path / "a.png"), read_png(path.with_suffix(".png")))


@pytest.mark.slow
@every_file
def test_gimp_draws_them_again(gimp, path):
    image = gimp.image(96, 64)
    assert_alike(gimp.pixels(image, gimp.render(image, f'load="{path}"')), read_png(path.with_suffix(".png")))


def test_the_layers_of_an_xcf_are_drawn_again(gimp):
    image = gimp.number(f'(gimp-xcf-load 0 {quote(OLD / "layers.xcf")} "name")')
    assert len(gimp.layers(image)) == 3
    for layer in gimp.layers(image):
        old, settings = gimp.pixels(image, layer), gimp.settings(image, layer)
        new = gimp.pixels(image, gimp.render(image, settings + " replace=true", layer))
        if "coloring=height" in settings:
            # That release averaged heights as light, which raised the pixels on steep edges and no others.
            assert np.mean(abs(new - old).max(axis=2) <= 2) > 0.9
            new = np.maximum(new, old)
        assert_alike(new, old)


def test_saved_digests_still_show_what_is_untouched(gimp):
    """GIMP 2.10 saved a fractal, the hidden layer that it replaced, a low-poly layer and its photo."""
    image = gimp.number(f'(gimp-xcf-load 0 {quote(DATA / "digest-1.xcf")} "name")')
    fractal, kept, triangles, photo = gimp.layers(image)
    fractal = gimp.render(image, "julia=true replace=true", fractal)
    triangles = gimp.lowpoly(image, triangles, "reopen=true replace=true points=20")
    gimp(f"(plug-in-vkfractal-redraw RUN-NONINTERACTIVE {image} {one(photo)})")
    assert gimp.layers(image)[1::2] == [kept, photo] and len(gimp.layers(image)) == 4
    assert not {fractal, triangles} & set(gimp.layers(image))
