"""Follows the beam down the field, a few lines at a time, copying out what each line shows."""

from terzetto.console.clio.beam import last_line, line_at, start_of_line
from terzetto.console.clock import NEVER
from terzetto.console.compiler.layout import Array, narrow
from terzetto.console.compiler.marks import inline, routine, unit
from terzetto.console.draw_log.pages import log_scan
from terzetto.console.machine import SCAN_EVENT, Machine
from terzetto.console.madam.state import (
    DISPLAY_LIST_CHANNEL,
    FETCH_DISPLAY_LIST,
    FETCH_PIXELS,
    WIDE_LINES,
)
from terzetto.console.memory import word_index
from terzetto.console.video.display_list import (
    DOUBLE_HEIGHT,
    INTERPOLATE_VERTICALLY,
    LINE_COUNT,
    ONE_LINE_UNINTERPOLATED,
    SHOW_PIXELS,
    V_SOURCE_SHIFT,
    WINDOW_SHIFT,
    finish_line,
    load_entry,
)
from terzetto.console.video.state import NTSC_HEIGHT, PAL_HEIGHT, WIDE_WIDTH, WIDTH, Scanout
from terzetto.core.field import (
    BLEND_WITH_PREVIOUS,
    CLUT_ENTRIES,
    LINE_BACKGROUND,
    LINE_CONTROL,
    LINE_FLAGS,
    LINE_WORDS,
    OWN_PREVIOUS_ROW,
)

FIRST_LIST_LINE = 6
FIRST_NTSC_ROW, FIRST_PAL_ROW = 22, 23
LINES_AT_ONCE = 16
_BOTH_VERTICAL_BITS = INTERPOLATE_VERTICALLY | INTERPOLATE_VERTICALLY << WINDOW_SHIFT


@inline
def _await_lines(m: Machine) -> None:
    line = min(m.display.line + LINES_AT_ONCE - 1, last_line(m))
    m.clock.deadlines[SCAN_EVENT] = start_of_line(m, line) if m.display.line <= line else NEVER


@inline
def choose_picture_size(m: Machine) -> None:
    out = m.scanout
    width = WIDE_WIDTH if m.clio.is_pal and m.madam.control & WIDE_LINES else WIDTH
    height = PAL_HEIGHT if m.clio.is_pal else NTSC_HEIGHT
    out.has_changed |= width != out.width or height != out.height
    out.width, out.height = width, height


@inline
def begin_scan(m: Machine) -> None:
    choose_picture_size(m)
    m.display.line = FIRST_LIST_LINE
    _await_lines(m)


@routine
def _copy_row(m: Machine, address: int, rows: Array[int], y: int, mask: int) -> None:
    width = min(m.scanout.width & 511, WIDE_WIDTH)
    source, first = word_index(address), min(y & 511, PAL_HEIGHT) * width
    shift = narrow(0 if address & 2 else 16)
    if not m.scanout.has_changed:
        differences = narrow(0)
        for x in range(width):
            differences |= rows[first + x] ^ (narrow(m.ram.words[source + x]) >> shift & mask)
        if not differences:
            return
    m.scanout.has_changed = True
    for x in range(width):
        rows[first + x] = narrow(m.ram.words[source + x]) >> shift & mask


@inline
def _set_line_word(out: Scanout, index: int, value: int) -> int:
    """Store a word of `lines`, and return the bits of it that changed."""
    differences = narrow(out.lines[index] ^ value)
    out.lines[index] = value
    return differences


@inline
def _copy_line(m: Machine, y: int, background: int, control: int, flags: int) -> None:
    out, first = m.scanout, min(y & 511, PAL_HEIGHT - 1) * LINE_WORDS
    differences = _set_line_word(out, first + LINE_BACKGROUND, background)
    differences |= _set_line_word(out, first + LINE_CONTROL, control)
    differences |= _set_line_word(out, first + LINE_FLAGS, flags)
    for n in range(CLUT_ENTRIES):
        differences |= _set_line_word(out, first + n, m.display.clut[n])
    out.has_changed |= differences != 0


@inline
def _interpolation_flags(m: Machine, control: int, y: int) -> int:
    display = m.display
    if not control & _BOTH_VERTICAL_BITS:
        return 0
    if display.dma & DOUBLE_HEIGHT:
        # A 24-bit picture has each field show the subpixel midway between a word's two halves.
        midway = (control >> V_SOURCE_SHIFT & 3) == (1 if m.clio.odd_field else 0)
        is_blend = midway and display.previous == (display.current ^ 2)
        return OWN_PREVIOUS_ROW | BLEND_WITH_PREVIOUS if is_blend else 0
    above = m.scanout.row_above if y else display.current
    return OWN_PREVIOUS_ROW if display.previous != above else 0


@inline
def _output_line(m: Machine, y: int) -> None:
    display, out = m.display, m.scanout
    fetching = FETCH_DISPLAY_LIST | FETCH_PIXELS
    shown = (display.dma & SHOW_PIXELS) != 0 and (m.madam.control & fetching) == fetching
    control = display.control
    if control & ONE_LINE_UNINTERPOLATED:
        control &= ~_BOTH_VERTICAL_BITS
    flags = _interpolation_flags(m, control, y) if shown else 0
    doubled = shown and (display.dma & DOUBLE_HEIGHT) != 0 and not flags

    upper_row = display.current & ~2 if doubled else display.current
    _copy_row(m, upper_row, out.pixels, y, 0xFFFF if shown else 0)
    if m.draw_log.is_recording and shown and not doubled and not flags & BLEND_WITH_PREVIOUS:
        log_scan(m, y, upper_row)
    has_second_row = doubled or flags != 0
    if has_second_row:
        _copy_row(m, upper_row + 2 if doubled else display.previous, out.second_rows, y, 0xFFFF)
    out.has_changed |= out.has_second_row[y] != has_second_row
    out.has_second_row[y] = has_second_row
    out.row_above, out.addresses[y] = display.current, upper_row
    if y == out.height >> 1:
        out.buffer = display.current
    _copy_line(m, y, display.background if shown else 0, control, flags)


@inline
def _read_list(m: Machine) -> None:
    display = m.display
    if display.line == FIRST_LIST_LINE:
        display.next_entry = m.madam.channels[DISPLAY_LIST_CHANNEL].address
        load_entry(m)
        # The OS names its closing entry, which lasts "the rest of the field" and links to the top.
        if not display.dma & LINE_COUNT:
            load_entry(m)
    elif display.lines_left <= 0:
        load_entry(m)


@unit
def scan_lines(m: Machine) -> None:
    display = m.display
    first_row = FIRST_PAL_ROW if m.clio.is_pal else FIRST_NTSC_ROW
    reached = line_at(m, m.clock.deadlines[SCAN_EVENT])
    while display.line <= reached:
        if m.madam.control & FETCH_DISPLAY_LIST:
            _read_list(m)
        if 0 <= display.line - first_row < m.scanout.height:
            _output_line(m, display.line - first_row)
        finish_line(display)
        display.line += 1
    _await_lines(m)
