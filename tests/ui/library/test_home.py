import html
import threading
import time

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QDesktopServices,
    QDragEnterEvent,
    QDropEvent,
    QPalette,
)
from PySide6.QtWidgets import QApplication, QDialog

from terzetto.ui.library.bars import ViewMode
from terzetto.ui.library.controller import LibraryController
from terzetto.ui.library.model import Category, Column
from tests.support.discs import write
from tests.support.library import write_game
from tests.support.menus import choose, find_item, pick_file
from tests.ui.library.listing import SLY, TITLES, titles

Key, Modifier, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton


@pytest.fixture
def press(qtbot):
    return lambda *key: qtbot.keyClick(QApplication.focusWidget(), *key)


def middle_of(page, row):
    return page.view.visualRect(page.model.index(row, 0)).center()


def test_a_folder_is_added_from_the_welcome_and_removed_by_the_menu(start_window, wait, games):
    window = start_window()
    window.home.welcome.folder_button.click()
    pick_file(window, games)
    wait(lambda: window.home.page and titles(window.home.page) == TITLES)
    assert window.home.page.isVisible()
    assert window.home.page.status.count.text() == "4 games"

    choose(window, "File", "Library folders", "Remove", str(games))
    wait(window.home.welcome.isVisible)


def test_a_dropped_folder_is_added(start_window, wait, games):
    window, files = start_window(), QMimeData()
    files.setUrls([QUrl.fromLocalFile(games)])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(9, 9), Qt.DropAction.CopyAction, files, LEFT, Modifier.NoModifier)
        QApplication.sendEvent(window, event)
    wait(lambda: window.home.page and titles(window.home.page) == TITLES)


def test_scanning_again_keeps_the_selected_game(window, page, games, wait, press):
    press(Key.Key_Right)
    write_game(games / "Aardvark.iso", 9)
    choose(window, "File", "Library folders", "Scan again")
    wait(lambda: titles(page)[0] == "Aardvark")
    assert page.view.currentIndex().data() == "Po'ed Café"


def test_a_game_that_was_left_is_marked_and_resumed_from_its_menu(window, page, cores, wait):
    assert not page.commands.resume.isEnabled()
    page.commands.play.trigger()
    wait(lambda: window.command_actions["close-disc"].isEnabled() and cores[0].pads_seen)
    cores[0].since_reset = 10**6
    window.command_actions["close-disc"].trigger()
    wait(page.commands.resume.isEnabled)
    assert "Can resume" in page.model.index(0, 0).data(Qt.ItemDataRole.AccessibleDescriptionRole)
    page.commands.resume.trigger()
    wait(lambda: cores[1:] and cores[1].since_reset >= 10**6)


def test_a_game_is_found_played_and_left_by_keyboard(window, page, wait, press):
    for letter in "cafe poed":
        press(letter)
    assert titles(page) == ["Po'ed Café"]
    press(Key.Key_Return)
    wait(lambda: window.windowTitle() == "Po'ed Café - Terzetto")
    assert not page.isVisible()

    choose(window, "File", "Close")
    wait(page.view.hasFocus)
    press(Key.Key_Escape)
    assert titles(page) == TITLES
    page.bar.categories.buttons[Category.RECENT].click()
    wait(lambda: titles(page) == ["Po'ed Café"])
    assert page.model.index(0, Column.LAST_PLAYED).data() in ("Today", "Yesterday")


@pytest.mark.parametrize("has_folder", [False, True])
def test_no_scan_outlasts_the_window(start_window, wait, store, games, monkeypatch, has_folder):
    read_reports, has_begun = LibraryController._read_reports, threading.Event()

    def read_late(*arguments):
        has_begun.set()
        time.sleep(0.5)
        read_reports(*arguments)

    monkeypatch.setattr(LibraryController, "_read_reports", read_late)
    if has_folder:
        store.add_folder(games)
    window = start_window()
    window.home.library.scan()
    wait(has_begun.is_set)
    window.quit()
    assert "scan" not in [thread.name for thread in threading.enumerate()]


