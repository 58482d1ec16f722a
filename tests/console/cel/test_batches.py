"""Small cels are drawn many rows at once, which must not show in anything that they do."""

import random

import numpy as np
import pytest

from terzetto.bench.cels.cases import random_case
from terzetto.bench.cels.disc import FIRST_CEL
from terzetto.bench.cels.lists import CCB_SIZE, cel_list
from terzetto.console.cel import flags as f
from terzetto.console.cel.engine import run_cels
from terzetto.console.cel.state import DRAWING
from terzetto.console.clock import MICROSECOND
from terzetto.console.compiler.layout import raw_bytes
from terzetto.core.console_settings import RAM_SIZE
from tests.support.cels import (
    BUFFER,
    HD_ONE,
    ONE,
    OS_CONTROL,
    PLUT,
    SOURCE,
    USUAL,
    Easel,
    ccb,
    preamble,
    put_random_texels,
    random_cel,
)
from tests.support.machine import MADAM


def assert_equal_at_every_stop(easels, rng, what):
    fast, general = easels
    while fast.m.cel.status == DRAWING:
        deadline = fast.m.clock.slice_end + rng.choice([0, 3, 20, 1000]) * MICROSECOND
        for easel in easels:
            run_cels(easel.m, deadline)
        assert fast.m.clock.slice_end == general.m.clock.slice_end, what
        assert raw_bytes(fast.m.cel) == raw_bytes(general.m.cel), what
        assert np.array_equal(fast.words, general.words), what


def small_cel(rng):
    cel = random_cel(rng)
    cel[0] |= rng.getrandbits(32) & (f.BOTH_ENGINES | f.CLIP_ROWS | f.CLIP_CEL)
    if not cel[0] & f.PACKED:
        cel[-1] &= ~0x7F0  # at most 16 texels wide
    return cel


@pytest.fixture(params=[0, f.SUPER_CLIPPING], ids=["whole rows", "super-clipping"])
def easels(request):
    pair = [Easel(fast_paths=fast) for fast in (True, False)]
    for easel in pair:
        easel.write(MADAM + 0x110, OS_CONTROL | request.param)
    return pair


def test_a_deadline_stops_small_cels_after_the_same_row(easels):
    rng = random.Random(1)
    put_random_texels(rng, *easels)
    for _ in range(300):
        cels = [small_cel(rng) for _ in range(3)]
        for easel in easels:
            easel.start(*cels)
        assert_equal_at_every_stop(easels, rng, cels)
    assert np.count_nonzero(easels[0].words) > 10_000


