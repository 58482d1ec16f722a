"""Sizes, and where the picture lies in a window."""

from typing import NamedTuple

from terzetto.video.settings import Aspect, VideoSettings

TELEVISION_ASPECT = 4 / 3
STANDARD_WIDTH, STANDARD_HEIGHT = 320, 240


class Size(NamedTuple):
    width: int
    height: int


class Rect(NamedTuple):
    """A rectangle, measured from the top left."""

    x: int
    y: int
    width: int
    height: int

    @property
    def size(self) -> Size:
        return Size(self.width, self.height)


def visible_part(picture: Size, settings: VideoSettings) -> Rect:
    """What the overscan crop leaves. A double-size picture loses twice as many pixels."""
    x = settings.crop_x * (picture.width // STANDARD_WIDTH)
    y = settings.crop_y * (picture.height // STANDARD_HEIGHT)
    return Rect(x, y, picture.width - 2 * x, picture.height - 2 * y)


def viewport(
    picture: Size,
    output: Size,
    settings: VideoSettings,
    whole_multiples: bool = False,
    own_aspect: float = TELEVISION_ASPECT,
) -> Rect:
    """Where the visible part of a picture goes.

    >>> viewport(Size(320, 240), Size(1920, 1080), VideoSettings())
    Rect(x=240, y=0, width=1440, height=1080)
    """
    if settings.aspect == Aspect.STRETCH:
        return Rect(0, 0, *output)
    source = visible_part(picture, settings).size
    uncropped = settings.custom_aspect if settings.aspect == Aspect.CUSTOM else own_aspect
    aspect = uncropped * (source.width / picture.width) / (source.height / picture.height)
    size = _largest_fit(aspect, output)
    if whole_multiples or settings.aspect == Aspect.INTEGER:
        size = _whole_multiple(source, aspect, size, output)
    return Rect((output.width - size.width) // 2, (output.height - size.height) // 2, *size)


def _largest_fit(aspect: float, output: Size) -> Size:
    return Size(
        max(1, min(output.width, round(output.height * aspect))),
        max(1, min(output.height, round(output.width / aspect))),
    )


def _whole_multiple(source: Size, aspect: float, fit: Size, output: Size) -> Size:
    height = fit.height // source.height * source.height
    across = min(round(height * aspect / source.width), output.width // source.width)
    return Size(across * source.width, height) if across else fit
