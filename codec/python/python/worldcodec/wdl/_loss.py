"""What a map no longer has."""

from dataclasses import dataclass

from .._expansion import Expansion


@dataclass(frozen=True)
class Loss:
    """What one step of a conversion could not carry over, or a damaged tile that was given up."""

    source: Expansion
    target: Expansion
    path: str
    message: str

    def __str__(self) -> str:
        return (
            f"{self.source.value} to {self.target.value}, {self.path}: {self.message}"
        )
