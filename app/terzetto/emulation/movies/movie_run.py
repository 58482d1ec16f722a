"""A console that follows a movie or adds to it."""

import hashlib
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from terzetto.core import Field
from terzetto.core.cheats import Cheats, apply_cheats
from terzetto.core.console_settings import ConsoleSettings
from terzetto.core.controllers import Controllers
from terzetto.emulation.movies.discs import MovieDiscs
from terzetto.errors import TerzettoError
from terzetto.language import sentences, tr
from terzetto.storage.movies.model import (
    UNCHECKED,
    DiscChange,
    Inputs,
    Movie,
    Options,
    Reset,
    StateLoad,
    Step,
)
from terzetto.storage.movies.spelling import back_line, mark_line, step_line
from terzetto.storage.movies.writer import MovieWriter
from terzetto.storage.states.file import pack_state

if TYPE_CHECKING:
    from terzetto.console import Console

SNAPSHOTS_KEPT = 2048  # more than the rewind buffer holds


@dataclass
class MovieEvents:
    """Called on the thread that runs the fields."""

    warn: Callable[[str], None]
    diverged: Callable[[TerzettoError], None] = lambda error: None
    ended: Callable[[bool], None] = lambda is_recording: None  # the replay has run its last field
    changed_disc: Callable[[], None] = lambda: None


