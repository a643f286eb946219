"""first_layer.py PNG    checks that `quickstart run` drew the Mandelbrot set at its home view."""

import sys

import numpy as np
from PIL import Image

from expected import escape

pixels = np.array(Image.open(sys.argv[1]).convert("RGB"))
assert pixels.shape == (1080, 1920, 3)
some = slice(None, None, 10)
inside = escape(1920, 1080, re=-0.7, limit=500, rows=some, columns=some)[0] == 0
assert np.mean((pixels[some, some].max(axis=2) == 0) == inside) > 0.99
