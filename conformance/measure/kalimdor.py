"""Times reading and writing a map from Python, with worldcodec and with wowlib, in turns.

Usage: PYTHON kalimdor.py MAP.wdl [worldcodec | wowlib], where PYTHON can import both.
In turns they share a heap, and each changes the other's page faults. Name one to time it alone.
"""

import statistics
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

ROUNDS = 400


def jobs(
    make: Callable[[], Any], raise_a_corner: Callable[[Any], None], data: bytes
) -> dict[str, Callable[[], object]]:
    def read() -> Any:
        map = make()
        map.read(data)
        return map

    def edit() -> bytes:
        map = read()
        raise_a_corner(map)
        return bytes(map.write())

    held = read()
    if bytes(held.write()) != data or edit() == data:
        sys.exit("the map does not come back, or the edit does not reach it")
    return {"read": read, "write": held.write, "read, change a height, write": edit}


def ours(data: bytes) -> dict[str, Callable[[], object]]:
    def raise_a_corner(map: Any) -> None:
        map.tiles[32, 48].outer[3, 4] += 1

    wdl = import_module("worldcodec.wdl")
    return jobs(lambda: wdl.WDL.for_version(wdl.Expansion.Wotlk), raise_a_corner, data)


def theirs(data: bytes) -> dict[str, Callable[[], object]]:
    def raise_a_corner(map: Any) -> None:
        heights = map.heightmaps[0]
        outer = list(heights.outer)
        outer[3 * 17 + 4] += 1
        heights.outer = outer

    wowlib, wdl = import_module("wowlib"), import_module("wowlib.formats.wdl")
    return jobs(
        lambda: wdl.WDL.for_version(wowlib.Expansion.Wotlk), raise_a_corner, data
    )


def microseconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return (time.perf_counter() - start) * 1e6


def main() -> None:
    data = Path(sys.argv[1]).read_bytes()
    makers = {"worldcodec": ours, "wowlib": theirs}
    packages = sys.argv[2:] or list(makers)
    sides = [makers[it](data) for it in packages]
    print(f"{'median, in microseconds':30}" + "".join(f"{it:>12}" for it in packages))
    for name in sides[0]:
        rounds = [[microseconds(side[name]) for side in sides] for _ in range(ROUNDS)]
        print(
            f"{name:30}"
            + "".join(f"{statistics.median(it):12.0f}" for it in zip(*rounds))
        )


if __name__ == "__main__":
    main()
