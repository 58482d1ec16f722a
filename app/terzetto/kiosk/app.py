"""The kiosk: it owns the parts, and is the host of the input_controller and the listener of the emulator."""

import logging
import math
import signal
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from terzetto.capture.activity import Activity
from terzetto.controls.bindings import Target
from terzetto.controls.defaults import QUICK_MENU
from terzetto.controls.router import InputRouter
from terzetto.controls.settings import HOTKEYS
from terzetto.core import Field
from terzetto.disc import DiscError
from terzetto.emulation.emulator import WAIT_EXPLANATIONS, Emulator, Wait
from terzetto.emulation.pacing import Refresh
from terzetto.emulation.troubleshooting import Troubleshooter
from terzetto.errors import TerzettoError
from terzetto.kiosk.choices import KioskChoices
from terzetto.kiosk.commands import game_commands
from terzetto.kiosk.display import Display
from terzetto.kiosk.play_clock import PlayClock
from terzetto.kiosk.text import render_text
from terzetto.osd.status import Status
from terzetto.session.capture_controller import CaptureController
from terzetto.session.display_loss import DisplayLoss
from terzetto.session.host import Cursor
from terzetto.session.input_controller import InputController
from terzetto.session.launch import Launch, prepare_for_real_time, quit_signals
from terzetto.session.remote import Remote, deliver, failure_of
from terzetto.storage.saves.folder import SaveAtRiskError, SaveError
from terzetto.storage.screenshots import save_screenshot
from terzetto.video.backends import filters_offered

log = logging.getLogger(__name__)

WARNING_SECONDS = 10.0
UNITS_DOWN = 560  # the screen's height in the messages' units, which are read from a sofa


def run_kiosk(launch: Launch) -> None:
    """Returns once the player has quit. Raises the failure that ended the game, if one did."""
    if launch.disc is None:
        raise TerzettoError("--kiosk needs a disc or --demo to play.")
    prepare_for_real_time()
    kiosk = Kiosk(launch)
    for number in quit_signals():
        signal.signal(number, lambda *_: kiosk.quit())
    kiosk.play(launch.disc)


