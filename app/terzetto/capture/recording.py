"""A recording: its file, and the thread that writes it."""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from pathlib import Path
from queue import Queue

import av
from av.stream import Stream

from terzetto.capture.encoder import EncodedFrame
from terzetto.capture.encoder_config import container_of
from terzetto.capture.intake import Demand
from terzetto.capture.muxer import Muxer
from terzetto.capture.settings import CaptureError, Container, NothingShownError
from terzetto.errors import as_sentence, reason
from terzetto.language import sentences, tr

MOST_FRAMES_WAITING = 120  # then the encoder waits for the disk, and frames starve before it
FORMATS = {Container.MP4: "mp4", Container.MKV: "matroska", Container.GIF: "gif"}


class NewFile:
    """A recording's file. After a failed write it ignores the rest, so it stays playable."""

    def __init__(self, path: Path, is_claimed: bool = False) -> None:
        """`is_claimed` says that the file is there, empty, because we made it."""
        self.path, self.container = path, container_of(path)
        self.failure: OSError | None = None
        self._whole_length = 0
        try:
            self._file = path.open("r+b" if is_claimed else "xb", buffering=0)
        except FileExistsError:
            raise CaptureError(
                tr("{path} exists already; record under another name.", path=path)
            ) from None
        except OSError as error:
            raise CaptureError(
                tr("{path} cannot be written: {reason}.", path=path, reason=reason(error))
            ) from error
        self.seek, self.tell = self._file.seek, self._file.tell

    def write(self, data: bytes) -> int:
        left = memoryview(data)
        try:
            while left and not self.failure:
                left = left[self._file.write(left) :]
        except OSError as error:
            self.failure = error
        return len(data)

    def mark_whole(self) -> None:
        """Note that the file is playable up to its current length."""
        if not self.failure:
            self._whole_length = max(self._whole_length, self._file.tell())

    def finish(self) -> bool:
        """Close the file, and remove it if it is empty. Returns whether it is kept."""
        with suppress(OSError), self._file:
            if self.failure:
                self._file.truncate(self._whole_length)
            os.fsync(self._file.fileno())
        if not self._whole_length:
            with suppress(OSError):
                self.path.unlink()
        return bool(self._whole_length)


class Recording:
    is_live = False

    def __init__(
        self, file: NewFile, tracks: Sequence[Stream], on_failure: Callable[[], None]
    ) -> None:
        self.wants_key_frame = True
        self.path = file.path
        self.frames = self.frames_while_behind = 0
        self.seconds = Fraction(0)  # from the first frame to the latest
        self._origin = Fraction(0)
        self._file, self._tracks, self._on_failure = file, tracks, on_failure
        self._cause: str | None = None
        self._queue: Queue[EncodedFrame | None] = Queue(MOST_FRAMES_WAITING)
        self._thread = threading.Thread(target=self._run, name="capture writing", daemon=True)
        self._thread.start()

    @property
    def is_behind(self) -> bool:
        return self._queue.qsize() > MOST_FRAMES_WAITING // 2

    def demand(self) -> Demand:
        return Demand.NOW

    def put(self, encoded: EncodedFrame) -> None:
        if self.wants_key_frame:
            self.wants_key_frame, self._origin = False, encoded.seconds
        self.frames += encoded.has_picture
        self.seconds = encoded.seconds - self._origin
        self.frames_while_behind += self.is_behind
        self._queue.put(encoded)

    def close(self) -> None:
        self._queue.put(None)
        self._thread.join()
        is_kept = self._file.finish()
        if self._cause:
            stop = tr(
                "The recording {path} has stopped: {reason}.", path=self.path, reason=self._cause
            )
            raise CaptureError(
                sentences(stop, is_kept and tr("What it holds so far can be played."))
            )
        if not is_kept:
            raise NothingShownError(
                tr("Nothing was shown, so there is no recording in {path}.", path=self.path)
            )

    def _run(self) -> None:
        frames = iter(self._queue.get, None)
        if (first := next(frames, None)) is None:  # the tracks are settled only by then
            return
        try:
            muxer = Muxer(self._file, FORMATS[self._file.container], self._tracks)
            for encoded in chain([first], frames):
                if not self._cause:
                    self._attempt(muxer.write, encoded)
            self._attempt(muxer.close)
        except Exception as error:
            self._fail(str(as_sentence(error, "writing it")).rstrip("."))
            deque(frames, maxlen=0)  # or the encoder would wait for ever on a full queue

    def _attempt(self, write: Callable[..., None], *arguments: EncodedFrame) -> None:
        cause = None
        try:
            write(*arguments)
        except av.FFmpegError as error:
            cause = tr("FFmpeg cannot write it ({reason})", reason=error.strerror)
        self._file.mark_whole()
        self._fail(reason(self._file.failure) if self._file.failure else cause)

    def _fail(self, cause: str | None) -> None:
        if cause and not self._cause:
            self._cause = cause
            self._on_failure()
