"""Unpacks the rows of a batch end to end, and notes what their times depend on."""

from terzetto.console.cel.rows import hidden_length
from terzetto.console.cel.source import (
    advance_source,
    decode_wide_texels,
    likely_width,
    row_stride,
    unpack_short_row,
)
from terzetto.console.cel.state import BATCH_ROWS, ROW_START
from terzetto.console.cel.texel_table import choose_table_or_raw, decode_if_raw
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine
from terzetto.console.memory import word_index

LONGEST_HIDDEN_ROW = 2048  # texels; the time of more might not fit in 32 bits
SHORT_ROW_WORDS = 128  # more than unpacking one can read


@inline
def may_be_painted_over(m: Machine) -> bool:
    """Whether the next row's source may be changed by painting the rows before it."""
    canvas = m.workspace.canvas
    return canvas.first_word - SHORT_ROW_WORDS < word_index(m.cel.source) < canvas.end_word


@inline
def _unpack_rows(m: Machine, most_rows: int, most_texels: int, widest: int, depth: int) -> int:
    cel, batch = m.cel, m.workspace.batch
    registers = cel.source, cel.rows_left, cel.last_row_length
    rows = count = 0
    while rows < most_rows and count + widest <= most_texels and not may_be_painted_over(m):
        row, stride = rows & (BATCH_ROWS - 1), row_stride(m)
        kept = packets = passed_over = 0
        if batch.lines[row]:
            first, limit = ROW_START + count, min(batch.longest[row], widest + 1) & 127
            texels, kept, packets, passed_over = unpack_short_row(m, first, limit, depth)
            if texels > widest:
                break
            cel.last_row_length = texels
        else:
            texels = hidden_length(cel, batch.longest[row], stride)
            if texels > LONGEST_HIDDEN_ROW:
                break
        batch.strides[row], batch.texels[row], batch.kept[row] = stride, texels, kept
        batch.packets[row], batch.passed_over[row] = packets, passed_over
        advance_source(cel, stride)
        batch.sources[row], cel.rows_left = cel.source, cel.rows_left - 1
        rows, count = rows + 1, count + kept
    cel.source, cel.rows_left, cel.last_row_length = registers
    batch.length = count
    return rows


@unit
def unpack_batch(m: Machine, most_rows: int, most_texels: int, widest: int) -> int:
    """Returns how many rows it has unpacked. It leaves the registers as they were."""
    depth = m.workspace.config.depth
    if depth <= 8:
        choose_table_or_raw(m, most_rows * likely_width(m.cel))
        rows = _unpack_rows(m, most_rows, most_texels, widest, depth)
        decode_if_raw(m, m.workspace.batch.length)
        return rows
    rows = _unpack_rows(m, most_rows, most_texels, widest, 16)
    decode_wide_texels(m, 0, m.workspace.batch.length)
    return rows
