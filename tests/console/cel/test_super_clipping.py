"""Super-clipping saves time, and changes nothing else."""

import random

import numpy as np
import pytest

from terzetto.console.cel import flags as f
from tests.support.cels import (
    HD_ONE,
    ONE,
    OS_CONTROL,
    SOURCE,
    USUAL,
    Easel,
    ccb,
    preamble,
    put_random_texels,
    random_cel,
)
from tests.support.machine import MADAM

CONTROL = MADAM + 0x110
ROWS, BOTH = f.CLIP_ROWS, f.CLIP_ROWS | f.CLIP_CEL
LEFTWARD, UPWARD = {"hd": (-HD_ONE, 0)}, {"vd": (0, -ONE)}
COLUMNS_DOWN, COLUMNS_UP = ({"hd": (0, step), "vd": (ONE, 0)} for step in (HD_ONE, -HD_ONE))


@pytest.fixture
def easel(easel):
    easel.write(CONTROL, OS_CONTROL | f.SUPER_CLIPPING)
    easel.ram[SOURCE // 4 :][: 160 * 240] = 0x1234_1234
    return easel


def time(easel, flags, x, y, width=200, height=100, **steps):
    return easel.draw(ccb(preamble(width, height), USUAL | flags, (x * ONE, y * ONE), **steps))


def carried_state(easel):
    return [easel.read(MADAM + offset) for offset in range(0x140, 0x160, 4)]


@pytest.mark.parametrize(
    ("x", "y", "steps"),
    [(280, 0, {}), (40, 0, LEFTWARD), (0, 200, COLUMNS_DOWN), (0, 40, COLUMNS_UP)],
    ids=["right", "left", "bottom", "top"],
)
def test_a_row_ends_where_it_leaves_the_window(easel, x, y, steps):
    assert time(easel, ROWS, x, y, **steps) == time(easel, 0, x, y, width=40, **steps)


def test_a_packed_row_ends_there_too(easel):
    def time_of(words, flags):
        easel.poke(SOURCE, *words)
        return time(easel, f.PACKED | flags, 256, 0, height=1)

    one_run, three_runs = [0x0001_FF12, 0x3400_0000], [0x0001_FF12, 0x34FF_1234, 0xFF12_3400]
    assert time_of(three_runs, ROWS) == time_of(one_run, 0) < time_of(three_runs, 0)


@pytest.mark.parametrize(("x", "y"), [(320, 0), (0, 240), (0, -100)])
def test_a_row_that_starts_outside_and_stays_there_costs_only_its_start(easel, x, y):
    shortest = time(easel, 0, x, y, width=1)
    assert time(easel, ROWS, x, y) == shortest < time(easel, 0, x, y) / 10


@pytest.mark.parametrize(("x", "steps"), [(-150, {}), (-500, {}), (900, LEFTWARD)])
def test_a_row_that_heads_for_the_window_is_not_cut(easel, x, steps):
    assert time(easel, BOTH, x, 0, **steps) == time(easel, 0, x, 0, **steps)


@pytest.mark.parametrize(("y", "steps"), [(230, {}), (10, UPWARD)])
def test_a_cel_ends_at_the_first_row_that_has_left(easel, y, steps):
    assert time(easel, BOTH, 0, y, **steps) == time(easel, ROWS, 0, y, height=11, **steps)


def test_a_cel_that_heads_for_the_window_goes_on(easel):
    assert time(easel, BOTH, 0, -90) == time(easel, ROWS, 0, -90)
    assert easel.pixels[:10, :200].all()


def test_ending_the_cel_needs_the_flag_for_rows(easel):
    assert time(easel, f.CLIP_CEL, 400, 0) == time(easel, 0, 400, 0)


def test_the_flags_do_nothing_unless_the_control_word_allows(easel):
    easel.write(CONTROL, OS_CONTROL)
    assert time(easel, BOTH, 400, 0) == time(easel, 0, 400, 0)


def test_the_next_cel_inherits_the_position_after_an_ended_cel_s_last_row(easel):
    ended = ccb(preamble(8, 100), USUAL | BOTH, (320 * ONE, 0), hdd=(-HD_ONE // 100, 0))
    easel.draw(ended, ccb(preamble(2, 1), USUAL & ~f.LOAD_POSITION, hd=(-HD_ONE, 0)))
    assert np.argwhere(easel.pixels).tolist() == [[100, 318], [100, 319]]


def test_a_cel_whose_position_wraps_round_into_the_window_is_drawn(easel):
    time(easel, BOTH, 0x4000, 0, width=1, height=8, vd=(0x4000 * ONE, ONE))
    assert easel.pixels[3, 0]


@pytest.mark.parametrize("seed", range(4))
def test_no_pixel_or_carried_position_changes(seed):
    rng, plain, clipping = random.Random(seed), Easel(), Easel()
    put_random_texels(rng, plain, clipping)
    clipping.write(CONTROL, OS_CONTROL | f.SUPER_CLIPPING)
    quicker = 0
    for _ in range(1000):
        cel = random_cel(rng)
        cel[0] |= rng.choice([ROWS, BOTH])
        quicker += clipping.draw(cel) < plain.draw(cel)
        assert np.array_equal(clipping.words, plain.words), cel
        assert carried_state(clipping) == carried_state(plain), cel
    assert quicker > 200
