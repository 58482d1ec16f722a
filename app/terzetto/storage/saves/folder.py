"""One game's save memory on disk. Every file is a bare NVRAM image.

current.nvram            what the game starts with
version-NUMBER.nvram     the last few images written, the current one included
before change DATE.nvram what the save manager replaced
damaged DATE.nvram       a current.nvram that made no sense, set aside
overtaken DATE.nvram     saves that the game wrote over after a state or rewind took it back
second copy DATE.nvram   what was saved while another copy of the app had the game open
"""

import contextlib
import glob
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from terzetto.core.nvram import LABEL_START, NVRAM_SIZE
from terzetto.errors import TerzettoError
from terzetto.storage.files import claim_dated_name, reason, remove_drafts, write_atomically

SUFFIX = ".nvram"
VERSIONS_KEPT = 8
CURRENT = f"current{SUFFIX}"
BEFORE_CHANGE = "before change"
LARGEST_SAVE_RAM = 16 << 20


class SaveError(TerzettoError):
    """A save could not be read or written."""


class SaveAtRiskError(SaveError):
    """The latest save could not be written anywhere: it exists only in memory."""


class Kept(NamedTuple):
    time: float
    path: Path


class SaveFolder:
    """Reads and writes at once, on the caller's thread. `warn` gets sentences for the player."""

    def __init__(self, path: Path, refuge: Path, warn: Callable[[str], None]) -> None:
        self.path = path
        self._current = path / CURRENT
        self._refugee = refuge / f"{hashlib.sha1(bytes(path)).hexdigest()}{SUFFIX}"
        self._warn = warn
        self._lock = FileLock(path / "lock", timeout=0, thread_local=False)
        self._is_second_copy = False
        self._second_copy_file: Path | None = None

    def load(self) -> bytes | None:
        """The newest sound image; None if the game has never saved."""
        with contextlib.suppress(OSError):  # a folder that cannot be written can still be read
            self._claim()
        try:
            return self._bring_home_refugee() or self._load_current()
        except OSError as error:
            # Playing on with an empty memory would end in overwriting the real one.
            raise self._unreadable(error) from error

    def store(self, image: bytes) -> None:
        try:
            self._store_here(image)
        except OSError as error:
            failure = f"Your save could not be written to {self.path}: {reason(error)}"
            if self._give_refuge(image):
                raise SaveError(f"{failure}; it is kept in {self._refugee} for now.") from error
            raise SaveAtRiskError(f"{failure}; it will be lost if you quit now.") from error

    def set_aside(self, image: bytes) -> None:
        try:
            kept = keep_dated_copy(self.path, "overtaken", image)
        except OSError as error:
            raise SaveAtRiskError(
                f"Your save could not be written to {self.path}: {reason(error)}; "
                "it will be lost if you quit now."
            ) from error
        self._warn(f"The game has saved over what you saved later on, which is kept as {kept}.")

    def peek(self) -> bytes | None:
        """What `load` would give, with nothing locked or written."""
        try:
            image = _read(self._refugee) or _read(self._current)
            return (
                image if image and self._is_sound(image) else next(iter(self._kept_images()), None)
            )
        except OSError as error:
            raise self._unreadable(error) from error

    def edit(self, change: Callable[[bytes | None], bytes]) -> None:
        """Refused while a game has the folder open, as its OS remembers where the files lie."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with self._lock:
                old = self.load()
                if (new := change(old)) == old:
                    return
                if old:
                    keep_dated_copy(self.path, BEFORE_CHANGE, old)
                self._store_here(new)
        except Timeout as error:
            raise SaveError("A running game is using these saves; close it first.") from error
        except OSError as error:
            raise SaveError(
                f"The saves in {self.path} were not changed: {reason(error)}."
            ) from error

    def kept(self) -> list[Kept]:
        return [kept for kept in kept_in(self.path) if kept.path != self._current]

    def close(self) -> None:
        self._lock.release(force=True)

    def _unreadable(self, error: OSError) -> SaveError:
        return SaveError(f"The save in {self.path} cannot be read: {reason(error)}.")

    def _claim(self) -> None:
        if self._lock.is_locked or self._is_second_copy:
            return
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            self._is_second_copy = True
            self._warn(
                "Another Terzetto window is using this game's saves, so what you save here goes "
                f"to a separate file in {self.path}."
            )
        else:
            remove_drafts(self.path)

    def _load_current(self) -> bytes | None:
        image = _read(self._current)
        if image is not None and self._is_sound(image):
            return image
        restored = next(iter(self._kept_images()), None)
        if image is None:  # a first start, or a crash just after a damaged file was set aside
            return restored
        outcome = "its last good version is used" if restored else "the game starts without it"
        self._warn(f"The save in {self.path} is damaged, so it is set aside and {outcome}.")
        with contextlib.suppress(OSError):  # then it is done before the next write
            if restored:
                self._store_here(restored)
            elif self._lock.is_locked:
                self._preserve_current()
        return restored

    def _fits(self, image: bytes) -> bool:
        return len(image) == NVRAM_SIZE

    def _is_sound(self, image: bytes) -> bool:
        # A program may use the memory without a file system; then we know the image as our own.
        return self._fits(image) and (image.startswith(LABEL_START) or image in self._kept_images())

    def _store_here(self, image: bytes) -> None:
        self._claim()
        if self._is_second_copy:
            self._second_copy_file = self._second_copy_file or claim_dated_name(
                self.path, "second copy", SUFFIX
            )
            write_atomically(self._second_copy_file, image)
            return
        if _read(self._current) != image:
            self._preserve_current()
            self._keep_version(image)
            write_atomically(self._current, image)
        with contextlib.suppress(OSError):
            self._refugee.unlink()

    def _preserve_current(self) -> None:
        """Whatever is about to be replaced may have been put there by someone else."""
        image = _read(self._current)
        if image is None or image in self._kept_images():
            return
        if self._is_sound(image):
            self._keep_version(image)
        else:
            self._current.replace(claim_dated_name(self.path, "damaged", SUFFIX))

    def _versions(self) -> list[Path]:
        """Newest first."""
        return sorted(self.path.glob(f"version-{'[0-9]' * 9}{SUFFIX}"), reverse=True)

    def _kept_images(self) -> list[bytes]:
        images = (_read(version) for version in self._versions())
        return [image for image in images if image and self._fits(image)]

    def _keep_version(self, image: bytes) -> None:
        versions = self._versions()
        if versions and _read(versions[0]) == image:
            return
        number = int(versions[0].stem.removeprefix("version-")) + 1 if versions else 1
        write_atomically(self.path / f"version-{number:09}{SUFFIX}", image)
        for old in versions[VERSIONS_KEPT - 1 :]:
            old.unlink()

    def _give_refuge(self, image: bytes) -> bool:
        if self._is_second_copy:  # the first copy would take it for its own
            return False
        try:
            if _read(self._refugee) != image:
                write_atomically(self._refugee, image)
        except OSError:
            return False
        return True

    def _bring_home_refugee(self) -> bytes | None:
        """A refugee is removed by the next good write, so one that exists is the newest save."""
        try:
            image = _read(self._refugee)
        except OSError:
            return None
        if image and not self._is_second_copy:
            with contextlib.suppress(OSError):
                self._store_here(image)
        return image


class SaveRamFolder(SaveFolder):
    """For another machine's game, whose save memory has no size or form that we know."""

    def _fits(self, image: bytes) -> bool:
        return 0 < len(image) <= LARGEST_SAVE_RAM

    def _is_sound(self, image: bytes) -> bool:
        return self._fits(image)


def keep_dated_copy(folder: Path, stem: str, image: bytes) -> Path:
    """Unlike a version, it is never removed."""
    path = claim_dated_name(folder, stem, SUFFIX)
    try:
        write_atomically(path, image)
    except OSError:
        path.unlink()
        raise
    return path


def kept_in(folder: Path, stem: str = "") -> list[Kept]:
    """Newest first."""
    found = []
    for path in folder.glob(f"{glob.escape(stem)}*{SUFFIX}"):
        with contextlib.suppress(OSError):  # a running game has just dropped its oldest version
            found.append(Kept(path.stat().st_mtime, path))
    return sorted(found, reverse=True)


def _read(path: Path) -> bytes | None:
    """Enough of a file to tell whether it is an image; None if there is no such file."""
    try:
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, LARGEST_SAVE_RAM) + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
