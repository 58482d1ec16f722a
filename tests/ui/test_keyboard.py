import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent

from terzetto.core import Button
from terzetto.player.pads import PadLatch
from terzetto.ui.keyboard import KeyboardPad

PRESS, RELEASE = QEvent.Type.KeyPress, QEvent.Type.KeyRelease
Key, Modifier = Qt.Key, Qt.KeyboardModifier


@pytest.fixture
def held_after(qapp):
    pad, window = PadLatch(), QObject()
    window.installEventFilter(KeyboardPad(pad, window))

    def send(*events):
        for event in events:
            qapp.sendEvent(window, event)
        pad.forget_taps()
        return pad.read()

    return send


def key(kind, code, modifiers=Modifier.NoModifier, repeat=False):
    return QKeyEvent(kind, code, modifiers, "", repeat)


def test_each_button_has_its_key(held_after):
    names = ["Up", "Down", "Left", "Right", "Z", "X", "C", "A", "S", "Return", "Backspace"]
    buttons = []
    for name in names:
        buttons.append(held_after(key(PRESS, Key[f"Key_{name}"])).name)
        assert held_after(key(RELEASE, Key[f"Key_{name}"])) == Button.NONE
    assert buttons == ["UP", "DOWN", "LEFT", "RIGHT", "A", "B", "C", "L", "R", "P", "X"]


def test_a_repeating_key_is_one_long_press(held_after):
    repeat = [key(RELEASE, Key.Key_Z, repeat=True), key(PRESS, Key.Key_Z, repeat=True)]
    assert held_after(key(PRESS, Key.Key_Z), *repeat, repeat[0]) == Button.A
    assert held_after(key(RELEASE, Key.Key_Z)) == Button.NONE


def test_a_shortcut_is_not_a_button_but_a_release_always_counts(held_after):
    assert held_after(key(PRESS, Key.Key_C, Modifier.ControlModifier)) == Button.NONE
    release = key(RELEASE, Key.Key_C, Modifier.AltModifier)
    assert held_after(key(PRESS, Key.Key_C), release) == Button.NONE


@pytest.mark.parametrize("loss", [QEvent.Type.FocusOut, QEvent.Type.WindowDeactivate])
def test_keys_are_released_when_focus_is_lost(held_after, loss):
    assert held_after(key(PRESS, Key.Key_Left), QFocusEvent(loss)) == Button.NONE


def test_keys_reach_the_game_and_an_opening_menu_releases_them(playing, cores, qtbot, wait):
    qtbot.keyPress(playing, Key.Key_Z)
    wait(lambda: cores[0].pads_seen[-1] == Button.A)
    playing.menus.all[0].aboutToShow.emit()
    wait(lambda: cores[0].pads_seen[-1] == Button.NONE)
