"""Kalles Fraktaler's colors, against a calculation from its own definitions."""

import numpy as np
import pytest

from expected import escape, read_ppm, share_close

WIDTH, HEIGHT, LIMIT = 64, 36, 100
FEW = [[255, 255, 255], [128, 0, 64], [0, 200, 30], [10, 20, 250]]
MANY = np.random.default_rng(1).integers(60, 160, (1005, 3)).tolist()


def count(right=0.0, down=0.0):
    """Its count, moved by pixels of a picture 640 wide. The imaginary axis points down."""
    pixel = 4 / (1.6 * 360)
    smooth = escape(WIDTH, HEIGHT, -0.5 + right * pixel, -0.2 - down * pixel, limit=LIMIT, bailout=1e4)[1]
    return np.where(smooth > 0, smooth - 1, np.nan)


def expected_colors(keys, colors):
    i, h = count(), 1e-5
    dx, dy = (count(h, 0) - count(-h, 0)) / (2 * h), (count(0, h) - count(0, -h)) / (2 * h)
    kind, divisor = keys.get("Differences", 0), keys.get("IterDiv", 1)
    if kind == 7:
        dx, dy = dx * np.log(2), dy * np.log(2)
    g = {0: 1.414 * (abs(dx) + abs(dy)) + abs(dx + dy) + abs(dx - dy), 7: np.hypot(dx, dy)}.get(kind, 8 ** 0.5 * np.hypot(dx, dy))
    n, least = np.floor(i) if keys.get("Flat") else i, np.floor(np.nanmin(i))
    f = [n, n ** 0.5, n ** (1 / 3), np.log(np.maximum(n, 1)), 1024 * (n - least) / (LIMIT - 2 - least), np.minimum(g, 1024),
         np.where(g ** 0.5 > divisor, i, g ** 0.5), np.log(1 + g), g ** 0.5, np.log(1 + np.log(1 + n)), np.arctan(n),
         n ** 0.25][keys["ColorMethod"]]
    index = np.nan_to_num(f) / divisor + keys.get("ColorOffset", 0)

    along, first = np.modf(np.arange(1024) * len(colors) / 1024)
    weight, first = (1 - np.cos(np.pi * along))[:, None] / 2, first.astype(int)
    rgb = np.array(colors)[:, ::-1]
    table = np.floor((1 - weight) * rgb[first] + weight * rgb[(first + 1) % len(colors)] + 1e-6) / 255
    entry, blend = index.astype(int), (index % 1 * keys.get("Smooth", 1))[..., None]
    color = (1 - blend) * table[entry % 1024] + blend * table[(entry + 1) % 1024]

    if keys.get("Slopes"):
        angle = np.radians(keys["SlopeAngle"])
        slope = -keys["SlopePower"] * (dx * np.cos(angle) + dy * np.sin(angle))[..., None]
        color += ((slope < 0) - color) * np.arctan(abs(slope)) / (np.pi / 2) * keys["SlopeRatio"] / 100
    return color, g < 20


@pytest.mark.parametrize("colors, keys", [
    (FEW, dict(ColorMethod=0, IterDiv=0.02, ColorOffset=100)),
    (MANY, dict(ColorMethod=0, IterDiv=0.7)),
    (MANY, dict(ColorMethod=0, IterDiv=0.3, Smooth=0)),
    (MANY, dict(ColorMethod=0, Flat=1, ColorOffset=1019)),
    (FEW, dict(ColorMethod=1, IterDiv=0.004)),
    (FEW, dict(ColorMethod=2, IterDiv=0.002)),
    (FEW, dict(ColorMethod=3, IterDiv=0.002)),
    (FEW, dict(ColorMethod=4, IterDiv=0.8)),
    (FEW, dict(ColorMethod=5, IterDiv=0.002, Differences=2)),
    (FEW, dict(ColorMethod=6, IterDiv=0.2, Differences=3, ColorOffset=100)),
    (FEW, dict(ColorMethod=7, IterDiv=0.01, Differences=0)),
    (FEW, dict(ColorMethod=7, IterDiv=0.001, Differences=7, Slopes=1, SlopeAngle=100, SlopePower=80, SlopeRatio=60)),
    (FEW, dict(ColorMethod=8, IterDiv=0.001, Differences=6)),
    (FEW, dict(ColorMethod=9, IterDiv=0.001, Slopes=1, SlopeAngle=45, SlopePower=50, SlopeRatio=90)),
    (FEW, dict(ColorMethod=10, IterDiv=0.0003)),
    (FEW, dict(ColorMethod=11, IterDiv=0.002)),
])
def test_colors_are_as_there(vkfractal, tmp_path, colors, keys):
    lines = dict(Re=-0.5, Im=0.2, Zoom=1.6, Iterations=LIMIT, Colors="".join(f"{b},{g},{r}," for b, g, r in colors), **keys)
    (tmp_path / "a.kfr").write_text("".join(f"{key}: {value}\r\n" for key, value in lines.items()))
    result = vkfractal("a.kfr", "antialias=1", "dither=false", "--size", f"{WIDTH}x{HEIGHT}", "-o", "a.ppm")
    assert result.stderr == ""
    expected, calm = expected_colors(keys, colors)
    assert calm.sum() > 1500 and np.nanstd(expected[calm]) > 0.05
    assert share_close(read_ppm(tmp_path / "a.ppm")[calm], expected[calm], 2.5 / 255) > 0.98
