"""The running application. It owns every part that a window needs, and uses no toolkit."""

import logging
import math
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import cached_property, partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from terzetto.controls.router import InputRouter
from terzetto.emulation.emulator import RESUME
from terzetto.emulation.process import return_free_memory
from terzetto.errors import TerzettoError, as_sentence
from terzetto.language import sentences, tr
from terzetto.osd.status import Status
from terzetto.session.capture_controller import CaptureController
from terzetto.session.cheat_list import CheatList
from terzetto.session.commands import Command, Commands
from terzetto.session.core_chooser import CoreChooser
from terzetto.session.developer_tools import DeveloperTools
from terzetto.session.display_loss import DisplayLoss
from terzetto.session.field_readout import FieldReadout
from terzetto.session.frontend import Change, Frontend
from terzetto.session.input_controller import InputController
from terzetto.session.launch import Launch
from terzetto.session.library import Library
from terzetto.session.messenger import Messenger
from terzetto.session.movie_controller import MovieController
from terzetto.session.playback import Playback
from terzetto.session.quick_menu import QuickMenu
from terzetto.session.quick_settings import QuickSettings
from terzetto.session.settings_store import SettingsStore
from terzetto.session.state_slots import StateSlots
from terzetto.session.video_output import VideoOutput, find_gpus
from terzetto.storage.saves.folder import SaveAtRiskError
from terzetto.storage.screenshots import save_screenshot
from terzetto.workers import Worker

log = logging.getLogger(__name__)

Result = TypeVar("Result")

VIDEO = "video"  # the topic of the warnings that a change of video settings may put right
SETTLING_SECONDS = 3  # from a game's start until the memory that starting it took is free again
READ_AT_OPENING = (
    *(("console", name) for name in ("region", "bios", "use_bios", "kanji_rom")),
    ("saves", "shared"),
)


