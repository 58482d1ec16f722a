"""The real app in a process of its own, kept away from the user's folders and speakers."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.displays import PATIENCE_SECONDS, assert_no_validation_messages, wait_until

TERZETTO = Path(sys.executable).with_name("terzetto")


class App:
    def __init__(self, process, home):
        self.process = process
        self.data = home / "data"
        self._home = home

    @property
    def log(self):
        return (self._home / "log").read_text()

    def wait_until(self, condition, what):
        def holds():
            assert self.process.poll() is None, f"The app ended before {what}:\n{self.log}"
            return condition()

        return wait_until(holds, what)

    def finish(self):
        """Wait for the app to end without a validation message or a traceback; its exit code."""
        code = self.process.wait(PATIENCE_SECONDS)
        assert_no_validation_messages((self._home / "output").read_text())
        assert "Traceback" not in self.log, self.log
        return code


def private_variables(home):
    folders = {f"XDG_{kind}_HOME": str(home / kind) for kind in ("CONFIG", "DATA", "STATE")}
    return {**folders, "SDL_AUDIODRIVER": "dummy"}


@contextmanager
def running_app(home, environment, *arguments, program=(TERZETTO,), **variables):
    environment = {**environment, **private_variables(home), **variables}
    command = [*program, "--data-dir", home / "data", *arguments]
    with started(home, command, env=environment) as app:
        yield app


@contextmanager
def started(home, command, **options):
    """Its output and log go to files in `home`."""
    with (
        (home / "output").open("w") as output,
        (home / "log").open("w") as log,
        subprocess.Popen(command, stdout=output, stderr=log, **options) as process,
    ):
        try:
            yield App(process, home)
        finally:
            process.kill()
