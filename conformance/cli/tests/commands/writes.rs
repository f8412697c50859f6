//! No command destroys a file by a slip.

use std::fs;

use worldcodec::wdl::{Expansion, Wdl};

use crate::support::{Run, Sandbox, assert_has, sample};

const MPQ: &[u8] = include_bytes!("../../../../fuzz/seeds/mpq/v1-zlib.mpq");

/// Every command and flag that writes to a name of the caller's choice, which stands for `OUT`,
/// with the files that it reads. `ADAPTER` is the arguments that run our own adapter on one case.
const WRITERS: &[(&str, &[&str])] = &[
    ("decode island.wdl -o OUT", &["island.wdl"]),
    ("encode a.json -o OUT", &["a.json"]),
    ("convert island.wdl --to bfa --listfile listfile.csv -o OUT", &["listfile.csv"]),
    ("fix island.wdl -o OUT", &[]),
    ("build . -o OUT", &["a_1_1.adt"]),
    ("move island.wdl --east 1 -o OUT", &[]),
    ("render island.wdl -o OUT", &["island.wdl"]),
    ("cat patch.mpq/World/Isle.txt -o OUT", &[]),
    ("put OUT a.json --listfile listfile.csv --overlay .", &["listfile.csv"]),
    ("compare report.json -o OUT", &["report.json"]),
    ("conform --html OUT ADAPTER", &[]),
    ("conform --junit OUT ADAPTER", &[]),
    ("conform --write-known-failures OUT ADAPTER", &[]),
];

/// The commands that change no game's file. Any other has to be among the law's.
const OTHERS: &str = "check explain diff ls rules census adapter help export generate hunt";

/// Those of the writers whose output is made of their input alone, whatever was there before.
const PRINTERS: [&str; 6] = ["decode", "encode", "render", "cat", "compare", "conform"];

fn run(sandbox: &Sandbox, call: &str) -> Run {
    let (call, has_adapter) = call.strip_suffix("ADAPTER").map_or((call, false), |it| (it, true));
    let mut command = sandbox.command(call);
    if has_adapter {
        command.args(["--replay", "cases", "--", env!("CARGO_BIN_EXE_worldcodec"), "adapter"]);
    }
    Run(command.output().unwrap())
}

fn furnished() -> Sandbox {
    let sandbox = Sandbox::with_samples();
    sandbox.write("patch.mpq", MPQ);
    sandbox.write("a_1_1.adt", crate::build::land::Land::flat(0.0).bytes());
    sandbox.write("backup", sample("valley.s3d"));
    sandbox.run("decode island.wdl -o a.json").expect(0);
    let case = worldcodec_conformance::oracle::case_from_file("a", sample("sc_0001.scn"), None);
    worldcodec_conformance::oracle::export(&sandbox.path("cases"), &[case.unwrap()]).unwrap();
    sandbox.write("report.json", run(&sandbox, "conform --json ADAPTER").expect(0).0.stdout);
    sandbox
}

#[test]
fn every_command_is_under_the_law_or_changes_nothing() {
    let help = Sandbox::new().run("--help").expect(0).out();
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<_> = commands.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"put"), "{help}");
    for name in PRINTERS {
        assert!(WRITERS.iter().any(|(call, _)| call.starts_with(name)), "{name} is not tried here");
    }
    let lawful = crate::law::COMMANDS.map(|(name, _)| name);
    let known: Vec<_> = lawful.into_iter().chain(PRINTERS).chain(OTHERS.split(' ')).collect();
    for name in names {
        assert!(
            known.contains(&name),
            "add {name} to the law, or say here that it changes nothing"
        );
    }
}

#[test]
fn no_command_replaces_an_archive_or_an_input_or_poses_as_an_archive() {
    let sandbox = furnished();
    let before = sandbox.files();
    for &(call, inputs) in WRITERS {
        let write_to = |name: &str| run(&sandbox, &call.replace("OUT", name));
        write_to("valley.s3d").fails(2, "valley.s3d/name.wld");
        write_to("backup").fails(2, "this is an archive");
        write_to("patch.mpq").fails(2, "this is an archive");
        write_to("patch-4.MPQ").fails(2, "/World/Maps/Name/Name.wdl");
        write_to("new.eqg").fails(2, "new.eqg/name.wld");
        for input in inputs {
            write_to(input).fails(2, "this is an input");
        }
        if !call.starts_with("put") {
            write_to("valley.wld").fails(2, "this is a WLD file");
        }
        assert!(sandbox.files() == before, "{call}");
        write_to("fine").expect(0);
        fs::remove_file(sandbox.path("fine")).unwrap();
    }
}

#[test]
fn every_output_can_be_thrown_away() {
    let sandbox = furnished();
    let before = sandbox.files();
    let sinks: &[_] = if cfg!(windows) { &["NUL", r"\\.\nul"] } else { &["/dev/null"] };
    for sink in sinks {
        for (call, _) in WRITERS.iter().filter(|(call, _)| !call.starts_with("put")) {
            run(&sandbox, &call.replace("OUT", sink)).expect(0);
        }
        sandbox.run(&format!("put empty {sink} --overlay cases")).expect(0);
        assert_eq!(sandbox.read("cases/empty"), b"");
        fs::remove_file(sandbox.path("cases/empty")).unwrap();
    }
    assert!(sandbox.files() == before);
}

