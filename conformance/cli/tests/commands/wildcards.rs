//! Wildcards that no shell has expanded.

use std::path::MAIN_SEPARATOR;

use crate::support::{Sandbox, sample};

fn maps() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["b.WDL", "a.wdl", ".hidden.wdl", "[old]/c.wdl", "new/cc.wdl", "wow/d.wdl"] {
        sandbox.write(name, sample("island.wdl"));
    }
    sandbox
}

#[cfg(windows)]
#[test]
fn a_list_of_files_is_expanded() {
    let sandbox = maps();
    let checked = |call| sandbox.run(&format!("check --json {call}")).expect(0).column("path");
    assert_eq!(checked("*.wdl"), ["a.wdl", "b.WDL"]);
    assert_eq!(checked(r"[old]\*.wdl n*/??.wdl"), [r"[old]\c.wdl", r"new\cc.wdl"]);
    assert_eq!(checked(r"--client wow .\a*.wdl"), ["a.wdl"]);
    for folder in [sandbox.path("new"), sandbox.path("new").canonicalize().unwrap()] {
        let mut check = sandbox.command("check --json");
        let run = crate::support::Run(check.arg(folder.join("*")).output().unwrap());
        assert_eq!(run.expect(0).column("status"), ["valid"]);
    }
    sandbox.write("a.wld", sample("valley.wld"));
    sandbox.run("census a.*").fails(0, " 1 wdl, 1 wld");
    sandbox.run("check *.scn").fails(2, "*.scn");
}

#[cfg(not(windows))]
#[test]
fn a_list_of_files_is_left_to_the_shell() {
    maps().run("check *.wdl").fails(2, "*.wdl");
}

#[test]
fn a_pattern_for_a_source_is_not_held_against_the_disk() {
    let sandbox = maps();
    sandbox.run("pack wow -o a.mpq").expect(0);
    assert_eq!(sandbox.run("ls --json a.mpq *.wdl").expect(0).column("name"), ["d.wdl"]);
    let checked = sandbox.run("check --json --client wow *.wdl").expect(0);
    assert_eq!(checked.column("path"), [format!("wow{MAIN_SEPARATOR}d.wdl")]);
}
