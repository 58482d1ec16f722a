"""Capture in the whole app, as a player starts it."""

import signal
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
import pytest

from terzetto.capture.export.consumer import frames
from tests.support.app import running_app
from tests.support.displays import x11  # noqa: F401
from tests.support.fakes import NTSC_RATE
from tests.support.recordings import decode

DEMO = ("--demo", "--capture-size", "160x120")
KEY = "live_123_SECRET"


@pytest.fixture(scope="module")
def screen(x11):  # noqa: F811
    from terzetto.console import compiler

    compiler.prepare(lambda done, total: None)
    return x11


@pytest.mark.parametrize(
    ("backend", "window"),
    [("vulkan", []), ("opengl", []), ("software", []), ("vulkan", ["--kiosk"])],
)
def test_a_run_of_so_many_frames_is_in_the_file_at_exit(screen, tmp_path, backend, window):
    path = tmp_path / "run.mp4"
    words = ("--frames", "90", "--record", path, "--gl-backend", backend, *window)
    if backend != "software":
        words += ("--filter", "bicubic")  # which numpy cannot draw in the device's place

    with running_app(tmp_path, screen.environment, *DEMO, *words) as app:
        assert app.finish() == 0, app.log

    decoded = decode(path, np.mean)
    assert f"capture: {backend} (" in app.log
    assert (decoded.video.width, decoded.video.height) == (160, 120)
    assert 60 / NTSC_RATE < decoded.times[-1] < 90 / NTSC_RATE  # less the dark fields of the boot
    assert decoded.sound_end == pytest.approx(decoded.times[-1], abs=0.05)
    assert decoded.pictures[-1] > 10


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_a_resized_and_minimised_app_records_and_a_killed_one_leaves_a_file_that_plays(
    screen, tmp_path, suffix
):
    path = tmp_path / f"run.{suffix}"

    def seconds_on_disk():
        with suppress(av.FFmpegError, FileNotFoundError), av.open(path) as file:
            return max([each.pts * each.time_base for each in file.demux() if each.size], default=0)
        return 0

    with running_app(tmp_path, screen.environment, *DEMO, "--record", path) as app:
        app.wait_until(lambda: "video: " in app.log, "the window")
        window = screen.xdotool("search", "--sync", "--onlyvisible", "--name", " - Terzetto")
        screen.xdotool("windowsize", "--sync", window, 701, 533)
        screen.xdotool("windowminimize", "--sync", window)
        before = seconds_on_disk()
        app.wait_until(lambda: seconds_on_disk() > before + 2, "two more seconds")
        app.process.send_signal(signal.SIGKILL)
        app.process.wait()

    decoded = decode(path, np.mean)
    assert decoded.times[-1] > before + 1.9
    assert (decoded.video.width, decoded.video.height) == (160, 120)
    assert decoded.pictures[-1] > 10


def test_a_file_that_is_there_is_kept_and_the_app_says_so(screen, tmp_path):
    (path := tmp_path / "run.mp4").write_text("precious")

    with running_app(tmp_path, screen.environment, *DEMO, "--record", path) as app:
        assert app.finish() == 1

    assert app.log.endswith("exists already; record under another name.\n")
    assert path.read_text() == "precious"


def test_a_key_from_the_environment_reaches_no_log(screen, tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        words = (
            "--frames",
            "60",
            "--stream",
            f"rtmp://127.0.0.1:{refusing.getsockname()[1]}/{KEY}",
        )

        with running_app(
            tmp_path, screen.environment, *DEMO, *words, TERZETTO_STREAM_KEY=KEY
        ) as app:
            assert app.finish() == 1

    assert "The stream never reached rtmp://127.0.0.1:" in app.log
    assert KEY not in app.log + (tmp_path / "output").read_text()


def test_exported_frames_show_the_game(screen, tmp_path):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "frames")
        with running_app(tmp_path, screen.environment, *DEMO, "--export", path) as app:
            app.wait_until(lambda: "capture: exporting" in app.log, "the socket")

            assert next(each for _, each in frames(path) if each.mean() > 10).shape == (120, 160, 3)

            app.process.terminate()
            assert app.finish() == 0
        assert not path.exists()
