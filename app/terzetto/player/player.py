"""The emulation thread."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from terzetto.core import Core, Field
from terzetto.errors import TerzettoError
from terzetto.player.pacing import Clock, Pacer, Refresh
from terzetto.player.pads import PadLatch

LONGEST_BOOT_FIELDS = 900  # a program still dark and silent after 15 s is played at true speed

log = logging.getLogger(__name__)


class Audience(Protocol):
    """Whoever watches. Called on the emulation thread, so none of these may wait."""

    def present(self, field: Field) -> None: ...

    def latest_refresh(self) -> Refresh | None:
        """None while the game is on no display."""

    def halted(self, error: TerzettoError | None) -> None:
        """The player has paused itself: on a failure, or (None) at the field limit."""


class Player:
    """Runs a core in real time. Other threads reach the core only through `paused()`."""

    def __init__(
        self,
        core: Core,
        pads: Sequence[PadLatch],
        audience: Audience,
        keep_save: Callable[[bytes], None],
        field_limit: int | None = None,
        clock: Clock | None = None,
    ) -> None:
        self._core = core
        self._pads = pads
        self._audience = audience
        self._keep_save = keep_save
        self._field_limit = field_limit
        self._clock = clock or Clock()
        self._pacer = Pacer(self._clock.now())
        self._nvram_writes = core.nvram_writes
        self._boot_fields_left = LONGEST_BOOT_FIELDS
        self._fields_run = 0
        self._thread = threading.Thread(target=self._run, name="emulation", daemon=True)

        self._turn = threading.Condition()  # guards the rest
        self._core_in_use = False
        self._borrowers = 0
        self._playing = True
        self._reset_wanted = False
        self._stopping = False

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """End the thread, once any change to the save memory has been passed on."""
        with self._turn:
            self._stopping = True
            self._turn.notify_all()
        self._thread.join()

    def set_playing(self, playing: bool) -> None:
        """The pause button. Returns at once; a field under way is finished."""
        with self._turn:
            if playing and not self._playing:
                for pad in self._pads:
                    pad.forget_taps()
            self._playing = playing
            self._turn.notify_all()

    def reset(self) -> None:
        """Switch the machine off and on before the next field."""
        with self._turn:
            self._reset_wanted = True

    @contextmanager
    def paused(self) -> Iterator[Core]:
        """Borrow the core between two fields."""
        with self._turn:
            self._borrowers += 1
            self._turn.wait_for(lambda: not self._core_in_use)
            self._borrowers -= 1
            self._core_in_use = True
        try:
            yield self._core
        finally:
            self._release_core()

    def _claim_core(self) -> bool:
        """Wait for the emulation thread's turn; False when it is time to stop."""
        with self._turn:
            self._turn.wait_for(
                lambda: (
                    self._stopping or (self._playing and not (self._core_in_use or self._borrowers))
                )
            )
            if self._stopping:
                return False
            self._core_in_use = True
            return True

    def _release_core(self) -> None:
        with self._turn:
            self._core_in_use = False
            self._turn.notify_all()

    def _run(self) -> None:
        while self._claim_core():
            try:
                self._play_field()
            except TerzettoError as error:
                self._halt(error)
            except Exception as error:  # our own fault, but the save and the window must outlive it
                log.exception("The emulation failed")
                self._halt(TerzettoError(f"The game stopped on a fault in Terzetto: {error!r}."))
            finally:
                self._pass_on_save()
                field_rate = self._core.field_rate  # a program may change it
                self._release_core()
            if not self._boot_fields_left:
                refresh = self._audience.latest_refresh()
                due = self._pacer.next_due(self._clock.now(), field_rate, refresh)
                self._clock.sleep_until(due)

    def _play_field(self) -> None:
        self._reset_if_wanted()
        field = self._core.run_field([pad.read() for pad in self._pads])
        first_of_boot = self._boot_fields_left == LONGEST_BOOT_FIELDS
        if self._boot_fields_left:
            self._follow_boot(field)
        if first_of_boot or not self._boot_fields_left:  # one dark field clears the screen
            self._audience.present(field)
        self._fields_run += 1
        if self._fields_run == self._field_limit:
            self._halt(None)

    def _reset_if_wanted(self) -> None:
        with self._turn:
            wanted, self._reset_wanted = self._reset_wanted, False
        if wanted:
            self._core.reset()
            self._boot_fields_left = LONGEST_BOOT_FIELDS

    def _follow_boot(self, field: Field) -> None:
        self._boot_fields_left = 0 if not field.is_blank else self._boot_fields_left - 1
        self._pacer = Pacer(self._clock.now())

    def _pass_on_save(self) -> None:
        if self._core.nvram_writes != self._nvram_writes:
            self._nvram_writes = self._core.nvram_writes
            self._keep_save(self._core.nvram)

    def _halt(self, error: TerzettoError | None) -> None:
        self.set_playing(False)
        self._audience.halted(error)
