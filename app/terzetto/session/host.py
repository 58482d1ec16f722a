"""What the quick menu and the hotkeys ask of the window that they are in."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Protocol

from terzetto.session.remote import Choices, Remote


class Cursor(Enum):
    ARROW = auto()
    HIDDEN = auto()
    CROSSHAIR = auto()
    CAPTURED = auto()  # hidden, and kept in the window


class Host(Protocol):
    """Only `post` is called from other threads than the window's."""

    @property
    def remote(self) -> Remote: ...

    @property
    def choices(self) -> Choices: ...

    @property
    def filters(self) -> list[str]:
        """Those that the back end in use can draw."""

    @property
    def is_recording(self) -> bool: ...

    def post(self, job: Callable[[], None]) -> None:
        """Do this soon, on the window's thread."""

    def warn(self, sentence: str) -> None: ...

    def run(self, command: str) -> None: ...

    def set_paused(self, paused: bool) -> None: ...

    def set_cursor(self, cursor: Cursor) -> None: ...
