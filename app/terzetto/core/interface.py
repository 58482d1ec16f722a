"""The Core protocol, which both Terzetto's console and a hosted libretro core implement."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from terzetto.core.console_settings import ConsoleSettings
from terzetto.core.controllers import Controller
from terzetto.core.draw_log import LogOptions
from terzetto.core.field import Field
from terzetto.disc.model import Disc
from terzetto.errors import TerzettoError
from terzetto.language import mark

if TYPE_CHECKING:
    from terzetto.core.ram import Writes

LONGEST_BOOT_SECONDS = 30  # the slowest disc seen takes 7
STAYED_DARK = mark("The disc has given no picture or sound for half a minute.")


class CoreLostError(TerzettoError):
    """A hosted core has crashed or hung. Its `nvram` is still good, and `reset` starts it anew."""


class Core(Protocol):
    """A machine with a disc in it. Only one thread may use it at a time."""

    @property
    def field_rate(self) -> float:
        """Fields a second."""

    @property
    def nvram(self) -> bytes:
        """The save memory; a 3DO's is NVRAM_SIZE bytes."""

    @property
    def nvram_writes(self) -> int:
        """A count that moves whenever the save memory changes; cheap to read every field."""

    @property
    def memory_size(self) -> int:
        """The bytes of RAM that can be read and written; 0 if a hosted core shows none."""

    @property
    def trouble(self) -> str | None:
        """A sentence for the player, if the program is known to have crashed or stalled."""

    @property
    def has_started(self) -> bool:
        """Whether there has been a picture or sound since the machine was switched on."""

    @property
    def debug_log(self) -> str:
        """The end of what the machine has printed."""

    def collect_saves(self) -> None:
        """Bring `nvram` up to date: a hosted core's lags by a few seconds."""

    def run_field(self, controllers: Sequence[Controller]) -> Field:
        """Run one field with just these plugged in. A damaged disc raises TerzettoError."""

    def reset(self) -> None:
        """Switch off and on again, keeping the save memory."""

    def read_bytes(self, address: int, size: int) -> bytes:
        """RAM in the machine's own byte order. A range outside it is a TerzettoError."""

    def write_bytes(self, address: int, data: bytes) -> None: ...

    def write_all(self, writes: "Writes") -> None:
        """Store scattered bytes, in far less time than a `write_bytes` for each would take."""

    def save_state(self) -> bytes:
        """All of the machine, marked with its core and its disc."""

    def load_state(self, state: bytes) -> None:
        """A damaged state, or another core's or disc's, is a TerzettoError and changes nothing."""

    def change_disc(self, disc: Disc | Path) -> None:
        """Swap discs, keeping the save memory."""

    def close(self) -> None:
        """Switch off for good. `nvram` may change one last time. Never raises."""


@runtime_checkable
class AdjustableCore(Protocol):
    """What our console can do while it runs, and a libretro core cannot."""

    @property
    def field_number(self) -> int: ...

    def apply(self, settings: ConsoleSettings) -> None: ...

    def keep_draw_log(self, options: LogOptions | None) -> None: ...

    def previewing(self) -> AbstractContextManager[None]: ...

    def running_ahead(self) -> AbstractContextManager[None]: ...
