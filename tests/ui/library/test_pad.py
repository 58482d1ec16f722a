import threading

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget
from shiboken6 import isValid

from terzetto.capture.activity import Activity
from terzetto.controls.settings import Control
from terzetto.schema import Page
from terzetto.ui import signals
from terzetto.ui.library.model import Category
from terzetto.ui.pad import folders as folder_overlay
from terzetto.ui.pad.focus import DIRECTIONS, controls_in, give_focus, neighbour
from terzetto.ui.pad.hints import PadHints
from terzetto.ui.pad.overlay import Overlay
from tests.ui.library.listing import SLY, TITLES, titles


class Pad:
    def __init__(self, window):
        self._router, self._driver = window.session.input.router, window.home.pad
        self._router.connect_pad(0, "Test pad")

    def hold(self, name, polls=1):
        for strength, count in ((1, polls), (0, 1)):
            self._router.move_pad(0, name, strength)
            for _ in range(count):
                self._driver.poll()
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def tap(self, *buttons):
        for button in buttons:
            self.hold(f"Pad {button}")

    def choose(self, *texts):
        """Go down the open menu to each row in turn, and choose it."""
        for text in texts:
            row = rows().index(text)
            self.tap(*["Down"] * ((row - overlay().list.currentRow()) % len(rows())), "South")


def overlay():
    return Overlay.holding(QApplication.focusWidget())


def rows():
    return [row.text for row in overlay().rows]


@pytest.fixture
def pad(window):
    window.session.commands.run("full-screen")
    return Pad(window)


@pytest.mark.parametrize("button", ["South", "West", "Start"])
def test_it_browses_marks_and_plays(window, page, pad, wait, button):
    pad.tap("Right", "Back", "R1")
    assert titles(page) == ["Po'ed Café"]
    pad.tap(button)
    wait(lambda: window.windowTitle() == "Po'ed Café - Terzetto")


def test_a_push_of_the_stick_moves_by_one_game(page, pad):
    pad.hold("Left Stick Right")
    assert page.view.currentIndex().row() == 1


def test_a_held_direction_stops_at_the_end_of_the_games(page, pad):
    pad.tap("East")
    pad.choose("View", "List")
    pad.hold("Pad Down", polls=100)
    assert page.view.hasFocus()
    assert page.view.currentIndex().row() == len(TITLES) - 1


def test_it_searches_on_the_screens_keyboard(page, pad):
    pad.tap("East")
    pad.choose("Search")
    pad.tap("Down", "Right", "Right", "South", "South", "West", "Left", "South")
    assert page.bar.search.text() == "po"
    pad.tap("Start")
    assert titles(page) == ["Po'ed Café"]
    assert page.view.hasFocus()
    pad.tap("East")
    assert titles(page) == TITLES
    assert overlay() is None


def test_it_sorts_from_the_menu_and_from_the_bar(page, pad):
    pad.tap("East")
    pad.choose("Sort by", "Title")
    assert titles(page)[0] == SLY
    pad.tap("Up")
    assert page.bar.isAncestorOf(QApplication.focusWidget())
    give_focus(page.bar.search)  # which control is nearest depends on the font
    pad.tap("Right", "South")
    pad.choose("Sort: Title")
    assert titles(page) == TITLES
    pad.tap("Left", "Left", "South", "Down")
    assert page.bar.query.category is Category.RECENT
    assert page.view.hasFocus()


def test_back_leaves_a_submenu_and_then_the_menu_but_not_full_screen(window, page, pad, qtbot):
    pad.tap("East")
    pad.choose("Tile size")
    pad.tap("East")
    assert rows()[overlay().list.currentRow()] == "Tile size"
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Escape)
    assert page.view.hasFocus()
    assert window.isFullScreen()


def test_closing_its_menus_leaves_the_windows_own_intact(window, page, pad):
    """PySide drops its hold on a menu or action along with any other menu that has listed it."""
    kept = [window, *window.findChildren(QWidget), *window.findChildren(QAction)]
    for submenu in ("Library folders", "Sort by"):
        pad.tap("East")
        pad.choose(submenu)
        pad.tap("East", "East")
    pad.tap("Up", "South", "East", "Up", "Right", "South", "East")
    assert [type(each) for each in kept if not isValid(each)] == []


def test_it_quits(window, pad):
    pad.tap("East", "Up", "South")
    assert window.session.is_closed


def test_it_adds_the_first_folder_and_removes_it(start_window, wait, games, monkeypatch):
    monkeypatch.setattr(folder_overlay, "_drives", lambda: [games.parent])
    window = start_window()
    window.activateWindow()
    wait(window.home.welcome.open_button.hasFocus)
    pad = Pad(window)
    pad.tap("Right", "South")
    for row in (str(games.parent), "games", "Choose this folder"):
        wait(lambda row=row: row in rows())
        pad.choose(row)
    wait(lambda: window.home.page and titles(window.home.page) == TITLES)
    assert window.home.page.view.hasFocus()
    pad.tap("East")
    pad.choose("Library folders", "Remove from the library", str(games))
    wait(window.home.welcome.isVisible)


def test_a_folder_that_is_read_late_is_shown_only_by_the_gui_thread(window, pad, wait, monkeypatch):
    checked_on, is_reading, may_answer = [], threading.Event(), threading.Event()

    def slow_drives():
        is_reading.set()
        may_answer.wait(10)
        return []

    monkeypatch.setattr(folder_overlay, "_drives", slow_drives)
    monkeypatch.setattr(
        signals, "isValid", lambda each: checked_on.append(threading.get_ident()) or isValid(each)
    )
    pad.tap("East")
    pad.choose("Library folders", "Add a folder…")
    wait(is_reading.is_set)
    pad.tap("East")
    may_answer.set()
    wait(lambda: checked_on)
    assert (checked_on, overlay()) == ([threading.get_ident()], None)


