from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from terzetto.ui.disc_picker import DropFilter


def test_a_dropped_folder_that_is_named_like_a_disc_is_opened(qtbot, tmp_path):
    window, files, folder = QWidget(), QMimeData(), tmp_path / "Saga.m3u"
    discs, folders = [], []
    drops = DropFilter(window, discs.append, folders.append)
    folder.mkdir()
    files.setUrls([QUrl.fromLocalFile(folder)])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier

    drops.eventFilter(window, QDropEvent(QPointF(), Qt.DropAction.CopyAction, files, *buttons))

    assert (discs, folders) == ([folder], [])
