"""File names from before Unicode. Bytes that are not UTF-8 are held as the system holds them."""

import re
from contextlib import suppress

# Japanese, Western, Korean, Chinese, Cyrillic, and what unzip programs assume.
_CODE_PAGES = ("cp932", "cp1252", "cp949", "gbk", "big5", "cp1251", "cp866", "cp437", "cp850")
_UNDECODED = re.compile("[\udc80-\udcff]")
_JAPANESE = re.compile("[\u3041-\u30ff]|[\u4e00-\u9fff]{2}")


def is_undecoded(name: str) -> bool:
    return not name.isascii() and bool(_UNDECODED.search(name))


def readings(name: str) -> list[str]:
    """A name's decodings in the common code pages, and last the name itself."""
    if not is_undecoded(name):
        return [name]
    found = []
    for code_page in _CODE_PAGES:
        with suppress(UnicodeError):
            found.append(name.encode("utf-8", "surrogateescape").decode(code_page))
    return [*found, name]


def guess_name(raw: bytes, otherwise: str) -> str:
    """UTF-8, or Shift-JIS if that reads as Japanese, or else the given code page.

    >>> [guess_name(name.encode("cp932"), "cp437") for name in ("ソフト.iso", "a.iso")]
    ['ソフト.iso', 'a.iso']
    >>> guess_name("Pokémon".encode("cp437"), "cp437")
    'Pokémon'
    """
    with suppress(UnicodeError):
        return raw.decode()
    with suppress(UnicodeError):
        if _JAPANESE.search(name := raw.decode("cp932")):
            return name
    return raw.decode(otherwise, "replace")
