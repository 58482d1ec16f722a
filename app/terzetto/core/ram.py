"""Bytes in the 3DO's own order, in a memory that is kept as the host's little-endian words."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from terzetto.errors import TerzettoError

SWAPS_BYTES = 3  # XORed into an address, it gives the byte's place in a little-endian word


class Writes(NamedTuple):
    """Bytes to store at different addresses, which are in rising order."""

    addresses: NDArray[np.intp]
    values: NDArray[np.uint8]

    @classmethod
    def at(cls, address: int, data: bytes, memory_size: int) -> Self:
        """Consecutive bytes from `address` on, which must lie inside the memory."""
        values = np.frombuffer(bytes(memoryview(data)), np.uint8)
        check_range(address, len(values), memory_size)
        return cls(np.arange(address, address + len(values)), values)

    @classmethod
    def of(cls, values: Mapping[int, int]) -> Self:
        """The bytes of a mapping from address to value."""
        addresses = sorted(values)
        return cls(np.array(addresses), np.array([values[each] for each in addresses], np.uint8))

    def store(self, memory: memoryview, is_swapped: bool) -> None:
        """Store them all, or none if any lies outside the memory."""
        if len(self.addresses):
            check_range(int(self.addresses[-1]), 1, len(memory))
        places = self.addresses ^ SWAPS_BYTES if is_swapped else self.addresses
        np.frombuffer(memory, np.uint8)[places] = self.values


def check_range(address: int, size: int, memory_size: int) -> None:
    if not 0 <= address <= address + size <= memory_size:
        raise TerzettoError(
            f"{size} bytes at {address:#x} do not lie in the memory, "
            f"which runs from 0 to {memory_size - 1:#x}."
        )


def read_big_endian(words: memoryview, address: int, size: int) -> bytes:
    """
    >>> read_big_endian(memoryview(b"dcbahgfe"), 3, 2)
    b'de'
    """
    check_range(address, size, len(words))
    whole_words = np.frombuffer(words[address & ~3 : (address + size + 3) & ~3], np.uint32)
    return whole_words.byteswap().tobytes()[address % 4 :][:size]
