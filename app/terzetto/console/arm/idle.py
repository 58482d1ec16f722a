"""Idle-loop skipping.

If one pass of a loop leaves every register and all of memory as it found them, so will the next,
until a deadline arrives or a device that it reads changes. Only whole passes are skipped, so the
machine ends in exactly the state that running them would have given.

A pass may call the OS and use its stack, as a program that polls the pad does.
"""

from terzetto.console.arm.decode import step
from terzetto.console.arm.state import BANK_COUNT, MOST_CHANGES, PC, current_status
from terzetto.console.clock import NEVER, forget_idle_loop, now
from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine


@inline
def watch_pass(m: Machine) -> None:
    cpu, watch = m.cpu, m.watch
    for number in range(PC):
        watch.r[number] = cpu.r[number]
    for bank in range(BANK_COUNT):
        for number in range(PC + 1):
            watch.banks[bank].r[number] = cpu.banks[bank].r[number]
        watch.banks[bank].saved_status = cpu.banks[bank].saved_status
    watch.status, watch.change_count, watch.steady_until = current_status(cpu), 0, NEVER


@inline
def _registers_are_as_watched(m: Machine) -> bool:
    differences = current_status(m.cpu) ^ m.watch.status
    for number in range(PC):
        differences |= m.cpu.r[number] ^ m.watch.r[number]
    return differences == 0


@inline
def _banks_are_as_watched(m: Machine) -> bool:
    differences = 0
    for number in range(BANK_COUNT):
        bank, watched = m.cpu.banks[number], m.watch.banks[number]
        differences |= bank.saved_status ^ watched.saved_status
        for register in range(PC + 1):
            differences |= bank.r[register] ^ watched.r[register]
    return differences == 0


@inline
def _memory_is_as_watched(m: Machine) -> bool:
    """Whether each word that was changed is back to its value before the first change."""
    changes = m.watch.changes
    for n in range(min(m.watch.change_count, MOST_CHANGES)):
        index, first = changes[n].index, 0
        while first < n and changes[first].index != index:
            first += 1
        if m.ram.words[index] != changes[first].before:
            return False
    return True


@inline
def is_as_watched(m: Machine) -> bool:
    if m.watch.steady_until == 0 or not _registers_are_as_watched(m):
        return False
    return _banks_are_as_watched(m) and _memory_is_as_watched(m)


@inline
def find_idle_loop(m: Machine, longest: int) -> bool:
    """Execute up to `longest` instructions, to see if they lead back to the same state."""
    cpu, watch = m.cpu, m.watch
    start, before = cpu.next_pc, cpu.budget
    watch_pass(m)
    for done in range(longest):
        step(m)
        if cpu.budget <= 0 or watch.steady_until == 0 or cpu.prefetched_count:
            break
        if cpu.next_pc == start and is_as_watched(m):
            watch.period, watch.length = before - cpu.budget, done + 1
            return True
    return False


@inline
def is_back_in_idle_loop(m: Machine) -> bool:
    return m.watch.left_at != 0 and m.watch.left_at == m.cpu.next_pc


@inline
def skip_passes(m: Machine) -> None:
    """Skip as many whole passes of the idle loop as time allows, from any point in it."""
    cpu, watch = m.cpu, m.watch
    steady_ticks = (watch.steady_until - now(m)) // m.options.cpu_tick - 1
    cpu.budget -= max(0, min(cpu.budget - 1, steady_ticks)) // watch.period * watch.period
    if watch.steady_until != NEVER:
        forget_idle_loop(m)
