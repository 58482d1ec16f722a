"""Screenshots as PNG files."""

from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from terzetto.errors import TerzettoError
from terzetto.storage.files import claim_dated_name, reason

LONGEST_TITLE = 50  # characters; at 4 bytes each, the name still fits any file system


def save_screenshot(picture: NDArray[np.uint8], folder: Path, title: str) -> Path:
    """Write an RGB picture under a new name, and return that."""
    from PIL import Image  # not needed to start playing

    encoded = BytesIO()  # first, so that a watcher of the folder does not meet a growing file
    Image.fromarray(picture).save(encoded, "PNG")
    path = None
    try:
        path = claim_dated_name(folder, title[:LONGEST_TITLE], ".png")
        path.write_bytes(encoded.getvalue())
    except OSError as error:
        if path:
            path.unlink(missing_ok=True)
        raise TerzettoError(
            f"The screenshot could not be written to {folder}: {reason(error)}."
        ) from error
    return path
