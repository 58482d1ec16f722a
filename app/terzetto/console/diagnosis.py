"""What the guest prints, and whether it has crashed or got stuck."""

import re
from collections import deque
from collections.abc import Callable

from terzetto.boot import BootPlan
from terzetto.console.arm.modes import VECTORS_END
from terzetto.console.arm.state import ABORT, FIQ_MASKED, MODE, UNDEFINED, USER
from terzetto.console.bus import is_rom, read_rom
from terzetto.console.clock import SECOND, now
from terzetto.console.compiler.layout import raw_bytes
from terzetto.console.debug.crash import describe
from terzetto.console.debug.faults import capture
from terzetto.console.debug.state import DATA_ABORT, JUMP_INTO_NOTHING, Fault
from terzetto.console.machine import Machine
from terzetto.core import Field
from terzetto.core.console_settings import RAM_SIZE
from terzetto.core.crash import Crash
from terzetto.core.field import AnyPicture
from terzetto.core.interface import LONGEST_BOOT_SECONDS, STAYED_DARK
from terzetto.language import tr

BRANCH_TO_ITSELF = 0xEAFF_FFFE
LONGEST_LOG = 1 << 16
MOST_STRAYS = 8
SHORTEST_HALT = 30  # fields
SHORTEST_BOOT = SECOND // 2  # before this, the screen may show what no program drew
LONGEST_BOOT = LONGEST_BOOT_SECONDS * SECOND
ENTRIES_KEPT = 256

# How the 3DO's OS starts its reports of a fault.
_CRASH = re.compile(
    r"^(?:Illegal Instruction|AbortBits=|SWI OVERRUN|Panic(?::|$)|Super Stack Limit|oper: no shell"
    r"|Idle Task missing|Opus system error|Sorry, can't extend stack|User thread stack overflow"
    r"|Error: size request too large).*\n",
    re.MULTILINE,
)


