"""Streams, to servers that each test starts on the loopback address."""

import errno
import io
import logging
import select
import socket
import ssl
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import av
import numpy as np
import pytest

from terzetto.capture import connection, stream
from terzetto.capture.activity import Activity
from terzetto.capture.address import StreamAddress
from terzetto.capture.intake import Demand
from terzetto.capture.messages import LOWER_BITRATE
from terzetto.capture.settings import CaptureError
from tests.support.displays import PATIENCE_SECONDS, wait_until
from tests.support.pictures import noise
from tests.support.platforms import WINDOWS, skip_unless_linux
from tests.support.recordings import decode, lip_sync_errors

HERE = "127.0.0.1"
KEY = "live_123_SECRET"
HEAVY = {"size": "320x240", "bitrate": 100_000}  # fills the kernel's buffers quickly
# FFmpeg's RTMP server acknowledges each megabyte, and stops reading if we have hung up by then.
LIGHT = {"bitrate": 1000}
NOISES = [noise(seed=seed) for seed in range(4)]


@pytest.fixture(autouse=True)
def key_stays_secret(caplog, game):
    caplog.set_level(logging.DEBUG)
    yield
    said = [record.getMessage() for record in caplog.get_records("call")]
    assert KEY not in repr([said, game.troubles, game.broken, game.lines])


@pytest.fixture
def server():
    with socket.socket() as server:
        server.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        server.settimeout(PATIENCE_SECONDS)
        server.bind((HERE, 0))
        yield server


@pytest.fixture
def background():
    with ThreadPoolExecutor(3) as pool:
        yield pool.submit


def start(game, scheme, server, **settings):
    address = StreamAddress.parse(f"{scheme}://{HERE}:{server.getsockname()[1]}/live/{KEY}")
    game.manager.stream(game.setup(**settings), address)
    return game.manager.running[Activity.STREAM].sink


def connected(sink):
    wait_until(sink.demand, "the connection")


def play_evenly(game, sink, fields):
    for _ in range(fields):
        # A frame that is still on its way could fill a backlog that has room now.
        wait_until(lambda: sink.demand() is Demand.NOW and not sink._backlog)
        game.play(1)


def receive_all(server):
    client, _ = server.accept()
    with client, client.makefile("rb") as received:
        return io.BytesIO(received.read())


def relay_both_ways(secure, plain):
    with suppress(OSError):
        while True:
            source = select.select([secure, plain], [], [])[0][0]
            if not (data := source.recv(65536)):
                break
            (plain if source is secure else secure).sendall(data)
    with suppress(OSError):
        plain.shutdown(socket.SHUT_WR)


def receive_rtmp(port):
    """FFmpeg is the server. It reports the end of a stream as an error."""
    received = io.BytesIO()
    url = f"rtmp://{HERE}:{port}/live/{KEY}"
    with (
        av.open(url, options={"listen": "1", "timeout": str(PATIENCE_SECONDS)}) as source,
        av.open(received, "w", format="matroska") as copy,
        suppress(OSError),
    ):
        tracks = [copy.add_stream_from_template(each) for each in source.streams]
        for packet in source.demux():
            if packet.size:
                packet.stream = tracks[packet.stream_index]
                copy.mux(packet)
    return io.BytesIO(received.getvalue())


def assert_whole(received, fields=100):
    decoded = decode(received)
    assert decoded.pictures == list(range(fields))
    assert lip_sync_errors(decoded) == pytest.approx([0], abs=0.003)


def test_mpeg_ts_over_tcp_and_a_recording_at_once(game, server, background, tmp_path):
    server.listen()
    received = background(receive_all, server)
    sink = start(game, "tcp", server)
    game.manager.record(game.setup(), tmp_path / "run.mkv")
    connected(sink)

    play_evenly(game, sink, 100)
    game.wait_for_slots()
    game.manager.stop(Activity.RECORDING)
    game.manager.close()

    assert_whole(received.result())
    assert decode(tmp_path / "run.mkv").pictures[:99] == list(range(99))


def test_mpeg_ts_over_udp(game):
    datagrams = []
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind((HERE, 0))
        server.setblocking(False)

        def collect():
            with suppress(BlockingIOError):
                while True:
                    datagrams.append(server.recv(65536))

        connected(sink := start(game, "udp", server, bitrate=300))  # or our socket may overflow
        for _ in range(100):
            play_evenly(game, sink, 1)
            collect()
        game.manager.close()
        collect()

    assert {len(each) % 188 for each in datagrams} == {0}
    assert max(map(len, datagrams)) <= 1316
    assert_whole(io.BytesIO(b"".join(datagrams)))


