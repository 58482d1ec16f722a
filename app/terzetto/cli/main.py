"""The `terzetto` command: picks a subcommand, and turns failures into one sentence."""

import argparse
import errno
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from terzetto.cli.language import translated_error
from terzetto.error_report import is_windowed, prepare_streams, show_dialog, show_error
from terzetto.errors import TerzettoError, as_sentence, reason
from terzetto.language import mark, tr
from terzetto.language.logs import in_english
from terzetto.places import move_driver_caches

# Each is a module here with `add_arguments` and `run`. With none named, `play` opens the window.
COMMANDS = {
    "run": "run a disc with no window, and save its picture and sound",
    "check": "run every disc in a folder for a minute, and report how each starts",
    "info": "describe a disc image, or check it for damage",
    "files": "list a disc's files, or extract them",
    "nvram": "list, export, import or delete in-game saves",
    "doctor": "print what a bug report needs",
    "bench": "measure Terzetto's speed",
}
PROBE_FLAGS = ("--vk-probe", "--vk-window-probe", "--gl-probe")
INTERRUPTED = 130
NO_TERMINAL = mark(
    "Terzetto.exe only opens the window. For this, run terzetto-cli.exe in a terminal."
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if is_windowed():
            sentence = tr(
                "Terzetto cannot start with this command line: {message}.", message=message
            )
            show_dialog(translated_error(sentence))
        super().error(message)


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version  # too slow to import at every start

        print(f"terzetto {version('terzetto')}")
        parser.exit()


def _other_commands() -> str:
    rows = [f"  terzetto {name:<12}{purpose}" for name, purpose in COMMANDS.items()]
    rows.append(f"  terzetto {PROBE_FLAGS[0]:<12}time the renderer on a test picture")
    return "\n".join(["other commands, each with its own --help:", *rows])


def _only_prints(words: list[str]) -> bool:
    return bool(words) and words[0] in ("-h", "--help", "--version", "info", "doctor")


def _dispatch(words: list[str]) -> int:
    if sys.__stdout__ is None and sys.platform == "win32" and _only_prints(words):
        raise TerzettoError(tr(NO_TERMINAL))
    if any(word.lower().startswith(PROBE_FLAGS) for word in words):
        return int(import_module("terzetto.cli.probe").main(words))
    name = words.pop(0) if words and words[0] in COMMANDS else None
    command = import_module(f"terzetto.cli.{name or 'play'}")
    parser = _Parser(
        f"terzetto {name}" if name else "terzetto",
        description=command.__doc__,
        epilog=None if name else _other_commands(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="print the version")
    command.add_arguments(parser)
    return int(command.run(parser.parse_args(words)))


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    move_driver_caches()
    # Importing numpy would start a thread for each core, which spins for a tenth of a second.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    handler = logging.StreamHandler()
    handler.addFilter(in_english)
    logging.basicConfig(format="%(message)s", handlers=[handler])
    logging.getLogger("terzetto").setLevel(logging.INFO)
    try:
        return _dispatch(list(sys.argv[1:] if argv is None else argv))
    except TerzettoError as error:
        show_error(translated_error(str(error)))
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:  # even asking whether a file exists can fail
        if _is_broken_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            name = error.filename or tr("A file")
            show_error(translated_error(tr("{name}: {reason}.", name=name, reason=reason(error))))
        return 1
    except Exception as error:
        if not is_windowed():
            raise
        show_dialog(translated_error(str(as_sentence(error, "The program"))))
        return 1


def _is_broken_pipe(error: OSError) -> bool:
    """As in `terzetto files DISC | head`. Windows calls that an invalid argument."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        try:
            print(flush=True)
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)
