"""The DMA transfer that reads every controller, as one long shift register."""

from terzetto.console.clio.beam import line_at, start_of_line
from terzetto.console.clio.interrupts import PLAYER_BUS, raise_interrupt
from terzetto.console.clock import NEVER, now, schedule
from terzetto.console.compiler.marks import inline, routine
from terzetto.console.machine import PLAYER_BUS_EVENT, PLAYER_BUS_SIZE, Machine
from terzetto.console.madam.state import PLAYER_BUS_CHANNEL
from terzetto.console.memory import dma_write_byte

END_OF_CHAIN = 0xFF
LEAD_IN = 4  # bytes that mean nothing and that the OS skips
LONGEST_TRANSFER = 1024  # the OS asks for 200 bytes at most
# The bus shifts a byte in each line of the picture, and not before this line.
FIRST_SHIFT_LINE = 16


@routine
def transfer_player_bus(m: Machine) -> None:
    """The bytes arrive at once, and the interrupt when a console would have shifted them all."""
    channel = m.madam.channels[PLAYER_BUS_CHANNEL]
    size = min(max((channel.length + 4) & ~3, 0), LONGEST_TRANSFER)
    for n in range(size):
        is_report = LEAD_IN <= n < LEAD_IN + PLAYER_BUS_SIZE
        value = m.player_bus[n - LEAD_IN] if is_report else END_OF_CHAIN
        dma_write_byte(m, (channel.address & ~3) + n, value)
    channel.address += size
    channel.next_address += size  # on this channel, where the outgoing bits come from
    channel.length = -4
    first_line = max(line_at(m, now(m)) + 1, FIRST_SHIFT_LINE)
    schedule(m, PLAYER_BUS_EVENT, start_of_line(m, first_line + size))


@inline
def finish_player_bus(m: Machine) -> None:
    m.clock.deadlines[PLAYER_BUS_EVENT] = NEVER
    raise_interrupt(m, PLAYER_BUS)
