"""Logs a whole cel as the engine starts on it, so that no record is left open between fields."""

from terzetto.console.cel.axis_aligned import ONE_PIXEL, is_axis_aligned
from terzetto.console.cel.ccb import is_like_frame_buffer
from terzetto.console.cel.flags import NO_REGION_FILL
from terzetto.console.cel.projector import advance_rows, extent, row_outline
from terzetto.console.cel.source import (
    advance_source,
    longest_row,
    row_stride,
    skipped_texels,
    unpack_row,
)
from terzetto.console.cel.state import LONGEST_ROW, ROW_START, CelEngine
from terzetto.console.cel.texel_table import fill_table, forget_tables
from terzetto.console.compiler.layout import Array
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.draw_log.outline import (
    PIXEL,
    Corners,
    exact_corners,
    is_in_reach,
    is_sprite,
    snapped_corners,
)
from terzetto.console.draw_log.pages import (
    add_record,
    add_work,
    log_stamped,
    pages_of,
    place_of,
    stamp_page,
)
from terzetto.console.draw_log.state import (
    BACKGROUND,
    BACKGROUND_PITCH,
    BLENDS,
    BOTTOM,
    CEL,
    CEL_WORDS,
    COLUMNS,
    CONTROL,
    CORNERS,
    FLAGS,
    HDDX,
    HDDY,
    HDX,
    HDY,
    IS_SPRITE,
    LEFT,
    LOG_WORDS,
    PIXC,
    POSITION_VH,
    PRE0,
    PRE1,
    RIGHT,
    ROWS,
    SOURCE,
    SUBPIXELS,
    TARGET,
    TARGET_PITCH,
    TEXTURE,
    TEXTURE_PITCH,
    TOP,
    VDX,
    VDY,
    VRAM_WORDS,
    X,
    Y,
)
from terzetto.console.machine import Machine
from terzetto.console.video.state import PAGE_WORDS

Box = tuple[int, int, int, int]  # left, top, and one past right and bottom
Places = tuple[int, int]  # the first and the last


@inline
def _store_registers(cel: CelEngine, words: Array[int], at: int) -> None:
    words[at + FLAGS], words[at + PIXC], words[at + CONTROL] = cel.flags, cel.pixc, cel.control
    words[at + PRE0], words[at + PRE1], words[at + SOURCE] = cel.pre0, cel.pre1, cel.source
    words[at + POSITION_VH], words[at + ROWS] = cel.position_vh, cel.rows_left
    words[at + X], words[at + HDX], words[at + VDX] = cel.x, cel.hdx, cel.vdx
    words[at + Y], words[at + HDY], words[at + VDY] = cel.y, cel.hdy, cel.vdy
    words[at + HDDX], words[at + HDDY] = cel.hddx, cel.hddy


@inline
def load_registers(cel: CelEngine, words: Array[int], at: int) -> None:
    cel.flags, cel.pixc, cel.control = words[at + FLAGS], words[at + PIXC], words[at + CONTROL]
    cel.pre0, cel.pre1, cel.source = words[at + PRE0], words[at + PRE1], words[at + SOURCE]
    cel.position_vh, cel.rows_left = words[at + POSITION_VH], words[at + ROWS]
    cel.x, cel.hdx, cel.vdx = words[at + X], words[at + HDX], words[at + VDX]
    cel.y, cel.hdy, cel.vdy = words[at + Y], words[at + HDY], words[at + VDY]
    cel.hddx, cel.hddy = words[at + HDDX], words[at + HDDY]


@inline
def _is_near_window(m: Machine, texels: int) -> bool:
    """Whether a row may show. Snapping can move it by up to a pixel."""
    outline, canvas = row_outline(m.cel, texels), m.workspace.canvas
    (left, right), (top, bottom) = extent(outline, 0), extent(outline, 1)
    return right >= -1 and left <= canvas.right and bottom >= -1 and top <= canvas.bottom


@inline
def _log_texels(m: Machine, texels: int) -> int:
    log, count = m.draw_log, min(unpack_row(m, texels) & 0x1FFF, LONGEST_ROW)
    start = log.length & (LOG_WORDS - 1)
    for n in range(count):
        log.words[start + n] = m.workspace.texels[ROW_START + n]
    log.length = start + count
    log.is_recording = log.length < LOG_WORDS
    return count


@inline
def _logs_unshaded(m: Machine) -> bool:
    """Whether the texels are logged unshaded, although the console shades them as it decodes."""
    config = m.workspace.config
    return m.draw_log.true_colour and config.depth <= 8 and not config.is_plain


