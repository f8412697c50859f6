"""A scene and its edits."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, TypeVar

from .._catalogue import Catalogue
from .._file import CLASSES, File, part
from .._record import Record

if TYPE_CHECKING:
    from ._classes import BehaviourKind, FoModel, LabelKind, Model, Trigger


class Section(Record):
    """A part of a scene. Each type has a class of its own."""

    __slots__ = ()
    type: ClassVar[str]
    """Its type in the JSON form, such as `triggers`."""


S = TypeVar("S", bound=Section)
CATALOGUE = Catalogue("scn", Section)
RECORD = CATALOGUE.form({"kind": "union"})


class SCN(File):
    """A ZanZarah scene."""

    __module__ = "worldcodec.scn"
    __slots__ = ()
    format = _kind = "scn"
    _catalogue = CATALOGUE

    if TYPE_CHECKING:
        sections: list[Section]
    else:
        sections = part("sections")

    def get(self, cls: type[S]) -> S | None:
        """The section of one class, such as `Triggers`. Of several, the last, as in zzio."""
        return next((it for it in reversed(self.sections) if isinstance(it, cls)), None)

    def next_id(self, kind: LabelKind) -> int:
        """An id that no object or label of this kind has."""
        return self._settled().next_id(kind)

    def add_model(
        self,
        model: Model,
        label: str = "",
        behaviour: BehaviourKind | int | None = None,
    ) -> None:
        """With its label, and its behaviour if it has one."""
        self._settled().add_model(RECORD.unwrap(model), label, behaviour)
        self._keep(model)

    def add_fo_model(self, model: FoModel, label: str = "") -> None:
        """With its label."""
        self._settled().add_fo_model(RECORD.unwrap(model), label)
        self._keep(model)

    def add_trigger(self, trigger: Trigger, label: str = "") -> None:
        """With its label."""
        self._settled().add_trigger(RECORD.unwrap(trigger), label)
        self._keep(trigger)

    def remove_model(self, id: int) -> None:
        """With its label and behaviour."""
        self._settled().remove_model(id)
        self._renew()

    def remove_fo_model(self, id: int) -> None:
        """With its label."""
        self._settled().remove_fo_model(id)
        self._renew()

    def remove_trigger(self, id: int) -> None:
        """With its label."""
        self._settled().remove_trigger(id)
        self._renew()

    def __repr__(self) -> str:
        return f"<SCN {' '.join(getattr(it, 'type', '?') for it in self.sections)}>"

    def _keep(self, added: Model | FoModel | Trigger) -> None:
        """Puts the caller's object in the place of its copy, so that later changes count."""
        self._renew()
        for section in self.sections:
            records = getattr(section, "records", [])
            for at, record in enumerate(records):
                if type(record) is type(added) and record.id == added.id:
                    records[at] = added


CLASSES["scn"] = SCN
