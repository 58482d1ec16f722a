"""The quick menu of a session with no window, driven by a virtual pad."""

from functools import partial

import pytest

from terzetto.core import Button
from terzetto.emulation.notices import Action, Notice
from terzetto.session.frontend import Change
from tests.support.fakes import write_disc
from tests.support.pads import VirtualPad


class Player:
    def __init__(self, app):
        self._input, self._wait = app.session.input, app.wait
        self.pad = VirtualPad(self._input.router)

    @property
    def view(self):
        return self._input.view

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
def player(app):
    return Player(app)


def test_it_pauses_the_game_and_keeps_its_buttons_from_it(player, app, cores):
    player.press("Pad Guide")
    assert app.session.playback.run_state.paused
    player.press("Pad Up")
    assert player.view.page.items[player.view.selected].title == "Quit"
    player.press("Pad East")
    fields = len(cores[0].pads_seen)
    app.wait(lambda: len(cores[0].pads_seen) > fields + 2)
    assert set(cores[0].pads_seen) == {Button.NONE}


def test_a_state_is_saved_shown_with_its_picture_and_loaded(player, app, cores):
    player.choose("Save state", "Slot 3")
    app.wait(lambda: app.session.playback.game.states.can_undo_save)
    player.choose("Load state")
    app.wait(lambda: player.view.page.title == "Load state")
    offered = [item for item in player.view.page.items if item.is_enabled]
    assert offered == [player.view.page.items[player.view.selected]]
    assert (offered[0].title, offered[0].picture.shape) == ("Slot 3", (120, 160, 3))
    assert player.view.page.items[0].title == "Where you left off"
    player.choose("Slot 3")
    app.wait(lambda: app.session.playback.game.states.can_undo_load)


def test_a_notice_is_answered_from_it(player, app):
    answers, notices = [], app.session.playback.notices
    actions = tuple(Action(title, partial(answers.append, title)) for title in ("Tea", "Coffee"))
    notices.show(Notice("drink", "What will you have?", actions))
    player.open()
    assert player.view.page.items[player.view.selected].note == "What will you have?"
    player.choose("Coffee")
    app.wait(lambda: answers == ["Coffee"])
    assert (notices.current, app.changes.count(Change.NOTICES)) == ((), 2)


def test_it_changes_the_filter_and_takes_a_screenshot(player, app, folders):
    player.open()
    player.go_to("Filter")
    player.press("Pad Left")
    assert app.session.settings.current.video.filter == "nearest"
    player.choose("Screenshot")
    app.wait(lambda: list(folders.screenshots.glob("game*.png")))


def test_it_starts_and_stops_a_recording(player, app, cores, folders):
    app.session.settings.change("capture", size="160x120")
    player.choose("Record")
    app.wait(lambda: list(folders.recordings.glob("*")) and not player.view)
    player.open()
    player.go_to("Record")
    assert player.view.page.items[player.view.selected].detail == "On"
    player.choose("Record")
    app.wait(lambda: not app.session.capture.wanted)


def test_it_swaps_the_discs_of_a_set(start_session, tmp_path):
    first, second = (write_disc(tmp_path / f"Epic (Disc {n}).iso", n) for n in (1, 2))
    app = start_session(disc=first)
    game = app.wait(lambda: app.session.playback.game)
    Player(app).choose("Change disc", "Disc 2")
    app.wait(lambda: game.discs.current == second)


def test_it_quits(player, app):
    player.choose("Quit")
    app.wait(lambda: app.session.is_closed)
    assert app.session.failure is None
