"""What a file of any format can do."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING, Any, ClassVar, overload

from . import _holders, _native
from ._catalogue import Catalogue
from ._errors import Error
from ._inputs import MAX_SIZE, Buffer, Key, Path, content
from ._renewal import Renewal
from ._reports import Finding, Mend, from_members
from .storage import Gateway

if TYPE_CHECKING:
    import pathlib
    from typing import Self

CLASSES: dict[str, type[File]] = {}
"""By `wld`, `scn`, or the expansion of a map."""

MOST_KEPT = 8 << 20
"""Enough for a map that has all of its 4,096 tiles."""
_LAST_ENCODED: list[bytes] = []


def part(name: str) -> property:
    """A field of a file. It becomes a Python value when it is first asked for."""

    def get(file: File) -> Any:
        if name not in file._parts:
            file._parts.setdefault(name, file._fetch(name))
        return file._parts[name]

    def put(file: File, value: Any) -> None:
        file._parts[name] = file._catalogue.root[name].adopt(value)

    return property(get, put)


class File:
    """A WDL, WLD or SCN file. Two are equal if they mean the same, however they are spelt.

    A copy, shallow or deep, shares nothing with it.
    """

    __slots__ = ("__weakref__", "_core", "_origin", "_parts")
    format: ClassVar[str]
    _kind: ClassVar[str]
    _catalogue: ClassVar[Catalogue]
    _origin: tuple[object, bytes] | None
    """Where it was read from, and the bytes that were there."""

    def __init__(self) -> None:
        if not hasattr(self, "_kind"):
            raise Error("make a WLD(), an SCN() or a WDL.for_version(expansion)")
        self._hold(_native.File(self._kind))
        _holders.enrol(self)

    @overload
    def read(self, source: Buffer | Path, /, *, max_size: int = MAX_SIZE) -> Self: ...
    @overload
    def read(
        self, source: Gateway, key: Key, /, *, max_size: int = MAX_SIZE
    ) -> Self: ...
    def read(
        self,
        source: Buffer | Path | Gateway,
        key: Key | None = None,
        /,
        *,
        max_size: int = MAX_SIZE,
    ) -> Self:
        """Replaces what it held. If that fails, it is as it was."""
        expansion = None if self._kind == self.format else self._kind
        data = fetch(source, key, max_size)
        self._hold(_native.File.decode(data, self.format, expansion, max_size))
        self._origin = place_of(source, key), data
        return self

    @overload
    def write(self, /) -> bytes: ...
    @overload
    def write(
        self, gateway: Gateway, key: Key, /, *, force: bool = False
    ) -> pathlib.Path: ...
    def write(
        self,
        gateway: Gateway | None = None,
        key: Key | None = None,
        /,
        *,
        force: bool = False,
    ) -> bytes | pathlib.Path:
        """Gives the bytes, without validating. Or it stores them in an overlay, as `save` would."""
        if gateway is None:
            return encode(self._settled())
        if not isinstance(gateway, Gateway) or key is None:
            raise Error(
                "write takes nothing, or a gateway and a key; save takes a path"
            )
        return self._save(
            (gateway._core, key), place_of(gateway, key), (gateway._max_size, force)
        )

    def save(
        self, path: Path, *, force: bool = False, max_size: int = MAX_SIZE
    ) -> None:
        """Replaces a file atomically, or a member as in `zone.s3d/objects.wld`.

        Without `force` it refuses to write an error, unless the file is as it was read, and to undo
        what someone else has written there since.
        """
        self._save(path, place_of(path, None), (max_size, force))

    def _save(
        self,
        place: Path | tuple[_native.Gateway, Key],
        here: object,
        writing: tuple[int, bool],
    ) -> pathlib.Path:
        origin = self._origin and (self._origin[1], self._origin[0] == here)
        path, data = _native.save(self._settled(), place, origin, writing)
        if origin and origin[1]:
            self._origin = here, data
        return path

    def validate(self) -> list[Finding]:
        return [
            from_members(Finding, it) for it in json.loads(self._settled().validate())
        ]

    def ensure_valid(self) -> None:
        """Raises the first finding that is an error."""
        self._settled().ensure_valid()

    def fix(self) -> list[Mend]:
        """Mends what needs no guess."""
        mends = json.loads(self._settled().fix())
        self._renew()
        return [from_members(Mend, it) for it in mends]

    def reset_layout(self) -> None:
        """Forgets how the file was spelt, so that it is written in the canonical way."""
        self._settled().reset_layout()
        self._renew()

    def to_json(self) -> str:
        """The JSON form, from which `worldcodec.from_json` makes the same bytes."""
        return self._settled().to_json()

    def value_from_json(self, path: str, text: str) -> Any:
        """The Python value for a part of the JSON form, such as that of `wmo_placements[0]`."""
        described, plain = self._settled().parse(path, text)
        return (
            None
            if plain is None
            else self._catalogue.form(json.loads(described)).wrap(plain)
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, File):
            return NotImplemented
        return self._settled().equals(other._settled())

    def __copy__(self) -> Self:
        twin = self._around(self._settled().copy())
        twin._origin = self._origin
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return from_json, (self.to_json(),)

    @classmethod
    def _around(cls, core: _native.File) -> Self:
        file = cls.__new__(cls)
        file._hold(core)
        _holders.enrol(file)
        return file

    def _hold(self, core: _native.File) -> None:
        self._core = core
        self._parts: dict[str, Any] = {}
        self._origin = None

    def _fetch(self, name: str) -> Any:
        return self._catalogue.root[name].wrap(self._core.get(name))

    def _settled(self) -> _native.File:
        """The codec's value, once it has all that was changed in Python's."""
        for name, value in list(self._parts.items()):
            self._core.put(name, self._catalogue.root[name].unwrap(value))
        return self._core

    def _renew(self) -> None:
        """The other way round."""
        self._renew_by(self._renewal())

    def _renewal(self) -> Renewal:
        return Renewal(it for file in _holders.others(self) for it in file._objects())

    def _renew_by(self, renewal: Renewal) -> None:
        for name, value in list(self._parts.items()):
            self._parts[name] = renewal.renewed(value, self._fetch(name))

    def _objects(self) -> list[Any]:
        """Those that it has handed out or been given."""
        return list(self._parts.values())


def encode(core: _native.File) -> bytes:
    """Holds on to its result until the next call, which then gets the same memory.

    Otherwise the allocator may give those pages back meanwhile, and faulting them in again takes
    five times as long as encoding a map.
    """
    _LAST_ENCODED.clear()
    data = core.encode()
    if len(data) <= MOST_KEPT:
        _LAST_ENCODED.append(data)
    return data


def fetch(source: Buffer | Path | Gateway, key: Key | None, max_size: int) -> bytes:
    if isinstance(source, Gateway) and key is not None:
        return source.read(key)
    if isinstance(source, Gateway) or key is not None:
        raise Error("give bytes, a path, or a gateway and a key")
    return content(source, max_size)


def place_of(source: Buffer | Path | Gateway, key: Key | None) -> object:
    """Equal for two ways of naming one file. Letter case does not count, as in a game."""
    if isinstance(source, Gateway):
        return source._core, str(key).lower().replace("\\", "/")
    if isinstance(source, (str, os.PathLike)):
        return os.path.realpath(source).lower()
    return None


def around(core: _native.File) -> Any:
    return CLASSES[core.kind()]._around(core)


def from_json(text: str | bytes) -> Any:
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    return around(_native.File.from_json(data))
