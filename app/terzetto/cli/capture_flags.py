"""The flags that start a capture with the game."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from terzetto.capture.activity import CaptureFlags

KEY_VARIABLE = "TERZETTO_STREAM_KEY"


def add_capture_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("capture").add_argument
    add("--record", type=Path, metavar="FILE", help="record to a new .mp4, .mkv or .gif file")
    add(
        "--lossless",
        action="store_true",
        help="with --record: keep the exact picture and sound, with no filter",
    )
    add(
        "--stream",
        metavar="URL",
        help="stream to an rtmp, rtmps, tcp or udp address; put the stream key in "
        f"${KEY_VARIABLE} to keep it off the command line",
    )
    add(
        "--export",
        type=Path,
        metavar="SOCKET",
        help="share each frame with another program through this Unix socket",
    )


def capture_flags(arguments: argparse.Namespace) -> "CaptureFlags":
    from terzetto.capture.activity import CaptureFlags
    from terzetto.capture.address import StreamAddress
    from terzetto.capture.encoder_config import container_of
    from terzetto.capture.settings import split_key

    if arguments.record:
        container_of(arguments.record)  # a wrong name is refused before a window opens
    address = None
    if (url := arguments.stream) is not None:
        has_key = bool(split_key(url)[1])
        address = StreamAddress.parse(url, "" if has_key else os.environ.get(KEY_VARIABLE, ""))
    return CaptureFlags(arguments.record, address, arguments.export)
