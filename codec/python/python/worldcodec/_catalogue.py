"""Makes the classes of a format from the codec's typed tree."""

import json
import keyword
from enum import IntEnum
from functools import cached_property
from typing import Any

from . import _forms, _native
from ._forms import Form, Layout
from ._record import Record

Description = dict[str, Any]


def attribute(field: str) -> str:
    return f"{field}_" if keyword.iskeyword(field) else field


class Catalogue:
    """`base` is the class of which a WLD's fragments or a scene's sections are."""

    def __init__(self, format: str, base: type[Record] = Record) -> None:
        self.module, self.base = f"worldcodec.{format}", base
        self.schemas = _native.Schemas(format)
        self.described: list[Description] = json.loads(self.schemas.describe())
        self.layouts: dict[int, Layout] = {}
        self.enumerations: dict[str, type[IntEnum]] = {}
        for position in range(1, len(self.described)):
            self.layout(position)
        # A file always has its own fields.
        self.root = {
            it["name"]: self.form(it["type"]) for it in self.described[0]["fields"]
        }

    @cached_property
    def classes(self) -> dict[str, type]:
        return {
            **self.enumerations,
            **{it.cls.__name__: it.cls for it in self.layouts.values()},
        }

    def layout(self, position: int) -> Layout:
        if position not in self.layouts:
            schema = self.described[position]
            self.layouts[position] = self.derive(
                position, schema["name"], self.base if schema["type"] else Record
            )
        return self.layouts[position]

    def derive(
        self,
        position: int,
        name: str,
        base: type[Record],
        without: tuple[str, ...] = (),
    ) -> Layout:
        """A class for a schema, which may lack some of its optional fields."""
        schema = self.described[position]
        members = {
            "__module__": self.module,
            "__doc__": schema["doc"].strip() or base.__doc__,
        }
        if schema["type"]:
            members["type"], without = schema["type"], (*without, "type")
        fields = {attribute(it["name"]): it for it in schema["fields"]}
        forms = {
            name: self.field(it) for name, it in fields.items() if name not in without
        }
        members["__slots__"] = tuple(
            name for name in forms if name not in base.__slots__
        )
        cls: type[Record] = type(name, (base,), members)
        docs = {name: fields[name]["doc"].strip() for name in forms}
        cls._layout = Layout(self.schemas, position, cls, forms, list(fields), docs)
        return cls._layout

    def field(self, field: Description) -> Form:
        form = self.form(field["type"])
        return _forms.Optional(form) if field["may_be_absent"] else form

    def form(self, type: Description) -> Form:
        match type["kind"]:
            case "bool":
                return Form("bool", False)
            case "integer" | "id":
                return _forms.Whole("int", 0, type.get("dtype"))
            case "float":
                return Form("float", 0.0, type["dtype"])
            case "text":
                return Form("str", "")
            case "name":
                return Form("Name")
            case "enum":
                return _forms.Enumerated(self.enumeration(type), type["dtype"])
            case "reference":
                return _forms.Reference(self.base)
            case "list":
                return _forms.Items(self.form(type["item"]), type["len"])
            case "array":
                return _forms.Array(self.form(type["item"]), type["len"])
            case "record" if type["schema"] is not None:
                return _forms.OneRecord(self.layout(type["schema"]), self.layouts)
            case _:
                return _forms.AnyRecord(self.base.__name__, self.layouts)

    def enumeration(self, type: Description) -> type[IntEnum]:
        if type["name"] not in self.enumerations:
            make: Any = IntEnum
            members = [(name.upper(), number) for name, number in type["values"]]
            self.enumerations[type["name"]] = made = make(
                type["name"], members, module=self.module
            )
            made.__doc__ = type["doc"]
        return self.enumerations[type["name"]]
