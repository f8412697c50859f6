"""Tiles by their place, over wowlib's lists, which go by a tile's rank in slot order."""

from bisect import bisect_left
from itertools import batched
from typing import Any

import wowlib
from form import Form, Misfit, Unsupported, follow, integer, listed
from records import fitting
from wowlib.formats.wdl import AnyWDL, chunks

SIDE = 64
# Only whether an offset is zero counts: writing stamps the true one.
PRESENT = 1


def slot_at(x: Form, y: Form) -> int:
    if not (0 <= integer(x) < SIDE and 0 <= integer(y) < SIDE):
        raise Misfit(f"({x}, {y}) is outside the map")
    return integer(y) * SIDE + integer(x)


def flattened(grid: Form, side: int) -> list[Form]:
    return [height for row in listed(grid, side) for height in listed(row, side)]


class Layer:
    """One of wowlib's vectors of tile chunks, with the slot that each item belongs to."""

    def __init__(self, items: Any, slots: list[int]) -> None:
        self.items = items
        self.slots = slots

    def get(self, slot: int) -> Any:
        index = bisect_left(self.slots, slot)
        return self.items[index] if self.slots[index : index + 1] == [slot] else None

    def put(self, slot: int, item: Any) -> None:
        """Replaces or adds an item; or with None removes it, if there is one."""
        index = bisect_left(self.slots, slot)
        if self.get(slot) is not None:
            del self.items[index], self.slots[index]
        if item is not None:
            self.items.insert(index, item)
            self.slots.insert(index, slot)

    def move(self, source: int, target: int) -> None:
        if self.get(source) is not None:
            item = self.items.pop(self.slots.index(source))
            self.slots.remove(source)
            self.put(target, item)


class Tiles:
    def __init__(self, wdl: AnyWDL) -> None:
        # Rank pairs the lists only if they keep wowlib's contracts.
        wdl.ensure_valid()
        self.table = wdl.tile_offsets
        self.slots = [slot for slot, offset in enumerate(self.table) if offset]
        self.layers = {"heights": Layer(wdl.heightmaps, self.slots.copy())}
        if (holes := getattr(wdl, "holes", None)) is not None:
            self.layers["holes"] = Layer(holes, self.slots[: len(holes)])
        if (ocean := getattr(wdl, "ocean_masks", None)) is not None:
            self.layers["ocean"] = Layer(
                ocean, [self.slots[rank] for rank in wdl.ocean_mask_tiles()]
            )
        # wowlib does not say whose an occlusion mesh is, so unless each tile has one, the meshes
        # are left to its writer.
        meshes: Any = getattr(wdl, "occlusion_meshes", [])
        self.has_meshes = len(meshes) > 0
        if self.has_meshes and len(meshes) == len(self.slots):
            self.layers["occlusion"] = Layer(meshes, self.slots.copy())

    def describe(self, slot: int) -> dict[str, Form]:
        heights = self.layers["heights"].get(slot)
        form = {
            "x": slot % SIDE,
            "y": slot // SIDE,
            "outer": [list(row) for row in batched(heights.outer, 17, strict=True)],
            "inner": [list(row) for row in batched(heights.inner, 16, strict=True)],
        }
        for key, attribute in (("holes", "rows"), ("ocean", "mask")):
            if key in self.layers and (mask := self.layers[key].get(slot)) is not None:
                form[key] = list(getattr(mask, attribute))
        return form

    def add(self, form: Form) -> None:
        slot = slot_at(follow(form, ["x"]), follow(form, ["y"]))
        if slot in self.slots:
            raise Misfit("there is already a tile there")
        self.update(slot, form)

    def put(self, form: Form) -> None:
        """Adds a tile, or replaces the whole of one."""
        slot = slot_at(follow(form, ["x"]), follow(form, ["y"]))
        if self.has_meshes and slot in self.slots:
            raise Unsupported("wowlib does not say which tile has an occlusion mesh")
        self.update(slot, form)

    def update(self, slot: int, form: Form) -> None:
        """Gives a slot these heights and masks, and leaves any occlusion mesh alone."""
        if form.get("occlusion") is not None:
            raise Unsupported("the bytes of an occlusion mesh cannot be set")
        outer = flattened(follow(form, ["outer"]), 17)
        inner = flattened(follow(form, ["inner"]), 16)
        with fitting():
            items: dict[str, Any] = {
                "heights": chunks.TileHeights(
                    wowlib.ArrayShortIntx289(outer), wowlib.ArrayShortIntx256(inner)
                )
            }
            if form.get("holes") is not None:
                items["holes"] = chunks.TileHoles(
                    wowlib.ArrayShortUnsignedIntx16(listed(form["holes"], 16))
                )
            if form.get("ocean") is not None:
                items["ocean"] = chunks.TileOcean(
                    wowlib.ArrayUnsignedCharx32(listed(form["ocean"], 32))
                )
        if lacking := items.keys() - self.layers.keys():
            raise Misfit(f"this expansion has no {min(lacking)}")
        for key in self.layers.keys() - {"occlusion"}:
            self.layers[key].put(slot, items.get(key))
        self._mark(slot, PRESENT)

    def remove(self, slot: int) -> None:
        if slot not in self.slots:
            raise Misfit("there is no such tile")
        for layer in self.layers.values():
            layer.put(slot, None)
        self._mark(slot, 0)

    def move(self, source: int, target: int) -> None:
        if source not in self.slots or target in self.slots:
            raise Misfit("there is no such tile, or no room for it")
        for layer in self.layers.values():
            layer.move(source, target)
        self._mark(source, 0)
        self._mark(target, PRESENT)

    def _mark(self, slot: int, offset: int) -> None:
        self.table.resize(SIDE * SIDE)
        self.table[slot] = offset
        self.slots = self.layers["heights"].slots.copy()
