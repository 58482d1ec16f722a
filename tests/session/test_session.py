import pytest

from terzetto.core.region import RegionChoice
from terzetto.errors import TerzettoError
from terzetto.video.renderer import VideoError
from terzetto.video.settings import Backend
from tests.support.fakes import nvram_image
from tests.support.session import FakeFrontend
from tests.support.settings import read_settings

PARTS = ["input", "playback", "capture", "status", "video", "worker", "library", "settings"]


@pytest.fixture
def closed(app, monkeypatch):
    """The names of the session's parts, as each is closed."""
    names = []
    for name in PARTS:
        part = getattr(app.session, name)
        monkeypatch.setattr(part, "close", lambda n=name, c=part.close: (names.append(n), c()))
    return names


def fail_after_closing(part, error):
    close = part.close

    def close_and_fail():
        close()
        raise error

    part.close = close_and_fail


def test_each_part_closes_once_and_after_those_that_give_it_work(app, closed):
    app.quit()
    app.quit(TerzettoError("Too late."))
    assert (closed, app.session.failure) == (PARTS, None)


def test_a_part_that_fails_to_close_keeps_no_other_open(app, closed):
    fail_after_closing(app.session.input, RuntimeError())
    app.quit()
    assert closed == PARTS
    assert "Closing met a fault" in str(app.session.failure)


def test_a_failure_of_the_pad_reader_reaches_the_player(monkeypatch, start_session):
    monkeypatch.setattr("terzetto.controls.gamepads.Gamepads.run", lambda *_: 1 / 0)
    app = start_session()
    (warning,) = app.wait(lambda: app.warnings)
    assert warning.startswith("The pad reader met a fault")


def test_only_a_change_during_the_game_is_said_to_need_a_restart(app):
    session, later = app.session, "This takes effect when a disc is next opened"
    path = session.playback.game.discs.current
    session.settings.store({("console", "region"): RegionChoice.PAL}, session.settings.game)
    app.settle()
    session.playback.eject()
    app.settle()
    session.playback.open(path)
    app.settle()
    assert app.told.count(later) == 1


def test_a_warning_about_a_games_own_settings_is_not_erased_as_it_starts(app):
    session, path = app.session, app.session.playback.game.discs.current
    session.settings.store({("video", "backend"): Backend.OPENGL}, session.settings.game)
    session.playback.eject()
    app.settle()
    app.show_warning = app.told.append  # as in the kiosk, where they share one line
    session.playback.open(path)
    app.settle()
    assert "no opengl back end" in app.told[-1]


def test_a_window_that_cannot_be_remade_is_a_failure_and_not_a_warning(app):
    def fail(*_):
        raise VideoError("Cannot open a window.")

    app.remake_surface = fail
    with pytest.raises(VideoError):
        app.session.settings.change("video", gpu="other")


def test_a_recording_that_cannot_be_finished_is_the_sessions_failure(app):
    fail_after_closing(app.session.capture, error := TerzettoError("The disk is full."))
    app.quit()
    assert app.session.failure is error


def test_what_was_done_just_before_closing_is_on_disk(app, cores, folders):
    app.wait(lambda: app.session.video.thread.frame_times)
    with app.session.playback.game.thread.paused():
        cores[0].save(nvram_image(1))
    app.session.commands.run("screenshot")
    app.session.commands.run("mute")

    app.quit()

    assert next(folders.saves.glob("*/current.nvram")).read_bytes() == nvram_image(1)
    assert len(list(folders.screenshots.glob("game *.png"))) == 1
    assert read_settings(folders.settings_file)[0].sound.muted


@pytest.mark.parametrize(("key", "painter"), [("Space", "status"), ("F2", "menu")])
def test_a_painters_failure_reaches_the_player(monkeypatch, request, key, painter):
    def render_text(frontend, text, pixels):
        raise ImportError("No module for fonts")

    monkeypatch.setattr(FakeFrontend, "render_text", render_text)
    app = request.getfixturevalue("app")
    app.wait(app.session.video.thread.layout)
    app.press(key)
    app.wait(lambda: [each for each in app.warnings if f"The {painter} painter" in each])
