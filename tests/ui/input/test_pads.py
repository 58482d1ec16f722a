"""A pad's hotkeys in the real window. tests/session has the rest of the quick menu."""

from terzetto.ui.message_boxes import AboutBox
from tests.support.menus import choose


def test_a_pad_quits_from_the_quick_menu(playing, pad, qtbot, wait):
    pad.tap("Pad Guide")
    wait(lambda: playing.session.input.view)
    with qtbot.waitSignal(playing.closed, timeout=60_000):
        pad.tap("Pad Up", "Pad South")


def test_a_modal_dialog_blocks_a_pads_hotkeys(playing):
    assert playing.takes_hotkeys
    choose(playing, "Help", "About")
    assert not playing.takes_hotkeys
    playing.findChild(AboutBox).reject()
    assert playing.takes_hotkeys
