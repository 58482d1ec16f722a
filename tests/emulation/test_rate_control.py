import random

import numpy as np
import pytest

from terzetto.core.field import SAMPLE_RATE
from terzetto.emulation.sound import LARGEST_FILL, TAPS, RateControl, Resampler, splice
from tests.support.fakes import FakeClock, FakeSoundDevice

FIELD = np.zeros((735, 2), np.int16)


def play(control, device, fields):
    """The delay in seconds of each field's sound, when fields come up to 4 ms late."""
    lateness = random.Random(1)
    start = device.clock.now()
    delays = []
    for number in range(fields):
        device.clock.sleep_until(start + number / 60 + lateness.uniform(0, 0.004))
        delays.append(device.queued() / SAMPLE_RATE)
        control.play(FIELD)
    return delays


@pytest.mark.parametrize("speed", [0.997, 1.0, 1.003])
def test_the_queue_stays_short_and_never_runs_dry(speed):
    device = FakeSoundDevice(FakeClock(), speed)
    delays = play(RateControl(device), device, 1800)
    assert device.underruns == 0
    assert max(delays) < 0.050


def test_a_pause_costs_one_gap():
    device = FakeSoundDevice(FakeClock())
    control = RateControl(device)
    play(control, device, 60)
    device.clock.time += 5
    play(control, device, 300)
    assert device.underruns <= 1


def test_a_device_that_stops_draining_does_not_pile_up_sound():
    device = FakeSoundDevice(FakeClock(), speed=0)
    play(RateControl(device), device, 100)
    assert device.fill < LARGEST_FILL + len(FIELD)


def test_fields_that_catch_up_after_a_stall_leave_no_lasting_delay():
    device = FakeSoundDevice(FakeClock())
    control = RateControl(device)
    play(control, device, 60)
    device.clock.time += 0.065
    for _ in range(3):
        control.play(FIELD)
    assert max(play(control, device, 120)[2:]) < 0.050


def test_time_that_the_device_loses_leaves_no_lasting_delay():
    device = FakeSoundDevice(FakeClock())
    control = RateControl(device)
    play(control, device, 60)
    device.next_block_at += 0.060
    assert max(play(control, device, 120)[20:]) < 0.050


def test_slow_motion_fills_its_longer_ticks():
    device = FakeSoundDevice(FakeClock())
    control = RateControl(device)
    for _ in range(300):
        control.play(FIELD, 4.0)
        device.clock.time += 4 / 60
    assert (device.underruns, control.times_empty) == (0, 1)


def test_fast_forward_joins_without_a_click():
    fields = np.split(tone(440, np.arange(735 * 40)).astype(np.int16), 40)
    heard = np.concatenate([splice(fields[n], fields[n + 3]) for n in range(0, 40, 4)])
    assert len(heard) == 7350
    assert np.abs(np.diff(heard.astype(int), axis=0)).max() < 1.05 * 20_000 * 2 * np.pi / 100


def tone(hertz, positions):
    angle = 2 * np.pi * hertz * positions / SAMPLE_RATE
    return 20_000 * np.stack([np.sin(angle), np.cos(angle)], axis=1)


@pytest.mark.parametrize("hertz", [440, 12_000])
@pytest.mark.parametrize("ratio", [0.995, 1.0, 1.005])
def test_a_stretched_tone_is_the_same_tone_across_blocks(hertz, ratio):
    resampler = Resampler()
    blocks = np.split(tone(hertz, np.arange(5000)).round().astype(np.int16), [735, 735, 738, 2000])

    heard = np.concatenate([resampler.stretch(block, ratio) for block in blocks])

    assert len(heard) == pytest.approx(5000 * ratio, abs=1)
    wanted = tone(hertz, np.arange(len(heard)) / ratio - (TAPS // 2 + 1))
    assert np.abs(heard - wanted)[2 * TAPS :].max() < 60  # 50 dB down


def test_overshoot_is_clipped_and_does_not_wrap_around():
    step = np.repeat(np.array([[-32768] * 2, [32767] * 2], np.int16), 200, axis=0)
    heard = Resampler().stretch(step, 1.005)
    assert heard[212:].min() > 25_000
