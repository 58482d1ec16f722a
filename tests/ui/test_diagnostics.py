from PySide6.QtGui import QGuiApplication

from terzetto.ui.diagnostics import DiagnosticsDialog
from tests.support.menus import choose


def test_the_report_is_shown_and_copied(playing, wait, folders, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    choose(playing, "Help", "Diagnostics")
    dialog = playing.findChild(DiagnosticsDialog)
    wait(dialog.copy.isEnabled)
    dialog.copy.click()
    copied = QGuiApplication.clipboard().text()
    for fact in ("llvmpipe", "platform: offscreen", folders.data.parent.name, "back end: software"):
        assert fact in copied
