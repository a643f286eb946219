"""The picture files that the commands read and write, against Pillow and ImageMagick."""

import io
import struct
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps, PngImagePlugin

import profiles
from expected import to_srgb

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


def magick(folder, *words):
    return subprocess.check_output(["convert", *map(str, words)], cwd=folder)


def samples(path):
    """From 0 to 1, as stored."""
    width, height = map(int, magick(path.parent, path, "-format", "%w %h", "info:").split())
    words = magick(path.parent, path, "-depth", "16", "-endian", "LSB", "rgba:-")
    return np.frombuffer(words, "<u2").reshape(height, width, 4) / 65535


def depth_of(path):
    return int(magick(path.parent, path, "-format", "%z", "info:"))


@pytest.mark.slow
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


def test_a_png_has_its_exif_in_text_or_after_the_pixels(lowpoly, tmp_path):
    exif = exif_of({ORIENTATION: 3}).tobytes()
    text = PngImagePlugin.PngInfo()
    text.add_text("Raw profile type exif", f"\nexif\n{len(exif):8}\n{exif[:9].hex()}\n{exif[9:].hex()}\n", zip=True)
    noise().save(tmp_path / "text.png", pnginfo=text)
    with (tmp_path / "late.png").open("wb") as late:
        noise().save(late, "PNG")
        late.seek(-12, io.SEEK_END)
        PngImagePlugin.putchunk(late, b"eXIf", exif[6:])
        PngImagePlugin.putchunk(late, b"IEND", b"")
    for name in "text.png", "late.png":
        lowpoly(name, *EXACT, "-o", "a.png")
        assert difference(tmp_path / "a.png", noise().rotate(180)) == 0


FLOATS = "-define quantum:format=floating-point -compress zip -depth "


@pytest.mark.slow
@pytest.mark.parametrize("options, depth", [
    ("-depth 16 -define tiff:endian=msb -compress lzw", 16), ("-depth 8 -define tiff:alpha=associated", 8),
    ("-depth 8 -colorspace Gray", 8), ("-depth 16 -colorspace Gray -define tiff:alpha=associated", 16),
    ("-alpha off -depth 4 -colorspace Gray", 8), ("-alpha off -monochrome -compress Group4", 8), ("-alpha off -depth 12", 16),
    ("-alpha off -colors 13 -depth 8 -type Palette", 8), ("-depth 8 -colorspace CMYK", 8), ("-depth 32", 32),
    (FLOATS + "16", 32), (FLOATS + "32", 32), (FLOATS + "64", 32),
    ("-depth 16 -interlace plane -define tiff:rows-per-strip=7", 16),
    ("-depth 8 -define tiff:tile-geometry=16x16", 8), ("-alpha off -depth 8 -colorspace YCbCr -compress jpeg", 8)])
def test_tiffs_as_imagemagick_reads_them(lowpoly, tmp_path, options, depth):
    (tmp_path / "in.rgba").write_bytes(np.random.default_rng(3).integers(20000, 65536, (19, 21, 4), "u2").tobytes())
    magick(tmp_path, "-size", "21x19", "-depth", "16", "in.rgba", *options.split(), "in.tif")
    magick(tmp_path, "in.tif", "-colorspace", "sRGB", "PNG64:expected.png")
    assert lowpoly("in.tif", *EXACT, "-o", "a.png").stderr == ""
    tolerance = 2 / 255 if depth == 8 else 5 / 65535
    assert abs(samples(tmp_path / "a.png") - samples(tmp_path / "expected.png")).max() < tolerance
    lowpoly("in.tif", "points=4", "-o", "a.tif")
    assert (depth_of(tmp_path / "a.png"), depth_of(tmp_path / "a.tif")) == (min(depth, 16), depth)


def test_a_tiffs_extra_channels_and_previews(lowpoly, tmp_path):
    subfile_type = 254
    noise(4).save(tmp_path / "in.tif")
    alpha, unspecified = (struct.pack("<HHIH", 338, 3, 1, kind) for kind in (2, 0))
    (tmp_path / "in.tif").write_bytes((tmp_path / "in.tif").read_bytes().replace(alpha, unspecified))
    lowpoly("in.tif", *EXACT, "-o", "a.png")
    assert difference(tmp_path / "a.png", noise(4).convert("RGB")) == 0
    # Without the field ExtraSamples, as OpenCV has long written alpha.
    tiff = (tmp_path / "in.tif").read_bytes()
    (tmp_path / "in.tif").write_bytes(tiff.replace(unspecified, struct.pack("<HHIH", 65000, 3, 1, 0)))
    lowpoly("in.tif", *EXACT, "-o", "a.png")
    assert difference(tmp_path / "a.png", noise(4)) == 0
    noise().save(tmp_path / "raw.tif", tiffinfo={subfile_type: 1})
    assert "only a preview" in lowpoly("raw.tif", "-o", "a.png", status=2).stderr


