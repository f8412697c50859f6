"""What validating, mending, checking and comparing have to say."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

Severity = Literal["error", "warning", "note"]
T = TypeVar("T", "Finding", "Mend", "Report")


@dataclass(frozen=True)
class Finding:
    """A rule that a file breaks."""

    severity: Severity
    rule: str
    path: str
    message: str
    offset: int | None = None
    count: int = 1
    """At how many places. Past a limit, one finding stands for the rest."""
    fixable: bool = False
    fragment: str | None = None
    """In a WLD, the id, type and name of the fragment that `path` leads into."""

    def __str__(self) -> str:
        offset = "" if self.offset is None else f"offset {self.offset}"
        place = ", ".join(filter(None, [offset, self.path]))
        place += f" (in {self.fragment})" if self.fragment else ""
        return (
            f"{self.severity}[{self.rule}]{' ' if place else ''}{place}: {self.message}"
        )


@dataclass(frozen=True)
class Mend:
    """What `fix` did about the findings of one rule."""

    rule: str
    count: int
    action: str
    was: str


@dataclass(frozen=True)
class Rule:
    """What `worldcodec rules ID` prints."""

    id: str
    severity: Severity
    evidence: str
    summary: str
    why: str
    basis: str
    remedy: str
    otherwise: Severity | None = None
    """The severity that its findings have instead, in the cases that `why` names."""


@dataclass(frozen=True)
class Report:
    """The verdict on one file or archive."""

    status: Literal["valid", "invalid", "undecodable", "skipped"]
    findings: list[Finding]
    format: str | None
    round_trip: bool | None
    """Whether it is written back byte for byte."""
    path: str = ""


@dataclass(frozen=True)
class Checked:
    """All that `check` found. It is true if the command would exit with 0."""

    passed: bool
    reports: list[Report]

    def __bool__(self) -> bool:
        return self.passed

    @property
    def findings(self) -> list[Finding]:
        """Those of all the reports."""
        return [finding for report in self.reports for finding in report.findings]


@dataclass(frozen=True)
class Change:
    """One difference. `old` and `new` are text for people."""

    member: str | None
    """Where archives, folders or installs are compared, the file."""
    kind: Literal["changed", "added", "removed", "reordered", "unreadable"]
    path: str | None
    """None if it is about a member as a whole."""
    old: str | None
    new: str | None
    is_spelling: bool
    """Whether only the bytes differ, and not what they mean."""
    text: str = field(repr=False)

    def __str__(self) -> str:
        return f"{self.member}: {self.text}" if self.member else self.text


def from_members(cls: type[T], members: dict[str, Any]) -> T:
    """Leaves aside the members of a JSON object that the class lacks."""
    return cls(
        **{it.name: members[it.name] for it in fields(cls) if it.name in members}
    )


def report_of(members: dict[str, Any]) -> Report:
    findings = [from_members(Finding, it) for it in members["findings"]]
    return from_members(Report, members | {"findings": findings})
