from contextlib import closing
from functools import partial
from unittest.mock import Mock

import numpy as np
import pytest

from terzetto import Button, Console, TerzettoError
from terzetto.emulation.core_runner import CoreRunner
from terzetto.libretro import HostedCore
from terzetto.storage.saves.folder import SaveFolder
from terzetto.storage.saves.writer import NvramWriter
from tests.support.cores import brightness, gambatte, write_rom
from tests.support.demo import DEMO_DISC
from tests.support.fakes import FakeCore, nvram_image

LEFT = [Button.LEFT]


@pytest.fixture
def make_runner():
    made = []

    def make(core, saves=None, warn=pytest.fail):
        made.append(CoreRunner(core, saves or Mock(), warn))
        return made[-1]

    yield make
    for runner in made:
        runner.rewind_buffer.close()


def play(runner, fields, pads=LEFT):
    played = []
    for _ in range(fields):
        runner.rewind_buffer.wait_for_compression()
        runner.record_for_rewind()
        played.append(runner.advance(pads))
    return played


def is_same(one, other):
    pictures = np.array_equal(one.picture.pixels, other.picture.pixels)
    return pictures and np.array_equal(one.audio, other.audio)


def test_rewind_shows_the_past_in_silence_and_play_goes_on_from_there(make_runner):
    runner = make_runner(Console(DEMO_DISC))
    played = play(runner, 80)
    shown = [runner.rewind(LEFT) for _ in range(15)][-1]
    assert np.array_equal(shown.picture.pixels, played[48].picture.pixels)
    assert not shown.audio.any()
    assert all(map(is_same, play(runner, 32), played[48:]))


@pytest.mark.parametrize("ahead", [1, 2])
def test_run_ahead_sees_the_future_and_does_not_change_it(make_runner, ahead):
    plain = play(make_runner(Console(DEMO_DISC)), 42)
    runner = make_runner(Console(DEMO_DISC))
    for number in range(40):
        assert is_same(runner.advance(LEFT), plain[number])
        assert is_same(runner.run_ahead(LEFT, ahead), plain[number + ahead])


def test_a_save_or_a_failure_during_run_ahead_is_discarded(make_runner):
    core, saves = FakeCore(), Mock()
    runner = make_runner(core, saves)
    core.script = {1: lambda: core.save(nvram_image(1)), 2: Mock(side_effect=TerzettoError)}
    assert runner.run_ahead(LEFT, 2) is None
    play(runner, 1)
    assert (core.nvram, core.since_reset, saves.mock_calls) == (nvram_image(0), 1, [])


def test_rewinding_past_a_save_does_not_take_it_off_the_disk(make_runner):
    core, saves = FakeCore(), Mock()
    runner = make_runner(core, saves, warn := Mock())
    core.script[15] = lambda: core.save(nvram_image(1))
    play(runner, 20)
    for _ in range(10):
        runner.rewind(LEFT)
    play(runner, 5)
    assert core.nvram == nvram_image(0)
    saves.offer.assert_called_once_with(nvram_image(1))
    warn.assert_called_once()
    assert "rewound past an in-game save" in warn.call_args.args[0]


def test_many_short_rewinds_of_an_autosaving_game_make_one_file_and_warn_once(
    make_runner, tmp_path
):
    core, warn = FakeCore(), Mock()
    core.script = {n: partial(core.save, nvram_image(n)) for n in range(0, 999, 10)}
    with closing(NvramWriter(SaveFolder(tmp_path, tmp_path / "fallback", warn), Mock())) as writer:
        runner = make_runner(core, writer, warn)
        for _ in range(6):
            play(runner, 30)
            latest = writer.image
            for _ in range(8):
                runner.rewind(LEFT)
        play(runner, 10)
    assert [path.read_bytes() for path in tmp_path.glob("overtaken *")] == [latest]
    assert warn.call_count == 2  # of the rewind, and of the file


def test_a_core_without_states_plays_on_and_says_so_once():
    core, warn = FakeCore(), Mock()
    core.save_state = Mock(side_effect=TerzettoError("It has no states."))
    runner = CoreRunner(core, Mock(), warn)
    with closing(runner.rewind_buffer):
        play(runner, 10)
        assert runner.run_ahead(LEFT, 1) is None
    assert core.since_reset == 10
    warn.assert_called_once()


def test_a_hosted_core_runs_ahead_and_rewinds_too(make_runner, tmp_path):
    with closing(HostedCore(gambatte(), write_rom(tmp_path / "tone.gb"))) as core:
        saves, idle = Mock(), [Button.NONE]
        runner = make_runner(core, saves, Mock())
        white = brightness(play(runner, 30, idle)[-1])
        assert brightness(runner.run_ahead(LEFT, 2)) < white
        assert brightness(play(runner, 3, idle)[-1]) == white
        assert brightness(play(runner, 10)[-1]) < white
        assert brightness([runner.rewind(idle) for _ in range(8)][-1]) == white
