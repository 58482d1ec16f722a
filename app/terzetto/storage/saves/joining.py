"""Making discs one game, or a disc a game of its own. Their saves and states go with them."""

from collections.abc import Iterable
from contextlib import suppress

from terzetto.disc.sets import are_named_alike
from terzetto.storage.folders import Folders
from terzetto.storage.saves.copies import OTHER_DISC, find_copy, leave_waiting
from terzetto.storage.saves.folder import SaveError, SaveFolder
from terzetto.storage.states.folder import move_states
from terzetto.storage.ties import Ties


def best_owner(folders: Folders, owners: Iterable[str]) -> str:
    """Which owner to keep on joining these games: one that has been played, else the first."""
    ties = Ties(folders.saves)

    def weight(owner: str) -> tuple[bool, int]:
        is_played = _folder(folders, owner).saved_at() > 0 or (folders.states / owner).exists()
        return is_played, len(ties.members(owner))

    return max(owners, key=weight)


def join(folders: Folders, keys: Iterable[str], owner: str) -> None:
    """From now on these discs, and all that are joined to them, use `owner`'s saves."""
    ties = Ties(folders.saves)
    for old in sorted({*map(ties.owner, keys)} - {owner}):
        bring_along(folders, old, owner)
        for key in ties.members(old):
            if key == owner:
                ties.untie(key)
            else:
                ties.tie(key, owner)


def bring_along(folders: Folders, old: str, owner: str) -> None:
    """Give `owner` the saves and states that are filed under `old`, unless it has had them."""
    _copy_saves(folders, old, owner)
    move_states(folders.states / old, folders.states / owner)


def separate(folders: Folders, key: str) -> None:
    """Each side keeps its own states. Both get the save memory, whose files name no disc."""
    ties = Ties(folders.saves)
    owner = ties.owner(key)
    members = ties.members(owner)
    going = _going_together(ties, key, members)
    moving = [each for each in members if each not in going] if owner in going else going
    with _folder(folders, owner).unused():
        if moving:
            _copy_saves(folders, owner, moving[0])
            move_states(folders.states / owner, folders.states / moving[0], moving)
            ties.untie(moving[0])
            for each in moving[1:]:
                ties.tie(each, moving[0])
        if going == [key]:
            ties.tie(key, key)


def _going_together(ties: Ties, key: str, members: list[str]) -> list[str]:
    """The discs that leave with this one: its whole numbered set, if its tie is unconfirmed."""
    own = ties.known(key)
    if own.is_confirmed or not own.path:
        return [key]
    discs = map(ties.known, members)
    alike = [disc.key for disc in discs if disc.path and are_named_alike(disc.path, own.path)]
    return alike if 1 < len(alike) < len(members) else [key]


def _copy_saves(folders: Folders, old: str, owner: str) -> None:
    source, target = _folder(folders, old), folders.saves / owner
    with suppress(SaveError):  # what cannot be read stays where it is
        if (image := source.peek(shows_damage=False)) and not find_copy(target, OTHER_DISC, image):
            leave_waiting(target, OTHER_DISC, b"", image, source.saved_at() or None)


def _folder(folders: Folders, owner: str) -> SaveFolder:
    return SaveFolder(folders.saves / owner, folders.fallback, warn=lambda sentence: None)
