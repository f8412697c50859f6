"""Reads, edits and writes World of Warcraft WDL files, after docs/formats/wdl.md."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import records

EXPANSIONS = ["vanilla", "tbc", "wotlk", "cata", "mop", "wod", "legion", "bfa"]
EXPANSIONS += ["shadowlands", "dragonflight", "tww"]


class WdlError(Exception):
    """The file cannot be read, or the edit cannot be made."""


class Kind(NamedTuple):
    """What a chunk id stands for."""

    code: str  # The `struct` code of the numbers in the payload
    record: int  # The size of a record, in bytes
    repeats: bool = True  # Whether it has any number of records, or exactly one
    first: str = "vanilla"
    last: str = "tww"


# In canonical order. Object records stay as 32-bit words, which keeps a NaN's bits.
KINDS = {
    "MVER": Kind("I", 4, repeats=False),
    "MWMO": Kind("B", 1),
    "MWID": Kind("I", 4),
    "MODF": Kind("I", 64),
    "MLDD": Kind("I", 36, first="legion"),
    "MLDX": Kind("I", 28, first="legion"),
    "MLDF": Kind("I", 8, first="bfa"),
    "MLDL": Kind("I", 4, first="shadowlands"),
    "MLDB": Kind("B", 1, first="shadowlands"),
    "MLMD": Kind("I", 40, first="legion"),
    "MLMX": Kind("I", 28, first="legion"),
    "MLMB": Kind("B", 1, first="bfa"),
    "MSSN": Kind("I", 32, first="shadowlands"),
    "MSSC": Kind("I", 28, first="shadowlands"),
    "MSSO": Kind("I", 48, first="shadowlands"),
    "MSSF": Kind("I", 8, first="shadowlands"),
    "MSLD": Kind("I", 32, first="tww"),
    "MSLI": Kind("i", 4, first="tww"),
    "MAOF": Kind("I", 4 * 4096, repeats=False),
    "MARE": Kind("h", 1090, repeats=False),
    "MAOE": Kind("B", 32, repeats=False, first="legion"),
    "MAHO": Kind("H", 32, repeats=False, first="tbc"),
    "MAOC": Kind("B", 2, last="wod"),
}
MASKS = {"MAOC": "occlusion", "MAOE": "ocean", "MAHO": "holes"}
LISTS = {"MLDL": "mldl", "MLDB": "mldb", "MLMB": "mlmb", "MSLI": "sky_schedule_indices"}
GROUPS = [{"MWMO", "MWID", "MODF"}, {"MLDD", "MLDX", "MLMD", "MLMX"}]
PADDING = "\0\0\0\0"


@dataclass(eq=False)
class Chunk:
    """A payload as numbers. Compared by identity, so that it can key a dict."""

    id: str
    values: list[int]
    code: str = "B"

    @classmethod
    def parse(cls, id: str, payload: bytes) -> "Chunk":
        kind, size = KINDS[id], len(payload)
        if size % kind.record or not (kind.repeats or size == kind.record):
            raise WdlError(f"{id} cannot have {size} bytes")
        count = size // struct.calcsize(f"<{kind.code}")
        return cls(id, list(struct.unpack(f"<{count}{kind.code}", payload)), kind.code)

    @classmethod
    def checked(cls, id: str, values: list[int]) -> "Chunk":
        try:
            return cls.parse(
                id, struct.pack(f"<{len(values)}{KINDS[id].code}", *values)
            )
        except struct.error as error:
            raise WdlError(f"a value does not fit in {id}: {error}") from None

    def to_bytes(self) -> bytes:
        payload = struct.pack(f"<{len(self.values)}{self.code}", *self.values)
        return (
            struct.pack("<4sI", self.id[::-1].encode("latin-1"), len(payload)) + payload
        )


def walk(data: bytes) -> Iterator[tuple[int, str, bytes]]:
    """Yields each chunk's offset, id and payload."""
    offset = 0
    while offset + 8 <= len(data):
        stored_id, size = struct.unpack_from("<4sI", data, offset)
        end = offset + 8 + size
        if end > len(data):
            raise WdlError(f"the chunk at {offset} runs past the end of the file")
        yield offset, stored_id[::-1].decode("latin-1"), data[offset + 8 : end]
        offset = end


def slot_at(x: int, y: int) -> int:
    if not (0 <= x < 64 and 0 <= y < 64):
        raise WdlError(f"({x}, {y}) is outside the map")
    return y * 64 + x


def rows(values: list[int], width: int) -> list[list[int]]:
    return [values[start : start + width] for start in range(0, len(values), width)]


def chunk_of(key: str) -> str:
    if key != "wmo_paths" and key not in records.LISTS:
        raise WdlError(f"there is no list {key}")
    return "MWID" if key == "wmo_paths" else records.LISTS[key][0]


def width(id: str) -> int:
    """How many of a chunk's numbers make a record."""
    return KINDS[id].record // struct.calcsize(f"<{KINDS[id].code}")


def lengths(tile: dict[str, Chunk]) -> dict[str, int]:
    return {id: len(chunk.values) for id, chunk in tile.items()}


