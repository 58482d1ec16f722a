import os
import shutil
import signal

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit
from terzetto.ui.cores.panels import CoreChoice, CoreOptions

from terzetto.schema import Page
from terzetto.settings.file import read_stack
from terzetto.settings.stack import GameId
from tests.support.cores import brightness, gambatte, write_rom
from tests.support.menus import choose, find_item

LIBRARY = ("cores", "library")
COLOURS = "gambatte_gb_colorization"


@pytest.fixture
def hosting(start_window, wait, tmp_path):
    window = start_window({LIBRARY: str(gambatte())}, disc=write_rom(tmp_path / "tone.gb"))
    wait(window.menus.pause.isEnabled)
    return window


def browse_to(window, path):
    choose(window, "Console", "Core", "Browse")
    dialog = window.findChild(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(path))
    dialog.accept()


def stored(window, folders):
    window.quit_unasked()
    return read_stack(folders.settings_file)[0]


def test_with_no_game_the_menu_offers_the_cores_found_as_the_default(start_window, wait, folders):
    window = start_window()
    assert find_item(window, "Console", "Core", "Terzetto").isChecked()
    wait(lambda: find_item(window, "Console", "Core", "Gambatte"))
    choose(window, "Console", "Core", "Gambatte")
    wait(lambda: find_item(window, "Console", "Core", "Gambatte").isChecked())

    assert stored(window, folders).common[LIBRARY] == str(gambatte())


def test_a_game_restarts_on_the_core_browsed_to_and_keeps_it(
    hosting, start_window, wait, folders, tmp_path
):
    other, emulator = (
        shutil.copy(gambatte(), tmp_path / "other_libretro.so"),
        hosting.playback.emulator,
    )
    key = emulator.game.id.key
    browse_to(hosting, other)
    wait(lambda: (game := emulator.game) and game.hosted.library == other)
    assert find_item(hosting, "Console", "Core", "Other").isChecked()
    assert stored(hosting, folders).games == {key: {LIBRARY: str(other)}}

    later = start_window(disc=tmp_path / "tone.gb")
    wait(later.menus.pause.isEnabled)
    assert later.playback.emulator.game.hosted.library == other


@pytest.mark.parametrize("reason", ["does not play game.iso", "cannot be loaded as a core"])
def test_a_core_that_does_not_suit_leaves_the_game_running(playing, wait, tmp_path, reason):
    game, junk = playing.playback.emulator.game, tmp_path / "junk.so"
    junk.write_text("junk")
    browse_to(playing, gambatte() if "play" in reason else junk)
    wait(lambda: playing.notice_bar.notices)

    assert reason in playing.notice_bar.notices[0]
    assert playing.playback.emulator.game is game
    assert playing.preferences.current.cores.path is None


def test_only_3do_cores_are_offered_for_a_3do_disc(playing):
    for number, name in enumerate(["opera_libretro.so", "gambatte_libretro.so"]):
        playing.preferences.store({LIBRARY: f"/cores/{name}"}, GameId(str(number) * 32, "Other"))

    assert find_item(playing, "Console", "Core", "Opera")
    assert not find_item(playing, "Console", "Core", "Gambatte")


def test_a_crash_offers_to_start_again(hosting, wait):
    game, bar = hosting.playback.emulator.game, hosting.notice_bar
    os.kill(first := game.hosted.pid, signal.SIGKILL)
    wait(lambda: bar.offer_buttons)
    assert [notice.lower() for notice in bar.notices] == ["the core gambatte crashed (killed)."]

    bar.offer_buttons[0].click()
    wait(lambda: game.hosted.pid != first and not game.thread.is_broken)
    assert not bar.notices


def test_the_player_is_told_that_a_core_cannot_rewind(hosting, monkeypatch):
    told, playback = [], hosting.playback
    monkeypatch.setattr(hosting.view, "show_message", told.append)
    playback.emulator.game.thread.runner.has_states = False
    playback.remote.hold_rewind(True)

    assert "this core cannot save states quickly" in told[-1]
    assert not playback.emulator.run_state.rewinding


def test_an_option_reaches_the_running_core_and_the_file(hosting, wait, folders):
    runner = hosting.playback.emulator.game.thread.runner
    wait(lambda: runner.latest and brightness(runner.latest) > 200)

    inverted = {COLOURS: "internal", "gambatte_gb_internal_palette": "GBC - Inverted"}
    editors = hosting.menus.settings.open(page=Page.CORES).findChild(CoreOptions).editors
    for key, value in inverted.items():
        editors[key].activated.emit(editors[key].findText(value, Qt.MatchFlag.MatchFixedString))
    wait(lambda: brightness(runner.latest) < 16)

    assert stored(hosting, folders).common["cores", "options"] == inverted


def test_the_page_asks_a_core_that_is_not_running_for_its_options(start_window, wait):
    dialog = start_window().menus.settings.open(page=Page.CORES)
    choice, options = dialog.findChild(CoreChoice).choice, dialog.findChild(CoreOptions)
    wait(lambda: choice.findText("Gambatte") > 0)
    choice.activated.emit(choice.findText("Gambatte"))
    wait(lambda: COLOURS in options.editors)

    choice.activated.emit(0)
    assert not options.editors
