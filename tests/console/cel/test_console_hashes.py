"""Hashes of what a real Panasonic FZ-10 drew, published with the MiSTer 3DO core."""

from itertools import islice

import numpy as np
import pytest

from terzetto.console.cel import flags as f
from tests.support.cels import CCB, ONE, USUAL, ccb

FLAGS = USUAL | f.DRAW_BLACK | f.TRUE_BLACK

PROJECTOR = """EAA6 FF11 386C 51F0 4D25 D690 5ED1 A758 9C10 E979 3313 1923 E3B0 2AD6 A13F ECEF
724E 3F63 CC24 1DC8 491D B86E 7658 2AF9 A9DA 052D 27AC 10DE B41D 7B0A 11FA 9101"""

# 80D5 was published as 80D6, with that digit marked as hard to read.
PIXEL_PROCESSOR = {
    0: "7E9C 16AC 67D5 AB8B 67AA 3F25 C832 FE80 " + "0DE1 " * 8 + "8E82 " * 8 + "EE49 " * 8
    + "A63C 6348 B7A6 3D51 0190 6218 7636 1F51 " + "8088 " * 8 + "76EE " * 8 + "EA3F " * 8,
    f.USE_AV: "9D78 CA5E CCBC F39B 672C A218 9C77 E652 " + "BF50 " * 8 + "8F81 " * 8 + "76CA " * 8
    + "1728 2BA5 D7E4 80D5 E6F3 81C6 E842 63CC " + "9BAC " * 8 + "D603 " * 8 + "63A2 " * 8,
}  # fmt: skip


def draws(seed):
    while True:
        seed = (seed * 1664525 + 1013904223) % 2**32
        yield seed


def hashed(words):
    """Works on ints, and on columns of them."""
    digest = 2166136261
    for word in words:
        digest = (digest ^ word) * 16777619 & 0xFFFF_FFFF
    return digest


def folded(digest):
    return f"{(digest ^ digest >> 16) & 0xFFFF:04X}"


@pytest.fixture
def data():
    values = np.array([draw >> 16 for draw in islice(draws(0x1234ABCD), 5120 + 16 + 32 + 64)])
    background, patch, _, texture = np.split(values, [5120, 5136, 5168])
    return background.reshape(16, 320) & 0x7FFF, patch.reshape(2, 8), texture.reshape(8, 8)


def test_projector(easel, data):
    pre, stream = easel.put_texture(data[2].tolist()), draws(0xBEEF0123)

    def centred(span):
        return next(stream) % span - span // 2, next(stream) % span - span // 2

    def random_cel():
        xy = next(stream) % (320 * ONE), next(stream) % (240 * ONE)
        return ccb(pre, FLAGS, xy, centred(8 << 20), centred(8 << 16), centred(1 << 18))

    seen = []
    for _ in range(32):
        easel.fill(0x18A2)
        easel.draw(*[random_cel() for _ in range(8)])
        seen.append(folded(hashed(easel.words.tolist())))
    assert seen == PROJECTOR.split()


@pytest.mark.parametrize("use_av", PIXEL_PROCESSOR)
def test_pixel_processor(easel, data, use_av):
    background, patch, _ = data
    pre = easel.put_texture(patch.tolist())
    places = [(8 * ONE * (n & 31), 2 * ONE * (n >> 5)) for n in range(256)]
    cels = [ccb(pre, FLAGS | use_av, xy) for xy in places]
    pixc_words = easel.ram[CCB // 4 + 12 :: len(cels[0])][:256]
    results = []
    for first in range(0, 0x1_0000, 256):
        easel.words[: 8 * 320] = (background[::2] << 16 | background[1::2]).ravel()
        easel.start(*cels)
        pixc_words[:] = np.arange(first, first + 256) * 0x1_0001
        easel.finish()
        covered = easel.words[: 8 * 320].reshape(8, 320)[:, :256].reshape(256, 8)
        results += hashed(covered.T.astype(np.uint64)).tolist()
    seen = [folded(hashed(results[n : n + 1024])) for n in range(0, 0x1_0000, 1024)]
    assert seen == PIXEL_PROCESSOR[use_av].split()
