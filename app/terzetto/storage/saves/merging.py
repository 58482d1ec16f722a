"""A three-way merge of save memories, file by file."""

from typing import NamedTuple

from terzetto.core.nvram import VolumeError, read_volume, write_volume


class Merged(NamedTuple):
    image: bytes
    loses_a_save: bool = False  # one that only `kept` had is not in `image`


def merge(before: bytes, after: bytes, kept: bytes) -> Merged | None:
    """Apply the changes from `before` to `after` to `kept`. None if `after` is half written."""
    if before in (after, kept):
        return Merged(kept if before == after else after)
    volumes = [read_volume(image) for image in (before, after, kept)]
    if volumes[0].damage or volumes[2].damage:  # no files to go by
        return Merged(after, after != kept)
    if volumes[1].damage:
        return None
    old, new, files = ({file.name.lower(): file for file in each.files} for each in volumes)
    loses_a_save = False
    for name in old | new:
        if old.get(name) != new.get(name):
            loses_a_save |= files.pop(name, None) not in (None, old.get(name), new.get(name))
            if name in new:
                files[name] = new[name]
    try:
        return Merged(after if files == new else write_volume([*files.values()]), loses_a_save)
    except VolumeError:  # they do not all fit
        return Merged(after, loses_a_save=True)
