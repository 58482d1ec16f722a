"""Both windows keep the last save and a state to resume from when their surroundings go away."""

import signal
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from terzetto.storage.states.file import read_state
from tests.support.app import running_app
from tests.support.displays import PATIENCE_SECONDS, weston, x11, xvfb  # noqa: F401
from tests.support.fakes import saves_in

ROOT = Path(__file__).parents[2]
windows = pytest.mark.parametrize("window", [[], ["--kiosk"]], ids=["main", "kiosk"])


@contextmanager
def losing_nothing(home, display, *arguments, **variables):
    from terzetto.console import compiler

    compiler.prepare(lambda done, total: None)  # so that no test's patience has to cover it
    note, program = home / "last-save", (sys.executable, "-m", "tests.both_windows.saving_app")
    variables |= {"PYTHONPATH": f"{ROOT / 'app'}:{ROOT}", "LAST_SAVE": str(note)}
    with running_app(
        home, display.environment, "--demo", *arguments, program=program, **variables
    ) as app:
        app.wait_until(lambda: note.exists() and int(note.read_text()) > 120, "some play")
        app.wait_until(lambda: "video: " in app.log, "the renderer")
        yield app
        app.process.wait(PATIENCE_SECONDS)
    (save,) = app.data.glob("saves/*/current.nvram")
    assert saves_in(save.read_bytes()) == {"count": note.read_bytes()}, app.log
    assert read_state(next(app.data.glob("states/*/automatic.state")))


@windows
def test_a_hang_up(x11, tmp_path, window):  # noqa: F811
    with losing_nothing(tmp_path, x11, *window) as app:
        app.process.send_signal(signal.SIGHUP)
        assert app.finish() == 0


@windows
@pytest.mark.parametrize("backend", ["vulkan", "opengl"])
@pytest.mark.parametrize("session", ["x11", "wayland"])
def test_the_display_server_dying(tmp_path, window, backend, session):
    with ExitStack() as servers:
        display = servers.enter_context(xvfb())
        if session == "wayland":
            display = servers.enter_context(weston(display))
        flags = (*window, "--gl-backend", backend)
        with losing_nothing(tmp_path, display, *flags, XDG_SESSION_TYPE=session) as app:
            display.server.kill()
    assert app.process.returncode in (0, 1), app.log
    assert "Traceback" not in app.log
