"""Making one picture of an interlaced frame's two fields, while it is still indexed."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import (
    BLEND_WITH_PREVIOUS,
    LINE_FLAGS,
    OWN_PREVIOUS_ROW,
    AnyPicture,
    Field,
    Picture,
)
from terzetto.video.settings import Deinterlace

TALLEST_FIELD = 288  # anything taller already holds both fields

Item = TypeVar("Item", bound=np.generic)


def deinterlace(field: Field, before: Field | None, method: Deinterlace) -> AnyPicture:
    """The picture to show for `field`, which came after `before`."""
    picture = field.picture
    if not (field.interlaced and isinstance(picture, Picture)) or picture.height > TALLEST_FIELD:
        return picture
    if method == Deinterlace.BOB:
        return _bob(picture, field.odd)
    other = _partner(field, before) or picture
    if method == Deinterlace.BLEND:
        return _blend(picture, other)
    return _weave(other, picture) if field.odd else _weave(picture, other)


def _partner(field: Field, before: Field | None) -> Picture | None:
    """The other field of the same frame."""
    if before is None or before.odd == field.odd or not isinstance(before.picture, Picture):
        return None
    return before.picture if before.picture.pixels.shape == field.picture.pixels.shape else None


def _previous(picture: Picture) -> NDArray[np.uint16]:
    return picture.pixels if picture.previous is None else picture.previous


def _alternate(even: NDArray[Item], odd: NDArray[Item]) -> NDArray[Item]:
    return np.stack((even, odd), axis=1).reshape(2 * len(even), -1)


def _weave(even: Picture, odd: Picture) -> Picture:
    needs_previous = even.previous is not None or odd.previous is not None
    return Picture(
        _alternate(even.pixels, odd.pixels),
        _alternate(even.lines, odd.lines),
        _alternate(_previous(even), _previous(odd)) if needs_previous else None,
    )


def _bob(picture: Picture, odd: bool) -> Picture:
    rows = np.maximum(np.arange(2 * picture.height) - odd, 0) // 2
    previous = None if picture.previous is None else picture.previous[rows]
    return Picture(picture.pixels[rows], picture.lines[rows], previous)


def _blend(picture: Picture, other: Picture) -> Picture:
    """Have the palette pass take the mean, on the lines that are not a mean already."""
    taken = (picture.lines[:, LINE_FLAGS, np.newaxis] & BLEND_WITH_PREVIOUS) != 0
    lines = picture.lines.copy()
    lines[:, LINE_FLAGS] |= BLEND_WITH_PREVIOUS | OWN_PREVIOUS_ROW
    return Picture(picture.pixels, lines, np.where(taken, _previous(picture), other.pixels))
