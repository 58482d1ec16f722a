"""An example of a consumer: it saves one exported frame.

python -m terzetto.capture.export.consumer SOCKET PICTURE.png
"""

import argparse
import json
import mmap
import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import numpy as np
from PIL import Image

from terzetto.capture.export import LONGEST_MESSAGE, PROTOCOL_VERSION
from terzetto.errors import TerzettoError
from terzetto.video.ring import SLOTS, Texels
from terzetto.video.sharing import Layout, Memory

ReadSlot = Callable[[], Texels]


def frames(path: Path) -> Iterator[tuple[int, Texels]]:
    """Each frame's number, and its pixels as height x width x RGB, until Terzetto stops."""
    with ExitStack() as lifetime:
        server = lifetime.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET))
        server.connect(os.fspath(path))
        message, descriptors, _, _ = socket.recv_fds(server, LONGEST_MESSAGE, SLOTS)
        for descriptor in descriptors:
            lifetime.callback(os.close, descriptor)
        greeting = json.loads(message or "{}")
        if greeting.get("version") != PROTOCOL_VERSION:
            raise TerzettoError(f"{path} does not speak version {PROTOCOL_VERSION}.")
        del greeting["version"], greeting["rate"]
        layout = Layout(**greeting)
        if layout.memory == Memory.SHARED:
            slots = [_map(layout, descriptor) for descriptor in descriptors]
        else:
            slots = _import(layout, descriptors, lifetime)
        red_green_blue = [layout.channels.index(channel) for channel in "rgb"]
        with suppress(ConnectionError):
            while message := server.recv(LONGEST_MESSAGE):
                frame = json.loads(message)
                pixels = slots[frame["slot"]]()[..., red_green_blue]  # a copy, so the slot can go
                server.send(json.dumps({"release": frame["slot"]}).encode())
                yield frame["frame"], pixels


def _map(layout: Layout, descriptor: int) -> ReadSlot:
    memory = mmap.mmap(descriptor, layout.bytes, prot=mmap.PROT_READ)
    shape, strides = (layout.height, layout.width, 4), (layout.stride, 4, 1)
    return lambda: np.ndarray(shape, np.uint8, memory, layout.offset, strides)


def _import(layout: Layout, descriptors: list[int], lifetime: ExitStack) -> list[ReadSlot]:
    from terzetto.video.vulkan import external  # shared memory needs no Vulkan
    from terzetto.video.vulkan.device import Device, Scope
    from terzetto.video.vulkan.instance import Instance

    instance = lifetime.enter_context(closing(Instance()))
    gpu = next(gpu for gpu in instance.gpus() if external.uuid_of(gpu.handle) == layout.device)
    device = lifetime.enter_context(closing(Device(gpu, optional=external.EXTENSIONS)))
    scope = lifetime.enter_context(Scope(device))
    return [external.Imported(scope, layout, descriptor).read for descriptor in descriptors]


def main() -> None:
    parser = argparse.ArgumentParser(description="Save a frame from terzetto --export SOCKET.")
    parser.add_argument("socket", type=Path)
    parser.add_argument("picture", type=Path, help="a PNG file, which must not exist yet")
    arguments = parser.parse_args()
    try:
        for _, pixels in frames(arguments.socket):
            with arguments.picture.open("xb") as file:
                Image.fromarray(pixels).save(file, "PNG")
            return
    except (OSError, TerzettoError) as error:
        sys.exit(f"No frame was saved: {error}")
    sys.exit("No frame was saved: Terzetto stopped before it sent one.")


if __name__ == "__main__":
    main()
