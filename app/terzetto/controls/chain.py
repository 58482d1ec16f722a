"""Which player controls each port, and which ports are in the console's daisy chain."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from terzetto.controls.settings import Device

POINTING = (Device.MOUSE, Device.LIGHT_GUN)


class Seat(NamedTuple):
    port: int  # from 0
    device: Device
    player: int | None  # from 0; None is the computer's mouse


def seats(devices: Sequence[Device]) -> list[Seat]:
    """The mouse takes the first mouse or gun, and the players take the other ports in order.

    >>> [seat.player for seat in seats([Device.LIGHT_GUN, Device.NONE, Device.LIGHT_GUN])]
    [None, 0]
    """
    pointed = next((port for port, device in enumerate(devices) if device in POINTING), None)
    players = iter(range(len(devices)))
    return [
        Seat(port, device, None if port == pointed else next(players))
        for port, device in enumerate(devices)
        if device is not Device.NONE
    ]


def plugged_in(all_seats: Sequence[Seat], present: Container[int]) -> list[Seat]:
    """The ports to connect: those in use, and earlier ones of their kind, to keep the numbering.

    >>> [seat.port for seat in plugged_in(seats([Device.PAD] * 8), present={0, 2})]
    [0, 1, 2]
    """
    worked = [seat for seat in all_seats if seat.player is None or seat.player in present]
    return [
        seat
        for seat in all_seats
        if any(other.device is seat.device and other.port >= seat.port for other in worked)
    ]