def test_our_own_floats_come_back_whole(lowpoly, vkfractal, tmp_path):
    vkfractal("--size=17x12", "dither=false", "-o", "in.tif")
    lowpoly("in.tif", *EXACT, "-o", "a.tif")
    before, after = (np.fromfile(tmp_path / name, "<f4", 17 * 12 * 4, offset=8) for name in ("in.tif", "a.tif"))
    assert abs(after - before).max() < 1e-5


def save_with_meaning(path):
    """Saves one color in a way that the name tells, and returns it in sRGB, from 0 to 1."""
    kind, numbers = path.stem, np.array([134, 78, 52])
    if kind in ("prophoto", "linear"):
        power = 1.8 if kind == "prophoto" else 1
        Image.new("RGB", (8, 8), tuple(numbers)).save(path, icc_profile=profiles.rgb(profiles.PROPHOTO, power))
        return profiles.in_srgb(profiles.PROPHOTO, (np.array(Image.open(path))[0, 0] / 255) ** power)
    if kind == "gray":
        Image.new("L", (8, 8), 128).save(path, icc_profile=profiles.gray(1.8))
        return to_srgb(np.full(3, 128 / 255) ** 1.8)
    if kind == "inks":
        Image.new("CMYK", (8, 8), (51, 102, 153, 34)).save(path, icc_profile=profiles.inks())
        return profiles.inks_in_srgb(np.array([51, 102, 153, 34]) / 255)
    if kind == "lab":
        lab = ImageCms.profileToProfile(Image.new("RGB", (8, 8), tuple(numbers)), ImageCms.createProfile("sRGB"),
                                        ImageCms.createProfile("LAB"), outputMode="LAB")
        lab.save(path)
        return numbers / 255
    if kind == "chromaticities":
        chunks = PngImagePlugin.PngInfo()
        chunks.add(b"cHRM", np.rint(1e5 * profiles.ADOBE).astype(">u4").tobytes())
        Image.new("RGB", (8, 8), tuple(numbers)).save(path, pnginfo=chunks)
    else:
        # A camera's way to say Adobe RGB: color space 65535 among its own fields, and R03 in the directory below those.
        directories = [struct.pack("<HHHIII", 1, 0x8769, 4, 1, 26, 0),
                       struct.pack("<HHHIIHHIII", 2, 0xa001, 3, 1, 65535, 0xa005, 4, 1, 56, 0),
                       struct.pack("<HHHI4sI", 1, 1, 2, 4, b"R03", 0)]
        Image.new("RGB", (8, 8), tuple(numbers)).save(path, exif=b"Exif\0\0II*\0\x08\0\0\0" + b"".join(directories))
    return profiles.in_srgb(profiles.ADOBE, (np.array(Image.open(path))[0, 0] / 255) ** 2.2)


def as_seen(path):
    picture = Image.open(path).convert("RGB")
    profile = picture.info.get("icc_profile")
    if profile:
        picture = ImageCms.profileToProfile(picture, io.BytesIO(profile), ImageCms.createProfile("sRGB"))
    return np.array(picture, int)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["prophoto.jpg", "linear.png", "gray.jpg", "gray.png", "inks.jpg", "inks.tif", "lab.tif",
                                  "chromaticities.png", "camera.jpg"])
def test_every_use_of_a_picture_follows_its_color_space(lowpoly, vkfractal, tmp_path, name):
    expected = 255 * save_with_meaning(tmp_path / name)
    for output in "a.png", "a.ppm", "a.svg":
        assert lowpoly(name, "points=4", "-o", output).stderr == ""
    fill = ElementTree.parse(tmp_path / "a.svg").find(".//{*}polygon").get("fill")
    vkfractal("coloring=trap", "trap=image", f"trap-image={name}", "re=0.5", "im=0", "zoom=40", "trap-re=0.5", "trap-im=0",
              "trap-size=0.3", "--size=3x3", "-o", "trap.png")
    for color in *(as_seen(tmp_path / output)[1, 1] for output in ("a.png", "a.ppm", "trap.png")), list(bytes.fromhex(fill[1:])):
        assert color == pytest.approx(expected, abs=2)


