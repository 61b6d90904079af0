"""Opening zips so that every kind of damage ends in BadZipFile, where zipfile lets other errors through."""

import zipfile
from typing import IO


def open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(stream)
    except (ValueError, OverflowError) as error:
        raise zipfile.BadZipFile from error


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except (ValueError, OverflowError) as error:
        raise zipfile.BadZipFile from error
