from functools import partial

import pytest

from terzetto.disc import DiscError
from terzetto.emulation.troubleshooting import TROUBLE
from terzetto.session.playback import HALT
from tests.support.fakes import write_disc
from tests.support.session import do_in_next_field

CRASH = "The disc's system has crashed."


def scratch():
    raise DiscError("game.iso is damaged.")


def topics(app):
    return [notice.topic for notice in app.notices]


@pytest.mark.parametrize("command", ["pause", "reset"])
def test_the_reason_for_a_halt_stays_until_the_game_goes_on(app, cores, command):
    do_in_next_field(cores[0], scratch)
    (notice,) = app.wait(lambda: app.notices)
    assert (notice.topic, notice.text, notice.is_warning) == (HALT, "game.iso is damaged.", True)
    app.press("F2", "Escape")
    assert (app.notices, app.session.playback.is_paused) == ((notice,), True)

    fields = len(cores[0].pads_seen)
    app.run(command)

    assert app.notices == ()
    app.wait(lambda: len(cores[0].pads_seen) > fields)


def test_a_halt_ends_a_run_that_has_a_field_limit(start_session, cores, tmp_path):
    app = start_session(disc=write_disc(tmp_path / "game.iso"), field_limit=10**6)
    app.wait(lambda: app.session.playback.game)
    do_in_next_field(cores[0], scratch)
    app.wait(lambda: app.session.is_closed)
    assert str(app.session.failure) == "game.iso is damaged."


def test_the_trouble_notice_goes_when_the_game_recovers(app, cores):
    cores[0].trouble = CRASH
    app.wait(lambda: topics(app) == [TROUBLE])
    assert app.notices[0].text.startswith(CRASH)
    cores[0].trouble = None
    app.wait(lambda: topics(app) == [])


def test_the_trouble_notice_does_not_outlast_a_trouble_of_one_field(app, cores):
    core = cores[0]
    with app.session.playback.game.thread.paused():
        now = len(core.pads_seen)
        core.script = {
            now + 1: partial(setattr, core, "trouble", CRASH),
            now + 2: partial(setattr, core, "trouble", None),
        }
    app.wait(lambda: len(core.pads_seen) > now + 2)
    app.settle()
    assert app.notices == ()


def test_a_reset_withdraws_the_trouble_notice(app):
    app.run("troubleshoot")
    assert topics(app) == [TROUBLE]
    app.run("reset")
    assert topics(app) == []


def test_a_disc_that_is_opened_during_a_pause_plays(paused, cores, tmp_path):
    paused.session.playback.open(write_disc(tmp_path / "other.iso", 1))
    paused.wait(lambda: cores[1:] and len(cores[1].pads_seen) > 2)
    assert (paused.session.playback.is_playing, paused.told[-1]) == (True, "")


def test_the_player_is_told_that_a_core_cannot_rewind(hosting):
    playback = hosting.session.playback
    playback.game.thread.runner.has_states = False
    hosting.run("rewind")

    assert "this core cannot save states quickly" in hosting.told[-1]
    assert not playback.run_state.rewinding
