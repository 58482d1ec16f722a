import socket

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QLineEdit
from terzetto.ui.capture.stream_dialog import StreamDialog

from terzetto.capture.activity import Activity, CaptureFlags
from terzetto.capture.manager import CaptureManager
from terzetto.settings.sections import parse_setting
from tests.support.fakes import LIT_COLOUR, write_disc
from tests.support.menus import choose
from tests.support.recordings import decode

KEY = "live_123_SECRET"
SMALL = {("capture", "size"): "64x48", ("capture", "hardware_encoder"): False}


@pytest.fixture
def window(start_window, wait, tmp_path):
    window = start_window(SMALL, disc=write_disc(tmp_path / "game.iso"))
    wait(window.capture.record.isEnabled)
    return window


@pytest.fixture
def encoded(wait):
    def wait_for_frames(window, activity, count=10):
        capture_controller = window.capture.capture_controller
        wait(
            lambda: capture_controller._manager and activity in capture_controller._manager.running
        )
        counts = capture_controller._manager.running[activity].pipeline.counts
        wanted = counts.encoded + count
        wait(lambda: counts.encoded >= wanted)

    return wait_for_frames


def middle(rgb):
    return rgb[len(rgb) // 2, rgb.shape[1] // 2]


def only_recording(folders):
    (path,) = folders.recordings.iterdir()
    pictures = decode(path, middle).pictures
    assert pictures[-1] == pytest.approx(LIT_COLOUR, abs=4)
    return path, pictures


def test_a_recording_from_the_menu_goes_on_while_the_window_is_hidden(window, folders, encoded):
    choose(window, "Capture", "Record as", "MKV")
    window.capture.record.trigger()
    assert window.input.is_recording

    window.hide()
    encoded(window, Activity.RECORDING)
    window.quit_unasked()

    path, pictures = only_recording(folders)
    assert (path.name[:5], path.suffix, window.failure) == ("game ", ".mkv", None)
    assert len(pictures) >= 10


def test_quitting_before_a_recordings_first_frame_is_no_failure(window, folders, monkeypatch):
    monkeypatch.setattr(CaptureManager, "offer", lambda manager, field: None)
    window.capture.record.trigger()

    window.quit_unasked()

    assert (window.failure, list(folders.recordings.iterdir())) == (None, [])


def test_one_key_saves_the_replay_once_that_is_on(window, folders, encoded):
    assert window.capture.save_replay.shortcut().toString() == "F4"
    window.capture.save_replay.trigger()
    choose(window, "Capture", "Instant replay")
    encoded(window, Activity.REPLAY)

    window.capture.save_replay.trigger()
    window.quit_unasked()

    assert only_recording(folders)[0].name.startswith("game replay ")


def test_the_rates_are_shown_while_something_is_captured(window, wait, monkeypatch):
    shown = []
    monkeypatch.setattr(window.view, "show_capture_rates", shown.append)
    choose(window, "Capture", "Show capture rates")
    window.capture.record.trigger()
    wait(lambda: shown[-1].startswith("present "))

    window.capture.record.trigger()

    assert shown[-1] == ""


def test_a_folder_that_cannot_be_made_is_a_notice(window, folders, wait):
    folders.data.mkdir(exist_ok=True)
    folders.recordings.touch()

    window.capture.record.trigger()

    wait(lambda: window.notice_bar.notices)
    assert window.notice_bar.notices[0].startswith("Nothing can be recorded in")
    assert not window.capture.record.isChecked()


def test_an_ordered_recording_has_the_games_rate_and_its_first_field(start_window, wait, tmp_path):
    disc, orders = write_disc(tmp_path / "game.iso"), CaptureFlags(record=tmp_path / "run.mp4")
    overrides = {**SMALL, ("console", "region"): parse_setting("console", "region", "pal")}

    window = start_window(overrides, disc=disc, field_limit=4, capture=orders)
    wait(lambda: not window.isVisible())

    times = decode(orders.record).times
    assert (len(times), times[1], window.failure) == (4, 0.02, None)


def test_a_streams_key_is_never_shown_logged_or_stored(window, folders, qtbot, wait, caplog):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        server = f"rtmp://127.0.0.1:{refusing.getsockname()[1]}/live"
        choose(window, "Capture", "Stream")
        dialog = window.findChild(StreamDialog)
        QGuiApplication.clipboard().setText(f"{server}/{KEY}")
        qtbot.keyClick(dialog.server, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        assert dialog.key.text() == KEY

        dialog.accept()
        wait(lambda: window.notice_bar.notices)

        assert window.capture.stream.isChecked()
        shown = [each.text() for each in window.findChildren(QLabel)]
        shown += [each.displayText() for each in window.findChildren(QLineEdit)]
        choose(window, "Capture", "Stream")
        wait(lambda: ["never reached" in each for each in window.notice_bar.notices] == [True])
    window.quit_unasked()

    settings = folders.settings_file.read_text()
    assert server in settings
    assert KEY not in "".join([*shown, caplog.text, settings])


def test_a_bad_address_keeps_the_dialog_open_and_says_why(window):
    choose(window, "Capture", "Stream")
    dialog = window.findChild(StreamDialog)
    dialog.server.setText("example.net")

    dialog.accept()

    assert dialog.isVisible()
    assert "starts with rtmp://" in dialog.complaint.text()
    assert not window.capture.stream.isChecked()
