"""The television standards that consoles were sold for."""

from enum import StrEnum


class Region(StrEnum):
    NTSC = "ntsc"  # 320x240
    PAL1 = "pal1"  # 320x288
    PAL2 = "pal2"  # 384x288

    @property
    def is_pal(self) -> bool:
        return self is not Region.NTSC

    @property
    def field_rate(self) -> float:
        return 50.0 if self.is_pal else 60_000 / 1001
