"""The CPU's hot loop: `decode.step`, specialised for the commonest instructions in RAM.

Each case hands an inlined function its form as a constant, which leaves only that form's code,
and ends by fetching the next instruction, so that it can jump straight to that one's case.
The loop calls nothing, so its variables stay in the host's registers. It stops before whatever
needs more, such as a device, and `step` executes that instruction.
"""

from terzetto.console.arm.alu import MOV, SET_FLAGS, calculate, multiply, operands, shift_ticks
from terzetto.console.arm.decode import step
from terzetto.console.arm.idle import is_back_in_idle_loop
from terzetto.console.arm.modes import VECTORS_END
from terzetto.console.arm.predecode import (
    CONSTANT,
    INDEXED,
    LARGEST_BLOCK,
    MOVED_BASE,
    POST_INDEXED,
    SHIFTED,
    Kind,
    predecode,
    shifted,
)
from terzetto.console.arm.state import (
    LR,
    PC,
    PIPELINE_REFILL,
    SEQUENTIAL,
    Predecoded,
    current_status,
)
from terzetto.console.arm.transfer import (
    BYTE,
    FIRST_ACCESS,
    LOAD,
    block_ticks,
    is_prefetched,
    moves_base,
    read_ram,
    single_addresses,
    write_ram,
)
from terzetto.console.bits import WORD, lowest_bit, signed
from terzetto.console.compiler.layout import narrow
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine
from terzetto.core.console_settings import DRAM_SIZE, RAM_SIZE

# Where the loop is: an instruction's index in RAM, the ticks left, its case or STOP, and its parts.
Position = tuple[int, int, int, Predecoded]
STOP = -1
MOST_TICKS = 1 << 24  # at a time


@inline
def _fetch(m: Machine, index: int, ticks: int) -> Position:
    if ticks > 0 and 0 <= index < RAM_SIZE // 4:
        op = m.predecoded[index]
        if op.word == m.ram.words[index]:
            return index, ticks, op.first_kind, op
    return index, ticks, STOP, m.predecoded[0]


@inline
def _next(m: Machine, at: Position, ticks: int) -> Position:
    """Go on, having taken these ticks beyond the fetch."""
    return _fetch(m, at[0] + 1, at[1] - SEQUENTIAL - ticks)


@inline
def _decline(at: Position) -> Position:
    return at[0], at[1], STOP, at[3]


@inline
def _runs(m: Machine, op: Predecoded) -> bool:
    return op.runs_when >> (m.cpu.flags & 15) & 1 != 0


@inline
def _conditional(m: Machine, op: Predecoded, at: Position) -> Position:
    return (at[0], at[1], op.kind, op) if _runs(m, op) else _next(m, at, 0)


@inline
def _conditional_branch(m: Machine, op: Predecoded, at: Position) -> Position:
    return _jump(m, at, op.value, 0) if _runs(m, op) else _next(m, at, 0)


@inline
def _set_r15(m: Machine, at: Position) -> None:
    """Only the instructions that may read r15 keep it up to date."""
    m.cpu.r[PC] = 4 * at[0] + 8


@inline
def _jump(m: Machine, at: Position, target: int, ticks: int) -> Position:
    _set_r15(m, at)
    m.cpu.next_pc = target & ~3
    return _fetch(m, target >> 2, at[1] - SEQUENTIAL - ticks - PIPELINE_REFILL)


@inline
def _jump_indirectly(m: Machine, at: Position, target: int, ticks: int) -> Position:
    return _decline(at) if target < VECTORS_END else _jump(m, at, target, ticks)


@inline
def _call(m: Machine, op: Predecoded, at: Position) -> Position:
    m.cpu.r[LR] = 4 * at[0] + 4
    return _jump(m, at, op.value, 0)


@inline
def _data(m: Machine, op: Predecoded, at: Position, kind: int) -> Position:
    cpu, operand = m.cpu, kind & ~0x1F
    b, carry = cpu.r[op.source], cpu.flags >> 1 & 1
    if operand == CONSTANT:
        b, carry = op.value, op.value >> 31 if op.shift else carry
    elif operand == SHIFTED:
        b, carry = shifted(b, op)
    calculate(cpu, kind, op.destination, cpu.r[op.base], b, carry)
    at = _next(m, at, 0)
    # A branch usually comes next. The host predicts this test better than a jump to its case.
    if kind & SET_FLAGS and at[2] == Kind.CONDITIONAL_BRANCH:
        return _conditional_branch(m, at[3], at)
    return at


