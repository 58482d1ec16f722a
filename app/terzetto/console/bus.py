"""The address map beyond RAM."""

from terzetto.console.clio.registers import read_clio, write_clio
from terzetto.console.clio.state import ROM_BANK_PIN
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine
from terzetto.console.madam.registers import read_madam, write_madam
from terzetto.console.video.sport import read_sport, write_sport
from terzetto.core.console_settings import ROM_SIZE
from terzetto.core.nvram import NVRAM_SIZE

# The megabyte that each device answers in.
ROM, SLOW_BUS, SPORT, MADAM, CLIO = range(0x30, 0x35)
ROM_MIRROR = 0x60  # the ROMs of the later, single-chip consoles run from here

NVRAM_WINDOW = 0x4_0000  # in the slow bus: a byte in each word, and a mirror

# A console aborts the task instead, but programs tested only on emulators get away with such reads.
OPEN_BUS = 0xBADA_CCE5


@inline
def _is_nvram(offset: int) -> bool:
    return (offset & (3 * NVRAM_WINDOW)) == NVRAM_WINDOW


@unit
def read_device(m: Machine, address: int) -> int:
    """The word that holds `address`. Sets `cpu.aborted` if nothing answers in time."""
    device, offset = address >> 20, address & 0xF_FFFC
    if device == CLIO:
        return read_clio(m, offset)
    if device == MADAM:
        return read_madam(m, offset)
    if device == ROM or device == ROM_MIRROR:
        bank = ROM_SIZE if m.clio.pins & ROM_BANK_PIN else 0
        return m.rom[(bank + offset) >> 2]
    if device == SLOW_BUS:
        return m.nvram[offset >> 2 & (NVRAM_SIZE - 1)] if _is_nvram(offset) else 0
    if device == SPORT:
        m.watch.steady_until = 0
        read_sport(m, offset)
        return 0
    m.output.stray_address = address
    return OPEN_BUS


@unit
def write_device(m: Machine, address: int, value: int) -> None:
    device, offset = address >> 20, address & 0xF_FFFC
    m.watch.steady_until = 0
    if device == CLIO:
        write_clio(m, offset, value)
    elif device == MADAM:
        write_madam(m, offset, value)
    elif device == SPORT:
        write_sport(m, offset, value)
    elif device == SLOW_BUS and _is_nvram(offset):
        index = offset >> 2 & (NVRAM_SIZE - 1)
        if m.nvram[index] != (value & 0xFF):
            m.nvram[index] = value
            m.output.nvram_writes += 1
    elif device != SLOW_BUS:
        m.output.stray_address = address
