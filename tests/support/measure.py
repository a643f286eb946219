"""Peak memory, and checks of large pictures."""

import re
import subprocess
import threading
import time
from pathlib import Path

import numpy as np

from expected import shade

NO_LAYERS = {"VK_INSTANCE_LAYERS": ""}


def peak_megabytes(command, **options):
    report = subprocess.run(["time", "-f", "%M", *map(str, command)], check=True, capture_output=True, text=True, **options)
    return int(report.stderr.split()[-1]) / 1024


def plugin_peak_megabytes(gimp, call):
    """The call's result, and the most that the plug-in's own process held."""
    peaks, done = [], threading.Event()

    def follow():
        while not done.is_set():
            for process in gimp.plugin_processes():
                try:
                    peaks.extend(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text()))
                except OSError:
                    pass
            time.sleep(0.02)

    follower = threading.Thread(target=follow)
    follower.start()
    try:
        result = call()
    finally:
        done.set()
        follower.join()
    return result, max(map(int, peaks)) / 1024


def assert_seamless(gray, **view):
    """That a picture of PLAIN, from 0 to 255, is right along lines that cross every seam, and at points in every tile."""
    height, width = gray.shape
    # A seam would be one wrong row or column among thousands of right ones.
    rows, columns = np.linspace(0, height - 1, 16).astype(int), np.linspace(0, width - 1, 16).astype(int)
    across = abs(gray[rows] - 255 * shade(width, height, rows=rows, **view)) > 0.6
    down = abs(gray[:, columns] - 255 * shade(width, height, columns=columns, **view)) > 0.6
    assert across.mean() < 0.01 and across.mean(axis=0).max() < 0.5
    assert down.mean() < 0.01 and down.mean(axis=1).max() < 0.5
    some = slice(None, None, 29)
    wrong = abs(gray[some, some] - 255 * shade(width, height, rows=some, columns=some, **view)) > 0.6
    assert wrong.mean() < 0.01 and not (wrong[1:, 1:] & wrong[:-1, 1:] & wrong[1:, :-1] & wrong[:-1, :-1]).any()
