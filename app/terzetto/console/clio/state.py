"""CLIO's registers."""

from typing import Annotated

from terzetto.console.compiler.layout import I64, U8, U16, U32, Array, Flag, Struct, array, state

TIMER_COUNT = 16
PLAIN_REGISTERS = 0x420 // 4

# ADBIO: four pins, then their output enables.
ROM_BANK_PIN = 0x04
WATCHDOG_PIN_DRIVEN = 0x88

# CStatBits: why the machine last started.
POWER_ON_RESET = 0x01
DISC_CHANGE_RESET = 0x40


@state
class Timer(Struct):
    count: U16
    reload: U16
    control: U8


@state
class Clio(Struct):
    pending: Annotated[Array[int], array(U32, 2)]
    enabled: Annotated[Array[int], array(U32, 2)]
    interrupt_lines: Annotated[Array[int], array(U16, 2)]  # VINT0 and VINT1
    timers: Annotated[Array[Timer], array(Timer, TIMER_COUNT)]
    slack: U16
    last_timer_scan: I64
    is_pal: Flag
    odd_field: Flag
    field_start: I64
    dma_enabled: U32
    reset_reason: U8
    pins: U8
    random: U32
    plain: Annotated[Array[int], array(U32, PLAIN_REGISTERS)]  # registers that only store a value
