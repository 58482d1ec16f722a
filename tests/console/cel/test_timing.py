"""Drawing time, which is console time and so the same on every computer."""

import random
from statistics import mean

import numpy as np
import pytest

from terzetto.console.cel import flags as f
from terzetto.console.cel.engine import run_cels
from terzetto.console.cel.state import DRAWING
from terzetto.console.clock import MICROSECOND
from tests.console.cel.measured import errors_by_kind
from tests.support.cels import (
    HD_ONE,
    ONE,
    SOURCE,
    USUAL,
    Easel,
    ccb,
    preamble,
    put_random_texels,
    random_cel,
)

SCREEN = preamble(320, 240)


def test_every_kind_of_cel_takes_about_a_console_s_time():
    kinds = errors_by_kind(Easel())
    errors = np.concatenate([*kinds.values()])
    assert len(errors) == 858
    assert errors.mean() < 0.04
    assert errors.max() < 0.28
    assert [kind for kind, group in kinds.items() if mean(group) > 0.08] == []


def test_instant_cels_take_no_console_time():
    assert Easel(instant_cels=True).draw(ccb(SCREEN)) == 0


def test_a_cel_takes_as_long_when_it_is_stopped_after_every_row():
    rng, whole, stopped = random.Random(0), Easel(), Easel()
    put_random_texels(rng, whole, stopped)
    for _ in range(200):
        cel = random_cel(rng)
        cel[0] |= rng.getrandbits(32) & f.BOTH_ENGINES
        before = stopped.m.clock.slice_end
        stopped.start(cel)
        while stopped.m.cel.status == DRAWING:
            run_cels(stopped.m, 0)
        assert stopped.m.clock.slice_end - before == whole.draw(cel), cel


def test_a_packed_cel_off_screen_takes_about_the_time_of_an_unpacked_one(easel):
    literals = int(f"{47:08b}" + ("01111111" + "1" * 64 * 6) * 4, 2) << 24
    row = np.frombuffer(literals.to_bytes(200), ">u4")[:49]
    easel.ram[SOURCE // 4 :][: 49 * 100] = np.tile(row, 100)
    pre, place = preamble(256, 100, 6), (0, 300 * ONE)
    packed, unpacked = (easel.draw(ccb(pre, USUAL | flag, place)) for flag in (f.PACKED, 0))
    assert packed == pytest.approx(unpacked, rel=0.05)


def test_tall_texels_with_no_area_are_not_free(easel):
    """Each costs the host a pass over its lines, so a list of them must not fit in one field."""
    cel = ccb(preamble(2048, 1), hd=(HD_ONE >> 10, 0), vd=(0, 240 * ONE))
    assert easel.draw(cel) > 1000 * MICROSECOND
