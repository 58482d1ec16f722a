import pytest
from PySide6.QtCore import Qt

from terzetto.schema import Page
from terzetto.settings.file import read_stack
from terzetto.ui.settings.core_panels import CoreChoice, CoreOptions
from tests.support.cores import brightness, gambatte, write_rom
from tests.support.platforms import linux_only

LIBRARY = ("cores", "library")
COLOURS = "gambatte_gb_colorization"


@pytest.fixture
def hosting(start_window, wait, tmp_path):
    window = start_window({LIBRARY: str(gambatte())}, disc=write_rom(tmp_path / "tone.gb"))
    wait(window.command_actions["pause"].isEnabled)
    return window


def stored(window, folders):
    window.quit()
    return read_stack(folders.settings_file)[0]


def test_an_option_reaches_the_running_core_and_the_file(hosting, wait, folders):
    runner = hosting.session.playback.game.thread.runner
    wait(lambda: runner.latest and brightness(runner.latest) > 200)

    inverted = {COLOURS: "internal", "gambatte_gb_internal_palette": "GBC - Inverted"}
    editors = hosting.dialogs.open_settings(page=Page.CORES).findChild(CoreOptions).editors
    wait(lambda: hosting.session.playback.is_paused)
    for key, value in inverted.items():
        editors[key].activated.emit(editors[key].findText(value, Qt.MatchFlag.MatchFixedString))
    hosting.activateWindow()
    wait(lambda: brightness(runner.latest) < 16)

    assert stored(hosting, folders).common["cores", "options"] == inverted


@linux_only("it needs Debian's Gambatte")
def test_the_page_asks_a_core_that_is_not_running_for_its_options(start_window, wait):
    dialog = start_window().dialogs.open_settings(page=Page.CORES)
    choice, options = dialog.findChild(CoreChoice).choice, dialog.findChild(CoreOptions)
    wait(lambda: choice.findText("Gambatte") > 0)
    choice.activated.emit(choice.findText("Gambatte"))
    wait(lambda: COLOURS in options.editors)

    choice.activated.emit(0)
    assert not options.editors
