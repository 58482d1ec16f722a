import threading
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from terzetto.capture import health, pipeline
from terzetto.capture.activity import Activity
from terzetto.capture.encoder import Encoder
from terzetto.capture.messages import FASTER_DISK, LIGHTER_FILTER, SMALLER_SIZE, Totals
from terzetto.capture.rates import Counts
from terzetto.capture.recording import MOST_FRAMES_WAITING, NewFile
from terzetto.capture.renderer import CaptureRenderer
from terzetto.video.settings import Backend
from tests.support.displays import wait_until
from tests.support.recordings import decode


@pytest.fixture(autouse=True)
def quick_checks(monkeypatch):
    monkeypatch.setattr(pipeline, "REPORT_SECONDS", 0.05)
    monkeypatch.setattr(health, "CHECKS_TO_RECOVER", 4)


@pytest.mark.parametrize(
    ("stage", "advice"),
    [((CaptureRenderer, "draw"), LIGHTER_FILTER), ((Encoder, "take"), SMALLER_SIZE)],
)
def test_the_slow_stage_decides_the_advice_and_the_totals_match_the_file(
    game, tmp_path, monkeypatch, stage, advice
):
    work = getattr(*stage)
    monkeypatch.setattr(*stage, lambda *args: time.sleep(0.2) or work(*args))
    game.video = replace(game.video, filter="bicubic")
    game.manager.record(game.setup(Backend.VULKAN), path := tmp_path / "run.mp4")
    game.play(6)

    game.play(100, waits=False)
    wait_until(lambda: game.other_troubles[-1:] == [""])
    game.manager.close()

    kept = len(decode(path).times)
    assert game.other_troubles[0] == f"The recording is losing frames. {advice}"
    assert game.totals == [Totals(kept, 106 - kept, advice)]


def test_a_slow_disk_is_named(game, tmp_path, monkeypatch):
    write, may_write = NewFile.write, threading.Event()
    monkeypatch.setattr(NewFile, "write", lambda *args: may_write.wait() and write(*args))
    game.manager.record(game.setup(), tmp_path / "run.mp4")
    game.play(MOST_FRAMES_WAITING)

    game.play(200, waits=False)

    try:
        assert wait_until(lambda: game.other_troubles)[0].endswith(FASTER_DISK)
    finally:
        may_write.set()


def test_what_a_replay_lost_earlier_is_not_counted_against_a_recording(game, tmp_path):
    game.manager.keep_replay(game.setup())
    game.play(200, waits=False)
    game.play(1)
    game.wait_for_slots()
    starved = game.counts(Activity.REPLAY).starved
    game.manager.record(game.setup(), tmp_path / "run.mp4")
    game.play(20)
    game.wait_for_slots()

    game.manager.stop(Activity.RECORDING)
    game.manager.save_replay(tmp_path / "replay.mp4")

    assert [each.lost for each in game.totals] == [0, starved]


def test_a_filter_that_cannot_be_drawn_is_reported_while_it_is_chosen(game, tmp_path):
    game.video = replace(game.video, filter="crt")
    game.manager.record(game.setup(Backend.SOFTWARE), tmp_path / "run.mp4")
    assert "drawn without the crt filter" in game.other_troubles[0]
    game.play(3)

    game.manager.apply(replace(game.video, filter="nearest"))
    game.manager.close()

    assert (game.other_troubles[1:], game.totals[0].missing_filter) == ([""], "crt")


@pytest.mark.parametrize(
    ("kept", "lost", "said"),
    [
        (907, 0, "Saved a.mp4"),
        (905, 2, "Saved a.mp4 with 905 of its 907 frames"),
        (66, 841, "a.mp4 has only 66 of its 907 frames. Do this."),
    ],
)
def test_the_total_is_given_if_any_frame_is_lost(kept, lost, said):
    assert str(Totals(kept, lost, "Do this.").of_file(Path("x/a.mp4"))) == said


def test_a_slow_servers_notice_replaces_the_advice_on_size(game):
    counts = Counts()
    renderer = SimpleNamespace(filter="nearest", missing_filter=None, preset_error=None)
    sink = SimpleNamespace(is_live=True, is_behind=False, frames_while_behind=0)
    watched = SimpleNamespace(counts=counts, renderer=renderer)
    stream = health.Health(Activity.STREAM, watched, sink, game)

    for sink.is_behind in (False, True):
        counts.starved += 30
        stream.check_frames()

    assert game.other_troubles == [f"The stream is losing frames. {SMALLER_SIZE}", ""]


def test_a_disk_is_named_even_if_it_has_caught_up_by_the_next_check(game, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "REPORT_SECONDS", 3600)
    write, may_write = NewFile.write, threading.Event()
    monkeypatch.setattr(NewFile, "write", lambda *args: may_write.wait(60) and write(*args))
    game.manager.record(game.setup(), tmp_path / "run.mp4")
    running = game.manager.running[Activity.RECORDING]
    game.play(MOST_FRAMES_WAITING)
    game.play(200, waits=False)
    may_write.set()
    wait_until(lambda: not running.sink.is_behind)

    running.health.check_frames()

    assert game.other_troubles == [f"The recording is losing frames. {FASTER_DISK}"]
