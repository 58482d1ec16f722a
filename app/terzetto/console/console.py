"""The Console class: the Python interface to the emulated machine."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from terzetto.boot import plan_boot
from terzetto.console import power
from terzetto.console.clio.state import WATCHDOG_PIN_DRIVEN
from terzetto.console.clock import SECOND
from terzetto.console.compiler import prepare
from terzetto.console.compiler.layout import allocate, raw_bytes
from terzetto.console.debug.debugger import Debugger
from terzetto.console.debug.inspector import Inspector
from terzetto.console.diagnosis import Diagnosis, is_halted
from terzetto.console.draw_log.recorder import LogRecorder
from terzetto.console.drive.firmware import Firmware
from terzetto.console.host_access import HostAccess
from terzetto.console.machine import (
    DRIVE_COMMAND,
    FIELD_DONE,
    FIELD_EVENT,
    SECTOR_WANTED,
    SOFT_RESET,
    Machine,
)
from terzetto.console.output import Output
from terzetto.console.ports import chain_report
from terzetto.console.scheduler import run_machine
from terzetto.console.states import StateCodec
from terzetto.console.video.scanout import choose_picture_size
from terzetto.core import Button, Controller, Field, Picture, Region
from terzetto.core.console_settings import RAM_SIZE, ConsoleSettings
from terzetto.core.controllers import Controllers, as_chain
from terzetto.core.crash import Crash
from terzetto.core.draw_log import LogOptions
from terzetto.core.hosted_state import refuse_hosted_state
from terzetto.core.nvram import NVRAM_SIZE, blank_nvram
from terzetto.core.packed_state import AnyState, bare_state
from terzetto.core.ram import Writes
from terzetto.core.region import RegionChoice
from terzetto.disc import Disc, open_disc
from terzetto.disc.changes import changed_stamps
from terzetto.disc.identity import content_key
from terzetto.disc.volume import find_label
from terzetto.errors import TerzettoError
from terzetto.language import tr

CARRY_ON_WITH_DATA_DISC = 2  # what the ROM's disc check tells the OS
STOCK, USUAL_LOG = ConsoleSettings(), LogOptions()


class Console:
    """A 3DO with a disc in it, switched on. The same inputs always give the same outputs.

    `seed` is short for the setting of that name.

    >>> from terzetto.assets import demo_disc
    >>> console = Console(demo_disc())
    >>> fields = [console.run_field([Button.LEFT]) for _ in range(60)]
    >>> fields[-1].picture.pixels.shape
    (240, 320)
    """

    memory_size = RAM_SIZE

    def __init__(
        self,
        disc: Disc | str | PathLike[str],
        region: Region | str = RegionChoice.AUTO,
        nvram: bytes | None = None,
        settings: ConsoleSettings = STOCK,
        *,
        seed: int | None = None,
    ) -> None:
        if nvram is not None and len(nvram) != NVRAM_SIZE:
            raise TerzettoError(
                tr(
                    "A 3DO's save memory is {nvram_size} bytes, not {count}.",
                    nvram_size=NVRAM_SIZE,
                    count=len(nvram),
                )
            )
        prepare()
        opened = _opened(disc)
        self._own_disc = None if opened is disc else opened
        self.machine = allocate(Machine)
        self._settings = settings if seed is None else replace(settings, seed=seed)
        self._drive = Firmware(self.machine, opened, settings.real_seeks)
        self._output = Output(self.machine)
        self._log = LogRecorder(self.machine)
        self._ram = HostAccess(self.machine)
        self._diagnosis = Diagnosis(self.machine)
        self.debugger, self.inspector = Debugger(self.machine), Inspector(self.machine)
        self._is_previewing = self._is_stopped = False
        self._player_bus = raw_bytes(self.machine.player_bus)
        self._region = RegionChoice(region).for_disc(*opened.names)
        power.apply_settings(self.machine, settings)
        raw_bytes(self.machine.nvram)[:] = nvram if nvram and any(nvram) else blank_nvram()
        try:
            self.reset()
        except TerzettoError:
            self.close()
            raise

    @property
    def field_rate(self) -> float:
        return (Region.PAL if self.machine.clio.is_pal else Region.NTSC).field_rate

    @property
    def field_number(self) -> int:
        """The number of fields since power-on, which a loaded state brings with it."""
        return round(self.machine.clock.deadlines[FIELD_EVENT] / SECOND * self.field_rate)

    @property
    def nvram(self) -> bytes:
        return bytes(raw_bytes(self.machine.nvram))

    @property
    def nvram_writes(self) -> int:
        return self.machine.output.nvram_writes

    @property
    def memory(self) -> NDArray[np.uint32]:
        """DRAM and then VRAM, live and writable, as words: `memory[address // 4]`."""
        return self._ram.lend_words()

    @property
    def debug_log(self) -> str:
        """The end of what the OS and the program have printed since the console started."""
        return self._diagnosis.log

    @property
    def trouble(self) -> str | None:
        """A sentence for the player, once the disc's OS has crashed, halted or stayed dark."""
        return self._diagnosis.trouble

    @property
    def crash(self) -> Crash | None:
        """The first crash since the last reset, with the registers and the caller."""
        return self._diagnosis.crash

    @property
    def has_started(self) -> bool:
        """Whether there has been a picture or sound since the console started."""
        return self._diagnosis.has_started

    def read_bytes(self, address: int, size: int) -> bytes:
        """Bytes of DRAM or VRAM in the console's order, which is big-endian."""
        return self._ram.read(address, size)

    def write_bytes(self, address: int, data: bytes) -> None:
        """Store bytes in DRAM or VRAM. A range that reaches outside them changes nothing."""
        self.write_all(Writes.at(address, data, RAM_SIZE))

    def write_all(self, writes: Writes) -> None:
        self._ram.write(writes)

    def apply(self, settings: ConsoleSettings) -> None:
        """Take the speed and drive settings from `settings`, without a restart."""
        power.apply_speeds(self.machine, settings)
        self._drive.has_real_seeks = settings.real_seeks

    def keep_draw_log(self, options: LogOptions | None = USUAL_LOG) -> None:
        """Give each picture a `draw_log`, for a replayer. None switches that off."""
        self._log.set_options(options)

    def follow_log(self, on_text: Callable[[str], object]) -> None:
        """Call `on_text` with each new piece of the debug log, on the thread that runs fields."""
        self._diagnosis.on_text = on_text

    @contextmanager
    def previewing(self) -> Iterator[None]:
        """A block that runs fields, and then loads the state from before them.

        The debug log, crash reports, the debugger and the inspector do not see these fields.
        """
        self._is_previewing = True
        try:
            yield
        finally:
            self._is_previewing = False
            self._diagnosis.discard_output()

    @contextmanager
    def running_ahead(self) -> Iterator[None]:
        """Like `previewing`, and a replayer keeps its detail, which any other load takes away."""
        with self.previewing(), self._log.running_ahead():
            yield

    def reset(self) -> None:
        """Switch off and on. A disc that was given as a path is opened again if it has changed."""
        if self._own_disc and changed_stamps(self._own_disc) is not None:
            self.change_disc(self._own_disc.path)
        self._restart(self._settings.seed)
        self._diagnosis.forget_trouble()
        self._forget_stop()

    def change_disc(self, disc: Disc | str | PathLike[str]) -> None:
        """Open the tray, swap discs and close it. The program takes it from there."""
        opened = _opened(disc)
        self._drive.change_disc(opened)
        self.close()
        self._own_disc = None if opened is disc else opened
        vars(self).pop("_disc_key", None)

    def run_field(self, controllers: Controller | Controllers = Button.NONE) -> Field:
        """After a StoppedError this finishes the same field, with the controllers that it had."""
        m = self.machine
        if not self._is_stopped:
            self._player_bus[:] = chain_report(as_chain(controllers), m.clio.is_pal)
            self._drive.move_tray()
            self._log.begin_field()
            self._ram.begin_field()
        self._is_stopped = False
        self.debugger.arm(not self._is_previewing)
        self.inspector.arm(not self._is_previewing)
        request = m.clock.stop  # still there if a damaged disc or a stop ended the last call
        while True:
            self._serve(request)
            if (request := run_machine(m)) == FIELD_DONE:
                break
            if m.debug.stops.reason and (stop := self.debugger.take_stop()):
                self._is_stopped = True
                self._diagnosis.note_stop(stop.crash)
                raise stop
        field = self._output.take_field(self._log.take())
        if not self._is_previewing:
            self._diagnosis.note_field(field)
            if self.inspector.is_on and isinstance(field.picture, Picture):
                self.inspector.note_field(field.picture)
        if (m.clio.pins & WATCHDOG_PIN_DRIVEN) == WATCHDOG_PIN_DRIVEN and is_halted(m):
            self._restart(m.dsp.noise)  # no power-on, so replaying this field must repeat it
        self._ram.end_field()
        return field

    def save_state(self) -> bytes:
        return self._states.save(self._disc_key)

    def load_state(self, state: AnyState) -> None:
        """A damaged state, or another disc's, raises TerzettoError and changes nothing."""
        state = bare_state(state)
        refuse_hosted_state(state)
        saves = self.nvram
        self._states.load(state, self._disc_key)
        power.forget_derived(self.machine)
        if self.machine.clock.is_mid_field:  # saved while a debugger had stopped it
            choose_picture_size(self.machine)
        if not self._is_previewing:
            self._diagnosis.go_back_to(self.machine.clock.slice_end)
            self._forget_stop()
        self.machine.output.nvram_writes += saves != self.nvram

    def collect_saves(self) -> None:
        """Does nothing, as the console's `nvram` is always up to date."""

    def close(self) -> None:
        """Close the disc, if it was given as a path."""
        if self._own_disc:
            self._own_disc.close()

    @cached_property
    def _states(self) -> StateCodec:
        return StateCodec(self.machine)

    @cached_property
    def _disc_key(self) -> str:
        return content_key(self._drive.disc)

    def _restart(self, seed: int | None) -> None:
        plan = None if self._settings.bios else plan_boot(self._drive.disc, self._region)
        power.power_on(self.machine, self._region, seed)
        self._drive.power_on()
        if plan:
            power.follow_plan(self.machine, plan)
            self._drive.set_double_speed()  # as a ROM's disc check leaves it
        else:
            power.enter_rom(self.machine)
        if not self._is_previewing:
            self._diagnosis.note_boot(plan)

    def _forget_stop(self) -> None:
        self._is_stopped = False
        self._diagnosis.discard_output()
        self.debugger.forget_stop()
        self.inspector.forget()

    def _serve(self, request: int) -> None:
        if request == SECTOR_WANTED:
            self._drive.offer_sector()
        elif request == DRIVE_COMMAND:
            self._drive.run_command()
        elif request == SOFT_RESET:
            self._check_disc()

    def _check_disc(self) -> None:
        """The OS resets the machine when the disc has changed, to have the ROM look at it."""
        if self._settings.bios:
            power.enter_rom_for_disc_check(self.machine)
        elif find_label(self._drive.disc).is_data_disc:
            self.machine.cpu.r[0] = CARRY_ON_WITH_DATA_DISC
        else:
            power.restart_when_field_ends(self.machine)


def _opened(disc: Disc | str | PathLike[str]) -> Disc:
    return open_disc(Path(disc)) if isinstance(disc, str | PathLike) else disc
