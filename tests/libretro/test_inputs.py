import pytest

from terzetto.core import Button, FlightStick, LightGun, Mouse
from terzetto.libretro.abi import Device
from terzetto.libretro.child.native import input_reader
from terzetto.libretro.inputs import input_table


def asker(*controllers):
    table = memoryview(input_table(controllers, 320, 240))
    ask = input_reader(table)
    ask.table = table  # it holds only the address
    return ask


def test_a_pad_answers_button_by_button_and_as_a_mask():
    ask = asker(Button.A | Button.P | Button.R)

    assert [n for n in range(16) if ask(0, Device.JOYPAD, 0, n)] == [1, 3, 11]
    assert ask(0, Device.JOYPAD, 0, 256) == 1 << 1 | 1 << 3 | 1 << 11
    assert ask(1, Device.JOYPAD, 0, 256) == 0


def test_a_stick_is_a_pad_with_axes():
    ask = asker(FlightStick(x=0, y=1023, throttle=768, fire=True, buttons=Button.B))

    axes = [ask(0, Device.ANALOG, index, axis) for index, axis in ((0, 0), (0, 1), (1, 1))]
    assert axes == [-32768, 32704, 16384]
    assert ask(0, 0x101, 0, 256) == 1 << 0 | 1 << 13


def test_a_mouse_moves_and_clicks():
    ask = asker(Button.NONE, Mouse(dx=-3, dy=10**6, middle=True))

    assert [ask(1, Device.MOUSE, 0, n) for n in (0, 1, 2, 3, 6)] == [-3, 32767, 0, 0, 1]


@pytest.mark.parametrize("aim", [(0, 0), (160, 120), (319, 239)])
def test_a_gun_aims_at_the_pixel_that_was_meant(aim):
    ask = asker(LightGun(aim, trigger=True))

    x, y, off_screen, reload, trigger = (ask(0, Device.LIGHTGUN, 0, n) for n in (13, 14, 15, 16, 2))
    assert ((x + 0x8000) * 320 >> 16, (y + 0x8000) * 240 >> 16) == aim
    assert (off_screen, reload, trigger) == (0, 0, 1)


def test_a_shot_off_the_screen_reloads():
    ask = asker(LightGun(None, trigger=True))

    assert [ask(0, Device.LIGHTGUN, 0, n) for n in (13, 15, 16)] == [-0x8000, 1, 1]


def test_questions_about_what_does_not_exist_get_zero():
    ask = asker(*[~Button.NONE] * 8)

    assert [ask(8, 1, 0, 0), ask(0, 0, 0, 0), ask(0, 3, 0, 300), ask(0, 9, 0, 0)] == [0] * 4
