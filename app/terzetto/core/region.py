"""The television standards that consoles were sold for, and which of them a disc's name implies."""

import re
from enum import StrEnum
from pathlib import PurePath

# As Redump, No-Intro, TOSEC and GoodTools write them in brackets. "En" and "Fr" are languages, so
# the codes that could be taken for one count only in capitals.
_JAPAN = {"japan", "jpn", "jap", "jp", "j"}
_NTSC = {
    *_JAPAN, "usa", "us", "u", "america", "north america", "canada", "CA", "mexico", "brazil",
    "korea", "KR", "taiwan", "TW", "asia", "world", "ntsc", "ue", "ju", "jue",
}  # fmt: skip
_PAL = {
    "europe", "eur", "eu", "e", "pal", "uk", "GB", "united kingdom", "england", "ireland", "france",
    "FR", "germany", "DE", "italy", "IT", "spain", "ES", "portugal", "netherlands", "NL", "belgium",
    "austria", "switzerland", "scandinavia", "sweden", "SE", "norway", "denmark", "finland",
    "poland", "greece", "russia", "australia", "AU", "new zealand",
}  # fmt: skip
_TAG = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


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

    @classmethod
    def with_field_rate(cls, rate: float) -> "Region":
        return min(cls, key=lambda region: abs(region.field_rate - rate))

    @property
    def other(self) -> "Region":
        return Region.NTSC if self.is_pal else Region.PAL

    @property
    def is_pal(self) -> bool:
        return self is Region.PAL

    @property
    def field_rate(self) -> float:
        return 50.0 if self.is_pal else 60_000 / 1001


REGION_ALIASES = {"pal1": Region.PAL, "pal2": Region.PAL}


class RegionChoice(StrEnum):
    """A region, or "auto" for the one that the disc's name implies."""

    AUTO = "auto"
    NTSC = "ntsc"
    PAL = "pal"

    @classmethod
    def _missing_(cls, value: object) -> "RegionChoice":
        return cls.AUTO if str(value).lower() == cls.AUTO else cls(Region(str(value)))

    def for_disc(self, *paths: PurePath) -> Region:
        """AUTO gives PAL if the first path that lists territories lists only PAL ones.

        >>> RegionChoice.AUTO.for_disc(PurePath("Game (Europe) (En,Fr).chd"))
        <Region.PAL: 'pal'>
        """
        if self is not RegionChoice.AUTO:
            return Region(self)
        territories = next(filter(None, map(_territories, paths)), None)
        return Region.PAL if territories and territories <= _PAL else Region.NTSC


def is_only_for_japan(path: PurePath) -> bool:
    territories = _territories(path) - {"ntsc"}
    return bool(territories) and territories <= _JAPAN


def _territories(path: PurePath) -> set[str]:
    """The territories that a file's name lists in brackets, or else its folder's name."""
    return _territories_in(path.name) or _territories_in(path.parent.name)


def _territories_in(name: str) -> set[str]:
    found = set()
    for tag in _TAG.findall(name.replace("_", " ")):
        words = [word.strip() for word in re.split(r"[,+&-]", tag)]
        known = [({word, word.lower()} & (_NTSC | _PAL)) for word in words]
        if all(known):  # "(Disc E)" and "(E-Z Edition)" name no territory
            found |= set().union(*known)
    return found
