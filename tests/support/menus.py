"""Using a window's menus and file dialogs as a player would."""

from PySide6.QtWidgets import QFileDialog, QLineEdit


def find_item(window, *titles):
    """The action at the end of a path of menu titles, each given by its first words."""
    menu, action = window.menuBar(), None
    for title in titles:
        if action:
            menu = action.menu()
            menu.aboutToShow.emit()
        shown = [each for each in menu.actions() if each.isVisible()]
        action = next((each for each in shown if each.iconText().startswith(title)), None)
    return action


def choose(window, *titles):
    item = find_item(window, *titles)
    assert item.isEnabled()
    item.trigger()


def pick_file(window, path):
    """Answer the file dialog that is open."""
    (dialog,) = [each for each in window.findChildren(QFileDialog) if each.isVisible()]
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
