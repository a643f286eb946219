"""Views that are slow to show what they are: parabolic points, chaos, and searches that could run away."""

import os
import re
import resource
import subprocess
from decimal import Decimal, localcontext

import numpy as np
import pytest

from faults import with_fault
from measure import NO_LAYERS

WIDTH, HEIGHT = 24, 14


def julia_counts(c, limit):
    """In long doubles, at each pixel's center and 1/32 pixel to each side."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    z = 4 / 1.4 / HEIGHT * (x + 0.5 - WIDTH / 2 + 1j * (HEIGHT / 2 - y - 0.5)
                            + np.array([0, 1, -1, 1j, -1j])[:, None, None] / 32)
    counts, alive, z = np.zeros(z.size, int), np.arange(z.size), z.ravel().astype(np.clongdouble)
    for n in range(1, limit + 1):
        z = z * z + c
        out = z.real ** 2 + z.imag ** 2 >= 256 ** 2
        if out.any():
            counts[alive[out]] = n
            alive, z = alive[~out], z[~out]
    return counts.reshape(5, HEIGHT, WIDTH)


@pytest.mark.slow
@pytest.mark.parametrize("real, imaginary, limit", [
    ("0.25001", "0", "auto"), ("0.2500001", "0", "auto"), ("0.25000001", "0", 40000), ("-0.75", "0.0003", 20000),
    ("0.25000002", "0", 20000)])
def test_julia_sets_near_a_parabolic_point(vkfractal, tmp_path, real, imaginary, limit):
    exact = julia_counts(np.longdouble(real) + 1j * np.longdouble(imaginary), 40000 if limit == "auto" else limit)
    stable = (exact == exact[0]).all(axis=0)
    for options in [], ["--no-fp64"]:
        vkfractal("julia=true", f"julia-re={real}", f"julia-im={imaginary}", f"iterations={limit}", "zoom=1.4",
                  "--size", f"{WIDTH}x{HEIGHT}", "--counts", "a.npy", *options)
        assert stable.sum() > 200 and (np.load(tmp_path / "a.npy") == exact[0])[stable].all()


def test_a_typed_power_keeps_its_digits_near_the_center_of_a_julia_set(vkfractal, tmp_path):
    def count(x, y):
        for n in range(1, 401):
            for _ in range(3):
                x, y = x * x - y * y, 2 * x * y
            x += c
            if x * x + y * y >= 256 ** 2:
                return n
        return 0

    with localcontext() as context:
        context.prec = 220
        c = -Decimal(2) ** (Decimal(1) / 7)  # 0 goes to c, and then stays at -c
        half_pixel = Decimal("2e-20") / 8
        expected = np.array([[count(u * half_pixel, v * half_pixel) for u in range(-15, 16, 2)] for v in range(7, -8, -2)])
    vkfractal("code=z^8 + c", "julia=true", f"julia-re={c}", "julia-im=0", "re=0", "im=0", "zoom=1e20", "iterations=400",
              "--size=16x8", "--counts=a.npy")
    assert (expected > 100).mean() > 0.8 and (np.load(tmp_path / "a.npy") == expected).all()


def test_verify_is_not_fooled_by_chaos(vkfractal):
    words = ["formula=tricorn-celtic", "iterations=300", "re=-0.380542", "im=-0.562474", "--size=16x10", "--verify"]
    exact, stable = re.search(r"verify: (\d+) of (\d+)", vkfractal(*words, "zoom=1e5").stderr).groups()
    assert exact == stable
    assert "cannot tell" in vkfractal("formula=burning-ship", "re=-1.129023", "im=-0.440268", "zoom=6000",
                                      "iterations=3000", "--size=8x6", "--verify").stderr


def test_the_minibrot_search_keeps_a_given_limit_and_finds_the_one_in_view(vkfractal):
    words = ["re=-1.75", "im=0", "zoom=100", "--find-minibrot", "--print-scene"]
    result = vkfractal(*words, "iterations=777")
    assert "period 3 " in result.stderr and "iterations=777\n" in result.stdout
    assert "\nre=-1.75487766" in result.stdout
    # From inside the set, and when the one in view is framed already, it looks around.
    assert "period 3 " not in vkfractal("re=-1.754877666", "im=0", "zoom=45", *words[3:]).stderr


@pytest.mark.linux
@pytest.mark.slow
def test_searches_give_up_and_say_so(vkfractal):
    def with_memory(megabytes):
        return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2), "env": NO_LAYERS}

    cusp = ["re=0.25", "im=0", "zoom=1e14", "--size=64x36", "-o", "a.png"]
    assert vkfractal(*cusp, **with_memory(900)).stderr.count("limit gave up") == 1
    assert "gave up after" in vkfractal(*cusp, "--find-minibrot", status=1).stderr
    assert re.search("(not enough|out of) memory", vkfractal(*cusp, "iterations=30000000", status=1, **with_memory(250)).stderr)


@pytest.mark.slow
@pytest.mark.parametrize("words", [
    ["code=z=pixel: old=z, z=z-(exp(z)-1)/exp(z), |z-old|>1e-8"],
    ["formula=buffalo", "re=-1.8", "im=0", "zoom=1e12", "--find-minibrot"]], ids=["countdown", "axis"])
def test_a_few_slow_points_do_not_prolong_the_search_for_a_limit(vkfractal, words):
    scene = vkfractal(*words, "--size=16x9", "antialias=1", "-o", "a.png", "--print-scene").stdout
    assert 8192 <= int(re.search(r"\niterations=(\d+)", scene)[1]) <= 32768


@pytest.mark.parametrize("options, numbers", [([], "fp64"), (["--no-fp64"], "fp32")])
def test_the_secant_method_at_its_home_view(vkfractal, tmp_path, options, numbers):
    y, x = np.mgrid[:36, :48]
    z = 4 / 1.07 / 36 * (x + 0.5 - 24 + 1j * (18 - y - 0.5))
    old, before, expected = np.zeros_like(z), -np.ones_like(z), np.zeros(z.shape, int)
    with np.errstate(all="ignore"):
        for n in range(1, 101):
            f = z ** 5 - 1
            z, old, before = z - f * (z - old) / (f - before), z, f
            expected[(expected == 0) & (abs(f) ** 2 <= 1e-6)] = n
    code = "z = pixel, old = 0, fold = -1: f = z^5 - 1, t = z, z = z - f*(z - old)/(f - fold), old = t, fold = f, |f| > 1e-6"
    report = vkfractal(f"code={code}", "re=0", "im=0", "zoom=1.07", "iterations=100", "--size=48x36", "--counts=a.npy",
                       "--stats", *options).stderr
    assert f"number format: {numbers}" in report and 0.1 < (expected > 0).mean() < 0.3
    assert (np.load(tmp_path / "a.npy") != expected).mean() < (0.015 if options else 0.005)


@pytest.mark.linux
@pytest.mark.parametrize("call", ["vkCreateComputePipelines", "vkWaitForFences"])
def test_one_signal_ends_a_job_that_is_stuck_in_the_driver(tmp_path, call):
    with subprocess.Popen([os.environ["VKF_CLI"], "--size=8x8", "-o", "a.png"], cwd=tmp_path, stderr=subprocess.PIPE,
                          env={**os.environ, **with_fault(f"{call} 1 stuck")}) as process:
        assert process.stderr.readline().startswith(b"stuck")
        process.terminate()
        assert process.wait(30) == 1
    assert not list(tmp_path.iterdir())
