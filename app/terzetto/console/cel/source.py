"""Unpacks and decodes a row of the cel's source. A row is a stream of bits, highest first."""

from terzetto.console.bits import WORD
from terzetto.console.cel.ccb import depth_of, height_of, is_like_frame_buffer
from terzetto.console.cel.decoder import OPAQUE, decode_raw
from terzetto.console.cel.flags import PACKED
from terzetto.console.cel.projector import Span
from terzetto.console.cel.state import (
    LONGEST_ROW,
    ROW_START,
    VECTOR,
    WIDEST_SPAN,
    CelEngine,
    whole_vectors,
)
from terzetto.console.cel.texel_table import choose_table
from terzetto.console.compiler.layout import narrow
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine
from terzetto.console.memory import dma_read_word, word_index

END_OF_ROW, LITERAL, TRANSPARENT, REPEAT = range(4)  # the packets of a packed row
SHORT_RUN, USUAL_RUN = 4, 16  # texels

# How far a packed row has been read: in bits, texels and packets, and the texels passed over.
Tally = tuple[int, int, int, int]


@inline
def skipped_texels(cel: CelEngine) -> int:
    return cel.pre0 >> 24 & 15


@inline
def unpacked_width(cel: CelEngine) -> int:
    return (cel.pre1 & 0x7FF) + 1


@inline
def likely_width(cel: CelEngine) -> int:
    """A packed cel has no width, and is taken as square."""
    return height_of(cel) if cel.flags & PACKED else unpacked_width(cel)


@inline
def row_stride(m: Machine) -> int:
    """Words from this row's start to the next one's. A packed row opens by saying so."""
    word = dma_read_word(m, m.cel.source) if m.cel.flags & PACKED else m.cel.pre1
    return (word >> 16 & 0x3FF if depth_of(m.cel) >= 8 else word >> 24) + 2


@inline
def longest_row(cel: CelEngine) -> int:
    """The texels in each row; for a packed cel, the most that there can be."""
    return LONGEST_ROW if cel.flags & PACKED else max(unpacked_width(cel) - skipped_texels(cel), 0)


@inline
def advance_source(cel: CelEngine, stride: int) -> None:
    if cel.rows_left & 1 or not is_like_frame_buffer(cel):
        cel.source += 4 * stride


@inline
def _word_at(m: Machine, position: int) -> int:
    """The index of a bit of the row, in bounds that let the compiler drop its own checks."""
    return word_index(m.cel.source) + (position >> 5 & (WIDEST_SPAN - 1))


@inline
def _peek(m: Machine, position: int) -> int:
    """The 32 bits from this bit of the row."""
    index = _word_at(m, position)
    return (m.ram.words[index] << 32 | m.ram.words[index + 1]) << (position & 31) >> 32 & WORD


@inline
def _nth_texel(m: Machine, bits: int, n: int, depth: int) -> int:
    """Decode the nth texel in `bits`, counting from bit 31. A 16-bit texel stays raw."""
    config, texel = m.workspace.config, bits >> (32 - (n + 1) * depth)
    if depth == 16:
        return OPAQUE | (texel & 0xFFFF)
    return config.decoded[config.table][texel & config.index_mask]


@inline
def _unpack_texels(m: Machine, position: int, first: int, count: int, depth: int) -> None:
    """Decode `count` texels from this bit of the row. May write up to four past the end."""
    group = 2 if depth == 16 else 4
    # Counting in bits, by a step that the compiler cannot see, keeps it from vectorising look-ups.
    end, step = position + count * depth, group * m.workspace.config.depth
    while True:
        bits = _peek(m, position)
        for n in range(group):
            m.workspace.texels[(first & 0x1FFF) + n] = _nth_texel(m, bits, n, depth)
        position, first = position + step, first + group
        if position >= end:
            return


@inline
def _unpack_wide_texels(m: Machine, position: int, first: int, count: int) -> None:
    """As `_unpack_texels`, for many of 16 bits. May write up to two vectors past the end."""
    start, shift = _word_at(m, position), position & 31
    for n in range(whole_vectors((count + 1) >> 1) & 63):
        later = narrow(m.ram.words[start + n + 1] >> 1) >> (31 - shift)
        pair = narrow(m.ram.words[start + n]) << shift | later
        m.workspace.texels[(first & 0x1FFF) + 2 * n] = OPAQUE | (pair >> 16 & 0xFFFF)
        m.workspace.texels[(first & 0x1FFF) + 2 * n + 1] = OPAQUE | (pair & 0xFFFF)


