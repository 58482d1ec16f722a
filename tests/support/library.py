"""Small discs that differ from each other, with banners, and a scan in this process."""

import struct

from terzetto.storage.library.scan import scan
from tests.support.discs import make_volume, noise, write

BANNER_SECTOR = 3  # the first file lies after the root directory


def banner(width, height, depth, pixels):
    return struct.pack(">B7sIHHB7x", 1, b"APPSCRN", len(pixels), height, width, depth) + pixels


def red_banner():
    """With one black pixel, since a blank banner is not used."""
    return banner(32, 24, 16, bytes(2) + b"\x7c\x00" * (32 * 24 - 1))


def volume(game=0, stored_banner=b""):
    tag = struct.pack(">BB6xII16x", 0x0F, 0x14, BANNER_SECTOR - 1, len(stored_banner))
    files = {"BannerScreen": stored_banner, "LaunchMe": noise(100, game)}
    return make_volume(files, tag if stored_banner else b"", sectors=16)


def write_game(path, game=0, stored_banner=b""):
    return write(path, volume(game, stored_banner))


def scanned(store, **options):
    """The games by title, after a scan."""
    scan(store, lambda report: None, **options)
    games = store.catalogue().games
    by_title = {game.title: game for game in games}
    assert len(by_title) == len(games), games
    return by_title
