#!/usr/bin/env python3
"""Writes the stubs of the classes that are made from the codec's typed tree.

It needs the package installed, and ruff. With --check it only says whether they are current.
"""

import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

from worldcodec import Record, scn, wdl, wld
from worldcodec._catalogue import Catalogue
from worldcodec._file import CLASSES
from worldcodec._forms import Layout

PACKAGE = Path(__file__).parent / "python" / "worldcodec"
HEADER = "# Written by generate_stubs.py from the codec's typed tree.\n"
# Those that a stub does not use are taken out.
IMPORTS = """
import builtins
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, ClassVar, Literal, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from .._expansion import Expansion
from .._inputs import Path
from .._record import Name, Record
from ..storage import Listfile
"""
OWN_IMPORTS = {
    "wdl": "from ._map import Map\nfrom ._tiles import Tile, Tiles\n"
    "from ._views import TileHoles, TileOcean, View",
    "wld": "from ._fragments import Fragment, Reference",
    "scn": "from ._scene import Section",
}
# Those that only some eras have.
VIEWS = {
    "holes": ("@property\n    ", "View[TileHoles]"),
    "ocean_masks": ("@property\n    ", "View[TileOcean]"),
    "ocean_mask_tiles": ("", "tuple[int, ...]"),
}
CONVERT_OPTIONS = (
    "*, listfile: Listfile | Path | None = None, drop_unresolved: bool = False, "
    "force: bool = False"
)


def docstring(text: str | None) -> Iterator[str]:
    # Rust's links lead nowhere here.
    text = re.sub(r"\[(`[^`]*`)\](\([^)]*\))?", r"\1", (text or "").partition("```")[0])
    text = " ".join(text.split()).replace("\\", "\\\\").replace('"', "'")
    if text:
        yield textwrap.fill(
            f'"""{text}"""', 88, initial_indent="    ", subsequent_indent="    "
        )


def enumeration(cls: type[IntEnum]) -> Iterator[str]:
    yield f"class {cls.__name__}(IntEnum):"
    yield from docstring(cls.__doc__)
    yield from (f"    {name} = {it.value}" for name, it in cls.__members__.items())


def record(layout: Layout) -> Iterator[str]:
    base = layout.cls.__bases__[0]
    yield f"class {layout.cls.__name__}({base.__name__}):"
    yield from docstring(layout.cls.__doc__)
    for name, form in layout.forms.items():
        if name not in vars(base)["__slots__"]:
            yield f"    {name}: {form.annotation}"
            yield from docstring(layout.docs[name])
    parameters = "".join(
        f", {name}: {it.argument} = ..." for name, it in layout.forms.items()
    )
    yield f"    def __init__(self{', *' * bool(parameters)}{parameters}) -> None: ..."


def overloads(start: str, end: str, decorator: str, doc: str | None) -> Iterator[str]:
    """One for each expansion, and one for an expansion that is known only at run time."""
    narrowed = [
        (f"Literal[Expansion.{it.name}]", CLASSES[it.value].__name__)
        for it in wdl.Expansion
    ]
    for argument, result in [*narrowed, ("Expansion | str", "AnyWDL")]:
        yield f"    @overload{decorator}\n    def {start}: {argument}{end}) -> {result}:"
        yield (
            "        ..."
            if result != "AnyWDL"
            else textwrap.indent("".join(docstring(doc)), "    ")
        )


def maps(catalogue: Catalogue) -> Iterator[str]:
    yield "class WDL(Map):"
    yield from docstring(wdl.WDL.__doc__)
    yield from overloads(
        "for_version(expansion", "", "\n    @staticmethod", wdl.WDL.for_version.__doc__
    )
    yield from overloads(
        "convert(self, to", f", {CONVERT_OPTIONS}", "", wdl.WDL.convert.__doc__
    )
    eras = wdl.WDL.__subclasses__()
    for cls in eras:
        yield f"class {cls.__name__}(WDL):"
        yield from docstring(cls.__doc__)
        yield f"    expansion: ClassVar[Literal[Expansion.{cls.expansion.name}]]"
        yield f"    @property\n    def tiles(self) -> Tiles[{cls._tile_class.__name__}]: ..."
        for name, (decorator, result) in VIEWS.items():
            if name in vars(cls):
                yield f"    {decorator}def {name}(self) -> {result}:"
                yield textwrap.indent(
                    "".join(docstring(vars(cls)[name].__doc__)), "    "
                )
        for name, form in catalogue.root.items():
            if name in vars(cls) and name not in ("expansion", "tiles"):
                yield f"    {name}: {form.annotation}"
    yield f"AnyWDL: TypeAlias = {' | '.join(cls.__name__ for cls in eras)}"


def stub(format: str) -> str:
    module = sys.modules[f"worldcodec.{format}._classes"]
    lines = [
        HEADER,
        IMPORTS,
        OWN_IMPORTS[format],
        f"__all__ = {sorted(module.__all__)}",
    ]
    for cls in (getattr(module, name) for name in module.__all__):
        if isinstance(cls, type) and issubclass(cls, IntEnum):
            lines += enumeration(cls)
        elif isinstance(cls, type) and issubclass(cls, Record):
            text = "\n".join(record(cls._layout))
            # A field of that name hides the type.
            is_hidden = "list" in cls._layout.forms
            lines.append(text.replace("list[", "builtins.list[") if is_hidden else text)
    if format == "wdl":
        lines += maps(wdl.WDL._catalogue)
    text = "\n".join(lines)
    for step in (
        ["check", "--fix", "--exit-zero", "--quiet", "--select", "F401,I,RUF022"],
        ["format"],
    ):
        command = [
            sys.executable,
            "-m",
            "ruff",
            *step,
            "--stdin-filename",
            str(path_of(format)),
        ]
        text = subprocess.check_output(command, input=text, text=True, encoding="utf-8")
    return text


def path_of(format: str) -> Path:
    return PACKAGE / format / "_classes.pyi"


def main() -> None:
    for format in (wdl.WDL.format, wld.WLD.format, scn.SCN.format):
        path, text = path_of(format), stub(format)
        if "--check" not in sys.argv:
            path.write_text(text, encoding="utf-8", newline="\n")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path} is not current; run generate_stubs.py")


if __name__ == "__main__":
    main()
