"""The blocks of one volume of a RAR archive. `rars` would load all of it to list its files."""

import io
import stat
import struct
from collections.abc import Iterator
from typing import NamedTuple

from terzetto.disc.code_pages import guess_name
from terzetto.disc.limits import MAX_TEXT_BYTES
from terzetto.disc.source import Window

MAGIC = b"Rar!\x1a\x07"
_MAGIC_4, _MAGIC_5 = MAGIC + b"\0", MAGIC + b"\1\0"

_BLOCK_4 = struct.Struct("<2xBHH")  # kind, flags, size
_FILE_4 = struct.Struct("<7xIIB10xHI")  # packed size, size, system, length of the name, attributes
_MAIN_4, _IS_FILE_4, _END_4 = 0x73, 0x74, 0x7B
_HAS_DATA_4, _HIDES_NAMES_4 = 0x8000, 0x80
_ENCRYPTED_4, _SOLID_4, _FOLDER_4, _LARGE_4, _UNICODE_4 = 4, 0x10, 0xE0, 0x100, 0x200
_UNIX_4 = 3

_MAIN_5, _IS_FILE_5, _HIDES_NAMES_5, _END_5 = 1, 2, 4, 5
_SOLID_5 = 0x40
_ENCRYPTED_5, _LINK_5 = 1, 5  # kinds of extra record


class NamesEncrypted(Exception):
    pass


class Entry(NamedTuple):
    name: str
    size: int
    is_plain_file: bool
    is_written: bool  # as a file, by the decoder, which does that with a RAR 4 link too
    is_encrypted: bool
    is_solid: bool
    starts_earlier: bool  # in the volume before
    ends_later: bool


class Block(NamedTuple):
    """A header and its data."""

    volume: Window
    start: int
    end: int
    is_structure: bool  # the magic, the main header or the end mark
    entry: Entry | None = None


def blocks(volume: Window) -> Iterator[Block]:
    """Yield a volume's blocks. Raises ValueError or struct.error on damage."""
    magic = volume.read(0, len(_MAGIC_5))
    if magic == _MAGIC_5:
        offset, read_header, main, end = len(_MAGIC_5), _header_5, _MAIN_5, _END_5
    elif magic.startswith(_MAGIC_4):
        offset, read_header, main, end = len(_MAGIC_4), _header_4, _MAIN_4, _END_4
    else:
        raise ValueError(magic)
    yield Block(volume, 0, offset, is_structure=True)
    while True:
        kind, length, entry = read_header(volume, offset)
        if offset + length > volume.size:
            raise ValueError("cut short")
        yield Block(volume, offset, offset + length, kind in (main, end), entry)
        offset += length
        if kind == end or offset == volume.size:
            return


def _header_4(volume: Window, offset: int) -> tuple[int, int, Entry | None]:
    """A block's kind, its length with its data, and its entry if it is a file."""
    kind, flags, size = _BLOCK_4.unpack(volume.read(offset, _BLOCK_4.size))
    if size < _BLOCK_4.size:
        raise ValueError(size)
    if kind == _MAIN_4 and flags & _HIDES_NAMES_4:
        raise NamesEncrypted
    header = volume.read(offset, size)
    if kind != _IS_FILE_4:
        data = int.from_bytes(header[7:11], "little") if flags & _HAS_DATA_4 else 0
        return kind, size + data, None
    packed, unpacked, system, name_length, attributes = _FILE_4.unpack_from(header)
    at = _FILE_4.size
    if flags & _LARGE_4:
        high_packed, high_unpacked = struct.unpack_from("<II", header, at)
        packed, unpacked, at = high_packed << 32 | packed, high_unpacked << 32 | unpacked, at + 8
    legacy, _, unicode = header[at : at + name_length].partition(b"\0")
    is_unicode = unicode and flags & _UNICODE_4
    name = _unicode_name(legacy, unicode) if is_unicode else guess_name(legacy, "cp437")
    is_written = flags & _FOLDER_4 != _FOLDER_4
    is_link = system == _UNIX_4 and stat.S_ISLNK(attributes & 0xFFFF)
    marks = (bool(flags & bit) for bit in (_ENCRYPTED_4, _SOLID_4, 1, 2))
    entry = Entry(name, unpacked, is_written and not is_link, is_written, *marks)
    return kind, size + packed, entry


def _unicode_name(legacy: bytes, packed: bytes) -> str:
    """UTF-16, in steps that two bits choose: a low byte, a whole unit, or a run of `legacy`."""
    stream, units = io.BytesIO(packed), bytearray()
    high = stream.read(1)
    while steps := stream.read(1):
        for step in (steps[0] >> shift & 3 for shift in (6, 4, 2, 0)):
            if not (first := stream.read(1)):
                break
            if step < 3:
                units += first + (stream.read(1) if step == 2 else high if step else b"\0")
                continue
            is_shifted = first[0] & 0x80
            shift = int.from_bytes(stream.read(1)) if is_shifted else 0
            for byte in legacy[len(units) // 2 :][: (first[0] & 0x7F) + 2]:
                units += bytes([byte + shift & 0xFF]) + (high if is_shifted else b"\0")
    return units.decode("utf-16-le", "replace")


def _header_5(volume: Window, offset: int) -> tuple[int, int, Entry | None]:
    """A block's kind, its length with its data, and its entry if it is a file."""
    start = io.BytesIO(volume.read(offset + 4, 10))  # after its CRC
    if (size := _number(start)) > MAX_TEXT_BYTES:
        raise ValueError(size)
    body = volume.read(offset + 4 + start.tell(), size)
    header = io.BytesIO(body)
    kind, flags = _number(header), _number(header)
    extra_size, data_size = (_number(header) if flags & bit else 0 for bit in (1, 2))
    length = 4 + start.tell() + size + data_size
    if kind == _HIDES_NAMES_5:
        raise NamesEncrypted
    if kind != _IS_FILE_5:
        return kind, length, None
    file_flags, unpacked, _attributes = (_number(header) for _ in range(3))
    header.read(4 * (file_flags & 6).bit_count())  # a time and a CRC, each if it is there
    method, _system, name_length = (_number(header) for _ in range(3))
    name = header.read(min(name_length, size)).decode(errors="replace")
    records = set(_record_kinds(body[max(0, size - extra_size) :]))
    is_file = not file_flags & 1 and _LINK_5 not in records
    marks = map(bool, (_ENCRYPTED_5 in records, method & _SOLID_5, flags & 8, flags & 0x10))
    return kind, length, Entry(name, unpacked, is_file, is_file, *marks)


def _record_kinds(extra: bytes) -> Iterator[int]:
    stream = io.BytesIO(extra)
    while stream.tell() < len(extra):
        yield _number(io.BytesIO(stream.read(min(_number(stream), len(extra)))))


def _number(stream: io.BytesIO) -> int:
    """Read a variable-length integer: seven bits a byte, lowest first."""
    value = 0
    for shift in range(0, 70, 7):
        (byte,) = stream.read(1)
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value
    raise ValueError("too long a number")
