"""What is to be shown, as plain data for the painters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Item:
    title: str
    accept: Callable[[], None] | None = None
    detail: str = ""
    adjust: Callable[[int], None] | None = None  # by -1 for left and 1 for right
    picture: NDArray[np.uint8] | None = None  # RGB
    note: str = ""  # shown beside it while it is selected

    @property
    def is_enabled(self) -> bool:
        return bool(self.accept or self.adjust)


@dataclass(frozen=True, eq=False)
class Page:
    title: str
    items: tuple[Item, ...]
    columns: int = 1  # with more than one, the items are tiles with pictures


@dataclass(frozen=True, eq=False)
class View:
    page: Page
    selected: int
    hint: str


class Notes(NamedTuple):
    message: str = ""
    frame_rate: str = ""
    intervals: tuple[float, ...] | None = None  # between frames, for a graph
    capture_rates: str = ""
    width: float = 1.0  # of the window, in real pixels
    scale: float = 1.0  # real pixels to each unit of length
    notices: tuple[str, ...] = ()  # which stay, whatever messages come and go

    @property
    def is_empty(self) -> bool:
        return self == Notes(width=self.width, scale=self.scale)
