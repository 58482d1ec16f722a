"""MADAM's register map, at 0x03300000."""

from enum import IntEnum

from terzetto.console.cel.registers import (
    CEL_POINTERS,
    CEL_POINTERS_END,
    CEL_REGISTERS,
    CEL_REGISTERS_END,
    read_cel_register,
    status_bits,
    write_cel_register,
)
from terzetto.console.clock import changes_at
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.dsp.fifos import channel_was_written, is_audio_channel
from terzetto.console.dsp.frames import catch_up_dsp
from terzetto.console.machine import DEBUG_TEXT_SIZE, Machine
from terzetto.console.madam.matrix import matrix_status, run_matrix_command
from terzetto.console.madam.player_bus import transfer_player_bus
from terzetto.console.madam.state import REGISTER_COUNT, START_PLAYER_BUS

GREEN_MADAM = 0x0102_0000
MEMORY_FITTED = 0x29  # two banks of 1 MB, and 1 MB of VRAM

CHANNELS, CHANNELS_END = 0x400, 0x600
MATRIX_INPUTS, MATRIX_OUTPUTS, MATRIX_OUTPUTS_END = 0x600, 0x660, 0x670


class Register(IntEnum):
    REVISION = 0x000  # what is written here goes to the debug console
    MEMORY = 0x004
    CONTROL = 0x008
    ABORT_BITS = 0x020
    PRIVILEGE_BITS = 0x024
    STATUS = 0x028
    HIGHEST_BIT = 0x02C
    NUMERATOR = 0x680
    MATRIX_STATUS = 0x7F8
    MATRIX_COMMAND = 0x7FC


@inline
def _is_for_cels(offset: int) -> bool:
    return CEL_REGISTERS <= offset < CEL_REGISTERS_END or CEL_POINTERS <= offset < CEL_POINTERS_END


@inline
def _read_channel(m: Machine, number: int, word: int) -> int:
    if is_audio_channel(number):
        changes_at(m, 0)
        catch_up_dsp(m)
    channel = m.madam.channels[number]
    return (channel.address, channel.length, channel.next_address, channel.next_length)[word]


@inline
def _write_channel(m: Machine, number: int, word: int, value: int) -> None:
    if is_audio_channel(number):
        catch_up_dsp(m)
    channel = m.madam.channels[number]
    if word == 0:
        channel.address = value
    elif word == 1:
        channel.length = value
    elif word == 2:
        channel.next_address = value
    else:
        channel.next_length = value
    if is_audio_channel(number):
        channel_was_written(m, number, word)


@unit
def read_madam(m: Machine, offset: int) -> int:
    madam = m.madam
    if MATRIX_OUTPUTS <= offset < MATRIX_OUTPUTS_END:
        return madam.matrix.outputs[offset >> 2 & 3]
    if MATRIX_INPUTS <= offset < MATRIX_OUTPUTS:
        return madam.matrix.inputs[(offset - MATRIX_INPUTS) >> 2]
    if _is_for_cels(offset):
        return read_cel_register(m, offset)
    if CHANNELS <= offset < CHANNELS_END:
        return _read_channel(m, offset >> 4 & 31, offset >> 2 & 3)
    match offset:
        case Register.REVISION:
            return GREEN_MADAM
        case Register.MEMORY:
            return MEMORY_FITTED
        case Register.CONTROL:
            return madam.control
        case Register.ABORT_BITS:
            return madam.abort_bits
        case Register.STATUS:
            return status_bits(m.cel)
        case Register.HIGHEST_BIT:
            return madam.plain[offset >> 2].bit_length() - 1
        case Register.NUMERATOR:
            return madam.matrix.numerator
        case Register.MATRIX_STATUS:
            return matrix_status(m)
        case Register.PRIVILEGE_BITS:
            return 0
    return madam.plain[offset >> 2] if offset < 4 * REGISTER_COUNT else 0


@inline
def _print(m: Machine, character: int) -> None:
    if m.output.debug_length < DEBUG_TEXT_SIZE:
        m.output.debug_text[m.output.debug_length] = character
        m.output.debug_length += 1


@unit
def write_madam(m: Machine, offset: int, value: int) -> None:
    madam = m.madam
    if MATRIX_INPUTS <= offset < MATRIX_OUTPUTS:
        madam.matrix.inputs[(offset - MATRIX_INPUTS) >> 2] = value
    elif _is_for_cels(offset):
        write_cel_register(m, offset, value)
    elif CHANNELS <= offset < CHANNELS_END:
        _write_channel(m, offset >> 4 & 31, offset >> 2 & 3, value)
    elif offset < 4 * REGISTER_COUNT:
        match offset:
            case Register.REVISION:
                _print(m, value)
            case Register.CONTROL:
                madam.control = value & ~START_PLAYER_BUS
                if value & START_PLAYER_BUS:
                    transfer_player_bus(m)
            case Register.ABORT_BITS:
                madam.abort_bits = value
            case Register.NUMERATOR:
                madam.matrix.numerator = value
            case Register.MATRIX_COMMAND:
                run_matrix_command(m, value)
            case _:
                madam.plain[offset >> 2] = value
