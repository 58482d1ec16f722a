"""What a plan must know of a picture besides its size."""

from typing import NamedTuple

from terzetto.core.field import AnyPicture, RgbPicture
from terzetto.video.geometry import TELEVISION_ASPECT


class Form(NamedTuple):
    is_rgb: bool = False
    aspect: float = TELEVISION_ASPECT


INDEXED = Form()


def form_of(picture: AnyPicture) -> Form:
    return Form(True, picture.aspect) if isinstance(picture, RgbPicture) else INDEXED