def test_means_and_outlines_are_right_under_a_profile(lowpoly, tmp_path):
    checkers = Image.fromarray((np.indices((64, 64)).sum(axis=0) % 2 * 255).astype("u1")).convert("RGB")
    checkers.save(tmp_path / "in.tif", icc_profile=profiles.rgb(profiles.PROPHOTO, 1))
    lowpoly("in.tif", "points=4", "outline=6", "outline-color=#c86432", "-o", "a.png")
    seen = as_seen(tmp_path / "a.png")
    assert seen[12, 32] == pytest.approx([255 * to_srgb(0.5)] * 3, abs=2) and seen[32, 32] == pytest.approx([200, 100, 50], abs=2)


def test_a_useless_profile_is_left_out_with_a_warning(lowpoly, tmp_path):
    for profile in profiles.inks(), profiles.rgb(profiles.ADOBE, 2.2)[:200]:
        noise().save(tmp_path / "in.tif", icc_profile=profile)
        assert "in.tif: the color profile is left out" in lowpoly("in.tif", *EXACT, "-o", "a.png").stderr
        assert difference(tmp_path / "a.png", noise()) == 0 and "icc_profile" not in Image.open(tmp_path / "a.png").info


@pytest.mark.slow
@pytest.mark.parametrize("name, depth", [("a.png", 16), ("a.tif", 16), ("a.tif", 32)])
@pytest.mark.parametrize("region", [[], ["--region=11x7+20+3"]], ids=["whole", "region"])
def test_a_picture_drawn_again_in_its_place_changes_only_as_told(vkfractal, tmp_path, name, depth, region):
    words = "zoom=2", "--size=40x30", f"--depth={depth}", "--dpi=240", *region
    vkfractal(*words, "gradient=Ember", "-o", "expected" + name)
    vkfractal(*words, "-o", name)
    vkfractal(name, "gradient=Ember", "-o", name)
    assert (tmp_path / name).read_bytes() == (tmp_path / ("expected" + name)).read_bytes()


def test_an_opened_picture_gives_only_defaults(vkfractal, tmp_path):
    def made(*words):
        vkfractal(*words)
        path = tmp_path / words[-1]
        return magick(tmp_path, path, "-units", "PixelsPerInch", "-format", "%G %z %[fx:round(resolution.x)]", "info:").decode()

    vkfractal("--size=40x30", "--region=8x6+1+1", "--depth=16", "--dpi=600", "-o", "a.png")
    vkfractal("--size=5x4", "--dpi=100", "-o", "b.tif")
    assert made("a.png", "-o", "c.jpg") == "8x6 8 600"
    assert made("load=a.png", "--size=9x9", "--depth=8", "--dpi=72", "-o", "c.tif") == "9x9 8 72"
    assert made("a.png", "--region=10x10+30+20", "-o", "c.tif") == "10x10 16 600"
    assert made("a.png", "load=b.tif", "-o", "c.png") == "5x4 16 100"
    assert made("a.png", "load=b.tif", "-o", "a.png") == "8x6 16 600"


def test_a_picture_drawn_again_in_its_place_keeps_its_credits_and_layers(vkfractal, tmp_path):
    description, artist, xmp, iptc, photoshop_layers = 270, 315, 700, 33723, 37724
    scene = vkfractal("--print-scene").stdout
    text = PngImagePlugin.PngInfo()
    text.add_text("vkfractal", scene)
    text.add_text("Author", "Zoë", zip=True)
    noise().save(tmp_path / "a.png", pnginfo=text)
    noise().save(tmp_path / "a.tif", tiffinfo={description: scene, artist: "Zoe", xmp: b"<rights/>", iptc: b"\x1c\2t\0\3Zoe"})
    for name, output in ("a.png", "a.png"), ("a.tif", "a.tif"), ("a.png", "b.png"):
        vkfractal(name, "zoom=5", "-o", output)
    png, tiff = Image.open(tmp_path / "a.png").text, Image.open(tmp_path / "a.tif").tag_v2
    assert png["Author"] == "Zoë" and "\nzoom=5\n" in png["vkfractal"] and "Author" not in Image.open(tmp_path / "b.png").text
    assert tiff[artist] == "Zoe" and tiff[xmp] == b"<rights/>" and "\nzoom=5\n" in tiff[description]
    assert tiff[iptc] == b"\x1c\2t\0\3Zoe"
    noise().save(tmp_path / "a.tif", tiffinfo={description: scene, photoshop_layers: b"Adobe Photoshop"})
    noise().save(tmp_path / "b.tif", tiffinfo={description: scene}, save_all=True, append_images=[noise()])
    for name in "a.tif", "b.tif":
        assert "layers or pages would be lost" in vkfractal(name, "-o", name, status=2).stderr


