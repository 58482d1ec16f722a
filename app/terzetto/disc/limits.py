"""A disc is untrusted. These bounds lie above any real one; past them it is refused."""

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30

MAX_SECTORS = 1 << 20  # 2 GiB of user data, three times a full CD
MAX_TRACKS = 99
MAX_TEXT_BYTES = 256 * KIB  # a cue sheet, CloneCD sheet or playlist

MIN_HUNK_BYTES = 512
MAX_HUNK_BYTES = MIB
MAX_HUNKS = 1 << 20
MAX_METADATA_ENTRIES = 256
MAX_PARENTS = 8
MAX_HUNK_REFERENCES = 8  # a hunk that is a copy of a copy of ...

MAX_DIRECTORY_DEPTH = 32
MAX_DIRECTORY_BLOCKS = 16384
MAX_FILES = 100_000
