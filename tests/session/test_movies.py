"""Recording in a window. Each movie must replay in `terzetto run` to the very same state."""

import shutil

import pytest

from terzetto.cli.main import main
from terzetto.core import Button, FlightStick, LightGun, Mouse
from terzetto.core.cheats import Cheat
from terzetto.storage.cheats import ListedCheat
from terzetto.storage.movies.model import StateLoad
from terzetto.storage.movies.reader import read_movie
from terzetto.storage.states.file import read_state
from tests.support.cores import gambatte, write_rom
from tests.support.machine import program_disc
from tests.support.projects import SAVES_ITS_INPUTS
from tests.support.real_session import start_player  # noqa: F401


@pytest.fixture
def disc(tmp_path):
    return program_disc(tmp_path / "Saga (Disc 1).iso", SAVES_ITS_INPUTS)


@pytest.fixture
def player(start_player, disc):  # noqa: F811
    return start_player(disc)


@pytest.fixture
def finish(disc, tmp_path):
    """Stops the recording, checks its replay, and gives the movie."""

    def finish(player):
        state, path, end = player.state(), player.game.movie.path, tmp_path / "end.state"
        player.run("movie-stop")
        assert main(["run", str(disc), "--movie-in", str(path), "--state-out", str(end)]) == 0
        assert read_state(end) == state
        return read_movie(path)

    return finish


def play_on(player, fields):
    """Let the game run by itself, at least this far."""
    movie = player.game.movie.movie
    end = movie.field_number + fields
    player.session.playback.set_paused(False)
    player.wait(lambda: movie.field_number >= end)
    player.session.playback.set_paused(True)


def test_every_controller_reset_disc_and_option_is_recorded(start_player, disc, finish):  # noqa: F811
    program_disc(disc.with_name("Saga (Disc 2).iso"), SAVES_ITS_INPUTS, name=b"two")
    player = start_player(disc)
    player.run("movie-record")
    player.step(3, Button.A, Mouse(4, -9, True), FlightStick(1, 2, 3, True), LightGun((5, 6), True))
    player.run("smoother-3d", "save-state", "load-state")  # which ends the boot
    player.wait(lambda: player.game.movie.speeds.overclock == 2)
    player.do(player.session.cheats.change, lambda _: [ListedCheat(Cheat(0x10_0040, b"\7"))])
    player.step(3, Button.B)
    player.run("next-disc")
    player.step(2)
    player.session.playback.run_state.reset()
    player.step(2, LightGun())
    player.run("use-cheats", "smoother-3d")
    player.wait(lambda: player.game.movie.speeds.overclock == 1)
    player.step(2)

    movie = finish(player)
    assert movie.field_number == 12
    assert {(len(each.cheats), each.speeds.overclock) for each in movie.options} == {
        (0, 1),
        (1, 2),
        (0, 2),
    }


def test_loading_a_state_goes_on_from_there_even_on_another_branch(player, finish):
    player.run("movie-record")
    player.step(3, Button.A)
    player.run("save-state", "next-slot")
    player.step(4, Button.B)
    player.run("save-state", "previous-slot", "load-state")
    player.step(9, Button.C)
    player.run("next-slot", "load-state", "undo-load", "undo-load")
    player.step(1, Button.UP)
    path = player.game.movie.path
    player.wait(lambda: path.stat().st_size and (Button.UP,) in read_movie(path).steps)
    unfinished = shutil.copy(path, player.folders.data / "killed.tzm")
    movie = finish(player)

    assert [step[0] for step in movie.steps[1:]] == [Button.A] * 3 + [Button.B] * 4 + [Button.UP]
    assert movie.rerecords == 2
    assert read_movie(unfinished).field_number == 8


def test_a_movie_from_here_holds_its_state_and_any_foreign_one(player, finish):
    player.step(2, Button.A)
    player.run("save-state")
    player.step(2, Button.B)
    before = player.state()
    player.run("movie-record-here")
    assert player.state() == before
    player.step(2)
    player.run("load-state")
    player.step(2)

    assert sum(isinstance(step, StateLoad) for step in finish(player).steps) == 2


def test_rewind_run_ahead_and_fast_forward_leave_it_exact(start_player, disc, finish):  # noqa: F811
    player = start_player(disc, {("playing", "run_ahead"): 2}, cheats=(Cheat(0x10_0040, b"\7"),))
    player.run("save-state", "movie-record", "load-state")  # a loaded state ends the boot's hurry
    movie, playback = player.game.movie.movie, player.session.playback
    play_on(player, 20)
    player.held, furthest = (Button.A,), movie.field_number
    playback.set_rewinding(True)
    player.wait(lambda: movie.field_number < furthest - 6)
    playback.set_rewinding(False)
    playback.set_fast_forward(True)
    play_on(player, 20)

    finished = finish(player)
    assert finished.rerecords == 1
    assert sum(isinstance(step, StateLoad) for step in finished.steps) == 1


def test_the_players_saves_are_untouched_until_a_reset(player, start_player, disc):  # noqa: F811
    def stored():
        files = [*player.folders.saves.rglob("*.nvram"), *player.folders.states.rglob("*.state")]
        return {path: path.read_bytes() for path in files}

    player.step(2)
    own = player.game.thread.runner.core.nvram
    player.quit()
    before, player = stored(), start_player(disc)
    player.run("movie-record")
    assert player.game.movie.movie.start.nvram == own
    player.step(5, Button.A)
    player.run("movie-stop")
    player.step(5)
    player.run("movie-replay")
    player.step(5)  # to its end
    player.step(2)
    player.do(player.session.playback.reset)
    assert (player.game.movie, player.game.thread.runner.core.nvram) == (None, own)
    player.quit()
    assert stored() == before


def test_a_replay_pauses_at_its_end_can_be_sought_in_and_taken_over(player, finish):
    player.run("movie-record-blank")
    player.step(3, Button.A)
    player.run("save-state")
    player.step(6, Button.B)
    end = player.state()
    player.run("movie-replay")
    player.held = (Button.C,)
    player.session.playback.set_paused(False)
    player.wait(lambda: player.notices)
    assert (player.state(), player.session.playback.is_paused) == (end, True)
    player.run("load-state")
    player.step(2)
    player.run("movie-record-here")
    player.step(1)

    assert [step[0] for step in finish(player).steps[1:]] == [Button.A] * 3 + [Button.B] * 2 + [
        Button.C
    ]
    assert len(list(player.folders.movies.iterdir())) == 2


def test_the_flags_and_the_readout(start_player, disc, tmp_path):  # noqa: F811
    shown = {("overlay", "field_number"): True, ("overlay", "inputs"): True}
    player = start_player(disc, shown, movie_out=tmp_path / "a.tzm")
    player.step(4, Button.UP | Button.A)
    player.quit()
    player = start_player(disc, shown, movie_in=tmp_path / "a.tzm", cheats=(Cheat(0x40, b"\7"),))
    player.step(2)
    player.wait(lambda: player.session.readout.lines == ("Field 2 of 4", "↑ A"))
    assert "diverges from the movie at field 1." in player.notices[0].text
    player.do(player.session.playback.reset)
    player.step(3)
    player.run("save-state")
    player.step(3)
    player.run("load-state")
    player.wait(lambda: player.session.readout.lines == ("Field 3", "·"))


def test_a_hosted_core_says_that_it_cannot(start_player, tmp_path):  # noqa: F811
    player = start_player(write_rom(tmp_path / "a.gb"), {("cores", "library"): str(gambatte())})
    game = player.game
    player.run("movie-record")
    assert "own console" in player.warnings[0]
    assert player.game is game
    assert not list(player.folders.movies.iterdir())
