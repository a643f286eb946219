"""Typed formulas from the command line."""

import re

import numpy as np
import pytest

from expected import SCENES, read_ppm, share_close, share_of_known_counts

RAMP = ["gradient-stops=0:#000000 1:#ffffff", "transfer=linear", "dither=false", "antialias=1"]


def points(width, height, zoom):
    y, x = np.mgrid[:height, :width]
    return 4 / zoom / height * (x + 0.5 - width / 2 + 1j * (height / 2 - y - 0.5))


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(f"typed/{path.stem}" for path in SCENES.glob("typed/*.vkf")))
def test_known_counts(vkfractal, tmp_path, name):
    vkfractal(SCENES / f"{name}.vkf", "--size=320x180", "--counts", "a.npy", "--no-fp64")
    assert share_of_known_counts(name, np.load(tmp_path / "a.npy")) >= 0.995


@pytest.mark.slow
@pytest.mark.parametrize("name, code", [
    ("public-1e50", "x = real(z), y = imag(z), z = x*x - y*y + flip(2*x*y) + c"),
    ("public-5e113", "t = x*x - y*y + real(c), y = 2*x*y + imag(c), x = t, x*x + y*y < 4"),
    ("public-5e113", "z = 1: z = conj(conj(z)^2 - 2*conj(z)) + 2 + c, |z - 1| < 4"),
    ("public-5e113", "w = 1: z = (1/w - 1)^2 + c, w = 1/(z + 1)"),
    ("mandelbrot-1e330", "z^(2 + p1) + c")])
def test_known_counts_in_disguise(vkfractal, tmp_path, name, code):
    vkfractal(SCENES / f"{name}.vkf", f"code={code}", "--size=320x180", "--counts", "a.npy")
    assert share_of_known_counts(name, np.load(tmp_path / "a.npy")) >= 0.995


@pytest.mark.slow
@pytest.mark.parametrize("look", [["coloring=distance", "relief=0.6"], ["coloring=stripes"], ["coloring=trap"]], ids=" ".join)
def test_deep_colorings_are_those_of_the_tuned_kernel(vkfractal, tmp_path, look):
    """Which the unit tests check against MPFR. The idle term keeps the formula from being recognized."""
    vkfractal(SCENES / "mandelbrot-1e40.vkf", *look, "bailout=100", "antialias=1", "--size=96x54", "-o", "a.png")
    vkfractal("a.png", "--size=96x54", "-o", "a.ppm", "--counts", "a.npy")
    vkfractal("a.png", "code=z^2 + 0*z + c", "--size=96x54", "-o", "b.ppm")
    counts = np.load(tmp_path / "a.npy").astype(int)
    calm = (abs(counts - np.roll(counts, 1, 0)) < 9) & (abs(counts - np.roll(counts, 1, 1)) < 9)
    tuned, typed = read_ppm(tmp_path / "a.ppm")[calm], read_ppm(tmp_path / "b.ppm")[calm]
    assert calm.sum() > 500 and tuned.std() > 0.1 and share_close(tuned, typed, 0.03) > 0.99


@pytest.mark.parametrize("code, view", [
    ("z = pixel: old = z, z = z - (z^3 - 1)/(3*z^2), |z - old| > 1e-8", ["re=1.7", "im=0", "zoom=3.1"]),
    ("z = pixel: old = z, z = 0.6*z + 1, cabs(z - old) > 0.01", ["re=9", "im=0", "zoom=0.4"]),
    ("z^2.5 + c", ["re=1.6", "im=0", "zoom=2.5"])])
def test_color_is_smooth_across_the_bands(vkfractal, tmp_path, code, view):
    words = [f"code={code}", *view, "aspect=1", "--size=600x1"]
    vkfractal(*words, *RAMP, "color-start=0", "period=20", "-o", "a.ppm", "--counts", "a.npy")
    counts, smooth = np.load(tmp_path / "a.npy")[0].astype(int), 20 * read_ppm(tmp_path / "a.ppm")[0, :, 0]
    assert len(set(counts)) >= 3 and abs(np.diff(smooth)).max() < 0.2 and abs(smooth - counts - 0.5).max() < 0.55


