"""What the guest prints, and whether it has crashed or got stuck."""

import re
from collections import deque

from terzetto.boot import BootPlan
from terzetto.console.arm.state import FIQ_MASKED
from terzetto.console.clock import SECOND
from terzetto.console.compiler.layout import raw_bytes
from terzetto.console.machine import Machine
from terzetto.core import Field
from terzetto.core.memory_sizes import RAM_SIZE

BRANCH_TO_ITSELF = 0xEAFF_FFFE
LONGEST_LOG = 1 << 16
MOST_STRAYS = 8
SHORTEST_HALT = SECOND // 2
LONGEST_BOOT = 30 * SECOND  # the slowest disc seen takes 7
REMARKS_KEPT = 256

# How the 3DO's OS starts its reports of a fault.
_CRASH = re.compile(
    r"^(?:Illegal Instruction|AbortBits=|SWI OVERRUN|Panic|Super Stack Limit|oper: no shell).*\n",
    re.MULTILINE,
)


def is_halted(m: Machine) -> bool:
    address = m.cpu.next_pc
    return address < RAM_SIZE and m.ram.words[address // 4] == BRANCH_TO_ITSELF


class Diagnosis:
    def __init__(self) -> None:
        self.log = ""
        self.trouble: str | None = None
        self._strays = 0
        self._has_started = False
        self._remarks: deque[tuple[int, int]] = deque(maxlen=REMARKS_KEPT)  # when, and how long
        self._troubled_since = 0

    def note_boot(self, plan: BootPlan | None) -> None:
        self._has_started = False
        if plan:
            major, minor = plan.kernel_version
            loaded = ", ".join(f"{block.address:#x}" for block in plan.programs)
            self._add(0, f"[starting kernel {major}.{minor} at {plan.entry:#x}; loaded {loaded}]\n")
        self._remarks.clear()  # the clock starts again

    def note_field(self, m: Machine, field: Field) -> None:
        out, time = m.outbox, m.clock.slice_end
        if out.debug_length:
            self._add(time, str(raw_bytes(out.debug_text)[: out.debug_length], "latin-1"))
            out.debug_length = 0
        if out.stray_address and self._strays < MOST_STRAYS:
            self._add(time, f"[nothing answers at {out.stray_address:#x}]\n")
            self._strays, out.stray_address = self._strays + 1, 0
        if not self._has_started and time >= SHORTEST_HALT:
            self._look_at_boot(m, field, time)

    def go_back_to(self, time: int) -> None:
        """A state has been loaded, so what came after it has not happened."""
        while self._remarks and self._remarks[-1][0] > time:
            self.log = self.log[: max(len(self.log) - self._remarks.pop()[1], 0)]
        if self._troubled_since > time:
            self.trouble = None
        self._has_started = self._has_started or time >= LONGEST_BOOT

    def _look_at_boot(self, m: Machine, field: Field, time: int) -> None:
        if not field.is_blank:
            self._has_started = True
        elif is_halted(m) and m.cpu.control & FIQ_MASKED:
            self._report(time, f"The disc's system stopped at address {m.cpu.next_pc:#x}.")
        elif time >= LONGEST_BOOT:
            self._report(time, "The disc has given no picture or sound for half a minute.")

    def _add(self, time: int, text: str) -> None:
        unfinished_line, text = self.log.rfind("\n") + 1, re.sub("[\r\0]", "", text)
        self.log += text
        self._remarks.append((time, len(text)))
        if crash := _CRASH.search(self.log, unfinished_line):
            self._report(time, f"The disc's system reports a crash: {crash[0].strip()[:100]!r}.")
        self.log = self.log[-LONGEST_LOG:]

    def _report(self, time: int, sentence: str) -> None:
        if not self.trouble:
            self.trouble, self._troubled_since = sentence, time
