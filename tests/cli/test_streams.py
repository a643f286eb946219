"""Standard input and output."""

import io
import os
import pty
import shlex
import subprocess

import numpy as np
import pytest
from PIL import Image

from expected import PLAIN, shade, share_close

WORDS = [*shlex.split(PLAIN), "--size=48x32"]


@pytest.fixture
def run(tmp_path):
    def run(program, *words, given=b"", status=0, stdout=subprocess.PIPE):
        (tmp_path / "temp").mkdir(exist_ok=True)
        result = subprocess.run([os.environ[program], *words], cwd=tmp_path, input=given, stdout=stdout, stderr=subprocess.PIPE,
                                env={**os.environ, "TMPDIR": str(tmp_path / "temp")}, timeout=300)
        assert result.returncode == status and not os.listdir(tmp_path / "temp"), result.stderr
        assert not (status and result.stdout)
        return result.stderr.decode() if status else result.stdout
    return run


def is_the_set(picture):
    return share_close(np.array(picture.convert("RGB"))[..., 0], 255 * shade(48, 32), 0.6) > 0.99


@pytest.mark.parametrize("name, format", [("-", "PNG"), ("ppm:-", "PPM"), ("TIF:-", "TIFF")])
def test_a_picture_goes_out_and_comes_in_again(run, name, format):
    written = run("VKF_CLI", *WORDS, "--depth=8", "-o", name)
    assert Image.open(io.BytesIO(written)).format == format and is_the_set(Image.open(io.BytesIO(written)))
    assert run("VKF_LOWPOLY", "-", "points=4", "-o", "svg:-", given=written).count(b"<polygon") >= 2
    if format != "PPM":
        assert is_the_set(Image.open(io.BytesIO(run("VKF_CLI", "-", "-o", "-", given=written))))


def test_text_and_counts(run, tmp_path):
    (tmp_path / "red.map").write_text("255 0 0\n" * 2)
    scene = b"\xef\xbb\xbf[vkfractal]\r\nformat=2\r\nre=5\r\nim=0\r\nzoom=1000\r\nbailout=256\r\ngradient=red.map\r\n"
    assert (np.array(Image.open(io.BytesIO(run("VKF_CLI", "-", "--size=2x2", "-o", "ppm:-", given=scene)))) == [255, 0, 0]).all()
    # 5, 30, 905
    assert np.load(io.BytesIO(run("VKF_CLI", "-", "--size=1x1", "--counts", "-", given=scene))).tolist() == [[3]]
    assert run("VKF_CLI", "ugr:-", "--list-entries", given=b"Dawn {\ngradient:\nindex=0 color=255\n}\n") == b"Dawn\n"
    corners = run("VKF_LOWPOLY", "--points", "-", "--triangles", "-", given=b"0 0\n9 0\n0 9\n").split()
    assert sorted(map(int, corners)) == [0, 0, 0, 0, 9, 9]


def test_frames_follow_each_other(run):
    frames = run("VKF_CLI", *WORDS, "--frames=3", "-o", "ppm:-").split(b"P6\n")
    assert len(frames) == 4 and is_the_set(Image.open(io.BytesIO(b"P6\n" + frames[-1])))


@pytest.mark.linux
def test_a_video_goes_out_when_it_is_finished(run):
    assert Image.open(io.BytesIO(run("VKF_CLI", *WORDS, "--frames=3", "--exact", "-o", "gif:-"))).n_frames == 3


@pytest.mark.linux
def test_a_redirection_does_not_hide_that_an_input_would_be_lost(tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "a.png")
    before = (tmp_path / "a.png").read_bytes()
    for words in "- -o a.png < a.png", "a.png -o - >> a.png":
        result = subprocess.run(f'"$VKF_LOWPOLY" {words}', shell=True, cwd=tmp_path, capture_output=True, text=True)
        assert "same file as an input" in result.stderr and (tmp_path / "a.png").read_bytes() == before


def test_refusals(run):
    assert "as in par:-" in run("VKF_CLI", "-", "-o", "-", given=b"Dawn { reset=2004 type=mandel }", status=2)
    assert "only one output" in run("VKF_CLI", "-o", "-", "--print-scene", status=2)
    assert "only one output" in run("VKF_CLI", "-o", "-", "--counts", "npy:-", status=2)
    assert "must end in one of" in run("VKF_CLI", "-o", "bmp:-", status=2)
    assert "-: the file is empty" in run("VKF_LOWPOLY", "-", "-o", "-", status=2)
    assert "only once" in run("VKF_LOWPOLY", "-", "mask=-", "-o", "-", given=b"P5 2 2 255 abcd", status=2)


@pytest.mark.linux
def test_a_terminal_and_a_full_disk(run):
    ours, theirs = pty.openpty()
    assert "is a terminal" in run("VKF_CLI", "-o", "-", stdout=theirs, status=2)
    os.close(ours)
    os.close(theirs)
    with open("/dev/full", "wb") as full:
        assert "standard output: No space left" in run("VKF_CLI", *WORDS, "-o", "-", stdout=full, status=1)
