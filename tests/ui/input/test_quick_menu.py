"""The quick menu in the main window, driven by a virtual pad."""

from functools import partial

import pytest
from PySide6.QtCore import Qt

from terzetto.core import Button
from terzetto.emulation.notices import Action, Notice
from terzetto.session.screen_saver import ScreenSaver
from tests.support.fakes import write_disc
from tests.support.pads import VirtualPad


class Player:
    def __init__(self, window, pad, wait):
        self.window, self.pad, self._wait = window, pad, wait

    @property
    def view(self):
        return self.window.input.input_controller.view

    def press(self, button):
        def seen():
            return self.view and (
                self.view.selected,
                [item.detail for item in self.view.page.items],
            )

        before = seen()
        self.pad.tap(button)
        self._wait(lambda: seen() != before)

    def open(self):
        self.pad.hold("Pad Back", "Pad Start")
        self._wait(lambda: self.view)
        self.pad.release("Pad Back", "Pad Start")

    def go_to(self, title):
        self._wait(lambda: title in [item.title for item in self.view.page.items])
        while self.view.page.items[self.view.selected].title != title:
            self.press("Pad Down" if self.view.page.columns == 1 else "Pad Right")

    def choose(self, *titles):
        if self.view is None:
            self.open()
        for title in titles:
            self.go_to(title)
            self.pad.tap("Pad South")


@pytest.fixture
def player(playing, pad, wait):
    return Player(playing, pad, wait)


def test_it_pauses_the_game_and_keeps_its_buttons_from_it(player, playing, cores, wait):
    player.press("Pad Guide")
    assert playing.playback.emulator.run_state.paused
    player.press("Pad Up")
    assert player.view.page.items[player.view.selected].title == "Quit"
    player.press("Pad East")
    fields = len(cores[0].pads_seen)
    wait(lambda: len(cores[0].pads_seen) > fields + 2)
    assert set(cores[0].pads_seen) == {Button.NONE}


def test_a_game_that_was_paused_stays_paused_when_the_menu_is_left(playing, qtbot, wait):
    playing.menus.pause.trigger()
    qtbot.keyClick(playing, Qt.Key.Key_F2)
    wait(lambda: playing.input.input_controller.view)
    qtbot.keyClick(playing, Qt.Key.Key_Escape)
    wait(lambda: not playing.input.input_controller.view)
    assert playing.playback.emulator.run_state.paused


def test_a_state_is_saved_shown_with_its_picture_and_loaded(player, playing, cores, wait):
    player.choose("Save state", "Slot 3")
    wait(lambda: playing.playback.emulator.game.states.can_undo_save)
    player.choose("Load state")
    wait(lambda: player.view.page.title == "Load state")
    offered = [item for item in player.view.page.items if item.is_enabled]
    assert offered == [player.view.page.items[player.view.selected]]
    assert (offered[0].title, offered[0].picture.shape) == ("Slot 3", (120, 160, 3))
    assert player.view.page.items[0].title == "Where you left off"
    player.choose("Slot 3")
    wait(lambda: playing.playback.emulator.game.states.can_undo_load)


def test_a_notice_is_answered_from_it(player, playing, wait):
    answers, notices = [], playing.playback.emulator.notices
    actions = tuple(Action(title, partial(answers.append, title)) for title in ("Tea", "Coffee"))
    notices.show(Notice("drink", "What will you have?", actions))
    player.choose("Coffee")
    wait(lambda: answers == ["Coffee"])
    assert (notices.current, playing.notice_list.isVisible()) == ((), False)


def test_it_changes_the_filter_and_takes_a_screenshot(player, playing, folders, wait):
    player.open()
    player.go_to("Filter")
    player.press("Pad Left")
    assert playing.preferences.current.video.filter == "nearest"
    player.choose("Screenshot")
    wait(lambda: list(folders.screenshots.glob("game*.png")))


def test_it_swaps_the_discs_of_a_set(start_window, tmp_path, wait):
    first, second = (write_disc(tmp_path / f"Epic (Disc {n}).iso", n) for n in (1, 2))
    window = start_window(disc=first)
    wait(window.menus.pause.isEnabled)
    Player(window, VirtualPad(window.playback.router), wait).choose("Change disc", "Disc 2")
    wait(lambda: window.playback.emulator.game.discs.current == second)


def test_it_starts_and_stops_a_recording(player, playing, cores, folders, wait):
    playing.preferences.change("capture", size="160x120")
    player.choose("Record")
    wait(lambda: list(folders.recordings.glob("*")) and not player.view)
    player.choose("Stop recording")
    wait(lambda: not playing.input.is_recording)


def test_it_quits(player, playing, qtbot):
    player.open()
    player.go_to("Quit")
    with qtbot.waitSignal(playing.closed, timeout=60_000):
        player.pad.tap("Pad South")


def test_the_cursor_hides_in_play_and_comes_back_in_a_pause(playing, wait):
    window = playing.view.input_window
    wait(lambda: window.cursor().shape() == Qt.CursorShape.BlankCursor)
    playing.menus.pause.trigger()
    wait(lambda: window.cursor().shape() == Qt.CursorShape.ArrowCursor)


def test_the_screen_saver_is_held_off_only_in_play(playing, wait, monkeypatch):
    asked = []
    monkeypatch.setattr(ScreenSaver, "hold_off", lambda _, wanted: asked.append(wanted))
    wait(lambda: asked[-1:] == [True])
    playing.menus.pause.trigger()
    wait(lambda: asked[-1:] == [False])