class Session:
    """A window adds the commands, calls `start`, and then `tick` every `input.tick_seconds`."""

    def __init__(self, launch: Launch, frontend: Frontend) -> None:
        self.launch, self._frontend = launch, frontend
        self.failure: TerzettoError | None = None  # the error that the process exits with
        self.is_closed = False
        self._settles_at = math.inf
        self.commands = Commands()
        self.worker = Worker("background job", self._warn)  # for small jobs, such as screenshots

        folders = launch.folders
        self.settings = settings = SettingsStore(
            folders.settings_file, launch.overrides, self._warn
        )
        warn_of_video = partial(self._warn, topic=VIDEO)
        self.video = VideoOutput(settings.current.video, frontend, warn_of_video, self._on_no_video)
        screen = self.video.thread
        self.status = Status(screen, screen.frame_times, frontend.render_text, self._warn)
        self.messenger = messenger = Messenger(frontend, self.status)
        router = InputRouter(screen.layout)
        self.playback = playback = Playback(launch, frontend, messenger, settings, screen, router)
        self.tools = DeveloperTools(launch.tools, playback, messenger)
        self.slots = StateSlots(playback, messenger)
        self.movies = MovieController(launch, playback, frontend, messenger)
        self.status.movie_marks = self.movies.marks
        self.cheats = CheatList(launch, playback, messenger)
        self.readout = FieldReadout(playback, screen, frontend)
        self.cores = CoreChooser(playback, settings, messenger)
        self.capture = CaptureController(launch, playback, frontend, messenger, self.status)
        # A kiosk only logs library failures: its disk may be read-only, and players cannot fix it.
        self.library = Library(folders.library_file, log.warning if launch.kiosk else self._warn)
        quick_settings = QuickSettings(settings, self.video)
        menu = QuickMenu(self.commands, playback, self.slots, quick_settings, router)
        self.input = InputController(frontend, messenger, router, screen, menu, playback)
        self.display_loss = DisplayLoss(playback.close, self.capture.close)

        self._applied, self._applied_to = settings.current, playback.game
        settings.on_change = self._apply_settings
        playback.on_game_changed = self._follow_game
        self.input.on_pads_moved = lambda names: settings.change("pads", order=names)
        playback.notices.on_change = partial(messenger.post, self._follow_notices)
        self.capture.on_change = menu.refresh
        playback.on_disc_lost = menu.open  # from it the player can resume, or quit

    @cached_property
    def gpus(self) -> Future[dict[str, str]]:
        """The result of `find_gpus`. The search starts when this is first read."""
        return self.worker.submit(find_gpus)

    def add_commands(self, commands: Iterable[Command]) -> None:
        self.commands.update((command.name, command) for command in commands)

    def start(self) -> None:
        """Raises TerzettoError if there can be no window, or a tool cannot start."""
        self.tools.start()
        self.video.start()
        self._apply_settings()
        self.playback.open_launch_disc()
        self.input.pads.start(self.launch.folders.pad_mappings)
        for mistake in self.settings.mistakes:
            self._warn(mistake)

    def tick(self) -> None:
        self.input.tick()
        shows_paused = self.playback.is_paused and not self.input.menu.is_open
        paused = tr("Paused") if shows_paused else ""
        self.status.show_paused(tr("Stopped in GDB") if self.playback.run_state.is_held else paused)
        self.status.tick(self.video.size.width, self._frontend.text_scale)
        self.readout.tick(self.video.size.width)
        self.playback.rebuilds.tick()
        if (game := self.playback.game) and game.states.has_played:  # the player has started afresh
            self.playback.notices.withdraw(RESUME)
        self.video.thread.clock.is_rewinding = self.playback.run_state.rewinding
        self.video.is_fast_forwarding = self.playback.run_state.fast_forward
        self.settings.tick()
        self.library.tick(self.playback.is_playing)
        if time.monotonic() > self._settles_at:
            self._settles_at = math.inf
            self.worker.submit(return_free_memory)

    def take_picture(
        self,
        as_shown: bool,
        convert: Callable[[NDArray[np.uint8]], Result],
        use: Callable[[Result], object],
    ) -> None:
        """Read the picture back as RGB, `convert` it on the worker, and `use` the result."""
        readback = self.video.thread.screenshot(as_shown)

        def finish(_: object) -> None:
            self.messenger.when_done(self.worker.submit(lambda: convert(readback.result())), use)

        readback.add_done_callback(finish)

    def save_screenshot(self, as_shown: bool) -> None:
        assert self.playback.game
        folder = self.settings.current.folders.for_screenshots(self.launch.folders)
        save = partial(save_screenshot, folder=folder, title=self.playback.game.id.title)
        self.take_picture(
            as_shown, save, lambda path: self.messenger.tell(tr("Saved {name}", name=path.name))
        )

    def quit(self) -> None:
        """Close the window. If that would lose a save, the player is asked first.

        A recording or stream ends before the window does, so that the player sees how it went.
        """
        if not self.playback.may_leave_game():
            return
        warnings, failure = self.capture.finish()
        if warnings and not failure:
            self.input.menu.dismiss()
            self.playback.set_paused(True)
            self._frontend.quit_after_warning(sentences(*warnings))
        else:
            self._frontend.quit(failure)

    def close(self, failure: TerzettoError | None = None) -> None:
        """Returns once saves, recordings and settings are on disk."""
        if self.is_closed:
            return
        self.is_closed, self.failure = True, failure
        in_order = (
            self.input.close,
            self.playback.close,
            self.tools.close,
            self.capture.close,  # once the game has given its last field
            self.status.close,
            self.readout.close,
            self.video.close,
            self.worker.close,  # once the render thread has read back the last screenshot
            self.library.close,
            self.settings.close,
        )
        for step in in_order:
            try:
                step()
            except Exception as error:  # the other parts, and the window, must still close
                sentence = as_sentence(error, "Closing")
                self.failure = self.failure or sentence
        if self.launch.kiosk and isinstance(self.playback.save_failure, SaveAtRiskError):
            self.failure = self.playback.save_failure

    def _apply_settings(self) -> None:
        """Pass the current settings to every part of the session, and then to the window."""
        old, new, game = self._applied, self.settings.current, self.playback.game
        is_same_game = game is not None and game is self._applied_to
        self._applied, self._applied_to = new, game
        if self.is_closed:
            return
        if new.video != old.video:
            self.messenger.withdraw(VIDEO)
        self.video.apply(new.video)
        self.status.show_statistics(new.overlay.frame_rate, new.overlay.graph)
        self.readout.apply(new.overlay)
        self.playback.emulator.apply(new)
        self.playback.emulator.sound.device_name = new.sound.device
        self.capture.apply(new)
        self.input.apply(new)
        if is_same_game and any(new.value(*key) != old.value(*key) for key in READ_AT_OPENING):
            self.messenger.tell(tr("This takes effect when a disc is next opened"))
        self._frontend.refresh(Change.SETTINGS)

    def _follow_game(self) -> None:
        game = self.playback.game
        self.input.follow_game()
        self.messenger.tell("")  # first, or it would erase a warning about this game's settings
        self.settings.follow_game(game.id if game else None)
        self.library.follow_game(game)
        if game:
            self.video.thread.clock.rate = game.thread.runner.core.field_rate
            self._settles_at = time.monotonic() + SETTLING_SECONDS
        self.cheats.announce()
        self._point_to_answers()
        if self.launch.kiosk and not game:
            self._frontend.quit(TerzettoError(tr("The game could not be started again.")))

    def _follow_notices(self) -> None:
        self.input.menu.show_notices()
        self._point_to_answers()
        self._frontend.refresh(Change.NOTICES)

    def _point_to_answers(self) -> None:
        if self.playback.game and not self.launch.kiosk:  # the kiosk says so beside the question
            self.input.point_to_answers()

    def _on_no_video(self, error: TerzettoError) -> None:
        if self.launch.field_limit or self.launch.kiosk:
            self._frontend.quit(error)
        else:
            self._warn(str(error))

    def _warn(self, sentence: str, topic: str = "") -> None:
        self.messenger.warn(sentence, topic)
