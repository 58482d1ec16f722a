import pytest

from terzetto.disc import disc_set
from tests.support.disc_formats import write_archive
from tests.support.discs import FILES, VOLUME, data_of, make_volume, write


def create(folder, *names):
    return [write(folder / name, "x") for name in names]


@pytest.mark.parametrize(
    "names",
    [
        ("Saga (USA) (Disc 1).chd", "Saga (USA) (Disc 2).chd", "Saga (USA) (Disc 10).chd"),
        ("Saga (Disc 1 of 2)[!].iso", "saga (disk 2 of 2).ISO"),
        ("Saga_Disc_1.cue", "Saga_Disc_2.zip"),
        ("Saga (Disc 1).bin.ecm", "Saga (Disc 2).iso.gz", "Saga (Disc 3).part1.rar"),
        ("Saga CD1.iso", "Saga CD2.iso"),
        ("Saga (Disc A) (Red).iso", "Saga (Disc B) (Blue).iso"),
        ("Saga (Disc 1)/Saga (Disc 1).cue", "Saga (Disc 2)/Saga (Disc 2).cue"),
    ],
    ids=lambda names: names[0],
)
def test_numbered_names_make_a_set(tmp_path, names):
    discs = create(tmp_path, *names)
    create(tmp_path, "Saga II (Disc 1).iso", "Saga (Japan) (Disc 3).chd", "Saga (Disc 4).txt")

    assert [disc_set(disc) for disc in discs] == [discs] * len(discs)


def test_each_disc_is_listed_once_in_the_form_most_like_the_open_one(tmp_path):
    first, second = create(tmp_path, "S (Disc 1) (Rev 1).cue", "S (Disc 2) (Rev 1).cue")
    create(tmp_path, "S (Disc 2).cue", "S (Disc 2) (Rev 1).bin", "S (Disc 2) (Rev 1).chd")

    assert disc_set(first) == [first, second]


@pytest.mark.parametrize(
    "names",
    [
        ("Doom 1.iso", "Doom 2.iso"),
        ("Abcd 1.iso", "Abcd 2.iso"),
        ("Interactive Sampler CD 2, The (USA).chd", "Interactive Sampler CD 4, The (USA).chd"),
        ("Magazine Demo Disc 1.iso", "Magazine Demo Disc 2.iso"),
        ("Quiz CD 2.iso", "Quiz CD 4.iso"),
        ("Saga (Disc 1) (USA).iso", "Saga (Disc 2) (Japan).iso"),
    ],
    ids=lambda names: names[0],
)
@pytest.mark.parametrize("playlist", ["", "favourites.m3u"])
def test_sequels_and_series_are_no_set(tmp_path, names, playlist):
    discs = create(tmp_path, *names)
    if playlist:
        write(tmp_path / playlist, "\n".join(names))

    assert [disc_set(disc) for disc in discs] == [[disc] for disc in discs]


def test_stale_playlists_are_not_searched_through(tmp_path, monkeypatch):
    (disc,) = create(tmp_path, "Mine.iso")
    write(tmp_path / "Old.m3u", "Old (Disc 1).cue\nOld (Disc 2).cue")
    write(tmp_path / "favourites.m3u", "Gone.iso\nMine.iso")
    monkeypatch.setattr("terzetto.disc.formats.playlist.find_file", pytest.fail)

    assert disc_set(disc) == [disc]


@pytest.mark.parametrize("folder", ["", ".hidden/"])
def test_a_playlist_ties_its_discs_whichever_is_opened(tmp_path, folder):
    discs = create(tmp_path, f"{folder}set_1.chd", f"{folder}Set 2.chd")
    playlist = write(tmp_path / "set.m3u", f"{folder}set_1.chd\n{folder}Set 2.chd")
    write(tmp_path / "broken.m3u", "broken.m3u")
    (other,) = create(tmp_path, "other.chd")

    assert [disc_set(path) for path in (playlist, *discs)] == [discs] * 3
    assert disc_set(other) == [other]


def test_a_missing_disc_keeps_its_place(tmp_path):
    (second,) = create(tmp_path, "Set 2.chd")
    write(tmp_path / "set.m3u", "C:\\gone\\set_1.chd\nSet 2.chd")

    assert disc_set(second) == [tmp_path / "set_1.chd", second]


def test_a_set_inside_one_archive_can_be_swapped_through(tmp_path):
    second = make_volume(FILES | {"more": b"2"})
    members = {"S (Disc 2).iso": second, "S (Disc 1).iso": VOLUME}
    discs = disc_set(write_archive(tmp_path / "saga.zip", members))

    assert [data_of(disc) for disc in discs] == [VOLUME, second]
    assert disc_set(discs[1]) == discs


def test_an_archive_of_one_disc_is_not_unpacked_to_tell(tmp_path, cache):
    archive = write_archive(tmp_path / "game.zip", {"game.iso": VOLUME})

    assert disc_set(archive) == [archive]
    assert not cache.exists()