#[cfg(windows)]
#[test]
fn a_file_that_is_named_as_devices_are_is_still_guarded() {
    let sandbox = Sandbox::with_samples();
    let archive = format!(r"\\.\{}", sandbox.path("valley.s3d").display());
    let output = sandbox.command("render island.wdl -o").arg(archive).output().unwrap();
    Run(output).fails(2, "this is an archive");
}

#[test]
fn the_commands_that_fill_a_folder_replace_no_archive() {
    let sandbox = Sandbox::new();
    sandbox.write("out/0.scn", sample("valley.s3d"));
    sandbox.run("generate --format scn --out out").fails(2, "this is an archive");
    sandbox.run("export out").expect(2);
    assert!(sandbox.read("out/0.scn") == sample("valley.s3d"));
}

#[test]
fn a_member_is_not_replaced_by_its_json_or_its_picture() {
    let sandbox = Sandbox::with_samples();
    for command in ["decode", "render"] {
        let call = format!("{command} valley.s3d/lights.wld -o ./valley.s3d/LIGHTS.wld");
        sandbox.run(&call).fails(2, "this is an input");
        let call = format!("{command} valley.wld -o valley.s3d/lights.wld");
        sandbox.run(&call).fails(2, "this is a WLD file");
    }
    assert!(sandbox.read("valley.s3d") == sample("valley.s3d"));
}

#[cfg(unix)]
#[test]
fn an_input_is_known_through_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("map", sample("island.wdl"));
    std::os::unix::fs::symlink("map", sandbox.path("link")).unwrap();
    sandbox.run("render map -o link").fails(2, "this is an input");
    assert!(sandbox.read("map") == sample("island.wdl"));
}

#[test]
fn an_input_is_known_through_standard_input() {
    let sandbox = Sandbox::new();
    sandbox.write("map", sample("island.wdl"));
    let stdin = fs::File::open(sandbox.path("map")).unwrap();
    let output = sandbox.command("decode - -o map").stdin(stdin).output().unwrap();
    Run(output).fails(2, "this is an input");
    assert!(sandbox.read("map") == sample("island.wdl"));
}

#[test]
fn a_file_may_be_replaced_by_its_own_kind() {
    let sandbox = Sandbox::with_samples();
    sandbox.run("convert island.wdl --to wotlk --listfile listfile.csv -o island.wdl").expect(0);
    assert!(sandbox.read("island.wdl") != sample("island.wdl"));
    sandbox.run("put valley.s3d valley_obj.s3d --overlay .").expect(0);
    assert!(sandbox.read("valley.s3d") == sample("valley_obj.s3d"));
    sandbox.run("put listfile.csv listfile.csv --overlay .").expect(0);
}

#[test]
fn a_map_whose_table_comes_late_is_converted_in_place_too() {
    let (sandbox, mut map) = (Sandbox::new(), Wdl::new(Expansion::Legion).encode().unwrap());
    map.splice(12..12, [&b"ARTX\0\0\x02\0"[..], &[1; 2 << 16]].concat());
    sandbox.write("late.wdl", &map);
    sandbox.run("convert late.wdl --from legion --to bfa -o late.wdl").expect(0);
    sandbox.run("render late.wdl -o late.wdl").fails(2, "this is an input");
}

#[test]
fn six_encoders_into_one_archive_lose_no_member() {
    let sandbox = Sandbox::with_samples();
    sandbox.run("decode valley.wld -o a.json").expect(0);
    let before = sandbox.files().len();
    let member = |number| format!("valley.s3d{}m{number}.wld", std::path::MAIN_SEPARATOR);
    let encode = |member| sandbox.command(&format!("encode a.json -o {member}")).spawn().unwrap();
    for child in Vec::from_iter((0..6).map(member).map(encode)) {
        Run(child.wait_with_output().unwrap()).expect(0);
    }
    assert_eq!(sandbox.run("ls --json valley.s3d m?.wld").expect(0).column("name").len(), 6);
    assert_eq!(sandbox.files().len(), before);
}

#[test]
fn writing_a_member_says_whether_it_was_there() {
    let sandbox = Sandbox::with_samples();
    sandbox.run("decode valley.s3d/objects.wld -o o.json").expect(0);
    let note = |name| sandbox.run(&format!("encode o.json -o valley.s3d/{name}")).expect(0).err();
    assert_has(&note("object.wld"), "object.wld: added as a new member, beside objects.wld");
    assert_has(&note("objects.wld"), "valley.s3d/objects.wld: replaced");
}

#[cfg(unix)]
#[test]
fn put_refuses_a_fifo() {
    let sandbox = Sandbox::with_samples();
    let made = std::process::Command::new("mkfifo").arg(sandbox.path("pipe.wdl")).status();
    assert!(made.unwrap().success());
    sandbox.run("put pipe.wdl island.wdl --overlay .").fails(2, "not a regular file");
}
