"""What the guest has to say for itself."""

from terzetto.boot import BootPlan
from terzetto.console.compiler.layout import raw_bytes
from terzetto.console.machine import RAM_SIZE, Machine

BRANCH_TO_ITSELF = 0xEAFF_FFFE
LONGEST_LOG = 1 << 16


def is_halted(m: Machine) -> bool:
    address = m.cpu.next_pc
    return address < RAM_SIZE and m.ram.words[address // 4] == BRANCH_TO_ITSELF


class DebugLog:
    """Each word that the guest writes to MADAM's first register is a character of its log."""

    def __init__(self) -> None:
        self.text = ""

    def note_boot(self, plan: BootPlan) -> None:
        major, minor = plan.kernel_version
        self._add(f"[starting kernel {major}.{minor} at {plan.entry:#x}]\n")

    def collect(self, m: Machine) -> None:
        if length := m.outbox.debug_length:
            self._add(str(raw_bytes(m.outbox.debug_text)[:length], "latin-1"))
            m.outbox.debug_length = 0

    def _add(self, text: str) -> None:
        self.text = (self.text + text.replace("\r", "").replace("\0", ""))[-LONGEST_LOG:]
