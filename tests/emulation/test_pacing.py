import math
import random

import numpy as np
import pytest

from terzetto.emulation.pacing import Pacer, Refresh
from tests.support.fakes import NTSC_RATE

WORK_SECONDS = 0.002


def field_starts(field_rate, refresh_at, count=6000):
    pacer = Pacer(0.0)
    starts = [0.0]
    for _ in range(count):
        now = starts[-1] + WORK_SECONDS
        starts.append(max(now, pacer.next_due(now, field_rate, refresh_at(now))))
    return np.array(starts)


def display(true_rate, stated_rate=None, phase=0.001, jitter=0.0):
    noise = random.Random(1)

    def refresh_at(now):
        moment = math.floor((now - phase) * true_rate) / true_rate + phase
        return Refresh(moment + noise.uniform(0, jitter), stated_rate or true_rate)

    return refresh_at


def rate_of(starts):
    return (len(starts) - 1) / (starts[-1] - starts[0])


@pytest.mark.parametrize("field_rate", [NTSC_RATE, 50.0])
@pytest.mark.parametrize("display_rate", [30, 50, 59.94, 60, 61, 75, 100, 120, 144, 165, 240])
def test_games_run_at_their_true_speed_on_any_display(field_rate, display_rate):
    starts = field_starts(field_rate, display(display_rate))
    assert rate_of(starts) == pytest.approx(field_rate, rel=0.0012)


@pytest.mark.parametrize(
    "refresh_at",
    [lambda now: None, display(144), display(165), display(0.1)],
    ids=["hidden", "144 Hz", "165 Hz", "absurd rate"],
)
def test_our_own_clock_keeps_an_even_and_exact_pace(refresh_at):
    assert np.diff(field_starts(NTSC_RATE, refresh_at)) == pytest.approx(1 / NTSC_RATE)


@pytest.mark.parametrize(
    ("true_rate", "stated_rate", "refreshes"), [(60, 60, 1), (59.95, 60, 1), (120, 120, 2)]
)
def test_on_a_matching_display_no_field_is_repeated_or_skipped(true_rate, stated_rate, refreshes):
    starts = field_starts(NTSC_RATE, display(true_rate, stated_rate, jitter=0.001))
    shown_at = np.ceil((starts[1000:] + WORK_SECONDS - 0.001) * true_rate)
    assert set(np.diff(shown_at)) == {refreshes}


@pytest.mark.parametrize("moment", [None, -1.0])
def test_a_matching_rate_is_followed_even_while_no_present_has_to_wait(moment):
    starts = field_starts(NTSC_RATE, lambda now: Refresh(moment, 60.0))
    assert np.diff(starts) == pytest.approx(1 / 60)


def test_presents_that_only_echo_our_own_pace_cannot_run_away_with_it():
    starts = field_starts(NTSC_RATE, lambda now: Refresh(now, 60.0))
    assert rate_of(starts) == pytest.approx(NTSC_RATE, rel=0.003)


def test_a_short_stall_is_made_up_for_and_a_long_one_is_not():
    pacer = Pacer(0.0)
    assert pacer.next_due(0.045, 50.0, None) == pytest.approx(0.02)
    assert pacer.next_due(3.0, 50.0, None) == 3.0
    assert pacer.next_due(3.001, 50.0, None) == pytest.approx(3.02)
