"""Builds the texture and the list of cels for a case of the sweep."""

import cmath
import math
import random
from itertools import groupby

import numpy as np

from terzetto.bench.cels.cases import BLENDS, CHANGES, FORMATS, TRANSPARENCIES, Case
from terzetto.bench.cels.disc import FIRST_CEL
from terzetto.boot.plan import words
from terzetto.console.bits import WORD
from terzetto.console.cel import flags as f
from terzetto.console.cel.source import LITERAL, REPEAT, TRANSPARENT
from terzetto.console.cel.state import PLUT_SIZE

ONE, HD_ONE = 1 << 16, 1 << 20
ABSOLUTE = f.NEXT_ABSOLUTE | f.SOURCE_ABSOLUTE | f.PLUT_ABSOLUTE
LOAD_ALL = f.LOAD_POSITION | f.LOAD_SIZE | f.LOAD_PERSPECTIVE | f.LOAD_PIXC | f.LOAD_PLUT
BOTH_WINDINGS = f.CLOCKWISE | f.COUNTER_CLOCKWISE
USUAL = ABSOLUTE | LOAD_ALL | f.PREAMBLE_IN_CCB | BOTH_WINDINGS
KEEP_BLUE = 1 << 12
CCB_SIZE, PLUT_BYTES = 4 * 15, 2 * PLUT_SIZE
MULTIPLIER_BIT = 0x0400_0400  # the lowest, in both of the pixel processor's modes
LONGEST_PACKET = 64

WIDTH, HEIGHT = 320, 240
# A list has as many cels as cover the screen four times, within these limits.
LAYERS, MOST_CELS, MOST_TEXELS = 4, 2000, 400_000


def preamble(
    width: int, height: int, depth: int = 16, uncoded: bool | None = None, stride: int = 0
) -> list[int]:
    stride = stride or max(2, -(-width * depth // 32))
    uncoded = depth == 16 if uncoded is None else uncoded
    pre0 = (height - 1) << 6 | f.UNCODED * uncoded | f.DEPTHS.index(depth, 1)
    return [pre0, (stride - 2) << (16 if depth >= 8 else 24) | KEEP_BLUE | width - 1]


def cel_list(case: Case) -> bytes:
    """The CCBs, palettes and texture, to be placed at FIRST_CEL."""
    rng, (depth, is_coded) = random.Random(str(case)), FORMATS[case.format]
    covering = math.ceil(LAYERS * WIDTH * HEIGHT / min(case.size * case.scale, HEIGHT) ** 2)
    count = min(covering, MOST_CELS, MOST_TEXELS // case.size**2)
    palettes, brightnesses = CHANGES[case.changes]
    first_plut = FIRST_CEL + count * CCB_SIZE
    texture = first_plut + palettes * PLUT_BYTES
    flags = USUAL | f.BOTH_ENGINES | f.PACKED * case.is_packed
    data = b""
    for n in range(count):
        ccb = [flags | f.LAST * (n + 1 == count), FIRST_CEL + (n + 1) * CCB_SIZE, texture]
        ccb += [first_plut + n % palettes * PLUT_BYTES, *_geometry(case, rng)]
        ccb += [_pixc(case, n % brightnesses)]
        ccb += preamble(case.size, case.size, depth, not is_coded)
        data += words(*(word & WORD for word in ccb))
    for _ in range(palettes):
        data += bytes(2) + rng.randbytes(PLUT_BYTES - 2)  # colour 0 is black, and so transparent
    encode = _packed_row if case.is_packed else _unpacked_row
    return data + b"".join(encode(row, depth) for row in _texture(case, depth, rng))


def _pixc(case: Case, brightness: int) -> int:
    """The case's blend, with another multiplier for each brightness unless it is a plain copy."""
    return BLENDS[case.blend] ^ (0 if case.blend == "none" else brightness * MULTIPLIER_BIT)


def _geometry(case: Case, rng: random.Random) -> list[int]:
    """X, Y, HDX, HDY, VDX, VDY, HDDX and HDDY. The larger a cel, the nearer it is to the middle."""
    across = cmath.rect(case.scale, math.radians(case.angle))
    down = across * 1j
    widening = across * 0.4 / case.size if case.has_perspective else 0j
    freedom = max(1 - case.size * case.scale / HEIGHT, 0.1)
    middle = complex(*(side * (0.5 + freedom * (rng.random() - 0.5)) for side in (WIDTH, HEIGHT)))
    start = middle - (across + down) * case.size / 2
    scaled = start * ONE, across * HD_ONE, down * ONE, widening * HD_ONE
    return [round(part) for vector in scaled for part in (vector.real, vector.imag)]


def _texture(case: Case, depth: int, rng: random.Random) -> list[list[int]]:
    """Noise with some runs of one colour, and with squares of zeros, which are transparent."""
    noise, size = np.random.default_rng(rng.getrandbits(32)), case.size
    share, side = TRANSPARENCIES[case.transparency]

    def squares(values: np.ndarray, side: int) -> np.ndarray:
        return values.repeat(side, 0).repeat(side, 1)[:size, :size]

    colours = noise.integers(1 << depth, size=(size, size)) | 1
    is_flat = squares(noise.random((size, size)) < 0.3, 8)
    is_clear = squares(noise.random((size, size)) < share, min(side, size // 2))
    is_clear[size // 2, size // 2] = False  # so that every case draws something
    texels = np.where(is_clear, 0, np.where(is_flat, squares(colours, 8), colours))
    return list(texels.tolist())


def _bits(texels: list[int], depth: int) -> str:
    return "".join(f"{texel:0{depth}b}" for texel in texels)


def _words_for(bits: int) -> int:
    return max(2, -(-bits // 32))


def _as_words(bits: str) -> bytes:
    size = _words_for(len(bits))
    return int(bits.ljust(32 * size, "0"), 2).to_bytes(4 * size)


def _unpacked_row(row: list[int], depth: int) -> bytes:
    return _as_words(_bits(row, depth))


def _packed_row(row: list[int], depth: int) -> bytes:
    runs: list[tuple[int, list[int]]] = []
    for texel, group in groupby(row):
        run = list(group)
        packet = TRANSPARENT if texel == 0 else REPEAT if len(run) > 2 else LITERAL
        if packet == LITERAL and runs and runs[-1][0] == LITERAL:
            runs[-1][1].extend(run)
        else:
            runs.append((packet, run))
    bits = ""
    for packet, run in runs:
        for first in range(0, len(run), LONGEST_PACKET):
            part = run[first : first + LONGEST_PACKET]
            stored = {LITERAL: part, REPEAT: part[:1], TRANSPARENT: []}[packet]
            bits += f"{packet:02b}{len(part) - 1:06b}{_bits(stored, depth)}"
    bits += "00"  # the end of the row
    offset_bits = 16 if depth >= 8 else 8
    return _as_words(f"{_words_for(offset_bits + len(bits)) - 2:0{offset_bits}b}{bits}")
