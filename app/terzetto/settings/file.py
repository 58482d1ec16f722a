"""Settings as a YAML file that people may edit. A change keeps their comments and spelling."""

from pathlib import Path

from terzetto.errors import TerzettoError, reason
from terzetto.language import tr
from terzetto.names import plain
from terzetto.settings.document import Edit, edited
from terzetto.settings.reader import VERSION, SettingsReader, has_fixed_names
from terzetto.settings.sections import SETTINGS, Changes
from terzetto.settings.stack import GameId, SettingsStack
from terzetto.storage.files import read_whole, write_atomically

LARGEST_FILE = 256 * 1024
PRIVATE = 0o600  # a stream key may have been pasted into it
NEW_FILE = (
    "# Terzetto's settings. Edits are read at the next start; a key left out has its default.\n"
    f"version: {VERSION}\n"
)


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
        raise TerzettoError(
            tr(
                "This change will not be remembered until you mend this: {mistake}",
                mistake=mistakes[0],
            )
        )
    game_key = game.key if game else None
    wanted = stack.changed(changes, game_key)
    upset = TerzettoError(
        tr("This change will not be remembered, as it would upset {path}.", path=path)
    )
    try:
        contents = edited(_contents(path), _edit(stack, changes, game), NEW_FILE)
    except Exception as error:  # a document of an unusual shape, or one that has just changed
        raise upset from error
    written, mistakes = _interpret(path, contents)
    if mistakes or len(contents) > LARGEST_FILE or _differ(written, wanted):
        raise upset
    try:
        write_atomically(path, contents, PRIVATE)
    except OSError as error:
        raise TerzettoError(
            tr(
                "Settings could not be written to {path}: {reason}.",
                path=path,
                reason=reason(error),
            )
        ) from error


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
    games = [key for key in {*one.games, *other.games} if one.own(key) != other.own(key)]
    return any(one.effective(key) != other.effective(key) for key in [None, *games])


def _edit(stack: SettingsStack, changes: Changes, game: GameId | None) -> Edit:
    if game is None:
        return Edit(_section_edits(stack.common, changes))
    own = Edit({"title": game.title, **_section_edits(stack.own(game.key), changes)})
    has_values = stack.changed(changes, game.key).own(game.key)
    return Edit({"games": Edit({game.key: own if has_values else None})})


def _section_edits(stored: Changes, changes: Changes) -> dict[str, Edit]:
    """Leaves out the values that the file has already, which it may spell in its own way."""
    sections: dict[str, Edit] = {}
    for key, value in changes.items():
        if value is not None and value == stored.get(key):
            continue
        if isinstance(value, dict):
            old = stored.get(key, {})
            removed = {name: None for name in old if name not in value}
            changed = {name: each for name, each in value.items() if each != old.get(name)}
            normalise = plain if has_fixed_names(SETTINGS[key]) else str
            value = Edit(removed | changed, keeps_empty=True, normalise=normalise)
        section, name = key
        sections.setdefault(section, Edit()).values[name] = value
    return sections
