"""Starts and stops recordings, streams and the instant replay on a worker, and tells the player."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from terzetto.capture.activity import Activity, CaptureFlags, Listener, Setup, Trouble
from terzetto.capture.address import StreamAddress
from terzetto.capture.messages import Totals
from terzetto.capture.settings import CaptureError, Container, NothingShownError
from terzetto.core.field import Field
from terzetto.emulation.notices import Notice
from terzetto.errors import TerzettoError, as_sentence, reason
from terzetto.language import mark, tr
from terzetto.osd.marks import Mark, Symbol, clock_time
from terzetto.osd.status import Status
from terzetto.session.frontend import Change, Frontend
from terzetto.session.launch import Launch
from terzetto.session.messenger import Messenger
from terzetto.session.playback import Playback
from terzetto.settings.sections import Settings
from terzetto.storage.files import claim_dated_name
from terzetto.storage.screenshots import LONGEST_TITLE
from terzetto.workers import Worker

if TYPE_CHECKING:
    from terzetto.capture.manager import CaptureManager

log = logging.getLogger(__name__)

MARKS = {  # while it runs, and while it waits to
    Activity.RECORDING: (mark("REC {time}"), mark("Starting to record")),
    Activity.STREAM: (mark("LIVE {time}"), mark("Connecting")),
}


class CaptureController(Listener):
    def __init__(
        self,
        launch: Launch,
        playback: Playback,
        frontend: Frontend,
        messenger: Messenger,
        status: Status,
    ) -> None:
        self.wanted: set[Activity] = set()  # running, or being started
        self.on_change: Callable[[], None] = lambda: None  # of `wanted`
        self._launch, self._emulator = launch, playback.emulator
        self._frontend, self._messenger, self._status = frontend, messenger, status
        self._flags = launch.capture
        self._settings = Settings()
        self._field_rate: float | None = None  # None until a game is loaded
        self._replay_setup: Setup | None = None
        self._rates = ""
        self._manager: CaptureManager | None = None
        self._worker = Worker("capture", lambda sentence: self._report(TerzettoError(sentence)))
        self._shown: set[Activity] = set()  # `wanted`, as of the window's last refresh
        self._troubles: dict[tuple[Activity, Trouble], str] = {}
        self._warnings: list[str] = []  # about captures that have ended
        self._is_closed = False
        status.capture_marks = self.marks
        playback.emulator.on_loaded = self._on_loaded
        playback.field_listeners.append(self.offer)

    def offer(self, field: Field) -> None:
        """Pass a field to the running captures. The emulation thread calls it."""
        if self._manager:
            self._manager.offer(field)

    def marks(self) -> tuple[Mark, ...]:
        """REC with the recording's length, and LIVE with the stream's."""
        marks, manager = [], self._manager
        for activity, (running, waiting) in MARKS.items():
            if activity in self.wanted:
                seconds = manager.seconds(activity) if manager else None
                is_well = seconds is not None and all(
                    each is not activity for each, _ in self._troubles
                )
                text = tr(waiting) if seconds is None else tr(running, time=clock_time(seconds))
                symbol = Symbol.RED_DOT if is_well else Symbol.AMBER_DOT
                marks.append(Mark(symbol, text))
        return tuple(marks)

    def apply(self, settings: Settings) -> None:
        """A recording or stream keeps its size and bitrate, but follows the filter."""
        before, self._settings = self._settings.capture, settings
        if self.wanted & MARKS.keys() and before.of_encoder() != settings.capture.of_encoder():
            self._messenger.tell(tr("This takes effect when you next record or stream"))
        if self.wanted:
            self._worker.submit(lambda: self._open_manager().apply(settings.video))
        self._follow_replay_setting()
        self._show()

    def switch_recording(self) -> None:
        if Activity.RECORDING in self.wanted:
            self.stop(Activity.RECORDING)
        else:
            setup = self._setup()
            claim = partial(self._claim, self._title, setup.settings.container)
            self._start(Activity.RECORDING, lambda manager: manager.record(setup, claim(), True))

    def stream(self, address: StreamAddress) -> None:
        setup = self._setup()
        self._start(Activity.STREAM, lambda manager: manager.stream(setup, address))
        self._messenger.tell(tr("Streaming to {address}", address=address))

    def save_replay(self) -> None:
        if Activity.REPLAY not in self.wanted:
            self._messenger.tell(tr("Instant replay is switched off"))
            return
        is_mkv = self._settings.capture.container == Container.MKV
        container = Container.MKV if is_mkv else Container.MP4
        claim = partial(self._claim, f"{self._title} replay", container)
        self._worker.submit(lambda: self._open_manager().save_replay(claim(), True))

    def stop(self, activity: Activity) -> None:
        if activity not in self.wanted:
            return
        self.wanted.discard(activity)
        self._worker.submit(lambda: self._open_manager().stop(activity))
        self._show()

    def finish(self) -> tuple[list[str], TerzettoError | None]:
        """Stop every capture, and wait for the files. Returns their warnings, and any failure."""
        if self._is_closed:
            return [], None
        self._warnings.clear()
        failure = self._worker.submit(self._stop_all).result()
        self.wanted.clear()
        self._show()
        return list(self._warnings), failure

    def close(self) -> None:
        """Close the emulator first. Returns once all files are on disk, or raises the failure."""
        self._is_closed = True
        self._worker.close()
        if failure := self._stop_all():
            raise failure

    def _stop_all(self) -> TerzettoError | None:
        try:
            if self._manager:
                self._manager.close()
        except NothingShownError as error:
            if self._launch.capture.record:  # a user who passed --record expects a file
                return error
            self._warn_of_result(str(error))
        except Exception as error:
            return as_sentence(error, "The capture")
        return None

    def _on_loaded(self, settings: Settings, field_rate: float) -> None:
        """Start the captures that the command line asks for, in time for the first field.

        It runs on the emulator's worker, and the game does not start until it returns.
        """
        self._settings, self._field_rate = settings, field_rate
        flags, self._flags = self._flags, CaptureFlags()
        start = partial(self._start_flagged, flags, self._setup())
        if flags != CaptureFlags() and (error := self._worker.submit(start).result()):
            raise error  # which keeps the game from starting
        self._messenger.post(lambda: self.apply(self._settings))

    def _start_flagged(self, flags: CaptureFlags, setup: Setup) -> TerzettoError | None:
        manager = self._open_manager()
        try:
            if flags.export:
                manager.export(setup, flags.export)
            if flags.record:
                manager.record(setup, flags.record)
            if flags.stream:
                manager.stream(setup, flags.stream)
        except TerzettoError as error:
            return error
        finally:
            self.wanted |= manager.running.keys()
        return None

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
        return Setup(
            settings.capture, settings.video, self._field_rate, self._frontend.open_gl_context
        )

    @property
    def _title(self) -> str:
        game = self._emulator.game
        return game.id.title[:LONGEST_TITLE] if game else "Terzetto"

    def _claim(self, title: str, container: Container) -> Path:
        folder = self._settings.folders.for_recordings(self._launch.folders)
        try:
            return claim_dated_name(folder, title, f".{container}")
        except OSError as error:
            raise CaptureError(
                tr(
                    "Nothing can be recorded in {folder}: {reason}.",
                    folder=folder,
                    reason=reason(error),
                )
            ) from error

    def _open_manager(self) -> "CaptureManager":
        from terzetto.capture.manager import CaptureManager  # loads FFmpeg, which start-up avoids

        self._manager = self._manager or CaptureManager(self)
        return self._manager

    def _start(self, activity: Activity, start: Callable[["CaptureManager"], None]) -> None:
        def job() -> None:
            try:
                if activity not in self._open_manager().running:
                    start(self._open_manager())
            except Exception:
                self._messenger.post(partial(self.stop, activity))
                raise

        self.wanted.add(activity)
        self._worker.submit(job)
        self._show()

    def _report(self, error: TerzettoError) -> None:
        if self._launch.field_limit and not self._is_closed:  # a scripted run must fail, not warn
            self._messenger.post(partial(self._frontend.quit, error))
        else:
            self._messenger.warn(str(error))

    def _show(self) -> None:
        self._emulator.run_state.recording = Activity.RECORDING in self.wanted
        if not (self.wanted and self._settings.capture.show_rates):
            self._rates = ""
        self._status.show_capture_rates(self._rates)
        if self.wanted != self._shown:
            self._shown = set(self.wanted)
            self.on_change()
            self._frontend.refresh(Change.STATE)

    def _show_trouble(self, activity: Activity, trouble: Trouble, message: str | None) -> None:
        """Keep one notice for each kind of trouble, however many captures have it."""
        self._troubles.pop((activity, trouble), None)
        if message:
            self._troubles[activity, trouble] = message
        topic, notices = f"capture {trouble.name}", self._emulator.notices
        messages = (self._troubles.get((each, trouble)) for each in Activity)
        if first := next(filter(None, messages), None):
            notices.show(Notice(topic, first, is_warning=True, outlasts_game=True))
        else:
            notices.withdraw(topic)

    def _sum_up(self, message: str, totals: Totals, subject: object) -> None:
        if totals.is_poor:
            self._warn_of_result(message)
        else:
            self._messenger.tell(message)
            if totals.lost:
                log.info("capture: %s", message)
        if name := totals.missing_filter:
            self._warn_of_result(
                tr("{name} was drawn without the {filter} filter.", name=subject, filter=name)
            )

    def _warn_of_result(self, message: str) -> None:
        self._warnings.append(message)
        self._messenger.warn(message)

    # The Listener interface, which CaptureManager calls on its own threads.

    def rates(self, line: str) -> None:
        if self._settings.capture.show_rates:
            self._rates = line
            self._messenger.post(self._show)

    def saved(self, path: Path, totals: Totals) -> None:
        self._sum_up(totals.of_file(path), totals, path.name)

    def streamed(self, address: StreamAddress, totals: Totals) -> None:
        self._sum_up(totals.of_stream(address), totals, address)

    def trouble(self, activity: Activity, trouble: Trouble, message: str | None) -> None:
        if message:
            log.warning("%s", message)
        self._messenger.post(partial(self._show_trouble, activity, trouble, message))

    def broke(self, activity: Activity, error: TerzettoError | None) -> None:
        self._messenger.post(partial(self.stop, activity))
        if error:
            self._report(error)


def _encoding_of(setup: Setup | None) -> object:
    return setup and (setup.settings, setup.field_rate)
