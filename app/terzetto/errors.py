"""The one kind of exception that users are shown."""


class TerzettoError(Exception):
    """A failure whose message is one sentence for the player, naming the thing and the cause."""
