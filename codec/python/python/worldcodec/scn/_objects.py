"""A scene's objects, which come and go with their labels and behaviours.

These are the codec's edits, made on the lists that the caller holds: a trip through the codec would
convert the whole scene twice for each call. The suite holds the two against each other.
"""

from __future__ import annotations

from itertools import compress
from operator import attrgetter
from typing import TYPE_CHECKING, Any, cast

from .. import _holders
from .._errors import Error, not_found

if TYPE_CHECKING:
    from ._scene import SCN

LABEL_KINDS = {"FoModel": 2, "Model": 3, "Trigger": 4}
NOUNS = {"FoModel": "FO model", "Model": "model", "Trigger": "trigger"}
LAST_ID = 0xFFFF_FFFF


class Objects:
    """`name` is always that of a class of records. With an `s`, it is that of their section."""

    def __init__(self, scene: SCN) -> None:
        # Among the classes, the sections stand in the editor's order.
        self._scene, self._classes = (
            scene,
            cast("dict[str, Any]", scene._catalogue.classes),
        )

    def next_id(self, kind: int) -> int:
        kind = self._checked("Label", kind=kind).kind
        is_of_kind = [it == kind for it in self._column("Label", "kind")]
        taken = list(compress(self._column("Label", "id"), is_of_kind))
        for name in (name for name, own in LABEL_KINDS.items() if own == kind):
            taken += self._column(name, "id")
        if kind == LABEL_KINDS["Model"]:
            taken += self._column("Behaviour", "model_id")
        try:
            highest = int(max(taken, default=0))
        except (TypeError, ValueError, OverflowError):
            # The codec says which is no number.
            self._scene._settled()
            raise
        if highest >= LAST_ID:
            raise not_found("id left")
        return highest + 1

    def add(
        self, name: str, record: Any, label: str, behaviour: int | None = None
    ) -> None:
        if not isinstance(record, self._classes[name]):
            raise Error(f"expected a {name}, found a {type(record).__name__}")
        # All that may be refused comes before any change.
        record.to_json()
        id = record.id
        parts = {
            name: record,
            "Label": self._checked("Label", label=label, id=id, kind=LABEL_KINDS[name]),
        }
        if behaviour is not None:
            parts["Behaviour"] = self._checked("Behaviour", kind=behaviour, model_id=id)
        if self._places(name, "id", id):
            raise Error(f"there is already a {NOUNS[name]} with id {id}", "refused")
        # What another tool left behind would now be there twice.
        self._forget(name, id)
        for section, it in parts.items():
            self._records(section).append(it)

    def remove(self, name: str, id: int) -> None:
        places = self._places(name, "id", self._checked("Label", id=id).id)
        if not places:
            raise not_found(f"{NOUNS[name]} {id}")
        if len(places) == 1:
            self._forget(name, id)
        del self._records(name)[places[0]]

    def _forget(self, name: str, id: int) -> None:
        """Takes out an object's labels and behaviours."""
        behaviours = (
            self._places("Behaviour", "model_id", id) if name == "Model" else []
        )
        for at in reversed(self._places("Label", "id", id)):
            if self._section("Label").records[at].kind == LABEL_KINDS[name]:
                del self._records("Label")[at]
        for at in reversed(behaviours):
            del self._records("Behaviour")[at]

    def _checked(self, name: str, **values: Any) -> Any:
        """A record with these values as the codec reads them, or the codec's error."""
        cls = self._classes[name]
        return cls.from_json(cls(**values).to_json())

    def _section(self, name: str) -> Any:
        return self._scene.get(self._classes[f"{name}s"])

    def _column(self, name: str, field: str) -> list[Any]:
        """The caller may have changed any record, so nothing can be remembered between calls."""

        def read() -> list[Any]:
            section = self._section(name)
            return list(map(attrgetter(field), section.records if section else ()))

        try:
            return read()
        except (AttributeError, TypeError):
            # The codec makes a record of a tuple, and says what is wrong with anything else.
            self._scene._settled()
            self._scene._renew()
            return read()

    def _places(self, name: str, field: str, id: int) -> list[int]:
        column, places = self._column(name, field), [-1]
        for _ in range(column.count(id)):
            places.append(column.index(id, places[-1] + 1))
        return places[1:]

    def _records(self, name: str) -> list[Any]:
        """A list to change, which no other scene has. A missing section is added."""
        scene, cls, old = self._scene, self._classes[f"{name}s"], self._section(name)
        theirs = [file._parts.get("sections") for file in _holders.others(scene)]
        sections = (
            it for each in theirs if isinstance(each, (list, tuple)) for it in each
        )
        if (
            old
            and isinstance(old.records, list)
            and not any(
                type(it) is cls and it.records is old.records for it in sections
            )
        ):
            return old.records
        if not isinstance(scene.sections, list) or any(
            it is scene.sections for it in theirs
        ):
            scene.sections = list(scene.sections)
        new = cls(records=list(old.records) if old else [])
        if old:
            new._spelling = old._spelling
            at = max(at for at, it in enumerate(scene.sections) if it is old)
            scene.sections[at] = new
        else:
            order = list(self._classes.values())
            earlier = order[: order.index(cls)]
            after = (
                at + 1 for at, it in enumerate(scene.sections) if type(it) in earlier
            )
            scene.sections.insert(max(after, default=0), new)
        records: list[Any] = new.records
        return records