@inline
def fill_texels(m: Machine, first: int, count: int, decoded: int) -> None:
    """Repeat one decoded texel. May write up to USUAL_RUN past the end."""
    first &= 0x1FFF
    for n in range(USUAL_RUN):
        m.workspace.texels[first + n] = decoded
    if count > USUAL_RUN:
        for n in range(whole_vectors(count)):
            m.workspace.texels[first + n] = decoded


@inline
def _packet_at(m: Machine, position: int) -> tuple[int, int, int]:
    """A packet's kind, its length in texels, and the bits that follow its header."""
    bits = _peek(m, position)
    return bits >> 30, (bits >> 24 & 63) + 1, bits << 8


@inline
def _pass_packets(m: Machine, tally: Tally, column: int, limit: int, depth: int) -> Tally:
    """Count packets without unpacking them, up to the one that holds this column."""
    (position, length, packets, passed_over), end = tally, 32 * row_stride(m)
    while position < end and length < limit:
        packet, count, _ = _packet_at(m, position)
        if packet == END_OF_ROW or length + count > column:
            break
        position += 8 + (count * depth if packet == LITERAL else depth if packet == REPEAT else 0)
        passed_over += count if packet == TRANSPARENT else 0
        length, packets = length + count, packets + 1
    return position, length, packets, passed_over


@inline
def _unpack_packets(
    m: Machine, tally: Tally, first: int, limit: int, depth: int
) -> tuple[Tally, Span]:
    """Also returns the columns outside which their texels are transparent."""
    (position, length, packets, passed_over), end = tally, 32 * row_stride(m)
    opaque_start, opaque_end = LONGEST_ROW, 0
    while position < end and length < limit:
        packet, count, bits = _packet_at(m, position)
        position += 8
        if packet == END_OF_ROW:
            position = end
            break
        if packet == LITERAL:
            if depth == 16 and count > SHORT_RUN:
                _unpack_wide_texels(m, position, first + length, count)
            else:
                _unpack_texels(m, position, first + length, count, depth)
            position += count * depth
        else:
            repeated = _nth_texel(m, bits, 0, depth)
            fill_texels(m, first + length, count, repeated if packet == REPEAT else 0)
            position += depth if packet == REPEAT else 0
            passed_over += 0 if packet == REPEAT else count
        if packet != TRANSPARENT:
            opaque_start, opaque_end = min(opaque_start, length), length + count
        length, packets = length + count, packets + 1
    return (position, length, packets, passed_over), (opaque_start, opaque_end)


@inline
def _row_opening(depth: int) -> Tally:
    return 16 if depth >= 8 else 8, 0, 0, 0


@inline
def _unpack_packed(m: Machine, first: int, limit: int, wanted: Span, depth: int) -> int:
    """Packets outside the wanted columns are counted too, because they take time."""
    space, tally = m.workspace, _row_opening(depth)
    if wanted[0]:
        tally = _pass_packets(m, tally, wanted[0], limit, depth)
    tally, opaque = _unpack_packets(m, tally, first, min(wanted[1], limit), depth)
    _, length, packets, passed_over = _pass_packets(m, tally, 2 * LONGEST_ROW, limit, depth)
    space.packets, space.texels_passed_over = packets, passed_over
    space.opaque_start, space.opaque_end = opaque
    return min(length, limit)


@inline
def _unpack_half_words(m: Machine, first: int, wanted: Span, depth: int) -> None:
    """As in a frame buffer, even rows are the words' high halves and odd rows the low."""
    start, shift = word_index(m.cel.source), 0 if m.cel.rows_left & 1 else 16
    if depth == 16:
        skipped = wanted[0] & (WIDEST_SPAN - 1)
        for n in range(whole_vectors(wanted[1] - skipped)):
            word = narrow(m.ram.words[start + skipped + n])
            m.workspace.texels[first + skipped + n] = OPAQUE | (word >> shift & 0xFFFF)
        return
    for n in range(wanted[0], wanted[1]):
        index = start + ((n * depth) >> 4)
        halves = m.ram.words[index] >> shift << 16 | (m.ram.words[index + 1] >> shift & 0xFFFF)
        m.workspace.texels[first + n] = _nth_texel(m, halves << ((n * depth) & 15), 0, depth)


