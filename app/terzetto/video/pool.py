"""Which spare render targets to keep, and when to let them go. No GPU is involved."""

import logging
import os
from collections.abc import Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

log = logging.getLogger(__name__)

MEGABYTE = 1 << 20
DEFAULT_CAP_MB = 256
CAP_VARIABLE = "TERZETTO_TARGET_POOL_MB"
IDLE_PRESENTS = 120
TRIMS_A_PRESENT = 16
TRIMS_UNDER_PRESSURE = 64
PRESSURE_SHARE = 0.9  # of a heap's budget

Item = TypeVar("Item")
Shape = TypeVar("Shape", bound=Hashable)


class _Spare(NamedTuple, Generic[Item]):
    shape: Hashable
    item: Item
    bytes: int
    since: int  # the present at which it entered


class Pool(Generic[Item]):
    """Spare items by shape. The caller creates them, and destroys those that are evicted."""

    def __init__(self, cap_bytes: int) -> None:
        self.cap_bytes = cap_bytes
        self.presents = self.reused = self.made = self.destroyed = self.bytes = 0
        self._spares: list[_Spare[Item]] = []  # oldest first

    def __len__(self) -> int:
        return len(self._spares)

    def lacks(self, shapes: Iterable[Shape]) -> list[Shape]:
        """The shapes among these for which the pool has no spare."""
        return without(shapes, [spare.shape for spare in self._spares])

    def take(self, shape: Hashable) -> Item | None:
        """Take the newest spare of this shape, so that any surplus ages and is evicted."""
        for index in reversed(range(len(self._spares))):
            if self._spares[index].shape == shape:
                self.reused += 1
                return self._remove(index)
        return None

    def give(self, shape: Hashable, item: Item, size: int) -> bool:
        """Offer an item that the GPU has finished with. Returns whether the pool keeps it."""
        if size > self.cap_bytes:
            return False
        self._spares.append(_Spare(shape, item, size, self.presents))
        self.bytes += size
        return True

    def present(self, under_pressure: bool = False) -> list[Item]:
        """Count a present, and return what to destroy now."""
        self.presents += 1
        most = TRIMS_UNDER_PRESSURE if under_pressure else TRIMS_A_PRESENT
        trimmed: list[Item] = []
        while self._spares and len(trimmed) < most and (under_pressure or self._has_surplus()):
            trimmed.append(self._remove(0))
        self.destroyed += len(trimmed)
        return trimmed

    def drain(self) -> list[Item]:
        """Return everything, to be destroyed."""
        self.destroyed += len(self)
        return [self._remove(0) for _ in range(len(self))]

    def summary(self) -> str:
        return (
            f"{self.reused} reused from the pool, {self.made} made new, "
            f"{self.destroyed} destroyed from it; "
            f"it holds {len(self)} ({round(self.bytes / MEGABYTE)} MB)"
        )

    def _has_surplus(self) -> bool:
        return self.bytes > self.cap_bytes or self.presents - self._spares[0].since >= IDLE_PRESENTS

    def _remove(self, index: int) -> Item:
        spare = self._spares.pop(index)
        self.bytes -= spare.bytes
        return spare.item


def without(shapes: Iterable[Shape], held: Iterable[Hashable]) -> list[Shape]:
    """`shapes`, less one for each in `held`. Subtracting Counters is several times slower.

    >>> without("aab", "ac")
    ['a', 'b']
    """
    left = list(shapes)
    for shape in held:
        if shape in left:
            left.remove(shape)
    return left


def is_under_pressure(heaps: list[tuple[int, int]]) -> bool:
    """Whether any memory heap, given as (usage, budget), is nearly full.

    >>> is_under_pressure([(90, 100)]), is_under_pressure([(0, 100), (91, 100)])
    (False, True)
    """
    return any(usage > PRESSURE_SHARE * budget for usage, budget in heaps)


def cap_in_force(setting_mb: int = DEFAULT_CAP_MB) -> int:
    """The pool's size limit in megabytes. The environment variable overrides the setting."""
    text = os.environ.get(CAP_VARIABLE, "").strip()
    if text.isdecimal():
        return int(text)
    if text:
        log.warning("vk: %s is ignored: %r is not a whole number of MB", CAP_VARIABLE, text)
    return setting_mb
