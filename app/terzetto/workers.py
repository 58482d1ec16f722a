"""The one kind of background thread for slow jobs. No error in a job goes unreported."""

import logging
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from terzetto.errors import as_sentence

log = logging.getLogger(__name__)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Worker:
    """Runs jobs one at a time, in the order given. Any thread may submit them.

    `report` gets a sentence for each job that fails, on the worker's thread.
    """

    def __init__(self, name: str, report: Callable[[str], object] = log.error) -> None:
        self._name, self._report = name, report
        self._executor = ThreadPoolExecutor(1, name)

    def submit(
        self, job: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        """A job gives up quietly by raising CancelledError. After `close`, none is run."""

        def run() -> Result:
            try:
                return job(*args, **kwargs)
            except CancelledError:
                raise
            except Exception as error:
                self._report(str(as_sentence(error, f"The {self._name}")))
                raise

        try:
            return self._executor.submit(run)
        except RuntimeError:  # it is closed
            skipped: Future[Result] = Future()
            skipped.cancel()
            return skipped

    def close(self, wait: bool = True, cancel_waiting: bool = False) -> None:
        self._executor.shutdown(wait, cancel_futures=cancel_waiting)
