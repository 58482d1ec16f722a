"""The cheats dialog, and the menus for movies and folders, on the real console."""

from threading import Event

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from terzetto.storage.cheats import read_cheats
from terzetto.ui.cheats.dialog import CheatsDialog
from tests.support.discs import write
from tests.support.machine import program_disc
from tests.support.menus import choose, find_item, pick_file
from tests.support.projects import demo_folder

KEEPS_A_NUMBER = "mov r0, #0x100000; ldr r1, =1234567; rsb r1, r1, #0; str r1, [r0]; b ."


@pytest.fixture
def cores(monkeypatch):
    """In place of the fake ones."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


@pytest.fixture
def window(start_window, wait, tmp_path):
    window = start_window(disc=program_disc(tmp_path / "game.iso", KEEPS_A_NUMBER))
    wait(lambda: (game := window.session.playback.game) and game.thread.runner.latest)
    return window


def test_a_number_is_found_held_edited_and_removed(window, wait, folders):
    choose(window, "Console", "Cheats")
    dialog, runner = window.findChild(CheatsDialog), window.session.playback.game.thread.runner
    search, table = dialog.search, dialog.list.table
    search.start.click()
    wait(search.narrow.isEnabled)
    search.number.setText("many")
    search.narrow.click()
    assert "whole number" in dialog.problem.text()
    search.number.setText("-1234567")
    search.narrow.click()
    wait(lambda: search.count.text() == "1 place matches.")
    search.table.setCurrentItem(search.table.topLevelItem(0))
    search.hold.click()
    wait(table.topLevelItemCount)
    item = table.topLevelItem(0)
    assert item.text(0) == "00100000=FFED2979"

    item.setText(0, "100000=1")
    wait(lambda: item.text(0) == "00100000=FFED2979")
    item.setText(0, "100000=01")
    wait(lambda: runner.cheats == ((0x10_0000, b"\1"),))
    item.setText(1, "<b>Lives")
    item.setCheckState(0, Qt.CheckState.Unchecked)
    wait(lambda: not runner.cheats)
    (file,) = folders.cheats.glob("*.txt")
    wait(lambda: file.read_bytes() == b"off 00100000=01 <b>Lives\n")
    table.setCurrentItem(item)
    dialog.list.remove_button.click()
    wait(lambda: not read_cheats(file))


def test_no_edit_is_lost_while_earlier_ones_wait_to_be_stored(window, wait, folders):
    playback, disk_is_free = window.session.playback, Event()
    file = write(folders.cheats / f"{playback.game.id.key}.txt", "1000=01\n2000=02\n3000=03")
    choose(window, "Console", "Cheats")
    panel = window.findChild(CheatsDialog).list
    wait(panel.table.topLevelItemCount)
    playback.emulator.submit(lambda: disk_is_free.wait(10))
    row = panel.table.topLevelItem

    row(2).setText(0, "3000=04")
    panel.refresh()  # as when an earlier job ends
    row(2).setText(1, "Lives")
    panel.table.setCurrentItem(row(0))
    panel.remove_button.click()
    row(0).setCheckState(0, Qt.CheckState.Unchecked)
    disk_is_free.set()

    playback.emulator.submit(lambda: None).result()
    assert file.read_text().splitlines() == ["off 00002000=02", "on  00003000=04 Lives"]


def test_what_is_being_typed_survives_a_refresh(window, wait, folders, qtbot):
    write(folders.cheats / f"{window.session.playback.game.id.key}.txt", "1000=01 Old")
    choose(window, "Console", "Cheats")
    panel = window.findChild(CheatsDialog).list
    wait(panel.table.topLevelItemCount)
    panel.table.editItem(panel.table.topLevelItem(0), 1)
    editor = panel.table.findChild(QLineEdit)
    qtbot.keyClicks(editor, "Liv")
    panel.refresh()
    qtbot.keyClicks(editor, "es")
    assert editor.text() == "Lives"


def test_a_movie_is_recorded_and_played_from_the_menu(window, wait, folders):
    movies, playback = window.session.movies, window.session.playback
    choose(window, "Console", "Movie", "Record a movie from here")
    wait(lambda: movies.is_recording and playback.game.movie.movie.field_number > 3)
    assert not find_item(window, "Console", "Movie", "Record a movie from here").isEnabled()
    choose(window, "Console", "Movie", "Stop")
    wait(lambda: not movies.is_recording)
    choose(window, "Console", "Movie", "Play a movie")
    pick_file(window, next(folders.movies.iterdir()))
    wait(lambda: playback.is_paused and playback.game.movie.length)
    assert playback.game.movie.length > 3
    assert not playback.game.movie.divergence


def test_a_discs_folder_is_opened_from_the_menu(window, wait, tmp_path):
    choose(window, "File", "Open a disc's folder")
    pick_file(window, demo_folder(tmp_path))
    wait(lambda: window.windowTitle() == "takeme - Terzetto")
