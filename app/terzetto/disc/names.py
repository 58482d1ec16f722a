"""What file names tell of a disc."""

import re
from collections.abc import Collection
from typing import NamedTuple

from terzetto.names import folded, plain

PLAYLIST_SUFFIXES = (".m3u", ".m3u8")

_DISC_NUMBER = re.compile(
    r"(?<![a-z])(?:dis[ck]|cd)(?:[ _.-]*(\d\d?)|[ _]([a-h]))(?:[ _]*of[ _]*\d+)?(?![a-z\d])"
)
_OPEN_BRACKET = re.compile(r"[(\[][^)\]]*$")
_SERIES = re.compile(r"(?<![a-z])(?:samplers?|demos?|magazine|previews?)(?![a-z])")
_REGION = re.compile(r"(?<![a-z])(?:usa|europe|japan|korea|france|germany|pal|ntsc)(?![a-z])")
_TAG = re.compile(r"\(.*?\)|\[.*?\]")
_COUNT = re.compile(r"(?:\d\d?|(?<![a-z])(?:[a-h]|one|two|three|four|five|six))[\W_]*$")
_PLACEHOLDER_TITLES = ("", "3do", "cd", "data", "disc", "disk", "game", "image", "rom", "track")


class SetPlace(NamedTuple):
    title: str
    number: int
    rest: str
    is_certain: bool  # that the number counts the discs of one game, and not those of a series

    @property
    def names_a_game(self) -> bool:
        """False for "Disc 1" or "game (Disc 1)", which any game's folder may hold."""
        return plain(self.title) not in _PLACEHOLDER_TITLES

    def is_of_set(self, other: "SetPlace") -> bool:
        regions, others = (set(_REGION.findall(place.rest)) for place in (self, other))
        return self.title == other.title and not (regions and others and regions.isdisjoint(others))


def set_place(stem: str) -> SetPlace | None:
    """Where a name puts its disc in a set.

    >>> set_place("Saga (USA) (Disc 2 of 3) (Rev 1)")
    SetPlace(title='saga (usa)', number=2, rest='(rev 1)', is_certain=True)
    >>> set_place("saga_disk_B")
    SetPlace(title='saga', number=2, rest='', is_certain=False)
    >>> set_place("Disco 2000"), set_place("Sampler CD 2"), set_place("Big CD 2, The")
    (None, None, None)
    """
    name = folded(stem)
    if not (matches := list(_DISC_NUMBER.finditer(name))):
        return None
    match = matches[-1]
    number = int(match[1]) if match[1] else ord(match[2]) - ord("a") + 1
    title, rest = name[: match.start()].rstrip(" _.-,(["), name[match.end() :].lstrip(" _.-)]")
    is_tag = "of" in match[0] or bool(_OPEN_BRACKET.search(name, 0, match.start()))
    is_series = bool(_SERIES.search(title)) or rest.startswith(",")
    if is_series and not is_tag:
        return None
    return SetPlace(title, number, rest, (is_tag or not title) and not is_series)


def make_a_set(places: Collection[SetPlace]) -> bool:
    """Whether discs of one title are one game. Numbers that may count a series must start at 1."""
    numbers = {place.number for place in places}
    return len(numbers) > 1 and (min(numbers) <= 1 or all(place.is_certain for place in places))


def lists_one_game(playlist: str, stems: Collection[str]) -> bool:
    """Whether the names show a playlist to be one game's discs, and not a choice of games.

    >>> lists_one_game("Saga", ["saga_1", "Saga 2 (USA)"]), lists_one_game("Saga", ["a", "b"])
    (True, True)
    >>> lists_one_game("Favourites", ["Saga 1", "Saga 2"])
    False
    """
    places = [place for stem in stems if (place := set_place(stem))]
    is_one_title = len(places) == len(stems) and all(each.is_of_set(places[0]) for each in places)
    if is_one_title and make_a_set(places):
        return True
    titles = {plain(_COUNT.sub("", _DISC_NUMBER.sub("", _untagged(stem)))) for stem in stems}
    return len(stems) > 1 and titles <= {"", "disc", "disk", "cd", plain(_untagged(playlist))}


def _untagged(stem: str) -> str:
    return _TAG.sub("", folded(stem))
