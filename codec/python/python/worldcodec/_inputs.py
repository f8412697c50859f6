"""The ways in which a caller may give a file."""

import os
from typing import TYPE_CHECKING, Final, TypeAlias

from . import _native
from ._errors import Error

__all__ = ["MAX_SIZE", "Buffer", "Key", "Path", "as_bytes", "content"]

if TYPE_CHECKING:
    from typing_extensions import Buffer
else:
    Buffer: TypeAlias = bytes | bytearray | memoryview

Path: TypeAlias = str | os.PathLike[str]
Key: TypeAlias = str | int
"""A path in the game, in any case and with either slash, or a FileDataID."""

MAX_SIZE: Final = 128 << 20
"""The largest file or member that is read, unless `max_size` says otherwise."""


def as_bytes(data: Buffer) -> bytes:
    if isinstance(data, bytes):
        return data
    try:
        return memoryview(data).tobytes()
    except TypeError:
        raise Error(f"expected bytes, found {type(data).__name__}") from None


def content(source: Buffer | Path, max_size: int) -> bytes:
    if isinstance(source, (str, os.PathLike)):
        return _native.read_path(source, max_size)
    return as_bytes(source)
