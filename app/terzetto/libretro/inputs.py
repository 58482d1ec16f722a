"""Our controllers as a table of everything that a core can ask about its input."""

from array import array
from collections.abc import Sequence

from terzetto.core import Button, Controller, FlightStick, LightGun, Mouse
from terzetto.core.controllers import MOST_CONTROLLERS
from terzetto.libretro.abi import Device

DEVICE_WORDS = 32
PORT_WORDS = 8 * DEVICE_WORDS  # a port's first word, under Device.NONE, tells what is plugged in
TABLE_WORDS = MOST_CONTROLLERS * PORT_WORDS

# The 3DO's A, B and C lie under the RetroPad's Y, B and A, as 3DO cores expect.
PAD_IDS = {
    Button.B: 0, Button.A: 1, Button.X: 2, Button.P: 3, Button.UP: 4, Button.DOWN: 5,
    Button.LEFT: 6, Button.RIGHT: 7, Button.C: 8, Button.L: 10, Button.R: 11,
}  # fmt: skip
PAD_R2, PAD_ALL, PAD_ALL_ID = 13, 16, 256
LEFT_X, LEFT_Y, RIGHT_X, RIGHT_Y = range(4)
MOUSE_X, MOUSE_Y, MOUSE_LEFT, MOUSE_RIGHT, MOUSE_MIDDLE = 0, 1, 2, 3, 6
GUN_TRIGGER, GUN_SELECT, GUN_X, GUN_Y, GUN_OFF_SCREEN, GUN_RELOAD = 2, 7, 13, 14, 15, 16
FULL_SCALE, OUT_OF_BOUNDS = 0x7FFF, -0x8000
STICK_CENTRE = 512

Answers = dict[int, dict[int, int]]  # by device, then by word


def input_table(controllers: Sequence[Controller], width: int, height: int) -> "array[int]":
    """The table that answers a core's input queries. The picture's size scales a gun's aim."""
    if len(controllers) > MOST_CONTROLLERS:
        raise ValueError(f"there are {MOST_CONTROLLERS} ports, not {len(controllers)}")
    table = array("h", bytes(2 * TABLE_WORDS))
    for port, controller in enumerate(controllers):
        answers = _answers(controller, width, height)
        table[port * PORT_WORDS] = max(answers)
        for device, words in answers.items():
            for word, value in words.items():
                at = port * PORT_WORDS + device * DEVICE_WORDS + word
                table[at] = min(max(value, OUT_OF_BOUNDS), FULL_SCALE)
    return table


def _answers(controller: Controller, width: int, height: int) -> Answers:
    if isinstance(controller, FlightStick):
        axes = {LEFT_X: controller.x, LEFT_Y: controller.y, RIGHT_Y: controller.throttle}
        return {
            Device.JOYPAD: _pad(controller.buttons, controller.fire),
            Device.ANALOG: {axis: (at - STICK_CENTRE) * 64 for axis, at in axes.items()},
        }
    if isinstance(controller, Mouse):
        return {Device.MOUSE: _mouse(controller)}
    if isinstance(controller, LightGun):
        return {Device.LIGHTGUN: _gun(controller, width, height)}
    return {Device.JOYPAD: _pad(controller)}


def _pad(buttons: Button, fire: bool = False) -> dict[int, int]:
    held = [PAD_IDS[button] for button in Button(buttons)] + [PAD_R2] * fire
    return dict.fromkeys(held, 1) | {PAD_ALL: sum(1 << bit for bit in held)}


def _mouse(mouse: Mouse) -> dict[int, int]:
    buttons = {MOUSE_LEFT: mouse.left, MOUSE_RIGHT: mouse.right, MOUSE_MIDDLE: mouse.middle}
    return {MOUSE_X: mouse.dx, MOUSE_Y: mouse.dy, **buttons}


def _gun(gun: LightGun, width: int, height: int) -> dict[int, int]:
    buttons = {GUN_TRIGGER: gun.trigger, GUN_SELECT: gun.option}
    if gun.aim is None:
        nowhere = {GUN_X: OUT_OF_BOUNDS, GUN_Y: OUT_OF_BOUNDS, GUN_OFF_SCREEN: 1}
        return {**buttons, **nowhere, GUN_RELOAD: gun.trigger}
    return {**buttons, GUN_X: _across(gun.aim[0], width), GUN_Y: _across(gun.aim[1], height)}


def _across(pixel: int, size: int) -> int:
    """The middle of a pixel, on a scale from -FULL_SCALE to FULL_SCALE."""
    return round(((2 * pixel + 1) / size - 1) * FULL_SCALE)
