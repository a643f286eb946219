"""GIMP's own files, opened by vkfractal and by GIMP itself."""

import re

import numpy as np
import pytest

from expected import DATA, PLAIN, share_close
from gimp_process import GIMP3, gimp_folder, one

GIMP_DATA = gimp_folder("gimpdatadir")
WIDTH, HEIGHT = 120, 90
CHANNELS = ("red", "green", "blue")
USUAL = dict(fractaltype=0, xmin=-2, xmax=2, ymin=-1.5, ymax=1.5, iter=50, cx=-0.75, cy=-0.2, colormode=0,
             **{f"{name}stretch": 128 for name in CHANNELS}, redmode=1, greenmode=1, bluemode=0,
             **{f"{name}invert": 0 for name in CHANNELS})

# GIMP 3 takes these by name.
TYPES = ("mandelbrot", "julia", "barnsley-1", "barnsley-2", "barnsley-3", "spider", "man-o-war", "lambda", "sierpinski")
NAMED = {"fractaltype": [f'"{name}"' for name in TYPES], "colormode": ['"colormap"', '"gradient"'],
         **{f"{name}mode": [f'"{name}-{mode}"' for mode in ("sin", "cos", "none")] for name in CHANNELS}}


def explorer_pixels(gimp, image, layer, path, nudge=(0, 0)):
    """Fractal Explorer samples each pixel's corner, so its rectangle is moved by half a pixel."""
    preset = {**USUAL, **{key: float(value) for key, value in re.findall(r"^(\w+): (\S+)", path.read_text(), re.M)}}
    for axis, side, more in zip("xy", (WIDTH, HEIGHT), nudge):
        shift = (preset[axis + "max"] - preset[axis + "min"]) / side * (0.5 + more)
        preset[axis + "min"] += shift
        preset[axis + "max"] += shift
    for name in CHANNELS:
        preset[name + "stretch"] /= 128
    arguments = " ".join(repr(int(value) if "mode" in key or "invert" in key or key == "fractaltype" else float(value))
                         for key, value in preset.items())
    if GIMP3:
        arguments = " ".join(NAMED[key][int(word)] if key in NAMED else word for key, word in zip(preset, arguments.split()))
    gimp(f"(plug-in-fractalexplorer RUN-NONINTERACTIVE {image} {one(layer)} {arguments} 256)")
    return gimp.pixels(image, layer)


def assert_same_picture(gimp, path):
    image = gimp.image(WIDTH, HEIGHT)
    layer = gimp.render(image, f"load='{path}'")
    ours = gimp.pixels(image, layer)
    theirs = explorer_pixels(gimp, image, layer, path)
    assert len(np.unique(theirs.reshape(-1, 4), axis=0)) > 2
    same = abs(ours - theirs).max(axis=2) <= 2
    if same.mean() < 0.99:
        # Chaotic pixels change when Fractal Explorer itself is nudged.
        nudged = [explorer_pixels(gimp, image, layer, path, np.array(way) / 32) for way in ((1, 0), (-1, 0), (0, 1), (0, -1))]
        stable = (np.array(nudged) == theirs).all(axis=(0, 3))
        assert stable.mean() > 0.2 and same[stable].mean() > 0.995
    assert abs(ours.mean(axis=(0, 1)) - theirs.mean(axis=(0, 1))).max() < 4


PRESETS = sorted((GIMP_DATA / "fractalexplorer").iterdir())


def test_all_the_shipped_presets_are_there():
    assert len(PRESETS) == 33


# Called from a script, GIMP 3's Fractal Explorer draws these narrowest views otherwise than 2.10's does.
CHANGED = GIMP3 * ["Bar_Code_Label", "Car_Track", "Medusa", "Wood"]


@pytest.mark.slow
@pytest.mark.parametrize("path", [path for path in [*PRESETS, DATA / "import/Little_Spider"] if path.name not in CHANGED],
                         ids=lambda path: path.name)
def test_a_preset_looks_as_in_fractal_explorer(gimp, path):
    assert_same_picture(gimp, path)


def test_sierpinski_in_gimps_active_gradient(gimp):
    path = gimp.folder / "Triangle"
    path.write_text("Fractal Explorer Plug-In Version 2\nfractaltype: 8\nxmin: -0.11\nxmax: 1.13\nymin: -0.07\n"
                    "ymax: 1.1\niter: 12\ncolormode: 1\n<EOF>\n")
    gimp('(gimp-context-set-gradient (car (gimp-gradient-get-by-name "Golden")))' if GIMP3
         else '(gimp-context-set-gradient "Golden")')
    assert_same_picture(gimp, path)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Abstract_1", "Full_saturation_spectrum_CW", "Full_saturation_spectrum_CCW", "Neon_Cyan",
                                  "Rounded_edge", "Tube_Red", "Wood_2", "CD", "Flare_Rays_Radial_1", "Pastel_Rainbow"])
def test_a_gradient_file_reads_as_gimp_reads_it(gimp, name):
    path = GIMP_DATA / "gradients" / f"{name}.ggr"
    title = re.search(r"^Name: (.*)", path.read_text(), re.M)[1]
    image = gimp.image(WIDTH, HEIGHT)
    by_name, by_file = (gimp.pixels(image, gimp.render(image, f"{PLAIN} period=5 gradient='{gradient}'"))
                        for gradient in (title, path))
    assert share_close(by_name, by_file, 1) > 0.998