def test_rtmp_to_a_server_that_starts_late(game, server, background):
    server.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # keeps the port for FFmpeg
    sink = start(game, "rtmp", server, **LIGHT)
    wait_until(lambda: game.troubles)
    port = server.getsockname()[1]
    if WINDOWS:  # there the two cannot share it
        server.close()
    received = background(receive_rtmp, port)
    connected(sink)

    play_evenly(game, sink, 100)
    game.manager.close()

    if WINDOWS:  # hanging up resets the connection, and there the server loses what it has not read
        pictures = decode(received.result()).pictures
        assert pictures and pictures == list(range(len(pictures)))
    else:
        assert_whole(received.result())
    assert ("cannot reach" if WINDOWS else "connection refused") in game.troubles[0]
    # A busy machine may also report that the server is slow.
    assert {each for each in game.troubles[1:] if "too slowly" not in each} == {""}


@pytest.fixture
def tls(tmp_path):
    skip_unless_linux("elsewhere FFmpeg trusts only the system's certificates")
    files = [tmp_path / "certificate.pem", tmp_path / "key.pem"]
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    naming = ["-subj", f"/CN={HERE}", "-addext", f"subjectAltName=IP:{HERE}"]
    outputs = ["-out", files[0], "-keyout", files[1]]
    subprocess.run([*request.split(), *naming, *outputs], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*files)
    return context


def test_rtmps_to_a_trusted_server(game, server, background, tls, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
    server.listen()
    with socket.socket() as reserved, socket.socket() as plain:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind((HERE, 0))
        received = background(receive_rtmp, reserved.getsockname()[1])
        wait_until(lambda: plain.connect_ex(reserved.getsockname()) == 0)
        sink = start(game, "rtmps", server, **LIGHT)
        with tls.wrap_socket(server.accept()[0], server_side=True) as secure:
            background(relay_both_ways, secure, plain)
            connected(sink)

            play_evenly(game, sink, 100)
            game.manager.close()

            assert_whole(received.result())


def test_rtmps_tells_an_untrusted_server_nothing(game, server, tls):
    server.listen()
    start(game, "rtmps", server)

    with suppress(OSError), tls.wrap_socket(server.accept()[0], server_side=True) as secure:
        assert secure.recv(1) == b""

    assert "cannot reach rtmps://" in wait_until(lambda: game.troubles)[0]


def test_an_unexpected_error_in_the_sending_thread_is_reported(game, server, monkeypatch):
    monkeypatch.setattr(stream, "Muxer", lambda *args: 1 / 0)
    server.listen()
    start(game, "tcp", server)

    assert "ZeroDivisionError" in wait_until(lambda: game.troubles)[0]


def test_a_server_that_never_answers_holds_up_neither_the_game_nor_the_end(
    game, server, monkeypatch
):
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 10 * PATIENCE_SECONDS)
    server.listen()
    start(game, "rtmp", server)
    with server.accept()[0] as client:
        assert client.recv(1)  # the handshake has begun, and waits for us

        game.play(100)
        with pytest.raises(CaptureError, match="never reached") as failure:
            game.manager.close()

    assert KEY not in str(failure.value)
    assert "capture sending" not in [thread.name for thread in threading.enumerate()]


def test_a_server_that_stalls_drops_and_comes_back(game, server, background, monkeypatch):
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 10 * PATIENCE_SECONDS)
    monkeypatch.setattr(stream, "STEADY_FRAMES", 20)
    server.listen()
    sink = start(game, "tcp", server, key_frame_seconds=10, **HEAVY)
    counts = game.counts(Activity.STREAM)
    with server.accept()[0]:
        connected(sink)
        while counts.starved < 700:
            game.play(1, NOISES[game.number % 4])
        assert counts.dropped == 0  # the backpressure stood before the encoder
        assert len(sink._backlog) <= stream.BEHIND_FRAMES + 4
        game.wait_for_slots()
    received = background(receive_all, server)
    wait_until(lambda: counts.dropped and sink.demand() is Demand.NOW)
    assert "has frozen or takes them too slowly" in game.troubles[-1]

    first = game.number
    play_evenly(game, sink, 30)
    wait_until(lambda: game.troubles[1:] == [""])
    game.manager.close()

    decoded = decode(received.result())
    assert (decoded.pictures, decoded.keys[0]) == (list(range(first, first + 30)), 0)
    assert 0 < counts.dropped <= stream.BEHIND_FRAMES + 4
    (totals,) = game.totals
    assert totals.lost >= 700 + counts.dropped
    assert (totals.is_poor, totals.advice, game.other_troubles) == (True, LOWER_BITRATE, [])


