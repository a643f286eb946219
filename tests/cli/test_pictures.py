"""The picture files that the commands read and write, against Pillow and ImageMagick."""

import struct
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

# With a point on every pixel's corner, the triangles show the very pixels.
EXACT = "placement=uniform", "points=1000"
ORIENTATION, X_RESOLUTION, Y_RESOLUTION = 0x112, 0x11a, 0x11b


def noise(channels=3):
    return Image.fromarray(np.random.default_rng(2).integers(60, 256, (12, 17, channels), "u1"))


def exif_of(tags):
    exif = Image.Exif()
    exif.update(tags)
    return exif


def difference(path, expected):
    return abs(np.array(Image.open(path).convert("RGBA"), int) - np.array(expected.convert("RGBA"))).max()


@pytest.mark.parametrize("name", ["in.jpg", "in.png", "in.tif"])
def test_every_orientation(lowpoly, tmp_path, name):
    noise().save(tmp_path / name)
    stored = Image.open(tmp_path / name).convert("RGB")
    for orientation in range(1, 9):
        noise().save(tmp_path / name, exif=exif_of({ORIENTATION: orientation}))
        lowpoly(name, *EXACT, "-o", "a.png")
        expected = Image.fromarray(np.array(stored))
        expected.info["exif"] = exif_of({ORIENTATION: orientation}).tobytes()
        assert difference(tmp_path / "a.png", ImageOps.exif_transpose(expected)) == 0


def test_a_turned_png_keeps_its_depth(lowpoly, tmp_path):
    gray = np.arange(60, dtype="u2").reshape(6, 10) * 1001
    Image.fromarray(gray.astype("i4")).save(tmp_path / "in.png", exif=exif_of({ORIENTATION: 6}), dpi=(100, 200))
    lowpoly("in.png", *EXACT, "-o", "a.png")
    red = subprocess.check_output(["convert", tmp_path / "a.png", "-depth", "16", "-endian", "LSB", "r:-"])
    assert abs(np.frombuffer(red, "<u2").reshape(10, 6).astype(int) - np.rot90(gray, -1)).max() <= 2
    assert Image.open(tmp_path / "a.png").info["dpi"] == pytest.approx((200, 100), abs=0.02)


@pytest.mark.parametrize("name, mode, options", [
    ("in.jpg", "L", {}), ("in.jpg", "CMYK", {}), ("in.jpg", "RGB", {"progressive": True}), ("in.gif", "P", {}),
    ("in.tif", "RGBA", {"compression": "tiff_lzw"}), ("in.bmp", "RGB", {}), ("named wrongly.png", "RGB", {"format": "JPEG"})])
def test_kinds_of_pictures(lowpoly, tmp_path, name, mode, options):
    noise(4).convert(mode).save(tmp_path / name, **options)
    lowpoly(name, *EXACT, "-o", "a.png")
    assert difference(tmp_path / "a.png", Image.open(tmp_path / name)) <= 2


@pytest.mark.parametrize("output", ["a.png", "a.jpg", "a.tif"])
def test_resolution_and_profile(lowpoly, vkfractal, tmp_path, output):
    def written():
        return Image.open(tmp_path / output).info

    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for name in "in.png", "in.jpg", "in.tif":
        noise().save(tmp_path / name, dpi=(240, 120), icc_profile=profile)
        assert lowpoly(name, "--depth=8", "-o", output).stderr == ""
        assert written()["dpi"] == pytest.approx((240, 120), abs=0.02) and written()["icc_profile"] == profile
    noise().save(tmp_path / "camera.jpg", exif=exif_of({X_RESOLUTION: 350, Y_RESOLUTION: 350}))
    lowpoly("camera.jpg", "--depth=8", "-o", output)
    assert written()["dpi"] == pytest.approx((350, 350), abs=0.02)
    lowpoly("camera.jpg", "--depth=8", "--dpi=600", "-o", output)
    assert written()["dpi"] == pytest.approx((600, 600), abs=0.02)
    vkfractal("--size=16x9", "--depth=8", "--dpi=150", "-o", output)
    assert written()["dpi"] == pytest.approx((150, 150), abs=0.02)


