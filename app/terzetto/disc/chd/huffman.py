"""CHD's bit streams and Huffman codes, used by the map and by the `huff` codec.

Malformed input raises ValueError.
"""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

_BIT_PHASES = np.arange(8, dtype=np.uint32)
_BYTES_AT_ONCE = 4096


class Bits:
    """A bit reader, highest bit first. It gives zeros past the end, which writers rely on."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = 0

    def peek(self, width: int) -> int:
        first, skipped = divmod(self.position, 8)
        word = int.from_bytes(self.data[first : first + 4].ljust(4, b"\0"))
        return word >> 32 - skipped - width & (1 << width) - 1

    def read(self, width: int) -> int:
        value = self.peek(width)
        self.position += width
        return value


class Code:
    """A canonical Huffman code, assigned from the longest length up: the reverse of Deflate."""

    def __init__(self, lengths: list[int], longest_allowed: int) -> None:
        self._width = max(lengths)
        if not 0 < self._width <= longest_allowed:
            raise ValueError("impossible code length")
        order = sorted((-length, symbol) for symbol, length in enumerate(lengths) if length)
        symbols = np.array([symbol for _, symbol in order], np.uint8)
        spans = [1 << self._width + negated for negated, _ in order]
        if sum(spans) > 1 << self._width:
            raise ValueError("more codes than their lengths allow")
        self._symbols = np.resize(symbols.repeat(spans), 1 << self._width)
        self._lengths = np.array(lengths, np.uint8)[self._symbols]

    def read(self, bits: Bits) -> int:
        prefix = bits.peek(self._width)
        bits.position += int(self._lengths[prefix])
        return int(self._symbols[prefix])

    def stream(self, bits: Bits) -> Iterator[int]:
        """All symbols from here to the end of the data; `bits` stays where it is."""
        return chain.from_iterable(self._batches(bits.data, bits.position))

    def _batches(self, data: bytes, position: int) -> Iterator[bytes]:
        # Numpy decodes at every bit; Python only hops from each code's start to the next.
        first, position = divmod(position, 8)
        for start in range(first, len(data), _BYTES_AT_ONCE):
            prefixes = self._prefixes(data, start)
            lengths = self._lengths.take(prefixes).tobytes()
            end = len(lengths)
            is_start = bytearray(end)
            while position < end:
                is_start[position] = 1
                position += lengths[position]
            position -= end
            yield self._symbols.take(prefixes[np.frombuffer(is_start, bool)]).tobytes()

    def _prefixes(self, data: bytes, start: int) -> NDArray[np.uint32]:
        count = min(_BYTES_AT_ONCE, len(data) - start)
        padded = data[start : start + count + 3] + bytes(3)
        words = np.ndarray(count, ">u4", padded, strides=(1,)).astype(np.uint32)
        return np.asarray((words[:, None] << _BIT_PHASES).ravel() >> 32 - self._width)


def read_map_lengths(bits: Bits) -> list[int]:
    """Sixteen lengths of four bits, in which 1 is an escape."""
    lengths: list[int] = []
    while len(lengths) < 16:
        if (length := bits.read(4)) != 1 or (length := bits.read(4)) == 1:
            lengths.append(length)
        else:
            lengths += [length] * (bits.read(4) + 3)
    return lengths[:16]


def decode_huff(packed: bytes, size: int) -> bytes:
    bits = Bits(packed)
    code = Code(_read_byte_lengths(bits), 16)
    return bytes(islice(code.stream(bits), size))


def _read_byte_lengths(bits: Bits) -> list[int]:
    code = Code(_read_small_lengths(bits), 6)
    lengths: list[int] = []
    last = 0
    while len(lengths) < 256:
        if symbol := code.read(bits):
            last = symbol - 1
            lengths.append(last)
        else:
            repeats = bits.read(3) + 2
            lengths += [last] * (repeats + (bits.read(8) if repeats == 9 else 0))
    return lengths[:256]


def _read_small_lengths(bits: Bits) -> list[int]:
    """The code in which the 256 lengths are themselves written."""
    lengths = [bits.read(3)]
    lengths += [0] * bits.read(3)
    while len(lengths) < 24 and (length := bits.read(3)) != 7:
        lengths.append(length)
    return lengths
