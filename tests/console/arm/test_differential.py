"""Random instructions, on our ARM and on Unicorn's, and on our two paths."""

import random

import numpy as np
import pytest
import unicorn
from unicorn import arm_const

from terzetto.console.arm.common_forms import run_down_to
from terzetto.console.arm.run import run_cpu
from terzetto.console.arm.state import CARRY
from terzetto.console.compiler.layout import raw_bytes
from terzetto.core.console_settings import DRAM_SIZE, RAM_SIZE
from tests.support.machine import Bench, assemble
from tests.support.platforms import not_on_windows

CODE, DATA, DATA_SIZE = 0x1000, 0x8000, 0x4000
REGISTERS = [getattr(arm_const, f"UC_ARM_REG_R{n}") for n in range(15)]
EDGES = [0, 1, 2, 31, 32, 33, 64, 255, 256, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF]


def data_processing(rng, registers):
    operation, destination, first, second, third = (rng.randrange(n) for n in (16, 15, 15, 15, 15))
    operand = rng.choice(
        [
            1 << 25 | rng.getrandbits(12),
            rng.choice([0, rng.randrange(32)]) << 7 | rng.randrange(4) << 5 | second,
            third << 8 | rng.randrange(4) << 5 | 0x10 | second,
        ]
    )
    compares, moves = 8 <= operation < 12, operation in (13, 15)
    fields = (0 if moves else first) << 16 | (0 if compares else destination) << 12
    return operation << 21 | (compares or rng.getrandbits(1)) << 20 | fields | operand


def multiply(rng, registers):
    destination, multiplicand, multiplier, addend = rng.sample(range(15), 4)
    accumulates, sets_flags = rng.getrandbits(1), rng.getrandbits(1)
    fields = destination << 16 | addend * accumulates << 12 | multiplier << 8 | multiplicand
    return accumulates << 21 | sets_flags << 20 | fields | 0x90


def single_transfer(rng, registers):
    base, register, index = rng.sample(range(15), 3)
    pre, up, byte, write_back, load = (rng.getrandbits(1) for _ in range(5))
    step = 1 if byte else 4  # later ARMs do not rotate unaligned words
    registers[base] = DATA + DATA_SIZE // 2 + step * rng.randrange(64)
    registers[index] = step * rng.randrange(64)
    offset = rng.choice([step * rng.randrange(1024), 1 << 25 | rng.randrange(4) << 7 | index])
    form = pre << 4 | up << 3 | byte << 2 | (write_back & pre) << 1 | load
    return 1 << 26 | form << 20 | base << 16 | register << 12 | offset


def block_transfer(rng, registers):
    base, other = rng.sample(range(15), 2)
    registers[base] = DATA + DATA_SIZE // 2
    listed = (rng.getrandbits(15) | 1 << other) & ~(1 << base)
    return 4 << 25 | (rng.getrandbits(5) & ~4) << 20 | base << 16 | listed


def swap(rng, registers):
    base, destination, source = rng.sample(range(15), 3)
    registers[base] = DATA + 4 * rng.randrange(64)
    return 0x0100_0090 | rng.getrandbits(1) << 22 | base << 16 | destination << 12 | source


def branch(rng, registers):
    return 5 << 25 | rng.getrandbits(1) << 24 | rng.randrange(-200, 200) & 0xFF_FFFF


