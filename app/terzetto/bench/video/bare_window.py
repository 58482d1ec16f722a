"""A window with the video widget and nothing else of the app."""

from collections.abc import Callable

from PySide6.QtWidgets import QMainWindow

from terzetto.session.video_output import VideoOutput
from terzetto.ui.signals import SessionSignals
from terzetto.ui.video import VideoView
from terzetto.video.settings import Backend, PresentMode, VideoSettings


class BareWindow(QMainWindow):
    backends = tuple(Backend)

    def __init__(self, settings: VideoSettings, report: Callable[[object], None]) -> None:
        super().__init__()
        self._signals = SessionSignals(self)
        self.video = VideoOutput(settings, self, report, report)
        self.view = VideoView(self.video)
        self.setCentralWidget(self.view)
        self.video.start()

    def post(self, job: Callable[[], object]) -> None:
        self._signals.posted.emit(job)

    def remake_surface(self, backend: Backend, mode: PresentMode) -> None:
        self.view.input_window.remake_for(backend, mode)
