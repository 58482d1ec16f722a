import hashlib
import json

import pytest

from terzetto.cli.main import main
from tests.support.disc_formats import write_cue
from tests.support.discs import SONG, VOLUME, chdman, label, write


def test_json_with_verify_describes_the_disc_and_hashes_its_data(tmp_path, capsys):
    disc = chdman("createcd", write_cue(tmp_path), tmp_path / "game.chd")

    assert main(["info", str(disc), "--json", "--verify"]) == 0

    output = capsys.readouterr()
    assert json.loads(output.out) == {
        "file": str(disc),
        "format": "CHD",
        "volume_name": "CD-ROM",
        "volume_id": 5,
        "volume_sectors": 128,
        "bootable": False,
        "sectors": 288,
        "tracks": [
            {"number": 1, "is_audio": False, "start": 0, "length": 128},
            {"number": 2, "is_audio": True, "start": 278, "length": 10},
        ],
        "content_key": "ed97b04144307bd76b41bdc93523b2e6",
        "sha1": hashlib.sha1(VOLUME).hexdigest(),
    }
    assert "Verifying" in output.err


def test_text_keeps_the_discs_control_codes_from_the_terminal(tmp_path, capsys):
    disc = write(tmp_path / "game.iso", label(128, name=b"a\x1b[2J") + VOLUME[132:])

    assert main(["info", str(disc)]) == 0

    lines = capsys.readouterr().out.splitlines()
    assert "volume name     a?[2J" in lines
    assert "track 1         data, 128 sectors from 0" in lines


def test_a_music_cd_is_described(tmp_path, capsys):
    write(tmp_path / "song.bin", SONG)
    sheet = write(tmp_path / "song.cue", "FILE song.bin BINARY\nTRACK 1 AUDIO\nINDEX 1 0:0:0")

    assert main(["info", str(sheet), "--json", "--verify"]) == 0
    assert json.loads(capsys.readouterr().out)["sha1"] == hashlib.sha1(SONG).hexdigest()


@pytest.mark.parametrize("content", [None, b"", b"not a disc"])
def test_a_bad_file_gets_one_line_and_no_output(tmp_path, capsys, content):
    path = tmp_path / "bad.iso"
    if content is not None:
        write(path, content)

    assert main(["info", str(path), "--json"]) == 1

    output = capsys.readouterr()
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert "bad.iso" in output.err
