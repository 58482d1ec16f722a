import socket
import time
from pathlib import Path

import numpy as np
import pytest

from terzetto.capture.activity import Activity, CaptureFlags
from terzetto.capture.address import StreamAddress
from terzetto.capture.encoder import Encoder
from terzetto.capture.manager import CaptureManager
from terzetto.capture.messages import Totals
from terzetto.capture.settings import CaptureError
from terzetto.osd.marks import Symbol
from terzetto.settings.sections import parse_setting
from tests.support.displays import wait_until
from tests.support.fakes import LIT_COLOUR, write_disc
from tests.support.recordings import decode

SMALL = {("capture", "size"): "64x48", ("capture", "hardware_encoder"): False}


@pytest.fixture
def app(start_session, tmp_path):
    app = start_session(SMALL, disc=write_disc(tmp_path / "game.iso"))
    app.wait(lambda: app.session.playback.game)
    return app


def wait_for_frames(app, activity, count=10):
    capture = app.session.capture
    app.wait(lambda: capture._manager and activity in capture._manager.running)
    counts = capture._manager.running[activity].pipeline.counts
    wanted = counts.encoded + count
    app.wait(lambda: counts.encoded >= wanted)


def middle(rgb):
    return rgb[len(rgb) // 2, rgb.shape[1] // 2]


def only_recording(folders):
    (path,) = folders.recordings.iterdir()
    pictures = decode(path, middle).pictures
    assert pictures[-1] == pytest.approx(LIT_COLOUR, abs=4)
    return path, pictures


def test_a_recording_goes_on_while_the_window_is_hidden(app, folders):
    app.run("capture-container-mkv", "record")
    assert app.session.commands["record"].checked()

    app.session.video.thread.hide_window()
    wait_for_frames(app, Activity.RECORDING)
    app.quit()

    path, pictures = only_recording(folders)
    assert (path.name[:5], path.suffix, app.session.failure) == ("game ", ".mkv", None)
    assert len(pictures) >= 10


def test_quitting_before_a_recordings_first_frame_is_no_failure(app, folders, monkeypatch):
    monkeypatch.setattr(CaptureManager, "offer", lambda manager, field: None)
    app.run("record")

    app.session.quit()

    assert app.last_warning.startswith("Nothing was shown, so there is no recording")
    assert (app.session.failure, list(folders.recordings.iterdir())) == (None, [])


def test_one_key_saves_the_replay_once_that_is_on(app, folders):
    app.press("F4")
    assert app.told[-1] == "Instant replay is switched off"
    app.run("capture-replay")
    wait_for_frames(app, Activity.REPLAY)
    emulator = app.session.playback.emulator
    app.session.capture._worker.submit(wait_until, lambda: emulator.game is None)

    app.press("F4")  # it is saved only after the game has closed
    app.quit()

    assert only_recording(folders)[0].name.startswith("game replay ")


def test_the_rates_are_shown_while_something_is_captured(app, monkeypatch):
    shown = []
    monkeypatch.setattr(app.session.status, "show_capture_rates", shown.append)
    app.run("capture-show-rates", "record")
    app.wait(lambda: shown[-1].startswith("present "))

    app.run("record")

    assert shown[-1] == ""


def test_a_folder_that_cannot_be_made_is_a_warning(app, folders):
    folders.data.mkdir(exist_ok=True)
    folders.recordings.touch()

    app.run("record")

    app.wait(lambda: app.warnings)
    assert app.warnings[0].startswith("Nothing can be recorded in")
    assert not app.session.commands["record"].checked()


def test_the_record_flag_gives_the_games_rate_and_its_first_field(start_session, tmp_path):
    disc, flags = write_disc(tmp_path / "game.iso"), CaptureFlags(record=tmp_path / "run.mp4")
    overrides = {**SMALL, ("console", "region"): parse_setting("console", "region", "pal")}

    app = start_session(overrides, disc=disc, field_limit=4, capture=flags)
    app.wait(lambda: app.session.is_closed)

    times = decode(flags.record).times
    assert (len(times), times[1], app.session.failure) == (4, 0.02, None)


def test_run_ahead_is_off_while_recording(app, cores):
    core, thread = cores[0], app.session.playback.game.thread

    def fields_run_and_undone():
        """Run-ahead runs fields, and then goes back to the state before them."""
        with thread.paused():
            run, kept = len(core.pads_seen), core.since_reset
        app.wait(lambda: core.since_reset > kept + 10)
        with thread.paused():
            return (len(core.pads_seen) - run) - (core.since_reset - kept)

    app.run("playing-run-ahead-2")
    assert fields_run_and_undone() > 0
    app.run("record")
    assert fields_run_and_undone() == 0
    app.run("record")
    assert fields_run_and_undone() > 0


def marks(app):
    return [(each.symbol, each.text) for each in app.session.capture.marks()]


def test_the_rec_mark_counts_on_the_screen_and_stays_out_of_the_file(app, folders, monkeypatch):
    # On a busy machine, lost frames would turn the dot amber.
    monkeypatch.setattr("terzetto.capture.health.FEWEST_FRAMES_REPORTED", float("inf"))
    counted = [[(Symbol.RED_DOT, f"REC 0:{seconds:02}")] for seconds in range(1, 60)]

    def has_red_dot():
        return (app.pixels[:50, 320:] == 0xFFFF3B30).any()

    app.run("record")
    app.wait(lambda: marks(app) in counted and has_red_dot())

    app.run("record")

    app.wait(lambda: not has_red_dot() and ".mp4" in repr([app.told, app.warnings]))
    (path,) = folders.recordings.iterdir()
    assert max(decode(path, lambda rgb: np.ptp(rgb, axis=(0, 1)).max()).pictures) < 8  # flat


def test_a_stream_is_marked_live_only_while_it_is_connected(app):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        app.session.capture.stream(StreamAddress.parse("tcp://{}:{}".format(*server.getsockname())))
        app.wait(lambda: app.notices)
        assert marks(app) == [(Symbol.AMBER_DOT, "Connecting")]

        server.listen()

        app.wait(lambda: marks(app) == [(Symbol.RED_DOT, "LIVE 0:00")] and not app.notices)
        app.session.capture.stop(Activity.STREAM)
    app.wait(lambda: "The stream to tcp://127.0.0.1" in repr([app.told, app.warnings]))
    assert marks(app) == []


def test_starved_frames_are_a_notice_at_once_and_a_total_at_the_end(app, folders, monkeypatch):
    take = Encoder.take
    monkeypatch.setattr(Encoder, "take", lambda *args: time.sleep(0.2) or take(*args))
    app.run("record")

    (notice,) = app.wait(lambda: app.notices)
    assert notice.text.startswith("The recording is losing frames. Choose a smaller size")
    assert marks(app)[0][0] is Symbol.AMBER_DOT
    app.run("record")

    (warning,) = app.wait(lambda: app.warnings)
    path, pictures = only_recording(folders)
    assert warning.startswith(f"{path.name} has only {len(pictures)} of its ")
    assert not app.notices
    assert not any(each.startswith("Saved") for each in app.told)


def test_quitting_gives_the_total_of_a_recording_that_lost_frames(app, folders, monkeypatch):
    take = Encoder.take
    monkeypatch.setattr(Encoder, "take", lambda *args: time.sleep(0.2) or take(*args))
    app.run("record")
    app.wait(lambda: app.notices)

    app.session.quit()

    path, pictures = only_recording(folders)
    assert app.last_warning.startswith(f"{path.name} has only {len(pictures)} of its ")
    assert (app.session.is_closed, app.session.failure) == (True, None)


def test_quitting_does_not_repeat_the_total_of_an_earlier_recording(app):
    app.session.capture.saved(Path("old.mp4"), Totals(kept=66, lost=841))
    app.session.quit()
    assert (app.session.is_closed, app.last_warning) == (True, None)


def test_a_recording_that_fails_at_quitting_is_a_failure(app, monkeypatch):
    def fail(*_):
        raise CaptureError("The disk is full.")

    app.run("record")
    wait_for_frames(app, Activity.RECORDING)
    monkeypatch.setattr(CaptureManager, "_saved", fail)
    app.session.quit()
    assert str(app.session.failure) == "The disk is full."


def test_the_open_quick_menu_follows_a_recording_and_shows_its_size(app):
    def row(title):
        return next(item for item in app.session.input.view.page.items if item.title == title)

    app.run("quick-menu", "record")
    assert row("Record").detail == "On"
    row("Settings").accept()
    assert row("Capture size").detail == "64x48"
    row("Capture size").adjust(1)
    app.wait(lambda: "This takes effect when you next record or stream" in app.told)
