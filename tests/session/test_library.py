import sqlite3

import pytest

from terzetto.session import library
from terzetto.storage.library.store import Store
from tests.support.displays import wait_until
from tests.support.fakes import FakeClock, write_disc


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = FakeClock()
    monkeypatch.setattr(library, "monotonic", clock.now)
    return clock


@pytest.fixture
def play(clock):
    def play(app, seconds):
        for _ in range(8 * seconds):
            clock.time += 1 / 8
            app.session.tick()

    return play


def seconds_played(folders):
    histories = Store(folders.library_file, print).catalogue().histories
    return sorted(history.seconds_played for history in histories.values())


def finish_writing(app):
    app.session.library.worker.submit(lambda: None).result()


def test_play_time_counts_only_while_the_game_runs(app, play, folders):
    play(app, 70)
    app.run("pause")
    play(app, 5)
    app.quit()
    assert seconds_played(folders) == [70]


def test_it_is_written_each_minute(app, play, folders):
    play(app, 70)
    finish_writing(app)
    assert seconds_played(folders) == [60]


def test_a_sleeping_computer_is_not_playing(app, play, clock, folders):
    clock.time += 3600
    app.session.tick()
    app.quit()
    assert seconds_played(folders) == [1]


def test_each_game_has_its_own_time_and_an_empty_window_has_none(app, play, folders, tmp_path):
    play(app, 3)
    app.session.playback.open(write_disc(tmp_path / "other.iso", 1))
    app.settle()
    play(app, 5)
    app.session.playback.eject()
    app.settle()
    play(app, 7)
    app.quit()
    assert seconds_played(folders) == [3, 5]


def test_a_library_in_a_read_only_folder_is_left_alone_in_silence(
    start_session, play, folders, tmp_path, monkeypatch
):
    Store(folders.library_file, print).add_folder(tmp_path)
    monkeypatch.setattr(Store, "is_writable", False)  # root would ignore the folder's permissions
    app = start_session(disc=write_disc(tmp_path / "game.iso"))
    app.wait(lambda: app.session.playback.game)
    play(app, 70)
    app.quit()
    app.wait(lambda: True)

    assert (app.warnings, seconds_played(folders)) == ([], [])


@pytest.mark.parametrize(("kiosk", "warnings"), [(False, 1), (True, 0)])
def test_a_database_that_refuses_writes_is_mentioned_at_most_once(
    start_session, play, folders, tmp_path, monkeypatch, kiosk, warnings
):
    Store(folders.library_file, print).add_folder(tmp_path)
    connect = sqlite3.connect

    def connect_read_only(*arguments, **options):  # root would ignore the file's permissions
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA query_only = ON")
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect_read_only)
    app = start_session(disc=write_disc(tmp_path / "game.iso"), kiosk=kiosk)
    app.wait(lambda: app.session.playback.game)
    play(app, 130)
    app.quit()
    app.wait(lambda: True)

    assert (len(app.warnings), app.session.failure) == (warnings, None)
    assert seconds_played(folders) == []


def test_playing_leaves_a_picture_for_the_library(app, play, monkeypatch):
    steps = []
    monkeypatch.setattr(library.Snapshot, "offer", lambda *_: steps.append("offer"))
    monkeypatch.setattr(library.Snapshot, "write", lambda each: steps.append(each._path.stem))
    game = app.session.playback.game
    wait_until(lambda: game.thread.runner.latest)
    play(app, 2)
    finish_writing(app)
    assert steps == ["offer"]
    app.quit()
    assert steps == ["offer", "offer", game.id.key]