class Map:
    """A file's chunks, with its tiles by slot. Writing stamps their offsets anew."""

    def __init__(self, data: bytes, expansion: str) -> None:
        index = EXPANSIONS.index
        self.known_ids = {
            id
            for id, kind in KINDS.items()
            if index(kind.first) <= index(expansion) <= index(kind.last)
        }
        # Clients before Wotlk take whatever follows MVER for MAOF.
        self.late_ids = GROUPS[0] if index(expansion) < index("wotlk") else set()
        chunks = list(walk(data))
        table = next((payload for _, id, payload in chunks if id == "MAOF"), None)
        if table is None:
            raise WdlError("there is no MAOF")
        offsets = Chunk.parse("MAOF", table).values
        targets = set(offsets) - {0}

        self.order: list[Chunk] = []  # Every chunk, as it will be written
        self.once: dict[str, Chunk] = {}
        self.unknown: list[Chunk] = []
        tile_at: dict[int, dict[str, Chunk]] = {}
        tile: dict[str, Chunk] | None = None  # The one that the next mask belongs to
        for offset, id, payload in chunks:
            if id == "MARE":
                tile = tile_at.setdefault(offset, {}) if offset in targets else None
            home = tile if id == "MARE" or id in MASKS else self.once
            if id in self.known_ids and home is not None and id not in home:
                chunk = home[id] = Chunk.parse(id, payload)
            else:
                chunk = Chunk(id, list(payload))
                if id != PADDING or payload:
                    self.unknown.append(chunk)
            self.order.append(chunk)

        self.trailing = data[sum(8 + len(payload) for _, _, payload in chunks) :]
        self.tiles = {s: tile_at[at] for s, at in enumerate(offsets) if at in tile_at}
        self.dangling = {s: at for s, at in enumerate(offsets) if at not in tile_at}

    def to_bytes(self) -> bytes:
        out = bytearray()
        starts = {}
        for chunk in self.order:
            starts[chunk] = len(out)
            out += chunk.to_bytes()
        offsets = [
            starts[self.tiles[slot]["MARE"]]
            if slot in self.tiles
            else self.dangling.get(slot, 0)
            for slot in range(4096)
        ]
        struct.pack_into("<4096I", out, starts[self.once["MAOF"]] + 8, *offsets)
        return bytes(out) + self.trailing

    def to_json(self) -> dict[str, Any]:
        """The JSON form, without the lists of records."""
        values = {id: chunk.values for id, chunk in self.once.items()}
        paths = bytes(values.get("MWMO", []))

        def path_at(offset: int) -> str | int:
            end = paths.find(0, offset, offset + 1025)
            return offset if end < 0 else paths[offset:end].decode("latin-1")

        return {
            "version": values.get("MVER", [18])[0],
            "wmo_paths": [path_at(offset) for offset in values.get("MWID", [])],
            **{key: values.get(id, []) for id, key in LISTS.items()},
            "tiles": [self.tile_to_json(slot) for slot in sorted(self.tiles)],
            "unknown_chunks": [{"id": c.id, "data": c.values} for c in self.unknown],
        }

    def tile_to_json(self, slot: int) -> dict[str, Any]:
        tile = self.tiles[slot]
        heights = tile["MARE"].values
        return {
            "x": slot % 64,
            "y": slot // 64,
            "outer": rows(heights[: 17 * 17], 17),
            "inner": rows(heights[17 * 17 :], 16),
            **{key: tile[id].values for id, key in MASKS.items() if id in tile},
        }

    def set_height(self, tile: int, grid: str, row: int, col: int, height: int) -> None:
        """Changes a point of the "outer" or "inner" grid. Tiles count in slot order."""
        try:
            form = self.tile_to_json(sorted(self.tiles)[tile])
            form[grid][row][col] = height
        except IndexError:
            raise WdlError(f"there is no tiles[{tile}].{grid}[{row}][{col}]") from None
        self.insert_tile(form)

    def insert_tile(self, form: dict[str, Any]) -> None:
        """Takes a tile in the JSON form, and replaces any that is in its slot."""
        slot = slot_at(form["x"], form["y"])
        grids = form["outer"] + form["inner"]
        if [len(row) for row in grids] != [17] * 17 + [16] * 16:
            raise WdlError("outer must be 17 by 17, and inner 16 by 16")
        new = {"MARE": Chunk.checked("MARE", [h for row in grids for h in row])}
        for id, key in MASKS.items():
            if form.get(key) is not None:
                if id not in self.known_ids:
                    raise WdlError(f"this expansion has no {id}")
                new[id] = Chunk.checked(id, form[key])

        old = self.tiles.get(slot, {})
        is_shared = sum(tile is old for tile in self.tiles.values()) > 1
        if lengths(old) == lengths(new) and not is_shared:
            for id, chunk in new.items():
                old[id].values = chunk.values
        else:
            self.tiles[slot] = new
            self._rebuild()

    def remove_tile(self, x: int, y: int) -> None:
        if self.tiles.pop(slot_at(x, y), None) is None:
            raise WdlError(f"there is no tile at ({x}, {y})")
        self._rebuild()

    def move_tile(self, x: int, y: int, to_x: int, to_y: int) -> None:
        source, target = slot_at(x, y), slot_at(to_x, to_y)
        if source not in self.tiles:
            raise WdlError(f"there is no tile at ({x}, {y})")
        if target in self.tiles:
            raise WdlError(f"there is already a tile at ({to_x}, {to_y})")
        self.tiles[target] = self.tiles.pop(source)
        self._rebuild()

    def insert(self, key: str, index: int, item: Any) -> None:
        """Puts an item, in the JSON form, into one of that form's lists."""
        if index > self._count(key):
            raise WdlError(f"there is no place for {key}[{index}]")
        if key == "tiles":
            if slot_at(item["x"], item["y"]) in self.tiles:
                raise WdlError("there is already a tile there")
            self.insert_tile(item)
        elif key == "unknown_chunks":
            self.unknown.insert(index, Chunk(item["id"], item["data"]))
            self._rebuild()
        elif key == "wmo_paths":
            offset = self._add_path(item) if isinstance(item, str) else item
            self._insert_record("MWID", ":I", index, offset)
        else:
            self._insert_record(*records.LISTS[key], index, item)

    def remove(self, key: str, index: int) -> None:
        """Takes an item out of one of the JSON form's lists."""
        if index >= self._count(key):
            raise WdlError(f"there is no {key}[{index}]")
        if key == "tiles":
            del self.tiles[sorted(self.tiles)[index]]
            self._rebuild()
        elif key == "unknown_chunks":
            del self.unknown[index]
            self._rebuild()
        else:
            id = chunk_of(key)
            del self.once[id].values[index * width(id) : (index + 1) * width(id)]

    def _count(self, key: str) -> int:
        if key in ("tiles", "unknown_chunks"):
            return len(self.tiles if key == "tiles" else self.unknown)
        id = chunk_of(key)
        return len(self.once[id].values) // width(id) if id in self.once else 0

    def _insert_record(self, id: str, fields: str, index: int, item: Any) -> None:
        try:
            record = Chunk.parse(id, records.pack(fields, item))
        except ValueError as error:
            raise WdlError(str(error)) from None
        start = index * width(id)
        self._needed(id).values[start:start] = record.values

    def _add_path(self, path: str) -> int:
        """Gives its offset in MWMO, where it goes after the last NUL if it is new."""
        if "\0" in path or len(path) > 1024 or max(path, default="") > "\xff":
            raise WdlError("a path has at most 1024 bytes, and no NUL")
        block, string = self._needed("MWMO").values, path.encode("latin-1") + b"\0"
        offset = (b"\0" + bytes(block)).find(b"\0" + string)
        if offset < 0:
            offset = bytes(block).rfind(0) + 1
            block[offset:offset] = string
        return offset

    def _needed(self, id: str) -> Chunk:
        """A once-only chunk. A new one goes in with its group, in canonical order."""
        if id not in self.known_ids:
            raise WdlError(f"this expansion has no {id}")
        if id not in self.once:
            ids = sorted(KINDS, key=lambda it: it in self.late_ids)
            group = next((group for group in GROUPS if id in group), {id})
            for new in group - self.once.keys():
                later = [self.once.get(it) for it in ids[ids.index(new) :]]
                places = (at for at, it in enumerate(self.order) if it in later)
                place = next(places, len(self.order))
                self.once[new] = Chunk.parse(new, b"")
                self.order.insert(place, self.once[new])
        return self.once[id]

    def _rebuild(self) -> None:
        """Puts the chunks in canonical order."""
        self.once.setdefault("MVER", Chunk("MVER", [18], "I"))
        for group in GROUPS:
            if group & self.once.keys():
                self.once = {id: Chunk.parse(id, b"") for id in group} | self.once
        # Copies, so that slots which shared a tile each get their own.
        self.tiles = {
            slot: {id: replace(tile[id]) for id in KINDS if id in tile}
            for slot, tile in sorted(self.tiles.items())
        }
        early = self._count_adoptable()
        once = [self.once[id] for id in KINDS if id in self.once]
        self.order = [
            *(chunk for chunk in once if chunk.id not in self.late_ids),
            *self.unknown[:early],
            *(chunk for tile in self.tiles.values() for chunk in tile.values()),
            *(chunk for chunk in once if chunk.id in self.late_ids),
            *self.unknown[early:],
            *(c for c in self.order if c.id == PADDING and not c.values),
        ]
        self.dangling = {}

    def _count_adoptable(self) -> int:
        """How many unknown chunks must precede the tiles, lest the last adopt a mask."""
        last_tile = self.tiles[max(self.tiles)] if self.tiles else {}
        count = 0
        for position, chunk in enumerate(self.unknown, 1):
            if chunk.id == "MARE":
                break
            if chunk.id in (MASKS.keys() & self.known_ids) - last_tile.keys():
                count = position
        return count
