"""A live stream: the thread that sends it, and connects again whenever it is cut off."""

import logging
import math
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import av
from av.stream import Stream

from terzetto.capture.address import StreamAddress
from terzetto.capture.connection import Connection
from terzetto.capture.encoder import PICTURE, EncodedFrame
from terzetto.capture.intake import Demand
from terzetto.capture.messages import LOWER_BITRATE
from terzetto.capture.muxer import Muxer
from terzetto.capture.rates import Counts
from terzetto.capture.settings import CaptureError
from terzetto.errors import as_sentence
from terzetto.language import mark, sentences, tr

log = logging.getLogger(__name__)

BEHIND_FRAMES = 60  # from here on, frames are starved before the encoder
MOST_FRAMES_WAITING = 300  # reached only while another sink keeps the encoder going
STEADY_FRAMES = 300  # that a slow server must take in time; more than the sockets' buffers hold
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 0.25, 4.0
FLUSH_SECONDS = 2.0  # to send what is left

TOO_SLOW = mark("The stream is losing frames, as {address} has frozen or takes them too slowly.")
UNREACHABLE = mark("The stream cannot reach {address} ({reason}); Terzetto keeps trying.")


class LiveStream:
    is_live = True

    def __init__(
        self,
        address: StreamAddress,
        tracks: Sequence[Stream],
        counts: Counts,
        on_trouble: Callable[[str | None], None],
    ) -> None:
        """`on_trouble` gets a message when the server is slow or lost, and None once it is back."""
        self.wants_key_frame = True
        self.address, self._tracks = address, tracks
        self.frames = 0  # that have been sent
        self.lost = 0  # dropped, or due while the connection was down
        self.frames_while_behind = 0
        self._video: Any = tracks[PICTURE].codec_context
        self._counts, self._on_trouble = counts, on_trouble
        self._live_since: float | None = None
        self._down_since: float | None = None  # None until a connection has been lost
        self._closing = threading.Event()
        self._give_up_at = math.inf
        self._changed = threading.Condition()  # guards the next four
        self._trouble = ""  # the template of the message in force
        self._steady_frames = 0
        self._backlog: deque[EncodedFrame] = deque()
        self._is_connected = False
        if sys.platform == "win32" and address.scheme == "rtmps" and "SSL_CERT_FILE" in os.environ:
            log.warning("capture: Windows ignores SSL_CERT_FILE, and uses its own certificates")
        self._thread = threading.Thread(target=self._run, name="capture sending", daemon=True)
        self._thread.start()

    @property
    def seconds(self) -> float | None:
        """The time since the server was first reached; None while it is not connected."""
        since = self._live_since
        return time.monotonic() - since if self._is_connected and since is not None else None

    @property
    def is_behind(self) -> bool:
        return self._trouble == TOO_SLOW

    def demand(self) -> Demand:
        if not self._is_connected:
            return Demand.NONE
        return Demand.LATER if len(self._backlog) >= BEHIND_FRAMES else Demand.NOW

    def put(self, encoded: EncodedFrame) -> None:
        with self._changed:
            if len(self._backlog) >= MOST_FRAMES_WAITING:
                self._drop_backlog()
            if self._is_connected and (encoded.is_key or not self.wants_key_frame):
                self.wants_key_frame = False
                self._backlog.append(encoded)
                self._changed.notify()
            if len(self._backlog) >= BEHIND_FRAMES:
                self._steady_frames = 0
                self._report(TOO_SLOW, LOWER_BITRATE)
            self.frames_while_behind += self.is_behind

    def close(self) -> None:
        self._give_up_at = time.monotonic() + (FLUSH_SECONDS if self._is_connected else 0)
        with self._changed:
            self._count_time_down()
            self._report("")
            self._closing.set()
            self._changed.notify()
        self._thread.join(2 * FLUSH_SECONDS)  # looking up a name cannot be interrupted
        if self._live_since is None:
            raise CaptureError(tr("The stream never reached {address}.", address=self.address))

    def _run(self) -> None:
        delay = FIRST_RETRY_SECONDS
        while not self._closing.is_set():
            started = time.monotonic()
            connection = Connection(
                self.address, self._video.bit_rate, lambda: time.monotonic() > self._give_up_at
            )
            if was_reached := not connection.failure:
                self._send_through(connection)
            with self._changed:
                # A frozen server's system goes on accepting connections, so it stays "too slow".
                if not (was_reached and self.is_behind):
                    self._report(UNREACHABLE, reason=tr(str(connection.failure)))
            connection.hang_up()  # last, as it may wait for the server too
            has_lasted = time.monotonic() - started > LONGEST_RETRY_SECONDS
            delay = FIRST_RETRY_SECONDS if has_lasted else min(2 * delay, LONGEST_RETRY_SECONDS)
            self._closing.wait(delay)

    def _send_through(self, connection: Connection) -> None:
        muxer = None
        try:
            muxer = Muxer(connection, self.address.format, self._tracks)
            self._on_connected()
            while not connection.failure and (encoded := self._next_frame()):
                muxer.write(encoded)
                self._on_written(encoded, is_sent=not connection.failure)
        except av.FFmpegError as error:
            connection.failure = error.strerror
        except Exception as error:
            connection.failure = str(as_sentence(error, "sending")).rstrip(".")
        with self._changed:
            if self._is_connected:
                self._down_since = time.monotonic()
            self._is_connected, self._steady_frames = False, 0
            self._drop_backlog()
        if muxer:
            with suppress(av.FFmpegError):
                muxer.close()

    def _on_connected(self) -> None:
        log.info("capture: streaming to %s", self.address)
        with self._changed:
            self._live_since = self._live_since or time.monotonic()
            self._count_time_down()
            if not self.is_behind:
                self._report("")
            self._is_connected = True

    def _on_written(self, encoded: EncodedFrame, is_sent: bool) -> None:
        with self._changed:
            if not is_sent:
                self.lost += encoded.has_picture
                return
            self.frames += encoded.has_picture
            self._steady_frames += 1
            if self._steady_frames >= STEADY_FRAMES:
                self._report("")

    def _count_time_down(self) -> None:
        if self._down_since is not None:
            self.lost += round((time.monotonic() - self._down_since) * self._video.framerate)
            self._down_since = None

    def _next_frame(self) -> EncodedFrame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._backlog or self._closing.is_set())
            return self._backlog.popleft() if self._backlog else None

    def _drop_backlog(self) -> None:
        self._counts.dropped += len(self._backlog)
        self.lost += len(self._backlog)
        self._backlog.clear()
        self.wants_key_frame = True

    def _report(self, trouble: str, advice: str = "", reason: str = "") -> None:
        """`trouble` is the template of a sentence, or empty once all is well."""
        if trouble != self._trouble and not self._closing.is_set():
            self._trouble = trouble
            text = tr(trouble, address=self.address, reason=reason)
            self._on_trouble(sentences(text, tr(advice)) or None)
