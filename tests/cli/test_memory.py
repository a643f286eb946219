"""Where memory runs out, large inputs give an ordinary error."""

import itertools
import os
import subprocess

import numpy as np
import pytest
from PIL import Image

# Every thread and every arena of malloc takes address space, so their number must not follow the machine's.
ENV = {**os.environ, "LP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1", "VK_INSTANCE_LAYERS": ""}
pytestmark = [pytest.mark.slow, pytest.mark.linux]


def run_within(megabytes, folder, *words):
    return subprocess.run(["sh", "-c", f'ulimit -v {1024 * megabytes}; exec "$@"', "sh", os.environ["VKF_LOWPOLY"], *words],
                          cwd=folder, env=ENV, capture_output=True, text=True, timeout=120)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    Image.new("RGB", (9, 9)).save(folder / "tiny.png")
    Image.new("L", (2000, 2000)).save(folder / "square.png")
    Image.new("L", (500000, 8)).save(folder / "wide.png")
    subprocess.run(["convert", "-size", "5000x4000", "xc:gray", "-interlace", "PNG", folder / "interlaced.png"], check=True)
    (folder / "repeated.txt").write_text("0 0\n0 9\n9 0\n" * 1300000)
    np.savetxt(folder / "many.txt", np.random.default_rng(1).integers(0, 2000, (300000, 2)), "%d")
    return folder


def least_megabytes(works):
    low, high = 0, 4096
    if not works(high):
        pytest.skip("the driver or a sanitizer reserves too much address space")
    while high - low > 4:
        middle = (low + high) // 2
        low, high = (low, middle) if works(middle) else (middle, high)
    return high


@pytest.fixture(scope="module")
def floor(folder):
    """What the libraries and the driver need for the smallest job."""
    return least_megabytes(lambda limit: run_within(limit, folder, "tiny.png", "-o", "tiny.ppm").returncode == 0)


def assert_ordinary(result, outputs):
    assert result.returncode == 1 and "memory" in result.stderr and "GLib" not in result.stderr, result.stderr
    assert not list(outputs.iterdir())


def test_a_points_file_too_large_to_read(folder, tmp_path):
    start = least_megabytes(lambda limit: run_within(limit, folder, "--version").returncode == 0)
    result = run_within(start + 8, folder, "--points", "repeated.txt", "--triangles", tmp_path / "a.txt")
    assert_ordinary(result, tmp_path)
    assert "not enough memory for the points" in result.stderr


@pytest.mark.parametrize("words, purpose", [
    ("interlaced.png", "the picture"), ("square.png points=1000000", "the picture"),
    ("square.png points=1000000 placement=even", "the points")])
def test_jobs_far_too_large(folder, floor, tmp_path, words, purpose):
    result = run_within(floor, folder, *words.split(), "-o", tmp_path / "a.png")
    assert_ordinary(result, tmp_path)
    assert f"not enough memory for {purpose}" in result.stderr


@pytest.mark.parametrize("words, output", [
    ("wide.png placement=uniform points=4", "a.tif"), ("square.png", "a.png"),
    ("square.png points-file=many.txt fill=blend", "a.ppm")])
def test_each_large_allocation_may_fail(folder, tmp_path, words, output):
    """Not under `ulimit -v`, since lavapipe and LLVM crash when some of their own allocations fail."""
    def run_with(allocations):
        env = {**ENV, "LD_PRELOAD": os.environ["VKF_SCARCE_MEMORY"], "VKF_ALLOCATIONS": str(allocations)}
        return subprocess.run([os.environ["VKF_LOWPOLY"], *words.split(), "-o", path], cwd=folder, env=env,
                              capture_output=True, text=True, timeout=120)

    path = tmp_path / output
    assert run_with(1 << 30).returncode == 0
    expected = path.read_bytes()
    path.unlink()
    for allocations in itertools.count():
        result = run_with(allocations)
        if result.returncode == 0:
            break
        assert_ordinary(result, tmp_path)
    assert allocations >= 2 and path.read_bytes() == expected