@inline
def _any_data(m: Machine, op: Predecoded, at: Position, form: int) -> Position:
    _set_r15(m, at)
    a, b, carry = operands(m.cpu, op.word, form)
    calculate(m.cpu, form, op.destination, a, b, carry)
    return _next(m, at, shift_ticks(op.word, form))


@inline
def _multiply(m: Machine, op: Predecoded, at: Position) -> Position:
    _set_r15(m, at)
    ticks = multiply(m.cpu, op.word, op.word >> 20 & ~SET_FLAGS)
    return _next(m, at, ticks)


@inline
def _read_status(m: Machine, op: Predecoded, at: Position) -> Position:
    m.cpu.r[op.destination] = current_status(m.cpu)
    return _next(m, at, 0)


@inline
def _transfer(
    m: Machine, op: Predecoded, at: Position, form: int, addresses: tuple[int, int], moves: bool
) -> Position:
    cpu, (address, moved), is_byte = m.cpu, addresses, (form & BYTE) != 0
    base, register = op.base, op.destination
    if address >= RAM_SIZE:
        return _decline(at)
    if form & LOAD:
        if not is_byte and address & 3:
            return _decline(at)
        value = read_ram(m, address, is_byte)
        if moves:
            cpu.r[base] = moved
        cpu.r[register] = value
    else:
        if is_prefetched(address >> 2, 1, at[0] + 1):
            return _decline(at)
        write_ram(m, address, cpu.r[register], is_byte)
        if moves:
            cpu.r[base] = moved
    return _next(m, at, FIRST_ACCESS)


@inline
def _one(m: Machine, op: Predecoded, at: Position, kind: int) -> Position:
    base, addressing = m.cpu.r[op.base], kind & ~7
    offset = shifted(m.cpu.r[op.source], op)[0] if addressing == INDEXED else op.value
    moved, moves = (base + offset) & WORD, addressing == POST_INDEXED or addressing == MOVED_BASE
    return _transfer(m, op, at, kind, (base if addressing == POST_INDEXED else moved, moved), moves)


@inline
def _other_transfer(m: Machine, op: Predecoded, at: Position) -> Position:
    _set_r15(m, at)
    form = op.word >> 20
    return _transfer(m, op, at, form, single_addresses(m.cpu, op.word, form), moves_base(form))


@inline
def _load_pc(m: Machine, op: Predecoded, at: Position) -> Position:
    _set_r15(m, at)
    address = single_addresses(m.cpu, op.word, op.word >> 20)[1]
    if address >= RAM_SIZE or address & 3:
        return _decline(at)
    return _jump_indirectly(m, at, m.ram.words[address >> 2], FIRST_ACCESS)


@inline
def _lowest_address(m: Machine, op: Predecoded) -> int:
    return (m.cpu.r[op.base] + signed(op.value, 32)) & ~3


@inline
def _move_base(m: Machine, op: Predecoded) -> None:
    m.cpu.r[op.base] += op.shift - LARGEST_BLOCK


@inline
def _load_many(m: Machine, op: Predecoded, at: Position, jumps: bool) -> Position:
    index, registers, ticks = _lowest_address(m, op) >> 2, op.word & 0x7FFF, block_ticks(op.word)
    if not 0 <= index < (RAM_SIZE - LARGEST_BLOCK) // 4:
        return _decline(at)
    target = m.ram.words[index + registers.bit_count()]
    if jumps and target < VECTORS_END:
        return _decline(at)
    _move_base(m, op)
    done = 0
    while registers:
        m.cpu.r[lowest_bit(registers) & 15] = m.ram.words[index + (done & 15)]
        registers, done = registers & (registers - 1), done + 1
    return _jump(m, at, target, ticks) if jumps else _next(m, at, ticks)


