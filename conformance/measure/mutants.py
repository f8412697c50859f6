#!/usr/bin/env python3
"""Tests a fixed sample of the mutants that cargo-mutants lists for the codec.

cargo-mutants builds once for each mutant, which is most of its time. Here the sample is built
once, in a copy of the tree: each function gets its mutated bodies in front of its own, and an
environment variable switches one on. Only the tests that come past a mutant are run against it.
Mutants that allow no such switch are built one by one.
"""

import argparse
import json
import math
import re
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from reach import Build, Outcome, Test, cargo
from switched import ROOT, Copy, is_on, with_switch

COPY = Copy("mutants")
OUTCOMES = COPY.work / "outcomes.json"
# Braces before a colon are a parameter's pattern.
SIGNATURE = re.compile(
    r"^ *(pub(\([^)]*\))? )?(?P<const>const )?fn (\{[^{}]*\}:|[^{])*\{", re.MULTILINE
)


@dataclass
class Mutant:
    number: int
    name: str
    file: str
    mutated_file: str
    # Where the function's body starts and what to put there, if a switch is possible.
    switch: tuple[int, str] | None


def parse_mutant(number: int, listed: dict[str, Any]) -> Mutant:
    text = (ROOT / listed["file"]).read_text()
    lines = text.splitlines(keepends=True)

    def bounds(span: dict[str, Any]) -> list[int]:
        ends = span["start"], span["end"]
        return [
            sum(map(len, lines[: end["line"] - 1])) + end["column"] - 1 for end in ends
        ]

    start, end = bounds(listed["span"])
    mutated = f"{text[:start]} {listed['replacement']} {text[end:]}"
    switch = None
    if listed["function"]:
        first, last = bounds(listed["function"]["span"])
        signature = SIGNATURE.search(text, text.rfind("\n", 0, first) + 1)
        assert signature, listed["name"]
        # A const fn cannot read the switch, and two bodies cannot share an `impl Trait`.
        is_opaque = "impl " in signature[0].partition(") ->")[2]
        if not signature["const"] and not is_opaque and signature.end() <= start < last:
            body = mutated[signature.end() - 1 : last + len(mutated) - len(text)]
            switch = (
                signature.end(),
                f" if {is_on(number)} {{ return {body}; }}",
            )
    return Mutant(number, listed["name"], listed["file"], mutated, switch)


def sample(first: int, step: int, globs: list[str]) -> list[Mutant]:
    command = [
        "cargo",
        "mutants",
        "--package",
        "worldcodec",
        "--list",
        "--json",
        "--no-shuffle",
    ]
    command += ["--shard", f"{first}/{step}", "--sharding", "round-robin"]
    command += [f"--file={glob}" for glob in globs]
    listed = json.loads(subprocess.check_output(command, cwd=ROOT))
    return [parse_mutant(number, mutant) for number, mutant in enumerate(listed, 1)]


def lay_out_switches(mutants: list[Mutant]) -> dict[int, range]:
    """Gives the bytes that each mutant takes up in its file."""
    changed, places = {}, {}
    for file in {mutant.file for mutant in mutants}:
        text, result, done = (ROOT / file).read_text(), "", 0
        here = [(m.switch, m.number) for m in mutants if m.file == file and m.switch]
        for (position, code), number in sorted(here):
            result += text[done:position]
            start = len(result.encode())
            places[number] = range(start, start + len(code.encode()))
            result, done = result + code, position
        changed[file] = result + text[done:]
    COPY.lay_out(with_switch(changed))
    return places


