"""The processor's registers, its predecoded code, and what idle-loop detection remembers."""

from typing import Annotated

from terzetto.console.compiler.layout import I64, U8, U16, U32, Array, Flag, Struct, array, state
from terzetto.console.compiler.marks import inline

SP, LR, PC = 13, 14, 15
RegisterNumber = Annotated[U8, 16]

# `flags` is the top four bits of the status register, and `control` its low byte.
NEGATIVE, ZERO, CARRY, OVERFLOW = 8, 4, 2, 1
IRQ_MASKED, FIQ_MASKED, MODE = 0x80, 0x40, 0x1F
USER, FIQ, IRQ, SUPERVISOR, ABORT, UNDEFINED = 0x10, 0x11, 0x12, 0x13, 0x17, 0x1B

MOST_CHANGES = 96  # of memory, in one pass of an idle loop

BANK_COUNT = 6
FIRST_BANKED = 8  # FIQ mode has its own r8 to r14, the others r13 and r14

# The datasheet's kinds of cycle, in ticks of the 25 MHz clock, as timed on a Panasonic FZ-10.
SEQUENTIAL, NON_SEQUENTIAL = 2, 5  # memory accesses
INTERNAL = 3  # but each further one in a row, which only a multiplication has, takes 2
MULTIPLY_STEP = 2
PIPELINE_REFILL = NON_SEQUENTIAL + SEQUENTIAL


@state
class Bank(Struct):
    r: Annotated[Array[int], array(U32, 16)]  # a mode's own registers while another mode runs
    saved_status: U32


@state
class Cpu(Struct):
    r: Annotated[Array[int], array(U32, 16)]  # r15 is what an instruction reads: its address + 8
    next_pc: U32
    flags: U8
    control: U8
    aborted: Flag  # the device just addressed did not answer
    # The pipeline is modelled only when it shows: after a store to the next two instructions.
    prefetched: Annotated[Array[int], array(U32, 2)]
    prefetched_count: U8
    budget: I64  # ticks left before the scheduler must run
    banks: Annotated[Array[Bank], array(Bank, BANK_COUNT)]


@inline
def current_status(cpu: Cpu) -> int:
    return cpu.flags << 28 | cpu.control


@state
class Predecoded(Struct):
    """An instruction that `predecode` has taken apart.

    All zeros stands for the word 0, which does nothing whether it runs or not.
    """

    word: U32
    value: U32  # its constant, its offset, its target, or the mask of its shift
    runs_when: U16  # a bit for each combination of flags
    kind: U8
    first_kind: U8  # `kind` if it always runs; otherwise one that tests `runs_when`
    destination: RegisterNumber
    base: RegisterNumber  # Rn
    source: RegisterNumber  # Rm
    shift: U8


@state
class Change(Struct):
    index: U32  # of a word of RAM
    before: U32


@state
class LoopWatch(Struct):
    """The state of idle-loop detection: the machine at the start of the pass being checked."""

    r: Annotated[Array[int], array(U32, 16)]
    status: U32
    banks: Annotated[Array[Bank], array(Bank, BANK_COUNT)]
    changes: Annotated[Array[Change], array(Change, MOST_CHANGES)]  # made by the pass, in order
    change_count: I64
    steady_until: I64  # when a thing that the loop has read may change; 0 if it cannot be idle
    period: I64  # the ticks of a pass, while the CPU is known to be in an idle loop; otherwise 0
    left_at: U32  # where an interrupt may have taken the CPU out of that loop; otherwise 0
    length: I64  # the instructions in the last idle loop found
    failures: I64  # checks since then
    ticks_to_check: I64
