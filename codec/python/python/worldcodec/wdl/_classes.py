"""Made on import from the codec's typed tree. `generate_stubs.py` writes the stub beside it."""

from functools import reduce
from operator import or_

from ._eras import make_classes

_classes = make_classes()
globals().update(_classes)
AnyWDL = reduce(or_, _classes["WDL"].__subclasses__())
__all__ = [*_classes, "AnyWDL"]  # noqa: PLE0604
