"""Keeps each unit's object code in the user's cache folder, named by all that went into it."""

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

log = logging.getLogger(__name__)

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


def load(unit: Unit) -> bytes | None:
    """The unit's code, unless it is absent or damaged."""
    try:
        stored = _path(unit).read_bytes()
    except OSError:
        return None
    checksum, code = stored[:_CHECKSUM_SIZE], stored[_CHECKSUM_SIZE:]
    return code if hashlib.sha256(code).digest() == checksum else None


def store(unit: Unit, code: bytes) -> None:
    """Keep the code if we can; without a cache the next start is only slower."""
    path = _path(unit)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for old in path.parent.glob(f"{unit.function.__name__}-*"):
            if time.time() - old.stat().st_mtime > _STALE_SECONDS:
                old.unlink(missing_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=path.stem, delete=False) as file:
            file.write(hashlib.sha256(code).digest() + code)
        Path(file.name).replace(path)
    except OSError as error:
        log.warning("cannot keep the compiled console in %s: %s", path.parent, error.strerror)
