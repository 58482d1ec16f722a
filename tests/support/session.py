"""A session with no window: its frontend only notes what it is asked to show."""

import time
from queue import Empty, SimpleQueue

import numpy as np
import pytest

from terzetto.session.command_table import command_table
from terzetto.session.launch import Launch
from terzetto.session.session import Session
from terzetto.storage.folders import Folders
from terzetto.video.geometry import Size
from terzetto.video.opengl.windowless import WindowlessContext
from terzetto.video.settings import Backend
from tests.support.displays import PATIENCE_SECONDS
from tests.support.fakes import cores, write_disc  # noqa: F401


class FakeFrontend:
    backends = (Backend.SOFTWARE,)
    text_scale, refresh_rate, takes_hotkeys = 1.0, None, True
    open_gl_context = WindowlessContext

    def __init__(self, launch):
        self.warnings, self.told, self.changes, self.progress, self.questions = [], [], [], [], []
        self.leaves_anyway, self.last_warning = False, None
        self._jobs = SimpleQueue()
        self.post = self._jobs.put
        self.withdrawn = []
        self.show_warning, self.refresh = self.warnings.append, self.changes.append
        self.withdraw_warning = self.withdrawn.append
        self.session = session = Session(launch, self)
        show_message = session.status.show_message
        session.status.show_message = lambda text: (self.told.append(text), show_message(text))
        session.add_commands(command_table(session))

    def wait(self, condition):
        """Run the event loop until the condition holds."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (self._jobs.empty() and (result := condition())):
            assert time.monotonic() < deadline, f"Gave up. Warnings: {self.warnings}"
            try:
                self._jobs.get(timeout=0.005)()
            except Empty:
                if not self.session.is_closed:
                    self.session.tick()
        return result

    def settle(self):
        """Wait for the commands that the emulator has been given, and for their messages."""
        self.wait(lambda: True)
        self.wait(self.session.playback.emulator.submit(lambda: None).done)

    def press(self, *keys):
        """Tap keys such as "F5" or "Ctrl+M", one after another."""
        for chord in keys:
            *modifiers, key = chord.split("+")
            self.session.input.router.press_key(key, modifiers)
            self.session.input.router.release_key(key)
            self.settle()

    def run(self, *names):
        """Run commands, one after another. Each must be enabled."""
        for name in names:
            assert self.session.commands[name].enabled(), name
            self.session.commands.run(name)
            self.settle()

    @property
    def notices(self):
        return self.session.playback.notices.current

    def render_text(self, text, pixels):
        return np.full((pixels, len(text) * pixels // 2 + 1), 255, np.uint8)

    def remake_surface(self, backend, mode):
        self.session.video.show(self, Size(640, 480), is_wayland=False)

    def for_software(self):
        return self

    def show(self, pixels):
        self.pixels = pixels

    def set_cursor(self, cursor):
        self.cursor = cursor

    def show_progress(self, text, fraction):
        self.progress.append(text)

    def confirm_losing_save(self, reason):
        self.questions.append(reason)
        return self.leaves_anyway

    def quit_after_warning(self, text):
        self.last_warning = text
        self.quit()

    def quit(self, failure=None):
        self.session.close(failure)


@pytest.fixture
def folders(tmp_path):
    return Folders.locate(tmp_path / "data")


@pytest.fixture
def start_session(cores, tmp_path):  # noqa: F811
    """Starts sessions on fake cores, and gives their frontends."""
    started = []

    def start(overrides=None, **launch):
        folders = Folders.locate(tmp_path / "data")
        started.append(FakeFrontend(Launch(folders, overrides=overrides or {}, **launch)))
        started[-1].session.start()
        return started[-1]

    yield start
    for frontend in started:
        frontend.quit()


@pytest.fixture
def app(start_session, cores, tmp_path):  # noqa: F811
    """The frontend of a session in which game.iso is running."""
    frontend = start_session(disc=write_disc(tmp_path / "game.iso"))
    frontend.wait(lambda: frontend.session.playback.game and cores[0].pads_seen)
    return frontend


def do_in_next_field(core, action):
    class Once(dict):
        def get(self, *_):
            core.script = {}
            return action

    core.script = Once()
