"""The small picture that a save state is known by."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import AnyPicture
from terzetto.storage.screenshots import encode_png
from terzetto.video.reference import palette_pass

THUMBNAIL_SIZE = (160, 120)


def encode_thumbnail(picture: AnyPicture) -> bytes:
    return encode_png(palette_pass(picture), THUMBNAIL_SIZE)


def decode_thumbnail(png: bytes) -> NDArray[np.uint8] | None:
    from PIL import Image

    try:
        image = Image.open(BytesIO(png), formats=["PNG"])
        return np.asarray(image.convert("RGB")) if image.size == THUMBNAIL_SIZE else None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
