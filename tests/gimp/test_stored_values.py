"""What the numbers in files and layers mean, as GIMP reads them."""

import shlex
import struct
import subprocess
import time

import numpy as np
import pytest
from PIL import Image, ImageCms

from expected import PLAIN, read_ppm, shade, share_close, to_linear
from gimp_process import quote
from waiting import wait_for

HEIGHT = PLAIN + " coloring=height"
WIDTH, ROWS = 48, 32
TYPES = {"U8": "u1", "U16": "<u2", "U32": "<u4", "HALF": "<f2", "FLOAT": "<f4"}


def open_tiff(gimp, path):
    image = gimp.number(f'(file-tiff-load RUN-NONINTERACTIVE {quote(path)} "name")')
    return image, gimp.layers(image)[0]


def as_seen(gimp, image, layer):
    """In 8 bits of sRGB, by way of the image's profile."""
    path = gimp.folder / "srgb.icc"
    path.write_bytes(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    gimp(f"(gimp-image-convert-precision {image} PRECISION-U32-GAMMA)")
    gimp(f'(gimp-image-convert-color-profile-from-file {image} {gimp.file(path)} 1 FALSE)')
    gimp(f"(gimp-image-convert-precision {image} PRECISION-U8-GAMMA)")
    return gimp.pixels(image, layer)


def tiff_tags(path):
    data = path.read_bytes()
    start, = struct.unpack_from("<I", data, 4)
    return {struct.unpack_from("<H", data, start + 2 + 12 * i)[0] for i in range(data[start])}


@pytest.mark.parametrize("depth, precision", [(8, 150), (16, 250), (32, 600)])
def test_a_tiff_opens_with_its_colors_and_resolution(gimp, vkfractal, tmp_path, depth, precision):
    path = tmp_path / "a.tif"
    vkfractal(*shlex.split(PLAIN), "interior=#c86414", f"--size={WIDTH}x{ROWS}", f"--depth={depth}", "-o", path)
    x_resolution, y_resolution, resolution_unit, profile = 282, 283, 296, 34675
    assert {x_resolution, y_resolution, resolution_unit, profile} <= tiff_tags(path)
    image, layer = open_tiff(gimp, path)
    assert gimp.number(f"(gimp-image-get-precision {image})") == precision
    assert gimp(f"(equal? (map round (gimp-image-get-resolution {image})) (list 300.0 300.0))") == "#t"
    gray = shade(WIDTH, ROWS)[..., None]
    assert share_close(as_seen(gimp, image, layer)[..., :3], np.where(gray > 0, 255 * gray, [200, 100, 20]), 1.1) > 0.99


def test_a_tiff_does_not_depend_on_the_time(vkfractal, tmp_path):
    vkfractal("--size=8x8", "-o", "a.tif")
    second = int(time.time())
    wait_for(lambda: time.time() > second + 1, "the clock's next second")
    vkfractal("--size=8x8", "-o", "b.tif")
    assert (tmp_path / "a.tif").read_bytes() == (tmp_path / "b.tif").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("depth", [8, 16, 32])
@pytest.mark.parametrize("swapped", [False, True])
def test_a_low_poly_tiff_looks_like_its_input(gimp, lowpoly, tmp_path, depth, swapped):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = srgb.replace(b"rXYZ", b"tmp!").replace(b"gXYZ", b"rXYZ").replace(b"tmp!", b"gXYZ")
    Image.new("RGB", (9, 9), (200, 100, 20)).save(tmp_path / "in.png", icc_profile=profile if swapped else None)
    assert "warning" not in lowpoly("in.png", f"--depth={depth}", "-o", "a.tif").stderr
    seen = as_seen(gimp, *open_tiff(gimp, tmp_path / "a.tif"))
    assert abs(seen - ([100, 200, 20, 255] if swapped else [200, 100, 20, 255])).max() <= 1


def assert_heights(gimp, layer, kind):
    rows = [6, 12]
    heights = shade(WIDTH, ROWS)[rows]
    assert (abs(heights - to_linear(heights)) > 0.1).any()
    stored = gimp.stored(gimp.number(f"(gimp-item-get-image {layer})"), layer)[rows, :, :-1]
    assert share_close(stored, heights[..., None], {"U8": 0.6 / 255, "HALF": 0.0006}.get(kind, 0.0003)) > 0.97


@pytest.mark.parametrize("depth, kind", [(8, "U8"), (16, "U16"), (32, "FLOAT")])
def test_a_tiff_holds_heights(gimp, vkfractal, tmp_path, depth, kind):
    vkfractal(*shlex.split(HEIGHT), f"--size={WIDTH}x{ROWS}", f"--depth={depth}", "-o", "a.tif")
    stored = np.fromfile(tmp_path / "a.tif", TYPES[kind], 4 * WIDTH * ROWS, offset=8).reshape(ROWS, WIDTH, 4)
    assert share_close(stored[..., 0] / stored[..., 3], shade(WIDTH, ROWS), 0.6 / 255 if depth == 8 else 0.0003) > 0.99
    assert_heights(gimp, open_tiff(gimp, tmp_path / "a.tif")[1], kind)


def test_the_other_formats_and_movies_hold_heights(gimp, vkfractal, tmp_path):
    words = [*shlex.split(HEIGHT), f"--size={WIDTH}x{ROWS}"]
    vkfractal(*words, "-o", "a.ppm")
    assert share_close(read_ppm(tmp_path / "a.ppm")[..., 0], shade(WIDTH, ROWS), 0.6 / 255) > 0.99
    vkfractal(*words, "--depth=16", "-o", "a.png")
    image = gimp.number(f'(file-png-load RUN-NONINTERACTIVE {quote(tmp_path / "a.png")} "name")')
    assert_heights(gimp, gimp.layers(image)[0], "U16")
    vkfractal(*words, "--frames=2", "--from-zoom=1", "-o", "%d.tif")
    assert_heights(gimp, open_tiff(gimp, tmp_path / "1.tif")[1], "FLOAT")


@pytest.mark.slow
@pytest.mark.parametrize("kind", TYPES)
@pytest.mark.parametrize("curve", ["LINEAR", "GAMMA"])
@pytest.mark.parametrize("mode", ["RGB", "GRAY"])
def test_a_layer_holds_heights(gimp, mode, curve, kind):
    assert_heights(gimp, gimp.render(gimp.image(WIDTH, ROWS, mode, f"PRECISION-{kind}-{curve}"), HEIGHT), kind)


@pytest.mark.parametrize("kind", ["U8", "FLOAT"])
def test_a_profile_with_another_curve_changes_no_height(gimp, vkfractal, tmp_path, kind):
    vkfractal("--size=8x8", "-o", "linear.tif")
    image = gimp.image(WIDTH, ROWS, "RGB", f"PRECISION-{kind}-GAMMA")
    gimp.set_profile(image, subprocess.check_output(["convert", tmp_path / "linear.tif", "icc:-"]))
    assert_heights(gimp, gimp.render(image, HEIGHT), kind)


def test_an_indexed_layer_gets_the_nearest_height(gimp):
    image = gimp.gray_indexed_image(WIDTH, ROWS)
    assert share_close(gimp.pixels(image, gimp.render(image, HEIGHT))[..., 0], 255 * shade(WIDTH, ROWS), 5) > 0.99
