"""Writes a game's save memory soon after it changes, on a thread of its own."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from terzetto.errors import as_sentence
from terzetto.storage.saves.folder import SaveAtRiskError, SaveError, SaveFolder

# A game takes several fields to write one save, and half a save is worth little.
QUIET_SECONDS = 0.2
LONGEST_DELAY_SECONDS = 0.7
RETRY_SECONDS = 1.0


class NvramWriter:
    """`report` is called with each new reason why writes fail, and with None once one succeeds."""

    def __init__(self, folder: SaveFolder, report: Callable[[SaveError | None], None]) -> None:
        self.folder = folder
        self._report = report
        self.failure: SaveError | None = None  # of the latest write
        self._writing = threading.RLock()  # guards the folder
        self._changed = threading.Condition()  # guards the rest
        self._unwritten: bytes | None = None
        self._to_set_aside: list[tuple[bytes, bool]] = []
        self._write_at = self._write_by = 0.0
        self._closing = False
        try:
            self.image = folder.load()  # from here on, the latest that was offered
        except SaveError:
            folder.close()
            raise
        self._thread = threading.Thread(target=self._run, name="saves", daemon=True)
        self._thread.start()

    def offer(self, image: bytes) -> None:
        """Queue an image to be written. It never waits for the disk."""
        now = time.monotonic()
        with self._changed:
            if self._unwritten is None:
                self._write_by = now + LONGEST_DELAY_SECONDS
            self._write_at = min(now + QUIET_SECONDS, self._write_by)
            self.image = self._unwritten = image
            self._changed.notify()

    def set_aside(self, image: bytes) -> None:
        """Keep an image under a name of its own, before the next one offered replaces it."""
        self._to_set_aside.append((image, False))

    def set_aside_rewound(self, image: bytes) -> None:
        """Like `set_aside`, but replacing the last image that a rewind set aside."""
        self._to_set_aside.append((image, True))

    @contextmanager
    def starting_again(self) -> Iterator[None]:
        """Bring `image` up to date for a new machine. On a failure the old machine goes on."""
        with self._writing:
            self._write_unwritten()
            earlier = self.image, self.folder.in_machine
            try:
                if not self.failure:
                    self.image = self.folder.load()
                yield
            except BaseException:
                self.image, self.folder.in_machine = earlier
                raise

    def close(self) -> None:
        """Write what is left, without delay."""
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join()
        self._write_unwritten()
        self.folder.close()

    def _run(self) -> None:
        while self._wait_until_due():
            self._write_unwritten()

    def _wait_until_due(self) -> bool:
        """Wait until a write is due. Returns False when it is time to close."""
        with self._changed:
            while not self._closing:
                if self._unwritten is None:
                    self._changed.wait()
                elif (delay := self._write_at - time.monotonic()) > 0:
                    self._changed.wait(delay)
                else:
                    return True
            return False

    def _write_unwritten(self) -> None:
        with self._writing:
            with self._changed:
                image, self._unwritten = self._unwritten, None
            if image is not None and not self._write(image):
                self._retry_later(image)

    def _retry_later(self, image: bytes) -> None:
        with self._changed:
            if self._unwritten is None:
                self._unwritten = image
                self._write_at = self._write_by = time.monotonic() + RETRY_SECONDS

    def _write(self, image: bytes) -> bool:
        failure = None
        try:
            while self._to_set_aside:
                self.folder.set_aside(*self._to_set_aside[0])
                del self._to_set_aside[0]
            self.folder.store(image)
        except SaveError as error:
            failure = error
        except Exception as error:  # a dead thread would silently write no more saves
            failure = SaveAtRiskError(str(as_sentence(error, "Writing your save")))
        earlier, self.failure = self.failure, failure
        if str(failure) != str(earlier):
            self._report(failure)
        return failure is None
