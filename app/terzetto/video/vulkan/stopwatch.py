"""Timing a frame's commands on the GPU."""

from collections.abc import Iterator
from contextlib import contextmanager

from terzetto.video.vulkan.binding import Handle, ffi, vk
from terzetto.video.vulkan.device import Scope

RESULT_FLAGS = vk.VK_QUERY_RESULT_64_BIT | vk.VK_QUERY_RESULT_WAIT_BIT


class Stopwatch:
    """Does nothing unless `is_wanted`, or on a queue with no timestamps."""

    def __init__(self, scope: Scope, is_wanted: bool) -> None:
        self._device = scope.device
        self._queries = None
        self._ticks = ffi.new("uint64_t[2]")
        if is_wanted and self._device.timestamp_bits:
            self._queries = scope.make(
                "QueryPool", queryType=vk.VK_QUERY_TYPE_TIMESTAMP, queryCount=2
            )

    @contextmanager
    def timing(self, commands: Handle) -> Iterator[None]:
        if self._queries is None:
            yield
            return
        vk.vkCmdResetQueryPool(commands, self._queries, 0, 2)
        vk.vkCmdWriteTimestamp(commands, vk.VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, self._queries, 0)
        yield
        vk.vkCmdWriteTimestamp(commands, vk.VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, self._queries, 1)

    def seconds(self) -> float | None:
        """Of the latest frame, which must have been submitted."""
        if self._queries is None:
            return None
        device, ticks = self._device, self._ticks
        size, stride = ffi.sizeof(ticks), ffi.sizeof("uint64_t")
        vk.vkGetQueryPoolResults(
            device.handle, self._queries, 0, 2, size, ticks, stride, RESULT_FLAGS
        )
        return float((ticks[1] - ticks[0]) % 2**device.timestamp_bits * device.timestamp_seconds)
