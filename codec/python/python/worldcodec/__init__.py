"""A byte-exact codec for World of Warcraft's WDL, EverQuest's WLD and ZanZarah's scenes."""

import json
import os
from collections.abc import Iterable
from typing import TypeAlias, overload

from . import _defaults, _file, _native, scn, storage, wdl, wld
from ._errors import Error, MissingFileError, NotFoundError
from ._expansion import Expansion, name_of
from ._file import File
from ._inputs import MAX_SIZE, Buffer, Key, Path, as_bytes
from ._record import Record
from ._reports import Change, Checked, Finding, Mend, Report, Rule, report_of
from .storage import Archive, Gateway, Listfile, Source

__all__ = [
    "AnyFile",
    "Archive",
    "Change",
    "Checked",
    "Error",
    "File",
    "Finding",
    "Gateway",
    "Listfile",
    "Mend",
    "MissingFileError",
    "NotFoundError",
    "Record",
    "Report",
    "Rule",
    "check",
    "diff",
    "from_json",
    "load",
    "render",
    "rules",
    "scn",
    "storage",
    "wdl",
    "wld",
]

AnyFile: TypeAlias = wdl.AnyWDL | wld.WLD | scn.SCN

_defaults.install()


@overload
def load(
    source: Buffer | Path,
    /,
    *,
    expansion: Expansion | str | None = None,
    max_size: int = MAX_SIZE,
) -> AnyFile: ...
@overload
def load(
    source: Gateway,
    key: Key,
    /,
    *,
    expansion: Expansion | str | None = None,
    max_size: int = MAX_SIZE,
) -> AnyFile: ...
def load(
    source: Buffer | Path | Gateway,
    key: Key | None = None,
    /,
    *,
    expansion: Expansion | str | None = None,
    max_size: int = MAX_SIZE,
) -> AnyFile:
    """Reads a file of any format. A path may lead into an archive, as `zone.s3d/objects.wld` does.

    A map is read as `expansion`, or else as the gateway's, or else as the earliest that fits.
    """
    data = _file.fetch(source, key, max_size)
    if isinstance(source, Gateway):
        expansion = expansion or source.expansion
    file: AnyFile = _file.around(
        _native.File.decode(data, None, name_of(expansion), max_size)
    )
    file._origin = _file.place_of(source, key), data
    return file


def from_json(text: str | bytes) -> AnyFile:
    """Reads the JSON form of any file."""
    file: AnyFile = _file.from_json(text)
    return file


def check(
    *targets: Buffer | Path | Source,
    allow: Iterable[str] = (),
    deny: Iterable[str] = (),
    expansion: Expansion | str | None = None,
    max_size: int = MAX_SIZE,
) -> Checked:
    """Decodes, encodes, compares and validates files, and holds them against their neighbours.

    A target is the path of a file, a folder or an archive, a gateway, or a file's bytes. `allow` and
    `deny` take rules' ids, or `warnings`.
    """
    allowed, denied = (
        [it] if isinstance(it, str) else list(it) for it in (allow, deny)
    )
    how = (allowed, denied), name_of(expansion), max_size
    paths: list[Path] = []
    sources, reports = [], []
    for target in targets:
        if isinstance(target, Archive):
            paths.append(target._path)
        elif isinstance(target, Source):
            sources.append((target._name, target._members))
        elif isinstance(target, (str, os.PathLike)):
            paths.append(target)
        else:
            reports.append(
                report_of(json.loads(_native.check_bytes(as_bytes(target), *how)))
            )
    passed = all(report.status == "valid" for report in reports)
    if paths or sources or not reports:
        files_pass, outcomes = _native.check_files(paths, sources, *how)
        passed = passed and files_pass
        reports += map(report_of, json.loads(outcomes))
    return Checked(passed, reports)


def diff(
    old: File | Source | Buffer | Path,
    new: File | Source | Buffer | Path,
    *,
    unfolded: bool = False,
    max_size: int = MAX_SIZE,
) -> list[Change]:
    """What differs between two files, or between two archives, folders or installs.

    A run of changes in one list is given as its first, unless `unfolded` is set.
    """
    match _side(old, max_size), _side(new, max_size):
        case _native.File() as a, _native.File() as b:
            changes = a.diff(b, unfolded)
        case _native.Members() as a_members, _native.Members() as b_members:
            changes = _native.diff_members(
                a_members, b_members, unfolded, None, max_size
            )
        case _:
            raise Error("one side is a file, and the other holds many")
    return [Change(*row) for row in json.loads(changes)]


def _side(
    given: File | Source | Buffer | Path, max_size: int
) -> _native.File | _native.Members:
    if isinstance(given, File):
        return given._settled()
    if isinstance(given, Source):
        return given._members
    if isinstance(given, (str, os.PathLike)) and _native.holds_members(given, max_size):
        return _native.Members(given, max_size)
    return load(given, max_size=max_size)._core


def render(file: File | Buffer | Path) -> bytes:
    """A picture of it, as a PNG."""
    return (file if isinstance(file, File) else load(file))._settled().render()


def rules() -> list[Rule]:
    """Every rule that a file can break."""
    return [Rule(*row) for row in json.loads(_native.rules())]
