"""Replay a storm of resizes and filter changes offscreen, with the render-target pool on and off.

Every frame has another size than the one before. In `return` six sizes come round again; in `drag`
none does, so the pool can only put off the freeing.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial

import numpy as np

from terzetto.bench.report import Row, Table
from terzetto.player.launch import SWITCH_INTERVAL_SECONDS
from terzetto.video.filters import FILTERS
from terzetto.video.geometry import Size
from terzetto.video.plan import Plan, plan_frame
from terzetto.video.pool import DEFAULT_CAP_MB
from terzetto.video.presenter import size_of
from terzetto.video.probe.options import checked, whole_number
from terzetto.video.renderer import Renderer
from terzetto.video.settings import VideoSettings
from terzetto.video.thread import BLACK

SIZES = [
    Size(*each)
    for each in [(960, 720), (1280, 720), (1024, 768), (1920, 1080), (800, 600), (1600, 1200)]
]
SOFTWARE_SHRINK = 8  # what a frame costs the render thread does not depend on its size there
FRAMES_A_FILTER = 5
FRAME_SECONDS = 1 / 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    count = checked(partial(whole_number, 1, 100_000))
    parser.add_argument("--frames", type=count, default=300, metavar="N", help="in a storm (300)")
    parser.add_argument("--gpu", default="", help="part of a Vulkan device's name, or its number")


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    from terzetto.video.vulkan.renderer import VulkanRenderer  # needs a Vulkan loader

    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    rows: list[Row] = []
    for storm in ("return", "drag"):
        for cap in (DEFAULT_CAP_MB, 0):
            with closing(VulkanRenderer(gpu=arguments.gpu, pool_mb=cap)) as renderer:
                _compile_shaders(renderer)
                pool = renderer.targets.pool
                pool.made = pool.reused = 0
                times = _play(renderer, storm == "drag", arguments.frames)
                counts = {"made": pool.made, "reused": pool.reused}
                rows.append({"storm": storm, "pool": "on" if cap else "off", **times, **counts})
    yield Table("Render-thread time a frame, in a storm", rows, {"device": renderer.info.name})


def _plan(size: Size, settings: VideoSettings) -> Plan:
    return plan_frame(size_of(BLACK), size, settings)


def _compile_shaders(renderer: Renderer) -> None:
    """A window has this done on another thread, before it changes filter."""
    for name in FILTERS:
        renderer.draw(BLACK, _plan(Size(64, 64), VideoSettings(filter=name)))
    renderer.finish()


def _play(renderer: Renderer, drags: bool, frames: int) -> Row:
    choices = [VideoSettings(filter=name) for name in FILTERS]
    shrink = SOFTWARE_SHRINK if renderer.info.is_software else 1
    wall, cpu = [], []
    for number in range(frames):
        size = Size(
            *(side // shrink + drags * number // len(SIZES) for side in SIZES[number % len(SIZES)])
        )
        settings = choices[number // FRAMES_A_FILTER % len(choices)]
        started, cpu_before = time.perf_counter(), time.thread_time()
        renderer.draw(BLACK, _plan(size, settings))
        wall.append(1000 * (time.perf_counter() - started))
        cpu.append(1000 * (time.thread_time() - cpu_before))
        renderer.finish()
        time.sleep(max(0, started + FRAME_SECONDS - time.perf_counter()))
    return {
        "median_ms": float(np.median(wall)),
        "p99_ms": float(np.percentile(wall, 99)),
        "worst_ms": max(wall),
        "worst_cpu_ms": max(cpu),
    }