def test_a_listing_that_arrives_as_its_menu_closes_leaves_the_focus_alone(window, page, pad, wait):
    pad.tap("East")
    pad.choose("Library folders", "Add a folder…")
    wait(rows)
    menu = overlay()
    menu.rows[0].run()
    menu._worker.submit(lambda: None).result()
    menu.dismiss()
    wait(lambda: not isValid(menu))
    assert page.view.hasFocus()


def test_it_works_a_dialog_that_it_opened(window, page, pad, wait):
    pad.tap("East")
    pad.choose("Settings")
    wait(lambda: QApplication.activeWindow() not in (None, window))
    dialog = QApplication.activeWindow()
    give_focus(next(row.editor for row in dialog.view.rows if ("general", "theme") in row.keys))
    pad.tap("South")
    pad.choose("Dark")
    assert window.session.settings.current.general.theme == "dark"
    pad.tap("East")
    assert not dialog.isVisible()


def test_it_opens_a_disc_from_the_welcome(start_window, wait, games, monkeypatch):
    monkeypatch.setattr(folder_overlay, "_drives", lambda: [games])
    window = start_window()
    window.activateWindow()
    wait(window.home.welcome.open_button.hasFocus)
    pad = Pad(window)
    pad.tap("South")
    for row in (str(games), "Po'ed Café.iso"):
        wait(lambda row=row: row in rows())
        pad.choose(row)
    wait(lambda: window.windowTitle() == "Po'ed Café - Terzetto")


def test_its_dialog_has_the_large_text_of_full_screen_until_it_closes(window, page, pad, wait):
    dialog = window.dialogs.open_settings()
    dialog.reject()
    window.activateWindow()
    wait(page.view.hasFocus)

    def sizes():
        return dialog.page_list.font().pointSizeF(), dialog.page_list.width(), dialog.width()

    usual = sizes()
    pad.tap("East")
    pad.choose("Settings")
    wait(dialog.isActiveWindow)
    assert sizes()[0] == window.warning_bar.font().pointSizeF()
    assert all(large > small for large, small in zip(sizes(), usual, strict=True))
    pad.tap("East")
    window.dialogs.open_settings()
    assert sizes() == usual


def test_it_enters_a_page_of_settings_at_the_top(window):
    dialog = window.dialogs.open_settings(page=Page.VIDEO)
    QApplication.processEvents()
    assert neighbour(dialog.page_list, Qt.Key.Key_Right, dialog) is dialog.view.rows[0].editor


def test_the_hints_name_a_joysticks_own_buttons(window):
    router = window.session.input.router
    hints = PadHints(router, {"Choose": [Control.B]})
    assert [word for word, *_ in hints._parts()] == ["South", "Choose"]
    router.connect_joystick(0, "Arcade stick", ())
    assert [word for word, *_ in hints._parts()] == ["Button 2", "Choose"]


def test_it_dismisses_a_warning(window, page, pad):
    window.show_warning("Something.")
    pad.tap("East")
    pad.choose("Dismiss the warnings")
    assert not window.warning_bar.isVisible()


def test_a_recording_that_outlasts_its_game_is_marked_and_can_be_stopped(window, page, pad, wait):
    session = window.session
    session.settings.change("capture", size="64x48", hardware_encoder=False)
    pad.tap("South")
    wait(lambda: session.playback.game)
    session.commands.run("record")
    wait(lambda: session.capture.marks()[0].text.startswith("REC"))
    assert not window.mark_bar.isVisible()
    session.commands.run("close-disc")
    wait(lambda: window.mark_bar.isVisible() and page.view.hasFocus())
    assert "REC 0:0" in window.mark_bar.text()
    pad.tap("East")
    pad.choose("Record")
    assert Activity.RECORDING not in session.capture.wanted
    wait(window.mark_bar.isHidden)


def test_it_leaves_alone_a_dialog_that_the_mouse_opened(window, pad, wait):
    dialog = window.dialogs.open_settings()
    wait(dialog.isActiveWindow)
    pad.tap("East")
    assert dialog.isVisible()


def test_the_d_pad_leads_to_every_control_of_the_settings(window):
    dialog = window.dialogs.open_settings()
    for row in range(dialog.page_list.count()):
        dialog.page_list.setCurrentRow(row)
        QApplication.processEvents()
        reached, waiting = set(), [dialog.page_list]
        while waiting:
            if (control := waiting.pop()) and control not in reached:
                reached.add(control)
                give_focus(control)
                waiting += [neighbour(control, key, dialog) for key in DIRECTIONS]
        missed = set(controls_in(dialog)) - reached
        assert not [each.accessibleName() or each.text() for each in missed], dialog.page


def test_it_answers_the_question_about_a_lost_save_during_a_game(playing, wait):
    def answer():
        wait(lambda: isinstance(QApplication.activeWindow(), QMessageBox))
        question, pad = QApplication.activeWindow(), Pad(playing)
        (leave,) = [button for button in question.buttons() if "Leave" in button.text()]
        pad.tap("Left" if leave.x() < question.defaultButton().x() else "Right", "South")
        if question.isVisible():
            question.reject()

    QTimer.singleShot(0, answer)
    assert playing.confirm_losing_save("The disk is full.")