class Kiosk:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._is_quitting = self._was_warned_of_loss = False
        self._failure: TerzettoError | None = None
        self._save_failure: SaveError | None = None
        self._housekeeping = ThreadPoolExecutor(1, "housekeeping")
        self.choices = KioskChoices(launch, self._later, self._apply_settings)
        self._display = Display(self.choices.current.video)
        self.post, screen = self._display.post, self._display.thread
        self._status = Status(screen, screen.frame_times, render_text)
        self.emulator = Emulator(launch.folders, self, router := InputRouter(screen.layout))
        self.emulator.read_settings = lambda: self.choices.stack
        self.remote = Remote(self.emulator, self)
        self.troubleshooter = Troubleshooter(self.emulator, launch.folders, self.choices.store)
        self.input_controller = InputController(self, router, screen, render_text)
        self.emulator.notices.on_change = partial(self.post, self.input_controller.menu.refresh)
        self.capture_controller = CaptureController(launch, self.emulator, self)
        self._play_clock = PlayClock(launch.folders.library_file, self._housekeeping)
        self._commands = game_commands(self)
        self._display_loss = DisplayLoss(self.emulator.close, self.capture_controller.close)

    def play(self, disc: Path) -> None:
        display = self._display
        with self._housekeeping, ExitStack() as ending:
            for part in (
                display,
                self._status,
                self.capture_controller,
                self.emulator,
                self.input_controller,
            ):
                ending.callback(part.close)  # the last is closed first
            ending.callback(self._play_clock.close)
            ending.callback(self.quit)
            display.open(self.input_controller)
            self._display_loss.watch_xlib()
            self._apply_settings()
            self.input_controller.take_mouse()
            self.input_controller.start_pads(self._launch.folders.pad_mappings)
            stack, limit = self.choices.stack, self._launch.field_limit
            opening = self.emulator.submit(self.emulator.insert, disc, stack, limit)
            opening.add_done_callback(lambda _: self.post(partial(self._on_opened, disc, opening)))
            while not self._is_quitting:
                self.input_controller.tick()
                self._play_clock.tick(not self.emulator.run_state.paused)
                self._show_notices()
                self._status.tick(display.size.width, display.size.height / UNITS_DOWN)
                if not display.wait(self.input_controller.tick_seconds):
                    self.quit()
        if isinstance(self._save_failure, SaveAtRiskError):
            raise self._save_failure
        if self._failure:
            raise self._failure

    def quit(self, failure: TerzettoError | None = None) -> None:
        self._is_quitting, self._failure = True, self._failure or failure

    def take_screenshot(self, as_shown: bool) -> None:
        if game := self.emulator.game:
            picture, folder = self._display.thread.screenshot(as_shown), self._launch.folders
            saving = self._housekeeping.submit(
                lambda: save_screenshot(picture.result(), folder.screenshots, game.id.title)
            )
            self.when_done(saving, lambda path: self.tell(f"Saved {path.name}"))

    def _quit_if_meant(self) -> None:
        if isinstance(self._save_failure, SaveAtRiskError) and not self._was_warned_of_loss:
            self._was_warned_of_loss = True
            self.warn(f"{self._save_failure} Quit again to leave without it.")
        else:
            self.quit()

    def _on_opened(self, disc: Path, opening: Future[None]) -> None:
        if failure := failure_of(opening):
            self.quit(TerzettoError(failure))
        elif self.emulator.game:
            self._follow_game(disc)
            is_shown = any(notice.actions for notice in self.emulator.notices.current)
            self.tell(f"Menu: {self._menu_keys}" if self._menu_keys and not is_shown else "")
            for mistake in self.choices.mistakes:
                self.warn(mistake)

    def _follow_game(self, disc: Path) -> None:
        if game := self.emulator.game:
            self.choices.follow_game(game.id)
            self._play_clock.start(disc, game)
            self.troubleshooter.mention_kanji_rom()

    def _on_halted(self, error: TerzettoError | None) -> None:
        is_unreadable = isinstance(error, DiscError) and isinstance(error.__cause__, OSError)
        if is_unreadable and not self._launch.field_limit:
            self.warn(str(error))
            if (
                not self.input_controller.menu.is_open
            ):  # to go on once the drive is back, or to quit
                self.input_controller.menu.toggle()
        else:
            self.quit(error)

    @property
    def _menu_keys(self) -> str:
        ways = self.input_controller.router.bindings.chords[Target(HOTKEYS, QUICK_MENU)]
        return ", ".join(map("+".join, ways))

    def _show_notices(self) -> None:
        """While the menu is open it shows the questions itself, beside their answers."""
        notices = self.emulator.notices.current
        texts = [notice.text for notice in notices if not notice.actions]
        if not self.input_controller.menu.is_open and len(texts) < len(notices):
            texts += [notice.text for notice in notices if notice.actions]
            texts.append(f"Answer in the menu: {self._menu_keys or 'Esc'}")
        self._status.show_notices(tuple(texts))

    def _apply_settings(self) -> None:
        settings = self.choices.current
        self._display.apply(settings.video)
        self._status.show_statistics(settings.overlay.frame_rate, settings.overlay.graph)
        self.emulator.apply(settings)
        self.capture_controller.apply(settings)
        self.input_controller.apply_settings()

    def _later(self, job: Callable[..., object], *arguments: object) -> None:
        self.when_done(self._housekeeping.submit(job, *arguments), lambda _: None)

    # For the input_controller, the remote and the capture_controller.

    @property
    def filters(self) -> list[str]:
        return filters_offered(self._display.backend)

    @property
    def is_recording(self) -> bool:
        return Activity.RECORDING in self.capture_controller.wanted

    def show_capture(self, rates: str, trouble: str) -> None:
        self._status.show_capture_rates(trouble or rates)

    def tr(self, text: str, /) -> str:
        return text

    def tell(self, message: str) -> None:
        self._status.show_message(message)

    def when_done(self, job: Future[Any], use: Callable[[Any], object]) -> None:
        job.add_done_callback(lambda _: self.post(partial(deliver, job, use, self.warn)))

    def follow(self, command: Future[Any], success: str) -> None:
        self.when_done(command, lambda _: self.tell(success))

    def run(self, command: str) -> None:
        if command == "quit":
            self._quit_if_meant()
        elif self.emulator.game:
            self._commands[command]()

    def set_paused(self, paused: bool) -> None:
        self.emulator.run_state.set_paused(paused)

    def set_cursor(self, cursor: Cursor) -> None:
        self._display.events.set_cursor(cursor)

    # The emulator's listener: called on its threads.

    def disc_accepted(self) -> None:
        if self._is_quitting:
            raise CancelledError

    def progress(self, wait: Wait, done: int, total: int) -> None:
        self.disc_accepted()
        text = f"{WAIT_EXPLANATIONS[wait]} {100 * done // max(1, total)} %"
        self.post(partial(self._status.show_message, text, math.inf))

    def game_switched(self, path: Path | None) -> None:
        if path:
            self.post(partial(self._follow_game, path))
        else:
            self.post(partial(self.quit, TerzettoError("The game could not be started again.")))

    def warn(self, sentence: str) -> None:
        log.warning("%s", sentence)
        self.post(partial(self._status.show_message, sentence, WARNING_SECONDS))

    def troubled(self, sentence: str) -> None:
        self.troubleshooter.advise(sentence)

    def save_status(self, failure: SaveError | None) -> None:
        self._save_failure = failure
        if failure:
            log.warning("%s", failure)

    def present(self, field: Field) -> None:
        self._display.thread.show_field(field)
        self.capture_controller.offer(field)

    def latest_refresh(self) -> Refresh | None:
        rate = self._display.refresh_rate
        return Refresh(self._display.thread.last_refresh, rate) if rate else None

    def halted(self, error: TerzettoError | None) -> None:
        self.post(partial(self._on_halted, error))
