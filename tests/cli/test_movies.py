import os
import re
import shlex
import subprocess

import numpy as np
import pytest
from PIL import Image

from expected import PLAIN, ROOT, SCENES, escape, read_ppm, share_close, share_of_known_counts

DIVE = ["re=0", "im=1", "zoom=1e40", "--size=96x54", "--frames=8"]


def contents(folder, pattern):
    return {path.name: path.read_bytes() for path in sorted(folder.glob(pattern))}


def scene_of(path):
    return dict(re.findall(r"^([a-z-]+)=(.*)$", Image.open(path).text["vkfractal"], re.M))


@pytest.mark.parametrize("words, zooms", [(["--from-zoom=2"], [2, 4, 8, 16]), (["--to-zoom=2"], [16, 8, 4, 2]),
                                          (["--from-zoom=1", "--to-zoom=1e3"], [1, 10, 100, 1000])])
def test_the_zoom_changes_at_a_steady_rate(vkfractal, tmp_path, words, zooms):
    vkfractal(*shlex.split(PLAIN), "re=0", "im=1", "zoom=16", *words, "--frames=4", "--size=90x60", "--counts", "100%%-%02d.npy")
    for frame, zoom in enumerate(zooms):
        assert np.mean(np.load(tmp_path / f"100%-0{frame}.npy") == escape(90, 60, 0, 1, zoom)[0]) > 0.995


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mandelbrot-1e40", "julia-1e40", "burning-ship-1e30"])
def test_one_reference_orbit_serves_all_frames_exactly(vkfractal, tmp_path, name):
    zoom = name.split("-")[-1]
    words = [SCENES / f"{name}.vkf", "--size=320x180", "--frames=4", "--from-zoom=1e16", "--no-fp64", "--stats"]
    assert "references: 1\n" in vkfractal(*words, "--counts", "%d.npy").stderr
    assert share_of_known_counts(name, np.load(tmp_path / "3.npy")) >= 0.995
    # The known view as the first frame, iterated against the orbit of a view 1e5 times deeper.
    vkfractal(*words, f"--from-zoom={zoom}", f"--to-zoom=100000{zoom[1:]}", "--frame-range=0", "--counts", "deeper-%d.npy")
    assert share_of_known_counts(name, np.load(tmp_path / "deeper-0.npy")) >= 0.995


def test_the_lead_colors_counts_below_the_start(vkfractal, tmp_path):
    vkfractal(*shlex.split(PLAIN), "color-start=12", "color-lead=4:-0,9 7:-0.3 50:9", "--size=150x100", "-o", "a.ppm")
    counts, smooth = escape(150, 100)
    position = np.where(smooth < 12, np.interp(smooth, [4, 7, 12], [-0.9, -0.3, 0]), (smooth - 12) / 64)
    assert share_close(read_ppm(tmp_path / "a.ppm")[..., 0], np.where(counts, position % 1, 0), 0.6 / 255) > 0.99


def test_a_count_keeps_its_color_and_every_frame_has_some(vkfractal, tmp_path):
    words = [*DIVE, "--frames=40", "coloring=bands", "antialias=1", "dither=false"]
    vkfractal(*words, "-o", "%d.png", "--counts", "%d.npy")
    colors = {}
    for frame in range(40):
        pixels = np.array(Image.open(tmp_path / f"{frame}.png")).view("u4").ravel()
        assert len(set(pixels)) > 8
        for count, color in set(zip(np.load(tmp_path / f"{frame}.npy").ravel(), pixels)):
            assert colors.setdefault(count, color) == color
    vkfractal(*DIVE[:4], *words[-3:], "-o", "still.png")
    # A few counts may lie below the automatic start, and only the movie has other colors for those.
    in_range = np.load(tmp_path / "39.npy") >= float(scene_of(tmp_path / "still.png")["color-start"])
    still, last = (np.array(Image.open(tmp_path / name))[in_range] for name in ("still.png", "39.png"))
    assert in_range.mean() > 0.99 and np.array_equal(still, last)


