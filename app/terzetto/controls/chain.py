"""Which player controls each port, and which ports are in the console's daisy chain."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from terzetto.controls.settings import Device

POINTING = (Device.MOUSE, Device.LIGHT_GUN)


class PortAssignment(NamedTuple):
    port: int  # from 0
    device: Device
    player: int | None  # from 0; None is the computer's mouse


def assign_ports(devices: Sequence[Device]) -> list[PortAssignment]:
    """The mouse takes the first mouse or gun, and the players take the other ports in order.

    >>> [each.player for each in assign_ports([Device.LIGHT_GUN, Device.NONE, Device.LIGHT_GUN])]
    [None, 0]
    """
    pointed = next((port for port, device in enumerate(devices) if device in POINTING), None)
    players = iter(range(len(devices)))
    return [
        PortAssignment(port, device, None if port == pointed else next(players))
        for port, device in enumerate(devices)
        if device is not Device.NONE
    ]


def plugged_in(
    assignments: Sequence[PortAssignment], present: Container[int]
) -> list[PortAssignment]:
    """The ports to connect: those in use, and earlier ones of their kind, to keep the numbering.

    >>> [each.port for each in plugged_in(assign_ports([Device.PAD] * 8), present={0, 2})]
    [0, 1, 2]
    """
    in_use = [each for each in assignments if each.player is None or each.player in present]
    return [
        each
        for each in assignments
        if any(other.device is each.device and other.port >= each.port for other in in_use)
    ]
