"""EverQuest's WLD: zones, models and what is placed where."""

from .._record import Dangling as Dangling
from .._record import Marker as Marker
from .._record import Unresolved as Unresolved
from ._classes import *
from ._fragments import Fragment as Fragment
from ._fragments import Fragments as Fragments
from ._fragments import Reference as Reference
from ._geometry import Geometry as Geometry
from ._geometry import geometry as geometry
from ._geometry import set_positions as set_positions
from ._world import WLD as WLD
from ._world import Graph as Graph