@inline
def _log_rows(m: Machine, at: int, with_texels: bool) -> int:
    """Log the rows, even those that shrinking hides. Returns the most texels in any of them."""
    cel, log, longest = m.cel, m.draw_log, longest_row(m.cel)
    entry, columns = at + CEL_WORDS, 0
    if _logs_unshaded(m):
        fill_table(m, False)
    while cel.rows_left > 0 and log.is_recording:
        start, count = log.length, 0
        if _is_near_window(m, longest):
            count = _log_texels(m, longest) if with_texels else longest
        log.words[entry], log.words[entry + 1] = start, count
        entry, columns = entry + 2, max(columns, count)
        advance_source(cel, row_stride(m))
        advance_rows(cel, 1)
    if _logs_unshaded(m):
        forget_tables(m.workspace.config)
    return columns


@inline
def _covered(corners: Corners, size: int, margin: int, limit: int) -> tuple[int, int]:
    """The pixels that the corners span, clipped to 0..`limit`. A pixel is `size` of their units."""
    a, b, c, d = corners
    first, end = min(a, b, c, d) // size - margin, -(-max(a, b, c, d) // size) + margin
    return max(first, 0), min(end, limit)


@inline
def _box(m: Machine, corners: tuple[Corners, Corners], size: int, margin: int) -> Box:
    left, right = _covered(corners[0], size, margin, m.workspace.canvas.right)
    top, bottom = _covered(corners[1], size, margin, m.workspace.canvas.bottom)
    return left, top, right, bottom


@inline
def _places(address: int, pitch: int, box: Box) -> Places:
    """Where a box of a picture lies, given its address and the bytes in a pair of its lines."""
    first, last = (box[1] >> 1) * pitch // 4 + box[0], ((box[3] - 1) >> 1) * pitch // 4 + box[2] - 1
    return place_of(address) + first, place_of(address) + last


@inline
def _target(m: Machine, box: Box) -> Places:
    return _places(m.cel.write_base, m.workspace.canvas.write_pitch, box)


@inline
def _background(m: Machine, box: Box) -> Places:
    return _places(m.cel.read_base, m.workspace.canvas.read_pitch, box)


@inline
def _is_in_vram(places: Places) -> bool:
    return 0 <= places[0] <= places[1] < VRAM_WORDS


@inline
def _overlap(one: Places, other: Places) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]


@inline
def _texture(m: Machine) -> Places:
    """Where the source lies, if it has the form of a picture that cels may have drawn."""
    cel, config = m.cel, m.workspace.config
    if config.is_coded or config.depth != 16 or not is_like_frame_buffer(cel):
        return -1, -1
    address = cel.source + 4 * skipped_texels(cel)
    return _places(address, 4 * row_stride(m), (0, 0, longest_row(cel), cel.rows_left))


@inline
def _has_detail(m: Machine, places: Places) -> bool:
    found = False
    first, end = pages_of(places[0], places[1])
    for page in range(first, end):
        found |= m.draw_log.has_detail[page]
    return found


@inline
def _adds_no_detail(m: Machine, box: Box, texture: Places) -> bool:
    """Whether the cel is a sprite, and replaying it would only enlarge what the console draws."""
    config, target = m.workspace.config, _target(m, box)
    is_finer = m.draw_log.true_colour and not config.is_plain
    if is_finer or not (is_sprite(m.cel) and _is_in_vram(target)):
        return False
    mixes_detail = config.reads_buffer and _has_detail(m, _background(m, box))
    return not (mixes_detail or _has_detail(m, target) or _has_detail(m, texture))


@inline
def _set_busy(m: Machine, box: Box, has_detail: bool) -> None:
    """Note the pages that the console is about to draw on. Without detail, patches show them."""
    log, (first, last) = m.draw_log, _target(m, box)
    log.busy_first, log.busy_last = first // PAGE_WORDS, last // PAGE_WORDS
    for page in range(log.busy_first, log.busy_last + 1):
        if has_detail:
            log.has_detail[page] = True
        else:
            stamp_page(m, page)


@inline
def _log_what_it_uses(m: Machine, box: Box, texture: Places) -> None:
    """Bring the log up to date on all that the cel may read or write."""
    target, background = _target(m, box), _background(m, box)
    log_stamped(m, target[0], target[1], True)
    log_stamped(m, texture[0], texture[1], False)
    if m.workspace.config.reads_buffer:
        log_stamped(m, background[0], background[1], False)


@inline
def _is_order_free(m: Machine, box: Box) -> bool:
    """Whether the pixels of this box come out the same in whatever order they are painted."""
    cel, canvas = m.cel, m.workspace.canvas
    target, background = _target(m, box), _background(m, box)
    is_in_place = cel.read_base == cel.write_base and canvas.read_pitch == canvas.write_pitch
    is_apart = is_in_place or not _overlap(background, target)
    has_own_lines = 4 * box[2] <= canvas.write_pitch + 4 * box[0]
    is_in_ram = target[1] < VRAM_WORDS
    return is_in_ram and has_own_lines and (is_apart or not m.workspace.config.reads_buffer)


