"""Handing frames to another process with no copy. docs/formats.md has the protocol."""

PROTOCOL_VERSION = 1
LONGEST_MESSAGE = 1024