class MovieRun:
    """Replays the movie up to its end, and adds each later step to it.

    Steps are added even with no file to write, so that recording can start at any moment. Only the
    thread that holds the console may call its methods, but any may read its properties and the
    movie's `field_number`.
    """

    def __init__(
        self, movie: Movie, console: "Console", discs: MovieDiscs, events: MovieEvents
    ) -> None:
        self.movie, self.console, self.events = movie, console, events
        self.length = movie.field_number  # of the replay
        self.divergence: TerzettoError | None = None  # the first
        self.likely_cause = ""  # of a divergence, if one is known beforehand
        self.inputs: Inputs = ()  # of the last field
        self.speeds = ConsoleSettings()  # the player's own, which a replay does not use
        self.writer: MovieWriter | None = None
        self.path: Path | None = None  # of the file that is replayed, or else was last recorded
        self.extra_cheats: Cheats = ()  # for the replay, besides its own
        self.is_recording = False
        self._discs = discs
        self._route: Sequence[int] = movie.route()
        self._played = movie.position = 0  # how far along the route; past its end when off it
        self._applied: Options | None = None
        self._snapshots: deque[tuple[float, int]] = deque(maxlen=SNAPSHOTS_KEPT)
        self._is_mid_field = False

    @property
    def is_replaying(self) -> bool:
        return self.movie.field_number < self.length and self._played < len(self._route)

    @property
    def last_speeds(self) -> ConsoleSettings:
        """The speeds with which the replay ends."""
        return self.movie.options[self._route[-1]].speeds

    def record_afterwards(self, path: Path) -> None:
        """Record to a new file once the replay has ended, which is at once if there is none."""
        if self.extra_cheats:
            raise TerzettoError(tr("A replay that has extra cheats cannot be recorded."))
        self.writer, self.path = MovieWriter(path, self.events.warn), path
        if not self.is_replaying:
            self._begin_recording()

    def stop_replaying(self) -> None:
        self._route, self.length = (), 0
        if self.writer and not self.is_recording:
            self._begin_recording()

    def stop_recording(self) -> None:
        """Returns once the file is whole. If it cannot be written, a later call tries again."""
        if self.writer:
            self.writer.finish(self.movie)
        self.writer, self.is_recording = None, False

    def run_field(self, controllers: Controllers, cheats: Cheats) -> Field:
        """A replay has its own controllers and cheats."""
        if self.is_replaying:
            return self._replay_field()
        if not self._is_mid_field:
            options = self.movie.options[self.movie.position]
            if options.cheats != cheats or options.speeds != self.speeds:
                self._add(Options(self.speeds, cheats))
            if (inputs := tuple(controllers)) != self.inputs:  # equal ones share their memory
                self.inputs = inputs
        field, checksum = self._run(())
        self._add(self.inputs, checksum)
        return field

    # What the player does to the console between fields.

    def reset(self) -> None:
        self.console.reset()
        self._is_mid_field = False
        self._add(Reset())

    def note_disc_change(self) -> None:
        self._add(DiscChange(self._discs.inserted))

    def note_saved_state(self, state: bytes) -> None:
        if not self._is_mid_field:
            self.movie.marks[digest := _digest(state)] = self.movie.position
            self._write(mark_line(digest))

    def note_loaded_state(self, state: bytes) -> None:
        """Go to where the state was saved, or else keep the whole state in the movie."""
        self._is_mid_field = False
        if (position := self.movie.marks.get(_digest(state))) is not None:
            self._go_to(position)
        else:
            self._add(StateLoad(self._discs.inserted, pack_state(state)))
            self.note_saved_state(state)

    def note_snapshot(self, moment: float) -> None:
        """The rewind buffer has taken a state."""
        while self._snapshots and self._snapshots[-1][0] >= moment:
            self._snapshots.pop()
        if not self._is_mid_field:
            self._snapshots.append((moment, self.movie.position))

    def note_rewind(self, moment: float, state: bytes) -> None:
        while self._snapshots and self._snapshots[-1][0] > moment:
            self._snapshots.pop()
        if self._snapshots and self._snapshots[-1][0] == moment:
            self._is_mid_field = False
            self._go_to(self._snapshots[-1][1])
        else:
            self.note_loaded_state(state)

    def _replay_field(self) -> Field:
        movie = self.movie
        while not isinstance(step := movie.steps[position := self._route[self._played + 1]], tuple):
            self._replay_event(step)
            self._played, movie.position = self._played + 1, position
        self.inputs = step
        field, checksum = self._run(self.extra_cheats)
        self._played, movie.position = self._played + 1, position
        if movie.checksums[position] not in (checksum, UNCHECKED) and not self.divergence:
            text = tr("The replay diverges from the movie at field {n}.", n=movie.field_number)
            self.divergence = TerzettoError(sentences(text, self.likely_cause))
            self.events.diverged(self.divergence)
        movie.checksums[position] = checksum  # for a recording that goes on from this replay
        if not self.is_replaying:
            if self.writer:
                self._begin_recording()
            self.events.ended(self.is_recording)
        return field

    def _replay_event(self, step: Step) -> None:
        if isinstance(step, Reset):
            self.console.reset()
        elif isinstance(step, DiscChange | StateLoad):
            if isinstance(step, DiscChange) or step.disc.key != self._discs.inserted.key:
                self._discs.insert(step.disc, self.console)
                self.events.changed_disc()
            if isinstance(step, StateLoad):
                self.console.load_state(step.packed)

    def _run(self, extra_cheats: Cheats) -> tuple[Field, int]:
        from terzetto.console.checksum import field_checksum  # the console is slow to import

        options = self.movie.options[self.movie.position]
        if options is not self._applied:
            self.console.apply(options.speeds)
            self._applied = options
        if not self._is_mid_field:  # as it is after a disc could not be read
            apply_cheats(self.console, options.cheats + extra_cheats)
        self._is_mid_field = True
        field = self.console.run_field(self.inputs)
        self._is_mid_field = False
        return field, field_checksum(self.console.machine, field)

    def _begin_recording(self) -> None:
        assert self.writer
        self._route, self.length, self.is_recording = (), 0, True
        self.writer.begin(self.movie)

    def _add(self, step: Step, checksum: int = UNCHECKED) -> None:
        if self.writer and not self.is_recording:
            self._begin_recording()
        self._played = len(self._route)
        self.movie.add(step, checksum)
        if self.is_recording:
            self._write(step_line(step, checksum))

    def _go_to(self, position: int) -> None:
        self.movie.position = position
        index = bisect_left(self._route, position)
        is_on_route = index < len(self._route) and self._route[index] == position
        self._played = index if is_on_route else len(self._route)
        self._write(back_line(position))

    def _write(self, line: str) -> None:
        if self.writer and self.is_recording:
            self.writer.add(line)
            if self.writer.is_full:
                with suppress(TerzettoError):  # the file has all but its last line already
                    self.stop_recording()
                self.events.warn(tr("The movie is as long as one can be, so it has stopped."))


def _digest(state: bytes) -> str:
    return hashlib.sha256(state).hexdigest()[:32]
