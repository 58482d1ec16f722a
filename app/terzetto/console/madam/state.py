"""MADAM's registers."""

from typing import Annotated

from terzetto.console.compiler.layout import I32, I64, U32, Array, Struct, array, state

REGISTER_COUNT = 0x800 // 4
CHANNEL_COUNT = 32

# DMA channels. 0 to 12 feed the DSP, and 16 to 19 drain it.
EXPANSION_CHANNEL = 20
PLAYER_BUS_CHANNEL = 23
DISPLAY_LIST_CHANNEL = 24

# MCTL
FETCH_DISPLAY_LIST = 1 << 13
FETCH_PIXELS = 1 << 14
START_PLAYER_BUS = 1 << 15
WIDE_LINES = 1 << 20

CLIO_TIME_OUT = 1 << 2  # in AbortBits


@state
class Channel(Struct):
    """A length is in bytes, less 4, so a channel that has finished reads -4."""

    address: U32
    length: I32
    next_address: U32
    next_length: I32


@state
class MatrixEngine(Struct):
    inputs: Annotated[Array[int], array(I32, 24)]  # the matrix by rows, then the vector
    numerator: I32
    outputs: Annotated[Array[int], array(I32, 4)]
    results: Annotated[Array[int], array(I32, 4)]  # they become the outputs at the next command
    busy_until: I64


@state
class Madam(Struct):
    control: U32
    abort_bits: U32
    channels: Annotated[Array[Channel], array(Channel, CHANNEL_COUNT)]
    matrix: MatrixEngine
    plain: Annotated[Array[int], array(U32, REGISTER_COUNT)]  # registers that only store a value
