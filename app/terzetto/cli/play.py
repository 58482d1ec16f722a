"""Play a 3DO disc in a window."""

# Imports are inside the functions, so that --help is quick and a missing library can be named.

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from terzetto.cli.capture_flags import add_capture_flags, capture_flags
from terzetto.cli.console_flags import add_console_flags, console_flags
from terzetto.cli.core_flags import add_core_flags, core_flags
from terzetto.cli.language import follow_setting
from terzetto.cli.movie_flags import add_movie_flags, checked_cheats
from terzetto.cli.tool_flags import add_tool_flags, tool_flags
from terzetto.error_report import DIALOG_FLAG
from terzetto.errors import TerzettoError
from terzetto.language import tr

if TYPE_CHECKING:
    from terzetto.settings.sections import Changes

# Flags that stand for one setting: the flag, its section and key, and its placeholder and help.
SETTING_FLAGS = (
    (
        "--language",
        "general",
        "language",
        "CODE",
        "the language: system, en, de, es, fr, pt_BR, ru, ja, ko or zh_CN",
    ),
    (
        "--gl-backend",
        "video",
        "backend",
        "NAME",
        "how to draw the picture: auto, vulkan, opengl or software",
    ),
    (
        "--filter",
        "video",
        "filter",
        "NAME",
        "the picture filter, such as sharp-bilinear, accurate, crt, xbr, fsr or hqx",
    ),
    (
        "--internal-scale",
        "video",
        "internal_scale",
        "N",
        "draw the game at N times its resolution, from 1 to 8, or auto to fit the window",
    ),
    (
        "--deinterlace",
        "video",
        "deinterlace",
        "MODE",
        "how to show interlaced pictures: weave, bob or blend",
    ),
    (
        "--present-mode",
        "video",
        "present_mode",
        "MODE",
        "when frames go to the screen: fifo (vsync), mailbox or immediate",
    ),
    (
        "--gpu",
        "video",
        "gpu",
        "GPU",
        "the GPU for Vulkan: part of its name, or its number counting from 0",
    ),
    (
        "--capture-size",
        "capture",
        "size",
        "WxH",
        "the size of recordings, streams and exported frames",
    ),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    disc = parser.add_mutually_exclusive_group()
    disc.add_argument(
        "path",
        nargs="?",
        type=Path,
        metavar="DISC",
        help="a disc image, or a folder of a disc's files",
    )
    disc.add_argument("--disc", type=Path, help="another way to name the disc image")
    disc.add_argument("--demo", action="store_true", help="play the demo disc")
    add = parser.add_argument
    add("-f", "--fullscreen", action="store_true", help="start in full screen")
    add(
        "--kiosk",
        action="store_true",
        help="play in full screen with no menu bar or library, for cabinets and launchers",
    )
    add(
        "--frames",
        type=int,
        metavar="N",
        help="quit after N video fields (60 a second, or 50 in PAL)",
    )
    add(
        DIALOG_FLAG,
        action="store_true",
        help="if Terzetto cannot start or go on, say why in a dialog too; for desktop shortcuts",
    )
    add_data_dir(parser)
    add_capture_flags(parser)
    add_movie_flags(parser)
    add_tool_flags(parser)
    add_console_flags(parser)
    add_core_flags(parser)
    add = parser.add_argument_group("settings, for this launch only").add_argument
    for flag, _, key, placeholder, explanation in SETTING_FLAGS:
        add(flag, dest=key, metavar=placeholder, help=explanation)
    add(
        "--shader",
        metavar="PRESET",
        help="draw with this RetroArch shader preset in place of the filter: a .slangp file, or an "
        "installed preset's name, such as crt-royale; it needs Vulkan",
    )
    add(
        "--aspect",
        metavar="SHAPE",
        help="the picture's shape: 4:3, integer, stretch, or a ratio such as 16:9",
    )
    add("--crop", metavar="X[,Y]", help="hide X pixels at each side, and Y at the top and bottom")
    add("--show-fps", action=argparse.BooleanOptionalAction, help="show the frame rate")
    add("--show-graph", action=argparse.BooleanOptionalAction, help="show a graph of frame times")


def add_data_dir(parser: argparse.ArgumentParser) -> None:
    text = "the folder for settings, saves and screenshots, in place of the usual ones"
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help=text)


