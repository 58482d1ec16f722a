"""The P and Q parity of a raw data sector: two Reed-Solomon codes over GF(256) (ECMA-130).

A code word's two check bytes follow from its plain sum and its sum weighted by powers of x.
Weighting is a shift if reduction by the field's polynomial is put off, so the sums of many
sectors are taken in wide integers at once and only the few results are reduced, by table.
"""

import numpy as np
from numpy.typing import NDArray

from terzetto.disc.layout import SYNC

_FIELD_POLYNOMIAL = 0x11D
_START = len(SYNC)
_P_START, _Q_START, _END = 2076, 2248, 2352
_P_WORDS, _P_LENGTH = 86, 24  # columns
_Q_WORDS, _Q_LENGTH = 52, 43  # diagonals


def _reduction_tables() -> NDArray[np.uint8]:
    """For each byte of a wide weighted sum, what it adds to the first check byte."""
    values = np.arange(256)
    times_x = (values << 1) ^ (values >> 7) * _FIELD_POLYNOMIAL
    product = np.argsort(values ^ times_x)  # division by x + 1
    tables = []
    for bit in range(64):
        if bit % 8 == 0:
            tables.append(product)
        product = times_x[product]
    return np.concatenate(tables).astype(np.uint8)


def _diagonals() -> NDArray[np.intp]:
    word, step = np.arange(_Q_WORDS), np.arange(_Q_LENGTH)[:, None]
    places = word // 2 * _P_WORDS + word % 2 + step * (_P_WORDS + 2)
    return np.asarray(_START + places % (_Q_START - _START))


_REDUCTION = _reduction_tables()
_TABLE_STARTS = np.arange(0, 8 * 256, 256)[:, None, None]
_DIAGONALS = _diagonals()


def fill_parity(sectors: NDArray[np.uint8]) -> None:
    """Write both parities into rows of 2352 bytes whose other bytes are in place."""
    by_position = np.ascontiguousarray(sectors.T)
    columns = by_position[_START:_P_START].reshape(_P_LENGTH, _P_WORDS, -1)
    by_position[_P_START:_Q_START] = _check_bytes(columns)
    by_position[_Q_START:_END] = _check_bytes(by_position[_DIAGONALS])
    sectors[:, _P_START:_END] = by_position[_P_START:_END].T


def _check_bytes(words: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """`words` is indexed by place in the word, word and sector."""
    weights = np.arange(len(words) + 1, 1, -1, dtype=np.uint64)[:, None, None]
    plain = np.bitwise_xor.reduce(words)
    wide = np.bitwise_xor.reduce(words << weights) ^ plain
    wide_bytes = np.moveaxis(wide.astype("<u8")[..., None].view(np.uint8), -1, 0)
    first = np.bitwise_xor.reduce(_REDUCTION[wide_bytes + _TABLE_STARTS])
    return np.concatenate((first, first ^ plain))
