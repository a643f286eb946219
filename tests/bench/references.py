"""The benchmark's `references` section: the time and memory of long and of precise reference orbits."""

import decimal
import os
import subprocess
import sys
from contextlib import contextmanager, nullcontext

import numpy as np

LONG = "re=0.25000000000016\nim=0\nzoom=1e22\niterations=10000000\n"


def spiral(digits):
    """A view just beside the point where z_5 = z_4, whose orbit spreads by only 0.4 bits a step."""
    with decimal.localcontext(prec=digits + 20):
        x, y = decimal.Decimal("-0.10109636384562216"), decimal.Decimal("0.9562865108091415")
        for _ in range(digits.bit_length() - 2):
            # Newton's method on z_4 + z_3.
            z, slope, orbit = (0, 0), (0, 0), []
            for _ in range(4):
                slope = 2 * (z[0] * slope[0] - z[1] * slope[1]) + 1, 2 * (z[0] * slope[1] + z[1] * slope[0])
                z = z[0] * z[0] - z[1] * z[1] + x, 2 * z[0] * z[1] + y
                orbit.append(z + slope)
            re, im, slope_re, slope_im = (a + b for a, b in zip(*orbit[-2:]))
            size = slope_re * slope_re + slope_im * slope_im
            x, y = x - (re * slope_re + im * slope_im) / size, y - (im * slope_re - re * slope_im) / size
        return f"re={x + decimal.Decimal(1).scaleb(-digits)}\nim={y}\nzoom=1e{digits}\niterations={10 * digits}\n"


@contextmanager
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@contextmanager
def other_cores_busy():
    hogs = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(len(os.sched_getaffinity(0)) - 1)]
    try:
        yield
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def rows(cli, work, with_stats):
    def measure(runs):
        """The median of the seconds for the orbit and its table, with that run's figures; and the counts."""
        results = [with_stats(cli, "a.vkf", "--size=16x9", "--counts", "a.npy") for _ in range(runs)]
        times = [(stats["reference orbit"] + stats["skip table"], stats) for stats in results]
        return *sorted(times, key=lambda pair: pair[0])[runs // 2], np.load(work / "a.npy")

    pictures = {}
    for label, view, runs, conditions in [
            ("beside the cusp, at 1e22", LONG, 1, nullcontext), ("a spiral at 1e22522", spiral(22522), 1, nullcontext),
            ("a spiral at 1e6000", spiral(6000), 3, nullcontext), ("the same, on one core", spiral(6000), 3, one_core),
            ("the same, with the other cores busy", spiral(6000), 3, other_cores_busy)]:
        (work / "a.vkf").write_text(f"[vkfractal]\nformat=2\nbailout=2\n{view}")
        with conditions():
            seconds, stats, counts = measure(runs)
        assert counts.all(), "some pixels did not escape"
        assert (pictures.setdefault(view, counts) == counts).all(), "the counts depend on the cores"
        yield (label, f"{stats['reference steps']:,.0f}", seconds, round(stats["peak"] / 1024))


def references(cli, work, with_stats, table):
    table("The reference orbit and its table; seconds, and the whole process's peak",
          ["View", "Steps", "Seconds", "Peak MB"], rows(cli, work, with_stats))
