from contextlib import closing
from functools import partial
from unittest.mock import Mock

import numpy as np
import pytest

from terzetto import Button, Console, TerzettoError
from terzetto.libretro import HostedCore
from terzetto.player.timeline import Timeline
from terzetto.storage.saves.folder import SaveFolder
from terzetto.storage.saves.keeper import SaveKeeper
from tests.support.cores import brightness, gambatte, write_rom
from tests.support.demo import DEMO_DISC
from tests.support.fakes import FakeCore, nvram_image

LEFT = [Button.LEFT]


@pytest.fixture
def make_timeline():
    made = []

    def make(core, saves=None, warn=pytest.fail):
        made.append(Timeline(core, saves or Mock(), warn))
        return made[-1]

    yield make
    for timeline in made:
        timeline.history.close()


def play(timeline, fields, pads=LEFT):
    played = []
    for _ in range(fields):
        timeline.history.settle()
        timeline.remember()
        played.append(timeline.advance(pads))
    return played


def is_same(one, other):
    pictures = np.array_equal(one.picture.pixels, other.picture.pixels)
    return pictures and np.array_equal(one.audio, other.audio)


def test_rewind_shows_the_past_in_silence_and_play_goes_on_from_there(make_timeline):
    timeline = make_timeline(Console(DEMO_DISC))
    played = play(timeline, 80)
    shown = [timeline.rewind(LEFT) for _ in range(15)][-1]
    assert np.array_equal(shown.picture.pixels, played[48].picture.pixels)
    assert not shown.audio.any()
    assert all(map(is_same, play(timeline, 32), played[48:]))


@pytest.mark.parametrize("ahead", [1, 2])
def test_a_glance_ahead_sees_the_future_and_does_not_change_it(make_timeline, ahead):
    plain = play(make_timeline(Console(DEMO_DISC)), 42)
    timeline = make_timeline(Console(DEMO_DISC))
    for number in range(40):
        assert is_same(timeline.advance(LEFT), plain[number])
        assert is_same(timeline.glance_ahead(LEFT, ahead), plain[number + ahead])


def test_a_save_or_a_failure_that_is_only_glimpsed_goes_nowhere(make_timeline):
    core, saves = FakeCore(), Mock()
    timeline = make_timeline(core, saves)
    core.script = {1: lambda: core.save(nvram_image(1)), 2: Mock(side_effect=TerzettoError)}
    assert timeline.glance_ahead(LEFT, 2) is None
    play(timeline, 1)
    assert (core.nvram, core.since_reset, saves.mock_calls) == (nvram_image(0), 1, [])


def test_rewinding_past_a_save_does_not_take_it_off_the_disk(make_timeline):
    core, saves = FakeCore(), Mock()
    timeline = make_timeline(core, saves, warn := Mock())
    core.script[15] = lambda: core.save(nvram_image(1))
    play(timeline, 20)
    for _ in range(10):
        timeline.rewind(LEFT)
    play(timeline, 5)
    assert core.nvram == nvram_image(0)
    saves.offer.assert_called_once_with(nvram_image(1))
    warn.assert_called_once()
    assert "rewound past an in-game save" in warn.call_args.args[0]


def test_many_short_rewinds_of_an_autosaving_game_make_one_file_and_warn_once(
    make_timeline, tmp_path
):
    core, warn = FakeCore(), Mock()
    core.script = {n: partial(core.save, nvram_image(n)) for n in range(0, 999, 10)}
    with closing(SaveKeeper(SaveFolder(tmp_path, tmp_path / "refuge", warn), Mock())) as keeper:
        timeline = make_timeline(core, keeper, warn)
        for _ in range(6):
            play(timeline, 30)
            latest = keeper.image
            for _ in range(8):
                timeline.rewind(LEFT)
        play(timeline, 10)
    assert [path.read_bytes() for path in tmp_path.glob("overtaken *")] == [latest]
    assert warn.call_count == 2  # of the rewind, and of the file


def test_a_core_without_states_plays_on_and_says_so_once():
    core, warn = FakeCore(), Mock()
    core.save_state = Mock(side_effect=TerzettoError("It has no states."))
    timeline = Timeline(core, Mock(), warn)
    with closing(timeline.history):
        play(timeline, 10)
        assert timeline.glance_ahead(LEFT, 1) is None
    assert core.since_reset == 10
    warn.assert_called_once()


def test_a_hosted_core_runs_ahead_and_rewinds_too(make_timeline, tmp_path):
    with closing(HostedCore(gambatte(), write_rom(tmp_path / "tone.gb"))) as core:
        saves, idle = Mock(), [Button.NONE]
        timeline = make_timeline(core, saves, Mock())
        white = brightness(play(timeline, 30, idle)[-1])
        assert brightness(timeline.glance_ahead(LEFT, 2)) < white
        assert brightness(play(timeline, 3, idle)[-1]) == white
        assert brightness(play(timeline, 10)[-1]) < white
        assert brightness([timeline.rewind(idle) for _ in range(8)][-1]) == white
