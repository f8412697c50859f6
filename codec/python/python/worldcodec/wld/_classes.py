"""Made on import from the codec's typed tree. `generate_stubs.py` writes the stub beside it."""

from ._fragments import CATALOGUE

globals().update(CATALOGUE.classes)
__all__ = list(CATALOGUE.classes)
