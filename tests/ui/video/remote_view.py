"""A program with a VideoView in a window, which runs each line of its input as Python.

A process can use only one of Qt's platforms, so the tests of real windows drive this one.
"""

import json
import logging
import sys
import time

from PySide6.QtCore import QSocketNotifier, Qt, QTimer
from PySide6.QtWidgets import QApplication

from terzetto.bench.video.bare_window import BareWindow
from terzetto.osd.status import Status
from terzetto.ui.video.text import render_text
from terzetto.video.settings import VideoSettings
from tests.support import pictures

ANSWER = "answer: "


def main():
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    application = QApplication([])
    application.setOverrideCursor(Qt.CursorShape.BlankCursor)  # weston photographs the pointer
    failures = []
    settings = VideoSettings(**json.loads(sys.argv[1]))
    window = BareWindow(settings, lambda failure: failures.append(str(failure)))
    window.menuBar().addMenu("File")
    view, video, thread = window.view, window.video, window.video.thread
    status = Status(thread, thread.frame_times, render_text, failures.append)
    ticker = QTimer(interval=100)
    ticker.timeout.connect(lambda: status.tick(video.size.width, window.devicePixelRatio()))
    ticker.start()
    names = {**vars(pictures), **locals(), "VideoSettings": VideoSettings, "time": time}

    def obey():
        line = sys.stdin.readline()
        if not line:
            notifier.setEnabled(False)
            window.close()
            application.quit()
            return
        try:
            answer = {"value": eval(line, names)}
        except Exception as error:
            answer = {"error": repr(error)}
        print(ANSWER + json.dumps(answer, default=repr), flush=True)

    notifier = QSocketNotifier(sys.stdin.fileno(), QSocketNotifier.Type.Read)
    notifier.activated.connect(obey)
    window.resize(640, 480 + window.menuBar().sizeHint().height())
    window.show()
    application.exec()
    status.close()
    video.close()


if __name__ == "__main__":
    main()
