"""Loads, stores and swaps.

A store that changes memory tells the idle-loop watch.
"""

from terzetto.console.arm.modes import (
    USER_BANK,
    bank_of,
    jump_indirectly,
    restore_status,
    set_register,
    switch_bank,
    take_data_abort,
)
from terzetto.console.arm.shifter import rotate_right, shift_by_constant
from terzetto.console.arm.state import (
    INTERNAL,
    MOST_CHANGES,
    NON_SEQUENTIAL,
    PC,
    SEQUENTIAL,
    Cpu,
    LoopWatch,
)
from terzetto.console.bits import WORD, lowest_bit
from terzetto.console.bus import read_device, write_device
from terzetto.console.clock import end_slice
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine
from terzetto.console.memory import BYTE_ORDER, stamp_pixel
from terzetto.core.console_settings import DRAM_SIZE, RAM_SIZE

# Bits of an instruction's `form`, which is its bits 27 to 20.
LOAD = 0x01
WRITE_BACK = 0x02
BYTE = 0x04
USER_REGISTERS = 0x04  # the same bit in a block transfer
UP = 0x08
PRE_INDEXED = 0x10
REGISTER_OFFSET = 0x20

# Beyond the fetch. A store has no internal cycle, but the fetch after it takes as much longer.
FIRST_ACCESS = NON_SEQUENTIAL + INTERNAL


@inline
def read_word(m: Machine, address: int) -> int:
    return m.ram.words[address >> 2] if address < RAM_SIZE else read_device(m, address) & WORD


@inline
def read_ram(m: Machine, address: int, is_byte: bool) -> int:
    return m.ram.bytes[address ^ BYTE_ORDER] if is_byte else m.ram.words[address >> 2]


@inline
def _read(m: Machine, address: int, is_byte: bool) -> int:
    word = read_word(m, address)
    if is_byte:
        return word >> (8 * ((address & 3) ^ BYTE_ORDER)) & 0xFF
    return rotate_right(word, 8 * (address & 3)) if address & 3 else word


@inline
def is_prefetched(first: int, count: int, next_instruction: int) -> bool:
    """Whether any of `count` words is one of the two in the pipeline. Places are indexes of RAM."""
    return -count < first - next_instruction < 2


@unit
def keep_prefetched(m: Machine) -> None:
    """The two instructions after this one were fetched before the store that is about to happen."""
    cpu = m.cpu
    for n in range(cpu.prefetched_count, 2):
        cpu.prefetched[n] = m.ram.words[(cpu.next_pc >> 2) + n]
    cpu.prefetched_count = 2
    end_slice(m)  # to leave the hot loop, which fetches straight from memory


@inline
def write_ram(m: Machine, address: int, value: int, is_byte: bool) -> None:
    if address >= DRAM_SIZE:  # so that the usual store, to DRAM, passes a single test
        stamp_pixel(m, address if is_byte else address & ~3)
        stamp_pixel(m, address if is_byte else address | 2)
    if is_byte:
        m.ram.bytes[address ^ BYTE_ORDER] = value
    else:
        m.ram.words[address >> 2] = value


@inline
def _note_change(watch: LoopWatch, index: int, before: int) -> None:
    if watch.change_count >= MOST_CHANGES:
        watch.steady_until = 0
        return
    change = watch.changes[watch.change_count]
    change.index, change.before = index, before
    watch.change_count += 1


@inline
def _write(m: Machine, address: int, value: int, is_byte: bool) -> None:
    if address >= RAM_SIZE:
        write_device(m, address, (value & 0xFF) * 0x0101_0101 if is_byte else value & WORD)
        return
    if is_prefetched(address >> 2, 1, m.cpu.next_pc >> 2):
        keep_prefetched(m)
    before = m.ram.words[address >> 2]
    write_ram(m, address, value, is_byte)
    if m.ram.words[address >> 2] != before:
        _note_change(m.watch, address >> 2, before)


@inline
def stored_value(cpu: Cpu, number: int) -> int:
    return cpu.r[PC] + 4 if number == PC else cpu.r[number]


@inline
def moves_base(form: int) -> bool:
    """Whether an LDR or STR writes an address back to its base register."""
    return (form & (PRE_INDEXED | WRITE_BACK)) != PRE_INDEXED


