"""Settings as a YAML file that people may edit. A change keeps their comments and spelling."""

from enum import Enum
from io import BytesIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from terzetto.errors import TerzettoError
from terzetto.names import plain
from terzetto.settings.reader import VERSION, SettingsReader
from terzetto.settings.sections import Changes
from terzetto.settings.stack import GameId, SettingsStack
from terzetto.storage.files import read_whole, reason, write_atomically

LARGEST_FILE = 256 * 1024
PRIVATE = 0o600  # a stream key may have been pasted into it
UNFOLDED = 4096  # a line width
NEW_FILE = (
    "# Terzetto's settings. Edits are read at the next start; a key left out has its default.\n"
    f"version: {VERSION}\n"
).encode()


def read_stack(path: Path) -> tuple[SettingsStack, list[str]]:
    """What the file gets right, and a sentence for each mistake."""
    try:
        return _interpret(path, _contents(path))
    except TerzettoError as error:
        return SettingsStack(), [str(error)]


def update_settings(path: Path, changes: Changes, game: GameId | None = None) -> None:
    """Change these settings and no others. A file with a mistake in it is left as it is."""
    stack, mistakes = read_stack(path)
    if mistakes:
        raise TerzettoError(f"This change will not be remembered until you mend {mistakes[0]}")
    game_key = game.key if game else None
    wanted = stack.changed(changes, game_key)
    upset = TerzettoError(f"This change will not be remembered, as it would upset {path}.")
    try:
        edited = _edited(_contents(path), changes, game)
    except Exception as error:  # the loader fails in many ways on tags, which reading ignores
        raise upset from error
    written, mistakes = _interpret(path, edited)
    if mistakes or len(edited) > LARGEST_FILE or _differ(written, wanted):
        raise upset
    try:
        write_atomically(path, edited, PRIVATE)
    except OSError as error:
        raise TerzettoError(f"Settings could not be written to {path}: {reason(error)}.") from error


def _contents(path: Path) -> bytes:
    try:
        return read_whole(path, LARGEST_FILE)
    except TerzettoError as error:
        if isinstance(error.__cause__, FileNotFoundError | NotADirectoryError):
            return b""
        raise


def _interpret(path: Path, contents: bytes) -> tuple[SettingsStack, list[str]]:
    reader = SettingsReader(str(path))
    return reader.read(contents), reader.mistakes


def _differ(one: SettingsStack, other: SettingsStack) -> bool:
    games = [None, *one.games, *other.games]
    return any(one.effective(key) != other.effective(key) for key in games)


def _edited(contents: bytes, changes: Changes, game: GameId | None) -> bytes:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, UNFOLDED
    # The loader keeps comments only where there is a key to hang them on.
    document = yaml.load(contents) or yaml.load(b"\n".join([contents, NEW_FILE]).lstrip())
    place = ["games", game.key] if game else []
    if game:
        _put(document, [*place, "title"], game.title)
    for key, value in changes.items():
        _put(document, [*place, *key], value)
    if game and len(_child(_child(document, "games"), game.key)) == 1:  # only its title
        _put(document, place, None)
    output = BytesIO()
    yaml.dump(document, output)
    return output.getvalue()


def _put(mapping: CommentedMap, names: list[str], value: Any) -> None:
    """Set the value at this path. None removes it, and each mapping that it leaves empty."""
    name, *deeper = names
    key = _spelling(mapping, name)
    if deeper:
        _put(_child(mapping, name), deeper, value)
        if mapping[key]:
            return
        value = None
    if value is not None:
        mapping[key] = _as_yaml(value)
    elif key in mapping.ca.items:  # comments would go with the key
        mapping[key] = None
    else:
        mapping.pop(key, None)


def _child(mapping: CommentedMap, name: str) -> Any:
    key = _spelling(mapping, name)
    if mapping.get(key) is None:
        mapping[key] = CommentedMap()
    return mapping[key]


def _spelling(mapping: CommentedMap, name: str) -> Any:
    return next((key for key in mapping if plain(str(key)) == plain(name)), name)


def _as_yaml(value: Any) -> Any:
    if isinstance(value, dict):
        return CommentedMap({_as_yaml(key): _as_yaml(each) for key, each in value.items()})
    if isinstance(value, tuple):
        items = CommentedSeq(_as_yaml(each) for each in value)
        items.fa.set_flow_style()
        return items
    return value.value if isinstance(value, Enum) else value
