import socket

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QLineEdit

from terzetto.ui.stream_dialog import StreamDialog
from tests.support.menus import choose

KEY = "live_123_SECRET"


@pytest.fixture
def window(playing):
    playing.session.settings.change("capture", size="64x48", hardware_encoder=False)
    return playing


def test_a_streams_key_is_never_shown_logged_or_stored(window, folders, qtbot, wait, caplog):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        server = f"rtmp://127.0.0.1:{refusing.getsockname()[1]}/live"
        choose(window, "Capture", "Stream")
        dialog = window.findChild(StreamDialog)
        QGuiApplication.clipboard().setText(f"{server}/{KEY}")
        qtbot.keyClick(dialog.server, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        assert dialog.key.text() == KEY

        dialog.accept()
        wait(window.notice_list.isVisible)

        assert window.command_actions["stream"].isChecked()
        shown = [each.text() for each in window.findChildren(QLabel)]
        shown += [each.displayText() for each in window.findChildren(QLineEdit)]
        choose(window, "Capture", "Stream")
        wait(lambda: ["never reached" in each for each in window.warning_bar.warnings] == [True])
        wait(lambda: not window.notice_list.isVisible())
    window.quit()

    settings = folders.settings_file.read_text()
    assert server in settings
    assert KEY not in "".join([*shown, caplog.text, settings])


def test_a_bad_address_keeps_the_dialog_open_and_says_why(window):
    choose(window, "Capture", "Stream")
    dialog = window.findChild(StreamDialog)
    dialog.server.setText("example.net")

    dialog.accept()

    assert dialog.isVisible()
    assert "starts with rtmp://" in dialog.error_label.text()
    assert not window.command_actions["stream"].isChecked()