def run(arguments: argparse.Namespace) -> int:
    from terzetto.assets import demo_disc
    from terzetto.session.launch import Launch
    from terzetto.storage.folders import Folders
    from terzetto.ui.system import load_qt, why_qt_failed

    overrides = overrides_from(arguments)
    follow_setting(arguments.data_dir, overrides)
    launch = Launch(
        folders=Folders.locate(arguments.data_dir),
        disc=demo_disc() if arguments.demo else arguments.path or arguments.disc,
        overrides=overrides,
        full_screen=arguments.fullscreen,
        kiosk=arguments.kiosk,
        field_limit=arguments.frames,
        capture=capture_flags(arguments),
        tools=tool_flags(arguments),
        movie_in=arguments.movie_in,
        movie_out=arguments.movie_out,
        cheats=checked_cheats(arguments),
    )
    if (launch.movie_in or launch.movie_out or launch.cheats) and launch.disc is None:
        raise TerzettoError(tr("--movie-in, --movie-out and --cheat need a disc or --demo."))
    if launch.field_limit is not None and (launch.field_limit < 1 or launch.disc is None):
        raise TerzettoError(tr("--frames needs a number from 1 up, and a disc or --demo to play."))
    if arguments.kiosk:
        from terzetto.kiosk.app import run_kiosk

        run_kiosk(launch)
        return 0
    try:
        load_qt()
        from terzetto.ui.app import run_window
    except ImportError as error:
        raise TerzettoError(why_qt_failed(str(error))) from error
    run_window(launch)
    return 0


def overrides_from(arguments: argparse.Namespace) -> "Changes":
    from terzetto.settings.sections import parse_setting

    overrides: Changes = {("console", key): each for key, each in console_flags(arguments).items()}
    overrides |= core_flags(arguments)
    for flag, section, key, text in _spelled_settings(arguments):
        try:
            overrides[section, key] = parse_setting(section, key, text)
        except TerzettoError as error:
            raise TerzettoError(tr("{name}: {reason}", name=flag, reason=error)) from error
    if arguments.shader is not None or arguments.filter is not None:
        overrides["video", "shader"] = _preset_file(arguments)  # a stored one would hide --filter
    for key, shown in (("frame_rate", arguments.show_fps), ("graph", arguments.show_graph)):
        if shown is not None:
            overrides["overlay", key] = shown
    if arguments.lossless:
        overrides["capture", "lossless"] = True
    return overrides


def _preset_file(arguments: argparse.Namespace) -> str:
    """The full path of --shader's preset, which is what its parameters are stored under."""
    if not arguments.shader:
        return ""
    if arguments.filter is not None:
        raise TerzettoError(tr("A preset takes the filter's place, so give --shader or --filter."))
    from terzetto.settings.file import read_stack
    from terzetto.storage.folders import Folders
    from terzetto.video.presets.loading import preset_named

    stack, _mistakes = read_stack(Folders.locate(arguments.data_dir).settings_file)
    return str(preset_named(arguments.shader, stack.effective().video.shader_folder))


def _spelled_settings(arguments: argparse.Namespace) -> Iterator[tuple[str, str, str, str]]:
    """The flag, section, key and text of each setting that was given."""
    for flag, section, key, *_ in SETTING_FLAGS:
        if (text := getattr(arguments, key)) is not None:
            yield flag, section, key, text
    if (aspect := arguments.aspect) is not None:
        is_custom = aspect[:1].isdigit() and aspect != "4:3"
        yield "--aspect", "video", "aspect", "custom" if is_custom else aspect
        if is_custom:
            yield "--aspect", "video", "custom_aspect", aspect
    if arguments.crop is not None:
        across, _, down = arguments.crop.partition(",")
        yield "--crop", "video", "crop_x", across
        yield "--crop", "video", "crop_y", down or across
