"""What the guest prints, and whether it has crashed or got stuck."""

import re

from terzetto.boot import BootPlan
from terzetto.console.arm.state import FIQ_MASKED
from terzetto.console.compiler.layout import raw_bytes
from terzetto.console.machine import RAM_SIZE, Machine
from terzetto.core import Field

BRANCH_TO_ITSELF = 0xEAFF_FFFE
LONGEST_LOG = 1 << 16
MOST_STRAYS = 8
FIELDS_BETWEEN_LOOKS = 30
LONGEST_BOOT = 1800  # fields; the slowest disc seen shows a picture after 400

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
        self._fields = self._strays = 0
        self._has_started = False

    def note_boot(self, plan: BootPlan | None) -> None:
        self._fields, self._has_started = 0, False
        if plan:
            major, minor = plan.kernel_version
            loaded = ", ".join(f"{block.address:#x}" for block in plan.programs)
            self._add(f"[starting kernel {major}.{minor} at {plan.entry:#x}; loaded {loaded}]\n")

    def note_field(self, m: Machine, field: Field) -> None:
        if length := m.outbox.debug_length:
            self._add(str(raw_bytes(m.outbox.debug_text)[:length], "latin-1"))
            m.outbox.debug_length = 0
        if address := m.outbox.stray_address:
            m.outbox.stray_address = 0
            if self._strays < MOST_STRAYS:
                self._strays += 1
                self._add(f"[nothing answers at {address:#x}]\n")
        self._fields += 1
        if not self._has_started and self._fields % FIELDS_BETWEEN_LOOKS == 0:
            self._look_at_boot(m, field)

    def _look_at_boot(self, m: Machine, field: Field) -> None:
        self._has_started = not field.is_blank
        if self._has_started or self.trouble:
            return
        if is_halted(m) and m.cpu.control & FIQ_MASKED:
            self.trouble = (
                f"The disc's system stopped at address {m.cpu.next_pc:#x} while starting."
            )
        elif self._fields >= LONGEST_BOOT:
            self.trouble = "The disc has given no picture or sound for half a minute."

    def _add(self, text: str) -> None:
        unfinished_line = self.log.rfind("\n") + 1
        self.log += text.replace("\r", "").replace("\0", "")
        if not self.trouble and (crash := _CRASH.search(self.log, unfinished_line)):
            self.trouble = f"The disc's system reports a crash: {crash[0].strip()[:100]!r}."
        self.log = self.log[-LONGEST_LOG:]
