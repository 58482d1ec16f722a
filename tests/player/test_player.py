import queue
import threading

import pytest

from terzetto.core import Button
from terzetto.errors import TerzettoError
from terzetto.player.pads import PadLatch
from terzetto.player.player import LONGEST_BOOT_FIELDS, Player
from tests.support.fakes import NTSC_RATE, FakeClock, FakeCore, nvram_image

PATIENCE = 30


class Rig:
    """A player on a fake clock, and its audience."""

    def __init__(self, core, field_limit):
        self.clock = FakeClock()
        self.pad = PadLatch()
        self.shown_at = []
        self.saves = []
        self.halts = queue.Queue()
        self.shown = threading.Event()
        self.player = Player(core, [self.pad], self, self.saves.append, field_limit, self.clock)

    def present(self, field):
        self.shown_at.append(self.clock.now())
        self.shown.set()

    def latest_refresh(self):
        return None

    def halted(self, error):
        self.halts.put(error)

    def run(self):
        self.player.start()
        return self.halts.get(timeout=PATIENCE)

    def wait_for_a_field(self):
        self.shown.clear()
        assert self.shown.wait(PATIENCE)


@pytest.fixture
def make_rig():
    rigs = []

    def make(core, field_limit=None):
        rigs.append(Rig(core, field_limit))
        return rigs[-1]

    yield make
    for rig in rigs:
        rig.player.stop()


def test_exactly_the_fields_asked_for_are_run_at_true_speed(make_rig):
    core = FakeCore()
    rig = make_rig(core, 601)
    assert rig.run() is None
    assert len(core.pads_seen) == 601
    assert rig.shown_at[-1] - rig.shown_at[0] == pytest.approx(600 / NTSC_RATE)


def test_the_pace_follows_a_change_of_television_standard(make_rig):
    core = FakeCore()
    core.script[2] = lambda: setattr(core, "field_rate", 50.0)
    rig = make_rig(core, 52)
    rig.run()
    assert rig.shown_at[-1] - rig.shown_at[1] == pytest.approx(1.0)


def test_boot_takes_no_time_and_shows_one_dark_field(make_rig):
    rig = make_rig(FakeCore(dark_fields=300), 302)
    start = rig.clock.now()
    rig.run()
    assert rig.shown_at == pytest.approx([start, start, start + 1 / NTSC_RATE])


def test_a_program_that_stays_dark_is_not_hurried_for_ever(make_rig):
    rig = make_rig(FakeCore(dark_fields=10**9), LONGEST_BOOT_FIELDS + 60)
    rig.run()
    assert rig.shown_at[-1] - rig.shown_at[0] == pytest.approx(60 / NTSC_RATE)


def test_a_reset_boots_unthrottled_again(make_rig):
    core = FakeCore(dark_fields=50)
    rig = make_rig(core, 102)
    core.script[51] = rig.player.reset
    rig.run()
    assert core.since_reset == 51
    assert rig.shown_at[-1] - rig.shown_at[0] == pytest.approx(1 / NTSC_RATE)


def test_a_tap_between_two_fields_reaches_the_next_one(make_rig):
    core = FakeCore()
    rig = make_rig(core, 3)
    core.script[1] = lambda: (rig.pad.press(Button.A), rig.pad.release(Button.A))
    rig.run()
    assert core.pads_seen == [Button.NONE, Button.A, Button.NONE]


def test_a_tap_during_a_pause_does_not_reach_the_game(make_rig):
    core = FakeCore()
    rig = make_rig(core, 2)
    rig.player.set_playing(False)
    rig.pad.press(Button.A)
    rig.pad.release(Button.A)
    rig.player.set_playing(True)
    rig.run()
    assert core.pads_seen == [Button.NONE] * 2


def test_no_field_runs_while_the_core_is_borrowed(make_rig):
    rig = make_rig(FakeCore())
    rig.player.start()
    for _ in range(5):
        with rig.player.paused() as core:
            rig.shown.clear()
            fields = len(core.pads_seen)
            assert not rig.shown.wait(0.01)
            assert len(core.pads_seen) == fields
        rig.wait_for_a_field()


def test_a_borrower_may_stop_the_player(make_rig):
    rig = make_rig(FakeCore())
    rig.player.start()
    with rig.player.paused() as core:
        fields = len(core.pads_seen)
        rig.player.stop()
    assert len(core.pads_seen) == fields


def test_each_change_to_the_save_memory_is_passed_on_once(make_rig):
    core = FakeCore()
    core.script = {3: lambda: core.save(nvram_image(1)), 9: lambda: core.save(nvram_image(2))}
    rig = make_rig(core, 9)
    rig.run()
    rig.player.stop()
    assert rig.saves == [nvram_image(1), nvram_image(2)]


@pytest.mark.parametrize("fault", [TerzettoError("A scratch."), IndexError("A scratch.")])
def test_a_failing_machine_keeps_its_save_and_can_be_reset(make_rig, fault):
    core = FakeCore()

    def save_and_fail():
        core.save(nvram_image(1))
        raise fault

    core.script[2] = save_and_fail
    rig = make_rig(core)
    assert "A scratch." in str(rig.run())

    rig.player.reset()
    rig.player.set_playing(True)
    rig.wait_for_a_field()
    assert rig.saves == [nvram_image(1)]
