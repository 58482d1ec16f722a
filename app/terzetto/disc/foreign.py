"""Names what a file is when it is no 3DO disc, and says what to do with it."""

import re
from pathlib import Path

from terzetto.disc.faults import fault, not_3do
from terzetto.disc.layout import LEAD_IN_SECTORS, STRIDES, SYNC, user_data
from terzetto.disc.limits import KIB, MIB
from terzetto.disc.model import DiscError
from terzetto.disc.parts import is_named_as_part
from terzetto.disc.source import Source

SCRAMBLED = "holds scrambled sectors, which are not read: dump the disc again without that option"

_EMULATOR = "play it in an emulator of that machine"
_PLAYER = "play it in a video player such as VLC"
_PATCH = "apply it to the disc with a patching program, and open the result"
_UNPACK = "unpack it first"
_CONVERT = "convert it to BIN and CUE"

Signature = tuple[bytes, str, str]  # a pattern, what it shows, and what to do

# At the start of the file.
_FILE_SIGNATURES: tuple[Signature, ...] = (
    (rb"PPF[123]|\xd6\xc3\xc4|%XDZ|PATCH|BPS1|UPS1", "a patch", _PATCH),
    (rb"(?i:\s*<(!doctype|html))", "a web page", "the download failed, so try it again"),
    (rb"MZ", "a Windows program", "if it is a self-extracting archive, unpack it first"),
    (rb"MSCF|.{7}\*\*ACE|..-l[hz].-|\x60\xea|\x04\x22M\x18|LZIP", "an unusual archive", _UNPACK),
    (rb"CISO|ZISO|DAA\0|IsZ!|BWT5", "an image in a format that is not read", _CONVERT),
    (rb"\0PBP", "a PlayStation game", _EMULATOR),
    (rb"#RZIPv", "a RetroArch save", "open its disc, and import the save in the save manager"),
    (rb"fLaC|OggS|ID3|RIFF....WAVE", "a sound file", "if it is a track, open its cue sheet"),
    (rb"\0\0\x01\xba|RIFF....(CDXA|AVI )|....ftyp|\x1a\x45\xdf\xa3", "a video", _PLAYER),
    (rb"d\d+:(announce|comment|created)", "a torrent file", "open the files that it downloads"),
)  # fmt: skip
# At the start of sector 0.
_BOOT_SIGNATURES: tuple[Signature, ...] = (
    (rb"SEGA SEGASATURN", "a Sega Saturn disc", _EMULATOR),
    (rb"SEGA SEGAKATANA", "a Dreamcast disc", _EMULATOR),
    (rb"SEGA(DISC|BOOTDISC)", "a Sega CD disc", _EMULATOR),
    (rb".{28}\xc2\x33\x9f\x3d", "a GameCube disc", _EMULATOR),
    (rb"ER\x02\0|ER\x08\0|.{1024}(BD|H\+\0\x04)", "a Macintosh disc", _EMULATOR),
)
# In sector 16, which describes the volume. A system's name starts at its byte 8.
_VOLUME_SIGNATURES: tuple[Signature, ...] = (
    (rb".CD001..PLAYSTATION", "a PlayStation disc", _EMULATOR),
    (rb".CD001..PSP GAME", "a PSP disc", _EMULATOR),
    (rb".CD001..CDTV", "an Amiga CD32 or CDTV disc", _EMULATOR),
    (rb".CD001..CD-RTOS CD-BRIDGE.{15}PCD", "a Photo CD", "open its pictures in an image viewer"),
    (rb".CD001..(CD-RTOS CD-BRIDGE|.{32}S?V(IDEO.?)?CD)", "a Video CD", _PLAYER),
    (rb".CD-I ", "a Philips CD-i disc", _EMULATOR),
    (rb".BEA01", "a DVD", _PLAYER),
    (rb".CD001|.{9}CDROM", "a PC or other ISO 9660 disc", "if it holds a 3DO image, copy that out"),
)
_VOLUME_SECTOR = 16
_SCRAMBLED_MODES = (b"\x61", b"\x62")  # modes 1 and 2
_BIOS_SIZE, _ARM_ALWAYS = MIB, 0xE0


def not_played(path: Path, source: Source) -> DiscError:
    """The error for a file with no 3DO volume label, naming what it is if that can be told."""
    head = source.read(0, 64 * KIB)
    if head.startswith(SYNC) and head[15:16] in _SCRAMBLED_MODES:
        return fault(path, SCRAMBLED)
    found = (
        _match(_FILE_SIGNATURES, [head])
        or _match(_BOOT_SIGNATURES, _sector(source, 0))
        or _match(_VOLUME_SIGNATURES, _sector(source, _VOLUME_SECTOR))
    )
    if found:
        return fault(path, f"is {found[0]}, not a 3DO disc: {found[1]}")
    if is_named_as_part(path):
        return fault(path, "is one part of a split file: put all the parts in one folder")
    if source.size in (_BIOS_SIZE, 2 * _BIOS_SIZE) and head[0] & 0xF0 == _ARM_ALWAYS:
        return fault(path, "looks like a BIOS, not a 3DO disc: choose it under Settings")
    if re.search(r"\(track ?(?!0*1\))\d+\)$", path.stem, re.IGNORECASE):
        return fault(path, "is a later track, not a 3DO disc: open the cue sheet that names it")
    if path.suffix.lower() == ".cdi":
        return fault(path, f"is not a 3DO disc, or is a DiscJuggler image of one: {_CONVERT}")
    return not_3do(path)


def _sector(source: Source, number: int) -> list[bytes]:
    """A sector's user bytes, under each layout that the image may have."""
    places = ((stride, lead_in + number) for stride in STRIDES for lead_in in (0, LEAD_IN_SECTORS))
    stored = ((source.read(place * stride, stride), stride) for stride, place in places)
    return [user_data(sector) for sector, stride in stored if len(sector) == stride]


def _match(signatures: tuple[Signature, ...], candidates: list[bytes]) -> tuple[str, str] | None:
    for pattern, what, advice in signatures:
        if any(re.match(pattern, data, re.DOTALL) for data in candidates):
            return what, advice
    return None
