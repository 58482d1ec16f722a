import hashlib
import random
from pathlib import Path

import pytest

from terzetto.disc import DiscError, open_disc
from terzetto.disc.limits import MAX_PARENTS
from terzetto.disc.verify import verify
from tests.support.disc_formats import TRACKS, write_chd
from tests.support.discs import (
    PLAIN_CUE,
    RAW,
    SECTOR,
    SONG,
    VOLUME,
    audio_of,
    chdman,
    data_of,
    label,
    noise,
    raw_sectors,
    sectors_of,
    with_subcode,
    write,
)

DATA = Path(__file__).parent.parent / "data"  # made by chdman 0.276, which has more than Debian's
FLAT = ("-hs", "4096", "-us", "2048")


def assert_holds(path, volume):
    assert data_of(path) == volume
    with open_disc(path) as disc:
        assert verify(disc) == hashlib.sha1(volume).hexdigest()


def patch(path, offset, content):
    data = bytearray(path.read_bytes())
    data[offset : offset + len(content)] = content
    return write(path, data)


@pytest.mark.parametrize("hunk_frames", [1, 8])
@pytest.mark.parametrize("codec", ["cdlz", "cdzl", "cdfl", "none", "zlib,huff"])
def test_cd_codecs(cue, codec, hunk_frames):
    options = ("-c", codec, "-hs", str(hunk_frames * 2448))
    path = chdman("createcd", cue, cue.with_suffix(".chd"), *options)

    assert_holds(path, VOLUME)
    with open_disc(path) as disc:
        assert b"".join(map(disc.read_raw, range(128))) == raw_sectors(VOLUME)


def test_hunks_so_large_that_a_length_takes_three_bytes(cue):
    volume = VOLUME + noise(400 * SECTOR)  # chdman writes a broken map for very few hunks
    write(cue.with_suffix(".bin"), raw_sectors(volume))
    options = ("-c", "cdzl", "-hs", str(30 * 2448))

    assert_holds(chdman("createcd", cue, cue.with_suffix(".chd"), *options), volume)


@pytest.mark.parametrize("codec", ["lzma", "zlib", "huff", "flac", "none", "lzma,zlib,huff,flac"])
def test_flat_codecs(iso, codec):
    assert_holds(chdman("createraw", iso, iso.with_suffix(".chd"), "-c", codec, *FLAT), VOLUME)


@pytest.mark.parametrize("name", ["cdzs.chd", "dvd.chd", "dvd-zstd.chd"])
def test_zstandard_and_createdvd(name):
    with open_disc(DATA / name) as disc:
        assert verify(disc) == "e24658a5ea4b2046c682362b5876b06267967df5"


def test_our_parity_is_the_one_that_chdman_strips(cue, chd):
    """It leaves out only parity that it can rebuild, and says so in a hunk's first byte."""
    content = chd.read_bytes()
    map_offset = int.from_bytes(content[40:48])
    first_hunk = int.from_bytes(content[map_offset + 4 : map_offset + 10])

    assert content[first_hunk] == 0xFF


@pytest.mark.parametrize("form", ["cooked", "raw", "raw, dividing by 2048"])
def test_an_iso_whatever_chdman_took_it_for(tmp_path, form):
    volume = VOLUME if "dividing" in form else VOLUME + bytes(SECTOR)
    source = write(tmp_path / "game.iso", volume if form == "cooked" else raw_sectors(volume))

    assert_holds(chdman("createcd", source, tmp_path / "game.chd"), volume)


@pytest.mark.parametrize("codec", ["cdlz", "cdfl"])
def test_subcode(tmp_path, codec):
    write(tmp_path / "game.bin", with_subcode(raw_sectors(VOLUME)))
    toc = 'CD_ROM\nTRACK MODE1_RAW RW_RAW\nDATAFILE "game.bin" 00:01:53\n'
    source = write(tmp_path / "game.toc", toc)

    assert_holds(chdman("createcd", source, tmp_path / "game.chd", "-c", codec), VOLUME)


def test_tracks_are_padded_and_a_pregap_need_not_be_stored(cue):
    write(cue.with_name("song.bin"), SONG)
    song = 'FILE "song.bin" BINARY\nTRACK {} AUDIO\nPREGAP 00:02:00\nINDEX 01 00:00:00\n'
    write(cue, PLAIN_CUE + song.format(2) + song.format(3).replace("song", "next"))
    write(cue.with_name("next.bin"), SONG[::-1])
    with open_disc(chdman("createcd", cue, cue.with_suffix(".chd"))) as disc:
        assert disc.tracks[:2] == TRACKS
        assert (audio_of(disc, 2), audio_of(disc, 3)) == (SONG, SONG[::-1])


def test_a_long_map_with_every_kind_of_run_and_copy(tmp_path):
    rng = random.Random(3)
    pieces = [bytes([n]) * 512 for n in range(40)] + [noise(512, n) for n in range(40)]
    runs = (
        b"".join(pieces[rng.randrange(80) :][:6])
        if n % 2
        else rng.choice(pieces) * rng.randrange(60)
        for n in range(1100)
    )
    volume = label(0).ljust(SECTOR, b"\0") + b"".join(runs)
    volume += bytes(-len(volume) % SECTOR)
    options = ("-hs", "512", "-us", "512", "-c", "zlib")
    source = write(tmp_path / "a.iso", volume)

    assert_holds(chdman("createraw", source, tmp_path / "a.chd", *options), volume)


