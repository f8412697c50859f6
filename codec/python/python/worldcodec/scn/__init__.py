"""ZanZarah's scenes."""

from ._classes import *
from ._scene import SCN as SCN
from ._scene import Section as Section
