"""The DMA transfer that reads every controller, as one long shift register."""

from terzetto.console.clio.interrupts import PLAYER_BUS, raise_interrupt
from terzetto.console.compiler.marks import routine
from terzetto.console.machine import PLAYER_BUS_SIZE, Machine
from terzetto.console.madam.state import PLAYER_BUS_CHANNEL
from terzetto.console.memory import dma_write_byte

END_OF_CHAIN = 0xFF
LEAD_IN = 4  # bytes that mean nothing and that the OS skips
LONGEST_TRANSFER = 1024  # the OS asks for 200 bytes at most


@routine
def transfer_player_bus(m: Machine) -> None:
    channel = m.madam.channels[PLAYER_BUS_CHANNEL]
    size = min(max((channel.length + 4) & ~3, 0), LONGEST_TRANSFER)
    for n in range(size):
        is_report = LEAD_IN <= n < LEAD_IN + PLAYER_BUS_SIZE
        value = m.player_bus[n - LEAD_IN] if is_report else END_OF_CHAIN
        dma_write_byte(m, (channel.address & ~3) + n, value)
    channel.address += size
    channel.next_address += size  # on this channel, where the outgoing bits come from
    channel.length = -4
    raise_interrupt(m, PLAYER_BUS)
