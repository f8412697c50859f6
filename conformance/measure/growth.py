#!/usr/bin/env python3
"""How the time of edits from Python grows. It fails if that is far from linear.

It needs the package installed.
"""

import sys
from collections.abc import Callable
from time import perf_counter

from worldcodec import scn, wld

EDITS = 100
RUNS = 5
# Between linear growth, which the caches bend upwards, and quadratic growth.
MOST_GROWTH = 40

Work = Callable[[], object]


def add_models(scene: scn.SCN, count: int) -> None:
    for _ in range(count):
        id = scene.next_id(scn.LabelKind.MODEL)
        scene.add_model(
            scn.Model(id=id, model="well"), "a well", scn.BehaviourKind.SWING
        )


def scene_of(count: int) -> scn.SCN:
    ids = range(1, count + 1)
    scene = scn.SCN()
    scene.sections = [
        scn.Models(records=[scn.Model(id=id) for id in ids]),
        scn.Labels(records=[scn.Label(id=id, kind=scn.LabelKind.MODEL) for id in ids]),
    ]
    return scn.SCN().read(scene.write())


def add_many(count: int) -> Work:
    return lambda: add_models(scn.SCN(), count)


def add_to_large(count: int) -> Work:
    scene = scene_of(count)
    return lambda: add_models(scene, EDITS)


def remove_all(count: int) -> Work:
    scene = scene_of(count)

    def work() -> None:
        for id in range(1, count + 1):
            scene.remove_model(id)

    return work


def remove_fragments(count: int) -> Work:
    """One at a time, from all over the file, in no order."""
    made = wld.WLD()
    for index in range(count // 2):
        colour = made.append(wld.LightDef(name=f"L{index}_LDEF"))
        made.append(wld.Light(definition=colour))
    world = wld.WLD().read(made.write())
    ids = [turn * 37 % EDITS * (count // EDITS) + 2 for turn in range(EDITS)]
    return lambda: [world.remove(id) for id in ids]


SHAPES: list[tuple[str, int, Callable[[int], Work]]] = [
    ("Add so many models", EDITS, add_many),
    ("Add 100 models to a scene of so many", 500, add_to_large),
    ("Remove so many models", EDITS, remove_all),
    ("Remove 100 fragments of so many", 4000, remove_fragments),
]


def milliseconds(work: Work) -> float:
    start = perf_counter()
    work()
    return (perf_counter() - start) * 1000


def main() -> None:
    print("| From Python | So many | Time | Ten times as many | Growth |")
    print("|---|---|---|---|---|")
    for name, count, prepare in SHAPES:
        usual, large = (
            min(milliseconds(prepare(it)) for _ in range(RUNS))
            for it in (count, 10 * count)
        )
        print(
            f"| {name} | {count} | {usual:.1f} ms | {large:.1f} ms | {large / usual:.0f}× |"
        )
        if large / usual > MOST_GROWTH:
            sys.exit(f"{name}: the growth is far from linear")


if __name__ == "__main__":
    main()
