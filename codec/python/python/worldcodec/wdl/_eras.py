"""Makes a class for the maps of each expansion, with just the fields that it has."""

from .. import _native
from .._expansion import Expansion
from .._file import CLASSES, part
from ._map import Map
from ._tiles import Tile

MODULE = "worldcodec.wdl"


def make_classes() -> dict[str, type]:
    catalogue = Map._catalogue
    members = {"__module__": MODULE, "__slots__": ()}
    versioned = {
        "__doc__": "A map of any expansion. `for_version` makes one.",
        "for_version": staticmethod(Map._for_version),
        "convert": Map._convert,
    }
    base = type("WDL", (Map,), members | versioned)
    classes: dict[str, type] = {**catalogue.classes, "WDL": base}
    whole_tile = catalogue.layouts[
        next(at for at, it in catalogue.layouts.items() if it.cls is classes["Tile"])
    ]
    del classes["Tile"]

    tile_classes: dict[tuple[str, ...], type[Tile]] = {}
    for name, lacked in _native.eras():
        expansion = Expansion(name)
        masks = tuple(it for it in lacked if it in whole_tile.forms)
        if masks not in tile_classes:
            layout = catalogue.derive(
                whole_tile.position, f"Tile{expansion.name}", Tile, masks
            )
            assert issubclass(layout.cls, Tile)
            classes[layout.cls.__name__] = tile_classes[masks] = layout.cls
        own = {
            "__doc__": f"A map for {name}.",
            "expansion": expansion,
            "tiles": property(lambda self: self._tiles),
            "_kind": name,
            "_tile_class": tile_classes[masks],
        }
        if "holes" not in masks:
            own["holes"] = property(Map._holes)
        if "ocean" not in masks:
            own["ocean_masks"] = property(Map._ocean_masks)
            own["ocean_mask_tiles"] = Map._ocean_mask_tiles
        parts = {
            it: part(it) for it in catalogue.root if it not in lacked and it not in own
        }
        classes[f"WDL{expansion.name}"] = CLASSES[name] = type(
            f"WDL{expansion.name}", (base,), members | own | parts
        )
    return classes