def test_a_disc_on_the_command_line_is_recent_but_starts_no_scan(start_window, wait, store, games):
    store.add_folder(games)
    window = start_window(disc=games / f"{SLY}.iso")
    recent = find_item(window, "File", "Recent")
    wait(recent.isEnabled)
    assert window.home.page is None
    assert not window.home.library.is_scanning
    assert store.findings() == {}

    choose(window, "File", "Close")
    wait(lambda: window.home.page and titles(window.home.page) == TITLES)
    assert recent.menu().actions()[0].text() == f"&1  {SLY.replace('&', '&&')}"
    recent.menu().actions()[0].trigger()
    wait(lambda: window.windowTitle() == f"{SLY} - Terzetto")


def test_favourites_order_and_look_are_remembered(open_library, press, qtbot):
    window = open_library()
    page = window.home.page
    press(Key.Key_Right)
    press(Key.Key_D, Modifier.ControlModifier)
    page.bar.view_modes.buttons[ViewMode.LIST].click()
    qtbot.mouseClick(page.list.horizontalHeader().viewport(), LEFT, pos=QPoint(30, 5))
    window.quit()

    page = open_library().home.page
    assert page.list.isVisible()
    assert titles(page) == [SLY, "Po'ed Café", "Alpha", "Broken"]
    page.bar.categories.buttons[Category.FAVOURITES].click()
    assert titles(page) == ["Po'ed Café"]
    press(Key.Key_D, Modifier.ControlModifier)
    assert titles(page) == []
    assert "No favourites" in page.empty.text()


def test_sorting_by_play_time_puts_the_longest_first(page, store, games, wait):
    for seconds, game in zip((30, 4000), page.model.games[1:], strict=False):
        store.begin_play(games, game.key, 1.0, game.key)
        store.add_play_time(game.key, seconds)
    page.show_catalogue(store.catalogue())
    page.bar.order.activated.emit(Column.PLAY_TIME)
    assert titles(page) == [SLY, "Po'ed Café", "Alpha", "Broken"]
    times = [page.model.index(row, Column.PLAY_TIME).data() for row in range(3)]
    assert times == ["1 h 6 min", "30 s", ""]


def test_a_bad_file_shows_its_reason_and_names_are_not_markup(window, page, press, wait):
    assert html.escape(SLY) in page.model.index(2, 0).data(Qt.ItemDataRole.ToolTipRole)
    press(Key.Key_End)
    assert page.status.detail.text() == "Broken.iso is empty."
    press(Key.Key_Return)
    wait(lambda: window.warning_bar.warnings == ["Broken.iso is empty."])
    assert page.isVisible()


@pytest.mark.parametrize("look", ViewMode)
def test_the_banner_is_drawn_and_a_double_click_plays(window, page, wait, qtbot, look):
    page.bar.view_modes.buttons[look].click()
    viewport = page.view.viewport()

    def colour_of_cover():
        spot = middle_of(page, 0) if look is ViewMode.GRID else QPoint(44, middle_of(page, 0).y())
        return viewport.grab().toImage().pixelColor(spot).getRgb()

    wait(lambda: colour_of_cover() == (255, 0, 0, 255))
    qtbot.mouseClick(viewport, LEFT, pos=middle_of(page, 1))
    qtbot.mouseDClick(viewport, LEFT, pos=middle_of(page, 1))
    wait(lambda: window.windowTitle() == "Po'ed Café - Terzetto")


@pytest.mark.parametrize("command", ["settings", "saves"])
def test_the_context_menu_opens_a_games_dialogs(window, page, qtbot, wait, command):
    viewport, spot = page.view.viewport(), middle_of(page, 1)
    qtbot.mouseClick(viewport, Qt.MouseButton.RightButton, pos=spot)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, viewport.mapToGlobal(spot))
    QApplication.sendEvent(viewport, event)
    assert page.commands.isVisible()
    action = getattr(page.commands, command)
    with qtbot.waitSignal(getattr(page.commands, f"{command}_wanted")) as wanted:
        qtbot.mouseClick(page.commands, LEFT, pos=page.commands.actionGeometry(action).center())
    assert wanted.args[0].key == page.model.games[1].key
    wait(lambda: any(dialog.isVisible() for dialog in window.findChildren(QDialog)))


