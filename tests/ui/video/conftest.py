import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.support.displays import (  # noqa: F401
    PATIENCE_SECONDS,
    assert_no_validation_messages,
    wait_until,
    wayland,
    x11,
)
from tests.ui.video.remote_view import ANSWER


class RemoteView:
    def __init__(self, display, folder, variables, settings):
        self.display, self._folder = display, folder
        self._printed = []
        with (folder / "log").open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "tests.ui.video.remote_view", json.dumps(settings)],
                cwd=Path(__file__).parents[3],
                env={**display.environment, **variables},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def __call__(self, expression):
        print(expression, file=self._process.stdin, flush=True)
        for line in self._process.stdout:
            if line.startswith(ANSWER):
                answer = json.loads(line.removeprefix(ANSWER))
                assert "error" not in answer
                return answer["value"]
            self._printed.append(line)
        raise AssertionError(f"The window's program has ended:\n{self.log}")

    @property
    def log(self):
        return (self._folder / "log").read_text()

    def video_log(self):
        return [line for line in self.log.splitlines() if line.startswith("video: ")]

    def screenshot(self, as_shown):
        path = self._folder / "screenshot.npy"
        self(f"np.save({str(path)!r}, thread.screenshot({as_shown}).result({PATIENCE_SECONDS}))")
        return np.load(path)

    def wait_to_see(self, expected, within=0):
        """Wait until this is somewhere on the screen. Returns where, and the screen."""
        return wait_until(lambda: _find(expected, self.display.screenshot(), within), "the picture")

    def close(self):
        try:
            self._printed.append(self._process.communicate(timeout=PATIENCE_SECONDS)[0])
        finally:
            self._process.kill()
        assert_no_validation_messages("".join(self._printed))
        assert self._process.returncode == 0, self.log
        assert "Traceback" not in self.log, self.log


def _find(wanted, screen, within):
    height, width, _ = wanted.shape
    if height > screen.shape[0] or width > screen.shape[1]:
        return None
    ys, xs = np.mgrid[: screen.shape[0] - height + 1, : screen.shape[1] - width + 1].reshape(2, -1)
    wanted = wanted.astype(np.int16)
    for y, x in np.random.default_rng(0).integers(0, (height, width), (64, 2)):  # a quick sieve
        alike = np.abs(screen[ys + y, xs + x] - wanted[y, x]).max(axis=1) <= within
        ys, xs = ys[alike], xs[alike]
    for y, x in zip(ys[:16], xs[:16], strict=True):
        if np.abs(screen[y : y + height, x : x + width] - wanted).max() <= within:
            return (x, y), screen
    return None


@pytest.fixture(params=["x11", "wayland"])
def display(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def open_view(tmp_path):
    """The test fails unless the window closes cleanly, with the validation layer silent."""
    views = []

    def start(display, variables=None, **settings):
        views.append(RemoteView(display, tmp_path, variables or {}, settings))
        return views[-1]

    yield start
    for view in views:
        view.close()