def is_halted(m: Machine) -> bool:
    address = m.cpu.next_pc
    if address < RAM_SIZE:
        return m.ram.words[address // 4] == BRANCH_TO_ITSELF
    return is_rom(address) and read_rom(m, address) == BRANCH_TO_ITSELF


class Diagnosis:
    def __init__(self, machine: Machine) -> None:
        self.log = ""
        self.on_text: Callable[[str], object] = lambda text: None
        self.trouble: str | None = None
        self.crash: Crash | None = None
        self.has_started = False
        self._machine, self._output, self._fault = machine, machine.output, machine.debug.fault
        self._greeting = ""  # held back, as a state may be loaded before the kernel runs
        self._strays = self._fields_halted = 0
        self._entries: deque[tuple[int, int]] = deque(maxlen=ENTRIES_KEPT)  # time, length
        self._troubled_since = 0
        self._stayed_dark = False
        self._black: AnyPicture | None = None  # the last picture, if known to be black
        # A privileged fault and its time. The OS may expect it, so it counts if the OS gives up.
        self._suspect: tuple[Fault, int] | None = None

    def note_boot(self, plan: BootPlan | None) -> None:
        self.has_started, self._fields_halted, self._suspect = False, 0, None
        if plan:
            loaded = ", ".join(f"{block.address:#x}" for block in plan.programs)
            kernel = f"kernel {plan.kernel_version} at {plan.entry:#x}"
            self._greeting = f"[starting {kernel}; loaded {loaded}]\n"
        self._entries.clear()  # the clock starts again

    def note_output(self) -> None:
        """Take in what has been printed, and any fault."""
        out = self._output
        if not (out.debug_length or out.stray_address or self._fault.kind or self._greeting):
            return
        time = now(self._machine)
        if self._greeting:
            self._add(self._greeting, time=0)
            self._greeting = ""
        complaint = None
        if out.debug_length:
            text = re.sub(
                "[\r\0]", "", str(raw_bytes(out.debug_text)[: out.debug_length], "latin-1")
            )
            complaint = _CRASH.search(self.log[self.log.rfind("\n") + 1 :] + text)
            self._add(text, time)
            out.debug_length = 0
        if out.stray_address and self._strays < MOST_STRAYS:
            self._add_lines(f"[nothing answers at {out.stray_address:#x}]\n")
            self._strays, out.stray_address = self._strays + 1, 0
        if self._fault.kind:
            self._look_at_fault(time)
        if complaint:
            said = repr(complaint[0].strip()[:100])
            self._give_up(tr("The disc's system reports a crash: {text}.", text=said))

    def note_field(self, field: Field) -> None:
        m = self._machine
        time = m.clock.slice_end
        self.note_output()
        # A handler that has been overwritten faults again and again, and never returns.
        is_in_handler = self._suspect and (m.cpu.control & MODE) in (ABORT, UNDEFINED)
        is_stuck = m.cpu.control & FIQ_MASKED and (is_in_handler or is_halted(m))
        self._fields_halted = self._fields_halted + 1 if is_stuck else 0
        is_for_good = self._fields_halted >= SHORTEST_HALT
        if self._suspect and (is_for_good or (m.cpu.next_pc < VECTORS_END and is_halted(m))):
            self._report_crash(self._suspect[0])
        if is_for_good:
            address = f"{m.cpu.next_pc:#x}"
            self._report(tr("The disc's system stopped at address {address}.", address=address))
        if self._suspect and time - self._suspect[1] > SECOND:
            self._suspect = None
        if not self.has_started and time >= SHORTEST_BOOT:
            self._look_at_boot(field, time)

    def note_stop(self, crash: Crash | None) -> None:
        self.note_output()
        if crash:
            self._add_lines(crash.report)

    def discard_output(self) -> None:
        self._output.debug_length = self._output.stray_address = self._fault.kind = 0

    def forget_trouble(self) -> None:
        self.trouble, self.crash, self._stayed_dark = None, None, False

    def go_back_to(self, time: int) -> None:
        """Forget the log and any trouble after `time`, because a state from then was loaded."""
        while self._entries and self._entries[-1][0] > time:
            self.log = self.log[: max(len(self.log) - self._entries.pop()[1], 0)]
        if self._troubled_since > time:
            self.forget_trouble()
        self.has_started = self.has_started or (time >= LONGEST_BOOT and not self.trouble)
        self._fields_halted, self._greeting, self._suspect = 0, "", None

    def _add(self, text: str, time: int) -> None:
        self.log = (self.log + text)[-LONGEST_LOG:]
        self._entries.append((time, len(text)))
        self.on_text(text)

    def _add_lines(self, text: str) -> None:
        is_mid_line = self.log and not self.log.endswith("\n")
        self._add("\n" + text if is_mid_line else text, now(self._machine))

    def _look_at_fault(self, time: int) -> None:
        fault = Fault.from_buffer_copy(self._fault)  # type: ignore[attr-defined]
        self._fault.kind = 0
        is_lost = fault.kind == JUMP_INTO_NOTHING and fault.address >= RAM_SIZE
        if is_lost or (fault.status & MODE) == USER:
            self._report_crash(fault)
        elif fault.kind != DATA_ABORT or self._machine.cpu.next_pc < VECTORS_END:
            self._suspect = self._suspect or (fault, time)  # the OS probes its bus with aborts

    def _give_up(self, sentence: str) -> None:
        """The OS has reported a crash. With no fault behind it, the registers are the present's."""
        if self._suspect:
            self._report_crash(self._suspect[0])
        else:
            m, present = self._machine, Fault()
            capture(m, present, 0, m.cpu.next_pc, m.cpu.next_pc)
            self._report_crash(present, sentence)

    def _look_at_boot(self, field: Field, time: int) -> None:
        is_blank = not field.audio.any() if field.picture is self._black else field.is_blank
        self._black = field.picture if is_blank else None
        if not is_blank:
            self.has_started = True
            if self._stayed_dark:  # it was only slow
                self.forget_trouble()
        elif time >= LONGEST_BOOT and not self.trouble:
            self._report(tr(STAYED_DARK))
            self._stayed_dark = True

    def _report_crash(self, fault: Fault, sentence: str | None = None) -> None:
        if not self.crash:
            self.forget_trouble()
            self.crash = describe(self._machine, fault, sentence)
            self._report(self.crash.sentence)
            self._add_lines(self.crash.report)

    def _report(self, sentence: str) -> None:
        if not self.trouble:
            self.trouble, self._troubled_since = sentence, now(self._machine)
