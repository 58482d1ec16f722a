"""Running an installed Terzetto as on a first day."""

import os
import subprocess
from contextlib import contextmanager

from tests.support.app import started
from tests.support.demo import locate_ship

# Root ignores permissions until it gives up its capabilities.
OBEYING_PERMISSIONS = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.geteuid() == 0)


class Newcomer:
    """Someone with an empty home folder, far from the checkout, and a screen."""

    def __init__(self, home, screen):
        self.home, self.screen = home, screen
        self.environment = {
            **screen.variables,
            "HOME": str(home),
            "PATH": "/usr/bin:/bin",
            "SDL_AUDIODRIVER": "dummy",
        }

    def run(self, *command, **variables):
        return subprocess.run(
            [*OBEYING_PERMISSIONS, *command],
            env=self.environment | variables,
            cwd=self.home,
            capture_output=True,
            text=True,
            check=False,
        )

    def output(self, *command, **variables):
        result = self.run(*command, **variables)
        assert result.returncode == 0, result.stderr
        return result.stdout

    @contextmanager
    def opening(self, *command):
        words = [*OBEYING_PERMISSIONS, *command]
        with started(self.home, words, env=self.environment, cwd=self.home) as app:
            yield app
            app.process.terminate()
            assert app.finish() == 0, app.log

    def watch_demo(self, program, *options):
        """Returns the log, once the demo's ship has been on the screen."""
        with self.opening(program, "--demo", *options) as app:
            app.wait_until(lambda: locate_ship(self.screen.screenshot()), "the demo's ship")
        return app.log

    @contextmanager
    def unable_to_write(self, folder):
        subprocess.run(["chmod", "-R", "a-w", folder], check=True)
        try:
            assert self.run("touch", folder / "file").returncode != 0
            yield
        finally:
            subprocess.run(["chmod", "-R", "u+w", folder], check=True)
