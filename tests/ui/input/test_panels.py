import pytest
from PySide6.QtCore import Qt

from terzetto.controls.bindings import Target
from terzetto.controls.settings import Control
from terzetto.core import Button, LightGun
from terzetto.schema import Page
from terzetto.ui.input import sound_device
from terzetto.ui.input.controller_panel import ControllerPanel
from terzetto.ui.input.hotkey_panel import KEY, PAD, HotkeyPanel
from terzetto.ui.input.pad_order import PadOrder
from terzetto.ui.input.port_panel import PortPanel
from tests.support.joysticks import VirtualJoystick
from tests.support.settings import read_settings

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


@pytest.fixture
def dialog(playing, wait):
    opened = playing.dialogs.open_settings(page=Page.CONTROLS)
    wait(opened.isActiveWindow)
    return opened


def test_a_click_on_the_picture_rebinds_that_button(dialog, playing, cores, folders, qtbot, wait):
    panel = dialog.findChild(ControllerPanel)
    buttons = panel.picture.buttons
    wait(lambda: panel.picture.centre_of(Control.B).x() > buttons[Control.L].width())
    qtbot.mouseClick(panel.picture, LEFT, pos=panel.picture.centre_of(Control.B).toPoint())
    qtbot.keyClick(buttons[Control.B], Key.Key_Z)

    assert panel.hint.text() == "Z was taken from Player 1's A."
    assert buttons[Control.A].text() == "A\nPad West"
    wait(lambda: playing.session.playback.is_paused)
    playing.activateWindow()
    wait(lambda: playing.session.playback.is_playing)  # until then, held keys may be released
    qtbot.keyPress(playing, Key.Key_Z)
    wait(lambda: Button.B in cores[0].pads_seen)
    wait(lambda: read_settings(folders.settings_file)[0].bindings.player1 == {"b": "Z, Pad South"})

    dialog.reset_page.click()
    assert buttons[Control.A].text() == "A\nZ, Pad West"


def test_escape_cancels_and_delete_clears(dialog, qtbot):
    button = dialog.findChild(ControllerPanel).picture.buttons[Control.C]
    qtbot.keyClick(button, Key.Key_Return)
    assert button.text() == "C\npress…"
    qtbot.keyClick(button, Key.Key_Escape)
    assert dialog.isVisible() and button.text() == "C\nC, Pad East"
    qtbot.keyClick(button, Key.Key_Delete)
    assert button.text() == "C\nnot set"


def test_a_pad_button_is_bound_and_then_lights_its_part(dialog, pad, cores, wait):
    panel = dialog.findChild(ControllerPanel)
    panel.picture.buttons[Control.L].click()
    pad.tap("Pad North")
    wait(lambda: panel.picture.buttons[Control.L].text() == "L\nA, Pad North")
    pad.hold("Pad North", "Pad Down")
    wait(lambda: Control.DOWN in panel.picture.lit)
    dialog.close()
    wait(lambda: cores[0].pads_seen[-1] == Button.L | Button.DOWN)


def test_any_command_takes_a_key_and_a_pads_chord(dialog, playing, pad, qtbot, wait):
    panel = dialog.findChild(HotkeyPanel)
    row = panel.rows[Target("hotkeys", "overlay-frame-rate")]
    qtbot.keyClicks(panel.search, "frame rate")
    assert [each for each in panel.rows.values() if not each.isHidden()] == [row]
    panel.table.setCurrentItem(row)
    panel.change.click()
    qtbot.keyClick(panel.table, Key.Key_G, Qt.KeyboardModifier.ControlModifier)
    panel.change.click()
    pad.hold("Pad L3", "Pad R3")
    pad.release("Pad L3", "Pad R3")
    wait(lambda: (row.text(KEY), row.text(PAD)) == ("Ctrl+G", "Pad L3+Pad R3"))
    assert playing.command_actions["overlay-frame-rate"].shortcut().toString() == "Ctrl+G"

    pad.hold("Pad R3", "Pad L3")
    wait(lambda: playing.session.settings.current.overlay.frame_rate)


def test_a_port_takes_a_gun_that_the_mouse_aims(dialog, playing, cores, qtbot, wait):
    panel = dialog.findChild(PortPanel)
    qtbot.keyClicks(panel.choices[1], "L")
    assert [each.text() for each in panel.users[:3]] == [
        "Player 1: keys",
        "Your mouse",
        "Player 2: no pad yet",
    ]
    dialog.close()
    window = playing.view.input_window
    wait(lambda: window.cursor().shape() == Qt.CursorShape.CrossCursor)
    centre = playing.view.rect().center()
    wait(playing.session.video.thread.layout)
    qtbot.mousePress(window, LEFT, pos=centre)
    wait(lambda: [Button.NONE, LightGun((159, 119), trigger=True)] in cores[0].chains_seen)


def test_a_joystick_is_bound_and_the_pads_button_stays(dialog, playing, wait):
    button = dialog.findChild(ControllerPanel).picture.buttons[Control.A]
    joystick = VirtualJoystick(playing.session.input.router).join()
    wait(lambda: button.text() == "A\nZ, Pad West, Button 1")
    button.click()
    joystick.tap(11)
    wait(lambda: button.text() == "A\nZ, Pad West, Button 11")


def test_a_modifier_alone_is_bound_by_its_side(dialog, qtbot):
    panel = dialog.findChild(HotkeyPanel)
    row = panel.rows[Target("hotkeys", "fast-forward")]
    panel.table.setCurrentItem(row)
    panel.change.click()
    qtbot.keyClick(panel.table, Key.Key_Shift)
    assert row.text(KEY) == "Left Shift"


def test_a_pad_is_given_to_another_player(dialog, pad, qtbot, wait):
    panel = dialog.findChild(PortPanel)
    pads = dialog.findChild(PadOrder)
    wait(pads.players[0].isVisible)
    qtbot.keyClick(pads.players[0], Key.Key_Down)
    wait(lambda: panel.users[1].text() == "Player 2: pad")
    assert panel.users[0].text() == "Player 1: keys"


def test_a_sound_device_is_chosen_from_those_plugged_in(playing, monkeypatch, qtbot, wait):
    monkeypatch.setattr(sound_device, "output_names", lambda: ["Headphones", "Television"])
    dialog = playing.dialogs.open_settings(page=Page.PLAYING)
    choice = dialog.findChild(sound_device.SoundDeviceChoice)
    wait(lambda: choice.count() == 3)
    qtbot.keyClicks(choice, "T")
    assert playing.session.playback.emulator.sound.device_name == "Television"
