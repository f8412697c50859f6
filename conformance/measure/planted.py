#!/usr/bin/env python3
"""Scores the fuzz targets and the property tests by the faults of planted.toml that they find.

All the faults are built once, in a copy of the tree, and an environment variable switches one on.
Times are processor seconds. Each run leaves its log and what it found in target/planted/runs.
"""

import argparse
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from switched import MEMORY_CAP, ROOT, Copy, is_on, with_switch

COPY = Copy("planted")
FUZZ = COPY.tree / "fuzz"
SEEDS = COPY.work / "seeds"
RUNS = COPY.work / "runs"
AREAS = ["restamping", "validator", "conversion", "wld-edit", "codec", "diff-fix"]
FORMATS = ["wdl", "wld", "scn"]
# Any other property is of maps.
PROPERTIES = {
    "wld": ["properties::wld::", "boundaries::of_a_wld", "large::wlds"],
    "scn": ["properties::scn::", "boundaries::of_a_scene", "large::scenes"],
}
PLACEHOLDER = "FAULT"
# For one fault, shared evenly among its targets.
FUZZ_SECONDS = 30
# For each target, with no fault on.
BASELINE_SECONDS = 5
# Only a hang should reach it.
PROPERTY_SECONDS = 200
# As `cargo test` builds it.
OPTIMISED = {"CARGO_PROFILE_DEV_OPT_LEVEL": "1"}


@dataclass(frozen=True)
class Fault:
    number: int
    name: str
    area: str
    format: str
    file: str
    shows: str
    find: str
    replace: str
    reads_json: bool = False

    @property
    def targets(self) -> list[str]:
        own = [f"{self.format}_values", f"{self.format}_bytes"]
        return [*own, "json"] if self.reads_json else own

    @property
    def properties(self) -> list[str]:
        """The test runner's filters for those of its format."""
        others = [f"--skip={it}" for own in PROPERTIES.values() for it in own]
        return PROPERTIES.get(self.format, ["properties::", *others])


def load() -> list[Fault]:
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["fault"]
    return [Fault(number, **fields) for number, fields in enumerate(listed, 1)]


def problem_with(fault: Fault, faults: list[Fault]) -> str | None:
    if sum(other.name == fault.name for other in faults) > 1:
        return "another fault has this name"
    if fault.area not in AREAS or fault.format not in FORMATS:
        return f"the area must be one of {AREAS}, and the format one of {FORMATS}"
    if PLACEHOLDER not in fault.replace:
        return f"its replacement has no {PLACEHOLDER}"
    if not (ROOT / fault.file).is_file():
        return f"there is no {fault.file}"
    count = (ROOT / fault.file).read_text().count(fault.find)
    return None if count == 1 else f"its piece stands {count} times in {fault.file}"


def plant(faults: list[Fault]) -> dict[str, str]:
    """Gives each file that has faults, with them in it. Exits if one does not apply."""
    problems = [f"{f.name}: {why}" for f in faults if (why := problem_with(f, faults))]
    if problems:
        sys.exit("\n".join(problems))
    changed = {}
    for file in {fault.file for fault in faults}:
        text, result, done = (ROOT / file).read_text(), "", 0
        here = [fault for fault in faults if fault.file == file]
        for fault in sorted(here, key=lambda fault: text.index(fault.find)):
            start = text.index(fault.find)
            if start < done:
                sys.exit(f"{fault.name}: its piece overlaps another in {file}")
            result += text[done:start]
            result += fault.replace.replace(PLACEHOLDER, is_on(fault.number))
            done = start + len(fault.find)
        changed[file] = result + text[done:]
    return with_switch(changed)


class End(Enum):
    PASSED = auto()
    FAILED = auto()
    OUT_OF_TIME = auto()


@dataclass(frozen=True)
class Run:
    end: End
    seconds: float
    log: Path