@inline
def _can_replay(m: Machine, box: Box, source: Places) -> bool:
    """Whether the cel stays in VRAM, and no pixel of it depends on another that it writes."""
    target, background = _target(m, box), _background(m, box)
    has_background = _is_in_vram(background) or not m.workspace.config.reads_buffer
    is_in_vram = _is_in_vram(target) and has_background
    return is_in_vram and _is_order_free(m, box) and not _overlap(source, target)


@inline
def _finish_record(m: Machine, at: int, corners: tuple[Corners, Corners], box: Box) -> None:
    cel, canvas, log, words = m.cel, m.workspace.canvas, m.draw_log, m.draw_log.words
    for n in range(4):
        words[at + CORNERS + 2 * n] = corners[0][n & 3]
        words[at + CORNERS + 2 * n + 1] = corners[1][n & 3]
    words[at + LEFT], words[at + TOP], words[at + RIGHT], words[at + BOTTOM] = box
    words[at + TARGET], words[at + TARGET_PITCH] = place_of(cel.write_base), canvas.write_pitch // 4
    words[at + BACKGROUND] = place_of(cel.read_base)
    words[at + BACKGROUND_PITCH] = canvas.read_pitch // 4
    words[at + BLENDS] = m.workspace.config.needs_blend or _logs_unshaded(m)
    words[at + IS_SPRITE] = is_sprite(cel)
    words[at - 1] = log.length - at
    _set_busy(m, box, True)
    add_work(m, (box[2] - box[0]) * (box[3] - box[1]))


@inline
def _log_cel(m: Machine) -> bool:
    """Returns whether the log accounts for all that the cel draws in VRAM."""
    cel, log, texture = m.cel, m.draw_log, _texture(m)
    has_texture = _is_in_vram(texture)
    reach = exact_corners(cel, longest_row(cel), cel.rows_left)
    box = _box(m, reach, PIXEL, 1)
    if is_in_reach(reach[0]) and is_in_reach(reach[1]) and _adds_no_detail(m, box, texture):
        _set_busy(m, box, False)  # a page costs far less than the many sprites that it may hold
        return True
    _log_what_it_uses(m, box, texture)
    start = log.length
    at = add_record(m, CEL, CEL_WORDS + 2 * cel.rows_left)
    _store_registers(cel, log.words, at)
    log.words[at + TEXTURE] = texture[0]
    log.words[at + TEXTURE_PITCH] = row_stride(m) if has_texture else 0
    log.words[at + COLUMNS] = columns = _log_rows(m, at, not has_texture)
    rows_read = place_of(log.words[at + SOURCE]), place_of(cel.source) - 1
    source = texture if has_texture else rows_read
    load_registers(cel, log.words, at)
    add_work(m, log.length - start)

    xs, ys = exact_corners(cel, columns, cel.rows_left)
    corners = snapped_corners(cel, columns, cel.rows_left, log.whole_corners)
    box = _box(m, corners, SUBPIXELS, 0)
    is_in_dram = _target(m, box)[1] < 0
    is_unseen = box[0] >= box[2] or box[1] >= box[3] or is_in_dram
    can_log = is_in_reach(xs) and is_in_reach(ys) and (is_unseen or _can_replay(m, box, source))
    if log.is_recording and can_log and columns and not is_unseen:
        _finish_record(m, at, corners, box)
    else:
        log.length = start
    return can_log or not columns


@inline
def _is_straight_line(cel: CelEngine) -> bool:
    """Whether this is a horizontal or vertical line as the OS draws it: one slanted texel.

    The slant is a single pixel, so it would show only at a higher resolution.
    """
    is_one_texel = longest_row(cel) == 1 and cel.rows_left == 1 and not cel.hddx | cel.hddy
    is_vertical = abs(cel.hdx) == PIXEL and not cel.hdy and abs(cel.vdx) == ONE_PIXEL
    is_horizontal = abs(cel.hdy) == PIXEL and not cel.hdx and abs(cel.vdy) == ONE_PIXEL
    return is_one_texel and (is_vertical or is_horizontal)


@unit
def log_cel(m: Machine) -> None:
    """Log the cel whose CCB was just loaded, or else have its pixels stamped as they are drawn."""
    cel, log = m.cel, m.draw_log
    log.busy_last = -1
    is_dotted = (cel.flags & NO_REGION_FILL) != 0 and not is_axis_aligned(cel)
    log.stamps_cel = is_dotted or _is_straight_line(cel) or not _log_cel(m)
    window = 0, 0, m.workspace.canvas.right, m.workspace.canvas.bottom
    if log.stamps_cel and not _is_order_free(m, window):
        # Stamping paints in another order than the fast paths do, which would change this cel.
        log.stamps_cel = log.is_recording = False
