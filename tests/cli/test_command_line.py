import os
import pty
import re
import shlex
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image

from expected import DATA, PLAIN, SCENES, escape, read_ppm, shade, share_close, share_of_known_counts, to_linear
from waiting import wait_for

WORDS = shlex.split(PLAIN)
ENDLESS = ["re=0.25", "im=0", "zoom=1e90000", "iterations=30000000"]


@pytest.mark.parametrize("options", [[], ["--no-fp64"]], ids=["fp64", "no-fp64"])
@pytest.mark.parametrize("name", sorted(path.stem for path in SCENES.glob("*.vkf")))
def test_known_scenes_are_exact(vkfractal, tmp_path, name, options):
    vkfractal(SCENES / f"{name}.vkf", "--size", "320x180", "--counts", "counts.npy", *options)
    assert share_of_known_counts(name, np.load(tmp_path / "counts.npy")) >= 0.995


def test_every_output_format(vkfractal, tmp_path):
    for name, *options in ["a.PNG"], ["a.ppm"], ["b.png", "--depth=16"], ["a.tif", "--counts", "a.npy"]:
        vkfractal(*WORDS, "--size", "301x200", "-o", name, *options)
    expected = shade(301, 200)
    assert share_close(np.array(Image.open(tmp_path / "a.PNG"))[..., 1] / 255, expected, 0.6 / 255) > 0.995
    assert share_close(read_ppm(tmp_path / "a.ppm")[..., 2], expected, 0.6 / 255) > 0.995
    subprocess.run(["convert", "b.png", "b.ppm"], cwd=tmp_path, check=True)
    assert share_close(read_ppm(tmp_path / "b.ppm")[..., 0], expected, 3 / 65535) > 0.98
    floats = np.fromfile(tmp_path / "a.tif", "<f4", 301 * 200 * 4, offset=8).reshape(200, 301, 4)
    assert share_close(floats[..., 0], to_linear(expected), 1e-5) > 0.98
    assert "301x200 32-bit" in subprocess.check_output(["identify", "-format", "%G %z-bit", tmp_path / "a.tif"], text=True)
    counts = np.load(tmp_path / "a.npy")
    assert counts.dtype == "<u4" and np.mean(counts == escape(301, 200)[0]) > 0.999


@pytest.mark.parametrize("width, height", [(1, 1), (20000, 3), (3, 20000)])
def test_extreme_shapes(vkfractal, tmp_path, width, height):
    zoom = max(width / height, 1)
    vkfractal(*WORDS, f"zoom={zoom}", "im=0.3", "--size", f"{width}x{height}", "--counts", "a.npy")
    assert np.mean(np.load(tmp_path / "a.npy") == escape(width, height, im=0.3, zoom=zoom)[0]) > 0.999


def test_a_printed_scene_is_resolved_and_gives_the_same_picture(vkfractal, tmp_path):
    printed = vkfractal("formula=tricorn", "gradient=ember", "--size", "120x80", "-o", "a.ppm", "--print-scene").stdout
    assert printed.startswith("[vkfractal]\nformat=2\n") and "=auto" not in printed
    (tmp_path / "é 1.vkf").write_bytes(b"\xef\xbb\xbf" + printed.replace("\n", "\r\n").encode())
    vkfractal("é 1.vkf", "--size", "120x80", "-o", "b.ppm", env={"LC_ALL": "C"})
    assert (tmp_path / "a.ppm").read_bytes() == (tmp_path / "b.ppm").read_bytes()


def test_the_saved_sample_of_format_1_opens_whole(vkfractal, tmp_path):
    sample = DATA / "format-1.vkf"
    printed = vkfractal(sample, "--size", "90x60", "-o", "a.ppm", "--print-scene").stdout
    assert set(sample.read_text().splitlines()) - {"format=1"} <= set(printed.splitlines())
    assert share_close(read_ppm(tmp_path / "a.ppm")[..., 0], shade(90, 60), 0.6 / 255) > 0.995


def test_a_german_locale_changes_nothing(vkfractal, german):
    words = ["rotation=0.5", "re=-0,75", "--print-scene", "--stats"]
    result = vkfractal(*words, env=german)
    assert result.stdout == vkfractal(*words).stdout and "rotation=0.5\n" in result.stdout


