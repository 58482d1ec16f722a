"""A libretro core with a game in it, behind the Core interface."""

import logging
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from terzetto.core import Button, Controller, Field, Region
from terzetto.core.controllers import Controllers, as_chain
from terzetto.core.field import RgbPicture
from terzetto.core.hosted_state import unwrap_state, wrap_state
from terzetto.core.interface import LONGEST_BOOT_SECONDS, STAYED_DARK
from terzetto.core.packed_state import AnyState, bare_state
from terzetto.core.ram import Writes
from terzetto.core.region import RegionChoice
from terzetto.disc.model import Disc
from terzetto.errors import TerzettoError
from terzetto.language import from_english, tr
from terzetto.libretro.inputs import input_table
from terzetto.libretro.model import CoreInfo, Game, HostSettings, Reply
from terzetto.libretro.process import CoreProcess

log = logging.getLogger(__name__)

LOADING_TIMEOUT = 120.0  # seconds; a core may read a whole disc first
LOG_LINES = 1000
DEFAULTS = HostSettings()


class CpuTime(NamedTuple):
    """Running totals for the core's process, in nanoseconds."""

    core: int  # in the core's own code
    process: int  # hosting included


def describe_core(library: str | PathLike[str]) -> CoreInfo:
    """A core's name and options. Some declare more once they have a game: see `HostedCore.info`."""
    process = CoreProcess(Path(library))
    try:
        reply = process.ask(("describe",), DEFAULTS.timeout)
    finally:
        process.end()
    assert reply
    reply.raise_failure()
    assert reply.info
    return reply.info


