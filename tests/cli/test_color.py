"""Pictures as traps, and what saved scenes hold of the newer colors."""

import base64
import io
import shlex
import zlib
from decimal import Decimal, getcontext

import numpy as np
import pytest
from PIL import Image

from expected import DATA, to_linear

WIDTH, HEIGHT = 192, 120
SIZE = f"--size={WIDTH}x{HEIGHT}"
CLEAR = ["gradient-stops=0:#00000000", "interior=transparent", "antialias=1", "dither=false"]
QUARTERS = np.array([[(255, 0, 0, 255), (0, 255, 0, 255)], [(30, 60, 200, 255), (255, 255, 255, 0)]], np.uint8)
URL_START = "data:image/png;base64,"


def as_url(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return URL_START + base64.b64encode(file.getvalue()).decode()


def trap_text(scene):
    return scene.split("\ntrap-pixels=")[1].split("\n")[0]


def trap_pixels(scene):
    return np.array(Image.open(io.BytesIO(base64.b64decode(trap_text(scene).removeprefix(URL_START)))))


def seen_in_quarters(c, view_height, center, factor):
    """The color of the first copy that the orbit of c meets; None if that is faint, small or near an edge."""
    getcontext().prec = 60
    x, y, slope = *c, complex(view_height)
    for _ in range(200):
        z = complex(x, y)
        if abs(z) >= 256:
            return None
        at, spread = (z - center) * factor, abs(slope * factor)
        margin = 0.04 + 3 * spread / HEIGHT
        u, v = abs(at.real), 2 * abs(at.imag)
        if spread > 1 / 8 and max(u, v) < 1 + margin:
            if spread < 1 / 2 or min(u, v, 1 - u, 1 - v) < margin:
                return None
            color = QUARTERS[int(at.imag < 0), int(at.real > 0)]
            if color[3]:
                return color
        x, y, slope = x * x - y * y + c[0], 2 * x * y + c[1], 2 * z * slope + view_height


@pytest.mark.slow
@pytest.mark.parametrize("formula, re, im, zoom", [
    ("formula=mandelbrot", "0.9", "0.9", "2"), ("formula=mandelbrot", "0", "1", "1e30"),
    ("code=z*z + c + 1e-40*z^3", "0", "1", "1e30")], ids=["shallow", "deep", "typed"])
def test_orbits_see_the_picture(vkfractal, tmp_path, formula, re, im, zoom):
    Image.fromarray(QUARTERS.repeat(64, 0).repeat(128, 1)).save(tmp_path / "trap.png")
    vkfractal(formula, f"re={re}", f"im={im}", f"zoom={zoom}", "coloring=trap", "trap-image=trap.png", "trap-re=1.4",
              "trap-im=1", "trap-size=1.1", "trap-angle=-30", *CLEAR, SIZE, "-o", "a.png")
    pixels, pitch = np.array(Image.open(tmp_path / "a.png")).astype(int), 4 / Decimal(zoom) / HEIGHT
    getcontext().prec = 60
    seen = []
    for y in range(0, HEIGHT, 3):
        for x in range(0, WIDTH, 3):
            c = Decimal(re) + Decimal(x + 0.5 - WIDTH / 2) * pitch, Decimal(im) + Decimal(HEIGHT / 2 - y - 0.5) * pitch
            color = seen_in_quarters(c, 4 / float(zoom), 1.4 + 1j, np.exp(1j * np.pi / 6) / 1.1)
            if color is not None:
                assert np.abs(pixels[y, x] - color).max() <= 2, (x, y)
                seen.append(tuple(color))
    assert len(seen) > 20 and len(set(seen)) == 3


@pytest.mark.slow
@pytest.mark.parametrize("words", [["coloring=trap", "inside=trap"], ["inside=trap", "julia=true", "julia-re=0", "julia-im=0"]])
def test_a_flip_leaves_the_picture_upright(vkfractal, tmp_path, words):
    Image.fromarray(QUARTERS.repeat(64, 0).repeat(128, 1)).save(tmp_path / "trap.png")
    for flip in "false", "true":
        vkfractal(*words, "im=0", "trap-image=trap.png", f"flip={flip}", *CLEAR, SIZE, "-o", f"{flip}.png")
    plain, flipped = (np.array(Image.open(tmp_path / f"{flip}.png")).astype(int) for flip in ("false", "true"))
    assert (np.abs(plain - flipped) <= 2).mean() > 0.99 > (np.abs(plain - plain[::-1]) <= 2).mean()


@pytest.mark.slow
def test_chaos_shows_the_picture_without_specks(vkfractal, tmp_path):
    """An orbit without a cycle is not enlarged, so the copy in front is that of its first point, c."""
    Image.fromarray(QUARTERS.repeat(64, 0).repeat(64, 1)).save(tmp_path / "trap.png")
    vkfractal("formula=burning-ship", "flip=false", "re=-0.6", "im=-0.3", "zoom=8", "iterations=1000", "inside=trap",
              "trap-image=trap.png", "trap-size=0.9", *CLEAR, "--size=64x40", "-o", "a.png")
    y, x = np.indices((40, 64))
    c = -0.6 - 0.3j + (x + 0.5 - 32 + 1j * (19.5 - y)) / 80
    z, log2_gain = c, 0
    for _ in range(1000):
        z, log2_gain = np.where(abs(z) < 4, (abs(z.real) + 1j * abs(z.imag)) ** 2 + c, 4), log2_gain + np.log2(2 * abs(z))
    is_chaotic = (abs(z) < 2) & (log2_gain > 20) & (c.real > -0.85)
    wrong = np.abs(np.array(Image.open(tmp_path / "a.png")).astype(int) - QUARTERS[1, 0]).max(2) > 2
    assert is_chaotic.sum() > 500 and wrong[is_chaotic].sum() <= 1


def test_tiny_copies_are_the_mean_of_the_picture(vkfractal, tmp_path):
    checks = (np.indices((256, 256)).sum(0) % 2 * 255).astype(np.uint8)
    Image.fromarray(checks).save(tmp_path / "checks.png")
    vkfractal("julia=true", "julia-re=0", "julia-im=0", "re=0", "im=0", "zoom=1", "inside=trap", "trap-image=checks.png",
              "trap-size=0.6", *CLEAR, SIZE, "-o", "a.png")
    middle = np.array(Image.open(tmp_path / "a.png"))[48:72, 84:108] / 255
    assert np.abs(to_linear(middle[..., :3]) - 0.5).max() < 0.02 and middle[..., 3].min() == 1


def test_a_saved_scene_holds_its_picture_and_gradients(vkfractal, tmp_path):
    noise = np.random.default_rng(1).integers(0, 256, (1100, 2100, 4), np.uint8)
    Image.fromarray(noise).save(tmp_path / "trap.png")
    (tmp_path / "stone.map").write_text("200 10 10\n10 10 200\n")
    words = ["coloring=trap", "trap-image=trap.png", "inside=distance", "inside-gradient=stone.map", "antialias=1", SIZE]
    assert "trap.png" in vkfractal(*words, "-o", "trap.png", status=2).stderr
    vkfractal(*words, "-o", "a.png")
    (tmp_path / "trap.png").unlink()
    (tmp_path / "stone.map").unlink()
    vkfractal("a.png", SIZE, "-o", "b.png")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()
    assert trap_pixels(vkfractal("a.png", "--print-scene").stdout).shape == (367, 700, 4)


def test_files_that_a_scene_names_lie_beside_it(vkfractal, tmp_path):
    (tmp_path / "in").mkdir()
    Image.fromarray(QUARTERS).save(tmp_path / "in/trap.png")
    (tmp_path / "in/stone.map").write_text("200 10 10\n10 10 200\n")
    (tmp_path / "in/a.vkf").write_text(
        "[vkfractal]\ncoloring=trap\ntrap-image=trap.png\ninside=distance\ninside-gradient=stone.map\n")
    text = vkfractal("in/a.vkf", "--print-scene").stdout
    scene, pixels = dict(line.split("=", 1) for line in text.splitlines()[1:]), trap_pixels(text).reshape(4, 4)
    assert (pixels[:3] == QUARTERS.reshape(4, 4)[:3]).all() and pixels[3, 3] == 0
    assert "#c80a0a" in scene["inside-gradient-stops"] and scene["trap-image"] == "trap.png"


def test_the_sample_scene_reads_back_with_its_picture_as_a_png(vkfractal):
    sample = DATA / "format-1-colors.vkf"
    old, new = sample.read_text(), vkfractal(sample, "--print-scene").stdout
    differences = np.frombuffer(zlib.decompress(base64.b64decode(trap_text(old).removeprefix("12x12:"))), np.uint8)
    assert (trap_pixels(new) == differences.reshape(-1, 4).cumsum(0, np.uint8).reshape(12, 12, 4)).all()
    lines = set(old.replace("format=1", "format=2").replace(trap_text(old), trap_text(new)).splitlines())
    assert lines - set(new.splitlines()) == {"phoenix-re=-0.5", "phoenix-im=0"}  # which this formula does not have


def test_both_formats_of_the_sample_scene_give_one_picture(vkfractal, tmp_path):
    for number in 1, 2:
        vkfractal(DATA / f"format-{number}-colors.vkf", "--size=48x32", "-o", f"{number}.ppm")
    assert (tmp_path / "1.ppm").read_bytes() == (tmp_path / "2.ppm").read_bytes()


@pytest.mark.parametrize("words, message", [
    ("coloring=trap trap-image=missing.png", "trap-image=missing.png: No such file"),
    ("coloring=trap trap-image=text.png", "trap-image=text.png: "),
    ("trap-pixels=2000x1:AAAA", "at most 1024 pixels a side"),
    ("trap-pixels=" + as_url(np.zeros((1025, 1), np.uint8)), "at most 1024 pixels a side"),
    ("trap-pixels=" + as_url(QUARTERS)[:-32], "damaged"), ("trap-pixels=" + URL_START, "damaged"),
    ("trap-pixels=2x2:", "damaged"),
    ("trap-pixels=2x2:" + base64.b64encode(zlib.compress(bytes(17))).decode(), "damaged"),
    ("trap-pixels=2x2:" + base64.b64encode(zlib.compress(bytes(15))).decode(), "damaged"),
    ("levels='3 2'", "2 to 17 rising numbers"), ("inside-levels=1", "2 to 17 rising numbers"),
    ("inside=period inside-gradient=Nothing", "inside-gradient=Nothing: no such gradient"),
    ("kaleidoscope=65", "from 0 to 64")])
def test_bad_colors_are_refused_by_name(vkfractal, tmp_path, words, message):
    (tmp_path / "text.png").write_text("no picture")
    assert message in vkfractal(*shlex.split(words), "--print-scene", status=2).stderr
