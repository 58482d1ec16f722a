"""Sound that is queued inside PulseAudio, or PipeWire's stand-in for it.

SDL keeps the server's buffer at one fixed length, so a longer queue in front of it is no help when
one of its threads is late. Here the server's buffer is the whole queue, and no thread lies between.
"""

import ctypes
import os
import time
from collections.abc import Callable
from ctypes import POINTER, byref, c_char_p, c_int, c_int64, c_size_t, c_uint8, c_uint32, c_void_p
from functools import cache

from terzetto.core.field import SAMPLE_RATE
from terzetto.emulation.resampler import BYTES_PER_SAMPLE, CHANNELS, Samples

S16LE = 3
# libpulse's states. A lower number means that it is still working, and a higher that it failed.
CONTEXT_READY, STREAM_READY, OPERATION_DONE = 4, 2, 1
NO_AUTOSPAWN = 1  # starting a server would block, and SDL has already tried
EARLY_REQUESTS = 0x4000  # the server takes one block at a time, and reports each at once
SERVERS_CHOICE = 0xFFFF_FFFF
TIMED_OUT = 8

BLOCK_SAMPLES = 441
CAPACITY_SAMPLES = SAMPLE_RATE // 2  # more than is ever queued
POLL_SECONDS = 0.002
TIMEOUT_SECONDS = 5.0


class PulseError(Exception):
    """The server would not open a stream. The text is libpulse's own."""


class _SampleSpec(ctypes.Structure):
    _fields_ = (("format", c_int), ("rate", c_uint32), ("channels", c_uint8))


class _BufferAttr(ctypes.Structure):
    _fields_ = [
        (name, c_uint32) for name in ("maxlength", "tlength", "prebuf", "minreq", "fragsize")
    ]


class _SinkInfo(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("index", c_uint32), ("description", c_char_p))  # and more


_OnSink = ctypes.CFUNCTYPE(None, c_void_p, POINTER(_SinkInfo), c_int, c_void_p)

_SIGNATURES = {  # the result, and then the arguments
    "mainloop_new": (c_void_p,),
    "mainloop_get_api": (c_void_p, c_void_p),
    "mainloop_iterate": (c_int, c_void_p, c_int, c_void_p),
    "mainloop_free": (None, c_void_p),
    "context_new": (c_void_p, c_void_p, c_char_p),
    "context_connect": (c_int, c_void_p, c_char_p, c_int, c_void_p),
    "context_get_state": (c_int, c_void_p),
    "context_get_sink_info_list": (c_void_p, c_void_p, _OnSink, c_void_p),
    "context_errno": (c_int, c_void_p),
    "context_disconnect": (None, c_void_p),
    "context_unref": (None, c_void_p),
    "operation_get_state": (c_int, c_void_p),
    "operation_unref": (None, c_void_p),
    "stream_new": (c_void_p, c_void_p, c_char_p, c_void_p, c_void_p),
    "stream_connect_playback": (c_int, c_void_p, c_char_p, c_void_p, c_int, c_void_p, c_void_p),
    "stream_get_state": (c_int, c_void_p),
    "stream_get_buffer_attr": (POINTER(_BufferAttr), c_void_p),
    "stream_get_underflow_index": (c_int64, c_void_p),
    "stream_writable_size": (c_size_t, c_void_p),
    "stream_write": (c_int, c_void_p, c_char_p, c_size_t, c_void_p, c_int64, c_int),
    "stream_unref": (None, c_void_p),
    "strerror": (c_char_p, c_int),
}


@cache
def _library() -> ctypes.CDLL:
    """libpulse, loaded so that its calls keep the GIL.

    Two threads use a stream and libpulse is not thread-safe, so the GIL serves as its lock. None of
    these calls waits for the server, and releasing the GIL would mean waiting to get it back.
    """
    library = ctypes.PyDLL("libpulse.so.0")
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, f"pa_{name}")
        function.restype, function.argtypes = result, arguments
    return library