@pytest.mark.parametrize("coloring", ["smooth", "height"])
def test_a_saved_scene_gives_the_movie_of_its_words(vkfractal, tmp_path, coloring):
    words = ["re=-0.743643887", "im=0.131825904", "zoom=1e5", f"coloring={coloring}"]
    (tmp_path / "a.vkf").write_text(vkfractal(*words, "--print-scene").stdout)
    movie = vkfractal(*words, "--frames=4", "--print-scene").stdout
    assert vkfractal("a.vkf", "--frames=4", "--print-scene").stdout == movie != (tmp_path / "a.vkf").read_text()


@pytest.mark.slow
def test_a_height_map_has_shades_at_every_depth(vkfractal, tmp_path):
    vkfractal("re=-0.743643887", "im=0.131825904", "zoom=1e7", "coloring=height", "--size=96x54", "--frames=6", "-o", "%d.ppm")
    for frame in range(6):
        assert np.ptp(np.percentile(read_ppm(tmp_path / f"{frame}.ppm"), [2, 99])) > 0.15


def test_the_densest_colors_still_give_a_scene_that_opens(vkfractal):
    vkfractal(*DIVE, "zoom=30", "color-start=2e9", "period=1e-6", "--frame-range=1", "-o", "%d.png")
    assert ":-1e9" in vkfractal("1.png", "--print-scene").stdout


def test_any_frames_and_region_render_alone(vkfractal, tmp_path):
    (tmp_path / "movie.vkf").write_text(vkfractal(*DIVE, "-o", "all-%d.png", "--print-scene").stdout)
    vkfractal(*DIVE, "-o", "some-%d.png", "--frame-range=6-99")
    assert "probe: 0.000" in vkfractal("movie.vkf", *DIVE[3:], "-o", "some-%d.png", "--frame-range=4", "--stats").stderr
    assert contents(tmp_path, "some*") == {f"some-{i}.png": (tmp_path / f"all-{i}.png").read_bytes() for i in (4, 6, 7)}
    vkfractal(*DIVE, "-o", "part-%d.png", "--frame-range=5", "--region=30x20+41+7")
    assert np.array_equal(Image.open(tmp_path / "part-5.png"), np.array(Image.open(tmp_path / "all-5.png"))[7:27, 41:71])


