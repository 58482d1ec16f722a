"""Keys and the mouse as an X server delivers them, in the Qt window and in the kiosk."""

import re
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.app import running_app
from tests.support.demo import locate_ship
from tests.support.displays import xvfb

WATCHED = (sys.executable, Path(__file__).with_name("watched_app.py"))
WINDOWS = {"qt": "--fullscreen", "kiosk": "--kiosk"}
Z_PLACE, Q_PLACE, CTRL = 52, 24, 37  # X11 key codes


@pytest.fixture
def screen():
    """Its own, as its keyboard is changed."""
    from terzetto.console import compiler

    compiler.prepare(lambda done, total: None)
    with xvfb() as display:
        yield display


@contextmanager
def playing(home, screen, window, settings="", *arguments, **variables):
    (home / "data").mkdir()
    (home / "data" / "settings.yaml").write_text(settings)
    flags = ("--demo", WINDOWS[window], *arguments)
    with running_app(home, screen.environment, *flags, program=WATCHED, **variables) as app:
        app.wait_until(lambda: locate_ship(screen.screenshot()), "the picture")
        yield app


def sees(app, text):
    return app.wait_until(lambda: text in app.log.rpartition("chain:")[2], text)


@pytest.mark.parametrize("window", WINDOWS)
def test_buttons_and_hotkeys_work_on_a_russian_keyboard(screen, tmp_path, window):
    screen.run("setxkbmap", "ru")
    with playing(tmp_path, screen, window) as app:
        screen.xdotool("keydown", Z_PLACE)
        assert sees(app, "Button.A:")
        screen.xdotool("keyup", Z_PLACE)
        assert sees(app, "Button.NONE")
        screen.xdotool("keydown", CTRL, "key", Q_PLACE, "keyup", CTRL)
        assert app.finish() == 0


@pytest.mark.parametrize("window", WINDOWS)
def test_the_gun_hits_the_pixel_under_the_mouse_on_a_dense_screen(screen, tmp_path, window):
    settings, flags = "ports: {port1: light-gun}", ("--aspect", "2:1", "--crop", "16,12")
    with playing(tmp_path, screen, window, settings, *flags, QT_SCALE_FACTOR="2") as app:
        app.wait_until(lambda: screen.screenshot()[:, 640].any(axis=1).argmax() == 160, "the bars")
        screen.xdotool("mousemove", 322, 642, "mousedown", 1)
        assert sees(app, "LightGun(aim=(88, 174), trigger=True")
        screen.xdotool("mousemove", 330, 642)
        assert sees(app, "LightGun(aim=(90, 174), trigger=True")  # the first click moves the focus
        screen.xdotool("mouseup", 1, "mousemove", 322, 100, "mousedown", 1)
        assert sees(app, "LightGun(aim=None, trigger=True")


@pytest.mark.parametrize("window", WINDOWS)
def test_the_mouse_travels_further_than_the_screen_is_wide(screen, tmp_path, window):
    with playing(tmp_path, screen, window, "ports: {port1: mouse}") as app:

        def travelled():
            return sum(map(int, re.findall(r"dx=(-?\d+)", app.log)))

        def is_taken():
            screen.xdotool("click", 1, "mousemove_relative", 8, 0)
            return travelled() and "left=True" in app.log

        app.wait_until(is_taken, "the mouse to be taken")
        for _ in range(12):
            before = travelled()
            screen.xdotool("mousemove_relative", 200, 0)
            app.wait_until(lambda goal=before + 49: travelled() >= goal, "the move")
        assert min(map(int, re.findall(r"dx=(-?\d+)", app.log))) >= 0
