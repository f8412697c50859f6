"""Game installs, archives and listfiles."""

import os
import pathlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from . import _native
from ._expansion import Expansion, name_of
from ._inputs import MAX_SIZE, Buffer, Key, Path, as_bytes, content

__all__ = ["Archive", "Entry", "Gateway", "Listfile", "Source", "pack"]

# The public one has about 150 MB.
_MAX_LISTFILE_SIZE = 32 * MAX_SIZE


class Listfile:
    """Lines of `fdid;path`, from bytes or from the file at a path."""

    def __init__(self, source: Buffer | Path = b"") -> None:
        self._core = _native.Listfile(content(source, _MAX_LISTFILE_SIZE))

    def path(self, fdid: int) -> str | None:
        return self._core.path(fdid)

    def id(self, path: str) -> int | None:
        return self._core.id(path)

    def insert(self, fdid: int, path: str) -> None:
        """Adds a row in memory."""
        self._core.insert(fdid, path)

    def allot(self, path: str) -> int:
        """The id of a path. One that has none gets the next from 1,000,000,000 on, in memory."""
        return self._core.allot(path)

    def __len__(self) -> int:
        return self._core.count()

    def __repr__(self) -> str:
        return f"<Listfile of {len(self)} ids>"


def _table(listfile: Listfile | Path | None) -> _native.Listfile | None:
    if listfile is None:
        return None
    return (listfile if isinstance(listfile, Listfile) else Listfile(listfile))._core


@dataclass(frozen=True)
class Entry:
    """A file in an archive or an install."""

    name: str
    size: int | None
    fdid: int | None


class Source:
    """An archive or a gateway. A pattern is a path or a folder, with `*` and `?`, in any case."""

    _opened: _native.Members
    _name: str
    _max_size: int

    @property
    def _members(self) -> _native.Members:
        return self._opened

    def extract(
        self, folder: Path, *patterns: str, force: bool = False
    ) -> list[pathlib.Path]:
        """Copies files into a folder, and gives their paths there. No name leads out of it.

        A file there that differs from its member needs `force`. If one has to be left behind, the
        others are extracted, and then that is raised.
        """
        return self._members.extract(folder, patterns, (self._max_size, force))

    def list(self, *patterns: str) -> list[Entry]:
        """The files that match, or all."""
        return [Entry(*row) for row in self._members.list(patterns)]

    def __contains__(self, key: Key) -> bool:
        return self._members.exists(key)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._name}>"


class Gateway(Source):
    """A World of Warcraft install of any expansion, with a project's folder on top.

    Reading tries the overlay first. Writing goes only there.
    """

    def __init__(
        self,
        client: Path | None = None,
        *,
        overlay: Path | None = None,
        listfile: Listfile | Path | None = None,
        expansion: Expansion | str | None = None,
        product: str | None = None,
        locale: str | None = None,
        keys: Buffer | Path = b"",
        max_size: int = MAX_SIZE,
    ) -> None:
        choices = name_of(expansion), product, locale, content(keys, max_size)
        self._core = _native.Gateway(
            client, overlay, _table(listfile), choices, max_size
        )
        self._opened, self._max_size = self._core.members(), max_size
        self._name = os.fspath(client or overlay or "")

    @property
    def expansion(self) -> Expansion | None:
        """That of the install's maps, if it tells."""
        name = self._core.expansion()
        return Expansion(name) if name else None

    @property
    def product(self) -> str | None:
        """That of a CASC install, such as `wow_classic`."""
        return self._core.product

    @property
    def version(self) -> str | None:
        """That of a CASC install, such as `8.3.7.35662`."""
        return self._core.version

    @property
    def locale(self) -> str | None:
        return self._core.locale

    def read(self, key: Key) -> bytes:
        return self._core.read(key)

    def write(self, key: Key, data: Buffer, *, force: bool = False) -> pathlib.Path:
        """Stores a file in the overlay, and gives its path there."""
        return self._core.write(key, as_bytes(data), (self._max_size, force))


class Archive(Source):
    """An MPQ, or one of EverQuest's such as `.s3d`. Each change replaces it on disk, atomically."""

    def __init__(self, path: Path, *, max_size: int = MAX_SIZE) -> None:
        self._name, self._max_size = os.fspath(path), max_size
        self._path = os.path.abspath(path)
        self._opened = _native.Members(path, max_size)
        self._seen = self._state()

    @property
    def _members(self) -> _native.Members:
        # A file's `save`, or another program, may have replaced it.
        if (state := self._state()) != self._seen:
            self._opened = _native.Members(self._path, self._max_size)
            self._seen = state
        return self._opened

    def _state(self) -> tuple[int, ...] | None:
        try:
            status = os.stat(self._path)
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def read(self, name: str) -> bytes:
        return self._members.read(name, self._max_size)

    def put(self, name: str, data: Buffer, *, force: bool = False) -> None:
        """Adds or replaces a member."""
        self.update({name: data}, force=force)

    def remove(self, *names: str, force: bool = False) -> None:
        self.update(remove=names, force=force)

    def update(
        self,
        put: Mapping[str, Buffer] | None = None,
        *,
        remove: Iterable[str] = (),
        force: bool = False,
    ) -> None:
        """Makes all of these changes in one write, or none."""
        names = [remove] if isinstance(remove, str) else remove
        changes: list[tuple[str, bytes | None]] = [(name, None) for name in names]
        changes += [(name, as_bytes(data)) for name, data in (put or {}).items()]
        _native.edit_archive(self._path, changes, (self._max_size, force))
        self._seen = ()


def pack(
    folder: Path,
    archive: Path,
    *,
    expansion: Expansion | str | None = None,
    force: bool = False,
    max_size: int = MAX_SIZE,
) -> Archive:
    """Makes an archive of a folder. Its extension picks the kind, and `expansion` an MPQ's version."""
    _native.pack(folder, archive, name_of(expansion), (max_size, force))
    return Archive(archive, max_size=max_size)
