import pytest

from terzetto.disc import DiscError, disc_set, open_disc
from tests.support.discs import VOLUME, data_of, write


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff#EXTM3U\r\n\r\n#EXTINF:0,One\r\n  "my discs/game.iso"  \r\nmissing.iso\r\n',
        ".\\MY DISCS\\Game.ISO",
        "my discs/game.iso|The first disc",
        "{folder}/my discs/game.iso",
        "file://{folder}/my%20discs/game.iso",
        "my discs/inner.m3u",
    ],
)
def test_a_playlist_opens_its_first_disc(tmp_path, text):
    disc = write(tmp_path / "my discs" / "game.iso", VOLUME)
    write(tmp_path / "my discs" / "inner.m3u", "game.iso")
    playlist = write(tmp_path / "set.m3u", text.format(folder=tmp_path))

    assert data_of(playlist) == VOLUME
    assert disc_set(playlist)[0] == disc


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("absent.chd\ngame.iso", "set.m3u needs absent.chd"),
        ("# nothing\n", "set.m3u lists no discs"),
        ("set.m3u\n" * 1000, "a loop of playlists"),
        ("game.iso\n" * 33, "more than 32 discs"),
    ],
    ids=["missing", "empty", "loop", "long"],
)
def test_a_bad_playlist_names_its_fault(iso, text, message):
    with pytest.raises(DiscError, match=message):
        open_disc(write(iso.with_name("set.m3u"), text))
