"""Keeps each unit's object code in the user's cache folder, named by all that went into it.

A bundle has no compiler and no source. It ships the code, in a folder for each level of processor.
"""

import hashlib
import logging
import re
import tempfile
import time
from functools import cache
from importlib import resources
from pathlib import Path

from platformdirs import user_cache_path

from terzetto.console.compiler import target
from terzetto.console.compiler.marks import Unit
from terzetto.errors import TerzettoError

log = logging.getLogger(__name__)

SHIPPED = Path(__file__).with_name("shipped")

_IMPORT = re.compile(rb"^from (terzetto\.[\w.]+) import", re.MULTILINE)
_WORKER = "terzetto.console.compiler.worker"
_CHECKSUM_SIZE = hashlib.sha256().digest_size
_STALE_SECONDS = 30 * 24 * 3600  # other versions of the app may share the folder


@cache
def _read_module(name: str) -> tuple[bytes, tuple[str, ...]]:
    """A module's digest, and the modules of ours that it imports from."""
    source = resources.files("terzetto").joinpath("/".join(name.split(".")[1:]) + ".py")
    text = source.read_bytes() if source.is_file() else b""  # a package holds no compiled code
    return hashlib.sha256(text).digest(), tuple(m.decode() for m in _IMPORT.findall(text))


def _path(unit: Unit) -> Path:
    digest = hashlib.sha256(target.describe().encode())
    modules = [unit.function.__module__, _WORKER]
    for name in modules:
        source_digest, imports = _read_module(name)
        digest.update(source_digest)
        modules += [module for module in imports if module not in modules]
    folder = user_cache_path("terzetto", appauthor=False) / "console"
    return folder / f"{unit.function.__name__}-{digest.hexdigest()[:24]}.o"


def _shipped_path(folder: Path, unit: Unit) -> Path:
    return folder / target.best_level() / f"{unit.symbol}.o"


def _with_checksum(code: bytes) -> bytes:
    return hashlib.sha256(code).digest() + code


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    code = stored[_CHECKSUM_SIZE:]
    return code if _with_checksum(code) == stored else None


def load(unit: Unit) -> bytes | None:
    """The unit's code, or None if it has to be compiled."""
    if not SHIPPED.is_dir():
        return _read(_path(unit))
    path = _shipped_path(SHIPPED, unit)
    if (code := _read(path)) is None:
        raise TerzettoError(f"{path} is missing or damaged; install Terzetto again.")
    return code


def ship(unit: Unit, code: bytes, folder: Path) -> None:
    """Write the code into what will be a bundle's `SHIPPED`."""
    path = _shipped_path(folder, unit)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_with_checksum(code))


def store(unit: Unit, code: bytes) -> None:
    """Keep the code if we can; without a cache the next start is only slower."""
    path = _path(unit)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for old in path.parent.glob(f"{unit.function.__name__}-*"):
            if time.time() - old.stat().st_mtime > _STALE_SECONDS:
                old.unlink(missing_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=path.stem, delete=False) as file:
            file.write(_with_checksum(code))
        Path(file.name).replace(path)
    except OSError as error:
        log.warning("cannot keep the compiled console in %s: %s", path.parent, error.strerror)
