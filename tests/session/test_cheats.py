"""A game's list of cheats, and searching for one."""

import random

import pytest

from terzetto.core.cheats import Cheat
from terzetto.core.memory_search import Comparison, MemorySearch
from terzetto.errors import TerzettoError
from terzetto.storage.cheats import ListedCheat, read_cheats, write_cheats
from tests.support.cores import gambatte, write_rom
from tests.support.discs import write
from tests.support.machine import program_disc
from tests.support.real_session import start_player  # noqa: F401

LIVES = ListedCheat(Cheat(0x10_0040, b"\0\x63"), "Lives = 99, café")
RULES = {
    Comparison.EQUALS: lambda now, before: now == 1,
    Comparison.CHANGED: lambda now, before: now != before,
    Comparison.UNCHANGED: lambda now, before: now == before,
    Comparison.ROSE: lambda now, before: now > before,
    Comparison.FELL: lambda now, before: now < before,
    Comparison.ROSE_BY: lambda now, before: now == before + 1,
    Comparison.FELL_BY: lambda now, before: now == before - 1,
}


def byte_at(player, address, is_booting=False):
    if not is_booting:
        player.run("save-state", "load-state")
    player.step(1)
    with player.game.thread.paused() as core:
        return core.read_bytes(address, 1)[0]


@pytest.mark.parametrize("size", [1, 2, 4])
@pytest.mark.parametrize("order", ["big", "little"])
def test_a_search_keeps_just_the_places_that_pass_every_step(size, order):
    chance = random.Random(size)
    for comparisons in [chance.sample(list(Comparison), 2) for _ in range(20)]:
        values = [chance.choices([0, 1, 2, 100], k=200) for _ in range(3)]
        first, *later = (b"".join(n.to_bytes(size, order) for n in each) for each in values)
        search, places = MemorySearch(first, size, order == "big"), range(200)
        for step, comparison in enumerate(comparisons):
            search = search.narrowed(later[step], comparison, 1)
            places = [n for n in places if RULES[comparison](values[step + 1][n], values[step][n])]
        assert search.matches(200) == [(n * size, values[2][n], values[1][n]) for n in places]


@pytest.mark.parametrize(
    "text",
    [
        "on  00100040=0063 Lives = 99, café\n",
        "\ufeff# mine\r\n\r\n  0x100040 = 0063\tLives = 99, café  \r\n",
        "ON $100040=0063 Lives = 99, café",
    ],
)
def test_a_list_reads_however_it_was_typed(tmp_path, text):
    assert read_cheats(write(tmp_path / "a.txt", text)) == (LIVES,)


def test_any_list_reads_back_or_names_its_line(tmp_path):
    chance, path = random.Random(1), tmp_path / "a.txt"
    for _ in range(300):
        write(
            path,
            "".join(chance.choices(["off ", "1F", "=", "=00", " ", "\n", "#", "x", "\0"], k=6)),
        )
        try:
            listed = read_cheats(path)
        except TerzettoError as error:
            assert "a.txt, line " in str(error)
        else:
            write_cheats(path, listed)
            assert [each[::2] for each in read_cheats(path)] == [each[::2] for each in listed]


def test_each_game_keeps_its_own_list(start_player, tmp_path):  # noqa: F811
    disc, other = (program_disc(tmp_path / name, "b .", name=name.encode()) for name in "ab")
    player = start_player(disc, cheats=(Cheat(0x10_0000, b"\5"),))
    player.do(player.session.cheats.change, lambda _: [LIVES])
    player.do(player.session.cheats.change, lambda _: [ListedCheat(Cheat(0x30_0000, b"\1"))])
    assert "outside the memory" in player.warnings[0]
    assert (byte_at(player, 0x10_0041, True), byte_at(player, 0x10_0000, True)) == (0, 5)
    assert byte_at(player, 0x10_0041) == 0x63
    player.do(player.session.playback.open, other)
    assert (byte_at(player, 0x10_0041), byte_at(player, 0x10_0000)) == (0, 0)
    player.do(player.session.playback.open, disc)
    assert (player.told[-1], byte_at(player, 0x10_0041)) == ("2 cheats are on", 0x63)
    player.run("use-cheats", "reload")
    assert byte_at(player, 0x10_0041) == 0


def test_a_damaged_list_is_named_and_left_alone(start_player, tmp_path):  # noqa: F811
    player = start_player(program_disc(tmp_path / "a.iso", "b ."))
    file = write(player.folders.cheats / f"{player.game.id.key}.txt", "1000=63\noops")
    player.do(player.session.cheats.change, lambda _: [LIVES])
    assert "line 2" in player.warnings[0]
    assert file.read_bytes() == b"1000=63\noops"


def test_a_refused_cheat_is_not_listed(start_player, tmp_path):  # noqa: F811
    player = start_player(program_disc(tmp_path / "a.iso", "b ."))
    player.do(player.session.cheats.change, lambda _: [ListedCheat(Cheat(0x30_0000, b"\1"))])
    assert "outside the memory" in player.warnings[0]
    assert player.session.cheats.listed == ()


def test_a_files_cheats_outside_the_memory_can_each_be_removed(start_player, tmp_path):  # noqa: F811
    player = start_player(program_disc(tmp_path / "a.iso", "b ."))
    cheats = player.session.cheats
    player.do(cheats.change, lambda _: [LIVES])
    (file,) = player.folders.cheats.glob("*.txt")
    write(file, "300000=02\n300004=02\n100000=07")
    player.do(cheats.refresh)
    assert "00300000=02 lies outside the memory" in player.warnings[0]
    assert (cheats.listed, byte_at(player, 0x10_0000)) == (read_cheats(file), 7)

    player.do(cheats.change, lambda listed: listed[1:])
    assert [each.cheat.address for each in read_cheats(file)] == [0x30_0004, 0x10_0000]


def test_a_hosted_core_takes_cheats_and_searches(start_player, tmp_path):  # noqa: F811
    core = {("cores", "library"): str(gambatte())}
    player = start_player(write_rom(tmp_path / "a.gb"), core, cheats=(Cheat(0x100, b"\x34\x12"),))
    player.do(player.session.cheats.start_search, 2)
    player.step(1)
    player.do(player.session.cheats.narrow_search, Comparison.EQUALS, 0x1234)
    assert [match.address for match in player.session.cheats.steps[-1].matches(9)] == [0x100]


def test_a_flag_outside_a_hosted_cores_memory_is_named_once(start_player, tmp_path):  # noqa: F811
    core = {("cores", "library"): str(gambatte())}
    player = start_player(write_rom(tmp_path / "a.gb"), core, cheats=(Cheat(0x30_0000, b"\1"),))
    assert sum("outside the memory" in each for each in player.warnings) == 1
