"""A copy of the tree whose codec has numbered changes, of which a variable switches one on."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MEMORY_CAP = 4 << 30
# Where MUTANT_LOG names a file, each change that the program comes past is noted there.
SWITCH = """
fn mutant_is(number: usize) -> bool {
    use std::io::Write;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    static SEEN: [AtomicBool; 1 << 16] = [const { AtomicBool::new(false) }; 1 << 16];
    if !SEEN[number].load(Relaxed) {
        SEEN[number].store(true, Relaxed);
        if let Some(log) = std::env::var_os("MUTANT_LOG") {
            let mut log = std::fs::OpenOptions::new().append(true).open(log).unwrap();
            log.write_all(format!("{number}\\n").as_bytes()).unwrap();
        }
    }
    static ON: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    number == *ON.get_or_init(|| std::env::var("MUTANT").map_or(0, |text| text.parse().unwrap()))
}
"""


def is_on(number: int) -> str:
    """The Rust expression that tells whether a change is switched on. Numbers start at 1."""
    return f"crate::mutant_is({number})"


def with_switch(changed: dict[str, str]) -> dict[str, str]:
    """Adds the function that `is_on` calls."""
    lib = "codec/src/lib.rs"
    return changed | {lib: changed.get(lib, (ROOT / lib).read_text()) + SWITCH}


class Copy:
    """The copy and its builds, in a folder under `target`."""

    def __init__(self, name: str) -> None:
        self.work = ROOT / "target" / name
        self.tree = self.work / "tree"

    def env(self, number: int = 0) -> dict[str, str]:
        """The environment to build and run in, with that change on, or none."""
        return {k: v for k, v in os.environ.items() if k != "WORLDCODEC_CORPUS"} | {
            "CARGO_PROFILE_DEV_DEBUG": "false",
            "CARGO_PROFILE_DEV_OPT_LEVEL": "0",
            "CARGO_TARGET_DIR": str(self.work / "target"),
            "INSTA_UPDATE": "no",
            "MUTANT": str(number),
            "RUST_BACKTRACE": "0",
        }

    def lay_out(self, changed: dict[str, str]) -> None:
        """Copies the tree with `changed` files in it, and touches only what differs."""
        command = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
        listed = subprocess.check_output([*command, "-z"], cwd=ROOT, text=True)
        files = {file for file in listed.split("\0") if (ROOT / file).is_file()}
        self.remove_all_but(files)
        for file in files:
            source, copy = ROOT / file, self.tree / file
            data = changed[file].encode() if file in changed else source.read_bytes()
            if not copy.exists() or copy.read_bytes() != data:
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(data)
            shutil.copymode(source, copy)

    def remove_all_but(self, files: set[str]) -> None:
        """Spares builds. A module or a seed that is gone from the tree must not live on here."""
        for folder, folders, names in os.walk(self.tree):
            folders[:] = [name for name in folders if name != "target"]
            for path in (Path(folder, name) for name in names):
                if path.relative_to(self.tree).as_posix() not in files:
                    path.unlink()