@inline
def single_addresses(cpu: Cpu, word: int, form: int) -> tuple[int, int]:
    """The address that an LDR or STR accesses, and the one that its base may move to."""
    base, offset = word >> 16 & 15, word & 0xFFF
    if form & REGISTER_OFFSET:
        offset = shift_by_constant(cpu.r[word & 15], word, cpu.flags >> 1 & 1)[0]
    moved = (cpu.r[base] + (offset if form & UP else -offset)) & WORD
    return moved if form & PRE_INDEXED else cpu.r[base], moved


@inline
def transfer_one(m: Machine, word: int, form: int) -> None:
    """LDR and STR."""
    cpu = m.cpu
    cpu.budget -= FIRST_ACCESS
    base, register = word >> 16 & 15, word >> 12 & 15
    address, moved = single_addresses(cpu, word, form)

    value = 0
    if form & LOAD:
        value = _read(m, address, (form & BYTE) != 0)
    else:
        _write(m, address, stored_value(m.cpu, register), (form & BYTE) != 0)
    if address >= RAM_SIZE and cpu.aborted:
        take_data_abort(m, address)
        return
    if moves_base(form):
        cpu.r[base] = moved
    if form & LOAD:
        set_register(m, register, value)


@inline
def swap(m: Machine, word: int, form: int) -> None:
    cpu = m.cpu
    cpu.budget -= FIRST_ACCESS + NON_SEQUENTIAL
    address = cpu.r[word >> 16 & 15]
    value = _read(m, address, (form & BYTE) != 0)
    _write(m, address, cpu.r[word & 15], (form & BYTE) != 0)
    if cpu.aborted:
        take_data_abort(m, address)
    else:
        set_register(m, word >> 12 & 15, value)


@inline
def _load_many(m: Machine, registers: int, address: int) -> None:
    while registers:
        value = read_word(m, address & WORD)
        if (address & WORD) >= RAM_SIZE and m.cpu.aborted:
            return
        if registers == 1 << PC:
            jump_indirectly(m, value)
        else:
            m.cpu.r[lowest_bit(registers)] = value
        registers &= registers - 1
        address += 4


@inline
def _store_many(m: Machine, registers: int, address: int) -> None:
    while registers:
        _write(m, address & WORD, stored_value(m.cpu, lowest_bit(registers)), False)
        registers &= registers - 1
        address += 4


@inline
def block_addresses(start: int, word: int, form: int) -> tuple[int, int]:
    """The lowest address that an LDM or STM accesses, and the one that its base may move to."""
    size = 4 * (word & 0xFFFF).bit_count()
    moved = start + size if form & UP else start - size
    skips_a_word = ((form & UP) != 0) == ((form & PRE_INDEXED) != 0)
    return min(start, moved) + (4 if skips_a_word else 0), moved


@inline
def block_ticks(word: int) -> int:
    return FIRST_ACCESS + SEQUENTIAL * ((word & 0xFFFF).bit_count() - 1)


@inline
def transfer_many(m: Machine, word: int, form: int) -> None:
    """LDM and STM: the lowest register always goes with the lowest address."""
    cpu = m.cpu
    base, registers = word >> 16 & 15, word & 0xFFFF
    cpu.budget -= block_ticks(word)
    start = cpu.r[base]
    address, moved = block_addresses(start, word, form)

    returns = (form & LOAD) != 0 and registers >> PC != 0
    borrows_user_bank = (form & USER_REGISTERS) != 0 and not returns
    # The base moves after the first store, so it goes out unmoved only as the lowest register.
    moves_late = not form & LOAD and (lowest_bit(registers) if registers else PC) == base
    if form & WRITE_BACK and not moves_late:
        cpu.r[base] = moved
    if borrows_user_bank:
        switch_bank(cpu, bank_of(cpu.control), USER_BANK)
    if form & LOAD:
        _load_many(m, registers, address)
    else:
        _store_many(m, registers, address)
    if borrows_user_bank:
        switch_bank(cpu, USER_BANK, bank_of(cpu.control))
    if form & WRITE_BACK and moves_late:
        cpu.r[base] = moved

    if cpu.aborted:
        cpu.r[base] = moved if form & WRITE_BACK else start
        take_data_abort(m, address)
    elif form & USER_REGISTERS and returns:
        restore_status(m)
