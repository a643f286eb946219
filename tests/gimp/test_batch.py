"""The procedures, in a GIMP with no display."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from expected import DATA, PLAIN, ROOT, SCENES, shade, share_close
from faults import with_fault
from gimp_process import GIMP3, VERSION, SchemeError, gimp_folder, one, quote


def add_layer(gimp, image, name, parent=0):
    layer = gimp.number(f'(gimp-layer-new {image} 10 10 RGB-IMAGE "{name}" 100 0)')
    gimp(f"(gimp-image-insert-layer {image} {layer} {parent} 0)")
    return layer


def assert_plain(gimp, image, layer, tolerance=0.6, **view):
    pixels = gimp.pixels(image, layer)
    height, width, _ = pixels.shape
    assert share_close(pixels[..., 1], 255 * shade(width, height, **view), tolerance) > 0.99


def test_a_layer_goes_above_the_drawable(gimp):
    image = gimp.image(300, 270)
    bottom, top = add_layer(gimp, image, "bottom"), add_layer(gimp, image, "top")
    layer = gimp.render(image, PLAIN + " layer-name='100% <b>mine'", bottom)
    assert_plain(gimp, image, layer)
    assert gimp.text(f"(gimp-item-get-name {layer})") == "100% <b>mine"
    assert gimp.layers(image) == [top, layer, bottom]
    assert [gimp.render(image), top] == gimp.layers(image)[:2]

    group = gimp.number(f"(gimp-layer-group-new {image})")
    gimp(f"(gimp-image-insert-layer {image} {group} 0 0)")
    inner = gimp.render(image, PLAIN, add_layer(gimp, image, "inner", group))
    assert gimp.number(f"(gimp-item-get-parent {inner})") == group


def test_the_numbers_of_view_win(gimp):
    image = gimp.image(90, 60)
    layer = gimp.number(f"(plug-in-vkfractal-view 1 {image} {one(-1)} -0.75 0.125 5.5 40 {quote(PLAIN)})")
    assert_plain(gimp, image, layer, re=-0.75, im=0.125, zoom=5.5, limit=40)


@pytest.mark.parametrize("word, precision", [("8", 150), ("16", 250), ("float", 600)])
def test_a_new_image(gimp, word, precision):
    image, layer = gimp.numbers(f"(plug-in-vkfractal-new 1 90 60 {quote(PLAIN + ' precision=' + word)})")
    assert gimp.layers(image) == [layer] and gimp.number(f"(gimp-image-get-precision {image})") == precision
    assert gimp.number(f"(gimp-image-undo-is-enabled {image})")


@pytest.mark.slow
@pytest.mark.parametrize("precision", ["U8-LINEAR", "U16-GAMMA", "U16-LINEAR", "HALF-GAMMA", "FLOAT-LINEAR", "U32-GAMMA"])
@pytest.mark.parametrize("kind", ["RGB", "GRAY"])
def test_every_precision_holds_what_it_can(gimp, kind, precision):
    image = gimp.image(90, 140, kind, "PRECISION-" + precision)
    layer = gimp.render(image, PLAIN)
    gimp(f"(gimp-image-convert-precision {image} PRECISION-FLOAT-GAMMA)")
    tolerance = {"U8-LINEAR": 0.03, "HALF-GAMMA": 0.0005}.get(precision, 0.0003)
    assert share_close(gimp.stored(image, layer)[..., 0], shade(90, 140), tolerance) > 0.99


def test_an_indexed_image(gimp):
    image = gimp.gray_indexed_image(90, 60)
    assert_plain(gimp, image, gimp.render(image, PLAIN), tolerance=5)


@pytest.mark.parametrize("precision", ["U8-GAMMA", "U16-GAMMA"])
def test_colors_are_right_under_another_profile(gimp, precision):
    image = gimp.image(8, 8, "RGB", "PRECISION-" + precision)
    gimp.swap_red_and_green_primaries(image)
    layer = gimp.render(image, "re=0 im=0 zoom=100 interior=#c8641480")
    assert gimp.pixel(layer, 3, 3) == pytest.approx([100, 200, 20, 128], abs=1)


def test_a_selection_sets_the_bounds_and_the_mask(gimp):
    image = gimp.image(200, 200)
    gimp(f"(gimp-image-select-ellipse {image} CHANNEL-OP-REPLACE 30 40 90 60)")
    layer = gimp.render(image, PLAIN)
    assert gimp.numbers(f"(gimp-drawable-offsets {layer})") == [30, 40]
    mask = gimp.number(f"(gimp-layer-get-mask {layer})")
    assert gimp.pixel(mask, 0, 0)[0] == 0 and gimp.pixel(mask, 45, 30)[0] == 255
    gimp(f"(gimp-layer-remove-mask {layer} MASK-DISCARD)")
    assert gimp.pixels(image, layer).shape == (60, 90, 4)
    assert_plain(gimp, image, layer)


def test_replacing_keeps_the_layers_place_and_looks(gimp):
    image = gimp.image(200, 200)
    add_layer(gimp, image, "bottom")
    gimp(f"(gimp-image-select-rectangle {image} CHANNEL-OP-REPLACE 30 40 90 60)")
    old = gimp.render(image, "layer-name=Sky")
    top = add_layer(gimp, image, "top")
    gimp(f"(gimp-image-select-rectangle {image} CHANNEL-OP-REPLACE 0 0 5 5)")
    gimp(f"(begin (gimp-layer-set-mode {old} LAYER-MODE-SCREEN) (gimp-layer-set-opacity {old} 50))")
    layer = gimp.render(image, PLAIN + " replace=true", old)
    assert gimp.layers(image)[:2] == [top, layer] and len(gimp.layers(image)) == 3
    assert gimp.text(f"(gimp-item-get-name {layer})") == "Sky"
    assert gimp.numbers(f"(gimp-drawable-offsets {layer})") == [30, 40]
    assert gimp(f"(= (car (gimp-layer-get-mode {layer})) LAYER-MODE-SCREEN)") == "#t"
    assert gimp.number(f"(gimp-layer-get-mask {layer})") > 0
    assert "iterations=60" in gimp.settings(image, layer)
    gimp(f"(gimp-layer-remove-mask {layer} MASK-DISCARD)")
    assert_plain(gimp, image, layer)


def test_a_gimp_gradient_with_alpha_travels_with_the_layer(gimp):
    gimp('(define passing (car (gimp-gradient-new "Passing")))')
    for side, opacity in ("left", 100), ("right", 0):
        color = f"'(255 0 0 {255 * opacity // 100})" if GIMP3 else f"'(255 0 0) {opacity}"
        gimp(f"(gimp-gradient-segment-set-{side}-color passing 0 {color})")
    image = gimp.image(90, 60)
    layer = gimp.render(image, f"{PLAIN} gradient=Passing")
    pixels = gimp.pixels(image, layer)
    assert share_close(pixels[..., 3], 255 * (1 - shade(90, 60)), 1) > 0.99

    path = gimp.folder / "kept.xcf"
    gimp(f'(begin (gimp-xcf-save 0 {image} {layer} "{path}" "name") (gimp-gradient-delete passing))')
    reopened = gimp.number(f'(gimp-xcf-load 0 "{path}" "name")')
    settings = gimp.settings(reopened, gimp.layers(reopened)[0])
    assert (gimp.pixels(reopened, gimp.render(reopened, settings)) == pixels).all()


def test_the_saved_sample_layer_opens_whole(gimp):
    image = gimp.number(f'(gimp-xcf-load 0 {quote(DATA / "format-1.xcf")} "name")')
    assert_plain(gimp, image, gimp.render(image, gimp.settings(image, gimp.layers(image)[0])))


@pytest.mark.parametrize("formula, name", [("newton", "Newton"), ("sierpinski", "Sierpinski"), ("tricorn", "Tricorn Julia set")])
def test_only_a_formula_with_a_c_has_julia_sets(gimp, formula, name):
    layer = gimp.render(gimp.image(8, 8), f"julia=true power=3 formula={formula}")
    assert gimp.text(f"(gimp-item-get-name {layer})") == name


def test_newton_with_two_roots_names_the_fix(gimp):
    assert "add power=3" not in gimp.told()
    image = gimp.image(8, 8)
    assert " power=2 " in gimp.settings(image, gimp.render(image, "formula=newton"))
    assert "add power=3" in gimp.told()


@pytest.mark.slow
def test_a_search_that_gives_up_says_so(gimp):
    gimp.render(gimp.image(16, 9), "re=0.25 im=0 zoom=1e14")
    assert gimp.told().count("limit gave up") == 1


def test_a_deep_location_keeps_every_digit(gimp):
    image = gimp.image(64, 36)
    scene = SCENES / "mandelbrot-1e330.vkf"
    settings = gimp.settings(image, gimp.render(image, f"load='{scene}'")).split()
    assert [line for line in scene.read_text().splitlines()[3:] if line not in settings] == []


@pytest.mark.parametrize("data", ["", "junk", "[vkfractal]\nformat=1\nre=0.25\n", "[vkfractal]\nformat=99\n"])
def test_a_damaged_parasite_gives_a_message(gimp, data):
    image = gimp.image(8, 8)
    layer = add_layer(gimp, image, "damaged")
    with pytest.raises(SchemeError, match="holds no vkfractal scene"):
        gimp.settings(image, layer)
    gimp(f'(gimp-item-attach-parasite {layer} (list "vkfractal-scene" 1 {quote(data + " ")}))')
    with pytest.raises(SchemeError, match="cannot be read"):
        gimp.settings(image, layer)


@pytest.mark.parametrize("call, message", [
    ('plug-in-vkfractal 1 {} {} "zoom=0"', "zoom=0: expected"),
    ('plug-in-vkfractal 1 {} {} "zooom=%s%n"', "zooom=%s%n: unknown key"),
    ('plug-in-vkfractal 1 {} {} "gradient=Nonesuch"', "no such gradient"),
    ('plug-in-vkfractal 1 {} {} "replace=true"', "ordinary layer"),
    ('plug-in-vkfractal 1 {} {} "device=77"', "device=77"),
    ('plug-in-vkfractal-view 1 {} {} 0 0 -1 0 ""', "zoom=-1"),
    ('plug-in-vkfractal-view 1 {} {} 0 0 1 -5 ""', "iterations=-5"),
    ('plug-in-vkfractal-new 1 0 {} ""', "size 0x"),
])
def test_bad_input_changes_nothing(gimp, call, message):
    image = gimp.image(8, 8)
    images = gimp("(gimp-image-list)")
    with pytest.raises(SchemeError, match=message):
        gimp(f"({call.format(image, one(-1))})")
    assert gimp.layers(image) == [] and gimp("(gimp-image-list)") == images


def test_repeat_with_nothing_saved_takes_the_defaults(gimp):
    image = gimp.image(30, 20)
    layer = gimp.number(f'(plug-in-vkfractal RUN-WITH-LAST-VALS {image} {one(-1)} "")')
    assert gimp.settings(image, layer) == gimp.settings(image, gimp.render(image))


def test_without_a_driver_the_message_says_what_to_install(gimp):
    image = gimp.image(8, 8)
    with gimp.plugin_environment({"VK_ICD_FILENAMES": "/nonexistent"}), pytest.raises(SchemeError, match="mesa-vulkan-drivers"):
        gimp.render(image)
    assert gimp.layers(image) == []


@pytest.mark.parametrize("fault, message", [("vkQueueSubmit 14 lost", "was lost"),
                                            ("vkAllocateMemory 5 device-memory", "out of memory")])
def test_a_device_that_fails_in_mid_render_leaves_no_half_layer(gimp, fault, message):
    image, layer = gimp.load(np.full((1500, 1000, 3), 77))
    images = gimp("(gimp-image-list)")
    for call in (f"plug-in-vkfractal 1 {image} {one(layer)} {quote(PLAIN + ' replace=true')}",
                 f"plug-in-vkfractal-new 1 1000 1500 {quote(PLAIN)}",
                 f'plug-in-vkfractal-lowpoly 1 {image} {one(layer)} "replace=true"'):
        with gimp.plugin_environment(with_fault(fault)), pytest.raises(SchemeError, match=message):
            gimp(f"({call})")
    assert gimp.layers(image) == [layer] and gimp("(gimp-image-list)") == images
    assert (gimp.pixels(image, layer)[..., :3] == 77).all()


def test_gimp_tells_of_a_device_that_was_left_out(gimp):
    image = gimp.image(300, 270)
    # On whichever device: either may be quick enough to take every tile.
    with gimp.plugin_environment(with_fault("vkQueueSubmit 2 lost")):
        assert_plain(gimp, image, gimp.render(image, PLAIN + " device=0,0"))
    assert re.search("vkfractal-Warning: .* is left out", gimp.told())


@pytest.mark.slow
def test_a_german_gimp(start_gimp, german):
    gimp = start_gimp(german)
    image = gimp.image(90, 60)
    layer = gimp.number(f"(plug-in-vkfractal-view 1 {image} {one(-1)} -0.5 0 1.6 60 {quote(PLAIN + ' offset=0,0')})")
    assert_plain(gimp, image, layer)
    assert " zoom=1.6 " in gimp.settings(image, layer)


MANUAL = (ROOT / "docs/scripting.md").read_text().split("## In GIMP 3")[GIMP3]


def test_the_examples_in_the_docs_run(gimp):
    examples = re.findall(r"```scheme\n(.*?)```", MANUAL, re.S)
    assert examples and not any("'" in example for example in examples)
    for example in examples:
        image = gimp.number(example.strip().replace('"fractal.png"', quote(gimp.folder / "fractal.png")))
        assert "zoom=" in gimp.settings(image, gimp.layers(image)[-1])
        assert gimp.pixels(image, gimp.layers(image)[0]).std() > 20
    assert (gimp.folder / "fractal.png").exists()


@pytest.mark.slow
@pytest.mark.parametrize("language, interpreter",
                         [("scheme", "plug-in-script-fu-eval"), ("python", "python-fu-eval")][:1 + GIMP3])
def test_the_first_example_runs_in_the_shell_line_under_it(gimp, tmp_path, language, interpreter):
    example = re.search(f"```{language}\n(.*?)```", MANUAL, re.S)[1]
    line = re.search("`(gimp-console .*?)`", MANUAL)[1].replace("...", example).replace("plug-in-script-fu-eval", interpreter)
    shutil.copytree(gimp.folder / "profile", tmp_path / "profile")
    shutil.copy(gimp.folder / "gimprc", tmp_path / "profile")
    env = {**gimp.environment, f"GIMP{VERSION[0]}_DIRECTORY": str(tmp_path / "profile")}
    env["GIMP_TESTING_PLUGINDIRS"] += f":{gimp_folder('gimplibdir')}/plug-ins/python-eval"
    result = subprocess.run(["sh", "-c", "exec " + line], cwd=tmp_path, env=env, capture_output=True, text=True, timeout=120)
    assert (tmp_path / "fractal.png").exists(), result.stderr
    assert Image.open(tmp_path / "fractal.png").size == (640, 360) and "vkfractal:fractal" not in result.stderr
