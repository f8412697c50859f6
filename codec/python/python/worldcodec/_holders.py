"""The files that are alive. Any of them may hold an object that another holds too."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

if TYPE_CHECKING:
    from ._file import File

_LIVE: WeakValueDictionary[int, File] = WeakValueDictionary()


def enrol(file: File) -> None:
    _LIVE[id(file)] = file


def others(file: File) -> list[File]:
    # Not its values, since another thread may make a file meanwhile.
    files = (reference() for reference in _LIVE.valuerefs())
    return [it for it in files if it is not None and it is not file]
