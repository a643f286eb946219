"""GIMP 3's own conventions: several selected drawables, and layers with filters."""

import numpy as np
import pytest

from expected import PLAIN
from gimp_process import SchemeError, quote


@pytest.fixture(scope="module")
def gimp(start_gimp):
    return start_gimp()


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


def test_low_poly_sees_a_layer_through_its_filters(gimp):
    image, layer = gimp.load(np.full((30, 40, 3), 55))
    gimp(f'(gimp-drawable-append-new-filter {layer} "gegl:invert-gamma" "Invert" LAYER-MODE-REPLACE 1.0)')
    gimp.render(image, "iterations=1")
    gimp(f"(gimp-item-set-tattoo {layer} 99)")
    images = gimp("(gimp-image-list)")
    result = gimp.lowpoly(image, layer, "points=4")
    assert gimp("(gimp-image-list)") == images and gimp.pixel(result, 9, 9) == [200, 200, 200, 255]
