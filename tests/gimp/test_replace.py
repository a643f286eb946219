"""replace=true, in both filters. GIMP has a display here, since only a user can undo, or work during a render."""

import os
import signal

import numpy as np
import pytest

from gimp_process import GIMP3, SchemeError, one, quote, wait_for

ORANGE = "re=0 im=0 zoom=100 interior=#ff8000"
CALLS = {"fractal": ("plug-in-vkfractal", ORANGE), "lowpoly": ("plug-in-vkfractal-lowpoly", "points=4")}
# GIMP 3 has no links, and one more lock.
LINK = "lock-visibility" if GIMP3 else "linked"
both_filters = pytest.mark.parametrize("kind", CALLS)


@pytest.fixture
def gimp(gui_gimp):
    return gui_gimp


def replacing(kind, image, layer):
    procedure, settings = CALLS[kind]
    return f"({procedure} RUN-NONINTERACTIVE {image} {one(layer)} {quote(settings + ' replace=true')})"


def gray_layer(gimp, width=60, height=40):
    return gimp.load(np.full((height, width, 3), 77))


def add_mask(gimp, layer):
    mask = gimp.number(f"(gimp-layer-create-mask {layer} ADD-MASK-WHITE)")
    gimp(f"(gimp-layer-add-mask {layer} {mask})")
    return mask


def pixel(gimp, layer):
    return gimp.pixel(layer, 5, 5)


def show(gimp, desktop, image):
    gimp.show(image, f"shown-{image}")
    desktop.activate(f"shown-{image}")


def identity(gimp, layer):
    of_items = ["name", "tattoo", LINK, "visible", "color-tag", "lock-position"]
    of_layers = ["mode", "opacity", "lock-alpha", "blend-space", "composite-mode", "apply-mask", "show-mask", "edit-mask"]
    mask = gimp.number(f"(gimp-layer-get-mask {layer})")
    answers = [gimp(f"(gimp-item-get-{what} {item})") for what in of_items for item in (layer, mask)]
    answers += [gimp(f'(gimp-item-get-parasite {item} "mine")') for item in (layer, mask)]
    answers += [gimp(f"(gimp-layer-get-{what} {layer})") for what in of_layers]
    return [*answers, gimp(f"(gimp-drawable-offsets {layer})"), pixel(gimp, mask)]


@both_filters
def test_only_the_pixels_change_and_one_undo_brings_them_back(gimp, desktop, kind):
    image, old = gray_layer(gimp)
    mask = add_mask(gimp, old)
    show(gimp, desktop, image)
    gimp(f"""(begin (gimp-drawable-fill {mask} FILL-FOREGROUND) (gimp-layer-set-offsets {old} 7 -3)
               (gimp-item-set-tattoo {old} 4321) (gimp-item-set-tattoo {mask} 8765) (gimp-item-set-name {old} "Sky")
               (gimp-item-set-visible {old} FALSE) (gimp-item-set-{LINK} {old} TRUE) (gimp-item-set-color-tag {old} 3)
               (gimp-item-set-lock-position {old} TRUE) (gimp-layer-set-opacity {old} 50)
               (gimp-layer-set-mode {old} LAYER-MODE-SCREEN) (gimp-layer-set-composite-mode {old} 1)
               (gimp-layer-set-apply-mask {old} FALSE) (gimp-layer-set-show-mask {old} TRUE)
               (gimp-item-attach-parasite {old} (list "mine" 1 "layer"))
               (gimp-item-attach-parasite {mask} (list "mine" 1 "mask")))""")
    before = identity(gimp, old)
    layer = gimp.number(replacing(kind, image, old))
    top, kept = gimp.layers(image)
    assert top == layer and identity(gimp, layer) == before
    assert pixel(gimp, kept) == [77, 77, 77] and gimp.text(f"(gimp-item-get-name {kept})") == "Sky (before redraw)"
    assert gimp.number(f"(gimp-item-get-tattoo {kept})") != 4321 and gimp.number(f"(gimp-layer-get-mask {kept})") > 0
    assert gimp.number(f"(gimp-image-get-layer-by-tattoo {image} 4321)") == layer
    assert pixel(gimp, layer) == ([255, 128, 0, 255] if kind == "fractal" else [77, 77, 77, 255])
    desktop.do("key", "ctrl+z")
    wait_for(lambda: gimp.layers(image) == [old], "the undo")
    assert identity(gimp, old) == before and pixel(gimp, old) == [77, 77, 77]


