"""A scene and its edits."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, TypeVar

from .._catalogue import Catalogue
from .._file import CLASSES, File, part
from .._record import Record
from ._objects import Objects

if TYPE_CHECKING:
    from ._classes import BehaviourKind, FoModel, LabelKind, Model, Trigger


class Section(Record):
    """A part of a scene. Each type has a class of its own."""

    __slots__ = ()
    type: ClassVar[str]
    """Its type in the JSON form, such as `triggers`."""


S = TypeVar("S", bound=Section)
CATALOGUE = Catalogue("scn", Section)


class SCN(File):
    """A ZanZarah scene."""

    __module__ = "worldcodec.scn"
    format = _kind = "scn"
    _catalogue = CATALOGUE

    if TYPE_CHECKING:
        sections: list[Section]
    else:
        # A type checker that saw these would refuse assignments to the fields.
        __slots__ = ()
        sections = part("sections")

    def get(self, cls: type[S]) -> S | None:
        """The section of one class, such as `Triggers`. Of several, the last, as in zzio."""
        return next((it for it in reversed(self.sections) if isinstance(it, cls)), None)

    def next_id(self, kind: LabelKind) -> int:
        """An id that no object or label of this kind has."""
        return Objects(self).next_id(kind)

    def add_model(
        self,
        model: Model,
        label: str = "",
        behaviour: BehaviourKind | int | None = None,
    ) -> None:
        """With its label, and its behaviour if it has one."""
        Objects(self).add("Model", model, label, behaviour)

    def add_fo_model(self, model: FoModel, label: str = "") -> None:
        """With its label."""
        Objects(self).add("FoModel", model, label)

    def add_trigger(self, trigger: Trigger, label: str = "") -> None:
        """With its label."""
        Objects(self).add("Trigger", trigger, label)

    def remove_model(self, id: int) -> None:
        """With its label and behaviour."""
        Objects(self).remove("Model", id)

    def remove_fo_model(self, id: int) -> None:
        """With its label."""
        Objects(self).remove("FoModel", id)

    def remove_trigger(self, id: int) -> None:
        """With its label."""
        Objects(self).remove("Trigger", id)

    def __repr__(self) -> str:
        return f"<SCN {' '.join(getattr(it, 'type', '?') for it in self.sections)}>"


CLASSES["scn"] = SCN
