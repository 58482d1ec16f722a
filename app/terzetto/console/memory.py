"""DMA access to RAM by byte address. An address past its end maps to unused padding."""

from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine
from terzetto.console.video.state import PAGE_WORDS
from terzetto.core.console_settings import DRAM_SIZE, RAM_SIZE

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
def stamp_pixel(m: Machine, address: int) -> None:
    """Note for the draw log that the pixel at this address is written, if it is in VRAM."""
    if DRAM_SIZE <= address < RAM_SIZE:
        m.draw_log.pixel_stamps[(address - DRAM_SIZE) >> 1] = 1
        m.draw_log.page_stamps[(address - DRAM_SIZE) // (4 * PAGE_WORDS)] = 1


@inline
def dma_write_half(m: Machine, address: int, value: int) -> None:
    stamp_pixel(m, _within_ram(address))
    m.ram.halves[_within_ram(address) >> 1 ^ HALF_ORDER] = value


@inline
def dma_write_byte(m: Machine, address: int, value: int) -> None:
    stamp_pixel(m, _within_ram(address))
    m.ram.bytes[_within_ram(address) ^ BYTE_ORDER] = value