class PulseStream:
    """A stream to the output that SDL lists under `name`, or else to the default one."""

    least_fill = 0.036  # more than SDL's, as no other buffer follows this one

    def __init__(self, name: bytes | None, app_name: bytes) -> None:
        os.environ.pop("PULSE_LATENCY_MSEC", None)  # it would override the buffer's sizes
        self._pulse = pulse = _library()
        self._loop = pulse.pa_mainloop_new()
        self._context = pulse.pa_context_new(pulse.pa_mainloop_get_api(self._loop), app_name)
        self._stream = None
        self._last_underflow = -1
        try:
            pulse.pa_context_connect(self._context, None, NO_AUTOSPAWN, None)
            self._await(pulse.pa_context_get_state, self._context, CONTEXT_READY)
            self._connect(name and self._sink_called(name), app_name)
        except PulseError:
            self.close()
            raise

    @property
    def is_lost(self) -> bool:
        self._exchange_messages()
        return bool(self._pulse.pa_stream_get_state(self._stream) != STREAM_READY)

    def queued(self) -> int:
        """The samples that the server holds. The first call after it has run dry gives 0."""
        pulse, stream = self._pulse, self._stream
        self._exchange_messages()
        if not (buffer := pulse.pa_stream_get_buffer_attr(stream)):  # the stream is lost
            return 0
        # PipeWire leaves part of a block unplayed, so a buffer that ran dry may not be empty.
        if (underflow := pulse.pa_stream_get_underflow_index(stream)) != self._last_underflow:
            self._last_underflow = underflow
            return 0
        size = int(buffer.contents.tlength - pulse.pa_stream_writable_size(stream))
        return max(0, size // BYTES_PER_SAMPLE)

    def enqueue(self, samples: Samples) -> None:
        self._pulse.pa_stream_write(self._stream, samples.tobytes(), samples.nbytes, None, 0, 0)
        self._exchange_messages()

    def close(self) -> None:
        self._pulse.pa_context_disconnect(self._context)
        if self._stream:
            self._pulse.pa_stream_unref(self._stream)
        self._pulse.pa_context_unref(self._context)
        self._pulse.pa_mainloop_free(self._loop)

    def _connect(self, sink: bytes | None, title: bytes) -> None:
        pulse, format = self._pulse, _SampleSpec(S16LE, SAMPLE_RATE, CHANNELS)
        self._stream = pulse.pa_stream_new(self._context, title, byref(format), None)
        block, capacity = BLOCK_SAMPLES * BYTES_PER_SAMPLE, CAPACITY_SAMPLES * BYTES_PER_SAMPLE
        sizes = _BufferAttr(SERVERS_CHOICE, tlength=capacity, prebuf=block, minreq=block)
        pulse.pa_stream_connect_playback(
            self._stream, sink, byref(sizes), EARLY_REQUESTS, None, None
        )
        self._await(pulse.pa_stream_get_state, self._stream, STREAM_READY)

    def _sink_called(self, name: bytes) -> bytes:
        """SDL names each sink by its description, and numbers those that share one from 2."""
        sinks: dict[bytes, bytes] = {}
        descriptions: list[bytes] = []

        def add(_context: int, sink: "ctypes._Pointer[_SinkInfo]", is_end: int, _data: int) -> None:
            if not is_end:
                descriptions.append(description := sink.contents.description)
                count = descriptions.count(description)
                suffix = b" (%d)" % count if count > 1 else b""
                sinks[description + suffix] = sink.contents.name

        self._on_sink = _OnSink(add)  # it must outlive a listing that times out
        if listing := self._pulse.pa_context_get_sink_info_list(self._context, self._on_sink, None):
            try:
                self._await(self._pulse.pa_operation_get_state, listing, OPERATION_DONE)
            finally:
                self._pulse.pa_operation_unref(listing)
        return sinks.get(name, name)  # the server refuses a name that it does not know

    def _await(self, state_of: Callable[[int], int], handle: int, wanted: int) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while state_of(handle) < wanted and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
            self._exchange_messages()
        if state_of(handle) != wanted:
            error = self._pulse.pa_context_errno(self._context) or TIMED_OUT
            raise PulseError(self._pulse.pa_strerror(error).decode(errors="replace"))

    def _exchange_messages(self) -> None:
        """Send and receive whatever can be without waiting."""
        while self._pulse.pa_mainloop_iterate(self._loop, False, None) > 0:
            pass