def test_distances_to_a_converging_formula_are_as_clear_in_floats(vkfractal, tmp_path):
    code = "z = pixel: old = z, f = z^3 - 1, z = z - z*f/(2*z^3 + 1), |z - old| > 1e-10"
    vkfractal(f"code={code}", "zoom=1.5", "re=0", "im=0", *RAMP, "coloring=distance", "color-start=0", "period=16",
              "--size=96x54", "--no-fp64", "-o", "a.ppm")

    def potential(z):
        """Of Halley's method, which cubes the distance to a root."""
        result = np.zeros(z.shape)
        for n in range(60):
            old, z = z, z - z * (z ** 3 - 1) / (2 * z ** 3 + 1)
            step = np.clip(abs(z - old), 1e-99, 0.5)
            result = np.where((result == 0) & (step < 1e-4), np.log(-np.log(step)) - n * np.log(3), result)
        return result

    z = points(96, 54, 1.5).astype(np.clongdouble)
    slope = np.hypot(*[potential(z + nudge) - potential(z) for nudge in (1e-6, 1e-6j)]) / 1e-6
    assert share_close(16 * read_ppm(tmp_path / "a.ppm")[..., 0], np.log2(slope * 4 / 1.5), 0.3) > 0.95


@pytest.mark.slow
@pytest.mark.parametrize("code, count", [
    ("1/(z - z) + c", 1), ("0/z + 1/(z + 2) - 0.5", 0), ("z = 9 + c/1e4: exp(exp(z))*1e-9, |z| < 1e20", 1),
    ("z = 3 + c: z^2, |z| > 1", 0), ("z = 3 + c: z^2, |z| < 1e200", 8), ("z = 1: tan(200i + c + z) - i + z + 1, z < 4.5", 4)])
def test_overflow_has_one_result_in_every_number_format(vkfractal, tmp_path, code, count):
    for words in [["zoom=1e9"], ["zoom=100", "--no-fp64"]] + [["zoom=1e40"]] * (count == 0):
        vkfractal(f"code={code}", "re=0", "im=0", "iterations=60", "--size=8x8", "--counts", "a.npy", *words)
        assert (np.load(tmp_path / "a.npy") == count).all(), words


@pytest.mark.slow
@pytest.mark.parametrize("view", [["zoom=9", "--no-fp64"], ["zoom=1e9"], ["zoom=1e30"]], ids=["fp32", "fp64", "perturbation"])
def test_color_code_keeps_to_the_cuts_and_counts_exactly(vkfractal, tmp_path, view):
    """Each wrong side, and each quotient or root that is rounded down a step too far, changes the gray."""
    code = """x = cabs(z) + 2, n = count*41
        wrong = wrong + (floor(n/41) != count) + (floor(sqrt(n*n)) != n)
        sides = (imag(sqrt(-x)) > 0) + 2*(imag(log(1 - x)) > 0) + 4*(imag(sqrt(-2*x)) > 0) + 8*(imag(asin(-x)) > 0)
        inside = 1 + sides + 16*(wrong > 0)"""
    vkfractal(f"color-code={code}", "re=-0.1", "im=0.1", *view, "iterations=90", *RAMP, "color-start=0", "period=40",
              "--size=4x4", "-o", "a.ppm")
    assert share_close(40 * read_ppm(tmp_path / "a.ppm"), 1 + 2 + 4, 0.2) == 1


