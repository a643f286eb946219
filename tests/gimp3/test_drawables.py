"""GIMP 3's own conventions: several selected drawables, and layers with filters."""

import numpy as np
import pytest

from expected import PLAIN
from gimp_process import SchemeError, quote


@pytest.fixture
def stack(gimp):
    """An image with a red layer, a green one in a group above that, and a blue one on top."""
    image = gimp.image(40, 30)
    red, green, blue = (gimp.render(image, f"re=0 im=0 zoom=100 interior={color}") for color in ("#ff0000", "#00ff00", "#0000ff"))
    group = gimp.number(f"(gimp-layer-group-new {image})")
    gimp(f"(begin (gimp-image-insert-layer {image} {group} 0 1) (gimp-image-reorder-item {image} {green} {group} 0))")
    return image, red, green, blue, group


def call(gimp, name, image, drawables, settings):
    listed = " ".join(map(str, drawables))
    return gimp.number(f"(plug-in-{name} #:image {image} #:drawables #({listed}) #:settings {quote(settings)})")


def test_a_fractal_goes_above_the_topmost(gimp, stack):
    image, red, green, blue, group = stack
    layer = call(gimp, "vkfractal", image, [red, green], PLAIN)
    assert gimp.array(f"(gimp-item-get-children {group})") == [layer, green]
    with pytest.raises(SchemeError, match="one layer, not of 2"):
        call(gimp, "vkfractal", image, [red, green], "replace=true")
    assert gimp.layers(image) == [blue, group, red]


def test_low_poly_makes_a_layer_for_each_and_selects_them(gimp, stack):
    image, red, green, blue, group = stack
    call(gimp, "vkfractal-lowpoly", image, [red, group], "points=4")
    _, over_group, _, over_red, _ = gimp.layers(image)
    assert [gimp.pixel(layer, 9, 9) for layer in (over_group, over_red)] == [[0, 255, 0, 255], [255, 0, 0, 255]]
    assert sorted(gimp.array(f"(gimp-image-get-selected-layers {image})")) == sorted([over_group, over_red])


def test_one_locked_layer_stops_all(gimp, stack):
    image, red, green, blue, group = stack
    gimp(f"(gimp-item-set-lock-content {red} TRUE)")
    with pytest.raises(SchemeError, match="locked"):
        call(gimp, "vkfractal-lowpoly", image, [blue, red], "points=4 replace=true")
    assert gimp.layers(image) == [blue, group, red]


def test_a_replaced_layer_keeps_its_filters(gimp):
    image = gimp.image(40, 30)
    layer = gimp.render(image, "re=0 im=0 zoom=100 interior=#ff0000")
    gimp(f"""(begin (gimp-image-select-rectangle {image} CHANNEL-OP-REPLACE 0 0 20 30)
               (gimp-drawable-append-new-filter {layer} "gegl:invert-gamma" "Invert" LAYER-MODE-REPLACE 1.0)
               (gimp-selection-none {image}))""")
    before = gimp.pixels(image, gimp.number(f'(gimp-layer-new-from-visible {image} {image} "before")'))
    layer = gimp.render(image, "re=0 im=0 zoom=100 interior=#ff0000 replace=true", layer)
    after = gimp.pixels(image, gimp.number(f'(gimp-layer-new-from-visible {image} {image} "after")'))
    assert gimp.layers(image) == [layer] and list(before[9, 9]) == [0, 255, 255, 255] and (after == before).all()
    assert gimp.pixel(layer, 9, 9) == [255, 0, 0, 255]


@pytest.mark.parametrize("kind", ["link", "vector"])
def test_a_layer_that_gimp_draws_is_never_replaced(gimp, kind):
    if gimp(f"(defined? 'gimp-{kind}-layer-new)") != "#t":
        pytest.skip("since GIMP 3.2")
    image, ground = gimp.load(np.full((30, 40, 3), 55))
    path = gimp.number(f'(gimp-path-new {image} "Path")')
    gimp(f"""(begin (gimp-image-insert-path {image} {path} 0 0)
               (gimp-path-bezier-stroke-new-ellipse {path} 20 15 10 10 0))""")
    made_of = quote(gimp.folder / "loaded.png") if kind == "link" else path
    layer = gimp.number(f"(gimp-{kind}-layer-new {image} {made_of})")
    gimp(f"(gimp-image-insert-layer {image} {layer} 0 0)")
    for name in "vkfractal", "vkfractal-lowpoly":
        with pytest.raises(SchemeError, match="ordinary layer"):
            call(gimp, name, image, [layer], "replace=true")
    assert gimp.layers(image) == [layer, ground]


def test_low_poly_sees_a_layer_through_its_filters(gimp):
    image, layer = gimp.load(np.full((30, 40, 3), 55))
    gimp(f'(gimp-drawable-append-new-filter {layer} "gegl:invert-gamma" "Invert" LAYER-MODE-REPLACE 1.0)')
    gimp.render(image, "iterations=1")
    gimp(f"(gimp-item-set-tattoo {layer} 99)")
    images = gimp("(gimp-image-list)")
    result = gimp.lowpoly(image, layer, "points=4")
    assert gimp("(gimp-image-list)") == images and gimp.pixel(result, 9, 9) == [200, 200, 200, 255]