@pytest.mark.parametrize("name, mode, options", [
    ("in.jpg", "L", {}), ("in.jpg", "CMYK", {}), ("in.jpg", "RGB", {"progressive": True}), ("in.gif", "P", {}),
    ("in.tif", "RGBA", {"compression": "tiff_lzw"}), ("in.bmp", "RGB", {}), ("in.tga", "RGBA", {}), ("in.ppm", "RGB", {}),
    ("named wrongly.png", "RGB", {"format": "JPEG"})])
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


@pytest.mark.slow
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
    (["cut-progressive.jpg"], "cut-progressive.jpg: the picture is cut short"),
    (["holed.jpg"], "holed.jpg: the picture is damaged"),
    (["cut.bmp"], "cut.bmp: the picture is "),
    (["cut.tif"], "cut.tif: the picture is damaged"),
    (["huge.jpg"], "is 60000x60000, and one that cannot be read in strips may have at most 250000000 pixels"),
    (["empty.jpg"], "empty.jpg: the file is empty"),
    (["in.jpg", "--size=300"], "--size 300: expected"),
    (["in.jpg", "--size=0x5"], "--size 0x5: expected"),
    (["in.jpg", "--size=x500000"], "524288"),
    (["in.jpg", "--size=70000x"], "a .jpg picture may have at most 65500"),
    (["in.jpg", "--dpi=0"], "--dpi=0: expected a number from 1 to 65535"),
    (["in.jpg", "--quality=high"], "--quality=high: expected a whole number from 1 to 100"),
    (["in.jpg", "--depth=16"], "JPEG and PPM hold 8 bits"),
])
def test_bad_pictures_and_options(lowpoly, tmp_path, words, message):
    for kind in "bmp", "tif", "jpg":
        noise().resize((340, 240)).save(tmp_path / f"in.{kind}")
        whole = (tmp_path / f"in.{kind}").read_bytes()
        (tmp_path / f"cut.{kind}").write_bytes(whole[:len(whole) // 2])
    (tmp_path / "holed.jpg").write_bytes(whole[:2000] + whole[-2000:])
    noise().resize((340, 240)).save(tmp_path / "scans.jpg", progressive=True)
    scans = (tmp_path / "scans.jpg").read_bytes()
    (tmp_path / "cut-progressive.jpg").write_bytes(scans[:scans.rindex(b"\xff\xda")])
    (tmp_path / "huge.jpg").write_bytes(scans.replace(struct.pack(">HH", 240, 340), struct.pack(">HH", 60000, 60000), 1))
    (tmp_path / "empty.jpg").touch()
    assert message in lowpoly(*words, "-o", "a.jpg", status=2).stderr
    assert not list(tmp_path.glob("a.*"))


@pytest.mark.parametrize("name", ["in.bmp", "in.gif"])
def test_a_bmp_and_a_gif_have_profiles(lowpoly, tmp_path, name):
    numbers = np.array([134, 70, 52])
    Image.new("RGB", (8, 8), tuple(numbers)).save(tmp_path / "in.png", icc_profile=profiles.rgb(profiles.PROPHOTO, 1.8))
    magick(tmp_path, "in.png", name)
    lowpoly(name, "points=20", "-o", "a.ppm")
    expected = profiles.in_srgb(profiles.PROPHOTO, (numbers / 255) ** 1.8)
    assert abs(samples(tmp_path / "a.ppm")[..., :3] - expected).max() < 1.5 / 255


@pytest.mark.parametrize("kind, white", [(2, 1023), (3, 15), (5, 65535), (6, 65535), (6, 255)])
def test_a_pgm_and_a_ppm_keep_their_depth(lowpoly, tmp_path, kind, white):
    numbers = np.random.default_rng(2).integers(0, white + 1, (12, 17, 1 if kind % 3 else 3))
    raw = numbers.astype(">u2" if white > 255 else "u1").tobytes()
    whole = f"P{kind} # a remark\n17 12\n{white}\n".encode() + (raw if kind > 3 else " ".join(map(str, numbers.flat)).encode())
    (tmp_path / "in.pnm").write_bytes(whole)
    lowpoly("in.pnm", *EXACT, "-o", "a.tif")
    assert depth_of(tmp_path / "a.tif") == (16 if white > 255 else 8)
    assert abs(samples(tmp_path / "a.tif")[..., :3] - numbers / white).max() < 3 / 65535
    (tmp_path / "in.pnm").write_bytes(whole[:-9])
    assert "cut short" in lowpoly("in.pnm", "-o", "b.tif", status=2).stderr