@pytest.mark.parametrize("words, message", [
    (["zoom=0"], "zoom=0"),
    (["colour=red"], "colour=red: unknown key"),
    (["gradient=None such"], "no such gradient"),
    (["replace=true"], "only for GIMP"),
    (["missing.vkf"], "missing.vkf"),
    (["--size", "0x5"], "size 0x5"),
    (["--size", "600000x5"], "524288"),
    (["--size", "big"], "--size big"),
    (["--region", "9x9+1915+0"], "does not lie inside"),
    (["--depth", "32"], "depth 32"),
    (["color-lead=9:1 3:2"], "rising counts"),
    (["--frames", "1"], "--frames 1"),
    (["--frames", "9"], "needs one %d"),
    (["--frames", "9", "--frame-range", "9"], "from 0 to 8"),
    (["--frames", "9", "--to-zoom", "1,000"], "--to-zoom: zoom=1,000: this could be"),
    (["--to-zoom", "9"], "need --frames"),
    (["--frobnicate"], "--frobnicate"),
])
def test_bad_input_is_refused_before_vulkan_is_touched(vkfractal, tmp_path, words, message):
    result = vkfractal(*words, "-o", "a.png", status=2, env={"VK_ICD_FILENAMES": "/nonexistent"})
    assert message in result.stderr and not list(tmp_path.iterdir())


@pytest.mark.linux
def test_devices(vkfractal):
    assert re.search(r"^\d: llvmpipe.*CPU", vkfractal("--list-devices").stdout, re.M)
    deep = [SCENES / "mandelbrot-1e06.vkf", "--size", "64x36", "-o", "a.png", "--stats"]
    assert "number format: fp64" in vkfractal(*deep, "--device", "LLVMpipe").stderr
    assert "number format: perturbation" in vkfractal(*deep, env={"VKFRACTAL_NO_FP64": "1"}).stderr
    assert "device=9: expected auto" in vkfractal(*deep, status=2, env={"VKFRACTAL_DEVICE": "9"}).stderr
    assert "mesa-vulkan-drivers" in vkfractal(*deep, status=1, env={"VK_ICD_FILENAMES": "/nonexistent"}).stderr


def test_verify_and_find_minibrot(vkfractal):
    result = vkfractal("re=-1.8", "im=0.02", "zoom=6", "--find-minibrot", "--verify", "--print-scene", "--size=99x66")
    assert "period 3" in result.stderr and "\nre=-1.754877666" in result.stdout
    right, stable = map(int, re.search(r"verify: (\d+) of (\d+)", result.stderr).groups())
    assert right == stable > 500
    assert "No minibrot" in vkfractal("re=5", "zoom=100", "--find-minibrot", "--print-scene", status=1).stderr


@pytest.mark.linux
def test_a_terminal_shows_progress_and_ctrl_c_leaves_nothing(tmp_path):
    terminal, line = pty.openpty()
    with subprocess.Popen([os.environ["VKF_CLI"], *ENDLESS, "-o", "a.png"], cwd=tmp_path, stderr=line) as process:
        os.close(line)
        wait_for(lambda: b"reference orbit" in os.read(terminal, 4096), "the progress bar")
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 1
    os.close(terminal)
    assert not list(tmp_path.iterdir())


def test_a_png_opens_as_its_scene(vkfractal, tmp_path):
    printed = vkfractal("julia=true", "gradient=Orchid", "--size=60x40", "-o", "a.png", "--print-scene").stdout
    assert vkfractal("a.png", "--print-scene").stdout == printed
    (tmp_path / "cut.png").write_bytes((tmp_path / "a.png").read_bytes()[:200])
    Image.new("RGB", (4, 4)).save(tmp_path / "photo.png")
    (tmp_path / "binary.kfr").write_bytes(bytes(range(256)))
    (tmp_path / "huge.map").write_text("1 2 3\n" * 1000000)
    for name, message in {"cut.png": "cut short", "photo.png": "holds no", "binary.kfr": "neither", "huge.map": "4 MB"}.items():
        assert message in vkfractal(name, "--print-scene", status=2).stderr


def test_palettes_go_wherever_a_gradient_does(vkfractal, tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art/é 4.MAP").write_bytes((DATA / "import/four.map").read_bytes())
    (tmp_path / "art/a.vkf").write_text("[vkfractal]\nzoom=3\ngradient=é 4.MAP\n")
    for words in ["zoom=3", "gradient=art/é 4.MAP"], ["zoom=3", "load=art/é 4.MAP"], ["art/a.vkf"]:
        printed = vkfractal(*words, "--print-scene").stdout
        assert "\nzoom=3\n" in printed and "\ngradient=é 4.MAP\ngradient-stops=0:#000000 0.25:#ff8000 " in printed


def test_a_left_out_feature_is_a_warning(vkfractal, tmp_path):
    (tmp_path / "a.kfr").write_text("Zoom: 2\nMultiColor: 1\n")
    assert "warning: a.kfr: the coloring effect MultiColor" in vkfractal("a.kfr", "--print-scene").stderr
