import argparse
import random
import traceback

import pytest

from terzetto.capture.address import StreamAddress
from terzetto.capture.settings import CaptureError, size_named
from terzetto.cli.capture_flags import add_capture_flags, capture_flags
from terzetto.errors import TerzettoError
from terzetto.settings.sections import parse_setting


@pytest.mark.parametrize("text", ["640x480", " 640 X 480\n", "640\N{MULTIPLICATION SIGN}480"])
def test_a_size_as_people_type_it(text):
    assert size_named(text) == (640, 480)


@pytest.mark.parametrize(
    ("setting", "text", "complaint"),
    [
        ("size", "720p", "not a size"),
        ("size", "9" * 20 + "x16", "not a size"),
        ("size", "15x480", "from 16 to 4096"),
        ("size", "640x4097", "from 16 to 4096"),
        ("bitrate", "0", "100"),
        ("key_frame_seconds", "11", "10"),
        ("stream_server", "rtmp://a.test/live/SECRET", "without its key"),
        ("stream_server", "rtmp://me:SECRET@a.test/live", "without its key"),
    ],
)
def test_a_setting_that_will_not_do_is_explained(setting, text, complaint):
    with pytest.raises(TerzettoError, match=complaint) as refusal:
        parse_setting("capture", setting, text)

    assert "SECRET" not in str(refusal.value)


@pytest.mark.parametrize(
    ("url", "key", "whole", "shown"),
    [
        ("RTMP://a.test/live/", " k\n", "rtmp://a.test/live/k", "rtmp://a.test"),
        (
            "rtmps://me:pw@a.test:443/app/k",
            "",
            "rtmps://me:pw@a.test:443/app/k",
            "rtmps://a.test:443",
        ),
        ("rtmp://a.test?k", "", "rtmp://a.test?k", "rtmp://a.test"),
        ("udp://[::1]:5000?ttl=1", "k", "udp://[::1]:5000?ttl=1", "udp://[::1]:5000"),
    ],
)
def test_an_address_shows_only_its_server(url, key, whole, shown):
    address = StreamAddress.parse(url, key)

    assert (address.secret_url, str(address), repr([address])) == (whole, shown, f"[{shown}]")


@pytest.mark.parametrize(
    "url",
    [
        "SECRET",
        "file:///SECRET",
        "rtmp:///SECRET",
        "rtmp://a:SECRET",
        "tcp://a/SECRET",
        "rtmp://a/b SECRET",
        "rtmp://[SECRET]/",
    ],
)
def test_a_bad_address_is_refused_without_being_quoted(url):
    with pytest.raises(CaptureError) as refusal:
        StreamAddress.parse(url)

    assert "secret" not in "".join(traceback.format_exception(refusal.value)).lower()


def test_no_address_gets_anything_but_a_refusal_or_shows_its_key():
    chance = random.Random(1)
    for _ in range(3000):
        middle = "".join(chance.choices("ab1:@/?#[]. \0\udc80é", k=chance.randrange(8)))
        try:
            shown = str(StreamAddress.parse(f"rtmp://{middle}", "SECRET"))
        except CaptureError as refusal:
            shown = str(refusal)
        assert "SECRET" not in shown


@pytest.mark.parametrize(("typed", "key"), [("live", "other"), ("live/own", "own")])
def test_the_environments_key_completes_an_address_that_has_none(monkeypatch, typed, key):
    monkeypatch.setenv("TERZETTO_STREAM_KEY", "other")
    add_capture_flags(parser := argparse.ArgumentParser())

    orders = capture_flags(parser.parse_args(["--stream", f"rtmp://a.test/{typed}"]))

    assert orders.stream.secret_url == f"rtmp://a.test/live/{key}"
