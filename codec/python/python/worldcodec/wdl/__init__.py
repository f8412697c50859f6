"""World of Warcraft's WDL: the terrain that is seen from afar."""

from .._expansion import Expansion as Expansion
from ._classes import *
from ._loss import Loss as Loss
from ._tiles import Tile as Tile
from ._tiles import Tiles as Tiles
from ._views import TileHeights as TileHeights
from ._views import TileHoles as TileHoles
from ._views import TileOcean as TileOcean
from ._views import View as View
