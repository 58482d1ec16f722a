"""What a player can choose about the picture."""

from dataclasses import dataclass, field
from enum import StrEnum

from terzetto.errors import TerzettoError
from terzetto.video.names import choose
from terzetto.video.pool import DEFAULT_CAP_MB

MAX_CROP = 32
NARROWEST_ASPECT, WIDEST_ASPECT = 0.25, 4.0


class Backend(StrEnum):
    AUTO = "auto"  # the first of the others that works
    VULKAN = "vulkan"
    OPENGL = "opengl"
    SOFTWARE = "software"


class Aspect(StrEnum):
    FOUR_THREE = "4:3"
    INTEGER = "integer"  # whole multiples of the source, as near to 4:3 as they come
    STRETCH = "stretch"
    CUSTOM = "custom"


class Deinterlace(StrEnum):
    """How to show a program whose two fields differ."""

    WEAVE = "weave"  # both at once, on alternate rows
    BOB = "bob"  # each in turn, at its own height
    BLEND = "blend"  # their mean


class PresentMode(StrEnum):
    FIFO = "fifo"  # wait for the display
    MAILBOX = "mailbox"  # never wait, never tear
    IMMEDIATE = "immediate"  # never wait


@dataclass(frozen=True)
class VideoSettings:
    filter: str = "sharp-bilinear"  # a key of filters.FILTERS
    sliders: dict[str, float] = field(default_factory=dict)  # by Slider.name; absent: the default
    aspect: Aspect = Aspect.FOUR_THREE
    custom_aspect: float = 16 / 9  # width over height
    crop_x: int = 0  # pixels of a 320x240 picture hidden at the left, and at the right
    crop_y: int = 0  # likewise at the top and the bottom
    deinterlace: Deinterlace = Deinterlace.WEAVE
    backend: Backend = Backend.AUTO
    present_mode: PresentMode = PresentMode.FIFO
    gpu: str = ""  # part of a Vulkan device's name, or its number from 0; empty for the fastest
    target_pool_mb: int = DEFAULT_CAP_MB  # of spare Vulkan render targets; 0 keeps none

    def __post_init__(self) -> None:
        if not (0 <= self.crop_x <= MAX_CROP and 0 <= self.crop_y <= MAX_CROP):
            raise TerzettoError(f"The overscan crop must be from 0 to {MAX_CROP} pixels.")
        if not NARROWEST_ASPECT <= self.custom_aspect <= WIDEST_ASPECT:
            raise TerzettoError("A custom aspect must be from 1:4 to 4:1.")
        if self.target_pool_mb < 0:
            raise TerzettoError("The target pool's size must be 0 MB or more.")


BACKEND_ALIASES = {
    "default": Backend.AUTO,
    "vk": Backend.VULKAN,
    **dict.fromkeys(["gl", "wgl", "desktop", "angle", "egl", "gles"], Backend.OPENGL),
    "cpu": Backend.SOFTWARE,
}


def backend_named(text: str) -> Backend:
    return choose("video back end", text, Backend, BACKEND_ALIASES)


def present_mode_named(text: str) -> PresentMode:
    return choose("present mode", text, PresentMode, {"vsync": PresentMode.FIFO})
