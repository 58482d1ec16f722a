"""The cel engine's part of MADAM's register map."""

from enum import IntEnum

from terzetto.console.cel.flags import CONTROL_BITS
from terzetto.console.cel.state import DRAWING, IDLE, PAUSED, CelEngine
from terzetto.console.cel.texel_table import forget_tables
from terzetto.console.clock import end_slice
from terzetto.console.compiler.layout import narrow
from terzetto.console.compiler.marks import inline, routine
from terzetto.console.machine import Machine

CEL_REGISTERS, PLUT, CEL_REGISTERS_END = 0x100, 0x180, 0x200
CEL_POINTERS, CEL_POINTERS_END = 0x5A0, 0x5B0
LOWER_HALVES = 4  # each vector has a register for its upper 16 bits, and then one for its lower

IS_ON, IS_PAUSED, PAUSE_IS_REQUESTED = 1 << 4, 1 << 5, 1 << 7
CLIP_BITS = 0x07FF_07FF
POINTER_BITS = 0xFF_FFFC


class Register(IntEnum):
    START = 0x100
    STOP = 0x104
    CONTINUE = 0x108
    PAUSE = 0x10C
    CONTROL = 0x110
    PIXC = 0x120
    WIDTHS = 0x130
    CLIP = 0x134
    READ_BASE = 0x138
    WRITE_BASE = 0x13C
    POSITION = 0x140
    VD = 0x148
    HD = 0x150
    HDD = 0x158
    CCB = 0x5A0
    NEXT_CCB = 0x5A4
    PLUT_ADDRESS = 0x5A8
    SOURCE = 0x5AC


@inline
def status_bits(cel: CelEngine) -> int:
    if cel.status == IDLE:
        return 0
    paused = IS_PAUSED if cel.status == PAUSED else 0
    return IS_ON | paused | (PAUSE_IS_REQUESTED if cel.pause_requested else 0)


@inline
def _halves(offset: int, x: int, y: int) -> int:
    shift = 0 if offset & LOWER_HALVES else 16
    return (x >> shift & 0xFFFF) << 16 | (y >> shift & 0xFFFF)


@inline
def _with_halves(offset: int, x: int, y: int, value: int) -> tuple[int, int]:
    shift = 0 if offset & LOWER_HALVES else 16
    kept = ~(0xFFFF << shift)
    return (x & kept) | value >> 16 << shift, (y & kept) | (value & 0xFFFF) << shift


@inline
def _register_at(offset: int) -> int:
    return offset & ~LOWER_HALVES if 0x140 <= offset < 0x160 else offset


@routine
def read_cel_register(m: Machine, offset: int) -> int:
    cel = m.cel
    if PLUT <= offset < CEL_REGISTERS_END:
        return cel.plut[(offset - PLUT) >> 2]
    match _register_at(offset):
        case Register.CONTROL:
            return cel.control
        case Register.PIXC:
            return cel.pixc
        case Register.WIDTHS:
            return cel.widths
        case Register.CLIP:
            return cel.clip
        case Register.READ_BASE:
            return cel.read_base
        case Register.WRITE_BASE:
            return cel.write_base
        case Register.POSITION:
            return _halves(offset, cel.x, cel.y)
        case Register.VD:
            return _halves(offset, cel.vdx, cel.vdy)
        case Register.HD:
            return _halves(offset, cel.hdx, cel.hdy)
        case Register.HDD:
            return _halves(offset, cel.hddx, cel.hddy)
        case Register.CCB:
            return cel.ccb
        case Register.NEXT_CCB:
            return cel.next_ccb
        case Register.PLUT_ADDRESS:
            return cel.plut_address
        case Register.SOURCE:
            return cel.source
    return 0


@inline
def plut_pair(cel: CelEngine, pair: int) -> int:
    return narrow(cel.plut[2 * pair]) << 16 | cel.plut[2 * pair + 1]


@inline
def set_plut_pair(m: Machine, pair: int, word: int) -> None:
    m.cel.plut[2 * pair], m.cel.plut[2 * pair + 1] = word >> 16, word
    if m.workspace.config.is_coded:
        forget_tables(m.workspace.config)


@routine
def write_cel_register(m: Machine, offset: int, value: int) -> None:
    cel = m.cel
    if cel.rows_left > 0 and offset != Register.CONTINUE and offset != Register.PAUSE:
        m.draw_log.is_recording = False  # it holds the whole cel, which may now end differently
    if PLUT <= offset < CEL_REGISTERS_END:
        set_plut_pair(m, offset >> 2 & 15, value)
    match _register_at(offset):
        case Register.START:
            cel.status, cel.pause_requested, cel.rows_left, cel.flags = DRAWING, False, 0, 0
            end_slice(m)
        case Register.STOP:
            cel.status, cel.pause_requested = IDLE, False
        case Register.CONTINUE:
            if cel.status == PAUSED:
                cel.status = DRAWING
                end_slice(m)
        case Register.PAUSE:
            cel.pause_requested = cel.status != IDLE
        case Register.CONTROL:
            cel.control = value & CONTROL_BITS
        case Register.PIXC:
            cel.pixc = value
        case Register.WIDTHS:
            cel.widths = value & 0xFFFF
        case Register.CLIP:
            cel.clip = value & CLIP_BITS
        case Register.READ_BASE:
            cel.read_base = value & POINTER_BITS
        case Register.WRITE_BASE:
            cel.write_base = value & POINTER_BITS
        case Register.POSITION:
            cel.x, cel.y = _with_halves(offset, cel.x, cel.y, value)
        case Register.VD:
            cel.vdx, cel.vdy = _with_halves(offset, cel.vdx, cel.vdy, value)
        case Register.HD:
            cel.hdx, cel.hdy = _with_halves(offset, cel.hdx, cel.hdy, value)
        case Register.HDD:
            cel.hddx, cel.hddy = _with_halves(offset, cel.hddx, cel.hddy, value)
        case Register.CCB:
            cel.ccb = value & POINTER_BITS
        case Register.NEXT_CCB:
            cel.next_ccb = value & POINTER_BITS
        case Register.PLUT_ADDRESS:
            cel.plut_address = value & POINTER_BITS
        case Register.SOURCE:
            cel.source = value & POINTER_BITS