def child_of(parent, name, volume, *options):
    source = write(parent.with_name("source.iso"), volume)
    return chdman("createraw", source, parent.with_name(name), "-op", parent, *FLAT, *options)


@pytest.fixture
def original(iso):
    return chdman("createraw", iso, iso.with_name("original.CHD"), *FLAT)


@pytest.mark.parametrize("options", [(), ("-c", "none")])
def test_a_chain_of_parents_with_data_moved_across_hunks(original, options):
    moved = VOLUME[: 5 * SECTOR] + noise(SECTOR, 7) + VOLUME[5 * SECTOR : -SECTOR]
    patched = moved[:-SECTOR] + noise(SECTOR, 8)
    write(original.with_name("a stump.chd"), original.read_bytes()[:2000])
    write(original.with_name("junk.chd"), "junk")
    child_of(original, "child.chd", moved)
    # chdman cannot read a chain, so it is given the child's data whole, which has the same SHA-1.
    whole = chdman(
        "createraw", original.with_name("source.iso"), original.with_name("whole"), *FLAT
    )

    assert_holds(child_of(whole, "grandchild.chd", patched, *options), patched)


def test_a_missing_or_damaged_parent_is_named_as_such(original):
    child = child_of(original, "child.chd", VOLUME + bytes(2 * SECTOR))
    write(original, original.read_bytes()[:2000])
    with pytest.raises(DiscError, match=r"child.chd needs its parent CHD, but original.CHD is dam"):
        open_disc(child)

    original.unlink()
    with pytest.raises(DiscError, match=r"child\.chd needs a parent CHD that is not in its folder"):
        open_disc(child)


@pytest.mark.parametrize(("count", "message"), [(3, "parent CHD"), (MAX_PARENTS + 2, "parents")])
def test_a_ring_of_parents_is_refused(tmp_path, count, message):
    for n in range(count):
        own, parent = (bytes([1 + m % count]) * 20 for m in (n, n + 1))
        patch(write_chd(tmp_path / f"{n}.chd", sectors_of(VOLUME)[:1]), 84, own + parent)

    with pytest.raises(DiscError, match=message):
        open_disc(tmp_path / "0.chd")


@pytest.mark.parametrize("copies", [[1], [2, 1], [99]], ids=["itself", "each other", "nothing"])
def test_hunks_that_copy_no_real_hunk_are_damage(tmp_path, copies):
    path = write_chd(tmp_path / "game.chd", [label(0, 0).ljust(SECTOR, b"\0"), *copies])

    with pytest.raises(DiscError, match="hunk 1 is a copy of a hunk that does not exist"):
        data_of(path)


@pytest.mark.parametrize("codec", ["cdlz", "cdzl", "cdfl"])
def test_a_damaged_hunk_is_reported_and_the_rest_still_reads(cue, codec):
    path = chdman("createcd", cue, cue.with_suffix(".chd"), "-c", codec)
    patch(path, path.stat().st_size * 2 // 3, b"damage")
    messages = []
    with open_disc(path) as disc:
        for number, expected in enumerate(sectors_of(raw_sectors(VOLUME), RAW)):
            try:
                assert disc.read_raw(number) == expected
            except DiscError as error:
                messages.append(str(error))
        with pytest.raises(DiscError, match=r"game\.chd is damaged: hunk"):
            verify(disc)

    assert len(messages) == 8
    assert all(message.startswith("game.chd is damaged: hunk") for message in messages)


@pytest.mark.parametrize(("offset", "part"), [(64, "data"), (84, "metadata")])
def test_verify_checks_the_digests_in_the_header(chd, offset, part):
    with (
        open_disc(patch(chd, offset, b"xx")) as disc,
        pytest.raises(DiscError, match=f"its {part}"),
    ):
        verify(disc)


@pytest.mark.parametrize(
    ("offset", "content", "message"),
    [
        (12, (4).to_bytes(4), "version 4 CHD.*chdman copy"),
        (16, b"avhu", "unknown codec 'avhu'"),
        (32, (1 << 60).to_bytes(8), "more than .* hunks"),
        (32, (1 << 33).to_bytes(8), "more than .* sectors"),
        (56, bytes(4), "hunks outside"),
        (56, b"\xff" * 4, "hunks outside"),
        (60, bytes(4), "impossible sizes"),
        (124 + 8, (124).to_bytes(8), "a loop or over .* metadata entries"),
        (124 + 16, b"TRICK", "track list"),
        (-6, b"\xaa\x55", "hunk map"),
    ],
)
def test_a_bad_structure_is_refused_on_opening(chd, offset, content, message):
    with pytest.raises(DiscError, match=f"game.chd .*{message}"):
        open_disc(patch(chd, offset, content))


@pytest.mark.parametrize("codec", ["cdlz", "none"])
def test_half_a_download_is_refused_on_opening(cue, codec):
    whole = chdman("createcd", cue, cue.with_suffix(".chd"), "-c", codec).read_bytes()

    with pytest.raises(DiscError, match=r"half\.chd is damaged: it is cut short"):
        open_disc(write(cue.with_name("half.chd"), whole[: len(whole) // 2]))
