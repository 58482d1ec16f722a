"""The one kind of exception that users are shown."""

import logging

log = logging.getLogger(__name__)


class TerzettoError(Exception):
    """A failure whose message is one sentence for the player, naming the thing and the cause."""


def as_sentence(error: BaseException, subject: str) -> TerzettoError:
    """Any exception as an error to show the player. Unexpected ones are logged as bugs."""
    if isinstance(error, TerzettoError):
        return error
    log.error("%s failed", subject, exc_info=error)
    return TerzettoError(f"{subject} met a fault in Terzetto: {error!r}.")
