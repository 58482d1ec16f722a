"""Capture as a window sees it: commands that return at once, and messages for the player."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from terzetto.capture.activity import Activity, CaptureFlags, Listener, Setup
from terzetto.capture.address import StreamAddress
from terzetto.capture.settings import CaptureError, Container, NothingShownError
from terzetto.core.field import Field
from terzetto.emulation.emulator import Emulator
from terzetto.errors import TerzettoError, as_sentence
from terzetto.session.launch import Launch
from terzetto.settings.sections import Settings
from terzetto.storage.files import claim_dated_name, reason
from terzetto.storage.screenshots import LONGEST_TITLE
from terzetto.video.opengl.egl import WindowlessContext
from terzetto.video.renderer import GlContext

if TYPE_CHECKING:
    from terzetto.capture.manager import CaptureManager

log = logging.getLogger(__name__)


class Host(Protocol):
    """Only post() is called from other threads."""

    def post(self, job: Callable[[], None]) -> None: ...

    def tr(self, text: str, /) -> str: ...

    def tell(self, message: str) -> None: ...

    def warn(self, sentence: str) -> None: ...

    def show_capture(self, rates: str, trouble: str) -> None:
        """Also after `wanted` has changed. Each text is empty if there is none to show."""

    def quit(self, failure: TerzettoError) -> None: ...


class CaptureController(Listener):
    def __init__(self, launch: Launch, emulator: Emulator, host: Host) -> None:
        self.wanted: set[Activity] = set()  # running, or on the way to it
        self.open_context: Callable[[], GlContext] = WindowlessContext
        self._launch, self._emulator, self._host = launch, emulator, host
        self._orders = launch.capture
        self._settings = Settings()
        self._field_rate: float | None = None  # None until a game is loaded
        self._replay_setup: Setup | None = None
        self._rates = self._trouble = ""
        self._manager: CaptureManager | None = None
        self._worker = ThreadPoolExecutor(1, "capture")
        self._is_closed = False
        emulator.on_loaded = self._on_loaded

    def offer(self, field: Field) -> None:
        """On the emulation thread."""
        if self._manager:
            self._manager.offer(field)

    def apply(self, settings: Settings) -> None:
        """A recording or stream keeps its size and bitrate, but follows the filter."""
        self._settings = settings
        if self.wanted:
            self._later(lambda: self._open_manager().apply(settings.video))
        self._follow_replay_setting()
        self._show()

    def switch_recording(self) -> None:
        if Activity.RECORDING in self.wanted:
            self.stop(Activity.RECORDING)
        else:
            setup = self._setup()
            claim = partial(self._claim, "", setup.settings.container)
            self._start(Activity.RECORDING, lambda manager: manager.record(setup, claim(), True))
            self._host.tell(self._host.tr("Recording"))

    def stream(self, address: StreamAddress) -> None:
        setup = self._setup()
        self._start(Activity.STREAM, lambda manager: manager.stream(setup, address))
        self._host.tell(self._host.tr("Streaming to {0}").format(address))

    def save_replay(self) -> None:
        if Activity.REPLAY not in self.wanted:
            self._host.tell(self._host.tr("Instant replay is switched off"))
            return
        is_mkv = self._settings.capture.container == Container.MKV
        claim = partial(self._claim, " replay", Container.MKV if is_mkv else Container.MP4)
        self._later(lambda: self._open_manager().save_replay(claim(), True))

    def stop(self, activity: Activity) -> None:
        if activity not in self.wanted:
            return
        self.wanted.discard(activity)
        self._later(lambda: self._open_manager().stop(activity))
        if activity is Activity.STREAM:
            self._later(partial(self.stream_trouble, ""))
        self._show()

    def close(self) -> None:
        """After the emulator. Returns once all is on disk, or raises what kept it from that."""
        self._is_closed = True
        self._worker.shutdown()
        try:
            if self._manager:
                self._manager.close()
        except NothingShownError as error:
            if self._launch.capture.record:  # whoever gave the flag expects a file
                raise
            log.info("capture: %s", error)

    def _on_loaded(self, settings: Settings, field_rate: float) -> None:
        """On the emulator's thread: the game waits, so that what was ordered has its first field."""
        self._settings, self._field_rate = settings, field_rate
        orders, self._orders = self._orders, CaptureFlags()
        if orders != CaptureFlags():
            self._worker.submit(self._carry_out, orders, self._setup()).result()
        self._host.post(lambda: self.apply(self._settings))

    def _carry_out(self, orders: CaptureFlags, setup: Setup) -> None:
        manager = self._open_manager()
        try:
            if orders.export:
                manager.export(setup, orders.export)
            if orders.record:
                manager.record(setup, orders.record)
            if orders.stream:
                manager.stream(setup, orders.stream)
        finally:
            self.wanted |= manager.running.keys()

    def _follow_replay_setting(self) -> None:
        chosen, setup = self._settings.capture, None
        if chosen.replay and self._field_rate:
            setup = replace(self._setup(), settings=chosen.of_encoder())
        before, self._replay_setup = self._replay_setup, setup
        if _encoding_of(setup) != _encoding_of(before):
            self.stop(Activity.REPLAY)
            if setup:
                self._start(Activity.REPLAY, lambda manager: manager.keep_replay(setup))

    def _setup(self) -> Setup:
        assert self._field_rate is not None
        settings = self._settings
        return Setup(settings.capture, settings.video, self._field_rate, self.open_context)

    def _claim(self, kind: str, container: Container) -> Path:
        game, folder = self._emulator.game, self._launch.folders.recordings
        title = game.id.title[:LONGEST_TITLE] if game else "Terzetto"
        try:
            return claim_dated_name(folder, title + kind, f".{container}")
        except OSError as error:
            raise CaptureError(f"Nothing can be recorded in {folder}: {reason(error)}.") from error

    def _open_manager(self) -> "CaptureManager":
        from terzetto.capture.manager import (
            CaptureManager,  # FFmpeg is loaded only for those who capture
        )

        self._manager = self._manager or CaptureManager(self)
        return self._manager

    def _start(self, activity: Activity, start: Callable[["CaptureManager"], None]) -> None:
        def job() -> None:
            manager = self._open_manager()
            if activity not in manager.running:
                start(manager)

        self.wanted.add(activity)
        self._later(job, activity)
        self._show()

    def _later(self, job: Callable[[], object], starting: Activity | None = None) -> None:
        def attempt() -> None:
            try:
                job()
            except Exception as error:  # the executor would swallow it
                self._report(as_sentence(error, "The capture"), starting)

        if not self._is_closed:
            self._worker.submit(attempt)

    def _report(self, error: TerzettoError | None, activity: Activity | None) -> None:
        def on_host() -> None:
            if activity:
                self.stop(activity)
            if error and self._launch.field_limit:  # nobody may be there to read a warning
                self._host.quit(error)
            elif error:
                self._host.warn(str(error))

        if not self._is_closed:
            self._host.post(on_host)
        elif error:
            log.error("%s", error)

    def _show(self) -> None:
        self._emulator.run_state.recording = Activity.RECORDING in self.wanted
        if not (self.wanted and self._settings.capture.show_rates):
            self._rates = ""
        self._host.show_capture(self._rates, self._trouble)

    # The manager's listener: called on its threads.

    def rates(self, line: str) -> None:
        if self._settings.capture.show_rates:
            self._rates = line
            self._host.post(self._show)

    def saved(self, path: Path) -> None:
        self._host.post(lambda: self._host.tell(self._host.tr("Saved {0}").format(path.name)))

    def stream_trouble(self, sentence: str) -> None:
        self._trouble = sentence
        if sentence:
            log.warning("%s", sentence)
        self._host.post(self._show)

    def broke(self, activity: Activity, error: TerzettoError | None) -> None:
        self._report(error, activity)


def _encoding_of(setup: Setup | None) -> object:
    return setup and (setup.settings, setup.field_rate)
