import struct

from terzetto.disc import open_disc
from terzetto.disc.volume import RomTag, find_label, read_bytes, read_rom_tags
from tests.support.discs import SECTOR, VOLUME, make_volume, write


def rom_tag(subsystem, kind, offset, size=0, extra=0):
    return struct.pack(">BB6xIII12x", subsystem, kind, offset, size, extra)


def test_the_label_is_read(iso):
    with open_disc(iso) as disc:
        label = find_label(disc)

    assert (label.sector, label.raw) == (0, VOLUME[:132])
    assert (label.name, label.block_count, label.root_copies) == ("CD-ROM", 128, (2,))


def test_rom_tags_are_the_first_of_each_type_before_the_end_mark(tmp_path):
    table = [
        rom_tag(0x0F, 0x07, 4, 900, 3),
        rom_tag(0x0F, 0x07, 9),
        rom_tag(0x10, 0x14, 9),
        rom_tag(0x0F, 0x10, 0xFFFF_FFFF),
        rom_tag(0, 0, 0),
        rom_tag(0x0F, 0x17, 9),
    ]
    with open_disc(write(tmp_path / "a.iso", make_volume({}, b"".join(table)))) as disc:
        assert read_rom_tags(disc) == {0x07: RomTag(5, 900, 3), 0x10: RomTag(0, 0, 0)}


def test_bytes_come_short_at_the_end_of_the_disc(iso):
    with open_disc(iso) as disc:
        assert read_bytes(disc, 3, 5000) == VOLUME[3 * SECTOR :][:5000]
        assert read_bytes(disc, 127, 1 << 32) == VOLUME[-SECTOR:]
        assert read_bytes(disc, 1 << 31, 10) == b""
