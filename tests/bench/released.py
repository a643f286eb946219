"""The benchmark's sections that compare pictures with the first release, whose command VKF_RELEASED names."""

import os
import re
import statistics
import time
from pathlib import Path

import numpy as np
from PIL import Image

FOLDER = Path(__file__).parents[2] / "src/escape/presets"
PRESETS = """astrolabe brocade burning-armada celtic-pebbles compass cubic-lace deep-eye flare-overlay four-winds
ink-spirals iris paper-cut peacock pearl-rings quartic-frost rose-window ship-shrine silk-dragon sunflower
thorn-garden tricorn-lightning whole-set""".split()


def presets(cli, work, run, table):
    programs, ratios = (os.environ["VKF_RELEASED"], cli), []

    def draw(program, name, *options):
        start = time.monotonic()
        run(program, FOLDER / f"{name}.vkf", "--size=1920x1080", *options, "-o", "a.ppm")
        return time.monotonic() - start, np.asarray(Image.open(work / "a.ppm"), float)

    def row(name):
        # The two take turns, so that the machine's drift meets both. The first turn may have to compile.
        turns = [[draw(program, name) for program in programs] for _ in range(2)]
        while len(turns) < 4 and turns[-1][0][0] < 2:
            turns.append([draw(program, name) for program in programs])
        before, after = (min(turn[i][0] for turn in turns) for i in range(2))
        error = np.mean((turns[0][0][1] - turns[0][1][1]) ** 2)
        ratios.append(before / after)
        return f"`{name}`", before, after, f"{before / after:.1f}x", f"{10 * np.log10(255 ** 2 / error):.0f}" if error else "same"
    table("The released presets at 1920x1080; seconds", ["Preset", "Release", "Now", "Ratio", "PSNR, dB"], map(row, PRESETS))
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.2f}x")


def feeding(cli, layers, run, table):
    env = {"VK_ADD_LAYER_PATH": str(layers), "VK_INSTANCE_LAYERS": "VK_LAYER_VKF_faults", "VKF_DISGUISE": "gpu",
           "VKF_COUNT_IDLE": "1"}

    def row(label, program):
        words = [program, "iterations=1000000", "color-start=0", "period=50", "-o", "a.ppm"]
        run(*words, "--size=256x144", env=env)
        start = time.monotonic()
        report = run(*words, "--size=3840x2160", env=env).stderr
        return label, *re.findall(r"(?:submissions|idle): (\d+)", report), time.monotonic() - start
    table("The whole set at 3840x2160 and a million iterations, on lavapipe disguised as a GPU",
          ["", "Submissions", "That found it idle", "Seconds"], [row("Release", os.environ["VKF_RELEASED"]), row("Now", cli)])
