"""Holds off the screen saver in play, since the desktop does not count a pad as activity."""

from contextlib import ExitStack

from terzetto.workers import Worker


class ScreenSaver:
    def __init__(self) -> None:
        self._is_held_off = False
        self._hold = ExitStack()
        self._worker = Worker("screen saver")  # the desktop may be slow to answer

    def hold_off(self, wanted: bool) -> None:
        if wanted != self._is_held_off:
            self._is_held_off = wanted
            self._worker.submit(self._ask if wanted else self._hold.close)

    def close(self) -> None:
        self.hold_off(False)
        self._worker.close(wait=False)

    def _ask(self) -> None:
        from wakepy import keep

        self._hold.enter_context(keep.presenting(on_fail="pass"))  # a bare X server has no service
