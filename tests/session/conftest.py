import pytest

from tests.support.cores import gambatte, write_rom
from tests.support.pads import no_real_pads  # noqa: F401
from tests.support.session import app, cores, folders, start_session  # noqa: F401


@pytest.fixture
def hosting(start_session, tmp_path):  # noqa: F811
    """The frontend of a session in which a real libretro core plays tone.gb."""
    core = {("cores", "library"): str(gambatte())}
    frontend = start_session(core, disc=write_rom(tmp_path / "tone.gb"))
    frontend.wait(lambda: frontend.session.playback.game)
    return frontend


@pytest.fixture
def paused(app):  # noqa: F811
    game = app.session.playback.game
    app.wait(lambda: not game.thread.is_booting)
    app.run("pause")
    with game.thread.paused():  # waits for the field that is under way
        return app
