"""The drive's commands. Each reply is the opcode, a payload, and the status byte."""

from enum import IntEnum

from terzetto.console.clock import SECOND
from terzetto.console.compiler.layout import raw_bytes
from terzetto.console.drive import state
from terzetto.console.drive.expansion_bus import (
    SECTORS_A_SECOND,
    queue_reply,
    sector_time,
    serve_bus,
    stop_reading,
)
from terzetto.console.drive.seek import arrival_time, first_sector_delay
from terzetto.console.drive.state import DISC_IN, DOUBLE_SPEED, FAILED, READY, SPINNING, TRAY_CLOSED
from terzetto.console.machine import DRIVE_EVENT, Machine
from terzetto.disc.model import DATA_SECTOR_SIZE, RAW_SECTOR_SIZE, Disc, Track

LEAD_IN = 150  # drive addresses start two seconds before sector 0
LEAD_OUT = 0xAA
IDENTITY = bytes.fromhex("0010 0001 0000 0000 0000")  # maker, device; no driver to download
TRAY_OPEN_TIME = 3 * SECOND  # long enough for the OS's idle check to see it

FORMAT_PAGE, SPEED_PAGE, PAGE_COUNT, PAGE_SIZE = 0, 3, 5, 4
WITH_SUBCODE, WITH_ERROR_BYTE, SUBCODE_SIZE = 0x40, 0x80, 96
ASK_DOUBLE_SPEED = 0x80


class Command(IntEnum):
    SEEK = 0x01
    SPIN_UP = 0x02
    SPIN_DOWN = 0x03
    STATUS = 0x05
    OPEN_TRAY = 0x06
    CLOSE_TRAY = 0x07
    ABORT = state.ABORT
    SET_MODE = 0x09
    RESET = 0x0A
    FLUSH = 0x0B
    PLAY_ADDRESS = 0x0E
    PLAY_TRACK = 0x0F
    READ = state.READ
    CHECK_DATA_PATH = 0x80
    READ_ERROR = 0x82
    READ_IDENTITY = 0x83
    SENSE_MODE = 0x84
    CAPACITY = 0x85
    SUBCHANNEL = 0x87
    DISC_CODE = 0x8A
    DISC_INFORMATION = 0x8B
    TRACK_ENTRY = 0x8C
    LAST_SESSION = 0x8D


UNSUPPORTED = (0x04, 0x86, 0x88, 0x89, 0x8E)  # diagnostic, header, UPC, ISRC, driver download


class Fault(IntEnum):
    NOT_READY = 0x03
    BAD_ADDRESS = 0x0D
    BAD_COMMAND = 0x0E
    PAST_THE_END = 0x0F
    WRONG_MODE = 0x10
    INTERRUPTED = 0x14
    ILLEGAL_REQUEST = 0x17


