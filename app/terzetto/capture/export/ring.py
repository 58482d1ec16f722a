"""Opens a ring that another process can read: exported GPU images, or else shared memory."""

import fcntl
import mmap
import os
from collections.abc import Callable
from typing import Protocol

import numpy as np

from terzetto.capture.renderer import on_first_working, open_reader
from terzetto.video.geometry import Size
from terzetto.video.renderer import GlContext
from terzetto.video.ring import SLOTS, Reader, Ring, Texels, WaitingRing
from terzetto.video.settings import Backend, VideoSettings
from terzetto.video.sharing import LINEAR, Layout, Memory

FLAGS = os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING


class SharedRing(Ring, Protocol):
    layout: Layout
    descriptors: list[int]  # one for each slot


class SharedMemoryRing(WaitingRing):
    def __init__(self, reader: Reader, size: Size) -> None:
        stride = 4 * size.width
        length = stride * size.height
        self.layout = Layout(Memory.SHARED, LINEAR, *size, reader.channels, length, 0, stride)
        self.descriptors = [os.memfd_create("terzetto-frame", FLAGS) for _ in range(SLOTS)]
        super().__init__(reader, [self._mapped(each) for each in self.descriptors])

    def close(self) -> None:
        super().close()
        for descriptor in self.descriptors:
            os.close(descriptor)

    def _mapped(self, descriptor: int) -> Texels:
        layout = self.layout
        os.ftruncate(descriptor, layout.bytes)
        # Our next write would crash the game if a consumer could shorten it.
        fcntl.fcntl(descriptor, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK)
        memory = mmap.mmap(descriptor, layout.bytes)
        return np.ndarray((layout.height, layout.width, 4), np.uint8, memory)


def open_shared_ring(
    size: Size, video: VideoSettings, open_context: Callable[[], GlContext]
) -> SharedRing:
    def open_on(backend: Backend) -> SharedRing:
        if backend == Backend.VULKAN:
            from terzetto.video.vulkan.ring import ExportedRing  # the others need no loader

            return ExportedRing(size, video)
        return SharedMemoryRing(open_reader(backend, open_context), size)

    return on_first_working(video.backend, open_on)
