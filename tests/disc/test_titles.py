from pathlib import PurePath

import pytest

from terzetto.disc import disc_title


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("games/Boat v1.2.cue", "Boat v1.2"),
        ("Boat.part1.rar", "Boat"),
        ("Boat.7z.001", "Boat"),
        ("Boat #2.iso", "Boat #2"),
        ("#1/Boat.gb", "Boat"),
        ("games/Dr. Boat", "Dr. Boat"),
        ("games/Boat v1.2", "Boat v1.2"),
        ("Set.rar#Boat (Disc 2).iso", "Boat (Disc 2)"),
        ("Set #1.zip#Boat #2.bin.ecm", "Boat #2"),
        ("Set.zip#discs/Boat.iso", "Boat"),
        ("Set.zip#discs\\Boat.iso", "Boat"),
        ("Boat (Disc 2).zip#track.cue", "Boat (Disc 2)"),
        ("Boat (Disc 1 of 2).zip#Boat (Disc 2).cue", "Boat (Disc 2)"),
        ("Boat.zip#", "Boat"),
    ],
)
def test_a_path_is_titled_by_its_disc(path, title):
    assert disc_title(PurePath(path)) == title
