"""Record a moving pattern at 60 Hz, beside a render thread that draws it offscreen.

The defaults are 1920x1080 for a minute on a GPU, and 640x480 for ten seconds on a software device.
"""

import argparse
import logging
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

import numpy as np

from terzetto.bench.measure import milliseconds
from terzetto.bench.options import add_gpu
from terzetto.bench.pattern import FIELD_RATE, endless_fields
from terzetto.bench.report import Row, Table
from terzetto.capture.activity import Activity, Listener, Setup
from terzetto.capture.renderer import is_gpu
from terzetto.capture.settings import CaptureSettings
from terzetto.core.field import SAMPLE_RATE, Field
from terzetto.emulation.pacing import Clock, Pacer
from terzetto.session.launch import prepare_for_real_time
from terzetto.video.backends import candidates, open_renderer
from terzetto.video.geometry import Size
from terzetto.video.plan import plan_frame
from terzetto.video.probe import pattern
from terzetto.video.probe.options import checked, filter_name, whole_number
from terzetto.video.settings import Backend, VideoSettings, backend_named

WINDOW = Size(640, 480)
LONGEST_BASELINE_SECONDS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--size", metavar="WxH", help="the recording's width and height")
    add(
        "--seconds",
        type=checked(partial(whole_number, 1, 3600)),
        metavar="N",
        help="how long to record",
    )
    add(
        "--filter",
        type=checked(filter_name),
        default=VideoSettings().filter,
        metavar="NAME",
        help="the video filter to draw with",
    )
    add(
        "--backend",
        type=checked(backend_named),
        default=Backend.VULKAN,
        metavar="NAME",
        help="the renderer to draw with (default: vulkan)",
    )
    add_gpu(parser)


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    from terzetto.capture.manager import CaptureManager  # loads FFmpeg

    prepare_for_real_time()
    logging.getLogger("terzetto").setLevel(logging.WARNING)
    video = VideoSettings(filter=arguments.filter, backend=arguments.backend, gpu=arguments.gpu)
    with (
        closing(_Window(video)) as window,
        tempfile.TemporaryDirectory() as folder,
        closing(CaptureManager(Listener())) as manager,
    ):
        size, seconds = ("1920x1080", 60) if is_gpu(window.renderer.info) else ("640x480", 10)
        size, seconds = arguments.size or size, arguments.seconds or seconds
        setup, fields = Setup(CaptureSettings(size), video, FIELD_RATE), _fields()
        without = _play(fields, min(seconds, LONGEST_BASELINE_SECONDS), window, manager.offer)
        manager.record(setup, Path(folder, "bench.mp4"))
        pipeline = manager.running[Activity.RECORDING].pipeline
        recording = _play(fields, seconds, window, manager.offer)
    counts, codec = pipeline.counts, pipeline.consumer.codecs.video
    yield Table(
        "CPU time a frame, on the game's threads",
        [{"capture": "off", **without}, {"capture": "on", **recording}],
    )
    yield Table(
        "The recording",
        [
            {
                "size": size,
                "presented": counts.presented,
                "encoded": counts.encoded,
                "starved": counts.starved,
                "capture_ms": counts.capture_ms,
                "encode_ms": counts.encode_ms,
            }
        ],
        {"device": pipeline.renderer.ring.info.name, "encoder": f"{codec.name}, {codec.pix_fmt}"},
    )


class _Window:
    """Stands in for the render thread, as a GPU with no display has no swapchain."""

    def __init__(self, video: VideoSettings) -> None:
        self._thread = ThreadPoolExecutor(1, "render")
        backend = candidates(video.backend)[0]
        self.renderer = self._thread.submit(open_renderer, backend, gpu=video.gpu).result()
        self._plan = plan_frame(pattern.SIZE, WINDOW, video)

    def show(self, field: Field) -> Future[float]:
        return self._thread.submit(_cpu_ms, self.renderer.draw, field.picture, self._plan)

    def close(self) -> None:
        self._thread.submit(self.renderer.close)
        self._thread.shutdown()


def _fields() -> Iterator[Field]:
    hiss = np.random.default_rng(0).integers(-3000, 3000, (SAMPLE_RATE // FIELD_RATE, 2), np.int16)
    return endless_fields(hiss)


def _play(
    fields: Iterator[Field], seconds: int, window: _Window, offer: Callable[[Field], None]
) -> Row:
    handing_over, drawing = [], []
    pacer, clock = Pacer(time.perf_counter()), Clock()
    for field in islice(fields, seconds * FIELD_RATE):
        drawing.append(window.show(field))
        handing_over.append(_cpu_ms(offer, field))
        clock.sleep_until(pacer.next_due(clock.now(), FIELD_RATE, None))
    return {
        "render_thread_ms": median(each.result() for each in drawing),
        "emulation_thread_ms": median(handing_over),
    }


def _cpu_ms(work: Callable[..., None], *arguments: object) -> float:
    return milliseconds(partial(work, *arguments), clock=time.thread_time)[0]
