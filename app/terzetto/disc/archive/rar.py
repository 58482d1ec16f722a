"""Reads RAR archives, solid and split ones too, with `rars`: libarchive lacks solid RAR 4."""

import shutil
import struct
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

import rars

from terzetto.disc.archive.cache import size_of
from terzetto.disc.archive.members import (
    PASSWORD,
    UNKNOWN_METHOD,
    Member,
    broken,
    check_size,
    missing_part,
    too_many_files,
)
from terzetto.disc.archive.output import Output
from terzetto.disc.archive.rar_headers import Entry, NamesEncrypted, entries
from terzetto.disc.faults import fault
from terzetto.disc.joined import JoinedFile
from terzetto.disc.limits import GIB, MAX_ARCHIVE_ENTRIES, MIB
from terzetto.disc.source import File

_PROGRESS_SECONDS = 0.1


def list_members(archive: JoinedFile) -> list[Member]:
    return [
        Member(entry.name, entry.size, place, entry.is_encrypted)
        for place, entry in enumerate(_written(archive))
        if entry.is_plain_file
    ]


def extract(archive: JoinedFile, members: list[Member], output: Output) -> None:
    """Only `extract_volumes` streams, and it writes every file itself. So it gets a thread, the
    files' growth is watched, and those that are wanted are moved into place afterwards."""
    folder, token, written = output.folder / ".rar", rars.CancellationToken(), _written(archive)
    total = sum(entry.size for entry in written)
    check_size(archive, total)
    options = rars.ReadOptions(
        cancellation=token,
        legacy_name_encoding="cp437",
        max_header_count=MAX_ARCHIVE_ENTRIES,
        max_total_output_bytes=total,
        rar50_dictionary_size_limit=GIB,
        rar50_buffered_decode_limit=MIB,
    )
    with _reading(archive), ThreadPoolExecutor(1, "unpack") as pool:
        job = pool.submit(
            rars.extract_volumes, archive.parts, folder, overwrite=True, options=options
        )
        try:
            while not wait([job], _PROGRESS_SECONDS).done:
                output.report(min(size_of(folder), total), total)
        except BaseException:
            token.cancel()
            raise
        files = [path for path in job.result() if not path.is_dir()]
    if len(files) != len(written):
        raise broken(archive, "RAR archive")
    for member in members:
        output.adopt(member, files[member.place])
    shutil.rmtree(folder, ignore_errors=True)
    output.report(total, total)


def _written(archive: JoinedFile) -> list[Entry]:
    """Each file that the decoder writes: once, though it may run through several parts."""
    headers: list[Entry | None] = []
    for path in archive.parts:
        with _reading(archive), File(path) as part:
            for header in entries(part):
                headers.append(header)
                if len(headers) > MAX_ARCHIVE_ENTRIES:
                    raise too_many_files(archive)
    pieces = [header for header in headers if header]
    if pieces and (pieces[0].starts_earlier or pieces[-1].ends_later):
        raise missing_part(archive)
    return [entry for entry in pieces if entry.is_written and not entry.starts_earlier]


@contextmanager
def _reading(archive: JoinedFile) -> Iterator[None]:
    try:
        yield
    except (NamesEncrypted, rars.PasswordRequired, rars.BadPassword) as error:
        raise fault(archive.path, PASSWORD) from error
    except rars.UnsupportedRarFeature as error:
        raise fault(archive.path, UNKNOWN_METHOD) from error
    except (rars.Error, ValueError, struct.error, MemoryError) as error:
        raise broken(archive, "RAR archive") from error
