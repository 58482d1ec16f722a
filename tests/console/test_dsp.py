import numpy as np
import pytest

from terzetto.console.clock import SAMPLE
from terzetto.console.dsp.frames import catch_up_dsp
from terzetto.console.dsp.ports import as_cell, as_word
from terzetto.console.dsp.state import ACCUMULATOR
from terzetto.console.machine import FIELD_EVENT
from tests.support.machine import CLIO, MADAM, Bench, assemble

SLEEP = 0x8380
TRA, NEG, ADD, ADDC, SUB, SUBB, INC, DEC, TRL, NOT, AND, NAND, OR, NOR, XOR, XNOR = range(16)
CLIP = 7
FLAG_BRANCHES = {"N": 0xA800, "Z": 0xB400, "V": 0xA400, "C": 0xB800, "X": 0xF800}


class Rig:
    def __init__(self, bench):
        self.bench = bench
        bench.m.clock.deadlines[FIELD_EVENT] += 1000 * SAMPLE
        bench.m.clock.slice_end = bench.m.dsp.next_frame - 1

    def load(self, *program, **cells):
        words = [int(w, 16) for w in program[0].split()] if isinstance(program[0], str) else program
        for address, word in enumerate(words):
            self.bench.write(CLIO + 0x2000 + 4 * address, word)
        for name, word in cells.items():
            self.bench.m.dsp.data[int(name[1:], 16)] = as_cell(word)
        self.bench.write(CLIO + 0x17FC, 1)

    def frames(self, count=1):
        self.bench.wait(count * SAMPLE)
        catch_up_dsp(self.bench.m)

    def __getitem__(self, address):
        return as_word(self.bench.m.dsp.data[address])

    @property
    def accumulator(self):
        return self.bench.m.dsp.data[ACCUMULATOR] & 0xF_FFFF

    def collect(self, count, address=0x3FE):
        seen = []
        for _ in range(count):
            self.frames()
            seen.append(self[address])
        return seen


@pytest.fixture
def dsp(bench):
    return Rig(bench)


def arithmetic(operation, shift=0):
    """[110] = [008] op [009]"""
    return 0x6600 | operation << 4 | shift, 0x8008, 0x8009, 0x8110


def test_gain_counter_and_clock(dsp, bench):
    program = "7C80 8008 8009 83FE 4627 8910 C100 2470 8911 EC0E 9911 C003 9BEE 8110 8380"
    dsp.load(program, a111=2)
    bench.write(CLIO + 0x3420, 0x4000)
    bench.write(CLIO + 0x3424, 0x2000)
    seen = []
    for _ in range(5):
        dsp.frames()
        interrupted = bench.read(CLIO + 0x40) >> 11 and bench.read(CLIO + 0x3FB8)
        bench.write(CLIO + 0x44, 1 << 11)
        seen.append((dsp[0x3FE], dsp[0x110], dsp[0x111], interrupted))
    assert seen == [
        (0x1000, 0x100, 1, 0),
        (0x1000, 0x200, 3, 0x200),
        (0x1000, 0x300, 2, 0),
        (0x1000, 0x400, 1, 0),
        (0x1000, 0x500, 3, 0x500),
    ]


@pytest.mark.parametrize(
    ("a", "b", "product"),
    [
        (0x4000, 0x4000, 0x20000),
        (0x7FFF, 0x7FFF, 0x7FFE0),
        (0x1234, 0x7FFF, 0x1233D),
        (0x8000, 0x7FFF, 0x80010),
        (0xFFFF, 0x0001, 0xFFFFF),
        (0xC000, 0x2000, 0xF0000),
        (0x8000, 0x8000, 0x80000),
    ],
)
def test_products(dsp, a, b, product):
    dsp.load("7C80 8008 8009 8110 8380", a008=a, a009=b)
    dsp.frames()
    assert (dsp.accumulator, dsp[0x110]) == (product, product >> 4)


