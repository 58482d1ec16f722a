"""Measure the Vulkan renderer. Parts that need a window are left out where there is no display.

gpu: GPU time for upload, palette and filter. steady: Vulkan calls per frame, and leaks.
play: frame rates in a window. switches: the longest frame after each change of filter.
"""

import argparse
import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from statistics import median

from terzetto.bench.measure import has_display
from terzetto.bench.options import add_count, add_window
from terzetto.bench.report import Cell, Row, Table
from terzetto.bench.video.marks import follow_app, marks_for, rates
from terzetto.errors import TerzettoError
from terzetto.video.filters import FILTERS
from terzetto.video.geometry import Size
from terzetto.video.passes import Stage
from terzetto.video.probe.options import checked, filter_name, size_named
from terzetto.video.probe.run import Options, run_probe
from terzetto.video.settings import Backend, VideoSettings

log = logging.getLogger(__name__)

DEFAULT_FILTER = VideoSettings().filter
SECONDS_A_FILTER = 1  # a slow device draws fewer frames than the probe asks for
GPU_PROBE = Options(
    Backend.VULKAN,
    Size(1920, 1080),
    frames=300,
    warmup=3,
    filter=DEFAULT_FILTER,
    timeout=SECONDS_A_FILTER,
    offscreen=True,
    vsync=False,
)
STEADY_PROBE = replace(GPU_PROBE, size=Size(64, 48), timeout=600)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--only", nargs="+", choices=PARTS, default=list(PARTS), help="run only these parts")
    add("--filters", nargs="+", type=checked(filter_name), default=list(FILTERS), metavar="NAME")
    add(
        "--size",
        type=checked(size_named),
        default=GPU_PROBE.size,
        help="the output size in the gpu part (default: 1920x1080)",
    )
    add_count(parser, "--frames", 10_000, "frames to draw in the steady part")
    add_window(parser)


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    parts = [name for name in arguments.only if has_display() or name not in WINDOW_PARTS]
    if not parts:
        raise TerzettoError(f"There is no display, which {arguments.only[0]} needs.")
    if not has_display():
        log.info("There is no display, so nothing is measured in a window.")
    for name in parts:
        yield PARTS[name](arguments)


def _gpu_times(arguments: argparse.Namespace) -> Table:
    options = replace(GPU_PROBE, size=arguments.size, gpu=arguments.gpu)
    rows, device = [], None
    for name in arguments.filters:
        row: dict[str, Cell] = {"filter": name}
        for stage in Stage:
            result = run_probe(replace(options, filter=name, stage=stage))
            if result.error and (result.elapsed_seconds or 0) <= options.timeout:
                if stage is Stage.FRAGMENT:
                    raise TerzettoError(result.error)
                log.warning("%s", result.error)
            row[f"{stage}_ms"] = 1000 * median(result.gpu_seconds) if result.gpu_seconds else None
            device = result.device.name if result.device else device
        rows.append(row)
    size = f"{options.size.width}x{options.size.height}"
    return Table("Median GPU time a frame, by stage", rows, {"device": device, "size": size})


def _steady_play(arguments: argparse.Namespace) -> Table:
    from terzetto.bench.video.steady import steady_row  # needs a Vulkan loader

    options = replace(STEADY_PROBE, frames=arguments.frames, gpu=arguments.gpu)
    outputs = [options, replace(options, offscreen=False)] if has_display() else [options]
    return Table("Steady play: calls, Vulkan objects and memory", list(map(steady_row, outputs)))


def _frame_rates(arguments: argparse.Namespace) -> Table:
    acts = {
        "pattern": "a pattern at 60 Hz",
        "busy": "the same, beside a spinning thread",
        "demo": "the demo, in the default window",
    }
    rows: list[Row] = []
    for act, title in acts.items():
        marks = marks_for(arguments.seconds)
        steady = follow_app(act, arguments.window, [DEFAULT_FILTER], marks, arguments.gpu).steady
        longest = max(mark.longest_gap for mark in steady[1:])
        rows.append({"showing": title, **rates(steady), "longest_frame_ms": 1000 * longest})
    return Table(f"In a window, with {DEFAULT_FILTER}", rows)


def _switches(arguments: argparse.Namespace) -> Table:
    """Time filter switches. Each filter runs for two marks; the second is its baseline."""
    names = [DEFAULT_FILTER, *arguments.filters]
    script = [name for name in names for _ in range(2)]
    marks = follow_app("pattern", arguments.window, script, len(script) + 1, arguments.gpu).marks
    rows: list[Row] = [
        {
            "filter": name,
            "switching_ms": 1000 * switching.longest_gap,
            "settled_ms": 1000 * settled.longest_gap,
        }
        for name, switching, settled in zip(names, marks[1::2], marks[2::2], strict=True)
    ]
    return Table("The longest frame, in the second of a switch and in the next", rows[1:])


PARTS: dict[str, Callable[[argparse.Namespace], Table]] = {
    "gpu": _gpu_times,
    "steady": _steady_play,
    "play": _frame_rates,
    "switches": _switches,
}
WINDOW_PARTS = ("play", "switches")
