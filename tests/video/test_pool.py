import random

import pytest

from terzetto.video.pool import CAP_VARIABLE, MEGABYTE, Pool, cap_in_force


def filled(count, cap=1000):
    pool = Pool(cap)
    for number in range(count):
        pool.give(f"shape {number % 3}", number, 1)
    return pool


def test_only_the_same_shape_is_reused_and_the_newest_goes_first():
    pool = filled(4)

    assert [pool.take("shape 0") for _ in range(3)] == [3, 0, None]
    assert pool.take("another") is None
    assert (pool.reused, len(pool), pool.bytes) == (2, 2, 2)


def test_it_knows_what_it_lacks():
    assert filled(4).lacks(["shape 0"] * 3 + ["shape 1", "another"]) == ["shape 0", "another"]


def test_an_image_idle_for_120_presents_is_let_go():
    pool = filled(1)

    assert not any(pool.present() for _ in range(119))
    assert pool.present() == [0]


def test_reuse_starts_the_idle_time_again():
    pool = filled(1)
    for _ in range(500):
        assert pool.present() == []
        pool.give("shape 0", pool.take("shape 0"), 1)


def test_trimming_to_the_cap_takes_the_oldest_of_any_shape_16_at_a_time():
    pool = filled(50, cap=30)

    assert [pool.present() for _ in range(3)] == [list(range(16)), [16, 17, 18, 19], []]


def test_under_pressure_everything_goes_64_at_a_time():
    pool = filled(70)

    assert [len(pool.present(under_pressure=True)) for _ in range(3)] == [64, 6, 0]


@pytest.mark.parametrize("cap", [0, 9])
def test_an_image_larger_than_the_cap_is_not_kept(cap):
    assert not Pool(cap).give("shape", "image", 10)


def test_the_summary():
    pool = Pool(256 * MEGABYTE)
    pool.made = 4
    pool.give("a", 1, MEGABYTE)
    pool.drain()
    for shape in "abc":
        pool.give(shape, 1, 8 * MEGABYTE)
    pool.take("a")

    assert pool.summary() == (
        "1 reused from the pool, 4 made new, 1 destroyed from it; it holds 2 (16 MB)"
    )


def test_whatever_goes_in_comes_out_exactly_once():
    chance, pool, out = random.Random(1), Pool(200), []
    for number in range(2000):
        pool.give(chance.randrange(8), number, chance.randrange(1, 40))
        if chance.random() < 0.5 and (item := pool.take(chance.randrange(8))) is not None:
            out.append(item)
        if chance.random() < 0.3:
            out += pool.present(under_pressure=chance.random() < 0.05)

    assert sorted(out + pool.drain()) == list(range(2000))
    assert (pool.bytes, pool.reused + pool.destroyed) == (0, 2000)


@pytest.mark.parametrize(("text", "cap"), [("0", 0), (" 64 ", 64), ("", 100), ("-1", 100)])
def test_the_environment_comes_before_the_setting(monkeypatch, caplog, text, cap):
    monkeypatch.setenv(CAP_VARIABLE, text)

    assert cap_in_force(100) == cap
    assert (CAP_VARIABLE in caplog.text) == (text == "-1")
