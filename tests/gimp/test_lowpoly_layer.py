"""The low-poly procedure, in a GIMP with no display. tests/cli checks the picture itself."""

import numpy as np
import pytest
from PIL import Image

from expected import DATA, PLAIN, to_linear, to_srgb
from gimp_process import SchemeError, one, quote

Y, X = np.mgrid[:200, :300]
PHOTO = np.dstack([X * 0.8, Y + 20, 250 * (np.hypot(X - 150, Y - 100) < 60), 255 - X // 2]).astype("u1")


@pytest.fixture
def by_command_line(lowpoly, tmp_path):
    def convert(pixels):
        Image.fromarray(pixels).save(tmp_path / "in.png")
        lowpoly("in.png", "points=200", "-o", "out.png")
        return np.array(Image.open(tmp_path / "out.png"))
    return convert


def bounds(gimp, layer):
    return [*gimp.numbers(f"(gimp-drawable-offsets {layer})"), gimp.number(f"(gimp-drawable-width {layer})"),
            gimp.number(f"(gimp-drawable-height {layer})")]


def test_a_new_layer_goes_above_its_untouched_source(gimp, by_command_line):
    image, source = gimp.load(PHOTO)
    top = gimp.render(image, PLAIN)
    layer = gimp.lowpoly(image, source, "points=200")
    assert gimp.layers(image) == [top, layer, source] and gimp.text(f"(gimp-item-get-name {layer})") == "Low Poly"
    assert (gimp.pixels(image, layer) == by_command_line(PHOTO)).all() and (gimp.pixels(image, source) == PHOTO).all()

    expected = by_command_line(gimp.pixels(image, top).astype("u1"))
    visible = gimp.lowpoly(image, -1, "points=200")
    assert gimp.layers(image) == [visible, top, layer, source] and (gimp.pixels(image, visible) == expected).all()
    replaced = gimp.lowpoly(image, top, "points=200 replace=true")
    assert gimp.layers(image) == [visible, replaced, layer, source] and (gimp.pixels(image, replaced) == expected).all()
    with pytest.raises(SchemeError, match="holds no vkfractal scene"):
        gimp.settings(image, replaced)


def test_redraw_all_follows_the_source_even_if_that_is_redrawn_too(gimp, by_command_line):
    image = gimp.image(100, 60)
    fractal = gimp.render(image, PLAIN)
    gimp.lowpoly(image, fractal, "points=200 layer-name=Facets")
    orphan = gimp.lowpoly(image, -1, "points=200 layer-name=Orphan")
    gimp(f"(gimp-image-scale {image} 200 120)")
    before = len(gimp.log.read_text())
    gimp(f"(plug-in-vkfractal-redraw RUN-NONINTERACTIVE {image} {one(orphan)})")
    top, layer, source = [each for each in gimp.layers(image) if gimp.number(f"(gimp-item-get-visible {each})")][:3]
    assert top == orphan and "Orphan: the picture that it was made from" in gimp.log.read_text()[before:]
    assert source != fractal and gimp.text(f"(gimp-item-get-name {layer})") == "Facets"
    expected = by_command_line(gimp.pixels(image, source).astype("u1"))
    assert (gimp.pixels(image, layer) == expected).all()
    assert (gimp.pixels(image, gimp.lowpoly(image, layer, "reopen=true")) == expected).all()


def test_triangles_of_a_group_wait_for_its_fractal(gimp):
    image = gimp.image(100, 60)
    group = gimp.number(f"(gimp-layer-group-new {image})")
    inner = gimp.number(f"(gimp-layer-copy {gimp.render(image, PLAIN)} TRUE)")
    gimp(f"(begin (gimp-image-insert-layer {image} {group} 0 0) (gimp-image-insert-layer {image} {inner} {group} 0))")
    layer = gimp.lowpoly(image, group, "points=200")
    gimp(f"(gimp-image-scale {image} 200 120)")
    redraw = f"(plug-in-vkfractal-redraw RUN-NONINTERACTIVE {image} {one(group)})"
    gimp(redraw)
    assert gimp.layers(image)[0] == layer and "redraw once more" in gimp.log.read_text()
    gimp(redraw)
    assert (gimp.pixels(image, gimp.layers(image)[0]) == gimp.pixels(image, gimp.lowpoly(image, group, "points=200"))).all()


def test_a_selection_over_a_moved_layer(gimp, by_command_line):
    image, source = gimp.load(PHOTO)
    gimp(f"(begin (gimp-layer-set-offsets {source} 50 -30) (gimp-image-select-ellipse {image} CHANNEL-OP-REPLACE 20 10 200 180))")
    layer = gimp.lowpoly(image, source, "points=200")
    assert bounds(gimp, layer) == [20, 10, 200, 180]
    mask = gimp.number(f"(gimp-layer-get-mask {layer})")
    assert [gimp.pixel(mask, at, at)[0] for at in (0, 90)] == [0, 255]
    gimp(f"(gimp-layer-remove-mask {layer} MASK-DISCARD)")
    expected = np.zeros((180, 200, 4))
    expected[:160, 30:] = by_command_line(PHOTO[40:, :170])
    assert abs(gimp.pixels(image, layer) - expected).max() <= 1
    gimp(f"(gimp-image-select-rectangle {image} CHANNEL-OP-REPLACE 0 0 40 40)")
    with pytest.raises(SchemeError, match="does not touch"):
        gimp.lowpoly(image, source)


@pytest.mark.slow
@pytest.mark.parametrize("precision", ["U8-GAMMA", "U16-GAMMA"])
def test_what_a_mask_hides_stays_hidden(gimp, precision):
    image = gimp.image(60, 40, precision="PRECISION-" + precision)
    source = gimp.render(image, "re=0 im=0 zoom=100 interior=#ff8000")
    mask = gimp.number(f"(gimp-layer-create-mask {source} ADD-MASK-BLACK)")
    gimp(f"(begin (gimp-layer-add-mask {source} {mask}) (gimp-image-select-rectangle {image} CHANNEL-OP-REPLACE 0 0 30 40) "
         f"(gimp-drawable-edit-fill {mask} FILL-WHITE) (gimp-selection-none {image}))")
    pixels = gimp.pixels(image, gimp.lowpoly(image, mask, "points=300"))
    assert abs(pixels[:, :25] - [255, 128, 0, 255]).max() <= 1 and not pixels[:, 35:, 3].any()
    gimp(f"(gimp-layer-set-apply-mask {source} FALSE)")
    assert abs(gimp.pixels(image, gimp.lowpoly(image, source, "points=300")) - [255, 128, 0, 255]).max() <= 1


@pytest.mark.parametrize("precision", ["U16-GAMMA", "FLOAT-LINEAR"])
def test_the_mean_is_of_light_and_finer_than_eight_bits(gimp, precision):
    image, source = gimp.load(np.where((X + Y)[..., None] % 2, [255, 101, 0], [0, 100, 0]))
    gimp(f"(gimp-image-convert-precision {image} PRECISION-{precision})")
    layer = gimp.lowpoly(image, source, "points=4")
    gimp(f"(gimp-image-convert-precision {image} PRECISION-FLOAT-GAMMA)")
    expected = to_srgb((to_linear(np.array([255, 101, 0]) / 255) + to_linear(np.array([0, 100, 0]) / 255)) / 2)
    assert (abs(gimp.stored(image, layer)[..., :3] - expected) < [1e-3, 1e-4, 1e-4]).all()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["gray", "indexed", "another profile"])
def test_a_flat_color_is_kept_in_any_kind_of_image(gimp, kind):
    image, source = gimp.load(np.full((50, 70, 3), [200, 90, 30]))
    if kind == "another profile":
        gimp.swap_red_and_green_primaries(image)
    elif kind == "gray":
        gimp(f"(gimp-image-convert-grayscale {image})")
    else:
        gimp(f'(gimp-image-convert-indexed {image} 0 0 8 0 0 "")')
    assert (gimp.pixels(image, gimp.lowpoly(image, source)) == gimp.pixels(image, source)).all()


FIT = "placement=fit fill=dominant strokes='80 500 500 600 300' "


def test_a_layer_reopens_with_its_settings_and_its_source(gimp):
    image, source = gimp.load(PHOTO)
    expected = gimp.pixels(image, gimp.lowpoly(image, source, FIT + "points=90"))
    layer = gimp.lowpoly(image, source, FIT + "points=20")
    assert (gimp.pixels(image, gimp.lowpoly(image, layer, FIT + "points=90")) != expected).any()

    # An inverted copy of the source, above it, has its mark too.
    copy, group = gimp.number(f"(gimp-layer-copy {source} FALSE)"), gimp.number(f"(gimp-layer-group-new {image})")
    gimp(f"""(begin (gimp-image-insert-layer {image} {copy} 0 0) (gimp-drawable-invert {copy} FALSE)
                    (gimp-image-insert-layer {image} {group} 0 -1) (gimp-image-reorder-item {image} {source} {group} 0)
                    (gimp-item-set-name {source} "renamed") (gimp-item-set-visible {source} FALSE)
                    (gimp-layer-set-offsets {layer} 40 -10))""")
    count = len(gimp.layers(image))
    for points in 30, 90:
        layer = gimp.lowpoly(image, layer, f"points={points} replace=true reopen=true")
    assert len(gimp.layers(image)) == count and bounds(gimp, layer) == [40, -10, 300, 200]
    assert (gimp.pixels(image, layer) == expected).all()

    fractal = gimp.render(image, PLAIN + " replace=true", layer)
    assert '"vkfractal-lowpoly"' not in gimp(f"(gimp-item-get-parasite-list {fractal})")


def test_reopening_after_a_crop_or_with_a_mask(gimp, by_command_line):
    image, source = gimp.load(PHOTO)
    layer = gimp.lowpoly(image, source, "points=200")
    gimp(f"(gimp-image-crop {image} 150 120 100 30)")
    assert (gimp.pixels(image, gimp.lowpoly(image, layer, "reopen=true")) == by_command_line(PHOTO[30:150, 100:250])).all()

    gimp(f"(gimp-image-select-ellipse {image} CHANNEL-OP-REPLACE 20 10 100 80)")
    layer = gimp.lowpoly(image, source, "points=200")
    gimp(f"(gimp-selection-none {image})")
    again = gimp.lowpoly(image, layer, "reopen=true")
    mask = gimp.number(f"(gimp-layer-get-mask {again})")
    assert bounds(gimp, again) == [20, 10, 100, 80] and [gimp.pixel(mask, at, at)[0] for at in (0, 40)] == [0, 255]
    assert (gimp.pixels(image, again) == gimp.pixels(image, layer)).all()


def test_no_other_layer_is_taken_for_a_missing_source(gimp):
    image, source = gimp.load(PHOTO)
    layer = gimp.lowpoly(image, source, "points=20")
    other, _ = gimp.load(255 - PHOTO)
    pasted = gimp.number(f"(gimp-layer-new-from-drawable {layer} {other})")
    gimp(f"(gimp-image-insert-layer {other} {pasted} 0 0)")
    consumed = gimp.lowpoly(image, source, "points=20 replace=true")
    # The photo lives on beneath, until the user deletes it.
    assert (gimp.pixels(image, gimp.lowpoly(image, layer, "reopen=true")) == gimp.pixels(image, layer)).all()
    gimp(f"(gimp-image-remove-layer {image} {gimp.layers(image)[-1]})")
    for where, orphan in (other, pasted), (image, layer), (image, consumed):
        with pytest.raises(SchemeError, match="made from is not in the image"):
            gimp.lowpoly(where, orphan, "reopen=true")
    for text, message in ("nonsense", "damaged"), ("[vkfractal-lowpoly]\\nformat=2", "later release"):
        gimp(f'(gimp-item-attach-parasite {layer} (list "vkfractal-lowpoly" 1 "{text}"))')
        with pytest.raises(SchemeError, match=message):
            gimp.lowpoly(image, layer, "reopen=true")


def test_a_saved_layer_reopens(gimp):
    """GIMP 2.10 saved the photo, a channel called Face, and above the photo a layer made with that as its mask."""
    image = gimp.number(f'(gimp-xcf-load 0 {quote(DATA / "lowpoly-1.xcf")} "name")')
    layer, source = gimp.layers(image)
    old = gimp.pixels(image, layer)
    assert abs(gimp.pixels(image, gimp.lowpoly(image, layer, "reopen=true")) - old).max() <= 1
    finer = gimp.lowpoly(image, layer, "reopen=true placement=uniform points=9000 variation=0 outline=0")
    assert abs(gimp.pixels(image, finer) - gimp.pixels(image, source)).max() <= 1 < abs(old - gimp.pixels(image, source)).mean()


def test_a_channel_is_a_mask(gimp, lowpoly, tmp_path):
    image, source = gimp.load(PHOTO)
    gimp(f"""(begin (gimp-image-select-rectangle {image} CHANNEL-OP-REPLACE 200 50 60 70)
                    (gimp-item-set-name (car (gimp-selection-save {image})) "<b>Face & hair")
                    (gimp-image-select-rectangle {image} CHANNEL-OP-REPLACE 100 0 200 200))""")
    layer = gimp.lowpoly(image, source, "placement=fit points=80 mask='<b>Face & hair'")
    Image.fromarray(PHOTO[:, 100:]).save(tmp_path / "in.png")
    Image.fromarray(((X >= 200) & (X < 260) & (Y >= 50) & (Y < 120))[:, 100:]).save(tmp_path / "mask.png")
    lowpoly("in.png", "placement=fit", "points=80", "mask=mask.png", "-o", "out.png")
    assert (gimp.pixels(image, layer) == np.array(Image.open(tmp_path / "out.png"))).all()


@pytest.mark.parametrize("settings, message", [("points=2", "points=2"), ("zoom=3", "unknown key"), ("device=77", "device=77"),
                                               ("points-file=/no/such.txt", "such.txt: No such file"),
                                               ("mask=Face", "mask=Face: No such file"), ("reopen=2", "true or false")])
def test_bad_input_changes_nothing(gimp, settings, message):
    image, source = gimp.load(PHOTO)
    with pytest.raises(SchemeError, match=message):
        gimp.lowpoly(image, source, settings)
    assert gimp.layers(image) == [source]
