"""Writers of the rarer formats. Each makes the same disc: VOLUME, a gap, then SONG."""

import binascii
import io
import itertools
import struct
import tarfile
import zipfile

import av
import numpy as np
import py7zr
import rars

from terzetto.disc import Track
from terzetto.disc.edc import crc, with_edc
from terzetto.disc.raw_sector import rebuild_raw_sector, with_parity
from terzetto.disc.source import swap_bytes
from tests.support.discs import PLAIN_CUE, RAW, SONG, VOLUME, raw_sectors, sectors_of, write

GAP = 150
DATA_SECTORS, SONG_SECTORS = len(VOLUME) // 2048, len(SONG) // RAW
SONG_START = DATA_SECTORS + GAP
TRACKS = (Track(1, False, 0, DATA_SECTORS), Track(2, True, SONG_START, SONG_SECTORS))


def whole_disc():
    return raw_sectors(VOLUME) + bytes(GAP * RAW) + SONG


def write_cue(folder):
    write(folder / "game.bin", whole_disc())
    sheet = """FILE "game.bin" BINARY
      TRACK 01 MODE1/2352
        INDEX 01 00:00:00
      TRACK 02 AUDIO
        INDEX 00 00:01:53
        INDEX 01 00:03:53
    """
    return write(folder / "game.cue", sheet)


def write_clonecd(folder):
    write(folder / "game.img", whole_disc())
    sheet = f"""[CloneCD]\nVersion=3\n[Disc]\nTocEntries=3\nDataTracksScrambled=0
        [Entry 0]\nPoint=0xa2\nControl=0x00\nPLBA={SONG_START + SONG_SECTORS}
        [Entry 1]\nPoint=0x01\nControl=0x04\nPLBA=0
        [Entry 2]\nPoint=0x02\nControl=0x00\nPLBA={SONG_START}
        [TRACK 1]\nMODE=1\nINDEX 1=0
        [TRACK 2]\nMODE=0\nINDEX 0={DATA_SECTORS}\nINDEX 1={SONG_START}
    """
    return write(folder / "game.ccd", sheet.replace("        ", "").replace("\n", "\r\n"))


def write_mds(folder, stores_gap=False, name_is_wide=False):
    data = whole_disc() if stores_gap else raw_sectors(VOLUME) + SONG
    write(folder / "game.mdf", data)
    blocks_at = 0x70
    lengths_at = blocks_at + 3 * 0x50
    name_at = lengths_at + 16
    block = struct.Struct("<BxBxB7xIH18xIQII24x")
    song_offset = len(data) - len(SONG)
    parts = [
        struct.pack("<16sBBHH58xI4x", b"MEDIA DESCRIPTOR", 1, 3, 0, 1, 0x58),
        struct.pack("<iiHBBHH4xI", -150, SONG_START + SONG_SECTORS, 1, 3, 1, 1, 2, blocks_at),
        block.pack(0, 0x14, 0xA0, 0, 0, 0, 0, 0, 0),
        block.pack(0xAA, 0x14, 1, lengths_at, RAW, 0, 0, 1, name_at),
        block.pack(0xA9, 0x10, 2, lengths_at + 8, RAW, SONG_START, song_offset, 1, name_at),
        struct.pack("<4I", 150, DATA_SECTORS, GAP, SONG_SECTORS),
        struct.pack("<IB11x", name_at + 16, name_is_wide),
        "*.mdf\0".encode("utf-16-le" if name_is_wide else "ascii"),
    ]
    return write(folder / "game.mds", b"".join(parts))


def write_nrg(folder, chunk=b"DAOX"):
    is_wide = chunk in (b"DAOX", b"ETN2")
    offset = "Q" if is_wide else "I"
    if chunk.startswith(b"DAO"):
        data = bytes(150 * 2048) + VOLUME + bytes(GAP * RAW) + SONG
        row, middle = struct.Struct(f">12xHBxH3{offset}"), 150 * 2048 + len(VOLUME)
        body = struct.pack(">I14xBBBB", 22 + 2 * row.size, 0, 1, 1, 2)
        body += row.pack(2048, 0, 1, 0, 150 * 2048, middle)
        body += row.pack(RAW, 7, 1, middle, middle + GAP * RAW, len(data))
    else:
        data = VOLUME + SONG
        row = struct.Struct(f">2{offset}II{offset}")
        body = row.pack(0, len(VOLUME), 0, 0, 0)
        body += row.pack(len(VOLUME), len(SONG), 7, DATA_SECTORS, 0)
    chunks = [(b"MTYP", bytes(4)), (chunk, body), (b"END!", b"")]
    tail = b"".join(name + len(body).to_bytes(4) + body for name, body in chunks)
    pointer = struct.pack(f">4s{offset}", b"NER5" if is_wide else b"NERO", len(data))
    return write(folder / "game.nrg", data + tail + pointer)


