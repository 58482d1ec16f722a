"""The sentences in which a bad file is reported."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from terzetto.disc.model import DiscError
from terzetto.names import printable

CUT_SHORT = "it is cut short, perhaps by an unfinished download"


def fault(path: Path, predicate: str) -> DiscError:
    return DiscError(printable(f"{path.name} {predicate}."))


def damaged(path: Path, cause: str) -> DiscError:
    return fault(path, f"is damaged: {cause}")


def past_limit(path: Path, what: str) -> DiscError:
    return fault(path, f"is refused: it has {what}")


def not_3do(path: Path) -> DiscError:
    return fault(path, "is not a 3DO disc: it has no 3DO volume label")


def music_only(path: Path) -> DiscError:
    return fault(path, "is a music CD, not a 3DO disc: play it in a music player")


def cannot(action: str, path: Path, cause: str) -> DiscError:
    return DiscError(printable(f"Cannot {action} {path}: {cause}."))


@contextmanager
def trying_to(action: str, path: Path) -> Iterator[None]:
    """Turn the system's errors into a sentence about this file."""
    try:
        yield
    except OSError as error:
        raise cannot(action, path, error.strerror or str(error)) from error
