"""A line on standard error that shows how far a long job has come."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_line(label: str, logs_steps: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Yield a progress callback. Redirected output gets each step only if `logs_steps`."""
    shown: int | None = None

    def report(done: int, total: int) -> None:
        nonlocal shown
        percent = 100 * done // max(total, 1)
        if sys.stderr.isatty() and percent != shown:
            print(f"\r{label}: {percent}%", end="", file=sys.stderr, flush=True)
        elif shown is None:
            print(f"{label}...", file=sys.stderr, flush=True)
        elif logs_steps and percent != shown:
            print(f"{done} of {total}", file=sys.stderr, flush=True)
        shown = percent

    try:
        yield report
    finally:
        if shown is not None and sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
