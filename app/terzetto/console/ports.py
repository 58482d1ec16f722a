"""What each controller sends down the player bus, first bit first. A set bit is a press."""

import math
from collections.abc import Sequence

from terzetto.console.machine import PLAYER_BUS_SIZE
from terzetto.core.controllers import (
    MOST_CONTROLLERS,
    Button,
    Controller,
    FlightStick,
    LightGun,
    Mouse,
)

PAD_ID, PAD_BUTTONS = 0x8000, 0x1FFC
STICK_ID, MOUSE_ID, GUN_ID = b"\x01\x7b\x08", b"\x49", b"\x4d"
FOUR_WAY_HAT = 0b10
_STICK_BUTTONS = "A B C UP DOWN RIGHT LEFT P X L R".split()  # noqa: SIM905

# A gun counts at 20 MHz from the top of the field until it sees light. Keyed by is_pal, as the SDK
# decodes it: counts across the picture, tenths of a count a line, counts before the picture, width.
_GUN_TIMING = {False: (1030, 12707, 12835, 320), True: (1051, 12796, 58995, 388)}
LINES_LIT = 0x1F


def _pack(*fields: tuple[int, int]) -> bytes:
    """Join (value, width) pairs."""
    packed = length = 0
    for value, width in fields:
        packed, length = packed << width | (value & ((1 << width) - 1)), length + width
    return packed.to_bytes(length // 8)


def _ten_bits(value: int, lowest: int) -> tuple[int, int]:
    return min(max(value, lowest), lowest + 1023), 10


def _stick(stick: FlightStick) -> bytes:
    axes = [_ten_bits(axis, 0) for axis in (stick.x, stick.y, stick.throttle)]
    buttons = [(Button[name] in stick.buttons, 1) for name in _STICK_BUTTONS]
    return STICK_ID + _pack(*axes, (FOUR_WAY_HAT, 2), (stick.fire, 1), *buttons, (0, 4))


def _mouse(mouse: Mouse) -> bytes:
    buttons = (mouse.left, 1), (mouse.middle, 1), (mouse.right, 1), (0, 1)
    return MOUSE_ID + _pack(*buttons, _ten_bits(mouse.dy, -512), _ten_bits(mouse.dx, -512))


def _gun(gun: LightGun, is_pal: bool) -> bytes:
    count = lit = 0
    if gun.aim:
        (x, y), (across, line, before, width) = gun.aim, _GUN_TIMING[is_pal]
        count, lit = math.ceil(y * line / 10 + x * across / width) + before, LINES_LIT
    return GUN_ID + _pack((gun.trigger, 1), (0, 3), (gun.option, 1), (0, 2), (count, 20), (lit, 5))


def report(controller: Controller, is_pal: bool) -> bytes:
    """
    >>> report(Button.A | Button.UP, is_pal=False).hex(" ")
    '89 00'
    """
    if isinstance(controller, int):
        return (PAD_ID | (int(controller) & PAD_BUTTONS)).to_bytes(2)
    if isinstance(controller, FlightStick):
        return _stick(controller)
    return _mouse(controller) if isinstance(controller, Mouse) else _gun(controller, is_pal)


def chain_report(controllers: Sequence[Controller], is_pal: bool) -> bytes:
    if len(controllers) > MOST_CONTROLLERS:
        raise ValueError(f"a chain holds {MOST_CONTROLLERS} controllers, not {len(controllers)}")
    return b"".join([report(c, is_pal) for c in controllers]).ljust(PLAYER_BUS_SIZE, b"\xff")
