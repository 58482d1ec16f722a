"""One core from loading to unloading. The app's requests name the public methods."""

import time
from pathlib import Path
from typing import Any

from terzetto.core.ram import Writes, check_range, read_big_endian
from terzetto.disc.model import DiscError
from terzetto.errors import TerzettoError, reason
from terzetto.language import mark, tr
from terzetto.libretro import abi
from terzetto.libretro.abi import DEVICE_KIND, Device
from terzetto.libretro.child import opera
from terzetto.libretro.child.content import Content
from terzetto.libretro.child.crashes import crash_status
from terzetto.libretro.child.environment import Environment
from terzetto.libretro.child.library import Library
from terzetto.libretro.child.native import input_reader
from terzetto.libretro.child.video import NEEDS_HARDWARE
from terzetto.libretro.exchange import Exchange
from terzetto.libretro.inputs import PORT_WORDS
from terzetto.libretro.model import CoreInfo, Game, Reply

PORTS_IF_UNDECLARED = 2


class CoreServer:
    def __init__(self, path: Path, scratch: Path, exchange: Exchange) -> None:
        self._library = Library(path)
        self._retro = self._library.retro
        self.environment = Environment(exchange, path)
        kind = opera.OperaContent if self._library.name == opera.NAME else Content
        self._content = kind(self._library, self.environment, scratch)
        self._exchange = exchange
        self._wanted_devices = exchange.inputs[::PORT_WORDS]
        self._devices: list[int] = []
        self._games: list[abi.GameInfo] = []  # the core may keep pointers into these
        self._fields_unchecked = 0
        self._saves: bytes | None = None
        self._saves_changed = False

    def serve(self, request: tuple[Any, ...] | None) -> Reply | None:
        value = None
        failure: TerzettoError | None = None
        try:
            if request:
                value = getattr(self, request[0])(*request[1:])
            else:
                self._run_field()
        except TerzettoError as error:
            failure = (DiscError if isinstance(error, DiscError) else TerzettoError)(str(error))
        except OSError as error:
            if crash_status(error):
                raise
            name = error.filename or self._library.name
            failure = TerzettoError(
                tr("{name} cannot be used: {reason}.", name=name, reason=reason(error))
            )
        return self._reply(value, failure, always=request is not None)

    def use_idle_time(self) -> None:
        """Check the saves while the app shows the field. Changes go with the next reply."""
        if self._fields_unchecked >= self._content.fields_between_save_checks:
            self.collect_saves()

    def describe(self) -> None:
        self._start_core()

    def load(self, game: Game) -> str:
        if game.is_3do and not self._content.is_3do:
            raise self._error(mark("The core {core} does not play 3DO discs."))
        self.environment.options.chosen = dict(game.settings.options)
        key = self._content.prepare(game)
        self._start_core()
        self._games.append(self._content.game_info(game.path))
        is_loaded = self._retro.load_game(self._games[-1])
        self._raise_faults()
        if not is_loaded:
            raise self._refusal(game.path)
        self._retro.get_system_av_info(av_info := abi.AvInfo())
        self.environment.set_av_info(av_info)
        self._content.restore_saves(game)
        self.collect_saves()
        return key

    def unload(self) -> None:
        self._note_saves(self._content.unload())
        self._retro.deinit()

    def reset(self) -> None:
        self._retro.reset()

    def collect_saves(self) -> None:
        self._fields_unchecked = 0
        self._note_saves(self._content.read_saves())

    def set_option(self, key: str, value: str) -> None:
        options = self.environment.options
        if not any(option.key == key and value in option.choices for option in options.offered()):
            raise self._error(
                mark("The core {core} has no option {key} that can be {value}."),
                key=key,
                value=value,
            )
        options.chosen[key] = value
        options.values_changed = True

    def memory_size(self) -> int:
        return len(self._content.ram())

    def read_bytes(self, address: int, size: int) -> bytes:
        if self._content.is_3do:
            return read_big_endian(self._ram(), address, size)
        check_range(address, size, len(self._ram()))
        return bytes(self._ram()[address : address + size])

    def write_all(self, writes: Writes) -> None:
        writes.store(self._ram(), is_swapped=self._content.is_3do)

    def save_state(self) -> bytearray:
        if (state := self._library.serialize()) is None:
            raise self._error(mark("The core {core} cannot save a state of this game."))
        return state

    def load_state(self, state: bytes) -> None:
        before = self._library.serialize()
        if not self._library.unserialize(state):
            if before:  # it may have given up half-way
                self._library.unserialize(bytes(before))
            raise self._error(
                mark(
                    "The core {core} refused this save state, which may be from another version "
                    "of it."
                )
            )
        self.collect_saves()

    def change_disc(self, path: Path) -> None:
        disks = self.environment.disks
        if disks is None or not (disks.add and disks.replace):
            raise self._error(mark("The core {core} cannot change discs."))
        self._games.append(self._content.game_info(path))
        disks.set_ejected(True)
        old, new = disks.get_index(), disks.count()
        is_in = disks.add() and disks.replace(new, self._games[-1]) and disks.set_index(new)
        if not is_in:
            disks.set_index(old)
        disks.set_ejected(False)
        if not is_in:
            raise self._refusal(path)

    def _ram(self) -> memoryview:
        if not (ram := self._content.ram()):
            raise self._error(mark("The core {core} does not show its memory."))
        return ram

    def _start_core(self) -> None:
        environment = self.environment
        self._callbacks = {
            "environment": abi.EnvironmentCallback(environment),
            "video_refresh": abi.VideoCallback(environment.video.refresh),
            "audio_sample": environment.audio.add_sample,
            "audio_sample_batch": abi.BatchCallback(environment.audio.add_batch),
            "input_poll": abi.PollCallback(lambda: None),
            "input_state": input_reader(self._exchange.inputs),
        }
        for name, callback in self._callbacks.items():
            getattr(self._retro, f"set_{name}")(callback)
        self._retro.init()
        environment.options.list_changed = True

    def _run_field(self) -> None:
        environment, status = self.environment, self._exchange.status
        if (devices := self._wanted_devices.tolist()) != self._devices:
            self._plug_in(devices)
        if frame_time := environment.frame_time:
            frame_time.callback(frame_time.microseconds)
        environment.video.own_ns = 0
        start = time.process_time_ns()
        self._retro.run()
        status.process_ns = end = time.process_time_ns()
        status.core_ns += end - start - environment.video.own_ns
        environment.audio.publish()
        self._fields_unchecked += 1
        if environment.files and environment.files.fault:
            self._restore_last_checked_state()
        self._raise_faults()

    def _restore_last_checked_state(self) -> None:
        """The game has been told that a read failed. Undo that, so that it can go on later.

        The state from the last check of the saves is a few seconds old at most. It is not used if
        the game has saved since.
        """
        state, saves = bytes(self._library.last_state), self._saves
        self.collect_saves()
        if state and saves == self._saves and self._library.unserialize(state):
            self.collect_saves()

    def _plug_in(self, devices: list[int]) -> None:
        declared = self.environment.port_devices or [[]] * PORTS_IF_UNDECLARED
        for port, (device, choices) in enumerate(zip(devices, declared, strict=False)):
            if not self._devices or device != self._devices[port]:
                self._retro.set_controller_port_device(port, closest_device(device, choices))
        self._devices = devices
        self._content.count_controllers(sum(map(bool, devices)))

    def _raise_faults(self) -> None:
        environment = self.environment
        if environment.files and (fault := environment.files.fault):
            environment.files.fault = None
            raise fault
        if environment.video.fault:
            raise self._error(environment.video.fault, **environment.video.fault_values)
        if environment.wants_to_end:
            raise self._error(mark("The core {core} has ended the game."))

    def _refusal(self, path: Path) -> TerzettoError:
        if self.environment.wants_hardware:
            return self._error(NEEDS_HARDWARE)
        cause = self.environment.last_error.rstrip(".!")
        if cause:
            return self._error(
                mark("The core {core} cannot play {name}: {cause}."), name=path.name, cause=cause
            )
        return self._error(mark("The core {core} cannot play {name}."), name=path.name)

    def _error(self, sentence: str, **values: object) -> TerzettoError:
        return TerzettoError(tr(sentence, core=self._library.name, **values))

    def _note_saves(self, saves: bytes | None) -> None:
        if saves is not None and saves != self._saves:
            self._saves, self._saves_changed = saves, True

    def _reply(self, value: object, failure: TerzettoError | None, always: bool) -> Reply | None:
        environment, options = self.environment, self.environment.options
        has_news = environment.log or environment.notices or options.list_changed
        if not (always or failure or has_news or self._saves_changed):
            return None
        saves = self._saves if self._saves_changed else None
        info = self._info() if options.list_changed else None
        reply = Reply(value, failure, saves, info, environment.log, environment.notices)
        environment.log, environment.notices = [], []
        self._saves_changed = options.list_changed = False
        return reply

    def _info(self) -> CoreInfo:
        content, version = self._content, abi.text(self._library.system.version)
        options = self.environment.options.offered()
        return CoreInfo(self._library.name, version, content.suffixes, content.is_3do, options)


def closest_device(device: int, choices: list[int]) -> int:
    """Of the devices that a port takes, the one for ours. A stick may pass as a second kind of pad.

    >>> closest_device(Device.LIGHTGUN, [0x001, 0x104]), closest_device(Device.ANALOG, [1, 0x101])
    (260, 257)
    """
    alike = [choice for choice in choices if choice & DEVICE_KIND == device]
    if device == Device.ANALOG and not alike:
        pads = [choice for choice in choices if choice & DEVICE_KIND == Device.JOYPAD]
        return pads[1] if len(pads) > 1 else Device.JOYPAD
    return device if device in choices or not alike else alike[0]
