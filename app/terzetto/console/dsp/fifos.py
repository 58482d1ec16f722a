"""The DMA channels between RAM and the DSP. Samples are big-endian, two to a word."""

from terzetto.console.bits import signed
from terzetto.console.clio.interrupts import (
    DSP_INPUT_DMA,
    DSP_OUTPUT_DMA,
    is_awaited,
    raise_interrupt,
)
from terzetto.console.clock import forget_idle_loop
from terzetto.console.compiler.marks import inline, routine, unit
from terzetto.console.dsp.state import (
    FIRST_OUTPUT_CHANNEL,
    FRACTION_BITS,
    INPUT_COUNT,
    INPUT_HEADS,
    INPUT_STATUS,
    OUTPUT_COUNT,
)
from terzetto.console.machine import Machine
from terzetto.console.memory import dma_read_half, dma_write_half

CHANNELS = FIRST_OUTPUT_CHANNEL + OUTPUT_COUNT
WORDS_WAITING = 2  # programs test only for "any" and "at least two"
RESERVE = 4  # the OS switches DMA off for a moment to queue a buffer, and the FIFO hides that


@inline
def is_audio_channel(number: int) -> bool:
    return number < INPUT_COUNT or FIRST_OUTPUT_CHANNEL <= number < CHANNELS


@inline
def _interrupt_of(number: int) -> int:
    if number < INPUT_COUNT:
        return DSP_INPUT_DMA + number
    return DSP_OUTPUT_DMA + number - FIRST_OUTPUT_CHANNEL


@inline
def _is_on(m: Machine, number: int) -> bool:
    return (m.clio.dma_enabled >> number & 1) != 0


@inline
def _can_move(m: Machine, number: int) -> bool:
    has_buffer = m.madam.channels[number].length >= 0
    return has_buffer and (_is_on(m, number) or m.dsp.fifos[number].reserve > 0)


@unit
def settle_channel(m: Machine, number: int) -> None:
    """Switch a channel to its next buffer if that is due, and update its FIFO status."""
    channel, fifo = m.madam.channels[number], m.dsp.fifos[number]
    if channel.length < 0 and _is_on(m, number):
        if fifo.end_is_owed:
            fifo.end_is_owed = False
            raise_interrupt(m, _interrupt_of(number))
        if fifo.next_is_valid and channel.next_address:  # and it stays valid, which makes a loop
            channel.address, channel.length = channel.next_address, channel.next_length
    if number < INPUT_COUNT:
        waiting = WORDS_WAITING if _can_move(m, number) else 0
        m.dsp.data[INPUT_STATUS + number] = waiting << FRACTION_BITS


@inline
def _advance(m: Machine, number: int) -> int:
    """Step past one sample, and return its address."""
    channel, fifo = m.madam.channels[number], m.dsp.fifos[number]
    address = channel.address & ~3
    if fifo.low_half_next:
        address += 2
        channel.address += 4
        channel.length -= 4
    fifo.low_half_next = not fifo.low_half_next
    if channel.length < 0 or not _is_on(m, number):
        fifo.end_is_owed = channel.length < 0
        fifo.reserve = max(fifo.reserve - 1, 0)
        settle_channel(m, number)
    return address


@inline
def take_input(m: Machine, number: int) -> int:
    """An empty FIFO repeats its head word."""
    if _can_move(m, number):
        sample = signed(dma_read_half(m, _advance(m, number)), 16)
        m.dsp.data[INPUT_HEADS + number] = sample << FRACTION_BITS
    return m.dsp.data[INPUT_HEADS + number]


@inline
def put_output(m: Machine, output: int, value: int) -> None:
    number = FIRST_OUTPUT_CHANNEL + output
    if _can_move(m, number):
        forget_idle_loop(m)
        dma_write_half(m, _advance(m, number), value >> FRACTION_BITS)


@routine
def channel_was_written(m: Machine, number: int, word: int) -> None:
    fifo = m.dsp.fifos[number]
    fifo.next_is_valid = word >= 2
    if word < 2:
        fifo.low_half_next = fifo.end_is_owed = False
    if word != 2:  # the next length is still to come
        settle_channel(m, number)


@routine
def switch_dma(m: Machine, enabled: int) -> None:
    changed = m.clio.dma_enabled ^ enabled
    m.clio.dma_enabled = enabled
    for number in range(CHANNELS):
        if changed >> number & 1 and is_audio_channel(number):
            m.dsp.fifos[number].reserve = 0 if _is_on(m, number) else RESERVE
            settle_channel(m, number)


@routine
def empty_fifos(m: Machine, which: int) -> None:
    for number in range(CHANNELS):
        if which >> number & 1 and is_audio_channel(number):
            m.dsp.fifos[number].reserve = 0
            settle_channel(m, number)


@inline
def frames_to_a_buffer_end(m: Machine, at_most: int) -> int:
    """The soonest that an awaited interrupt can come, at two samples a frame."""
    for number in range(CHANNELS):
        is_moving = is_audio_channel(number) and _can_move(m, number)
        if is_moving and is_awaited(m, _interrupt_of(number)):
            at_most = min(at_most, m.madam.channels[number].length // 4 + 1)
    return at_most
