"""Large and extreme sizes. The benchmark has the full 12000x8000 layer; memory does not depend on the height."""

import os
import shlex

import numpy as np
import pytest
from PIL import Image

from expected import PLAIN, shade, to_srgb
from measure import NO_LAYERS, assert_seamless, peak_megabytes, plugin_peak_megabytes

Image.MAX_IMAGE_PIXELS = None
pytestmark = pytest.mark.slow


def view_for(width, height):
    return {"im": 0.3, "zoom": max(width / height, 1.6)}


def settings_for(width, height):
    return PLAIN + "".join(f" {key}={value}" for key, value in view_for(width, height).items())


def command_line_peak(folder, width, height, *words):
    command = [os.environ["VKF_CLI"], *shlex.split(settings_for(width, height)), f"--size={width}x{height}", *words]
    return peak_megabytes(command, cwd=folder, env={**os.environ, **NO_LAYERS})


@pytest.mark.parametrize("width, height", [(12000, 8000), (20000, 64), (64, 20000)])
def test_on_the_command_line(tmp_path, width, height):
    assert command_line_peak(tmp_path, width, height, "-o", "a.ppm") < 300
    pixels = np.fromfile(tmp_path / "a.ppm", "u1")[-3 * width * height:].reshape(height, width, 3)
    (tmp_path / "a.ppm").unlink()
    assert_seamless(pixels[..., 0], **view_for(width, height))


@pytest.mark.parametrize("width, height", [(16000, 512), (524288, 16)])
def test_float_strips_stay_small(tmp_path, width, height):
    assert command_line_peak(tmp_path, width, height, "antialias=3", "-o", "a.tif") < 300
    pixels = np.fromfile(tmp_path / "a.tif", "<f4", 4 * width * height, offset=8).reshape(height, width, 4)
    (tmp_path / "a.tif").unlink()
    # Antialiasing changes only the pixels on edges, and the plain picture has a sample in the middle of each.
    columns = slice(None, None, 29)
    plain = shade(width, height, columns=columns, **view_for(width, height))
    close = abs(to_srgb(pixels[:, columns, 0]) - plain) < 0.01
    assert (pixels[..., 3] == 1).all() and plain.std() > 0.05 and close.mean(axis=1).min() > 0.9


def float_layer_peak(gimp, width, height):
    image = gimp.image(width, height, precision="PRECISION-FLOAT-LINEAR")
    with gimp.plugin_environment(NO_LAYERS):
        layer, peak = plugin_peak_megabytes(gimp, lambda: gimp.render(image, settings_for(width, height)))
    gimp(f"(gimp-image-convert-precision {image} PRECISION-U8-GAMMA)")
    assert_seamless(gimp.pixels(image, layer)[..., 0], **view_for(width, height))
    gimp(f"(gimp-image-delete {image})")
    return peak


@pytest.mark.parametrize("width, height", [(20000, 64), (64, 20000)])
def test_a_float_layer_of_an_extreme_shape(gimp, width, height):
    assert float_layer_peak(gimp, width, height) < 400


def test_the_plug_in_holds_no_more_of_a_taller_layer(gimp):
    short, tall = (float_layer_peak(gimp, 3000, height) for height in (768, 3072))
    added = 16 * 3000 * (3072 - 768) / 2 ** 20
    assert tall < 400 and tall - short < added / 3