def test_a_server_that_takes_nothing_is_given_up_and_tried_again(game, server, monkeypatch):
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 0.3)
    monkeypatch.setattr(stream, "BEHIND_FRAMES", 10_000)
    server.listen()
    start(game, "tcp", server, **HEAVY)

    wait_until(lambda: game.play(4, NOISES[game.number // 4 % 4]) or game.troubles[1:2] == [""])

    assert "timed out" in game.troubles[0]


def test_a_frozen_server_is_noticed_within_three_seconds_of_frames(game, server, monkeypatch):
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 10 * PATIENCE_SECONDS)
    monkeypatch.setattr(stream, "FLUSH_SECONDS", 0.2)
    server.listen()
    connected(start(game, "tcp", server))

    game.play(180)

    assert "has frozen" in wait_until(lambda: game.troubles)[0]


def test_a_frozen_server_whose_system_accepts_connections_is_not_called_well(
    game, server, monkeypatch, caplog
):
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 1)
    monkeypatch.setattr(stream, "BEHIND_FRAMES", 3)
    monkeypatch.setattr(stream, "FLUSH_SECONDS", 0.2)
    server.listen()
    start(game, "tcp", server)

    wait_until(lambda: game.play(4) or caplog.text.count("streaming to") >= 3)

    assert len(game.troubles) == 1


def test_a_stream_is_padded_to_its_bitrate_and_a_file_beside_it_is_not(
    game, server, background, tmp_path
):
    server.listen()
    received = background(receive_all, server)
    connected(sink := start(game, "tcp", server, bitrate=2000))
    game.manager.record(game.setup(bitrate=2000), path := tmp_path / "run.mp4")

    play_evenly(game, sink, 300)
    game.manager.close()

    with av.open(received.result()) as sent:
        sizes = [each.size for each in sent.demux(video=0) if each.size]
    for second in range(1, 4):
        assert 8 * sum(sizes[60 * second :][:60]) == pytest.approx(2_000_000, rel=0.03)
    assert path.stat().st_size < sum(sizes) / 4
    assert decode(path).pictures == list(range(300))
    assert [each.lost for each in game.totals] == [0, 0]


def test_an_error_that_ffmpeg_has_no_words_for_is_described_by_the_system(monkeypatch):
    """As on Windows, where FFmpeg has none for a time-out."""
    monkeypatch.setattr(connection._library("avutil"), "av_strerror", lambda *_: -1)
    timed_out = 138 if sys.platform == "win32" else errno.ETIMEDOUT  # Python has Winsock's there

    assert "timed out" in connection._described(-timed_out)


def test_a_stalled_stream_costs_a_recording_nothing(game, server, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 10 * PATIENCE_SECONDS)
    monkeypatch.setattr(stream, "MOST_FRAMES_WAITING", 70)
    monkeypatch.setattr(stream, "FLUSH_SECONDS", 0.2)
    server.listen()
    connected(sink := start(game, "tcp", server, **HEAVY))
    game.manager.record(game.setup(**HEAVY), tmp_path / "run.mkv")
    counts = game.counts(Activity.STREAM)

    while not counts.dropped:
        game.play(1, NOISES[game.number % 4])
        assert len(sink._backlog) <= 70
    game.manager.close()

    assert counts.starved == 0
    assert len(decode(tmp_path / "run.mkv").times) == game.number


def test_a_pause_is_filled_with_the_last_picture(game, server, background):
    server.listen()
    received = background(receive_all, server)
    connected(start(game, "tcp", server))
    counts = game.counts(Activity.STREAM)
    game.play(10)

    def idle():
        game.time += 1 / 60
        return counts.encoded >= 30

    wait_until(idle)
    game.manager.close()

    decoded = decode(received.result())
    assert decoded.pictures[9:] == [9] * (counts.encoded - 9)
    assert np.diff(decoded.times).min() > 0.016
