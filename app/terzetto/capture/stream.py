"""A live stream: the thread that sends it, and connects again whenever it is cut off."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

import av
from av.stream import Stream

from terzetto.capture.address import StreamAddress
from terzetto.capture.connection import Connection
from terzetto.capture.encoder import EncodedFrame
from terzetto.capture.intake import Demand
from terzetto.capture.muxer import Muxer
from terzetto.capture.rates import Counts
from terzetto.capture.settings import CaptureError
from terzetto.errors import as_sentence

log = logging.getLogger(__name__)

BEHIND_FRAMES = 60  # from here on, frames are starved before the encoder
MOST_FRAMES_WAITING = 300  # reached only while another sink keeps the encoder going
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 0.25, 4.0
FLUSH_SECONDS = 2.0  # to send what is left


class LiveStream:
    is_live = True

    def __init__(
        self,
        address: StreamAddress,
        tracks: Sequence[Stream],
        counts: Counts,
        on_trouble: Callable[[str], None],
    ) -> None:
        """`on_trouble` gets a sentence when the server is lost, and "" when it is back."""
        self.wants_key_frame = True
        self._address, self._tracks = address, tracks
        self._counts, self._on_trouble = counts, on_trouble
        self._trouble = ""
        self._was_ever_connected = False
        self._closing = threading.Event()
        self._give_up_at = math.inf
        self._changed = threading.Condition()  # guards the next two
        self._backlog: deque[EncodedFrame] = deque()
        self._is_connected = False
        self._thread = threading.Thread(target=self._run, name="capture sending", daemon=True)
        self._thread.start()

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

    def close(self) -> None:
        self._give_up_at = time.monotonic() + (FLUSH_SECONDS if self._is_connected else 0)
        with self._changed:
            self._closing.set()
            self._changed.notify()
        self._thread.join(2 * FLUSH_SECONDS)  # looking up a name cannot be interrupted
        if not self._was_ever_connected:
            raise CaptureError(f"The stream never reached {self._address}.")

    def _run(self) -> None:
        delay = FIRST_RETRY_SECONDS
        while not self._closing.is_set():
            started = time.monotonic()
            connection = Connection(self._address, lambda: time.monotonic() > self._give_up_at)
            if not connection.failure:
                self._send_through(connection)
            connection.hang_up()
            if not self._closing.is_set():
                self._report(
                    f"The stream cannot reach {self._address} ({connection.failure}); "
                    "Terzetto keeps trying."
                )
            has_lasted = time.monotonic() - started > LONGEST_RETRY_SECONDS
            delay = FIRST_RETRY_SECONDS if has_lasted else min(2 * delay, LONGEST_RETRY_SECONDS)
            self._closing.wait(delay)

    def _send_through(self, connection: Connection) -> None:
        muxer = None
        try:
            muxer = Muxer(connection, self._address.format, self._tracks)
            self._is_connected = self._was_ever_connected = True
            log.info("capture: streaming to %s", self._address)
            self._report("")
            while not connection.failure and (encoded := self._next_frame()):
                muxer.write(encoded)
        except av.FFmpegError as error:
            connection.failure = error.strerror
        except Exception as error:
            connection.failure = str(as_sentence(error, "sending")).rstrip(".")
        with self._changed:
            self._is_connected = False
            self._drop_backlog()
        if muxer:
            with suppress(av.FFmpegError):
                muxer.close()

    def _next_frame(self) -> EncodedFrame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._backlog or self._closing.is_set())
            return self._backlog.popleft() if self._backlog else None

    def _drop_backlog(self) -> None:
        self._counts.dropped += len(self._backlog)
        self._backlog.clear()
        self.wants_key_frame = True

    def _report(self, trouble: str) -> None:
        if bool(trouble) != bool(self._trouble):
            self._trouble = trouble
            self._on_trouble(trouble)
