"""The doctor's checks that load a driver or a large library, and so may crash or hang.

Each runs in a process of its own, which prints its facts as they come, a JSON pair a line.
"""

import faulthandler
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import closing

from terzetto.errors import TerzettoError

Fact = tuple[str, str | list[str]]
FACT_MARK = "fact: "  # drivers print on standard output too
PROBLEM = "problem"
TIMEOUT_SECONDS = 20


def window() -> Iterator[Fact]:
    from PySide6.QtCore import qVersion

    yield "qt", qVersion()
    from PySide6.QtGui import QGuiApplication

    from terzetto.ui.app import start_qt

    start_qt()
    yield "platform", QGuiApplication.platformName()
    yield (
        "screens",
        [
            f"{screen.size().width()}x{screen.size().height()} at {screen.refreshRate():.2f} Hz, "
            f"scale {screen.devicePixelRatio():g}"
            for screen in QGuiApplication.screens()
        ],
    )


def vulkan() -> Iterator[Fact]:
    from terzetto.video.vulkan.binding import vk
    from terzetto.video.vulkan.instance import Instance

    with closing(Instance()) as instance:
        found = [vk.vkGetPhysicalDeviceProperties(gpu.handle) for gpu in instance.gpus()]
        yield (
            "devices",
            [
                f"{each.deviceName}: Vulkan {vk.VK_VERSION_MAJOR(each.apiVersion)}."
                f"{vk.VK_VERSION_MINOR(each.apiVersion)}, vendor {each.vendorID:#x}, "
                f"driver {each.driverVersion:#x}"
                for each in found
            ],
        )
    yield from _renderer("vulkan")


def opengl() -> Iterator[Fact]:
    return _renderer("opengl")


def _renderer(backend: str) -> Iterator[Fact]:
    from terzetto.video.backends import open_renderer
    from terzetto.video.settings import Backend

    with closing(open_renderer(Backend(backend))) as renderer:
        yield "opens_on", renderer.info.name
        yield "version", ".".join(map(str, renderer.info.version or ()))


def sound() -> Iterator[Fact]:
    from terzetto.emulation.speaker import Speaker
    from terzetto.sdl import sdl2

    yield "sdl", ".".join(map(str, sdl2.dll.version_tuple))
    with closing(Speaker()):
        yield "driver", _text(sdl2.SDL_GetCurrentAudioDriver())
        outputs = range(sdl2.SDL_GetNumAudioDevices(False))
        yield "outputs", [_text(sdl2.SDL_GetAudioDeviceName(each, False)) for each in outputs]


def pads() -> Iterator[Fact]:
    from terzetto.sdl import last_error, sdl2, start_subsystem

    def describe(index: int) -> str:
        guid = bytes(sdl2.SDL_JoystickGetDeviceGUID(index).data).hex()
        known = "known to SDL" if sdl2.SDL_IsGameController(index) else "not known to SDL"
        return f"{_text(sdl2.SDL_JoystickNameForIndex(index))} ({guid}, {known})"

    if not start_subsystem(sdl2.SDL_INIT_GAMECONTROLLER):
        raise TerzettoError(last_error())
    yield "connected", [describe(index) for index in range(sdl2.SDL_NumJoysticks())]


def console() -> Iterator[Fact]:
    from terzetto.console.compiler import cache, target
    from terzetto.console.compiler.marks import UNITS

    yield "llvmlite_and_processor", " ".join(target.describe().split()[:3])
    yield "code", "shipped in the bundle" if cache.SHIPPED.is_dir() else "compiled here, and cached"
    ready = sum(cache.load(unit) is not None for unit in UNITS)
    yield "ready", f"{ready} of {len(UNITS)} units"


def capture() -> Iterator[Fact]:
    import av

    from terzetto.capture.codecs import HARDWARE_ENCODERS

    yield "pyav", av.__version__
    yield "encoders_built_in", sorted({"libx264", *HARDWARE_ENCODERS} & av.codecs_available)


def cores() -> Iterator[Fact]:
    from terzetto.libretro.discovery import find_cores

    yield "found", [str(path) for path in find_cores()]


def _text(name: bytes | None) -> str:
    return (name or b"").decode(errors="replace")


PROBES: dict[str, Callable[[], Iterator[Fact]]] = {
    probe.__name__: probe
    for probe in (window, vulkan, opengl, sound, pads, console, capture, cores)
}


def _tell(fact: Fact) -> None:
    print(f"\n{FACT_MARK}{json.dumps(fact)}", flush=True)


def main(name: str) -> None:
    faulthandler.dump_traceback_later(2 * TIMEOUT_SECONDS, exit=True)  # if the parent has gone
    try:
        for fact in PROBES[name]():
            _tell(fact)
    except Exception as error:  # any failure belongs in the report
        _tell((PROBLEM, str(error) or repr(error)))


if __name__ == "__main__":
    main(sys.argv[1])