def test_show_in_folder_from_the_keyboard(page, games, qtbot, monkeypatch):
    shown = []
    monkeypatch.setattr(QDesktopServices, "openUrl", shown.append)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint())
    QApplication.sendEvent(page.view, event)
    qtbot.keyClick(page.commands, Key.Key_O)
    assert shown == [QUrl.fromLocalFile(games)]


def test_tab_reaches_every_control_and_each_has_a_name(page, press):
    visited = []
    for _ in range(7):
        press(Key.Key_Tab)
        focus = QApplication.focusWidget()
        visited.append(focus.accessibleName() or focus.text())
    assert visited == ["Tile size", "All", "Search", "Sort by", "Grid", "Folders", "Games"]
    press(Key.Key_Tab)
    press(Key.Key_Tab)
    press(Key.Key_Right)
    assert page.bar.query.category is Category.FAVOURITES


def test_tags_are_kept_out_of_the_title_and_can_be_searched(window, page, games, wait):
    write_game(games / "Keep, The (Europe) (Rev 1).iso", 9)
    choose(window, "File", "Library folders", "Scan again")
    wait(lambda: "The Keep" in titles(page))
    page.bar.search.setText("the keep europe")
    assert titles(page) == ["The Keep"]
    assert page.model.wording.tags(page.model.games[0]) == ("Europe", "Rev 1")


def test_tiles_have_a_size_for_the_window_and_one_for_full_screen(open_library, press, wait):
    def width(window):
        return window.home.page.grid.itemDelegate().picture_size.width()

    window = open_library()
    usual = width(window)
    press(Key.Key_Minus, Modifier.ControlModifier)
    small = width(window)
    window.session.commands.run("full-screen")
    assert small < usual < width(window)
    window.session.commands.run("full-screen")
    window.quit()
    assert width(open_library()) == small


def test_tiles_become_square_once_a_folder_of_covers_is_chosen(window, page, tmp_path, wait):
    (tmp_path / "art").mkdir()
    Image.new("RGB", (50, 100), "blue").save(tmp_path / "art" / "Alpha (USA).png")
    assert page.model.picture_aspect > 1
    choose(window, "File", "Library folders", "Choose the folder of covers")
    pick_file(window, tmp_path / "art")
    viewport = page.view.viewport()
    wait(lambda: viewport.grab().toImage().pixelColor(middle_of(page, 0)).blue() > 250)
    assert page.model.picture_aspect == 1


def test_a_damaged_library_is_reported_and_the_welcome_shown(start_window, folders, wait):
    write(folders.library_file, b"nonsense" * 99)
    window = start_window()
    wait(window.home.welcome.isVisible)
    assert "set aside" in window.warning_bar.warnings[0]


def test_the_page_follows_a_change_of_theme(page, qapp):
    before = qapp.palette()
    page.bar.view_modes.buttons[ViewMode.LIST].click()
    page.grab()
    qapp.setPalette(QPalette(QColor("#202020")))
    try:
        qapp.processEvents()
        heading = page.list.horizontalHeader().grab().toImage().pixelColor(2, 2)
        pill = page.bar.categories.buttons[Category.RECENT].grab().toImage()
    finally:
        qapp.setPalette(before)
    assert heading.lightness() < 64
    assert (
        max(pill.pixelColor(x, pill.height() // 2).lightness() for x in range(pill.width())) > 128
    )


def test_tab_and_an_arrow_change_a_remembered_look(open_library, store, press):
    store.choose("look", "list")
    page = open_library().home.page
    for _ in range(4):
        press(Key.Key_Tab)
    assert page.bar.view_modes.buttons[ViewMode.LIST].hasFocus()
    press(Key.Key_Left)
    assert page.grid.isVisible()