def run(
    command: list[str],
    cwd: Path,
    env: dict[str, str],
    scratch: Path,
    seconds: int,
    is_test_binary: bool = False,
) -> Run:
    """Runs a program for so many processor seconds, and a test binary to its first failure."""
    failures, log = scratch / "failures", scratch / "log"
    failures.mkdir(parents=True)
    has_failed = False
    with (
        log.open("wb") as lines,
        subprocess.Popen(
            command,
            cwd=cwd,
            env=env | {"WORLDCODEC_FAILURES": str(failures)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process,
    ):
        assert process.stdout
        # The soft limit sends SIGXCPU, which nothing else does, and would dump core.
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (seconds, seconds + 5))
        resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
        # libFuzzer has limits of its own on memory.
        if is_test_binary:
            resource.prlimit(process.pid, resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        for line in process.stdout:
            lines.write(line)
            if is_test_binary and line.endswith(b"FAILED\n"):
                has_failed = True
                # Popen.kill may reap the process, and its times with it.
                os.kill(process.pid, signal.SIGKILL)
                break
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = code = os.waitstatus_to_exitcode(status)
    if code in (-signal.SIGKILL, -signal.SIGTERM) and not has_failed:
        sys.exit(f"{command[0]} was killed, which is neither hit nor miss: see {log}")
    end = {0: End.PASSED, -signal.SIGXCPU: End.OUT_OF_TIME}.get(code, End.FAILED)
    return Run(end, usage.ru_utime + usage.ru_stime, log)


def lines_of(*command: str | Path) -> list[str]:
    """Runs a step of the build in the copy, with no fault on."""
    return subprocess.check_output(
        command, cwd=COPY.tree, env=COPY.env() | OPTIMISED, text=True
    ).splitlines()


@dataclass(frozen=True)
class Verdict:
    is_hit: bool
    words: str


class Fuzzers:
    name = "fuzzers"

    def __init__(self, faults: list[Fault]) -> None:
        targets = sorted({target for fault in faults for target in fault.targets})
        binaries = FUZZ / lines_of(FUZZ / "build.sh", *targets)[-1]
        self.commands = {
            target: [str(binaries / target), *lines_of(FUZZ / "options.sh", target)]
            for target in targets
        }
        empty(SEEDS)
        lines_of(FUZZ / "seed.sh", SEEDS)
        for target in targets:
            (SEEDS / target).mkdir(exist_ok=True)

    def fuzz(self, target: str, number: int, scratch: Path, seconds: int) -> Run:
        corpus = scratch / "corpus"
        empty(scratch)
        corpus.mkdir()
        # libFuzzer adds only to the first folder, so the seeds stay as they are.
        command = [*self.commands[target], "-seed=1", f"-artifact_prefix={scratch}/"]
        command += [f"-exact_artifact_path={scratch / 'finding'}"]
        command += [str(corpus), str(SEEDS / target)]
        done = run(command, FUZZ, COPY.env(number), scratch, seconds)
        shutil.rmtree(corpus)
        return done

    def verify(self) -> None:
        for target in self.commands:
            done = self.fuzz(target, 0, RUNS / "no-fault" / target, BASELINE_SECONDS)
            if done.end != End.OUT_OF_TIME:
                sys.exit(f"{target} stops with no fault on: see {done.log}")

    def fails_anyway(self, target: str, finding: Path) -> bool:
        """The baseline is short, so a longer run may come upon a fault that nobody planted."""
        if not finding.exists():
            return False
        command, scratch = [*self.commands[target], str(finding)], finding.parent
        done = run(command, FUZZ, COPY.env(), scratch / "no-fault", FUZZ_SECONDS)
        return done.end != End.PASSED

    def judge(self, fault: Fault) -> Verdict:
        share, spent, words = FUZZ_SECONDS // len(fault.targets), 0.0, "MISS"
        for target in fault.targets:
            scratch = RUNS / fault.name / target
            done = self.fuzz(target, fault.number, scratch, share)
            spent += done.seconds
            if done.end == End.FAILED:
                if not self.fails_anyway(target, scratch / "finding"):
                    return Verdict(True, f"hit {spent:4.1f} s {target}")
                words += f" ({scratch / 'finding'} fails with no fault on)"
        return Verdict(False, words)


class Properties:
    name = "properties"

    def __init__(self) -> None:
        command = ["cargo", "test", "--package", "worldcodec-conformance"]
        command += ["--test", "laws", "--no-run"]
        command += ["--message-format", "json-render-diagnostics"]
        built = [json.loads(line) for line in lines_of(*command)]
        test = next(
            it for it in built if it.get("executable") and it["profile"]["test"]
        )
        self.command = [test["executable"], "--test-threads", "1"]
        self.folder = Path(test["manifest_path"]).parent

    def test(self, number: int, scratch: Path, filters: list[str]) -> Run:
        # A case that was saved for one fault must not be replayed for the next.
        env = COPY.env(number) | {
            "PROPTEST_DISABLE_FAILURE_PERSISTENCE": "1",
            "PROPTEST_MAX_SHRINK_ITERS": "0",
        }
        empty(scratch)
        return run(
            [*self.command, *filters],
            self.folder,
            env,
            scratch,
            PROPERTY_SECONDS,
            is_test_binary=True,
        )

    def verify(self) -> None:
        done = self.test(0, RUNS / "no-fault" / self.name, ["properties::"])
        if done.end != End.PASSED or not last_test(done):
            sys.exit(f"no property runs, or one fails with no fault on: see {done.log}")

    def judge(self, fault: Fault) -> Verdict:
        done = self.test(fault.number, RUNS / fault.name / self.name, fault.properties)
        if done.end == End.FAILED:
            return Verdict(True, f"hit {done.seconds:4.1f} s {last_test(done)}")
        return Verdict(False, "MISS" if done.end == End.PASSED else "MISS (hangs)")


def last_test(done: Run) -> str | None:
    """The name of the last property that was started."""
    lines = done.log.read_text(errors="replace").splitlines()
    started = (line for line in reversed(lines) if line.startswith("test properties::"))
    return next(
        (line.split()[1].removeprefix("properties::") for line in started), None
    )


def empty(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)


def score(faults: list[Fault], sides: list[Fuzzers | Properties], jobs: int) -> None:
    hits: Counter[tuple[str, str]] = Counter()
    width = max(len(fault.name) for fault in faults)
    with ThreadPoolExecutor(jobs) as pool:
        judged = pool.map(
            lambda f: {side.name: side.judge(f) for side in sides}, faults
        )
        for fault, verdicts in zip(faults, judged):
            cells = [
                f"{side}: {verdict.words:21}" for side, verdict in verdicts.items()
            ]
            line = f"{fault.name:{width}}  {fault.area:10}  {'  '.join(cells)}"
            print(line.rstrip(), flush=True)
            for side in (side for side, verdict in verdicts.items() if verdict.is_hit):
                hits.update([(fault.area, side), ("all", side)])

    planted = Counter(fault.area for fault in faults) + Counter(all=len(faults))
    print(f"\n{'area':10}{'planted':>12}" + "".join(f"{s.name:>12}" for s in sides))
    for area in (area for area in [*AREAS, "all"] if planted[area]):
        found = "".join(f"{hits[area, side.name]:12}" for side in sides)
        print(f"{area:10}{planted[area]:12}{found}")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="only verify that every fault applies"
    )
    parser.add_argument("--only", nargs="+", metavar="NAME", help="only these faults")
    side = parser.add_mutually_exclusive_group()
    side.add_argument("--fuzzers", action="store_true", help="only the fuzz targets")
    side.add_argument("--properties", action="store_true", help="only the properties")
    parser.add_argument("--jobs", type=int, default=1, help="faults to judge at once")
    args = parser.parse_args()
    if args.jobs < 1:
        parser.error("--jobs must be 1 or more")
    return args


def chosen(faults: list[Fault], args: argparse.Namespace) -> list[Fault]:
    if not args.only:
        return faults
    if unknown := set(args.only) - {fault.name for fault in faults}:
        sys.exit(f"no fault is named {', '.join(sorted(unknown))}")
    return [fault for fault in faults if fault.name in args.only]


def main() -> None:
    args, faults = arguments(), load()
    # All are planted whichever are chosen, so that one build serves every choice.
    changed = plant(faults)
    if args.check:
        print(f"all {len(faults)} faults apply")
        return
    faults = chosen(faults, args)
    COPY.lay_out(changed)
    sides: list[Fuzzers | Properties] = []
    if not args.properties:
        sides.append(Fuzzers(faults))
    if not args.fuzzers:
        sides.append(Properties())
    for side in sides:
        side.verify()
    score(faults, sides, args.jobs)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.cmd[0]} failed with status {error.returncode}")
