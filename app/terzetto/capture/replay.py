"""Instant replay: the latest encoded frames, kept in memory."""

import threading
from collections import deque

from terzetto.capture.encoder import EncodedFrame
from terzetto.capture.intake import Demand

REPLAY_SECONDS = 30


class Replay:
    """The last REPLAY_SECONDS of frames, and a little more so as to start at a key frame."""

    is_live = is_behind = False
    frames_while_behind = 0

    def __init__(self) -> None:
        self.wants_key_frame = True
        self._lock = threading.Lock()
        self._groups: deque[list[EncodedFrame]] = deque()  # each starts with a key frame

    def demand(self) -> Demand:
        return Demand.NOW

    def put(self, encoded: EncodedFrame) -> None:
        self.wants_key_frame = False
        with self._lock:
            groups = self._groups
            if encoded.is_key:
                groups.append([])
            groups[-1].append(encoded)
            while len(groups) > 1 and encoded.seconds - groups[1][0].seconds >= REPLAY_SECONDS:
                groups.popleft()

    def clip(self) -> list[EncodedFrame]:
        with self._lock:
            return [encoded for group in self._groups for encoded in group]

    def close(self) -> None:
        self._groups.clear()
