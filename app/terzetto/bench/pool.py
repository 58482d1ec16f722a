"""Time rapid resizes and filter changes offscreen, with the render-target pool on and off.

As in a window, a new size is drawn at once, and a new filter once it is prepared. A resize that
creates images has its own row; one of those images stands in for a rebuilt swapchain.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle, islice
from statistics import median
from typing import TYPE_CHECKING

from terzetto.bench.options import add_count, add_gpu
from terzetto.bench.report import Row, Table
from terzetto.session.launch import prepare_for_real_time
from terzetto.video.filters import FILTERS
from terzetto.video.geometry import Size
from terzetto.video.plan import Plan, plan_frame
from terzetto.video.pool import DEFAULT_CAP_MB
from terzetto.video.presenter import size_of
from terzetto.video.settings import VideoSettings
from terzetto.video.thread import BLACK

if TYPE_CHECKING:
    from terzetto.video.vulkan.renderer import VulkanRenderer

SIZES = [Size(960, 720), Size(1280, 720), Size(1920, 1080), Size(800, 600), Size(1600, 1200)]
SOFTWARE_SHRINK = 8  # what a frame costs the render thread does not depend on its size there
RESIZES_A_FILTER = 3
FRAME_SECONDS = 1 / 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_count(parser, "--changes", 120, "filter changes to make")
    add_gpu(parser)


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    from terzetto.video.vulkan.renderer import VulkanRenderer  # needs a Vulkan loader

    prepare_for_real_time()
    for cap in (DEFAULT_CAP_MB, 0):
        with closing(VulkanRenderer(gpu=arguments.gpu, pool_mb=cap)) as renderer:
            rows = _ChangeRunner(renderer).play(arguments.changes)
            summary = {"device": renderer.info.name, "images": renderer.targets.pool.summary()}
        yield Table(f"Render-thread time a frame, pool {'on' if cap else 'off'}", rows, summary)


class _ChangeRunner:
    def __init__(self, renderer: "VulkanRenderer") -> None:
        self._renderer = renderer
        self._times: dict[str, list[tuple[float, float]]] = defaultdict(list)  # wall and CPU
        self._filters = [VideoSettings(filter=name) for name in FILTERS]
        for settings in self._filters:  # compiling is not what is measured
            renderer.draw(BLACK, _plan(Size(64, 64), settings))
        renderer.finish()
        renderer.targets.empty()

    def play(self, changes: int) -> list[Row]:
        shrink = SOFTWARE_SHRINK if self._renderer.info.is_software else 1
        sizes = cycle([Size(width // shrink, height // shrink) for width, height in SIZES])
        settings = self._filters[-1]
        for wanted in islice(cycle(self._filters), changes):
            for size in islice(sizes, RESIZES_A_FILTER):
                self._frame(size, settings, is_resize=True)
            while not self._frame(size, settings := wanted, is_resize=False):
                pass
        return [_row(kind, times) for kind, times in sorted(self._times.items())]

    def _frame(self, size: Size, settings: VideoSettings, is_resize: bool) -> bool:
        """Draw and time one frame, and return whether it used the filter asked for."""
        renderer, made = self._renderer, self._renderer.targets.pool.made
        started, cpu_before = time.perf_counter(), time.thread_time()
        plan = _plan(size, settings)
        if is_ready := is_resize or renderer.prepare(plan):
            self._plan = plan
        renderer.draw(BLACK, self._plan)
        spent = (time.perf_counter() - started, time.thread_time() - cpu_before)
        if is_resize:
            kind = "resize" if renderer.targets.pool.made == made else "resize, making images"
        else:
            kind = "new filter" if is_ready else "preparing a filter"
        self._times[kind].append(spent)
        renderer.finish()
        time.sleep(max(0, started + FRAME_SECONDS - time.perf_counter()))
        return is_ready


def _plan(size: Size, settings: VideoSettings) -> Plan:
    return plan_frame(size_of(BLACK), size, settings)


def _row(kind: str, times: list[tuple[float, float]]) -> Row:
    wall, cpu = zip(*times, strict=True)
    return {
        "frame": kind,
        "count": len(times),
        "median_ms": 1000 * median(wall),
        "worst_ms": 1000 * max(wall),
        "worst_cpu_ms": 1000 * max(cpu),
    }
