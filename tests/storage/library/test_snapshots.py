import numpy as np
from PIL import Image

from terzetto.core.field import RgbPicture
from terzetto.storage.library.snapshots import Snapshot


def picture(busy_rows, colour):
    pixels = np.full((240, 320), colour, np.uint32)
    pixels[:busy_rows] = np.random.default_rng(1).integers(1 << 24, size=(busy_rows, 320))
    return RgbPicture(pixels, 4 / 3)


def test_the_picture_with_most_detail_is_kept_and_a_blank_one_never(tmp_path):
    path = tmp_path / "snapshots" / "key.png"

    def play(*pictures):
        snapshot = Snapshot(path)
        for each in pictures:
            snapshot.offer(each)
        snapshot.write()

    play(picture(0, 0xFFFFFF))
    assert not path.exists()
    play(picture(5, 0xFFFFFF))
    play(picture(10, 0xFF0000), picture(100, 0x00FF00), picture(50, 0x0000FF))
    play(picture(20, 0xFF00FF))
    with Image.open(path) as kept:
        assert kept.getpixel((0, 239)) == (0, 255, 0)
