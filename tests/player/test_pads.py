from terzetto.core import Button
from terzetto.player.pads import PadLatch


def test_a_held_button_is_seen_until_it_is_released():
    pad = PadLatch()
    pad.press(Button.A)
    pad.press(Button.UP)
    assert [pad.read(), pad.read()] == [Button.A | Button.UP] * 2

    pad.release(Button.A)
    assert pad.read() == Button.UP


def test_the_newer_of_two_opposite_directions_wins_while_it_is_held():
    pad = PadLatch()
    pad.press(Button.LEFT)
    pad.press(Button.RIGHT)
    assert pad.read() == Button.RIGHT

    pad.release(Button.RIGHT)
    assert pad.read() == Button.LEFT


def test_a_release_after_everything_was_let_go_is_harmless():
    pad = PadLatch()
    pad.press(Button.B)
    pad.read()
    pad.release_all()
    pad.release(Button.B)
    assert pad.read() == Button.NONE
