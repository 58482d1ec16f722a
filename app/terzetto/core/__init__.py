"""The interface between an emulated machine and everything that shows, plays or records it."""

from terzetto.core.controllers import Button, Controller, FlightStick, LightGun, Mouse
from terzetto.core.field import Field, Picture
from terzetto.core.interface import Core
from terzetto.core.region import Region

__all__ = [
    "Button",
    "Controller",
    "Core",
    "Field",
    "FlightStick",
    "LightGun",
    "Mouse",
    "Picture",
    "Region",
]
