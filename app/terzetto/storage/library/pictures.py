"""A small picture for each game: its cover, else its banner, else its newest screenshot."""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageEnhance, ImageFilter, ImageOps
from platformdirs import user_cache_path

from terzetto.disc import DiscError, disc_title, open_disc
from terzetto.disc.banner import read_banner
from terzetto.disc.formats.sheet import files_in
from terzetto.storage.files import write_atomically
from terzetto.storage.library.examining import needs_unpacking
from terzetto.storage.library.records import Game
from terzetto.storage.screenshots import LONGEST_TITLE

LARGEST = (480, 360)
LARGEST_SOURCE_PIXELS = 50_000_000
FORMATS = ("PNG", "JPEG", "WEBP")
BACKDROP_BLUR, BACKDROP_BRIGHTNESS = 0.06, 0.55  # the blur is a share of the width
_SCREENSHOT_NAME = re.compile(r"(.*) \d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d(?: \(\d+\))?\.png")


class Pictures:
    """Finds and caches games' pictures. The screenshots are listed once, on first use."""

    def __init__(self, screenshots: Path) -> None:
        self._screenshot_folder = screenshots
        self._cache = user_cache_path("terzetto", appauthor=False) / "pictures"

    def of(self, game: Game) -> Image.Image | None:
        """An RGB picture within LARGEST."""
        if game.has_stock_banner:  # a development kit's, which tells nothing of the game
            return self._cover(game) or self._screenshot(game) or self._banner(game)
        return self._cover(game) or self._banner(game) or self._screenshot(game)

    def _cover(self, game: Game) -> Image.Image | None:
        if not game.cover:
            return None
        return self._cached(f"{game.cover} {game.cover_stamp}", partial(_load, Path(game.cover)))

    def _banner(self, game: Game) -> Image.Image | None:
        return self._cached(game.key, partial(_read_banner, Path(game.path))) if game.key else None

    def _screenshot(self, game: Game) -> Image.Image | None:
        newest = self._screenshots.get(disc_title(Path(game.path))[:LONGEST_TITLE])
        return _load(newest) if newest else None

    @cached_property
    def _screenshots(self) -> dict[str, Path]:
        paths = sorted(files_in(self._screenshot_folder), key=lambda path: path.stem)
        matches = ((_SCREENSHOT_NAME.fullmatch(path.name), path) for path in paths)
        return {match[1]: path for match, path in matches if match}

    def _cached(self, name: str, make: Callable[[], Image.Image | None]) -> Image.Image | None:
        path = self._cache / f"{hashlib.sha1(os.fsencode(name)).hexdigest()}.jpg"
        if picture := _load(path):
            return picture
        if picture := make():
            encoded = BytesIO()
            picture.save(encoded, "JPEG", quality=92, subsampling=0)
            with suppress(OSError):  # it is only slower without
                write_atomically(path, encoded.getvalue())
        return picture


def framed(picture: Image.Image, size: tuple[int, int]) -> Image.Image:
    """All of a picture of any shape, over a blurred copy that fills the rest."""
    front = ImageOps.contain(picture, size, Image.Resampling.LANCZOS)
    if front.size == size:
        return front
    blurred = ImageOps.fit(picture, size).filter(ImageFilter.GaussianBlur(size[0] * BACKDROP_BLUR))
    back = ImageEnhance.Brightness(blurred).enhance(BACKDROP_BRIGHTNESS)
    back.paste(front, ((back.width - front.width) // 2, (back.height - front.height) // 2))
    return back


def _load(path: Path) -> Image.Image | None:
    with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        if not path.is_file():  # opening a pipe would block for ever
            return None
        with Image.open(path, formats=FORMATS) as picture:
            if picture.width * picture.height <= LARGEST_SOURCE_PIXELS:
                picture.thumbnail(LARGEST)
                return (ImageOps.exif_transpose(picture) or picture).convert("RGB")
    return None


def _read_banner(path: Path) -> Image.Image | None:
    """A disc's banner. An archive gives one only while it is in the cache of unpacked discs."""
    with suppress(DiscError):
        if needs_unpacking(path):
            return None
        with open_disc(path) as disc:
            pixels = read_banner(disc)
        if pixels is not None and (pixels != pixels[0, 0]).any():
            picture = Image.fromarray(pixels)
            picture.thumbnail(LARGEST)
            return picture
    return None
