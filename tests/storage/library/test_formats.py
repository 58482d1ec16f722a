import gzip
from pathlib import Path

from tests.support.disc_formats import ecm, write_archive, write_rar, write_toc
from tests.support.discs import PLAIN_CUE, raw_sectors, write
from tests.support.library import scanned, volume


def test_each_format_is_one_sound_game(store, games, cache):
    write_toc(games / "cdrdao")
    write(games / "sheet/a.cue", PLAIN_CUE)
    write(games / "sheet/game.bin.ecm", ecm(raw_sectors(volume(1))))
    write(games / "b.bin.ecm", ecm(raw_sectors(volume(2))))
    write(games / "c.iso.gz", gzip.compress(volume(3)))
    write(games / "notes.txt.gz", gzip.compress(b"no disc"))
    write_archive(games / "d.tgz", {"d.iso": volume(4)})
    write_rar(games / "e.rar", {"e.iso": volume(5)}, store=True, volume_size=9000)
    packed = write_archive(games / "f.7z", {"f.iso": volume(6)})
    write(games / "f.7z.001", packed.read_bytes()[:100])
    write(games / "f.7z.002", packed.read_bytes()[100:])
    packed.unlink()

    found = {Path(game.path).name: game.problem for game in scanned(store).values()}

    names = ("game.toc", "a.cue", "b.bin.ecm", "c.iso.gz", "d.tgz", "e.part01.rar", "f.7z.001")
    assert found == dict.fromkeys(names, "")
    assert not cache.exists()
