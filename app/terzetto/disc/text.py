"""Text that comes from a disc or a sheet, made safe to show."""


def printable(text: str) -> str:
    r"""Keep control codes from reaching a terminal.

    >>> printable("café\x1b[2J")
    'café?[2J'
    """
    return "".join(character if character.isprintable() else "?" for character in text)
