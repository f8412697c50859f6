"""The one kind of exception."""

from errno import ENOENT
from typing import Any


class Error(Exception):
    """Any failure. `rule`, `path` and `offset` are None where it has none."""

    __module__ = "worldcodec"

    def __init__(
        self,
        message: str,
        kind: str = "invalid_argument",
        rule: str | None = None,
        path: str | None = None,
        offset: int | None = None,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        """Such as `truncated`, `refused` or `not_found`."""
        self.rule = rule
        """The id of the rule that the file breaks."""
        self.path = path
        """The field, such as `tiles[3].outer`."""
        self.offset = offset
        """The byte in the file."""

    def __str__(self) -> str:
        return str(self.args[0])


class NotFoundError(Error, KeyError, IndexError):
    """There is no such file, member, tile or fragment. Python's collections expect its bases."""

    __module__ = "worldcodec"


class MissingFileError(NotFoundError, FileNotFoundError):
    """There is no such file, on the disk or in an archive or an install."""

    __module__ = "worldcodec"
    errno = ENOENT


def of_kind(message: str, kind: str, *place: Any) -> Error:
    return (NotFoundError if kind == "not_found" else Error)(message, kind, *place)


def not_found(what: str) -> NotFoundError:
    return NotFoundError(f"there is no {what}", "not_found")
