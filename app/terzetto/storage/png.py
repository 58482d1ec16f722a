"""Pictures as PNG files' bytes."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray


def encode_png(rgb: NDArray[np.uint8], shrunk_to: tuple[int, int] | None = None) -> bytes:
    from PIL import Image  # not needed to start playing

    image = Image.fromarray(rgb)
    if shrunk_to:
        image = image.resize(shrunk_to, Image.Resampling.BOX)
    image.save(png := BytesIO(), "PNG")
    return png.getvalue()
