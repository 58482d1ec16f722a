"""Unpacks and decodes a row of the cel's source. A row is a stream of bits, highest first."""

from terzetto.console.bits import WORD
from terzetto.console.cel.ccb import depth_of, is_like_frame_buffer
from terzetto.console.cel.decoder import OPAQUE, decode_texel
from terzetto.console.cel.flags import PACKED
from terzetto.console.cel.state import CHUNK, LONGEST_ROW, ROW_START, CelEngine
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine
from terzetto.console.memory import dma_read_word, word_index

END_OF_ROW, LITERAL, TRANSPARENT, REPEAT = range(4)  # the packets of a packed row


@inline
def skipped_texels(cel: CelEngine) -> int:
    return cel.pre0 >> 24 & 15


@inline
def unpacked_width(cel: CelEngine) -> int:
    return (cel.pre1 & 0x7FF) + 1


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
def _peek(m: Machine, position: int) -> int:
    """The 32 bits at a bit address."""
    index = position >> 5
    return (m.ram.words[index] << 32 | m.ram.words[index + 1]) >> (32 - (position & 31)) & WORD


@inline
def _first_texel(m: Machine, bits: int, depth: int) -> int:
    """Decode the texel at the top of `bits`. A 16-bit one is left for `_decode_wide`."""
    if depth == 16:
        return OPAQUE | (bits >> 16 & 0xFFFF)
    config = m.workspace.config
    return config.decoded[bits >> (32 - depth) & config.index_mask]


@inline
def _unpack_texels(m: Machine, position: int, first: int, count: int, depth: int) -> None:
    """Decode `count` texels from a bit address. May write up to three past the end."""
    group = 2 if depth == 16 else 4
    done = 0
    while done < count:
        bits = _peek(m, position + done * depth)
        for n in range(group):
            decoded = _first_texel(m, bits << (n * depth), depth)
            m.workspace.texels[((first + done) & 0x1FFF) + n] = decoded
        done += group


@inline
def fill_texels(m: Machine, first: int, count: int, decoded: int) -> None:
    """Repeat one decoded texel. May write up to CHUNK past the end."""
    end = first + count
    while True:
        for n in range(CHUNK):
            m.workspace.texels[(first & 0x1FFF) + n] = decoded
        first += CHUNK
        if first >= end:
            return


@inline
def _unpack_packed(m: Machine, first: int, limit: int, depth: int) -> int:
    start = 32 * word_index(m.cel.source)
    position, end = start + (16 if depth >= 8 else 8), start + 32 * row_stride(m)
    length = packets = passed_over = 0
    while position < end and length < limit:
        bits = _peek(m, position)
        packet, count = bits >> 30, (bits >> 24 & 63) + 1
        position += 8
        if packet == END_OF_ROW:
            break
        if packet == LITERAL:
            _unpack_texels(m, position, first + length, count, depth)
            position += count * depth
        else:
            repeated = _first_texel(m, bits << 8, depth)
            fill_texels(m, first + length, count, repeated if packet == REPEAT else 0)
            position += depth if packet == REPEAT else 0
            passed_over += 0 if packet == REPEAT else count
        length += count
        packets += 1
    m.workspace.packets, m.workspace.texels_passed_over = packets, passed_over
    return min(length, limit)


@inline
def _unpack_half_words(m: Machine, first: int, count: int, depth: int) -> None:
    """As in a frame buffer, even rows are the words' high halves and odd rows the low."""
    start, shift = word_index(m.cel.source), 0 if m.cel.rows_left & 1 else 16
    if depth == 16:
        for n in range(count):
            m.workspace.texels[first + n] = OPAQUE | (m.ram.words[start + n] >> shift & 0xFFFF)
        return
    for n in range(count):
        index = start + ((n * depth) >> 4)
        halves = m.ram.words[index] >> shift << 16 | (m.ram.words[index + 1] >> shift & 0xFFFF)
        m.workspace.texels[first + n] = _first_texel(m, halves << ((n * depth) & 15), depth)


@inline
def _unpack_whole_words(m: Machine, first: int, count: int) -> None:
    start = word_index(m.cel.source)
    for n in range((count + 1) >> 1):
        word = m.ram.words[start + n]
        m.workspace.texels[first + 2 * n] = OPAQUE | word >> 16
        m.workspace.texels[first + 2 * n + 1] = OPAQUE | (word & 0xFFFF)


@inline
def _decode_wide(m: Machine, count: int, is_coded: bool, is_plain: bool) -> None:
    row = m.workspace.texels
    for n in range(ROW_START, ROW_START + min(count, LONGEST_ROW)):
        marked = row[n]
        decoded = decode_texel(m, marked & 0xFFFF, 16, is_coded, is_plain)
        row[n] = decoded if marked else 0


@inline
def _unpack(m: Machine, texels: int, depth: int) -> int:
    cel = m.cel
    first = ROW_START - skipped_texels(cel)
    width = min((texels & 0x1FFF) + skipped_texels(cel), LONGEST_ROW)
    if cel.flags & PACKED:
        width = _unpack_packed(m, first, width, depth)
    elif is_like_frame_buffer(cel):
        _unpack_half_words(m, first, width, depth)
    elif depth == 16:
        _unpack_whole_words(m, first, width)
    else:
        _unpack_texels(m, 32 * word_index(cel.source), first, width, depth)
    return max(width - skipped_texels(cel), 0)


@unit
def unpack_row(m: Machine, texels: int) -> int:
    """Fill `texels` from ROW_START. Returns the number of texels: fewer, if a packed row ends."""
    config = m.workspace.config
    if config.depth <= 8:
        return _unpack(m, texels, config.depth)
    count = _unpack(m, texels, 16)
    if config.is_coded:
        _decode_wide(m, count, True, config.is_plain)
    elif config.is_plain:
        _decode_wide(m, count, False, True)
    else:
        _decode_wide(m, count, False, False)
    return count