@pytest.mark.parametrize(
    ("operation", "shift", "a", "b", "result", "flags"),
    [
        (ADD, 0, 0x7000, 0x2000, 0x90000, "NVX"),
        (ADD, CLIP, 0x7000, 0x2000, 0x7FFFF, "NVX"),
        (ADD, CLIP, 0x9000, 0x9000, 0x80000, "VCX"),
        (ADD, 0, 0xFFFF, 0x0001, 0x00000, "ZCX"),
        (SUB, 0, 5, 3, 0x00020, "CX"),
        (SUB, 0, 3, 5, 0xFFFE0, "NX"),
        (SUB, CLIP, 0x8000, 1, 0x80000, "VCX"),
        (NEG, 0, 0, 0x8000, 0x80000, "NVX"),
        (DEC, 0, 0x00B8, 0, 0x00B7F, "C"),
        (DEC, 0, 1, 0, 0x0000F, "ZC"),
        (INC, 0, 1, 0, 0x00011, ""),
        (TRA, 15, 0x8001, 0, 0xC0008, "NX"),
        (TRL, 15, 0x8001, 0, 0x40008, "NX"),
        (TRL, 6, 0x12F4, 0, 0xF4000, "X"),
        (TRA, 9, 0x8000, 0, 0xFFFF8, "NX"),
        (NOT, 0, 0x00FF, 0, 0xFF00F, "N"),
        (AND, 0, 0x0FF0, 0x00FF, 0x00F00, "X"),
        (NAND, 0, 0x0FF0, 0x00FF, 0xFF0FF, "N"),
        (OR, 0, 0x0FF0, 0x00FF, 0x0FFF0, "X"),
        (NOR, 0, 0x0FF0, 0x00FF, 0xF000F, "N"),
        (XOR, 0, 0x0FF0, 0x00FF, 0x0F0F0, "X"),
        (XNOR, 0, 0x0FF0, 0x00FF, 0xF0F0F, "N"),
    ],
)
def test_alu(dsp, operation, shift, a, b, result, flags):
    seen = ""
    for name, branch in FLAG_BRANCHES.items():
        marks = (0x9911, 0xC000, branch | 8, SLEEP, 0x9911, 0xC001, SLEEP)
        dsp.load(*arithmetic(operation, shift), *marks, a008=a, a009=b)
        dsp.frames()
        seen += name * dsp[0x111]
    assert (dsp.accumulator, dsp[0x110], seen) == (result, result >> 4, flags)


@pytest.mark.parametrize(("operation", "result"), [(ADDC, 0x1235), (SUBB, 0x1233)])
def test_the_carry_feeds_the_next_instruction(dsp, operation, result):
    dsp.load(0x4620, 0xDFFF, 0xC001, *arithmetic(operation), SLEEP, a008=0x1234)
    dsp.frames()
    assert dsp[0x110] == result


@pytest.mark.parametrize(
    ("a", "b", "taken"),
    [
        (5, 5, "A000 B400 B800 BC00 C400 C800 CC00 E400 E800 F400 F800"),
        (5, 3, "B000 B800 C400 C800 CC00 D400 E800 EC00 F000 F800"),
        (3, 5, "A800 B000 C400 D400 D800 DC00 E000 E400 F400 F800"),
        (0x7000, 0x9000, "A400 A800 AC00 B000 D400 D800 DC00 E800 EC00 F400 F800"),
    ],
)
def test_every_branch_after_a_subtraction(dsp, a, b, taken):
    seen = []
    for branch in range(0xA000, 0x10000, 0x400):
        dsp.load(*arithmetic(SUB), branch | 6, SLEEP, 0x9911, 0xC001, SLEEP, a008=a, a009=b, a111=0)
        dsp.frames()
        seen += [f"{branch:X}"] * dsp[0x111]
    assert " ".join(seen) == taken


@pytest.mark.parametrize(
    ("program", "before", "after"),
    [
        ("8105 7D40 14C6 5C40 A4E5 2000 8120",
         {"a111": 0x4000, "a112": 0x1000, "a113": 0x3000}, {0x120: 0x2000}),
        ("8105 4620 B4A8", {"a111": 0xC000, "a114": 0x8000}, {0x111: 0x4000}),
        ("1D27 8008 8009 8110 8111",
         {"a008": 0x4000, "a009": 0x4000, "a110": 0x7000}, {0x111: 0x7FFF, 0x110: 0x7000}),
        ("2480 E800 4C80 8008 8110", {"a008": 0xC000}, {0x110: 0xE000}),
        ("9910 DF00 9911 F000 9912 EFFF", {}, {0x110: 0xFF00, 0x111: 0x8000, 0x112: 0x7FF8}),
        ("9A10 C007 9911 8110 9808 C001", {}, {0x111: 7, 0x008: 0}),  # the mirror; EI is read-only
        ("9910 8511 9D12 C009", {"a111": 0x120, "a120": 5, "a112": 0x121}, {0x110: 5, 0x121: 9}),
        ("4620 8D11 C001", {"a111": 0x120, "a120": 5}, {0x120: 6, 0x111: 0x120}),  # by pointer
        ("8104 9004 C001 900C C002 9008 C003", {}, {0x114: 1, 0x314: 2, 0x110: 3}),
        ("8184 9004 C001 9008 C002", {}, {0x104: 0, 0x300: 2}),  # RMAP 4
        ("4488 C003 C002 8110", {}, {0x110: 12}),  # the shift comes from an operand
        ("2480 C004 8080 8380 9910 C001", {}, {0x110: 1}),  # BAC
        ("4620 C005 C006 8284 4620 C001 8110", {}, {0x110: 6}),  # OP_MASK keeps X
        ("8104 8806 8105 8806 8380 8000 9004 C007 8200", {}, {0x114: 7, 0x110: 7}),  # a subroutine
        ("9BEB F000 9910 80EB 9911 80EE", {}, {0x110: 0x8000, 0x111: 6}),
        ("9BEF C100 8000 9910 80EF", {}, {0x110: 0x100 - 5}),
    ],
)  # fmt: skip
def test_programs(dsp, program, before, after):
    dsp.load(program + " 8380", **before)
    dsp.frames()
    assert {address: dsp[address] for address in after} == after