class HostedCore:
    """A libretro core. After a crash or hang, all but `reset` and `close` raise CoreLostError.

    `notify` gets the core's messages for the player, on the thread that is using the core.
    """

    info: CoreInfo
    _game: Game
    _inputs: object  # what the shared table was last made from
    _pictures: int
    has_started: bool
    _dark_fields: int

    def __init__(
        self,
        library: str | PathLike[str],
        content: Disc | str | PathLike[str],
        region: Region | str = RegionChoice.AUTO,
        nvram: bytes | None = None,
        settings: HostSettings = DEFAULTS,
        notify: Callable[[str], None] = log.info,
    ) -> None:
        self.nvram = nvram or b""
        self.nvram_writes = 0
        self.library = Path(library)
        self._notify = notify
        self._log: deque[str] = deque(maxlen=LOG_LINES)
        is_3do = not isinstance(content, str | PathLike)
        path = _path_of(content)
        names = (path,) if isinstance(content, str | PathLike) else content.names
        self._start(Game(path, RegionChoice(region).for_disc(*names), nvram, settings, is_3do))
        self.nvram_writes = 0

    @property
    def field_rate(self) -> float:
        return float(self._process.exchange.status.field_rate)

    @property
    def trouble(self) -> str | None:
        """A warning if a 3DO disc stays dark: libretro has no way to report a game's crash."""
        is_late = self._dark_fields > LONGEST_BOOT_SECONDS * self.field_rate
        return tr(STAYED_DARK) if is_late and self.info.is_3do and not self.has_started else None

    @property
    def memory_size(self) -> int:
        return int(self._call("memory_size"))

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def cpu_time(self) -> CpuTime:
        status = self._process.exchange.status
        return CpuTime(status.core_ns, status.process_ns)

    @property
    def debug_log(self) -> str:
        """The end of what the core has logged."""
        return "".join(f"{line}\n" for line in self._log)

    def run_field(self, controllers: Controller | Controllers = Button.NONE) -> Field:
        exchange = self._process.exchange
        status = exchange.status
        if (inputs := (tuple(as_chain(controllers)), status.width, status.height)) != self._inputs:
            exchange.inputs[:] = memoryview(input_table(*inputs))
            self._inputs = inputs
        if reply := self._process.ask(None, self._game.settings.timeout):
            self._handle_reply(reply)
        if status.pictures != self._pictures:
            self._pictures = status.pictures
            pixels = exchange.pixels[: status.width * status.height]
            self._picture = RgbPicture(pixels.reshape(-1, status.width).copy(), status.aspect)
        audio = exchange.audio[: status.samples].copy()
        field = Field(self._picture, audio)
        if not self.has_started:
            self.has_started, self._dark_fields = not field.is_blank, self._dark_fields + 1
        return field

    def reset(self) -> None:
        if self._process.failure:
            self._start(replace(self._game, saves=self.nvram or None))
        elif self.info.is_3do:  # Opera takes a new seed only when it is loaded
            self._restart_with(self._game.path)
        else:
            self._call("reset")

    def follow_options(self, chosen: Mapping[str, str]) -> None:
        """Apply the options that have changed. Any not in `chosen` go back to their default."""
        for option in self.info.options:
            before, wanted = map(option.value_in, (self._game.settings.options, chosen))
            if wanted != before:
                self.set_option(option.key, wanted)

    def set_option(self, key: str, value: str) -> None:
        """Set an option. The core decides whether it applies at once or at the next start."""
        self._call("set_option", key, value)
        settings = self._game.settings
        options = {**settings.options, key: value}
        self._game = replace(self._game, settings=replace(settings, options=options))

    def read_bytes(self, address: int, size: int) -> bytes:
        """Bytes of the RAM that the core shows. Opera shows DRAM, in the console's order."""
        return bytes(self._call("read_bytes", address, size))

    def write_bytes(self, address: int, data: bytes) -> None:
        self.write_all(Writes.at(address, data, self.memory_size))

    def write_all(self, writes: Writes) -> None:
        self._call("write_all", writes)

    def save_state(self) -> bytes:
        return wrap_state(self.info.name, self._content_key, self._call("save_state"))

    def load_state(self, state: AnyState) -> None:
        """Load a state. One that is refused raises TerzettoError and changes nothing."""
        state = bare_state(state)
        self._call("load_state", unwrap_state(self.info.name, self._content_key, state))

    def change_disc(self, disc: Disc | str | PathLike[str]) -> None:
        """Change the disc. A 3DO core restarts with the same save memory, as a console does."""
        if self.info.is_3do:
            self._restart_with(_path_of(disc))
        else:
            self._call("change_disc", _path_of(disc))

    def collect_saves(self) -> None:
        """Bring `nvram` up to date. In play it lags by a few seconds at most."""
        self._call("collect_saves")

    def close(self) -> None:
        """Unload the game. `nvram` may change one last time. Never raises."""
        if not self._process.failure:
            try:
                self.collect_saves()  # first, as cores are apt to crash on their way out
                self._call("unload")
            except TerzettoError as error:
                log.warning("%s", error)
        self._process.end()

    def _restart_with(self, path: Path) -> None:
        self.collect_saves()
        old = self._process
        self._start(replace(self._game, path=path, saves=self.nvram))
        old.end()

    def _start(self, game: Game) -> None:
        """Load the game in a new process. A failure leaves everything as it was."""
        process = CoreProcess(self.library)
        try:
            self._content_key: str = self._handle_reply(
                process.ask(("load", game), LOADING_TIMEOUT)
            )
        except TerzettoError:
            process.end()
            raise
        process.name = self.info.name
        self._process, self._game = process, game
        self._inputs = None
        self.has_started, self._dark_fields = False, 0
        status = process.exchange.status
        self._pictures = status.pictures
        self._picture = RgbPicture(
            np.zeros((status.height, status.width), np.uint32), status.aspect
        )

    def _call(self, *request: object) -> Any:
        return self._handle_reply(self._process.ask(request, self._game.settings.timeout))

    def _handle_reply(self, reply: Reply | None) -> Any:
        assert reply
        for level, line in reply.log:
            self._log.append(line)
            log.log(level, "%s", line)
        if reply.saves is not None and reply.saves != self.nvram:
            self.nvram = reply.saves
            self.nvram_writes += 1
        if reply.info:
            self.info = reply.info
        for notice in reply.notices:
            self._notify(from_english(notice))
        reply.raise_failure()
        return reply.value


def _path_of(content: Disc | str | PathLike[str]) -> Path:
    return (Path(content) if isinstance(content, str | PathLike) else content.path).absolute()
