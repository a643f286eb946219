"""The dialog with a touchpad, on a screen of twice the density."""

import os
import sys
from pathlib import Path

import pytest

from desktop import Desktop
from expected import PLAIN

sys.path.insert(0, str(Path(__file__).parents[1] / "gimp"))

from test_dialog import Session  # noqa: E402


@pytest.fixture(scope="module")
def ui(start_gimp):
    desktop = Desktop("2200x1400")
    env = {"DISPLAY": desktop.display, "GDK_SCALE": "2", "GTK3_MODULES": os.environ["VKF_GESTURES"]}
    yield Session(start_gimp(env, gui=True), desktop)
    desktop.close()


def test_the_preview_has_every_pixel_of_the_screen_and_follows_the_touchpad(ui):
    ui.open(ui.gimp.image(800, 450), PLAIN)
    assert ui.width > 1000
    ui.wait_for_plain()
    ui.do("key", "F7")
    assert ui.view() == pytest.approx([-0.5, 0, 1.6 * 2 ** 0.25], abs=0.01)
    ui.do("key", "F8")
    assert ui.view() == pytest.approx([-0.5, 0, 4.8 * 2 ** 0.25], abs=0.01)
    ui.cancel()
