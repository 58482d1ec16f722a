import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent

from terzetto.controls.defaults import COMMANDS
from terzetto.controls.inputs import parse_chords
from terzetto.core import Button
from terzetto.ui.input.hotkeys import menu_items
from terzetto.ui.input.keys import SCAN_CODE_OFFSET

PRESS, RELEASE = QEvent.Type.KeyPress, QEvent.Type.KeyRelease
Key, Modifier = Qt.Key, Qt.KeyboardModifier
Z_PLACE, M_PLACE = 44 + SCAN_CODE_OFFSET, 50 + SCAN_CODE_OFFSET


def key(kind, code, modifiers=Modifier.NoModifier, place=0, repeat=False):
    return QKeyEvent(kind, code, modifiers, place, 0, 0, "", repeat)


@pytest.fixture
def held_after(playing, qapp):
    switchboard = playing.playback.switchboard
    playing.menus.pause.trigger()

    def send(*events):
        for event in events:
            qapp.sendEvent(playing, event)
        switchboard.forget_taps()
        return switchboard.read()[0]

    return send


def test_a_repeating_key_is_one_long_press(held_after):
    repeat = [key(kind, Key.Key_Z, repeat=True) for kind in (RELEASE, PRESS, RELEASE)]
    assert held_after(key(PRESS, Key.Key_Z), *repeat) == Button.A
    assert held_after(key(RELEASE, Key.Key_Z, Modifier.AltModifier)) == Button.NONE


def test_buttons_and_hotkeys_work_on_a_russian_layout(held_after, playing, wait):
    assert held_after(key(PRESS, ord("Я"), place=Z_PLACE)) == Button.A
    assert held_after(key(RELEASE, Key.Key_Y, place=Z_PLACE)) == Button.NONE
    held_after(
        key(PRESS, ord("\N{CYRILLIC CAPITAL LETTER SOFT SIGN}"), Modifier.ControlModifier, M_PLACE)
    )
    wait(lambda: playing.preferences.current.sound.muted)


@pytest.mark.parametrize("loss", [QEvent.Type.FocusOut, QEvent.Type.WindowDeactivate])
def test_keys_are_released_when_focus_is_lost(held_after, loss):
    assert held_after(key(PRESS, Key.Key_Left), QFocusEvent(loss)) == Button.NONE


def test_keys_reach_the_game_and_an_opening_menu_releases_them(playing, cores, qtbot, wait):
    qtbot.keyPress(playing, Key.Key_Z)
    wait(lambda: cores[0].pads_seen[-1] == Button.A)
    playing.menus.all[0].aboutToShow.emit()
    wait(lambda: cores[0].pads_seen[-1] == Button.NONE)


@pytest.mark.parametrize(
    ("code", "state"), [(Key.Key_Tab, "fast_forward"), (Key.Key_R, "rewinding")]
)
def test_a_held_command_lasts_as_long_as_its_key(playing, qtbot, wait, code, state):
    transport = playing.playback.deck.transport
    qtbot.keyPress(playing.view, code)
    wait(lambda: getattr(transport, state))
    qtbot.keyRelease(playing.view, code)
    wait(lambda: not getattr(transport, state))


def test_every_command_of_the_menus_can_have_a_hotkey(start_window):
    window = start_window()
    items = list(menu_items(window.menuBar()))
    assert [titles for titles, action in items if not action.objectName()] == []
    names = {action.objectName() for _, action in items}
    assert len(names) == len({action for _, action in items})
    assert names | set(COMMANDS) == set(window.input.hotkeys.titles)


def test_no_two_commands_want_the_same_key(start_window):
    window = start_window()
    chords = window.playback.switchboard.bindings.chords
    for name, keys in window.input.hotkeys.defaults.items():
        assert parse_chords(keys) == chords["hotkeys", name], name


def test_a_misspelled_command_in_the_file_is_named(start_window, folders, caplog):
    folders.config.mkdir()
    folders.settings_file.write_text("bindings:\n  hotkeys:\n    sav-state: F3\n")
    start_window()
    assert "There is no command called 'sav-state'" in caplog.text