@pytest.mark.parametrize(
    "make", [data_processing, multiply, single_transfer, block_transfer, swap, branch]
)
@not_on_windows("Unicorn grows its memory by page faults, and pytest prints each as a crash")
def test_agrees_with_unicorn(bench, make):
    rng, cpu = random.Random(make.__name__), bench.m.cpu
    peer = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_ARM | unicorn.UC_MODE_BIG_ENDIAN)
    peer.mem_map(0, 0x1_0000)
    data = bench.ram[DATA // 4 : (DATA + DATA_SIZE) // 4]
    data[:] = np.frombuffer(rng.randbytes(DATA_SIZE), np.uint32)
    peer.mem_write(DATA, data.astype(">u4").tobytes())

    for _ in range(6000 if make is data_processing else 1000):
        registers = [rng.choice([rng.choice(EDGES), rng.getrandbits(32)]) for _ in REGISTERS]
        word = rng.choice([14, rng.randrange(14)]) << 28 | make(rng, registers)
        cpu.flags, cpu.next_pc, cpu.budget = rng.getrandbits(4), CODE, 1
        peer.reg_write(arm_const.UC_ARM_REG_APSR_NZCV, cpu.flags << 28)
        for number, value in enumerate(registers):
            cpu.r[number] = value
            peer.reg_write(REGISTERS[number], value)
        bench.poke(CODE, word)
        peer.mem_write(CODE, word.to_bytes(4))
        peer.ctl_remove_cache(CODE, CODE + 4)

        run_down_to(bench.m, 0)
        peer.emu_start(CODE, 0, count=1)

        compared = 15 & ~CARRY if make is multiply else 15  # later ARMs keep the carry
        theirs = [peer.reg_read(register) for register in (*REGISTERS, arm_const.UC_ARM_REG_PC)]
        their_flags = peer.reg_read(arm_const.UC_ARM_REG_CPSR) >> 28
        assert [*cpu.r[:15], cpu.next_pc] == theirs, f"{word:08x}"
        assert cpu.flags & compared == their_flags & compared, f"{word:08x}"
    assert data.astype(">u4").tobytes() == peer.mem_read(DATA, DATA_SIZE)


def test_the_specialised_forms_equal_the_general_rules():
    benches = [Bench(fast_paths=fast, skip_idle_loops=False) for fast in (True, False)]
    rng = random.Random(5)
    for n in range(256 * 100):
        fields = rng.getrandbits(20) & rng.choice([0xF_FFFF, 0xF_FFEF, 0xF_F00F, 0x0_F00F])
        word = rng.choice([14, rng.randrange(16)]) << 28 | n % 256 << 20 | fields
        near = rng.choice([CODE, DRAM_SIZE, RAM_SIZE]) + 4 * rng.randrange(-17, 17)
        registers = [
            rng.choice([rng.randrange(0x8000), rng.getrandbits(32), rng.choice(EDGES), near])
            for _ in range(15)
        ]
        for bench in benches:
            bench.poke(CODE, word)
            bench.m.cpu.r[:15] = registers
            bench.m.cpu.next_pc, bench.m.cpu.prefetched_count, bench.m.cpu.budget = CODE, 0, 1
            run_cpu(bench.m)
        assert raw_bytes(benches[0].m.cpu) == raw_bytes(benches[1].m.cpu), f"{word:08x}"
    assert np.array_equal(benches[0].ram, benches[1].ram)


@pytest.mark.parametrize(
    "store",
    [
        "mov r0, r0",
        "str r2, [pc, #-8]",  # over itself
        "str r2, [pc, #-4]",  # over the compare, which is in the pipeline
        "str r2, [pc]",  # over the branch, which is too
        "str r2, [pc, #4]",  # past the pipeline
        "stmia r3, {r2, r4}",  # over the compare and the branch
        "strne r2, [pc, #12]",  # over a branch that has been predecoded
    ],
)
def test_a_compare_and_its_branch_may_be_parted_or_overwritten(store):
    """The fast path takes the pair in one step. Each budget ends at another point in the loop."""
    source = f"""
    1:  {store}
        cmp r0, #2; bhi 2f
        subs r1, r0, #1; add r0, r0, #1; bne 1b
    2:  add r0, r0, #1; ands r0, r0, #3; bne 1b; b 1b
    """
    program = np.frombuffer(assemble(source, CODE), ">u4").tolist()
    benches = [Bench(fast_paths=fast, skip_idle_loops=False) for fast in (True, False)]
    add_to_r5 = 0xE285_5001
    for budget in range(1, 300):
        for bench in benches:
            bench.poke(CODE, *program)
            bench.m.cpu.r[:6] = 0, 0, add_to_r5, CODE + 4, add_to_r5, 0
            bench.m.cpu.next_pc, bench.m.cpu.prefetched_count, bench.m.cpu.budget = CODE, 0, budget
            run_cpu(bench.m)
        assert raw_bytes(benches[0].m.cpu) == raw_bytes(benches[1].m.cpu), budget
