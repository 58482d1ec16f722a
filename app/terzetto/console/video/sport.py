"""SPORT: VRAM copies or fills a 2 KB page in one access. The address says which page."""

from terzetto.console.compiler.layout import narrow
from terzetto.console.compiler.marks import inline, routine
from terzetto.console.draw_log.pages import log_page_read, log_page_write
from terzetto.console.machine import Machine
from terzetto.console.video.state import PAGE_WORDS
from terzetto.core.console_settings import DRAM_SIZE

COPY, SET_FILL_WORD, FILL = range(3)


@inline
def _page(offset: int) -> int:
    return offset >> 2 & 511


@inline
def _first_word(offset: int) -> int:
    return DRAM_SIZE // 4 + _page(offset) * PAGE_WORDS


@routine
def read_sport(m: Machine, offset: int) -> None:
    if (offset >> 13 & 7) == COPY:
        if m.draw_log.is_recording:
            log_page_read(m, _page(offset))
        for n in range(PAGE_WORDS):
            m.display.serial_page[n] = m.ram.words[_first_word(offset) + n]


@routine
def write_sport(m: Machine, offset: int, value: int) -> None:
    """For a copy or a fill, `value` is the mask of bits to change in each word."""
    operation, first = offset >> 13 & 7, _first_word(offset)
    if operation == SET_FILL_WORD:
        m.display.fill_word = value
    elif operation == COPY or operation == FILL:
        if m.draw_log.is_recording:
            log_page_write(m, _page(offset), value, operation == FILL)
        for n in range(PAGE_WORDS):
            new = m.display.fill_word if operation == FILL else m.display.serial_page[n]
            old = narrow(m.ram.words[first + n])
            m.ram.words[first + n] = old ^ ((old ^ new) & value)