def test_a_jpeg_shows_the_picture_over_black(vkfractal, tmp_path):
    words = "--size=200x150", "interior=#ffffff80"
    vkfractal(*words, "-o", "a.png")
    expected = Image.alpha_composite(Image.new("RGBA", (200, 150), "black"), Image.open(tmp_path / "a.png"))
    vkfractal(*words, "--quality=100", "-o", "best.JPEG")
    vkfractal(*words, "-o", "usual.jpg")
    assert difference(tmp_path / "best.JPEG", expected) <= 4 < difference(tmp_path / "usual.jpg", expected) < 50


def test_finished_jpeg_frames_are_kept(vkfractal, tmp_path):
    words = "--size=64x48", "zoom=4", "--frames=3", "-o", "%d.jpg"
    vkfractal(*words)
    whole = (tmp_path / "1.jpg").read_bytes()
    (tmp_path / "1.jpg").write_bytes(whole[:-9])
    assert "skipped: 2" in vkfractal(*words).stderr and (tmp_path / "1.jpg").read_bytes() == whole


def test_size_draws_the_same_triangles(lowpoly, tmp_path, german):
    noise().save(tmp_path / "in.png")
    lowpoly("in.png", "points=20", "outline=0.5", "-o", "plain.svg")
    subprocess.run(["rsvg-convert", "--zoom=20", "plain.svg", "-o", "b.png"], cwd=tmp_path, check=True)
    for size in "340x240", "340x", "x240":
        assert lowpoly("in.png", "points=20", "outline=0.5", "--size", size, "-o", "a.png").stderr == ""
        ours, theirs = (np.array(Image.open(tmp_path / name).convert("RGB"), int) for name in ("a.png", "b.png"))
        assert (abs(ours - theirs).max(axis=2) <= 1).mean() > 0.85
    assert "stretched" in lowpoly("in.png", "--size=450x150", "--dpi=300", "-o", "a.svg", env=german).stderr
    svg = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert [svg.get(key) for key in ("width", "height", "viewBox")] == ["1.5in", "0.5in", "0 0 17 12"]


@pytest.mark.parametrize("words, message", [
    (["cut.jpg"], "cut.jpg: the picture is cut short"),
    (["cut.bmp"], "cut.bmp: the picture is cut short"),
    (["cut.tif"], "cut.tif: the picture is damaged"),
    (["huge.jpg"], "is 60000x60000, and only an upright PNG may have more than 250000000 pixels"),
    (["empty.jpg"], "empty.jpg: the file is empty"),
    (["in.jpg", "--size=300"], "--size 300: expected"),
    (["in.jpg", "--size=0x5"], "--size 0x5: expected"),
    (["in.jpg", "--size=x500000"], "524288"),
    (["in.jpg", "--size=70000x"], "a JPEG may have at most 65500"),
    (["in.jpg", "--dpi=0"], "--dpi=0: expected a number from 1 to 65535"),
    (["in.jpg", "--quality=high"], "--quality=high: expected a whole number from 1 to 100"),
    (["in.jpg", "--depth=16"], "JPEG and PPM hold 8 bits"),
])
def test_bad_pictures_and_options(lowpoly, tmp_path, words, message):
    for kind in "bmp", "tif", "jpg":
        noise().resize((340, 240)).save(tmp_path / f"in.{kind}")
        whole = (tmp_path / f"in.{kind}").read_bytes()
        (tmp_path / f"cut.{kind}").write_bytes(whole[:len(whole) // 2])
    (tmp_path / "huge.jpg").write_bytes(whole.replace(struct.pack(">HH", 240, 340), struct.pack(">HH", 60000, 60000), 1))
    (tmp_path / "empty.jpg").touch()
    assert message in lowpoly(*words, "-o", "a.jpg", status=2).stderr
    assert not list(tmp_path.glob("a.*"))