@inline
def _unpack_whole_words(m: Machine, first: int, wanted: Span) -> None:
    skipped = wanted[0] >> 1 & (WIDEST_SPAN // 2 - 1)
    start, first = word_index(m.cel.source) + skipped, first + 2 * skipped
    for n in range(whole_vectors(((wanted[1] + 1) >> 1) - skipped)):
        word = narrow(m.ram.words[start + n])
        m.workspace.texels[first + 2 * n] = OPAQUE | (word >> 16 & 0xFFFF)
        m.workspace.texels[first + 2 * n + 1] = OPAQUE | (word & 0xFFFF)


@inline
def _unpack_plain(m: Machine, first: int, wanted: Span, depth: int) -> None:
    if is_like_frame_buffer(m.cel):
        _unpack_half_words(m, first, wanted, depth)
    elif depth == 16:
        _unpack_whole_words(m, first, wanted)
    else:
        _unpack_texels(m, wanted[0] * depth, first + wanted[0], wanted[1] - wanted[0], depth)


@inline
def _decode_wide(m: Machine, first: int, end: int, is_coded: bool, is_plain: bool) -> None:
    row, start = m.workspace.texels, ROW_START + (first & (LONGEST_ROW - 1))
    for n in range(start, start + min((end - first + VECTOR - 1) & (0x2000 - VECTOR), LONGEST_ROW)):
        row[n] = decode_raw(m, row[n], 16, is_coded, is_plain)


@inline
def decode_wide_texels(m: Machine, first: int, end: int) -> None:
    config = m.workspace.config
    if config.is_coded:
        _decode_wide(m, first, end, True, config.is_plain)
    elif config.is_plain:
        _decode_wide(m, first, end, False, True)
    else:
        _decode_wide(m, first, end, False, False)


@inline
def _unpack(m: Machine, texels: int, columns: Span, depth: int) -> int:
    cel, skipped = m.cel, skipped_texels(m.cel)
    first, width = ROW_START - skipped, min((texels & 0x1FFF) + skipped, LONGEST_ROW)
    wanted = (columns[0] & 0x1FFF) + skipped, min((columns[1] & 0x1FFF) + skipped, LONGEST_ROW)
    if cel.flags & PACKED:
        width = _unpack_packed(m, first, width, wanted, depth)
    else:
        _unpack_plain(m, first, wanted, depth)
    return max(width - skipped, 0)


@unit
def unpack_columns(m: Machine, texels: int, first: int, end: int) -> int:
    """Like `unpack_row`, but only the columns from `first` up to `end` need be filled."""
    config = m.workspace.config
    if config.depth <= 8:
        choose_table(m)
        return _unpack(m, texels, (first, end), config.depth)
    count = _unpack(m, texels, (first, end), 16)
    decode_wide_texels(m, first, max(min(end, count), first))
    return count


@inline
def unpack_short_row(m: Machine, first: int, limit: int, depth: int) -> tuple[int, int, int, int]:
    """Fill up to `limit` of `texels` from `first`, and leave those before it alone.

    Returns how many, how many of those precede its transparent margin, its packets, and the texels
    that they pass over. The caller chooses the table, and decodes any raw texels.
    """
    skipped, first = skipped_texels(m.cel), first & 0xFFF
    length = opaque_end = width = limit + skipped
    packets = passed_over = 0
    if m.cel.flags & PACKED:
        tally, (_, opaque_end) = _unpack_packets(m, _row_opening(depth), first, width, depth)
        _, length, packets, passed_over = tally
    else:
        _unpack_plain(m, first, (0, width), depth)
    kept = max(min(opaque_end, width) - skipped, 0)
    if skipped:
        for n in range(kept & 127):
            m.workspace.texels[first + n] = m.workspace.texels[first + skipped + n]
    return max(min(length, width) - skipped, 0), kept, packets, passed_over


@inline
def opaque_columns(m: Machine, first: int, end: int) -> Span:
    """Of these columns of the row just unpacked, those between its transparent margins."""
    if not m.cel.flags & PACKED:
        return first, end
    space, skipped = m.workspace, skipped_texels(m.cel)
    return max(first, space.opaque_start - skipped), min(end, space.opaque_end - skipped)


@inline
def unpack_row(m: Machine, texels: int) -> int:
    """Fill `texels` from ROW_START. Returns the number of texels: fewer, if a packed row ends."""
    return unpack_columns(m, texels, 0, texels)