@inline
def _store_many(m: Machine, op: Predecoded, at: Position) -> Position:
    address, registers = _lowest_address(m, op), op.word & 0xFFFF
    if not 0 <= address < RAM_SIZE - LARGEST_BLOCK:
        return _decline(at)
    if is_prefetched(address >> 2, LARGEST_BLOCK // 4, at[0] + 1):
        return _decline(at)
    m.cpu.r[PC] = 4 * at[0] + 12  # it is stored a cycle later
    done = 0
    if address < DRAM_SIZE - LARGEST_BLOCK:
        while registers:
            m.ram.words[(address >> 2) + (done & 15)] = m.cpu.r[lowest_bit(registers) & 15]
            registers, done = registers & (registers - 1), done + 1
    while registers:
        write_ram(m, address + 4 * (done & 15), m.cpu.r[lowest_bit(registers) & 15], False)
        registers, done = registers & (registers - 1), done + 1
    _move_base(m, op)
    return _next(m, at, block_ticks(op.word))


@inline
def _execute(m: Machine, op: Predecoded, at: Position) -> Position:
    # fmt: off
    match at[2]:
        case Kind.UNCOMMON: return _decline(at)
        case Kind.CONDITIONAL: return _conditional(m, op, at)
        case Kind.CONDITIONAL_BRANCH: return _conditional_branch(m, op, at)
        case Kind.BRANCH: return _jump(m, at, op.value, 0)
        case Kind.CALL: return _call(m, op, at)
        case Kind.JUMP_TO_REGISTER: return _jump_indirectly(m, at, m.cpu.r[op.source], 0)
        case Kind.LOAD_PC: return _load_pc(m, op, at)
        case Kind.MULTIPLY: return _multiply(m, op, at)
        case Kind.READ_STATUS: return _read_status(m, op, at)
        case Kind.OTHER_MOVE: return _any_data(m, op, at, 2 * MOV)
        case Kind.OTHER_TRANSFER: return _other_transfer(m, op, at)
        case Kind.LOAD_LITERAL: return _transfer(m, op, at, LOAD, (op.value, 0), False)
        case Kind.LOAD_MANY: return _load_many(m, op, at, False)
        case Kind.LOAD_MANY_AND_PC: return _load_many(m, op, at, True)
        case Kind.STORE_MANY: return _store_many(m, op, at)
        case 0x20: return _data(m, op, at, 0x20)  # AND #
        case 0x21: return _data(m, op, at, 0x21)  # ANDS #
        case 0x22: return _data(m, op, at, 0x22)  # EOR #
        case 0x24: return _data(m, op, at, 0x24)  # SUB #
        case 0x25: return _data(m, op, at, 0x25)  # SUBS #
        case 0x26: return _data(m, op, at, 0x26)  # RSB #
        case 0x28: return _data(m, op, at, 0x28)  # ADD #
        case 0x29: return _data(m, op, at, 0x29)  # ADDS #
        case 0x31: return _data(m, op, at, 0x31)  # TST #
        case 0x33: return _data(m, op, at, 0x33)  # TEQ #
        case 0x35: return _data(m, op, at, 0x35)  # CMP #
        case 0x37: return _data(m, op, at, 0x37)  # CMN #
        case 0x38: return _data(m, op, at, 0x38)  # ORR #
        case 0x3A: return _data(m, op, at, 0x3A)  # MOV #
        case 0x3C: return _data(m, op, at, 0x3C)  # BIC #
        case 0x3E: return _data(m, op, at, 0x3E)  # MVN #
        case 0x40: return _data(m, op, at, 0x40)  # AND r
        case 0x42: return _data(m, op, at, 0x42)  # EOR r
        case 0x44: return _data(m, op, at, 0x44)  # SUB r
        case 0x45: return _data(m, op, at, 0x45)  # SUBS r
        case 0x46: return _data(m, op, at, 0x46)  # RSB r
        case 0x48: return _data(m, op, at, 0x48)  # ADD r
        case 0x49: return _data(m, op, at, 0x49)  # ADDS r
        case 0x4A: return _data(m, op, at, 0x4A)  # ADC r
        case 0x4B: return _data(m, op, at, 0x4B)  # ADCS r
        case 0x51: return _data(m, op, at, 0x51)  # TST r
        case 0x53: return _data(m, op, at, 0x53)  # TEQ r
        case 0x55: return _data(m, op, at, 0x55)  # CMP r
        case 0x58: return _data(m, op, at, 0x58)  # ORR r
        case 0x5A: return _data(m, op, at, 0x5A)  # MOV r
        case 0x5B: return _data(m, op, at, 0x5B)  # MOVS r
        case 0x60: return _data(m, op, at, 0x60)  # AND r, shift
        case 0x62: return _data(m, op, at, 0x62)  # EOR r, shift
        case 0x64: return _data(m, op, at, 0x64)  # SUB r, shift
        case 0x65: return _data(m, op, at, 0x65)  # SUBS r, shift
        case 0x66: return _data(m, op, at, 0x66)  # RSB r, shift
        case 0x67: return _data(m, op, at, 0x67)  # RSBS r, shift
        case 0x68: return _data(m, op, at, 0x68)  # ADD r, shift
        case 0x69: return _data(m, op, at, 0x69)  # ADDS r, shift
        case 0x6C: return _data(m, op, at, 0x6C)  # SBC r, shift
        case 0x75: return _data(m, op, at, 0x75)  # CMP r, shift
        case 0x78: return _data(m, op, at, 0x78)  # ORR r, shift
        case 0x7A: return _data(m, op, at, 0x7A)  # MOV r, shift
        case 0x7B: return _data(m, op, at, 0x7B)  # MOVS r, shift
        case 0x7C: return _data(m, op, at, 0x7C)  # BIC r, shift
        case 0x80: return _one(m, op, at, 0x80)  # STR [r, #]
        case 0x81: return _one(m, op, at, 0x81)  # LDR [r, #]
        case 0x84: return _one(m, op, at, 0x84)  # STRB [r, #]
        case 0x85: return _one(m, op, at, 0x85)  # LDRB [r, #]
        case 0x88: return _one(m, op, at, 0x88)  # STR [r], #
        case 0x89: return _one(m, op, at, 0x89)  # LDR [r], #
        case 0x8C: return _one(m, op, at, 0x8C)  # STRB [r], #
        case 0x8D: return _one(m, op, at, 0x8D)  # LDRB [r], #
        case 0x90: return _one(m, op, at, 0x90)  # STR [r, r, shift]
        case 0x91: return _one(m, op, at, 0x91)  # LDR [r, r, shift]
        case 0x94: return _one(m, op, at, 0x94)  # STRB [r, r, shift]
        case 0x95: return _one(m, op, at, 0x95)  # LDRB [r, r, shift]
        case 0x98: return _one(m, op, at, 0x98)  # STR [r, #]!
        case 0x99: return _one(m, op, at, 0x99)  # LDR [r, #]!
        case 0x9C: return _one(m, op, at, 0x9C)  # STRB [r, #]!
        case 0x9D: return _one(m, op, at, 0x9D)  # LDRB [r, #]!
        case _: return _any_data(m, op, at, op.word >> 20 & 0x3F)
    # fmt: on


@unit
def run_common(m: Machine, floor: int) -> None:
    """Run common instructions, until one is not or only `floor` ticks of the budget are left.

    It is a unit of its own, so that no caller's variables compete for the host's registers.
    """
    cpu = m.cpu
    ticks = min(cpu.budget - floor, MOST_TICKS)
    # If the index and the ticks were equally wide, LLVM might keep them in a slow vector.
    at = _fetch(m, cpu.next_pc >> 2, narrow(ticks))
    while at[2] != STOP:
        at = _execute(m, at[3], at)
    if cpu.next_pc != 4 * at[0]:  # the last instruction was not a jump, which sets both
        cpu.next_pc, cpu.r[PC] = 4 * at[0], 4 * at[0] + 4
    cpu.budget -= ticks - at[1]


@unit
def run_down_to(m: Machine, floor: int) -> None:
    """Run until no more than `floor` ticks of the budget are left, or back into an idle loop."""
    cpu = m.cpu
    while cpu.budget > floor:
        if not (cpu.prefetched_count or cpu.next_pc & 3):
            run_common(m, floor)
        index = cpu.next_pc >> 2
        if cpu.next_pc < RAM_SIZE and m.predecoded[index].word != m.ram.words[index]:
            predecode(m, index)
        elif cpu.budget > floor:
            step(m)
            if is_back_in_idle_loop(m):  # a return from an interrupt is never a common form
                return
