"""The P and Q parity of a raw data sector: two Reed-Solomon codes over GF(256) (ECMA-130).

A code word's two check bytes follow from its plain sum and its sum weighted by falling powers
of x. Weighting is a shift if reduction by the field's polynomial is put off, so each eight bytes
are summed in 16 bits, for many sectors at once, and only those sums are reduced, by table.
"""

import numpy as np
from numpy.typing import NDArray

from terzetto.disc.layout import HEADER_SIZE, MODE_BYTE, SYNC

Bytes = NDArray[np.uint8]

_FIELD_POLYNOMIAL = 0x11D
_START = len(SYNC)
_P_START, _Q_START, _END = 2076, 2248, 2352
_P_WORDS = 86  # columns of 24 bytes
_Q_WORDS, _Q_LENGTH = 52, 43  # diagonals
_GROUP, _MOST_GROUPS = 8, 6


def _products() -> list[Bytes]:
    """Item n multiplies a byte by x to the n and divides it by x + 1."""
    values = np.arange(256)
    times_x = (values << 1) ^ (values >> 7) * _FIELD_POLYNOMIAL
    products = [np.argsort(values ^ times_x)]
    for _ in range(2 + _GROUP * _MOST_GROUPS):
        products.append(times_x[products[-1]])
    return [product.astype(np.uint8) for product in products]


def _diagonals() -> NDArray[np.intp]:
    """The byte offsets of the Q diagonals, padded in front to whole groups with a zero byte's."""
    word, step = np.arange(_Q_WORDS), np.arange(_Q_LENGTH)[:, None]
    places = word // 2 * _P_WORDS + word % 2 + step * (_P_WORDS + 2)
    return np.pad(_START + places % (_Q_START - _START), ((-_Q_LENGTH % _GROUP, 0), (0, 0)))


_PRODUCTS = _products()
_DIAGONALS = _diagonals()
_WEIGHTS = np.array([[1 << power] for power in reversed(range(_GROUP))], np.uint16)
# What a group's sum adds to the first check byte, from a word's last group backwards.
_GROUP_TABLES = [
    (_PRODUCTS[power + _GROUP][:, None] ^ _PRODUCTS[power]).ravel()
    for power in range(2, _GROUP * _MOST_GROUPS, _GROUP)
]


def fill_parity(sectors: Bytes) -> None:
    """Write both parities into rows of 2352 bytes whose other bytes are in place."""
    by_position = sectors.T.copy()
    by_position[_START:HEADER_SIZE] *= sectors[:, MODE_BYTE] != 2  # Mode 2 counts it as zeros
    _fill(by_position[_P_START:_Q_START], by_position[_START:_P_START])
    _fill(by_position[_Q_START:_END], by_position.take(_DIAGONALS, axis=0))
    sectors[:, _P_START:_END] = by_position[_P_START:_END].T


def _fill(check_bytes: Bytes, words: Bytes) -> None:
    """Both arrays run through every word of every sector before they move on within a word."""
    first, second = check_bytes.reshape(2, -1)
    words = words.reshape(-1, len(first))
    plain = np.bitwise_xor.reduce(words)
    sums = np.bitwise_xor.reduce(words.reshape(-1, _GROUP, len(first)) * _WEIGHTS, axis=1)
    first[:] = _PRODUCTS[0].take(plain)
    for table, group_sum in zip(_GROUP_TABLES, sums[::-1], strict=False):
        first ^= table.take(group_sum)
    second[:] = first ^ plain