def test_code_can_be_patched_while_it_runs(dsp, bench):
    dsp.load("9BFE C001 8380")
    dsp.frames()
    bench.write(CLIO + 0x1800, 0x9BFE_C002)
    assert dsp.collect(1) == [2]


def test_a_program_that_never_sleeps_is_cut_off(dsp):
    dsp.load("4620 8910 C001 8400")
    dsp.frames()
    assert 100 < dsp[0x110] < 300


def test_the_semaphore(dsp, bench):
    dsp.load("4640 80EC C008 D407 9BED 8110 8380 8380", a110=0x5678)
    bench.write(CLIO + 0x17D0, 0x1234)
    assert bench.read(CLIO + 0x17D0) == 0x0008_1234
    bench.wait(SAMPLE)
    assert bench.read(CLIO + 0x17D0) == 0x0004_5678
    bench.write(CLIO + 0x17D4, 0)
    assert bench.read(CLIO + 0x17D0) == 0x0006_5678


def test_noise_is_white_and_full_scale(dsp):
    dsp.load("9BFE 80EA 8380")
    noise = np.array(dsp.collect(900), np.uint16).view(np.int16) / 32768
    assert noise.std() == pytest.approx(3**-0.5, rel=0.1)
    assert abs(np.corrcoef(noise[1:], noise[:-1])[0, 1]) < 0.1


def start_channel(bench, number, *registers):
    for n, value in enumerate(registers):
        bench.write(MADAM + 0x400 + 16 * number + 4 * n, value)
    bench.write(CLIO + 0x304, 1 << number)


@pytest.fixture
def player(dsp, bench):
    bench.poke(0x1000, 0x1111_2222, 0x3333_4444)
    bench.poke(0x2000, 0x5555_6666)
    dsp.load("9BFE 80F2 9BFF 80D2 8380")
    return dsp


def test_the_next_buffer_follows_and_loops(player, bench):
    start_channel(bench, 2, 0x1000, 4, 0x2000, 0)
    seen = []
    for _ in range(8):
        seen.append((player.collect(1)[0] // 0x1111, bench.read(CLIO + 0x40) >> 18))
        bench.write(CLIO + 0x44, 1 << 18)
    assert seen == [(1, 0), (2, 0), (3, 0), (4, 1), (5, 0), (6, 1), (5, 0), (6, 1)]


def test_a_starved_channel_holds_its_last_word_and_does_not_loop(player, bench):
    start_channel(bench, 2, 0x2000, 0, 0x2000, 0)
    start_channel(bench, 2, 0x1000, 4)
    assert player.collect(7) == [0x1111, 0x2222, 0x3333, *[0x4444] * 4]
    assert (player[0x3FF], bench.read(MADAM + 0x424)) == (0, 0xFFFFFFFC)


def test_switching_dma_off_for_a_moment_loses_nothing(player, bench):
    start_channel(bench, 2, 0x1000, 4, 0x2000, 0)
    played = player.collect(2)
    bench.write(CLIO + 0x308, 1 << 2)
    played += player.collect(2)
    assert bench.read(CLIO + 0x40) == 0
    bench.write(CLIO + 0x304, 1 << 2)
    assert bench.read(CLIO + 0x40) == 1 << 18
    assert [word // 0x1111 for word in played + player.collect(2)] == [1, 2, 3, 4, 5, 6]


def test_a_channel_that_stays_off_does_not_reload(player, bench):
    start_channel(bench, 2, 0x2000, 0, 0x1000, 4)
    bench.write(CLIO + 0x308, 1 << 2)
    assert player.collect(5) == [0x5555, *[0x6666] * 4]


def test_an_output_channel_writes_to_ram_and_drops_what_has_no_buffer(dsp, bench):
    dsp.load("4620 8910 C001 9BF1 8110 8380")
    start_channel(bench, 17, 0x3000, 4)
    dsp.frames(6)
    assert [bench.peek(0x3000 + 4 * n) for n in range(3)] == [0x0001_0002, 0x0003_0004, 0]
    assert bench.read(CLIO + 0x40) == 1 << 13


def test_an_idle_loop_sees_what_an_output_channel_writes():
    seen = []
    for skips in (True, False):
        bench = Bench(skip_idle_loops=skips)
        Rig(bench).load("4620 8910 C001 9BF1 8110 8380")
        start_channel(bench, 17, 0x3000, 0x400)
        program = assemble("1: ldr r0, [r1]; cmp r0, #0; beq 1b; 2: add r2, r2, #1; b 2b", 0)
        bench.poke(0, *np.frombuffer(program, ">u4").tolist())
        bench.m.cpu.r[1] = 0x3200
        bench.run_field()
        seen.append(bench.m.cpu.r[2])
    assert seen[0] == seen[1] > 0
