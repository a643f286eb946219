"""A dive with --fast against --exact, which renders each frame as a still."""

import resource
import subprocess
import time

import numpy as np
from PIL import Image

from expected import SCENES

FRAMES = 600
DIVE = [SCENES / "public-1e50.vkf", "--size=640x360", f"--frames={FRAMES}", "--from-zoom=1e44"]
COMPARED = [0, 100, 200, 300, 400, 500, FRAMES - 1]


def compare_movies(cli, folder, table):
    def run(*command):
        """Seconds on the clock, and of all processors."""
        def used():
            return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        start, before = time.monotonic(), used()
        subprocess.run(list(map(str, command)), cwd=folder, check=True, capture_output=True)
        return time.monotonic() - start, used() - before

    def pixels(name, frame):
        return np.array(Image.open(folder / f"{name}-{frame}.png"))[..., :3] / 255

    def psnr(name, frame):
        return float(-10 * np.log10(np.mean((pixels(name, frame) - pixels("still", frame)) ** 2)))

    runs = {name: [cli, f"--{name}"] for name in ("exact", "fast")}
    for name, command in runs.items():
        run(*command, *DIVE, "antialias=1", "--frame-range=0", "-o", f"warm-{name}-%d.png")  # fills the shader cache
    times = {name: run(*command, *DIVE, "antialias=1", "-o", f"{name}-%d.png") for name, command in runs.items()}
    table(f"`public-1e50` from zoom 1e44, {FRAMES} PNG frames of 640x360 with antialias=1; seconds for the whole process",
          ["Time", "`--exact`", "`--fast`", "Ratio"],
          [(label, exact, fast, f"{exact / fast:.1f}x")
           for label, exact, fast in zip(["Clock", "Processors"], *times.values())])

    for frame in COMPARED:
        run(cli, *DIVE, "antialias=4", "adaptive=false", f"--frame-range={frame}", "-o", "still-%d.png")
    rows = [(frame, psnr("exact", frame), psnr("fast", frame)) for frame in COMPARED]
    table("PSNR against a still with 4x4 samples in every pixel; dB",
          ["Frame", "`--exact`", "`--fast`"], rows)
    assert all(fast >= exact for _, exact, fast in rows), "a fast frame is farther from its still"
