"""The routines that stand in for the earliest discs' kernel library."""

import random

import numpy as np
import pytest

from terzetto.boot.plan import OWN_MISC, firmware
from terzetto.console.arm.common_forms import run_down_to
from tests.support.machine import WORD, Bench

NAMES = """copy fill unlink sort_from_back add_tail take_tail add_head take_head sort_from_front
new_list divide_signed divide tenth_signed tenth""".split()  # noqa: SIM905
LIST, NODES, DATA = 0x2000, 0x3000, 0x4000


class Library(Bench):
    def __init__(self):
        super().__init__()
        self.poke(OWN_MISC, *np.frombuffer(firmware("misc"), ">u4").tolist())
        self._table = self._run(OWN_MISC)[0]

    def _run(self, address, *arguments):
        cpu = self.m.cpu
        cpu.r[: len(arguments)] = arguments
        cpu.r[8] = cpu.r[14] = 0
        cpu.next_pc, cpu.budget = address, 7500
        run_down_to(self.m, 0)
        assert cpu.next_pc == 0
        return cpu.r[:2]

    def __call__(self, name, *arguments):
        return self._run(self.peek(self._table + 4 * NAMES.index(name)), *arguments)

    def nodes(self):
        found, node = [], self.peek(LIST + 20)
        while self.peek(node):
            assert self.peek(self.peek(node) + 4) == node
            found.append(node)
            node = self.peek(node)
        return found


@pytest.fixture
def library():
    return Library()


def test_division_rounds_toward_zero(library):
    rng = random.Random(1)
    for _ in range(200):
        dividend, divisor = rng.getrandbits(31), rng.getrandbits(rng.randint(1, 30)) + 1
        assert library("divide", divisor, 2 * dividend) == [*divmod(2 * dividend, divisor)]
        assert library("tenth", 2 * dividend) == [*divmod(2 * dividend, 10)]
        quotient, remainder = divmod(dividend, divisor)
        assert library("divide_signed", -divisor, dividend) == [-quotient & WORD, remainder]
        assert library("divide_signed", -divisor, -dividend) == [quotient, -remainder & WORD]
        assert library("tenth_signed", -dividend) == [-n & WORD for n in divmod(dividend, 10)]


@pytest.mark.parametrize(("to", "source", "count"), [(0, 3, 9), (5, 2, 9), (1, 1, 4), (2, 9, 0)])
def test_copy_allows_overlap_and_fill_is_exact(library, to, source, count):
    memory, expected = library.ram[DATA // 4 :][:4], bytearray(range(16))
    memory[:] = np.frombuffer(expected, ">u4")
    assert library("copy", DATA + to, DATA + source, count)[0] == DATA + to
    expected[to : to + count] = expected[source : source + count]
    library("fill", DATA + 13, 0xEE, 2)
    expected[13:15] = b"\xee\xee"
    assert memory.astype(">u4").tobytes() == expected


def test_lists(library):
    a, b, c, d, e = (NODES + 32 * n for n in range(5))
    for node, priority in ((a, 9), (b, 5), (c, 5), (d, 5), (e, 1)):
        library.poke(node + 8, priority << 8)
    library("new_list", LIST, 0)
    assert library.peek(library.peek(LIST + 16)).to_bytes(4) == b"List"
    assert library("take_head", LIST)[0] == library("take_tail", LIST)[0] == 0

    for routine, node in (
        ("add_tail", b),
        ("add_head", a),
        ("sort_from_back", c),
        ("sort_from_front", d),
    ):
        library(routine, LIST, node)
    assert library.nodes() == [a, d, b, c]
    library("sort_from_front", LIST, e)  # the original's oddity: the lowest goes first
    assert (library("take_head", LIST)[0], library("take_tail", LIST)[0]) == (e, c)
    for _ in range(2):
        library("unlink", d)
    assert (library.nodes(), library.peek(d), library.peek(e)) == ([a, b], 0, a)
