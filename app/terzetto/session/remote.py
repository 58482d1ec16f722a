"""The commands that both windows give the emulator, and what the player is told of each."""

import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from pathlib import Path
from typing import Any, Protocol

from terzetto.emulation.disc_commands import name_of
from terzetto.emulation.emulator import Emulator
from terzetto.emulation.notices import Action, Notice
from terzetto.errors import as_sentence
from terzetto.settings.sections import Settings
from terzetto.storage.saves.ties import KnownDisc
from terzetto.storage.states.store import AUTOMATIC, SLOT_NUMBERS, Slot


class Front(Protocol):
    """A window. Its callbacks are made on its own thread."""

    def tr(self, text: str, /) -> str: ...

    def tell(self, message: str) -> None: ...

    def when_done(self, job: Future[Any], use: Callable[[Any], object]) -> None: ...

    def follow(self, command: Future[Any], success: str) -> None: ...


class Choices(Protocol):
    @property
    def current(self) -> Settings: ...

    def change(self, section: str, **values: object) -> None: ...


class Remote:
    def __init__(self, emulator: Emulator, front: Front) -> None:
        self.emulator, self.front, self.tr = emulator, front, front.tr
        self.slot = SLOT_NUMBERS[0]  # the one that the keys work on

    def answer(self, notice: Notice, action: Action) -> None:
        is_open = action.keeps_notice or self.emulator.notices.take(notice)
        if is_open and isinstance(job := action.run(), Future):
            self.front.follow(job, "")

    def hold_fast_forward(self, held: bool) -> None:
        if held != self.emulator.run_state.fast_forward:
            self.emulator.run_state.set_fast_forward(held)
            self.front.tell(self.tr("Fast-forward") if held else "")

    def hold_rewind(self, held: bool) -> None:
        run_state = self.emulator.run_state
        if held and not run_state.settings.rewind:
            self.front.tell(self.tr("Rewind is switched off"))
        elif held and (game := self.emulator.game) and not game.thread.runner.has_states:
            self.front.tell(self.tr("Rewind is off: this core cannot save states quickly enough"))
        elif held != run_state.rewinding:
            run_state.set_rewinding(held)
            self.front.tell(self.tr("Rewinding") if held else "")

    def switch_fast_forward(self) -> None:
        self.hold_fast_forward(not self.emulator.run_state.fast_forward)

    def switch_slow_motion(self) -> None:
        self.emulator.run_state.set_slow_motion(wanted := not self.emulator.run_state.slow_motion)
        self.front.tell(self.tr("Slow motion") if wanted else self.tr("Normal speed"))

    def save_state(self, number: int) -> None:
        saved = self.tr("Saved to slot {0}").format(number)
        self.front.follow(self.emulator.save_state(number), saved)

    def load_state(self, number: int) -> None:
        loaded = self.tr("Loaded slot {0}") if number in SLOT_NUMBERS else self.tr("Resumed")
        self.front.follow(self.emulator.load_state(number), loaded.format(number))

    def undo_save(self) -> None:
        self.front.follow(self.emulator.undo_save(), self.tr("The slot is as it was before"))

    def undo_load(self) -> None:
        self.front.follow(self.emulator.undo_load(), self.tr("Back to before the load"))

    def move_slot(self, by: int) -> None:
        self.slot = SLOT_NUMBERS[(SLOT_NUMBERS.index(self.slot) + by) % len(SLOT_NUMBERS)]
        self.front.when_done(self.emulator.slots(), self._name_slot)

    def name_of(self, number: int) -> str:
        if number in SLOT_NUMBERS:
            return self.tr("Slot {0}").format(number)
        return self.tr("Where you left off") if number == AUTOMATIC else self.tr("Left off earlier")

    def describe(self, slot: Slot) -> str:
        if slot.saved_at is None:
            return self.tr("empty")
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(slot.saved_at))

    def swap_disc(self, path: Path) -> None:
        self.front.follow(self.emulator.swap_disc(path), self.tr("Inserted {0}").format(path.stem))

    def join_disc(self, path: Path) -> None:
        joined = self.tr("{0} is now part of this game").format(path.stem)
        self.front.follow(self.emulator.disc_commands.join([path]), joined)

    def separate_disc(self, disc: KnownDisc) -> None:
        separated = self.tr("{0} is now a game of its own").format(name_of(disc))
        self.front.follow(self.emulator.disc_commands.separate(disc.key), separated)

    def next_disc(self) -> None:
        game = self.emulator.game
        if game and len(game.discs.paths) > 1:
            self.swap_disc(game.discs.following)

    def turn_volume(self, choices: Choices, steps: int) -> None:
        self._change_sound(choices, volume=choices.current.sound.turned(steps), muted=False)

    def switch_mute(self, choices: Choices) -> None:
        self._change_sound(choices, muted=not choices.current.sound.muted)

    def _change_sound(self, choices: Choices, **values: object) -> None:
        choices.change("sound", **values)
        sound = choices.current.sound
        volume = self.tr("Volume {0} %").format(sound.volume)
        self.front.tell(self.tr("Muted") if sound.muted else volume)

    def _name_slot(self, slots: list[Slot]) -> None:
        self.front.tell(self.tr("Slot {0}: {1}").format(self.slot, self.describe(slots[self.slot])))


def failure_of(job: Future[Any]) -> str | None:
    """The sentence for a finished job that failed. One that was given up needs none."""
    error = job.exception()
    if error is None or isinstance(error, CancelledError):
        return None
    return str(as_sentence(error, "That"))


def deliver(job: Future[Any], use: Callable[[Any], object], warn: Callable[[str], object]) -> None:
    """Hand on a finished job's result, or else its sentence."""
    if failure := failure_of(job):
        warn(failure)
    elif not job.exception():
        use(job.result())
