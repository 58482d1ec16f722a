"""The refresh watch and the player's pacer together, on a simulated display."""

import math

import numpy as np
import pytest

from terzetto.emulation.pacing import STALE_REFRESH_SECONDS, Pacer, Refresh
from terzetto.video.refresh import LONGEST_LOOK_SECONDS, SLICE_SECONDS, RefreshWatch
from tests.support.fakes import NTSC_RATE

EMULATING_SECONDS = 0.003
WAKING_SECONDS = 0.0002


class Display:
    """A FIFO queue that never fills. A compositor may hold each frame for more refreshes."""

    def __init__(self, rate, held_for=0):
        self.rate, self.held_for = rate, held_for
        self.time = 1.0
        self.refreshes = []  # that show each present

    def present(self):
        earliest = math.floor(self.time * self.rate) + 1 + self.held_for
        self.refreshes.append(max([earliest, *(each + 1 for each in self.refreshes[-1:])]))

    def is_shown(self, number, seconds):
        moment = self.refreshes[number - 1] / self.rate
        is_in_time = moment <= self.time + seconds
        if moment > self.time:
            self.time = moment + WAKING_SECONDS if is_in_time else self.time + seconds
        return is_in_time


def play(display, stated_rate, watches=True, fields=6000):
    """Returns how long each field waited for the render thread, and how old the phase was."""
    watch = RefreshWatch(display.is_shown, lambda: display.time)
    pacer, refresh, handed_over = Pacer(display.time), None, display.time
    waits, ages = [], []
    for number in range(1, fields):
        due = pacer.next_due(handed_over, NTSC_RATE, Refresh(refresh, stated_rate))
        display.time = max(display.time, handed_over)
        waits.append(display.time - handed_over)
        ages.append(display.time - (refresh or 0))
        display.present()
        handed_over = due + EMULATING_SECONDS
        if watches:
            refresh = watch.look(number, lambda until=handed_over: display.time < until) or refresh
    return np.array(waits), np.array(ages)


@pytest.mark.parametrize("held_for", [0, 1, 2])
@pytest.mark.parametrize(
    ("rate", "stated_rate", "refreshes"), [(60, 60, 1), (60.05, 60, 1), (120.1, 120, 2)]
)
def test_the_game_locks_to_a_display_on_which_no_present_blocks(
    rate, stated_rate, refreshes, held_for
):
    display = Display(rate, held_for)

    waits, ages = play(display, stated_rate)

    assert set(np.diff(display.refreshes[1000:])) == {refreshes}
    assert ages[1000:].max() < STALE_REFRESH_SECONDS
    assert waits.max() <= SLICE_SECONDS + WAKING_SECONDS


def test_without_the_watch_such_a_display_repeats_fields():
    display = Display(60.05)

    play(display, 60, watches=False)

    assert set(np.diff(display.refreshes[1000:])) == {1, 2}


def test_a_frame_that_was_shown_earlier_tells_nothing():
    assert RefreshWatch(lambda number, seconds: True).look(9, lambda: True) is None


def test_a_frame_that_is_never_shown_is_given_up_on():
    display = Display(60, held_for=10**6)
    display.present()

    assert RefreshWatch(display.is_shown, lambda: display.time).look(1, lambda: True) is None
    assert display.time - 1 == pytest.approx(LONGEST_LOOK_SECONDS, abs=2 * SLICE_SECONDS)
