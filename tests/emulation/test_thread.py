import queue
import threading
from dataclasses import replace
from unittest.mock import Mock

import pytest

from terzetto.core import Button
from terzetto.emulation.core_runner import CoreRunner
from terzetto.emulation.run_state import RunState
from terzetto.emulation.thread import LONGEST_BOOT_FIELDS, EmulationThread
from terzetto.errors import TerzettoError
from tests.support.displays import wait_until
from tests.support.fakes import NTSC_RATE, FakeClock, FakeCore, FakeInputs, nvram_image

PATIENCE = 30


class Rig:
    """An emulation thread on a fake clock, and its listener."""

    def __init__(self, core, field_limit):
        self.clock = FakeClock()
        self.inputs = FakeInputs()
        self.run_state = RunState(self.inputs.forget_taps)
        self.stretches = []
        self.troubles = []
        self.shown_at = []
        self.saves = []
        self.halts = queue.Queue()
        self.shown = threading.Event()
        runner = CoreRunner(core, Mock(offer=self.saves.append), pytest.fail)
        runner.rewind_buffer.wait_for_compression()  # or the first fields might not be kept
        self.thread = EmulationThread(
            runner, self.inputs, self.run_state, self, self.sound, field_limit, self.clock
        )

    def choose(self, **settings):
        self.run_state.settings = replace(self.run_state.settings, **settings)

    def sound(self, samples, stretch):
        self.stretches.append(stretch)

    def trouble_changed(self, sentence):
        self.troubles.append(sentence)

    def present(self, field):
        self.shown_at.append(self.clock.now())
        self.shown.set()

    def latest_refresh(self):
        return None

    def halted(self, error):
        self.halts.put(error)

    def run(self):
        self.thread.start()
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
        rig.thread.stop()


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


def test_a_program_that_stays_dark_is_not_fast_booted_for_ever(make_rig):
    rig = make_rig(FakeCore(dark_fields=10**9), LONGEST_BOOT_FIELDS + 60)
    rig.run()
    assert rig.shown_at[-1] - rig.shown_at[0] == pytest.approx(60 / NTSC_RATE)


def test_a_reset_boots_unthrottled_again(make_rig):
    core = FakeCore(dark_fields=50)
    rig = make_rig(core, 102)
    core.script[51] = rig.run_state.reset
    rig.run()
    assert core.since_reset == 51
    assert rig.shown_at[-1] - rig.shown_at[0] == pytest.approx(1 / NTSC_RATE)


def test_input_is_read_just_before_each_field(make_rig):
    core = FakeCore()
    rig = make_rig(core, 2)
    core.script[1] = lambda: setattr(rig.inputs, "buttons", Button.A)
    rig.run()
    assert core.pads_seen == [Button.NONE, Button.A]


def test_taps_during_a_pause_are_forgotten():
    inputs = FakeInputs()
    run_state = RunState(inputs.forget_taps)
    for paused in (False, True, False):
        run_state.set_paused(paused)
    assert inputs.times_forgotten == 1


def test_each_frame_step_runs_one_field_in_silence(make_rig):
    core = FakeCore()
    rig = make_rig(core)
    for _ in range(3):
        rig.run_state.step()
    rig.thread.start()
    wait_until(lambda: len(rig.shown_at) == 3)
    with rig.thread.paused():
        assert (core.since_reset, rig.stretches, rig.run_state.is_moving) == (3, [], False)


def test_fast_forward_shows_one_field_in_four_and_keeps_to_the_limit(make_rig):
    core = FakeCore()
    rig = make_rig(core, 1 + 4 * 60 + 2)
    rig.run_state.fast_forward = True
    rig.run()
    assert (core.since_reset, len(rig.shown_at), set(rig.stretches)) == (243, 62, {1.0})
    assert rig.shown_at[-1] - rig.shown_at[0] == pytest.approx(61 / NTSC_RATE)


def test_fast_forward_goes_no_faster_than_leaves_the_sound_on_time(make_rig):
    core = FakeCore()
    rig = make_rig(core, 41)
    core.script = dict.fromkeys(range(42), lambda: rig.clock.sleep_until(rig.clock.now() + 0.006))
    rig.run_state.fast_forward = True
    rig.run()
    assert rig.shown_at[-1] - rig.shown_at[1] == pytest.approx(19 / NTSC_RATE)


def test_slow_motion_stretches_time_and_sound_alike(make_rig):
    rig = make_rig(FakeCore(), 12)
    rig.choose(slow_motion=0.25)
    rig.run_state.slow_motion = True
    rig.run()
    assert rig.shown_at[-1] - rig.shown_at[1] == pytest.approx(40 / NTSC_RATE)
    assert set(rig.stretches[1:]) == {4.0}


@pytest.mark.parametrize(("recording", "fields_run"), [(False, 1 + 9 * 3), (True, 10)])
def test_run_ahead_takes_no_console_time_and_is_off_in_a_recording(make_rig, recording, fields_run):
    core = FakeCore()
    rig = make_rig(core, 10)
    rig.choose(run_ahead=2)
    rig.run_state.recording = recording
    rig.run()
    assert (core.since_reset, len(rig.stretches), len(core.pads_seen)) == (10, 10, fields_run)


def test_rewinding_works_in_a_pause(make_rig):
    core = FakeCore()
    rig = make_rig(core, 100)
    rig.run()
    rig.run_state.set_rewinding(True)

    def is_at_the_start():
        with rig.thread.paused():
            return core.since_reset == 1

    wait_until(is_at_the_start)
    assert rig.run_state.paused
    assert rig.halts.empty()


def test_a_crashed_program_is_reported_once(make_rig):
    core = FakeCore()
    core.script[3] = lambda: setattr(core, "trouble", "It crashed.")
    rig = make_rig(core, 9)
    rig.run()
    assert rig.troubles == ["It crashed."]


def test_no_field_runs_while_the_core_is_borrowed(make_rig):
    rig = make_rig(FakeCore())
    rig.thread.start()
    for _ in range(5):
        with rig.thread.paused() as core:
            rig.shown.clear()
            fields = len(core.pads_seen)
            assert not rig.shown.wait(0.01)
            assert len(core.pads_seen) == fields
        rig.wait_for_a_field()


def test_a_borrower_may_stop_the_player(make_rig):
    rig = make_rig(FakeCore())
    rig.thread.start()
    with rig.thread.paused() as core:
        fields = len(core.pads_seen)
        rig.thread.stop()
    assert len(core.pads_seen) == fields


def test_each_change_to_the_save_memory_is_passed_on_once(make_rig):
    core = FakeCore()
    core.script = {3: lambda: core.save(nvram_image(1)), 9: lambda: core.save(nvram_image(2))}
    rig = make_rig(core, 9)
    rig.run()
    rig.thread.stop()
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

    rig.run_state.reset()
    rig.run_state.set_paused(False)
    rig.wait_for_a_field()
    assert rig.saves == [nvram_image(1)]
