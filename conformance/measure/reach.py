"""Runs the tests of a switched copy one at a time, and learns which changes each comes past."""

import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from switched import MEMORY_CAP, Copy

# `laws` runs the codec on generated files, and `commands` runs it through the command line.
BINARIES = ["lib", "common", "scn", "wld", "wdl", "storage", "laws", "commands"]
PACKAGES = ["worldcodec", "worldcodec-conformance", "worldcodec-cli"]
# For a test that waits for ever, and so never reaches its limit of processor time.
WALL_PER_PROCESSOR_SECOND = 4

Outcome = Literal["caught", "timeout", "missed", "unviable"]


@dataclass(frozen=True)
class Test:
    binary: str
    name: str
    # With no change on.
    seconds: float = 60.0
    reaches: frozenset[int] = frozenset()


def cargo(copy: Copy, *args: str) -> tuple[bool, list[dict[str, Any]]]:
    command = ["cargo", *args, "--message-format", "json", "--quiet"]
    # Without it, no mutant of the renderer would be compiled.
    command += ["--features", "worldcodec/render"]
    done = subprocess.run(
        command, cwd=copy.tree, env=copy.env(), stdout=subprocess.PIPE, check=False
    )
    return done.returncode == 0, [json.loads(line) for line in done.stdout.splitlines()]


class Build:
    """The test binaries of the copy as it is laid out now. Each is built when first needed."""

    def __init__(self, copy: Copy) -> None:
        self.copy = copy
        self.built: dict[str, tuple[str, Path] | None] = {}

    def binary(self, name: str) -> tuple[str, Path] | None:
        """Its path and its package's folder, unless it does not compile."""
        if name not in self.built:
            packages = [f"--package={package}" for package in PACKAGES]
            which = (
                [packages[0], "--lib"] if name == "lib" else [*packages, "--test", name]
            )
            is_built, messages = cargo(self.copy, "test", *which, "--no-run")
            found = (
                (it["executable"], Path(it["manifest_path"]).parent)
                for it in messages
                if it.get("executable") and it["profile"]["test"]
            )
            self.built[name] = next(found) if is_built else None
        return self.built[name]

    def tests(self) -> list[Test]:
        tests = []
        for name in BINARIES:
            if not (binary := self.binary(name)):
                sys.exit(f"the {name} tests do not compile in {self.copy.tree}")
            listed = subprocess.check_output(
                [binary[0], "--list", "--format", "terse"], text=True
            )
            tests += [
                Test(name, it.removesuffix(": test")) for it in listed.splitlines()
            ]
        return tests

    def survey(self, test: Test) -> Test:
        with tempfile.NamedTemporaryFile("r") as log:
            outcome, seconds = self.run(test, 0, {"MUTANT_LOG": log.name})
            if outcome != "missed":
                sys.exit(f"{test.name} fails in {self.copy.tree} with no change on")
            return Test(test.binary, test.name, seconds, frozenset(map(int, log)))

    def run(
        self, test: Test, number: int, env: dict[str, str] | None = None
    ) -> tuple[Outcome, float]:
        """The outcome with that change on, and the processor seconds that it took."""
        if not (binary := self.binary(test.binary)):
            return "unviable", 0
        quick = {
            "PROPTEST_DISABLE_FAILURE_PERSISTENCE": "1",
            "PROPTEST_MAX_SHRINK_ITERS": "0",
            "WORLDCODEC_FAILURES": str(self.copy.work / "failures"),
        }
        with subprocess.Popen(
            [binary[0], "--exact", test.name],
            cwd=binary[1],
            env=self.copy.env(number) | quick | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        ) as process:
            limit = int(5 * test.seconds) + 10
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (limit, limit + 5))
            resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
            resource.prlimit(process.pid, resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
            timer = threading.Timer(
                WALL_PER_PROCESSOR_SECOND * limit,
                os.killpg,
                (process.pid, signal.SIGXCPU),
            )
            timer.start()
            _, status, usage = os.wait4(process.pid, 0)
            timer.cancel()
            process.returncode = os.waitstatus_to_exitcode(status)
        outcomes: dict[int, Outcome] = {0: "missed", -signal.SIGXCPU: "timeout"}
        seconds = usage.ru_utime + usage.ru_stime
        return outcomes.get(process.returncode, "caught"), seconds
