"""A wowlib WDL, seen as the JSON form."""

from functools import cached_property
from typing import Any

import records
from form import Form, Misfit, Unsupported, integer, listed
from records import LISTINGS, fitting
from tiles import SIDE, Tiles
from wowlib.formats.wdl import AnyWDL

LISTS = ["wmo_paths", *LISTINGS]
# wowlib keeps these, and shows none of their bytes.
OPAQUE = ["mldb", "unknown_chunks"]


class World:
    def __init__(self, wdl: AnyWDL) -> None:
        self.wdl = wdl

    @cached_property
    def tiles(self) -> Tiles:
        return Tiles(self.wdl)

    def vector(self, key: str) -> Any:
        """wowlib's vector for one of LISTS, or None if the expansion lacks it."""
        if key == "wmo_paths":
            return self.wdl.wmo_filename_offsets
        return getattr(self.wdl, LISTINGS[key].attribute, None)

    def describe(self) -> dict[str, Form]:
        form: dict[str, Form] = {"version": self.wdl.mver}
        form["tiles"] = [self.tiles.describe(slot) for slot in self.tiles.slots]
        for key in LISTS:
            form[key] = [self.describe_item(key, it) for it in self.vector(key) or []]
        return form

    def describe_item(self, key: str, item: Any) -> Form:
        if key == "wmo_paths":
            # To wowlib a path is UTF-8, and in the form each byte is a character.
            return self.wdl.wmo_filenames.at(item).encode().decode("latin-1")
        shape = LISTINGS[key].shape
        return item if shape is None else records.describe(item, shape)

    def fill(self, form: dict[str, Form]) -> None:
        """Gives a new WDL the content of a JSON form."""
        if any(form.get(key) for key in OPAQUE):
            raise Unsupported("the bytes of an opaque chunk cannot be set")
        self.set_version(form["version"])
        self.wdl.tile_offsets.resize(SIDE * SIDE)
        for tile in form["tiles"]:
            self.tiles.add(tile)
        for key in LISTS:
            for index, value in enumerate(listed(form.get(key, []))):
                self.insert(key, index, value)

    def set_version(self, value: Form) -> None:
        with fitting():
            self.wdl.mver = integer(value)

    def insert(self, key: str, index: int, value: Form) -> None:
        vector = self.vector(key)
        if vector is None or index > len(vector):
            raise Misfit(f"there is no place for {key}[{index}]")
        item = self._item(key, value)
        with fitting():
            vector.insert(index, item)

    def _item(self, key: str, value: Form) -> Any:
        if key == "wmo_paths":
            return self._offset_of(value)
        _, new, shape = LISTINGS[key]
        if shape is None:
            return integer(value)
        record = new()
        records.assign(record, shape, value)
        return record

    def _offset_of(self, path: Form) -> int:
        if not isinstance(path, str):
            return integer(path)
        if "\0" in path or any(letter > "\xff" for letter in path):
            raise Misfit("a path has a NUL, or a character that is no byte")
        try:
            text = path.encode("latin-1").decode()
        except UnicodeDecodeError:
            raise Unsupported("wowlib takes only paths in UTF-8") from None
        return self.wdl.wmo_filenames.add(text)
