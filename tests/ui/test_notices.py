import os
import signal

from PySide6.QtGui import QGuiApplication, QTextDocument
from PySide6.QtWidgets import QLabel, QPushButton

from terzetto.emulation.notices import Action, Notice
from terzetto.errors import TerzettoError
from tests.support.cores import gambatte, write_rom
from tests.support.menus import choose, find_item
from tests.support.session import do_in_next_field


def shown(window, kind):
    return [each for each in window.notice_list.findChildren(kind) if each.isVisible()]


def test_leaving_a_game_offers_to_resume_it_without_a_question(playing, cores, wait, tmp_path):
    thread = playing.session.playback.game.thread
    wait(lambda: not thread.is_booting)
    choose(playing, "Console", "Pause")
    assert not find_item(playing, "States", "Resume").isEnabled()
    with thread.paused():
        cores[0].since_reset = 10**6
    playing.session.playback.open(tmp_path / "game.iso")
    wait(playing.notice_list.isVisible)
    assert QGuiApplication.modalWindow() is None
    playing.notice_list.findChild(QPushButton).click()
    QGuiApplication.processEvents()
    assert not playing.notice_list.isVisible()
    wait(lambda: cores[1].since_reset >= 10**6)


def test_a_scratch_met_in_play_pauses_the_game_and_is_shown(playing, cores, wait):
    def fail():
        raise TerzettoError("game.iso is damaged.")

    do_in_next_field(cores[0], fail)
    wait(lambda: [label.text() for label in shown(playing, QLabel)] == ["game.iso is damaged."])
    assert playing.command_actions["pause"].isChecked()


def test_a_cores_crash_offers_to_start_again(start_window, wait, tmp_path):
    core = {("cores", "library"): str(gambatte())}
    window = start_window(core, disc=write_rom(tmp_path / "tone.gb"))
    wait(lambda: window.session.playback.game)
    game = window.session.playback.game
    os.kill(first := game.hosted.pid, signal.SIGKILL)
    wait(lambda: shown(window, QPushButton))
    texts = [label.text().lower() for label in shown(window, QLabel)]
    assert texts == ["the core gambatte crashed (killed)."]

    shown(window, QPushButton)[0].click()
    wait(lambda: game.hosted.pid != first and not game.thread.is_broken)
    assert not window.notice_list.isVisible()


def test_warnings_in_a_small_window_leave_room_for_the_picture(playing, wait):
    for number in range(3):
        playing.warning_bar.add(f"Warning {number} goes on" + " and on" * 30)
    playing.resize(200, 150)
    wait(lambda: playing.width() < 400 and playing.warning_bar.width() == playing.width())
    QGuiApplication.processEvents()

    assert playing.view.visibleRegion().boundingRect().height() >= 120
    assert playing.view.input_window.height() >= 120


def test_a_warning_is_shown_whole_at_any_width_that_has_room(playing, wait):
    playing.warning_bar.add("It goes on" + " and on" * 30)
    label = playing.warning_bar.findChild(QLabel)
    for width in (400, 790, 500):
        playing.resize(width, 500)
        wait(lambda width=width: playing.warning_bar.width() == width)
        wait(lambda: label.height() == label.heightForWidth(label.width()))


def test_the_newest_warning_comes_first_and_a_tooltip_has_them_all_as_plain_text(playing):
    playing.warning_bar.add("Old.")
    playing.warning_bar.add("<b>New.")
    label, tooltip = playing.warning_bar.findChild(QLabel), QTextDocument()
    tooltip.setHtml(label.toolTip())
    assert label.text() == tooltip.toPlainText() == "<b>New.\nOld."


def test_a_notices_buttons_leave_room_for_its_text(playing, wait):
    answers = Action("Record a movie from here"), Action("Reset with my own saves")
    playing.session.playback.notices.show(Notice("movie", "The movie has ended.", answers))
    wait(playing.notice_list.isVisible)
    playing.resize(200, 300)
    wait(lambda: playing.width() == playing.minimumWidth() == playing.notice_list.width())
    QGuiApplication.processEvents()

    (label,) = shown(playing, QLabel)
    assert label.width() >= label.fontMetrics().horizontalAdvance("movie has")
