"""The interrupt controller: two words of pending bits, and two of enables."""

from terzetto.console.clock import end_slice
from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine

# Sources, counted through both words.
VERTICAL_LINE = 0  # and 1
EXPANSION_BUS = 2
TIMER_1 = 10  # and down to 3, for timers 3, 5 and so on to 15
AUDIO_CLOCK = 11
DSP_OUTPUT_DMA = 12  # to 15
DSP_INPUT_DMA = 16  # to 28
EXPANSION_DMA = 29
PLAYER_BUS = 32

SECOND_WORD_SUMMARY = 1 << 31


@inline
def raise_interrupt(m: Machine, source: int) -> None:
    m.clio.pending[source >> 5] |= 1 << (source & 31)
    end_slice(m)


@inline
def is_awaited(m: Machine, source: int) -> bool:
    """Whether an interrupt source is enabled and not yet pending."""
    word = source >> 5
    return ((m.clio.enabled[word] & ~m.clio.pending[word]) >> (source & 31) & 1) != 0


@inline
def first_pending_word(m: Machine) -> int:
    summary = SECOND_WORD_SUMMARY if m.clio.pending[1] & m.clio.enabled[1] else 0
    return (m.clio.pending[0] & ~SECOND_WORD_SUMMARY) | summary


@inline
def interrupt_is_asserted(m: Machine) -> bool:
    return (first_pending_word(m) & (m.clio.enabled[0] | SECOND_WORD_SUMMARY)) != 0
