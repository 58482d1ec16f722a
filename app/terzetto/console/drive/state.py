"""The drive's FIFOs and mechanism."""

from typing import Annotated

from terzetto.console.compiler.layout import I64, U8, U16, Array, Flag, Struct, array, state

COMMAND_SIZE = 7
ABORT = 0x08  # the one command that is a single byte
READ = 0x10
REPLY_FIFO_SIZE = 64
LARGEST_SECTOR = 2449  # audio, subcode and an error byte
BUFFERED_SECTORS = 16

# The status byte that ends every reply.
READY, DOUBLE_SPEED, FAILED, SPINNING, DISC_IN, TRAY_CLOSED = 0x01, 0x02, 0x10, 0x20, 0x40, 0x80


@state
class Drive(Struct):
    selected: U8  # the unit that the bus is addressing
    controller_enables: U8
    enables: U8  # the low bits of the poll register
    media_changed: Flag
    command: Annotated[Array[int], array(U8, COMMAND_SIZE)]
    command_length: U8
    replies: Annotated[Array[int], array(U8, REPLY_FIFO_SIZE)]
    reply_start: U8
    reply_length: U8
    data: Annotated[Array[int], array(U8, LARGEST_SECTOR)]  # the sector being read
    data_position: U16
    data_length: U16
    status: U8
    error: U8
    modes: Annotated[Array[int], array(U8, 8 * 4)]  # four values for each page
    sector: I64  # the one in `data`, or the next to come
    sectors_left: I64
    sector_ready: I64  # when it came, or will come, off the disc
    tray_closes: I64  # after a change of disc; 0 otherwise
