from concurrent.futures import CancelledError

import pytest

from terzetto.errors import TerzettoError
from terzetto.workers import Worker


@pytest.mark.parametrize(
    ("error", "reports"),
    [
        (TerzettoError("The disk is full."), ["The disk is full."]),
        (KeyError(1), ["The painter met a fault in Terzetto: KeyError(1)."]),
        (CancelledError(), []),
    ],
)
def test_a_failure_is_reported_and_the_next_job_runs(error, reports):
    def fail():
        raise error

    heard = []
    worker = Worker("painter", heard.append)
    failed = worker.submit(fail)
    assert (worker.submit(abs, -1).result(), failed.exception(), heard) == (1, error, reports)


def test_a_closed_worker_runs_nothing():
    worker = Worker("painter")
    worker.close()
    assert worker.submit(pytest.fail).cancelled()