@pytest.mark.slow
def test_a_rerun_skips_finished_frames_but_not_stale_ones(vkfractal, tmp_path):
    vkfractal(*DIVE, "-o", "%d.png")
    before, nodes = contents(tmp_path, "*"), {path: path.stat().st_ino for path in tmp_path.iterdir()}
    (tmp_path / "2.png").unlink()
    (tmp_path / "5.png").write_bytes(before["5.png"][:-30])
    assert "skipped: 6" in vkfractal(*DIVE, "-o", "%d.png").stderr
    assert contents(tmp_path, "*") == before
    assert all(path.stat().st_ino == node for path, node in nodes.items() if path.stem not in "25")
    assert "skipped" not in vkfractal(*DIVE, "gradient=Ember", "-o", "%d.png").stderr
    assert scene_of(tmp_path / "3.png")["gradient"] == "Ember"
    assert "7.png and any after it" in vkfractal(*DIVE, "--frames=7", "--frame-range=6", "-o", "%d.png").stderr
    for width, left, skipped in (96, 0, 0), (96, 0, 1), (96, 1, 0), (97, 1, 0):
        words = ["--frame-range=0", f"--size={width}x54", f"--region=9x9+{left}+0"]
        assert vkfractal(*DIVE, *words, "-o", "%d.png").stderr.count("skipped") == skipped
    for pattern in "%s.png", "%d-%d.png", "%n%d.png", "%d%.png":
        assert "needs one %d" in vkfractal(*DIVE, "-o", pattern, status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("name, runs", [
    ("%d.png", ["--dpi=150", "--dpi=150 --depth=16"]), ("%d.jpg", ["--dpi=150", "--dpi=150 --quality=50"]),
    ("%d.tif", ["--depth=8 --dpi=150", "--depth=16 --dpi=150"]),
    ("%d.ppm", ["--fast", "--fast --to-zoom=90", "--to=offset=1 --to-zoom=1"]),
    ("%d.npy", ["--region=8x6+0+0", "--region=8x6+1+0"])])
def test_a_frame_of_any_format_is_kept_only_if_nothing_differs(vkfractal, tmp_path, name, runs):
    """Each of `runs` has the same scene in its first frame."""
    def is_kept(words=""):
        output = ["--counts", name] if name.endswith("npy") else ["-o", name, "--depth=8"]
        return "skipped: 1\n" in vkfractal(*shlex.split(PLAIN), "--size=12x6", "--frames=3", "--frame-range=0", "--from-zoom=1",
                                           *output, *words.split()).stderr

    path = tmp_path / (name % 0)
    assert not is_kept("iterations=30") and not is_kept() and is_kept()
    assert np.array(np.load(path) if name.endswith("npy") else Image.open(path)).shape[:2] == (6, 12)
    whole = path.read_bytes()
    path.write_bytes(whole[:-2])
    assert not is_kept() and path.read_bytes() == whole
    assert [words for words in runs if is_kept(words)] == []


def test_a_dive_starts_at_the_whole_fractal_and_settles_on_its_goal(vkfractal, tmp_path):
    words = [*shlex.split(PLAIN), "re=0", "im=1", "zoom=1e40", "--size=90x60", "--no-fp64", "--stats"]
    home = dict(re.findall(r"^(re|im|zoom)=(.*)$", vkfractal("--size=90x60", "--print-scene").stdout, re.M))
    counts = escape(90, 60, **{key: float(value) for key, value in home.items()})[0]
    for crop in [], ["crop-x=0.3", "crop-y=0.2", "crop-size=0.5"]:
        result = vkfractal(*words, *crop, "--frames=5", "--counts", "%d.npy")
        assert np.mean(np.load(tmp_path / "0.npy") == counts) > 0.995 and "references: 1\n" in result.stderr


@pytest.mark.linux
@pytest.mark.slow
def test_the_manuals_recipes_for_schedulers(vkfractal, tmp_path):
    """As written, but smaller, and with this host as the only one."""
    def recipe(word):
        blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/scale.md").read_text(), re.S)
        text = next(block for block in blocks if word in block)
        for full, small in {"3840x2160": "96x54", "--frames 1800": "--frames 30", "1799": "29", "node1,node2": "2/:",
                            "12000x": "120x", "x8000": "x80", "x1000+": "x10+", "0 1000 7000": "0 10 70"}.items():
            text = text.replace(full, small)
        return text

    def shell(script, **env):
        path = f"{os.path.dirname(os.environ['VKF_CLI'])}:{os.environ['PATH']}"
        subprocess.run(["bash", "-ec", script], cwd=tmp_path, check=True, stdin=subprocess.DEVNULL,
                       env={**os.environ, "PATH": path, "PARALLEL_HOME": str(tmp_path / "parallel"), **env})

    (tmp_path / "dive.vkf").write_text("[vkfractal]\nre=0\nim=1\nzoom=1e40\n")
    vkfractal("dive.vkf", "--size=96x54", "--frames=30", "-o", "alone-%05d.png")
    alone = list(contents(tmp_path, "alone*").values())
    shell(recipe("> movie.vkf") + recipe("--frame-range {}"))
    assert list(contents(tmp_path, "frame*").values()) == alone
    for path in tmp_path.glob("frame*"):
        path.unlink()
    shell(recipe("SLURM_ARRAY_TASK_ID"), SLURM_ARRAY_TASK_ID="1")
    assert list(contents(tmp_path, "frame*").values()) == alone[20:]

    shell(recipe("--region"))
    vkfractal("dive.vkf", "--size=120x80", "-o", "whole.png")
    assert np.array_equal(Image.open(tmp_path / "poster.png").convert("RGB"), Image.open(tmp_path / "whole.png").convert("RGB"))
