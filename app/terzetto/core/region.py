"""The television standards that consoles were sold for."""

from enum import StrEnum


class Region(StrEnum):
    """A PAL program picks its own width, 320 or 384, so "pal1" and "pal2" both mean PAL.

    >>> Region("PAL2")
    <Region.PAL: 'pal'>
    """

    NTSC = "ntsc"
    PAL = "pal"

    @classmethod
    def _missing_(cls, value: object) -> "Region | None":
        return {**{region.value: region for region in cls}, **REGION_ALIASES}.get(
            str(value).lower()
        )

    @property
    def is_pal(self) -> bool:
        return self is Region.PAL

    @property
    def field_rate(self) -> float:
        return 50.0 if self.is_pal else 60_000 / 1001


REGION_ALIASES = {"pal1": Region.PAL, "pal2": Region.PAL}
