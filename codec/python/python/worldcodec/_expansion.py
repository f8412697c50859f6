"""The eleven expansions."""

from enum import Enum

from . import _native


class Expansion(Enum):
    """Wherever one is asked for, text such as `"3.3.5a"` or `"wrath"` will do too."""

    Vanilla = "vanilla"
    Tbc = "tbc"
    Wotlk = "wotlk"
    Cata = "cata"
    Mop = "mop"
    Wod = "wod"
    Legion = "legion"
    Bfa = "bfa"
    Shadowlands = "shadowlands"
    Dragonflight = "dragonflight"
    TheWarWithin = "tww"


def name_of(expansion: Expansion | str | None) -> str | None:
    return expansion.value if isinstance(expansion, Expansion) else expansion


def expansion_of(given: Expansion | str) -> Expansion:
    return (
        given
        if isinstance(given, Expansion)
        else Expansion(_native.expansion_named(str(given)))
    )
