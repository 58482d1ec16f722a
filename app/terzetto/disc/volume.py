"""What every 3DO disc starts with: the volume label, and the ROM tags that locate its OS."""

import struct
from dataclasses import dataclass

from terzetto.disc.faults import music_only, not_3do
from terzetto.disc.model import DATA_SECTOR_SIZE, Disc

LABEL_MAGIC = b"\x01ZZZZZ"
LABEL_SIZE = 132
LABEL_SECTORS = (0, 225, 225 + 32786)  # the label, then its first two spares
_LABEL = struct.Struct(">8x32s32sI4xI4xI4xI8I")

_ROM_TAG = struct.Struct(">BB6xIII12x")
_DISC_SUBSYSTEM = 0x0F


@dataclass(frozen=True)
class Label:
    sector: int
    raw: bytes
    comment: str
    name: str  # the mount point; no use as a title
    volume_id: int
    block_count: int
    root_blocks: int
    root_copies: tuple[int, ...]  # the first sector of each

    @property
    def is_data_disc(self) -> bool:
        """Whether it is meant to be read by a running game, and not to be started."""
        return bool(self.raw[7] & 1)


@dataclass(frozen=True)
class RomTag:
    sector: int
    size: int
    first_extra_word: int


def data_sector_count(disc: Disc) -> int:
    """The length of the track that holds the volume; 0 on a music CD."""
    return 0 if disc.tracks[0].is_audio else disc.tracks[0].length


def read_bytes(disc: Disc, sector: int, size: int) -> bytes:
    """User bytes from the start of a sector on; short at the end of the data track."""
    end = min(sector + -(-size // DATA_SECTOR_SIZE), data_sector_count(disc))
    return b"".join(map(disc.read_data, range(sector, end)))[:size]


def padded_text(field: bytes) -> str:
    return field.partition(b"\0")[0].decode("latin-1")


def find_label(disc: Disc) -> Label:
    for sector in LABEL_SECTORS:
        raw = read_bytes(disc, sector, LABEL_SIZE)
        if raw.startswith(LABEL_MAGIC):
            comment, name, volume_id, blocks, root_blocks, last_copy, *copies = _LABEL.unpack(raw)
            texts = padded_text(comment), padded_text(name)
            roots = tuple(copies[: last_copy + 1])
            return Label(sector, raw, *texts, volume_id, blocks, root_blocks, roots)
    raise music_only(disc.path) if disc.tracks[0].is_audio else not_3do(disc.path)


def read_rom_tags(disc: Disc) -> dict[int, RomTag]:
    """The first tag of each type."""
    table_sector = find_label(disc).sector + 1
    table = read_bytes(disc, table_sector, DATA_SECTOR_SIZE)
    tags: dict[int, RomTag] = {}
    for subsystem, kind, offset, size, extra in _ROM_TAG.iter_unpack(table):
        if subsystem == 0:  # a signature follows, which would read as more tags
            break
        if subsystem == _DISC_SUBSYSTEM:
            # The sum wraps: seen from a spare label, a component may lie earlier on the disc.
            tags.setdefault(kind, RomTag((table_sector + offset) & 0xFFFF_FFFF, size, extra))
    return tags