def write_toc(folder):
    write(folder / "game.bin", raw_sectors(VOLUME) + bytes(GAP * RAW) + swap_bytes(SONG))
    sheet = f"""CD_ROM
// Track 1
TRACK MODE1_RAW
NO COPY
DATAFILE "game.bin" 00:01:53 // length in bytes: {DATA_SECTORS * RAW}
TRACK AUDIO
FILE "game.bin" #{DATA_SECTORS * RAW} 0 00:02:10
START 00:02:00
"""
    return write(folder / "game.toc", sheet)


def xa_sectors(volume, first=0, form2_from=100):
    """Mode 2 sectors with their EDC: of form 1 with parity, and then of form 2."""
    sectors = []
    for n, data in enumerate(sectors_of(volume)):
        header = rebuild_raw_sector(first + n, bytes(2336))[:16]
        if n < form2_from:
            sectors += with_parity([header + with_edc(b"\0\0\x08\0" * 2 + data)])
        else:
            sectors.append(header + with_edc(b"\0\0\x28\0" * 2 + data + data[:276]))
    return b"".join(sectors)


def ecm(image):
    """Sectors with a sync are packed, and must be sound."""
    units = []
    for raw in sectors_of(image, RAW):
        if not raw.startswith(b"\0\xff\xff\xff"):
            units.append((0, raw))
        elif raw[15] == 1:
            units.append((1, raw[12:15] + raw[16:2064]))
        else:
            units += [(0, raw[:16]), (3, raw[20:2348]) if raw[18] & 0x20 else (2, raw[20:2072])]
    packed = b"ECM\0"
    for kind, run in itertools.groupby(units, lambda unit: unit[0]):
        pieces = [piece for _, piece in run]
        data = b"".join(pieces)
        packed += _ecm_head(kind, len(pieces if kind else data) - 1) + data
    return packed + _ecm_head(0, 0xFFFF_FFFF) + crc(image).to_bytes(4, "little")


def _ecm_head(kind, last):
    value = last << 2 | kind
    groups = [value >> shift & 0x7F for shift in range(0, max(1, value.bit_length()), 7)]
    return bytes([group | 0x80 for group in groups[:-1]] + groups[-1:])


def encode(path, codec="flac", samples=SONG, rate=44100, layout="stereo", **options):
    """`samples` are a CD's; FFmpeg converts them to the rate and layout."""
    array = np.frombuffer(samples, "<i2")[None]
    frame = av.AudioFrame.from_ndarray(array, "s16", "stereo")
    frame.sample_rate, frame.pts = 44100, 0
    with av.open(path, "w", container_options=options) as container:
        stream = container.add_stream(codec, rate, {"strict": "-2"}, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def with_track(folder, track):
    write(folder / "game.bin", raw_sectors(VOLUME))
    lines = f'FILE "{track.name}" WAVE\nTRACK 02 AUDIO\nPREGAP 00:02:00\nINDEX 01 00:00:00'
    return write(folder / "game.cue", PLAIN_CUE + lines)


def write_rar(path, members, **options):
    builder = rars.RarBuilder(compression=1, **options)
    for name, content in members.items():
        builder.add_bytes(content, name)
    (builder.write_volumes if "volume_size" in options else builder.write)(path)
    return path


def write_archive(path, members):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
    elif path.suffix == ".rar":
        write_rar(path, members, format="rar50")
    elif path.suffix in (".tar", ".tgz"):
        with tarfile.open(path, "w:gz" if path.suffix == ".tgz" else "w") as archive:
            for name, content in members.items():
                info = tarfile.TarInfo(name)
                info.size = len(content)
                archive.addfile(info, io.BytesIO(content))
    else:
        filters = [{"id": py7zr.FILTER_LZMA2, "preset": 0}]
        with py7zr.SevenZipFile(path, "w", filters=filters) as archive:
            for name, content in members.items():
                archive.writestr(content, name)
    return path


def write_chd(path, hunks, hunk_size=2048):
    """A flat CHD with any map: a hunk is its bytes, or the number of the hunk that it copies."""
    bits = "0001" "0100" "1101"  # fmt: skip  # sixteen codes of four bits: each is its symbol
    bits += "".join("0100" if isinstance(hunk, bytes) else "0101" for hunk in hunks)
    rows, data = bytearray(), bytearray()
    for hunk in hunks:
        if isinstance(hunk, bytes):
            crc = binascii.crc_hqx(hunk, 0xFFFF)
            bits += f"{crc:016b}"
            rows += struct.pack(">IQ", 4 << 24 | hunk_size, 124 + len(data) << 16 | crc)
            data += hunk
        else:
            bits += f"{hunk:024b}"
            rows += struct.pack(">IQ", 5 << 24, hunk << 16)
    bits += "0" * (-len(bits) % 8)
    packed = int(bits, 2).to_bytes(len(bits) // 8)
    sizes = (len(hunks) * hunk_size, 124 + len(data), 0, hunk_size, 2048)
    header = struct.pack(">8sII16sQQQII60x", b"MComprHD", 124, 5, b"zlib", *sizes)
    crc = binascii.crc_hqx(rows, 0xFFFF)
    map_header = struct.pack(">I6sHBBBx", len(packed), (124).to_bytes(6), crc, 0, 24, 0)
    return write(path, header + data + map_header + packed)
