"""How an image stores its sectors, told from the bytes because names and sheets often lie."""

from collections.abc import Iterable
from dataclasses import dataclass

from terzetto.disc.model import DATA_SECTOR_SIZE, RAW_SECTOR_SIZE
from terzetto.disc.source import Source
from terzetto.disc.volume import LABEL_MAGIC, LABEL_SECTORS

SYNC = b"\x00" + b"\xff" * 10 + b"\x00"
MODE_BYTE = 15
HEADER_SIZE = 16  # sync, address and mode
SUBHEADER_SIZE = 8  # Mode 2 only
SUBCODE_SIZE = 96
CD_RATE = 44100
SAMPLE_BYTES = 4  # of both audio channels
LEAD_IN_SECTORS = 150  # two seconds before sector 0, which some rippers keep

MODE2_SECTOR_SIZE = RAW_SECTOR_SIZE - HEADER_SIZE
FORM2_DATA_SIZE = 2324  # Mode 2 form 2, which has no parity
FRAME_SIZE = RAW_SECTOR_SIZE + SUBCODE_SIZE
STRIDES = (DATA_SECTOR_SIZE, RAW_SECTOR_SIZE, FRAME_SIZE, MODE2_SECTOR_SIZE)  # of a volume
TRACK_STRIDES = (*STRIDES, FORM2_DATA_SIZE)
# By the names that cdrdao and chdman give the modes of a track.
SECTOR_SIZES = {
    "MODE1": DATA_SECTOR_SIZE,
    "MODE1_RAW": RAW_SECTOR_SIZE,
    "MODE2": MODE2_SECTOR_SIZE,
    "MODE2_FORM1": DATA_SECTOR_SIZE,
    "MODE2_FORM2": FORM2_DATA_SIZE,
    "MODE2_FORM_MIX": MODE2_SECTOR_SIZE,
    "MODE2_RAW": RAW_SECTOR_SIZE,
    "AUDIO": RAW_SECTOR_SIZE,
}


@dataclass(frozen=True)
class Layout:
    stride: int  # stored bytes a sector
    lead_in: int  # stored sectors before sector 0


def user_data(stored: bytes) -> bytes:
    """The 2048 user bytes of one stored sector, whose length tells its kind."""
    if len(stored) < MODE2_SECTOR_SIZE:
        return stored[:DATA_SECTOR_SIZE]
    if len(stored) == MODE2_SECTOR_SIZE:
        start = SUBHEADER_SIZE
    else:
        start = HEADER_SIZE + (SUBHEADER_SIZE if stored[MODE_BYTE] == 2 else 0)
    return stored[start : start + DATA_SECTOR_SIZE]


def detect_layout(source: Source, stated_lead_in: int = 0) -> Layout | None:
    """The layout under which a 3DO volume label lies where it should."""
    lead_ins: Iterable[int] = dict.fromkeys((stated_lead_in, 0, LEAD_IN_SECTORS))
    for label_sector in LABEL_SECTORS:
        for lead_in in lead_ins:
            for stride in STRIDES:
                if _holds_label(source, stride, lead_in + label_sector):
                    return Layout(stride, lead_in)
    return None


def _holds_label(source: Source, stride: int, sector: int) -> bool:
    stored = source.read(sector * stride, stride)
    if len(stored) < stride or not user_data(stored).startswith(LABEL_MAGIC):
        return False
    if stride == RAW_SECTOR_SIZE:  # sector 0 looks the same with subcode: see where sync repeats
        return source.read(sector * stride + FRAME_SIZE, len(SYNC)) != SYNC
    return True