@pytest.mark.slow
@both_filters
@pytest.mark.parametrize("under", ["layer", "mask", "another layer"])
def test_a_floating_selection_is_never_lost(gimp, kind, under):
    image, layer = gray_layer(gimp)
    other = gimp.render(image, ORANGE)
    drawable = {"layer": layer, "mask": add_mask(gimp, layer), "another layer": other}[under]
    floating = gimp.number(f"(begin (gimp-edit-copy {layer}) (gimp-edit-paste {drawable} FALSE))")
    above = gimp.layers(image)[:-1]
    assert sorted(above) == [other, floating]
    if drawable == other:
        layer = gimp.number(replacing(kind, image, layer))
        gimp(f"(gimp-image-remove-layer {image} {gimp.layers(image)[-1]})")
    else:
        with pytest.raises(SchemeError, match="floating selection"):
            gimp(replacing(kind, image, layer))
    assert gimp.layers(image) == [*above, layer]
    assert gimp.number(f"(gimp-image-floating-sel-attached-to {image})") == drawable


@both_filters
def test_a_lock_at_any_level_is_respected(gimp, kind):
    image, layer = gray_layer(gimp)
    outer, inner = (gimp.number(f"(gimp-layer-group-new {image})") for _ in range(2))
    gimp(f"""(begin (gimp-image-insert-layer {image} {outer} 0 0) (gimp-image-insert-layer {image} {inner} {outer} 0)
               (gimp-image-reorder-item {image} {layer} {inner} 0))""")
    for locked in layer, inner, outer:
        gimp(f"(gimp-item-set-lock-content {locked} TRUE)")
        with pytest.raises(SchemeError, match="replace=true: the .* are locked"):
            gimp(replacing(kind, image, layer))
        gimp(f"(gimp-item-set-lock-content {locked} FALSE)")
        assert gimp.array(f"(gimp-item-get-children {inner})") == [layer]
    gimp(f"(gimp-item-set-{LINK} {layer} TRUE)")
    layer = gimp.number(replacing(kind, image, layer))
    top, kept = gimp.array(f"(gimp-item-get-children {inner})")
    assert top == layer and [gimp.number(f"(gimp-item-get-visible {item})") for item in (layer, kept)] == [1, 0]


@both_filters
def test_a_text_layer_is_never_replaced(gimp, kind):
    image = gimp.image(60, 40)
    text = gimp.number(f'(gimp-text-layer-new {image} "A" (car (gimp-context-get-font)) 20 UNIT-PIXEL)')
    gimp(f"(gimp-image-insert-layer {image} {text} 0 0)")
    with pytest.raises(SchemeError, match="ordinary layer"):
        gimp(replacing(kind, image, text))
    assert gimp.layers(image) == [text]


@both_filters
def test_an_empty_or_untouched_layer_leaves_nothing_behind(gimp, kind):
    image = gimp.image(60, 40)
    layer = gimp.number(f'(gimp-layer-new {image} 60 40 RGBA-IMAGE "Empty" 100 LAYER-MODE-NORMAL)')
    gimp(f"(gimp-image-insert-layer {image} {layer} 0 0)")
    layer = gimp.number(replacing("fractal", image, layer))
    gimp(f"(gimp-drawable-fill {add_mask(gimp, layer)} FILL-FOREGROUND)")
    for _ in range(2):
        layer = gimp.number(replacing(kind, image, layer))
        assert gimp.layers(image) == [layer]


