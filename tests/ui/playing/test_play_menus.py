import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPushButton

from terzetto.ui.playing.debug_log import DebugLogDialog
from terzetto.ui.playing.states_dialog import StatesDialog
from tests.support.fakes import LIT_COLOUR, write_disc
from tests.support.menus import choose, find_item


@pytest.fixture
def paused(playing, wait):
    """The window with its game paused; `told` lists what it shows over the picture."""
    wait(lambda: not playing.playback.emulator.game.thread.is_booting)
    choose(playing, "Console", "Pause")
    with playing.playback.emulator.game.thread.paused():
        playing.told = []
    playing.view.show_message = playing.told.append
    return playing


def pick_file(window, path):
    dialog = window.findChild(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(path))
    dialog.accept()


def test_a_state_is_saved_loaded_and_undone_from_the_menu(paused, cores, wait):
    core = cores[0]
    assert not find_item(paused, "States", "Undo the last load").isEnabled()
    choose(paused, "States", "Previous slot")
    wait(lambda: "Slot 10: empty" in paused.told)
    core.since_reset = 100
    choose(paused, "States", "Save state")
    wait(lambda: "Saved to slot 10" in paused.told)
    core.since_reset = 200
    choose(paused, "States", "Load state")
    wait(find_item(paused, "States", "Undo the last load").isEnabled)
    assert core.since_reset == 100
    choose(paused, "States", "Undo the last load")
    wait(lambda: "Back to before the load" in paused.told)
    assert core.since_reset == 200


def test_an_empty_slot_is_named(paused, wait):
    choose(paused, "States", "Load state")
    wait(lambda: paused.notice_bar.notices == ["Slot 1 is empty."])


def test_the_slots_dialog_works_from_the_keyboard_and_pauses_the_game(playing, cores, wait, qtbot):
    wait(lambda: not playing.playback.emulator.game.thread.is_booting)
    choose(playing, "States", "All slots")
    dialog = playing.findChild(StatesDialog)
    assert playing.playback.emulator.run_state.paused
    qtbot.keyClick(dialog.tiles, Qt.Key.Key_Right)
    assert not dialog.load.isEnabled()
    dialog.save.click()
    wait(dialog.load.isEnabled)
    picture = dialog.tiles.item(1).icon().pixmap(160).toImage()
    assert picture.pixelColor(80, 60).getRgb()[:3] == LIT_COLOUR

    cores[0].since_reset = 10**6
    qtbot.keyClick(dialog.tiles, Qt.Key.Key_Return)
    wait(lambda: cores[0].since_reset < 10**6)
    assert (playing.playback.remote.slot, playing.playback.emulator.run_state.paused) == (2, False)


def test_leaving_a_game_offers_to_resume_it_without_a_question(paused, cores, wait, tmp_path):
    assert not find_item(paused, "States", "Resume").isEnabled()
    cores[0].since_reset = 10**6
    paused.open_disc(tmp_path / "game.iso")
    wait(paused.notice_list.isVisible)
    assert QGuiApplication.modalWindow() is None
    paused.notice_list.findChild(QPushButton).click()
    wait(lambda: cores[1].since_reset >= 10**6)
    assert not paused.notice_list.isVisible()


def test_discs_are_changed_from_the_set_or_from_any_file(start_window, cores, wait, tmp_path):
    discs = [write_disc(tmp_path / f"Cat & Dog (Disc {n}).iso", n) for n in (1, 2)]
    window = start_window(disc=discs[0])
    wait(find_item(window, "Console", "Change disc", "Next disc").isEnabled)

    def ticked():
        return [each.iconText() for each in window.play_menus.discs.actions() if each.isChecked()]

    choose(window, "Console", "Change disc", "Cat & Dog (Disc 2)")
    wait(lambda: cores[0].disc.path == discs[1])
    choose(window, "Console", "Change disc", "Another disc")
    pick_file(window, write_disc(tmp_path / "bonus.iso", 3, is_data_disc=True))
    wait(lambda: ticked() == ["bonus"])
    choose(window, "Console", "Change disc", "Next disc")
    wait(lambda: ticked() == ["Cat & Dog (Disc 1)"])
    assert len(cores) == 1


def test_discs_are_joined_and_separated_from_the_menu(playing, wait, tmp_path):
    def joined():
        game = playing.playback.emulator.game
        return game and len(game.discs.joined)

    choose(playing, "Console", "Change disc", "Another disc")
    pick_file(playing, write_disc(tmp_path / "bonus.iso", 3))
    wait(lambda: playing.windowTitle() == "bonus - Terzetto" and playing.notice_list.isVisible())
    playing.notice_list.findChild(QPushButton).click()
    wait(find_item(playing, "Console", "Change disc", "Separate").isEnabled)
    assert joined() == 2
    choose(playing, "Console", "Change disc", "Separate", "game")
    wait(lambda: joined() == 1)


def test_frame_step_pauses_and_then_goes_field_by_field(playing, cores, wait):
    run_state = playing.playback.emulator.run_state
    choose(playing, "Console", "Speed", "Frame step")
    wait(lambda: not run_state.is_moving)
    with playing.playback.emulator.game.thread.paused():
        fields = cores[0].since_reset
    choose(playing, "Console", "Speed", "Frame step")
    wait(lambda: cores[0].since_reset == fields + 1)
    assert "paused" in playing.windowTitle()


def test_speed_and_sound_choices_reach_the_emulator_at_once(paused):
    emulator = paused.playback.emulator
    for path in (["Slow"], ["Fast"], ["Run-ahead", "2"], ["Allow"]):
        choose(paused, "Console", "Speed", *path)
    assert emulator.run_state.slow_motion and emulator.run_state.fast_forward
    assert (emulator.run_state.settings.run_ahead, emulator.run_state.settings.rewind) == (2, False)
    choose(paused, "Console", "Sound", "Mute")
    assert (emulator.sound.gain, paused.told[-1]) == (0, "Muted")
    choose(paused, "Console", "Sound", "Volume down")
    assert (emulator.sound.gain, paused.told[-1]) == (pytest.approx(0.81), "Volume 90 %")


def log_buttons(window):
    return [each for each in window.findChildren(QPushButton) if "debug log" in each.text()]


def test_a_crash_is_reported_with_a_log_to_read_copy_and_save(playing, cores, wait, tmp_path):
    cores[0].debug_log, cores[0].trouble = "<b>Panic</b>\n", "The disc's system has crashed."
    notices = playing.playback.emulator.notices
    wait(lambda: notices.current)
    wait(lambda: log_buttons(playing))
    log_buttons(playing)[0].click()
    assert notices.current[0].text.startswith(cores[0].trouble)
    wait(lambda: playing.findChild(DebugLogDialog))

    dialog = playing.findChild(DebugLogDialog)
    dialog.copy.click()
    assert dialog.page.toPlainText() == QGuiApplication.clipboard().text() == cores[0].debug_log
    dialog.save.click()
    pick_file(dialog, saved := tmp_path / "log.txt")
    wait(saved.exists)
    assert saved.read_text() == cores[0].debug_log
