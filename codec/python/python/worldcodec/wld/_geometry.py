"""Between a mesh's packed numbers and floats."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._errors import Error
from ._fragments import FRAGMENT

if TYPE_CHECKING:
    from ._classes import Mesh


@dataclass(frozen=True, eq=False)
class Geometry:
    """A mesh's packed numbers as floats, a row for each vertex. Z is up. They are read-only copies."""

    positions: NDArray[np.float32]
    normals: NDArray[np.float32]
    uvs: NDArray[np.float32]


def geometry(mesh: Mesh) -> Geometry:
    floats = zip(_native.File.geometry(FRAGMENT.unwrap(mesh)), (3, 3, 2))
    return Geometry(
        *(np.frombuffer(bytes(it), "<f4").reshape(-1, width) for it, width in floats)
    )


def set_positions(mesh: Mesh, positions: ArrayLike) -> None:
    """Packs vertices, as `geometry` gives them, and renews the scale, the radius and the box.

    The mesh gets a new array and a new box, since another may share the old ones. If a vertex
    cannot be held, it is refused and nothing changes.
    """
    try:
        given = np.asarray(positions)
    except ValueError as error:
        raise Error("expected rows of 3 numbers") from error
    if (
        given.shape[1:] != (3,)
        or given.dtype.kind not in "iuf"
        or np.ma.is_masked(positions)
    ):
        raise Error(
            f"expected rows of 3 unmasked numbers, found {given.shape} of {given.dtype}"
        )
    # What overflows is infinite, and is refused as such.
    with np.errstate(over="ignore"):
        floats = given.astype("<f4").tobytes()
    new = FRAGMENT.wrap(_native.File.with_positions(FRAGMENT.unwrap(mesh), floats))
    for name in ("flags", "radius", "bounding_box", "scale", "positions"):
        setattr(mesh, name, getattr(new, name))
