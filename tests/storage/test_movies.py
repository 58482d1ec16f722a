"""A movie's file: what is written is read back, and anything else is refused in a sentence."""

import random
import sys
from pathlib import Path

import pytest

from terzetto.core import Button, FlightStick, LightGun, Mouse, Region
from terzetto.core.cheats import Cheat
from terzetto.core.console_settings import ConsoleSettings
from terzetto.core.nvram import blank_nvram
from terzetto.disc.likeness import Traits
from terzetto.errors import TerzettoError
from terzetto.storage.movies import reader
from terzetto.storage.movies.model import (
    DiscChange,
    DiscName,
    Movie,
    Options,
    Reset,
    Start,
    StateLoad,
)
from terzetto.storage.movies.reader import read_movie
from terzetto.storage.movies.spelling import finished_lines, unfinished_lines
from terzetto.storage.movies.writer import MovieWriter

DISC = DiscName("ab" * 16, "Jeu d'été\n.iso")
START = Start(DISC, Traits("boat", ["art"], [1, 2]), Region.PAL, 7, blank_nvram(), "c0ffee")


def random_controller(chance):
    buttons, number = Button(chance.getrandbits(11) << 2), lambda: chance.randint(-600, 1100)
    on = [chance.random() < 0.5 for _ in range(3)]
    aim = chance.choice([None, (0, 0), (number(), number())])
    stick = FlightStick(number(), number(), number(), on[0], buttons)
    return chance.choice([buttons, stick, Mouse(number(), number(), *on), LightGun(aim, *on[1:])])


def random_movie(seed, steps=60):
    chance, movie = random.Random(seed), Movie(START)
    options = Options(ConsoleSettings(True, 1.25), (Cheat(5, b"\1\2"),))
    events = Reset(), options, Options(), DiscChange(DISC), StateLoad(DISC, b"state")
    for number in range(steps):
        if chance.random() < 0.1:
            movie.position = chance.randrange(len(movie.steps))
        if chance.random() < 0.1:
            movie.marks[f"{number:032x}"] = movie.position
        if chance.random() < 0.2:
            movie.add(chance.choice(events))
        else:
            inputs = tuple(random_controller(chance) for _ in range(chance.randrange(9)))
            movie.add(inputs, chance.choice([-1, 0, chance.getrandbits(32)]))
    return movie


def as_played(movie):
    route = list(movie.route())
    marks = {digest: route.index(at) for digest, at in movie.marks.items() if at in route}
    steps = [(movie.steps[at], movie.checksums[at], movie.options[at]) for at in route]
    return movie.start, movie.rerecords, steps, marks


@pytest.fixture
def reread(tmp_path):
    def reread(text):
        (path := tmp_path / "a.tzm").write_bytes(text.encode() if isinstance(text, str) else text)
        return read_movie(path)

    return reread


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("lines", [finished_lines, unfinished_lines])
def test_a_movie_reads_back_as_it_was(reread, lines, seed):
    movie = random_movie(seed)
    assert as_played(reread("".join(lines(movie)))) == as_played(movie)


def test_a_file_cut_anywhere_after_its_start_keeps_every_whole_line(reread):
    head, start, *lines = unfinished_lines(random_movie(1, 12))
    body = "".join(lines)
    for cut in range(0, len(body), 7):
        whole = body[: body.rfind("\n", 0, cut) + 1]
        assert as_played(reread(head + start + body[:cut])) == as_played(
            reread(head + start + whole)
        )


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \n\n# a note\n").removesuffix(" \n\n# a note\n"),
        lambda text: text.replace("UP", "up").replace("mouse:", "Mouse:").replace(" gun", "\tgun"),
    ],
)
def test_an_editor_may_save_it_again(reread, retype):
    head, start, *lines = finished_lines(movie := random_movie(2))
    assert as_played(
        reread(retype(head) + "\n" + start + retype("".join(lines)).lstrip("\ufeff"))
    ) == as_played(movie)


def test_any_damage_gives_a_movie_or_a_sentence(reread):
    chance, good = random.Random(3), "".join(unfinished_lines(random_movie(3, 25))).encode()
    junk = [
        b"",
        b"\n",
        b"\xff",
        b"9" * 5000,
        b"-1",
        b"null",
        b"[" * 5000,
        b"1e999",
        b'"',
        b"\\ud800",
    ]
    refusals = 0
    for _ in range(600):
        at = chance.randrange(len(good))
        try:
            reread(good[:at] + chance.choice(junk) + good[at + chance.randrange(12) :]).route()
        except TerzettoError as error:
            refusals += "a.tzm" in str(error)
    assert refusals > 300


def test_refusals_say_why(reread, monkeypatch):
    text = "".join(finished_lines(random_movie(4)))
    with pytest.raises(TerzettoError, match="newer version"):
        reread(text.replace("movie 1", "movie 2"))
    with pytest.raises(TerzettoError, match="not a Terzetto movie"):
        reread(b"\0" * 1000)
    with pytest.raises(TerzettoError, match="damaged at line 3"):
        reread("".join(finished_lines(Movie(START))).replace("end\n", "- JUMP\n"))
    monkeypatch.setattr(reader, "MOST_STEPS", 2)
    with pytest.raises(TerzettoError, match="too large"):
        reread("".join(unfinished_lines(random_movie(4))))


def test_a_movie_that_could_not_be_written_is_written_when_it_stops(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    warnings, movie = [], random_movie(5)
    writer = MovieWriter(tmp_path / "a.tzm", warnings.append)
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        writer.begin(movie)
        with pytest.raises(TerzettoError, match="no space"):
            writer.finish(movie)
    writer.finish(movie)

    assert len(warnings) == 1
    assert as_played(read_movie(writer.path)) == as_played(movie)


def test_the_first_versions_sample_still_reads():
    movie = read_movie(Path(__file__).with_name("data") / "movie-1.tzm")
    assert (movie.start.seed, movie.field_number, movie.rerecords) == (5, 3, 1)
    assert [movie.steps[at] for at in movie.route()[1:]] == [
        Options(ConsoleSettings(True, 2.0), (Cheat(0x1F_0000, b"\x63"),)),
        (Button.UP | Button.A, Mouse(-3, 0, True)),
        Reset(),
        (FlightStick(0, 512, 1023, True, Button.B), LightGun((10, 20), True), LightGun()),
        DiscChange(DiscName("0123", "two.iso")),
        (Button.NONE,),
    ]


def test_another_thread_may_ask_for_the_field_number_while_a_step_is_added():
    movie, seen = Movie(START), set()
    sys.setprofile(lambda *_: seen.add(movie.field_number))  # at each call, where threads switch
    try:
        movie.add((Button.A,))
    finally:
        sys.setprofile(None)
    assert seen == {0, 1}