@pytest.mark.linux
@pytest.mark.slow
def test_only_a_new_structure_is_compiled_and_a_damaged_cache_only_costs_time(vkfractal, tmp_path):
    def counts(*words):
        vkfractal(*words, "re=0", "im=0", "zoom=1.5", "iterations=20", "bailout=10", "--size=48x32", "--counts", "a.npy",
                  "--no-fp64", env={"XDG_CACHE_HOME": str(tmp_path / "cache")})
        return np.load(tmp_path / "a.npy")

    def cached():
        return {path: (path.stat().st_ino, path.read_bytes()) for path in tmp_path.glob("cache/vkfractal/*.shader")}

    counts("formula=nova"), counts("formula=newton", "power=5"), counts("code=z*z + c")
    assert not cached()
    counts("code=z^2 + p1*z + c", "p1-re=0.2")
    first = cached()
    z, c, expected = 0, points(48, 32, 1.5), np.zeros((32, 48))
    for n in range(1, 21):
        z = np.where(expected == 0, z * z + (0.5 + 0.25j) * z + c, 0)
        expected[abs(z) >= 10] = n
    words = ["code=Z^2 + P1*Z + C ; again", "p1-re=0,5", "p1-im=0.25"]
    assert np.mean(counts(*words) == expected) > 0.995 and len(first) == 1 and cached() == first
    (path, (_, whole)), = first.items()
    for damaged in b"", whole[:len(whole) // 2], whole[:900] + bytes([whole[900] ^ 4]) + whole[901:]:
        path.write_bytes(damaged)
        assert np.mean(counts(*words) == expected) > 0.995 and path.read_bytes() == whole


def test_a_scene_keeps_its_code_and_only_then(vkfractal, tmp_path):
    words = ["code=w = p3 ; it's \\ \"new\"\n: z^2 + w + c", "p3-im=0.1234567890123456789012345", "--size=8x8"]
    (tmp_path / "a.vkf").write_text(saved := vkfractal(*words, "--print-scene").stdout)
    assert vkfractal("a.vkf", "--size=8x8", "--print-scene").stdout == saved
    assert "formula=custom" in saved and "p3-im=0.1234567890123456789012345" in saved and "p1-" not in saved
    assert not re.search("\n(code|p3)", vkfractal("a.vkf", "formula=tricorn", "--size=8x8", "--print-scene").stdout)
    assert "line 1, column 7, at 'sine'" in vkfractal("code=z^2 + sine(z)", "--print-scene", status=2).stderr
    assert "'z = pi/2:'" in vkfractal("code=c*sin(z)", "--size=8x8", "--print-scene").stderr


@pytest.mark.parametrize("code", ["abs(z)^2 + c", "abs(z)^2 + c + 0*real(z)"])
def test_unskew_makes_the_view_grow_evenly(vkfractal, code):
    view = [f"code={code}", "re=-1.64", "im=-0.01", "zoom=1e7", "rotation=20", "iterations=99", "--size=8x8"]
    scene = dict(line.split("=", 1) for line in vkfractal(*view, "--unskew", "--print-scene").stdout.splitlines()[1:])
    assert (scene["re"], scene["im"], scene["zoom"], scene["rotation"]) == ("-1.64", "-0.01", "1e7", "20")
    turn, stretch = np.exp(1j * np.radians(float(scene["stretch-angle"]) + 20)), float(scene["stretch"])
    circle = np.exp(1j * np.arange(16) * np.pi / 8) * 1e-12
    c = -1.64 - 0.01j + np.append(turn * (circle.real * stretch + 1j * circle.imag / stretch), 0)
    z = c
    while abs(z[-1]) < 4 and abs(z[0] - z[-1]) < 1e-6:
        z = (abs(z.real) + 1j * abs(z.imag)) ** 2 + c
    radii = abs(z[:-1] - z[-1])
    assert stretch > 1.3 and radii.max() / radii.min() < 1.1


@pytest.mark.slow
def test_what_cannot_be_drawn_right_is_refused(vkfractal, tmp_path):
    fine = ["code=z = pixel: old = z, z = 0.9*z + c, |z - old| > 1e-18", "iterations=400", "--size=32x18"]
    assert re.search(r"verify: (\d{3}) of \1 ", vkfractal(*fine, "--verify").stderr)
    assert "too fine" in vkfractal(*fine, "--no-fp64", "-o", "a.png", status=2).stderr
    assert not (tmp_path / "a.png").exists()


def test_a_formula_that_reads_its_limit_is_not_refused(vkfractal):
    words = "code=z = pixel: old = z, z = z - 300/maxit*(exp(z) - 1)/exp(z), |z - old| > 1e-8", "iterations=300"
    assert re.search(r"verify: (\d{3}) of \1 ", vkfractal(*words, "--no-fp64", "--size=32x18", "--verify").stderr)
