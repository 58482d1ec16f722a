"""What can be running, what it starts from, and who hears of it. None of this loads FFmpeg."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from terzetto.capture.address import StreamAddress
from terzetto.capture.settings import CaptureSettings
from terzetto.errors import TerzettoError
from terzetto.video.opengl.egl import WindowlessContext
from terzetto.video.renderer import GlContext
from terzetto.video.settings import VideoSettings


class Activity(Enum):
    RECORDING = auto()
    STREAM = auto()
    REPLAY = auto()
    EXPORT = auto()


@dataclass(frozen=True)
class Setup:
    settings: CaptureSettings
    video: VideoSettings
    field_rate: float
    open_context: Callable[[], GlContext] = WindowlessContext  # called on the capture's thread


@dataclass(frozen=True)
class CaptureFlags:
    """What the command line asks for."""

    record: Path | None = None
    stream: StreamAddress | None = None
    export: Path | None = None


class Listener:
    """Called on the capture's threads. This one ignores it all."""

    def rates(self, line: str) -> None:
        """Once a second."""

    def saved(self, path: Path) -> None:
        """A recording or a replay is whole on disk."""

    def stream_trouble(self, sentence: str) -> None:
        """Empty once the stream is back."""

    def broke(self, activity: Activity, error: TerzettoError | None) -> None:
        """It cannot go on, and should be stopped. With no error, stopping it raises one."""
