"""Starts and stops captures, and shares a pipeline between those with equal settings."""

import logging
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from terzetto.capture.activity import Activity, Listener, Setup, Trouble
from terzetto.capture.address import StreamAddress
from terzetto.capture.encoder import Encoder, Sink
from terzetto.capture.encoder_config import (
    VIDEO_SIZE,
    Codec,
    codec_for,
    config_for,
    exact_rate,
)
from terzetto.capture.health import Health
from terzetto.capture.messages import LOWER_BITRATE, Totals
from terzetto.capture.pipeline import Pipeline
from terzetto.capture.recording import NewFile, Recording
from terzetto.capture.renderer import CaptureRenderer, open_renderer
from terzetto.capture.replay import Replay
from terzetto.capture.settings import CaptureError, size_named
from terzetto.capture.stream import LiveStream
from terzetto.core.field import Field
from terzetto.errors import TerzettoError
from terzetto.language import tr
from terzetto.video.settings import VideoSettings

log = logging.getLogger(__name__)


class Running(NamedTuple):
    pipeline: Pipeline[Any]
    sink: Sink | None  # an export has none
    health: Health


class CaptureManager:
    """The running captures. offer(), apply() and seconds() return at once, on any thread.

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
        for each in self.running.values():
            each.health.check_filter()

    def seconds(self, activity: Activity) -> float | None:
        """A recording's or stream's length so far; None if it is not under way."""
        sink = each.sink if (each := self.running.get(activity)) else None
        seconds = sink.seconds if isinstance(sink, Recording | LiveStream) else None
        return None if seconds is None else float(seconds)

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
        on_trouble = partial(self._listener.trouble, Activity.STREAM, Trouble.SERVER)
        sink = LiveStream(address, pipeline.consumer.codecs.tracks, pipeline.counts, on_trouble)
        self._begin(Activity.STREAM, pipeline, sink)

    def keep_replay(self, setup: Setup) -> None:
        self._begin(Activity.REPLAY, self._encoding(setup, Codec.H264), Replay())

    def save_replay(self, path: Path, is_claimed: bool = False) -> None:
        file = NewFile(path, is_claimed)
        running = self.running.get(Activity.REPLAY)
        if running is None or not isinstance(running.sink, Replay):
            file.finish()
            raise CaptureError(tr("There is no replay to save: instant replay is not running."))
        encoder = running.pipeline.consumer
        recording = Recording(file, encoder.codecs.tracks, on_failure=lambda: None)
        for encoded in running.sink.clip():
            recording.put(encoded)
        recording.close()
        lost = round(recording.seconds * encoder.config.rate) + 1 - recording.frames
        self._saved(recording.path, running.health.totals(recording.frames, lost))

    def export(self, setup: Setup, path: Path) -> None:
        if sys.platform != "linux":
            raise CaptureError(tr("Frames can be exported only on Linux."))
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
        pipeline, sink, health = self.running[activity]
        health.end()
        self._set_running({key: each for key, each in self.running.items() if key != activity})
        if pipeline in self._pipelines:
            pipeline.consumer.remove(sink)
        else:
            pipeline.close()
        if sink is not None:
            self._close_sink(sink, health)

    def close(self) -> None:
        """Stops everything, the recording last, so that it gets what the encoder still holds."""
        with ExitStack() as stopping:
            for activity in Activity:
                stopping.callback(self.stop, activity)

    def _close_sink(self, sink: Sink, health: Health) -> None:
        starved = health.starved  # now, as a shared pipeline goes on
        sink.close()
        if isinstance(sink, Recording):
            self._saved(sink.path, health.totals(sink.frames, starved))
        elif isinstance(sink, LiveStream):
            totals = health.totals(sink.frames, starved + sink.lost)
            if sink.frames_while_behind or sink.lost > starved:
                totals = replace(totals, advice=LOWER_BITRATE)
            self._listener.streamed(sink.address, totals)

    def _saved(self, path: Path, totals: Totals) -> None:
        log.info("capture: saved %s", path)
        self._listener.saved(path, totals)

    def _begin(self, activity: Activity, pipeline: Pipeline[Any], sink: Sink | None) -> None:
        assert activity not in self.running
        health = Health(activity, pipeline, sink, self._listener)
        if sink is not None:
            pipeline.consumer.add(sink)
        self._set_running({**self.running, activity: Running(pipeline, sink, health)})
        health.check_filter()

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
            lambda: open_renderer(config, setup.video, setup.open_context),
            lambda renderer: Encoder(config, renderer),
        )
        device, encoder = pipeline.renderer.ring.info, pipeline.consumer.codecs.video.name
        log.info("capture: %s (%s), encoded by %s", device.backend, device.name, encoder)
        return pipeline

    def _new_pipeline(
        self,
        rate: Fraction,
        open_drawing: Callable[[], CaptureRenderer],
        open_consumer: Callable[[Any], Any],
    ) -> Pipeline[Any]:
        def served() -> list[Activity]:
            return [key for key, each in self.running.items() if each.pipeline is pipeline]

        def on_rates(line: str) -> None:
            self._report_rates(line, served())
            for each in self.running.values():
                if each.pipeline is pipeline:
                    each.health.check_frames()

        def on_failure(error: TerzettoError) -> None:
            for activity in served():
                self._listener.broke(activity, error)

        pipeline = Pipeline(rate, open_drawing, open_consumer, on_rates, on_failure, self._clock)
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
