"""What pictures should look like, worked out with NumPy from the documented rules."""

from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests/data"
SCENES = DATA / "scenes"

# The whole set in a gray ramp, with nothing left automatic. shade() is its picture.
PLAIN = ("re=-0.5 im=0 zoom=1.6 iterations=60 bailout=100 antialias=1 dither=false color-start=0 period=64 "
         "transfer=linear gradient-stops='0:#000000 1:#ffffff'")


def escape(width, height, re=-0.5, im=0.0, zoom=1.6, limit=60, bailout=100.0, rows=slice(None), columns=slice(None)):
    """The Mandelbrot set's counts and smooth counts; both are 0 inside."""
    y, x = np.arange(height)[rows, None], np.arange(width)[None, columns]
    c = re + 1j * im + 4 / (zoom * height) * (x + 0.5 - width / 2 + 1j * (height / 2 - y - 0.5))
    z = np.zeros_like(c)
    counts, smooth = np.zeros(c.shape, int), np.zeros(c.shape)
    for n in range(1, limit + 1):
        z = np.where(counts == 0, z * z + c, 0)
        out = abs(z) >= bailout
        counts[out] = n
        smooth[out] = n + 1 - np.log2(np.log(abs(z[out])) / np.log(bailout))
    return counts, smooth


def shade(width, height, **view):
    return escape(width, height, **view)[1] / 64


def to_linear(encoded):
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def to_srgb(linear):
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * np.maximum(linear, 0) ** (1 / 2.4) - 0.055)


def share_close(actual, expected, tolerance):
    return np.mean(abs(actual - expected) <= tolerance)


def share_of_known_counts(name, counts):
    """How many of a known scene's stable pixels have their exact count, at 320x180."""
    x, y, exact = np.loadtxt(SCENES / f"{name}.tsv", int).T
    return np.mean(counts[y, x] == exact)


def read_ppm(path):
    """Of any depth, as 0 to 1."""
    with open(path, "rb") as file:
        fields = []
        while len(fields) < 4:
            fields += file.readline().split(b"#")[0].split()
        width, height, most = map(int, fields[1:])
        return np.frombuffer(file.read(), ">u2" if most > 255 else "u1").reshape(height, width, -1) / most