class _RefusedError(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


def _time_code(frames: int) -> bytes:
    """Minute, second and frame, in plain binary.

    >>> _time_code(100_000 + LEAD_IN).hex(" ")
    '16 0f 19'
    """
    seconds, frame = divmod(frames, SECTORS_A_SECOND)
    return bytes(((seconds // 60) & 0xFF, seconds % 60, frame))


def _sector_at(address: bytes) -> int:
    minute, second, frame = address
    sector = (minute * 60 + second) * SECTORS_A_SECOND + frame - LEAD_IN
    if second >= 60 or frame >= SECTORS_A_SECOND or sector < 0:
        raise _RefusedError(Fault.BAD_ADDRESS)
    return sector


class Firmware:
    """Answers the commands that arrive over the bus, and feeds it sectors from the disc."""

    def __init__(self, machine: Machine, disc: Disc, real_seeks: bool) -> None:
        self.disc = disc
        self._machine, self._drive, self.has_real_seeks = machine, machine.drive, real_seeks
        self._data, self._modes = raw_bytes(machine.drive.data), raw_bytes(machine.drive.modes)

    def power_on(self) -> None:
        self._drive.status = TRAY_CLOSED | DISC_IN | SPINNING | READY
        self._reset_modes()

    def set_double_speed(self) -> None:
        self._set_mode(SPEED_PAGE, bytes([ASK_DOUBLE_SPEED, 0, 0, 0]))

    def change_disc(self, disc: Disc) -> None:
        """Open the tray, which closes again on the new disc a few seconds later."""
        self._open_tray()
        self.disc = disc
        self._drive.tray_closes = self._now + TRAY_OPEN_TIME
        serve_bus(self._machine)

    def move_tray(self) -> None:
        if 0 < self._drive.tray_closes <= self._now:
            self._close_tray()

    def offer_sector(self) -> None:
        drive, size = self._drive, self._sector_size()
        cooked = size == DATA_SECTOR_SIZE
        if cooked and self._track_at(drive.sector).is_audio:
            stop_reading(self._machine)
            self._fail(Command.READ, Fault.WRONG_MODE)
        else:
            data = (self.disc.read_data if cooked else self.disc.read_raw)(drive.sector)
            self._data[:size] = data.ljust(size, b"\0")
            drive.data_position, drive.data_length = 0, size
        serve_bus(self._machine)

    def run_command(self) -> None:
        request = bytes(raw_bytes(self._drive.command))
        opcode = request[0]
        try:
            if opcode == Command.READ:
                self._start_reading(_sector_at(request[1:4]), int.from_bytes(request[4:]))
            elif opcode & 0x80:
                self._reply(opcode, self._answer(opcode, request[1:]))
            else:
                self._obey(opcode, request[1:])
                self._reply(opcode)
        except _RefusedError as refusal:
            self._fail(opcode, refusal.fault)
        serve_bus(self._machine)

    def _obey(self, opcode: int, arguments: bytes) -> None:
        match opcode:
            case Command.SEEK:
                self._need_disc()
                self._move_head(_sector_at(arguments[:3]))
            case Command.SPIN_UP:
                self._need_disc()
                self._drive.status |= SPINNING
            case Command.SPIN_DOWN:
                self._drive.status &= ~SPINNING
            case Command.OPEN_TRAY:
                self._open_tray()
            case Command.CLOSE_TRAY:
                self._close_tray()
            case Command.ABORT | Command.FLUSH:
                stop_reading(self._machine)
            case Command.SET_MODE:
                self._set_mode(arguments[0], arguments[1:])
            case Command.RESET:
                stop_reading(self._machine)
                self._reset_modes()
            case Command.STATUS | Command.PLAY_ADDRESS | Command.PLAY_TRACK:
                pass  # the console does not hear the drive: programs read audio as data
            case _:
                raise self._unknown(opcode)

    def _answer(self, opcode: int, arguments: bytes) -> bytes:
        match opcode:
            case Command.CHECK_DATA_PATH:
                return b"\xaa\x55"
            case Command.READ_ERROR:
                fault, self._drive.error = self._drive.error, 0
                self._drive.status = (self._drive.status & ~FAILED) | READY
                return bytes([fault] * 8)
            case Command.READ_IDENTITY:
                return IDENTITY
            case Command.SENSE_MODE:
                return self._mode(arguments[0])[:3]
            case Command.CAPACITY:
                return b"\0" + self._lead_out() + bytes(2)
            case Command.SUBCHANNEL:
                return self._position()
            case Command.DISC_CODE:
                self._need_disc()
                return bytes(10)
            case Command.DISC_INFORMATION:
                tracks = self.disc.tracks
                return bytes((0, tracks[0].number, tracks[-1].number)) + self._lead_out()
            case Command.TRACK_ENTRY:
                return self._track_entry(arguments[1])
            case Command.LAST_SESSION:
                self._need_disc()
                return bytes(6)
        raise self._unknown(opcode)

    @staticmethod
    def _unknown(opcode: int) -> _RefusedError:
        return _RefusedError(Fault.ILLEGAL_REQUEST if opcode in UNSUPPORTED else Fault.BAD_COMMAND)

    def _reply(self, opcode: int, payload: bytes = b"") -> None:
        for value in (opcode, *payload, self._drive.status):
            queue_reply(self._machine, value)

    def _fail(self, opcode: int, fault: Fault) -> None:
        self._drive.error = fault
        self._drive.status = (self._drive.status & ~READY) | FAILED
        self._reply(opcode)

    def _need_disc(self) -> None:
        if not self._drive.status & DISC_IN:
            raise _RefusedError(Fault.NOT_READY)

    @property
    def _now(self) -> int:
        return self._machine.clock.slice_end

    def _start_reading(self, sector: int, count: int) -> None:
        self._need_disc()
        if sector + count > self.disc.sector_count:
            raise _RefusedError(Fault.PAST_THE_END)
        self._drive.status |= SPINNING
        self._move_head(sector)
        self.disc.prefetch(sector)
        self._drive.sectors_left = count
        if count:
            # Only the first sector is held back, so that reads in a row keep the drive's rate.
            earliest = self._now + first_sector_delay(
                sector_time(self._machine), self.has_real_seeks
            )
            self._machine.clock.deadlines[DRIVE_EVENT] = max(self._drive.sector_ready, earliest)
        else:
            self._reply(Command.READ)

    def _move_head(self, sector: int) -> None:
        drive = self._drive
        stop_reading(self._machine)
        period = sector_time(self._machine)
        if self.has_real_seeks:
            ready = arrival_time(sector, drive.sector, drive.sector_ready, self._now, period)
        elif sector != drive.sector:
            ready = self._now + period
        else:  # without seeks to make up for, it does not read ahead either
            ready = max(drive.sector_ready, self._now)
        drive.sector, drive.sector_ready = sector, ready

    def _open_tray(self) -> None:
        was_reading = self._drive.sectors_left > 0
        stop_reading(self._machine)
        self._drive.status &= ~(TRAY_CLOSED | DISC_IN | SPINNING)
        if was_reading:
            self._fail(Command.READ, Fault.INTERRUPTED)

    def _close_tray(self) -> None:
        self._drive.tray_closes = 0
        if not self._drive.status & TRAY_CLOSED:
            self._drive.status |= TRAY_CLOSED | DISC_IN
            self._drive.media_changed = True

    def _mode(self, page: int) -> bytes:
        if page >= PAGE_COUNT:
            raise _RefusedError(Fault.BAD_COMMAND)
        return bytes(self._modes[page * PAGE_SIZE : (page + 1) * PAGE_SIZE])

    def _set_mode(self, page: int, values: bytes) -> None:
        for n in range(len(self._mode(page))):
            self._drive.modes[page * PAGE_SIZE + n] = values[n]
        if page == SPEED_PAGE:
            speed = DOUBLE_SPEED if values[0] & ASK_DOUBLE_SPEED else 0
            self._drive.status = (self._drive.status & ~DOUBLE_SPEED) | speed

    def _reset_modes(self) -> None:
        for page in range(PAGE_COUNT):
            self._set_mode(page, bytes(PAGE_SIZE))

    def _sector_size(self) -> int:
        mode = self._mode(FORMAT_PAGE)
        if int.from_bytes(mode[1:3]) < RAW_SECTOR_SIZE:
            return DATA_SECTOR_SIZE
        subcode = SUBCODE_SIZE if mode[3] & WITH_SUBCODE else 0
        error_byte = 1 if mode[3] & WITH_ERROR_BYTE else 0
        asked = max(int.from_bytes(mode[1:3]), RAW_SECTOR_SIZE + subcode + error_byte)
        return min(asked, state.LARGEST_SECTOR)

    def _lead_out(self) -> bytes:
        self._need_disc()
        return _time_code(self.disc.sector_count + LEAD_IN)

    def _track_at(self, sector: int) -> Track:
        for track in reversed(self.disc.tracks):
            if track.start <= sector:
                return track
        return self.disc.tracks[0]

    def _track_entry(self, number: int) -> bytes:
        lead_out, tracks = self._lead_out(), self.disc.tracks
        track = tracks[-1] if number == LEAD_OUT else {t.number: t for t in tracks}.get(number)
        if track is None:
            raise _RefusedError(Fault.BAD_COMMAND)
        address = lead_out if number == LEAD_OUT else _time_code(track.start + LEAD_IN)
        return bytes((0, 0x10 if track.is_audio else 0x14, number, 0)) + address + b"\0"

    def _position(self) -> bytes:
        self._need_disc()
        sector = self._drive.sector
        track = self._track_at(sector)
        head = bytes((0, 0x01 if track.is_audio else 0x41, track.number, 1))
        return head + _time_code(sector + LEAD_IN) + _time_code(max(sector - track.start, 0))
