"""DMA access to RAM by byte address. An address past its end maps to unused padding."""

from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine
from terzetto.core.console_settings import RAM_SIZE

DMA_ADDRESS = 0xFF_FFFF  # the chips have 24 address lines

# On a little-endian host these flip an address within its word.
BYTE_ORDER = 3
HALF_ORDER = 1


@inline
def _within_ram(address: int) -> int:
    return min(address & DMA_ADDRESS, RAM_SIZE)


@inline
def word_index(address: int) -> int:
    """Where a row starts in `ram.words`. ROW_SLACK_WORDS more may be used with no further check."""
    return _within_ram(address) >> 2


@inline
def dma_read_word(m: Machine, address: int) -> int:
    return m.ram.words[word_index(address)]


@inline
def dma_read_half(m: Machine, address: int) -> int:
    return m.ram.halves[_within_ram(address) >> 1 ^ HALF_ORDER]


@inline
def dma_write_half(m: Machine, address: int, value: int) -> None:
    m.ram.halves[_within_ram(address) >> 1 ^ HALF_ORDER] = value


@inline
def dma_write_byte(m: Machine, address: int, value: int) -> None:
    m.ram.bytes[_within_ram(address) ^ BYTE_ORDER] = value
