"""RAM as scripts, cheats and debuggers read and write it, between two slices of the CPU's time."""

import numpy as np
from numpy.typing import NDArray

from terzetto.console.compiler.layout import raw_bytes
from terzetto.console.draw_log.state import VRAM_START
from terzetto.console.machine import Machine
from terzetto.console.video.state import PAGE_WORDS
from terzetto.core.console_settings import DRAM_SIZE, RAM_SIZE
from terzetto.core.ram import Writes, read_big_endian

PAGE_PIXELS = 2 * PAGE_WORDS


class HostAccess:
    """Has the side effects of a store by the CPU, so that no copy of RAM goes stale."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._ram = raw_bytes(machine.ram)[:RAM_SIZE]
        self._pixel_stamps = np.frombuffer(raw_bytes(machine.draw_log.pixel_stamps), np.uint8)
        self._page_stamps = np.frombuffer(raw_bytes(machine.draw_log.page_stamps), np.uint8)
        self._words = np.frombuffer(self._ram, np.uint32)
        self._is_lent = False
        self._vram_before: NDArray[np.uint32] | None = None

    def read(self, address: int, size: int) -> bytes:
        return read_big_endian(self._ram, address, size)

    def write(self, writes: Writes) -> None:
        writes.store(self._ram, is_swapped=True)
        addresses, cpu = writes.addresses, self._machine.cpu
        self._stamp((addresses[addresses >= DRAM_SIZE] - DRAM_SIZE) // 2)
        for n in range(min(cpu.prefetched_count, 2)):  # a patch shows at once, even in the pipeline
            if (word := cpu.next_pc // 4 + n) in addresses // 4:
                cpu.prefetched[n] = self._words[word]

    def lend_words(self) -> NDArray[np.uint32]:
        """RAM as a writable array. From now on, its writes to VRAM are found by comparing."""
        if not self._is_lent:
            self._is_lent = True
            self.end_field()
        return self._words[:]

    def end_field(self) -> None:
        if self._is_lent and self._machine.draw_log.is_wanted:
            self._vram_before = self._words[VRAM_START:].copy()

    def begin_field(self) -> None:
        """Mark for the draw log what was written through the lent array since the last field."""
        before, self._vram_before = self._vram_before, None
        if before is not None:
            changed = np.flatnonzero(before.view(np.uint16) != self._words[VRAM_START:].view("u2"))
            self._stamp(changed ^ 1)  # the host has a word's halves the other way round

    def _stamp(self, pixels: NDArray[np.intp]) -> None:
        self._pixel_stamps[pixels] = self._page_stamps[pixels // PAGE_PIXELS] = 1
