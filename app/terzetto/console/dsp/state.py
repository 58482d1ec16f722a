"""The DSP's memories and registers, and the steps that its program has been translated into."""

from typing import Annotated

from terzetto.console.compiler.layout import (
    I32,
    I64,
    U8,
    U16,
    U32,
    Array,
    Flag,
    Struct,
    array,
    state,
)

CODE_SIZE = DATA_SIZE = 0x400
ADDRESS = 0x3FF
SLEEP_WORD = 0x8380
INPUT_COUNT, OUTPUT_COUNT = 13, 4
FIRST_OUTPUT_CHANNEL = 16

# The data space.
INPUT_HEADS, INPUT_STATUS = 0x070, 0x0D0
NOISE, AUDIO_STATUS, SEMAPHORE_STATUS, SEMAPHORE_DATA, PROGRAM_COUNTER, TICKS = range(0x0EA, 0x0F0)
INPUTS = 0x0F0
VARIABLES, MIRROR, EXTERNAL_OUT = 0x100, 0x200, 0x300
AUDIO_CONTROL, SEMAPHORE_ACKNOWLEDGE, SEMAPHORE_SEND, INTERRUPT, TICK_RELOAD = range(0x3EB, 0x3F0)
OUTPUTS = 0x3F0
LEFT_DAC, RIGHT_DAC = 0x3FE, 0x3FF

# `data` has cells of our own too, so that any operand is just an index. No address leads to
# these, as the mirror is resolved first. Above the data space, each code word has its value as
# an immediate operand.
FIRST_FACTOR, SECOND_FACTOR, X, Y, SHIFT, SPARE = range(MIRROR, MIRROR + 6)
ACCUMULATOR, PRODUCT, RESULT, ZERO, NOWHERE = range(MIRROR + 6, MIRROR + 11)
IMMEDIATES = DATA_SIZE
FRACTION_BITS = 4  # a cell holds a signed 16-bit word in the top of 20 bits, as the ALU takes it

# Semaphore status bits.
DSP_ACKNOWLEDGED, ARM_ACKNOWLEDGED, DSP_WROTE, ARM_WROTE = 1, 2, 4, 8

MOST_STEPS = 8192
STEP_INDEX = MOST_STEPS - 1
Cell = Annotated[U16, DATA_SIZE + CODE_SIZE]  # an index into `data`
MOST_RUNS = 1024


@state
class Fifo(Struct):
    """The DSP takes words straight from RAM; this is what is left of the FIFO in between."""

    low_half_next: Flag
    next_is_valid: Flag
    end_is_owed: Flag  # the buffer ran out while DMA was off
    reserve: U8  # words that it still holds after DMA is switched off


@state
class Dsp(Struct):
    code: Annotated[Array[int], array(U16, CODE_SIZE)]
    data: Annotated[Array[int], array(I32, DATA_SIZE + CODE_SIZE)]
    fifos: Annotated[Array[Fifo], array(Fifo, FIRST_OUTPUT_CHANNEL + OUTPUT_COUNT)]  # by channel
    running: Flag
    masks_operands: Flag  # an OP_MASK has been loaded, so operands' last values must be kept
    noise: U32
    next_frame: I64  # when it is due
    last_interrupt: I64
    interrupt_period: I64


@state
class Step(Struct):
    kind: U8
    shift: U8
    ticks: U16  # spent since its run began
    a: Cell
    b: Cell
    first_factor: Cell
    second_factor: Cell
    destination: Cell
    target: U16  # for a jump, the step that it leads to; 0 until it is first taken
    taken_when: U32  # for a branch, a bit for each combination of flags
    place: I64  # for a jump, where it leads; for a read, where it is


@state
class Translation(Struct):
    steps: Annotated[Array[Step], array(Step, MOST_STEPS)]
    step_count: I64  # 0 once the code has changed
    run_places: Annotated[Array[int], array(I64, MOST_RUNS)]
    run_starts: Annotated[Array[int], array(U16, MOST_RUNS)]
    run_count: I64
    # The operands of the instruction being translated.
    operands: Annotated[Array[int], array(U16, 8)]
    cells: Annotated[Array[int], array(U16, 6)]  # where each input is to be found
    operand_count: I64
    ticks: I64