def test_a_locked_alpha_channel_stays(gimp):
    pixels = np.full((300, 70, 4), 77)
    pixels[..., 3] = 50 + np.arange(300)[:, None] // 2
    image, layer = gimp.load(pixels)
    gimp(f"(begin (gimp-image-convert-precision {image} PRECISION-U16-GAMMA) (gimp-layer-set-lock-alpha {layer} TRUE))")
    for _ in range(2):
        layer = gimp.number(replacing("fractal", image, layer))
        assert len(gimp.layers(image)) == 2
    # Unlocked, it is work that would be lost.
    gimp(f"(gimp-layer-set-lock-alpha {layer} FALSE)")
    gimp(replacing("fractal", image, layer))
    _, layer, _ = gimp.layers(image)
    gimp(f"(gimp-image-convert-precision {image} PRECISION-U8-GAMMA)")
    pixels[..., :3] = 255, 128, 0
    assert (gimp.pixels(image, layer) == pixels).all()


@pytest.mark.slow
@pytest.mark.parametrize("conversion", ["gimp-image-convert-grayscale {}", 'gimp-image-convert-indexed {} 0 0 8 0 0 ""'])
def test_gray_and_indexed_layers_get_what_a_new_layer_would(gimp, conversion):
    image, layer = gimp.load(np.dstack([np.tile([0, 90, 180, 255], (150, 10))] * 3))
    gimp(f"({conversion.format(image)})")
    expected = gimp.pixels(image, gimp.render(image))
    assert expected.std() > 10 and (gimp.pixels(image, gimp.render(image, "replace=true", layer)) == expected).all()


@pytest.mark.slow
@both_filters
def test_a_selection_floated_during_the_render_is_kept_and_so_is_the_result(gimp, desktop, kind):
    image, old = gray_layer(gimp, 600, 400)
    gimp(f"(gimp-edit-copy {old})")
    # Only into a mask does GIMP 3 paste a floating selection.
    add_mask(gimp, old)
    show(gimp, desktop, image)
    process = gimp.start_and_pause(replacing(kind, image, old))
    desktop.do("key", "ctrl+v")
    os.kill(process, signal.SIGCONT)
    layer = int(gimp.receive().strip("()"))
    assert gimp.layers(image) == [gimp.number(f"(gimp-image-get-floating-sel {image})"), layer, old]
    assert gimp.told().count("a new layer instead") == 1


def test_paint_from_during_the_render_is_kept(gimp, desktop):
    image = gimp.image(600, 400)
    old = gimp.render(image, ORANGE)
    show(gimp, desktop, image)

    def shows_orange():
        return (desktop.screen() == [255, 128, 0]).all(axis=2).sum() > 20000
    wait_for(shows_orange, "the layer")
    process = gimp.start_and_pause(replacing("fractal", image, old))
    desktop.do("key", "ctrl+period")
    wait_for(lambda: not shows_orange(), "the fill")
    os.kill(process, signal.SIGCONT)
    layer = int(gimp.receive().strip("()"))
    top, kept = gimp.layers(image)
    gimp(f"(gimp-image-crop {image} 9 9 0 0)")
    assert top == layer and pixel(gimp, kept) == [255, 255, 255, 255]


@both_filters
def test_a_killed_render_changes_nothing(gimp, kind):
    image, layer = gray_layer(gimp, 600, 400)
    gimp(f"(gimp-image-clean-all {image})")
    os.kill(gimp.start_and_pause(replacing(kind, image, layer)), signal.SIGKILL)
    with pytest.raises(SchemeError):
        gimp.receive()
    assert gimp.layers(image) == [layer] and not gimp.number(f"(gimp-image-is-dirty {image})")
    assert pixel(gimp, layer) == [77, 77, 77]
