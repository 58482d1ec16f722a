"""Counts the Vulkan calls in a frame of steady play, and looks for leaks over thousands."""

import ctypes
import gc
import os
import platform
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from unittest.mock import patch

from terzetto.bench.report import Cell, Row
from terzetto.bench.video.marks import memory_megabytes
from terzetto.video.probe.run import Options, Probe, Result
from terzetto.video.vulkan import targets
from terzetto.video.vulkan.binding import Handle, raw
from terzetto.video.vulkan.device import Device
from terzetto.video.vulkan.renderer import VulkanRenderer

ROUNDS = 10  # and one more to warm up, as long as each of these
MAPPED_BYTES, ALLOCATED_BYTES = 4, 7  # in struct mallinfo2

Holdings = dict[str, float | None]


class _MallocInfo(ctypes.Structure):
    _fields_ = (("fields", ctypes.c_size_t * 10),)


def heap_bytes() -> int:
    """Heap bytes in use, the driver's included. The resident size would count freed memory too."""
    ask = ctypes.CDLL(None).mallinfo2
    ask.restype = _MallocInfo
    fields = ask().fields
    return int(fields[MAPPED_BYTES] + fields[ALLOCATED_BYTES])


def steady_row(options: Options) -> Row:
    frames_a_round = max(1, options.frames // ROUNDS)
    frames = ROUNDS * frames_a_round
    with ExitStack() as stack:
        calls = stack.enter_context(_counting_calls())
        stack.enter_context(patch.object(targets.log, "disabled", True))  # its regular report
        window = None
        if not options.offscreen:
            from terzetto.video.glfw_window import GlfwWindow

            window = GlfwWindow("Terzetto", options.size, options.backend)
            stack.enter_context(closing(window))
        renderer = VulkanRenderer(window.for_vulkan() if window else None, options.gpu)
        stack.enter_context(closing(renderer))
        result = Result(options.size)
        probe = Probe(replace(options, frames=frames_a_round, warmup=0), result, renderer, window)

        def holdings_after(rounds: int) -> Holdings:
            for _ in range(rounds):
                probe.run()
                result.present_seconds.clear()
            return _holdings(renderer.device)

        before = holdings_after(1)
        calls.clear()
        after = holdings_after(ROUNDS)
        calls["raw"] -= frames  # the probe waits for each frame to time it, which play does not
        row: dict[str, Cell] = {"output": "window" if window else "offscreen", "frames": frames}
        row |= {f"{kind}_calls_a_frame": calls[kind] / frames for kind in ("raw", "wrapped")}
    row["objects"] = before["objects"]
    for key in before:
        row[f"more_{key}"] = _growth(before[key], after[key])
    return row


def _growth(before: float | None, after: float | None) -> float | None:
    return None if before is None or after is None else after - before


def _holdings(device: Device) -> Holdings:
    gc.collect()
    return {
        "objects": device.live_objects.total(),
        "python_blocks": sys.getallocatedblocks(),
        "heap_kilobytes": heap_bytes() // 1000 if platform.libc_ver()[0] == "glibc" else None,
        "resident_megabytes": memory_megabytes("VmRSS", os.getpid()),
    }


@contextmanager
def _counting_calls() -> Iterator[Counter[str]]:
    """Count the Vulkan calls of the devices that are opened inside this block."""
    from vulkan import _vulkan

    calls: Counter[str] = Counter()

    def counted(kind: str, function: Handle) -> Handle:
        def call(*arguments: object) -> object:
            calls[kind] += 1
            return function(*arguments)

        return call

    with (
        patch.object(Device, "raw", lambda device, name: counted("raw", raw(device.handle, name))),
        patch.object(_vulkan, "_callApi", counted("wrapped", _vulkan._callApi)),
    ):
        yield calls
