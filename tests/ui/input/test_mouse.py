from PySide6.QtCore import Qt


def test_the_cursor_hides_in_play_and_comes_back_in_a_pause(playing, wait):
    window = playing.view.input_window
    wait(lambda: window.cursor().shape() == Qt.CursorShape.BlankCursor)
    playing.command_actions["pause"].trigger()
    wait(lambda: window.cursor().shape() == Qt.CursorShape.ArrowCursor)