def test_small_cels_of_every_kind_may_cross_the_clip_window(easels):
    rng = random.Random(2)
    for _ in range(60):
        case = random_case(rng)._replace(
            size=rng.choice([2, 5, 8, 40, 64]), scale=rng.choice([0.6, 1.0, 1.5, 4.0])
        )
        data = np.frombuffer(cel_list(case), ">u4").copy()
        plut = data[3] - FIRST_CEL  # it follows the last CCB
        data[: plut // 4 : CCB_SIZE // 4] |= f.CLIP_ROWS | f.CLIP_CEL
        for easel in easels:
            easel.ram[FIRST_CEL // 4 :][: data.size] = data
            easel.write(MADAM + 0x134, 130 << 16 | 170)
            easel.write(MADAM + 0x5A4, FIRST_CEL)
            easel.write(MADAM + 0x100, 0)
        assert_equal_at_every_stop(easels, rng, case)
    assert np.count_nonzero(easels[0].words) > 5000


@pytest.mark.parametrize("depth", [1, 2, 4, 6, 8])
@pytest.mark.parametrize("run", [1, 20], ids=["a mode each", "runs long enough for a table"])
def test_tiny_cels_are_decoded_alike_with_and_without_a_table(easels, depth, run):
    rng = random.Random(6)
    put_random_texels(rng, *easels)
    for _ in range(40):
        pre = preamble(rng.randint(1, 4), rng.randint(1, 4), depth, rng.random() < 0.5)
        flags, pixc = USUAL | rng.getrandbits(12), rng.getrandbits(32)
        places = [(rng.randrange(300) * ONE, rng.randrange(200) * ONE) for _ in range(run)]
        cels = [ccb(pre, flags, xy, pixc=pixc, source=SOURCE + xy[0] // ONE * 4) for xy in places]
        for easel in easels:
            easel.start(*cels)
        assert_equal_at_every_stop(easels, rng, cels)
    assert easels[0].words.any()


@pytest.mark.parametrize("width", [2, 60], ids=["with no table", "with a table"])
def test_a_palette_written_in_the_middle_of_a_cel_colours_its_later_rows(easel, width):
    easel.poke(PLUT, 0x1234_0000)
    easel.start(ccb(preamble(width, 4, 4)))
    while not easel.pixels.any():
        run_cels(easel.m, easel.m.clock.slice_end)
    easel.write(MADAM + 0x180, 0x4320_0000)
    run_cels(easel.m, easel.m.clock.slice_end + 1000 * MICROSECOND)
    assert easel.pixels[:5, 0].tolist() == [0x1234, 0x4320, 0x4320, 0x4320, 0]


@pytest.mark.parametrize("across", [1, -1])
@pytest.mark.parametrize("down", [1, -1])
def test_an_unscaled_cel_may_be_mirrored_and_flipped(easels, across, down):
    rng = random.Random(3)
    put_random_texels(rng, *easels)
    for _ in range(150):
        cel = small_cel(rng)
        cel[6:12] = across * HD_ONE, 0, 0, down * ONE, 0, 0
        for easel in easels:
            easel.start(cel)
        assert_equal_at_every_stop(easels, rng, cel)
    assert np.count_nonzero(easels[0].words) > 2000


@pytest.mark.parametrize(
    ("widths", "read_base", "write_base"),
    [
        (0x1414, BUFFER + 0x4_0000, BUFFER),
        (0x1402, BUFFER + 0x4_0000, BUFFER),
        (0x1414, RAM_SIZE - 0x1000, BUFFER),
        (0x1414, RAM_SIZE - 0x1_0000, RAM_SIZE - 0x1_0000),
    ],
    ids=["another buffer", "another width", "read past RAM", "written past RAM"],
)
def test_small_cels_may_be_read_and_written_anywhere(easels, widths, read_base, write_base):
    rng = random.Random(4)
    put_random_texels(rng, *easels)
    for easel in easels:
        easel.ram[BUFFER // 4 :] = np.random.default_rng(4).integers(0, 1 << 32, 0x4_0000)
        easel.words = easel.ram[write_base // 4 :][: easel.words.size]
        for offset, value in ((0x130, widths), (0x138, read_base), (0x13C, write_base)):
            easel.write(MADAM + offset, value)
    before = easels[0].words.copy()
    for _ in range(150):
        cel = small_cel(rng)
        for easel in easels:
            easel.start(cel)
        assert_equal_at_every_stop(easels, rng, cel)
    assert np.count_nonzero(easels[0].words != before) > 1000


def test_a_small_cel_reads_the_rows_that_it_has_just_painted(easel):
    """Each row is a pair of lines, and is painted on the upper line of the next pair."""
    easel.poke(BUFFER, 0x1234_0000)
    easel.draw(ccb(preamble(1, 4, stride=320), xy=(0, 2 * ONE), vd=(0, 2 * ONE), source=BUFFER))
    assert easel.pixels[:11, 0].tolist() == [0x1234, 0, *[0x1234] * 8, 0]


@pytest.mark.parametrize("widths", [0x0101, 0x0000, 0x0114])
def test_a_clip_window_may_be_wider_than_its_buffer(easels, widths):
    """Its lines then overlap, so the order in which pixels are painted shows."""
    rng = random.Random(5)
    put_random_texels(rng, *easels)
    for easel in easels:
        easel.write(MADAM + 0x130, widths)
    for _ in range(300):
        cel = random_cel(rng)
        for easel in easels:
            easel.start(cel)
        assert_equal_at_every_stop(easels, rng, cel)
    assert easels[0].words.any()
