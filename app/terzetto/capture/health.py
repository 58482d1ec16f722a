"""Watches one capture, and reports lost frames and a filter that cannot be drawn."""

import threading
from dataclasses import replace
from typing import Any

from terzetto.capture.activity import Activity, Listener, Trouble
from terzetto.capture.encoder import Sink
from terzetto.capture.messages import (
    FASTER_DISK,
    LIGHTER_FILTER,
    LOWER_BITRATE,
    OTHER_FILTER,
    SMALLER_SIZE,
    Totals,
)
from terzetto.capture.pipeline import Pipeline
from terzetto.capture.renderer import NUMPY_FILTERS
from terzetto.language import mark, sentences, tr

FEWEST_FRAMES_REPORTED = 3  # lost between two checks; fewer show only in the totals
CHECKS_TO_RECOVER = 10  # in a row with no report, so that a notice does not flicker

LOSING_FRAMES = {  # an export is left out, as its consumer sets its own pace
    Activity.RECORDING: mark("The recording is losing frames."),
    Activity.STREAM: mark("The stream is losing frames."),
    Activity.REPLAY: mark("The instant replay is losing frames."),
}


class Health:
    """Any thread may call its methods."""

    def __init__(
        self, activity: Activity, pipeline: Pipeline[Any], sink: Sink | None, listener: Listener
    ) -> None:
        self._activity, self._sink, self._listener = activity, sink, listener
        self._counts, self._renderer = pipeline.counts, pipeline.renderer
        self._at_start = replace(self._counts)  # a shared pipeline may have been running for long
        self._starved = self._counts.starved
        self._good_checks = self._frames_while_behind = 0
        self._advice = self._missing_filter = ""
        self._lock = threading.Lock()  # guards the next two
        self._reported: dict[Trouble, str] = {}
        self._has_ended = False

    def check_frames(self) -> None:
        """Call it once a second."""
        self.check_filter()  # a preset loads in the background, and may fail later
        advice = self._what_to_change()
        self._frames_while_behind = self._sink.frames_while_behind if self._sink else 0
        before, self._starved = self._starved, self._counts.starved
        if self._starved - before < FEWEST_FRAMES_REPORTED or self._sink is None:
            self._good_checks += 1
            if self._good_checks >= CHECKS_TO_RECOVER:
                self._report(Trouble.FRAMES, None)
            return
        self._good_checks, self._advice = 0, advice
        message = sentences(tr(LOSING_FRAMES[self._activity]), tr(self._advice))
        is_servers_fault = self._advice == LOWER_BITRATE  # which the stream reports itself
        self._report(Trouble.FRAMES, None if is_servers_fault else message)

    def check_filter(self) -> None:
        message = None
        if name := self._renderer.missing_filter:
            self._missing_filter = name
            lack = tr(
                "The capture is drawn without the {filter} filter, which needs Vulkan or OpenGL.",
                filter=name,
            )
            message = sentences(lack, tr(OTHER_FILTER))
        elif error := self._renderer.preset_error:
            message = sentences(tr("The capture is drawn without the shader preset."), error)
        self._report(Trouble.FILTER, message)

    def end(self) -> None:
        """Withdraw what has been reported, and report no more."""
        with self._lock:
            self._has_ended = True
            for trouble in self._reported:
                self._listener.trouble(self._activity, trouble, None)

    @property
    def starved(self) -> int:
        return self._counts.starved - self._at_start.starved

    def totals(self, kept: int, lost: int) -> Totals:
        return Totals(kept, lost, self._advice or self._what_to_change(), self._missing_filter)

    def _what_to_change(self) -> str:
        sink = self._sink
        # The disk or server may have fallen behind since the last check, and caught up again.
        if sink and (sink.is_behind or sink.frames_while_behind > self._frames_while_behind):
            return LOWER_BITRATE if sink.is_live else FASTER_DISK
        counts = self._counts.since(self._at_start)
        is_heavy = self._renderer.filter not in NUMPY_FILTERS
        is_drawing_slower = counts.draw_seconds + counts.gpu_seconds >= counts.encode_seconds
        return LIGHTER_FILTER if is_heavy and is_drawing_slower else SMALLER_SIZE

    def _report(self, trouble: Trouble, message: str | None) -> None:
        with self._lock:
            if self._has_ended or self._reported.get(trouble) == message:
                return
            if message:
                self._reported[trouble] = message
            else:
                del self._reported[trouble]
            self._listener.trouble(self._activity, trouble, message)
