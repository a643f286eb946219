"""The named formulas that are not a folded z^p + c, against NumPy."""

import numpy as np
import pytest

from expected import DATA, read_ppm, share_close

WIDTH, HEIGHT, LIMIT, RADIUS = 120, 80, 40, 100
Q = -0.4 + 0.1j

# Each takes z, the second number w, and c.
STEPS = {
    "barnsley-1": lambda z, w, c: (np.where(z.real >= 0, z - 1, z + 1) * c, w),
    "barnsley-2": lambda z, w, c: (np.where((z * c).imag >= 0, z - 1, z + 1) * c, w),
    "barnsley-3": lambda z, w, c: (z * z - 1 + c * np.minimum(z.real, 0), w),
    "spider": lambda z, w, c: (z * z + w + c, w / 2 + z * z + w + c),
    "man-o-war": lambda z, w, c: (z * z + w + c, z),
    "lambda": lambda z, w, c: (c * z * (1 - z), w),
    "sierpinski": lambda z, w, c: (2 * z - np.where(z.imag > 0.5, 1j, z.real > 0.5), w),
    "phoenix": lambda z, w, c: (z * z + c + Q * w, z),
}
VIEW = ["re=0.113", "im=0.071", "zoom=1.31", f"iterations={LIMIT}", f"bailout={RADIUS}", "antialias=1",
        "phoenix-re=-0.4", "phoenix-im=0.1", "--size", f"{WIDTH}x{HEIGHT}"]
RAMP = ["gradient-stops=0:#000000 1:#ffffff", "transfer=linear", "dither=false"]


def points(nudge=0):
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    return 0.113 + 0.071j + 4 / 1.31 * ((x + 0.5 - WIDTH / 2 + 1j * (HEIGHT / 2 - y - 0.5)) / HEIGHT + nudge)


def iterate(formula, pixel, c):
    """Counts, and ln |z| at the escape. With no c, the pixel is c."""
    z = pixel if c or formula == "sierpinski" else np.full_like(pixel, 0.5 if formula == "lambda" else 0)
    w = 0 * z if formula == "phoenix" else z
    counts, size = np.zeros(z.shape, int), np.ones(z.shape)
    for n in range(1, LIMIT + 1):
        z, w = STEPS[formula](z, w, c or pixel)
        out = (abs(z) >= RADIUS) & (counts == 0)
        counts[out], size[out] = n, np.log(abs(z[out]))
        z, w = z * (counts == 0), w * (counts == 0)
    return counts, size


@pytest.mark.parametrize("c", [None, 0.9 + 1.1j])
@pytest.mark.parametrize("formula", STEPS)
def test_counts(vkfractal, tmp_path, formula, c):
    julia = ["julia=true", "julia-re=0.9", "julia-im=1.1"] if c else []
    vkfractal(f"formula={formula}", *julia, *VIEW, "--counts", "a.npy", "--verify")
    counts = iterate(formula, points(), c)[0]
    assert len(np.unique(counts)) > 3 and np.mean(np.load(tmp_path / "a.npy") == counts) > 0.995


@pytest.mark.parametrize("formula", ["phoenix", "spider", "lambda"])
def test_distances(vkfractal, tmp_path, formula):
    vkfractal(f"formula={formula}", *VIEW, *RAMP, "coloring=distance", "color-start=-5", "period=20", "-o", "a.ppm")
    counts, size = iterate(formula, points(), None)
    slopes = [(iterate(formula, points(nudge), None)[1] - size) / 1e-8 for nudge in (1e-8, 1e-8j)]
    value = np.log2(np.hypot(*slopes) / size + 1e-9)
    clear = (counts > 0) & (value < 10)
    assert share_close(read_ppm(tmp_path / "a.ppm")[..., 0][clear], (value[clear] + 5) / 20, 0.01) > 0.98


def test_color_code_has_its_own_p1_beside_phoenix(vkfractal, tmp_path):
    vkfractal("formula=phoenix", *VIEW, *RAMP, "color-code=outside = count + p1", "p1-re=7", "color-start=0", "period=50",
              "-o", "a.ppm")
    counts = iterate("phoenix", points(), None)[0]
    assert share_close(50 * read_ppm(tmp_path / "a.ppm")[..., 0], (counts > 0) * (counts + 7), 0.2) > 0.995


@pytest.mark.parametrize("sample, added", [("format-1-phoenix.vkf", 20 * Q.real), ("format-2.vkf", 20 * 0.25)])
def test_stored_phoenix_scenes_keep_their_colors(vkfractal, tmp_path, sample, added):
    """Both have p1-re=0.25, and outside = count + 10 + 20*p1. In format 1, that p1 meant q."""
    (tmp_path / "again.vkf").write_text(vkfractal(DATA / sample, "--print-scene").stdout)
    vkfractal("again.vkf", "--size", f"{WIDTH}x{HEIGHT}", "-o", "a.ppm")
    counts = iterate("phoenix", points(), None)[0]
    assert share_close(60 * read_ppm(tmp_path / "a.ppm")[..., 0], (counts > 0) * (counts + 10 + added), 0.2) > 0.995


@pytest.mark.parametrize("power", [3, 8])
def test_newton_counts_steps_and_colors_by_root(vkfractal, tmp_path, power):
    vkfractal("formula=newton", f"power={power}", *VIEW, *RAMP, "cycles=1e-9", "-o", "a.ppm", "--counts", "a.npy", "--verify")
    z, counts = points(), np.zeros((HEIGHT, WIDTH), int)
    for n in range(1, LIMIT + 1):
        z = z - (z ** power - 1) / (power * z ** (power - 1))
        counts[(counts == 0) & (abs(1 - (1 / z) ** power) <= 1 / RADIUS)] = n
    assert np.mean(np.load(tmp_path / "a.npy") == counts) > 0.995
    root = np.round(np.angle(z) * power / (2 * np.pi)) % power
    assert share_close(read_ppm(tmp_path / "a.ppm")[..., 0], (counts > 0) * (root + 0.5) / power, 0.004) > 0.995
