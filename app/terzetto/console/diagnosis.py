"""What the guest prints, and whether it has crashed or got stuck."""

import re
from collections import deque

from terzetto.boot import BootPlan
from terzetto.console.arm.state import FIQ_MASKED
from terzetto.console.bus import ROM, ROM_MIRROR, read_device
from terzetto.console.clock import SECOND
from terzetto.console.compiler.layout import raw_bytes
from terzetto.console.machine import Machine
from terzetto.core import Field
from terzetto.core.console_settings import RAM_SIZE
from terzetto.core.interface import LONGEST_BOOT_SECONDS, STAYED_DARK

BRANCH_TO_ITSELF = 0xEAFF_FFFE
LONGEST_LOG = 1 << 16
MOST_STRAYS = 8
SHORTEST_HALT = 30  # fields
SHORTEST_BOOT = SECOND // 2  # before this, the screen may show what no program drew
LONGEST_BOOT = LONGEST_BOOT_SECONDS * SECOND
ENTRIES_KEPT = 256

# How the 3DO's OS starts its reports of a fault.
_CRASH = re.compile(
    r"^(?:Illegal Instruction|AbortBits=|SWI OVERRUN|Panic|Super Stack Limit|oper: no shell"
    r"|Idle Task missing).*\n",
    re.MULTILINE,
)


def is_halted(m: Machine) -> bool:
    address = m.cpu.next_pc
    if address < RAM_SIZE:
        return m.ram.words[address // 4] == BRANCH_TO_ITSELF
    return address >> 20 in (ROM, ROM_MIRROR) and read_device(m, address) == BRANCH_TO_ITSELF


class Diagnosis:
    def __init__(self) -> None:
        self.log = ""
        self.trouble: str | None = None
        self._strays = 0
        self.has_started = False
        self._fields_halted = 0
        self._entries: deque[tuple[int, int]] = deque(maxlen=ENTRIES_KEPT)  # time, length
        self._troubled_since = 0

    def note_boot(self, plan: BootPlan | None) -> None:
        self.has_started, self._fields_halted = False, 0
        if plan:
            loaded = ", ".join(f"{block.address:#x}" for block in plan.programs)
            kernel = f"kernel {plan.kernel_version} at {plan.entry:#x}"
            self._add(0, f"[starting {kernel}; loaded {loaded}]\n")
        self._entries.clear()  # the clock starts again

    def note_field(self, m: Machine, field: Field) -> None:
        out, time = m.output, m.clock.slice_end
        if out.debug_length:
            self._add(time, str(raw_bytes(out.debug_text)[: out.debug_length], "latin-1"))
            out.debug_length = 0
        if out.stray_address and self._strays < MOST_STRAYS:
            self._add(time, f"[nothing answers at {out.stray_address:#x}]\n")
            self._strays, out.stray_address = self._strays + 1, 0
        is_stuck = m.cpu.control & FIQ_MASKED and is_halted(m)  # no interrupt can end the loop
        self._fields_halted = self._fields_halted + 1 if is_stuck else 0
        if self._fields_halted >= SHORTEST_HALT:
            self._report(time, f"The disc's system stopped at address {m.cpu.next_pc:#x}.")
        if not self.has_started and time >= SHORTEST_BOOT:
            self._look_at_boot(field, time)

    def go_back_to(self, time: int) -> None:
        """Forget the log and any trouble after `time`, because a state from then was loaded."""
        while self._entries and self._entries[-1][0] > time:
            self.log = self.log[: max(len(self.log) - self._entries.pop()[1], 0)]
        if self._troubled_since > time:
            self.trouble = None
        self.has_started = self.has_started or (time >= LONGEST_BOOT and not self.trouble)
        self._fields_halted = 0

    def _look_at_boot(self, field: Field, time: int) -> None:
        if not field.is_blank:
            self.has_started = True
            if self.trouble == STAYED_DARK:  # it was only slow
                self.trouble = None
        elif time >= LONGEST_BOOT:
            self._report(time, STAYED_DARK)

    def _add(self, time: int, text: str) -> None:
        unfinished_line, text = self.log.rfind("\n") + 1, re.sub("[\r\0]", "", text)
        self.log += text
        self._entries.append((time, len(text)))
        if crash := _CRASH.search(self.log, unfinished_line):
            self._report(time, f"The disc's system reports a crash: {crash[0].strip()[:100]!r}.")
        self.log = self.log[-LONGEST_LOG:]

    def _report(self, time: int, sentence: str) -> None:
        if not self.trouble:
            self.trouble, self._troubled_since = sentence, time
