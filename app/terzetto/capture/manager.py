"""Starts and stops captures, and shares a pipeline between those with equal settings."""

import logging
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from terzetto.capture.activity import Activity, Listener, Setup
from terzetto.capture.address import StreamAddress
from terzetto.capture.encoder import Encoder, Sink
from terzetto.capture.encoder_config import (
    VIDEO_SIZE,
    Codec,
    EncoderConfig,
    codec_for,
    config_for,
    exact_rate,
)
from terzetto.capture.pipeline import Pipeline
from terzetto.capture.recording import NewFile, Recording
from terzetto.capture.renderer import CaptureRenderer, is_gpu, open_ring
from terzetto.capture.replay import Replay
from terzetto.capture.settings import CaptureError, size_named
from terzetto.capture.stream import LiveStream
from terzetto.core.field import Field
from terzetto.errors import TerzettoError
from terzetto.video.ring import WaitingRing
from terzetto.video.settings import VideoSettings
from terzetto.video.software.renderer import SoftwareRenderer

log = logging.getLogger(__name__)


class Running(NamedTuple):
    pipeline: Pipeline[Any]
    sink: Sink | None  # an export has none


class CaptureManager:
    """The running captures. offer() and apply() return at once, on any thread.

    The rest may take long, and only one thread at a time may call them. An activity is started
    only while it is not running.
    """

    def __init__(self, listener: Listener, clock: Callable[[], float] = time.perf_counter) -> None:
        self.running: dict[Activity, Running] = {}  # replaced, never changed
        self._pipelines: tuple[Pipeline[Any], ...] = ()
        self._listener, self._clock = listener, clock

    def offer(self, field: Field) -> None:
        for pipeline in self._pipelines:
            pipeline.intake.offer(field)

    def apply(self, video: VideoSettings) -> None:
        for pipeline in self._pipelines:
            pipeline.renderer.wanted = video

    def record(self, setup: Setup, path: Path, is_claimed: bool = False) -> None:
        with ExitStack() as undo:
            file = NewFile(path, is_claimed)
            undo.callback(file.finish)
            pipeline = self._encoding(setup, codec_for(file.container, setup.settings))
            undo.pop_all()
        tracks = pipeline.consumer.codecs.tracks
        sink = Recording(file, tracks, lambda: self._listener.broke(Activity.RECORDING, None))
        self._begin(Activity.RECORDING, pipeline, sink)
        log.info("capture: recording to %s", path)

    def stream(self, setup: Setup, address: StreamAddress) -> None:
        pipeline = self._encoding(setup, Codec.H264)
        tracks, on_trouble = pipeline.consumer.codecs.tracks, self._listener.stream_trouble
        sink = LiveStream(address, tracks, pipeline.counts, on_trouble)
        self._begin(Activity.STREAM, pipeline, sink)

    def keep_replay(self, setup: Setup) -> None:
        self._begin(Activity.REPLAY, self._encoding(setup, Codec.H264), Replay())

    def save_replay(self, path: Path, is_claimed: bool = False) -> None:
        file = NewFile(path, is_claimed)
        pipeline, replay = self.running.get(Activity.REPLAY, (None, None))
        if pipeline is None or not isinstance(replay, Replay):
            file.finish()
            raise CaptureError("There is no replay to save: instant replay is not running.")
        recording = Recording(file, pipeline.consumer.codecs.tracks, on_failure=lambda: None)
        for encoded in replay.clip():
            recording.put(encoded)
        self._close_sink(recording)

    def export(self, setup: Setup, path: Path) -> None:
        if sys.platform != "linux":
            raise CaptureError("Frames can be exported only on Linux.")
        from terzetto.capture.export.ring import open_shared_ring
        from terzetto.capture.export.server import ExportServer

        size, rate = size_named(setup.settings.size) or VIDEO_SIZE, exact_rate(setup.field_rate)
        pipeline = self._new_pipeline(
            rate,
            lambda: CaptureRenderer(
                open_shared_ring(size, setup.video, setup.open_context), size, setup.video
            ),
            lambda renderer: ExportServer(path, renderer.ring, rate),
        )
        self._begin(Activity.EXPORT, pipeline, None)

    def stop(self, activity: Activity) -> None:
        """Stop a capture and finish writing it. Raises any error that prevented that."""
        if activity not in self.running:
            return
        pipeline, sink = self.running[activity]
        self._set_running({key: each for key, each in self.running.items() if key != activity})
        if pipeline in self._pipelines:
            pipeline.consumer.remove(sink)
        else:
            pipeline.close()
        if sink is not None:
            self._close_sink(sink)

    def close(self) -> None:
        """Stops everything, the recording last, so that it gets what the encoder still holds."""
        with ExitStack() as stopping:
            for activity in Activity:
                stopping.callback(self.stop, activity)

    def _close_sink(self, sink: Sink) -> None:
        sink.close()
        if isinstance(sink, Recording):
            log.info("capture: saved %s", sink.path)
            self._listener.saved(sink.path)

    def _begin(self, activity: Activity, pipeline: Pipeline[Any], sink: Sink | None) -> None:
        assert activity not in self.running
        if sink is not None:
            pipeline.consumer.add(sink)
        self._set_running({**self.running, activity: Running(pipeline, sink)})

    def _set_running(self, running: dict[Activity, Running]) -> None:
        self.running = running
        self._pipelines = tuple({each.pipeline for each in running.values()})

    def _encoding(self, setup: Setup, codec: Codec) -> Pipeline[Encoder]:
        config = config_for(codec, setup.settings, setup.field_rate)
        for pipeline in self._pipelines:
            if isinstance(pipeline.consumer, Encoder) and pipeline.consumer.config == config:
                return pipeline
        pipeline = self._new_pipeline(
            config.rate,
            lambda: _renderer(config, setup),
            lambda renderer: Encoder(config, renderer),
        )
        device, encoder = pipeline.renderer.ring.info, pipeline.consumer.codecs.video.name
        log.info("capture: %s (%s), encoded by %s", device.backend, device.name, encoder)
        return pipeline

    def _new_pipeline(
        self,
        rate: Fraction,
        open_renderer: Callable[[], CaptureRenderer],
        open_consumer: Callable[[Any], Any],
    ) -> Pipeline[Any]:
        def served() -> list[Activity]:
            return [key for key, each in self.running.items() if each.pipeline is pipeline]

        def on_rates(line: str) -> None:
            self._report_rates(line, served())

        def on_failure(error: TerzettoError) -> None:
            for activity in served():
                self._listener.broke(activity, error)

        pipeline = Pipeline(rate, open_renderer, open_consumer, on_rates, on_failure, self._clock)
        return pipeline

    def _report_rates(self, line: str, served: list[Activity]) -> None:
        """The log has every pipeline's line, but the overlay has room for one."""
        if not served:  # it is being stopped
            return
        if len(self._pipelines) > 1:
            line += f" ({', '.join(each.name.lower() for each in served)})"
        if next((each for each in Activity if each in self.running), None) in served:
            self._listener.rates(line)
        if served != [Activity.REPLAY]:  # which is often left on all the time
            log.info("%s", line)


def _renderer(config: EncoderConfig, setup: Setup) -> CaptureRenderer:
    numpy_ring = WaitingRing(SoftwareRenderer())
    if config.size is None:
        return CaptureRenderer(numpy_ring, None, setup.video)
    ring = open_ring(config.size, setup.video, setup.open_context)
    if is_gpu(ring.info):
        packs_nv12 = config.codec is Codec.H264
        return CaptureRenderer(ring, config.size, setup.video, packs_nv12)
    # For the filters that it has, numpy takes a tenth of the time that Mesa's CPU drivers do.
    return CaptureRenderer(ring, config.size, setup.video, numpy_ring=numpy_ring)
