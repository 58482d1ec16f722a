"""Settings as a YAML file that people may edit.

The file is read as nodes, not values: they know their lines, and `4:3` stays text where YAML would
make a number in base 60 of it.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from enum import Enum
from pathlib import Path

import yaml

from terzetto.errors import TerzettoError
from terzetto.storage.files import reason, write_atomically
from terzetto.storage.settings import (
    DEFAULTS,
    SLIDERS,
    Changes,
    Settings,
    parse_setting,
    parse_slider,
)
from terzetto.video.names import choose

VERSION = 1
LARGEST_FILE = 256 * 1024
END_MARK = "\0"  # the parser puts it after the text
NULL_TAG = "tag:yaml.org,2002:null"
HEADER = (
    "# Terzetto's settings. Edits are read at the next start; a key left out has its default.\n"
    "# Changing a setting in the app writes this file again, without any comments added to it.\n"
)
KEYS = {section: list(values) for section, values in asdict(DEFAULTS).items()}


def read_settings(path: Path) -> tuple[Settings, list[str]]:
    """The settings that the file gets right, and a sentence for each mistake."""
    reader = _Reader(path)
    return DEFAULTS.changed(reader.read()), reader.mistakes


def update_settings(path: Path, changes: Changes) -> None:
    """Change these settings and no others. A file with a mistake in it is left as it is."""
    stored, mistakes = read_settings(path)
    if mistakes:
        raise TerzettoError(f"This change will not be remembered until you mend {mistakes[0]}")
    sections = {
        section: {key: each.value if isinstance(each, Enum) else each for key, each in keys.items()}
        for section, keys in asdict(stored.changed(changes)).items()
    }
    text = yaml.safe_dump({"version": VERSION, **sections}, sort_keys=False, allow_unicode=True)
    try:
        write_atomically(path, (HEADER + text).encode())
    except OSError as error:
        raise TerzettoError(f"Settings could not be written to {path}: {reason(error)}.") from error


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._changes: Changes = {}
        self.mistakes: list[str] = []

    def read(self) -> Changes:
        root = self._compose()
        if root is not None:
            with self._blaming(root, "top level"):
                for name, key, node in self._entries(root, "section", ["version", *KEYS]):
                    with self._blaming(key, name):
                        self._read_section(name, node)
        return self._changes

    def _compose(self) -> yaml.Node | None:
        try:
            with self._path.open("rb") as file:
                contents = file.read(LARGEST_FILE + 1)
            if len(contents) <= LARGEST_FILE:
                root: yaml.Node | None = yaml.compose(contents, yaml.SafeLoader)
                return root
            problem = f": it is larger than {LARGEST_FILE // 1024} KB"
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            problem = f": {reason(error)}"
        except yaml.MarkedYAMLError as error:
            problem = _describe_syntax_error(error)
        except yaml.YAMLError:
            problem = ": it is not UTF-8 text"
        except RecursionError:
            problem = ": it is nested too deeply"
        self.mistakes.append(f"{self._path}{problem}.")
        return None

    def _read_section(self, section: str, node: yaml.Node) -> None:
        if section == "version":
            if _text(node) != str(VERSION):
                raise TerzettoError(f"This release knows only version {VERSION} of the file.")
            return
        for name, key, value in self._entries(node, f"{section} setting", KEYS[section]):
            with self._blaming(key, f"{section}.{name}"):
                if (section, name) == ("video", "sliders"):
                    self._changes[section, name] = self._read_sliders(value)
                else:
                    self._changes[section, name] = parse_setting(section, name, _text(value))

    def _read_sliders(self, node: yaml.Node) -> dict[str, float]:
        sliders: dict[str, float] = {}
        for name, key, value in self._entries(node, "slider", SLIDERS):
            with self._blaming(key, f"video.sliders.{name}"):
                sliders[name] = parse_slider(name, _text(value))
        return sliders

    def _entries(
        self, node: yaml.Node, what: str, names: Iterable[str]
    ) -> Iterator[tuple[str, yaml.Node, yaml.Node]]:
        """A mapping's known keys that have a value: the proper name, the key and the value."""
        if node.tag == NULL_TAG:
            return
        if not isinstance(node, yaml.MappingNode):
            raise TerzettoError("Lines of the form 'name: value' belong here.")
        seen = set()
        for key, value in node.value:
            name = None
            with self._blaming(key, key.value if isinstance(key.value, str) else "key"):
                name = choose(what, _text(key), names, {})
                if name in seen:
                    raise TerzettoError("It is given twice.")
            if name and name not in seen and value.tag != NULL_TAG:
                yield name, key, value
            seen.add(name)

    @contextmanager
    def _blaming(self, node: yaml.Node, key: str) -> Iterator[None]:
        """Turn a TerzettoError into a mistake at this node, and carry on."""
        try:
            yield
        except TerzettoError as error:
            self.mistakes.append(f"{self._path}, line {node.start_mark.line + 1}, {key}: {error}")


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise TerzettoError("A single value belongs here.")
    return str(node.value)


def _describe_syntax_error(error: yaml.MarkedYAMLError) -> str:
    mark = error.problem_mark
    assert mark is not None
    text = mark.buffer or END_MARK
    # Something left unfinished is noticed only on a later line, so blame the place where it began.
    if isinstance(error, yaml.scanner.ScannerError) or text[mark.pointer or 0] == END_MARK:
        mark = error.context_mark or mark
    line = text.splitlines()[mark.line].strip(f"{END_MARK} \t\ufeff")
    return f", line {mark.line + 1}, {line[:40]!r}: this is not valid YAML ({error.problem})"