def viable(mutants: list[Mutant]) -> list[Mutant]:
    """Drops the switched mutants that the compiler refuses, until the rest compile."""
    while True:
        places = lay_out_switches(mutants)
        is_built, messages = cargo(COPY, "build", "--package", "worldcodec-conformance")
        if is_built:
            return mutants
        errors = [
            m["message"]
            for m in messages
            if m.get("message", {}).get("level") == "error"
        ]
        spans = [
            span for error in errors for span in error["spans"] if span["is_primary"]
        ]
        refused = set()
        for span in spans:
            while span["expansion"]:
                span = span["expansion"]["span"]
            here = (m.number for m in mutants if m.file == span["file_name"])
            refused |= {
                number for number in here if span["byte_start"] in places[number]
            }
        if not refused:
            sys.exit("".join(error["rendered"] for error in errors))
        mutants = [mutant for mutant in mutants if mutant.number not in refused]


class Judge:
    def __init__(self, tests: list[Test], switched: list[Mutant]) -> None:
        self.tests, self.switched = tests, switched
        self.catchers: dict[str, set[Test]] = defaultdict(set)

    def likeliest_first(self, mutant: Mutant) -> list[Test]:
        """Those that caught a neighbour, and then the quick ones that reach little else."""
        near = {it.number for it in self.switched if it.file == mutant.file}
        tests = sorted(
            (
                it
                for it in self.tests
                if not mutant.switch or mutant.number in it.reaches
            ),
            key=lambda it: (
                it not in self.catchers[mutant.file],
                not it.reaches & near,
                it.seconds * len(it.reaches),
            ),
        )
        if not mutant.switch:
            # Each binary has to be built again.
            binaries = [test.binary for test in tests]
            tests.sort(key=lambda it: binaries.index(it.binary))
        return tests

    def judge(self, mutant: Mutant, build: Build, seconds: float) -> Outcome:
        tests, tried = self.likeliest_first(mutant), 0
        for test in tests:
            if test.seconds > seconds:
                continue
            outcome, spent = build.run(test, mutant.number)
            seconds, tried = seconds - spent, tried + 1
            if outcome != "missed":
                if outcome == "caught":
                    self.catchers[mutant.file].add(test)
                print(f"{outcome} {mutant.name} ({test.name})", flush=True)
                return outcome
        print(f"MISSED {mutant.name} (by {tried} of {len(tests)} tests)", flush=True)
        return "missed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--step", type=int, default=6, help="take one mutant in this many"
    )
    parser.add_argument(
        "--first", type=int, default=0, help="start at this one, for another sample"
    )
    parser.add_argument(
        "--file", action="append", default=[], metavar="GLOB", help="only these files"
    )
    parser.add_argument(
        "--give-up",
        type=float,
        default=math.inf,
        metavar="SECONDS",
        help="call a mutant missed after this long, to look for gaps and not to score",
    )
    parser.add_argument(
        "--survivors", action="store_true", help="skip what the last run settled"
    )
    args = parser.parse_args()

    mutants = sample(args.first, args.step, args.file)
    if args.give_up < math.inf:
        mutants = [mutant for mutant in mutants if mutant.switch]
    known = json.loads(OUTCOMES.read_text()) if args.survivors else {}
    outcomes = {m.name: known.get(m.name, "missed") for m in mutants}
    switched = [mutant for mutant in mutants if mutant.switch]
    built = viable(
        [mutant for mutant in switched if outcomes[mutant.name] != "unviable"]
    )
    outcomes |= {mutant.name: "unviable" for mutant in switched if mutant not in built}
    build = Build(COPY)
    judge = Judge([build.survey(test) for test in build.tests()], built)

    for mutant in built + [mutant for mutant in mutants if not mutant.switch]:
        if outcomes[mutant.name] == "missed":
            if not mutant.switch:
                COPY.lay_out({mutant.file: mutant.mutated_file})
                build = Build(COPY)
            outcomes[mutant.name] = judge.judge(mutant, build, args.give_up)
            OUTCOMES.write_text(json.dumps(outcomes, indent=1))
    counts = Counter(outcomes.values())
    print(
        ", ".join(
            f"{counts[key]} {key}"
            for key in ("unviable", "caught", "timeout", "missed")
        )
    )


if __name__ == "__main__":
    main()
