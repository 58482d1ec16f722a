"""The controllers besides the pad. Up to eight of any kind hang in one chain."""

from dataclasses import dataclass

from terzetto.core.pad import Button

MOST_CONTROLLERS = 8


@dataclass(frozen=True)
class FlightStick:
    """Axes run from 0 to 1023. The hat is the pad's four directions."""

    x: int = 512
    y: int = 512
    throttle: int = 512
    fire: bool = False
    buttons: Button = Button.NONE


@dataclass(frozen=True)
class Mouse:
    """Movement since the last field, with right and down positive."""

    dx: int = 0
    dy: int = 0
    left: bool = False
    middle: bool = False
    right: bool = False


@dataclass(frozen=True)
class LightGun:
    aim: tuple[int, int] | None = None  # a pixel of the picture; None is off the screen
    trigger: bool = False
    option: bool = False


Controller = Button | FlightStick | Mouse | LightGun
