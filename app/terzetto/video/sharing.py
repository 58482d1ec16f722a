"""How a ring's slots are shared with another process, as plain data."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

LINEAR = 0  # DRM_FORMAT_MOD_LINEAR


class Memory(StrEnum):
    DMA_BUF = "dma-buf"
    OPAQUE_FD = "opaque-fd"
    SHARED = "shared-memory"


class Modifier(NamedTuple):
    """A DRM format modifier, as a driver offers it."""

    number: int
    planes: int
    is_exportable: bool  # for our use of the image


class Sharing(NamedTuple):
    memory: Memory
    modifier: int | None = None  # None: tiled in a way that only the same driver knows


@dataclass(frozen=True)
class Layout:
    """All that a consumer needs to read a slot."""

    memory: Memory
    modifier: int | None
    width: int
    height: int
    channels: str
    bytes: int  # of the whole slot
    offset: int = 0  # of the first row
    stride: int = 0  # from one row to the next; 0 if there is no modifier
    device: str = ""  # the Vulkan device's UUID, in hexadecimal
    memory_type: int = 0  # its index on that device

    def describe(self) -> str:
        """
        >>> Layout(Memory.DMA_BUF, 0x0300000000606014, 64, 48, "rgba", 16384).describe()
        'dma-buf, tiled with modifier 0x0300000000606014'
        """
        if self.modifier is None or self.memory == Memory.SHARED:
            return self.memory.replace("-", " ")
        tiling = f"tiled with modifier {self.modifier:#018x}" if self.modifier else "linear"
        return f"{self.memory}, {tiling}"


def choose_modifier(offered: Iterable[Modifier]) -> int | None:
    """The driver's first tiled single-plane modifier, or else the linear one."""
    usable = [each.number for each in offered if each.planes == 1 and each.is_exportable]
    return min(usable, key=lambda number: number == LINEAR, default=None)


def choose_sharing(dma_buf_modifiers: Iterable[Modifier], has_opaque_fd: bool) -> Sharing:
    if (modifier := choose_modifier(dma_buf_modifiers)) is not None:
        return Sharing(Memory.DMA_BUF, modifier)
    return Sharing(Memory.OPAQUE_FD) if has_opaque_fd else Sharing(Memory.SHARED, LINEAR)
