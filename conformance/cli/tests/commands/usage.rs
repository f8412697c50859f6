use std::process::Stdio;

use crate::support::{Run, Sandbox, assert_has};

#[test]
fn every_file_command_has_examples_in_its_help() {
    let sandbox = Sandbox::new();
    for name in "check fix decode encode convert build move explain diff render ls cat extract put rm pack rules"
        .split(' ')
    {
        let help = sandbox.run(&format!("{name} --help")).expect(0).out();
        assert_has(help.split_once("Examples:").unwrap().1, &format!("worldcodec {name} "));
    }
}

#[test]
fn the_examples_suit_the_shells_of_windows_too() {
    let sandbox = Sandbox::new();
    let front = sandbox.run("--help").expect(0).out();
    let commands = front.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = commands.map_while(|line| line.split_whitespace().next());
    let helps: String =
        names.map(|name| sandbox.run(&format!("help {name}")).expect(0).out()).collect();
    let examples = front.lines().chain(helps.lines()).filter(|it| it.starts_with("  worldcodec "));
    let examples: Vec<_> = examples.collect();
    assert!(examples.len() > 50, "{examples:?}");
    for example in examples {
        let ours = example.split(" | jq").next().unwrap();
        // Windows PowerShell re-encodes what is piped or redirected, which only JSON survives.
        assert!(!ours.contains(" > ") || ours.contains("--json"), "{example}");
        for foreign in ["python3", "~", "'", " {", "-o - |"] {
            assert!(!ours.contains(foreign), "{example}");
        }
    }
}

#[test]
fn a_bad_call_exits_2_and_a_bad_file_1() {
    let sandbox = Sandbox::with_samples();
    for call in ["", "check", "check . --jsno", "check . --max-size 1X", "decode .", "decode gone"]
    {
        assert_ne!(sandbox.run(call).expect(2).err(), "");
    }
    sandbox.write("cut.wdl", &sandbox.read("island.wdl")[..20_000]);
    for call in ["decode", "explain", "render -o a.png", "diff island.wdl", "convert --to bfa -o a"]
    {
        sandbox.run(&format!("{call} cut.wdl")).fails(1, "error: cut.wdl: offset ");
    }
    sandbox.run("decode valley.s3d").fails(1, "name a member");
}

#[test]
fn rules_lists_every_rule_in_both_forms() {
    let sandbox = Sandbox::new();
    let ids: Vec<_> = worldcodec::rules().map(|rule| rule.id).collect();
    assert_eq!(sandbox.run("rules --json").expect(0).column("id"), ids);
    let text = sandbox.run("rules").expect(0).out();
    assert_eq!(text.lines().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>(), ids);
}

#[test]
fn rules_shows_only_those_that_are_named() {
    let sandbox = Sandbox::new();
    let ids = |names| sandbox.run(&format!("rules --json {names}")).expect(0).column("id");
    assert_eq!(ids("wdl.zero-tail"), ["wdl.zero-tail"]);
    assert_eq!(ids("CLIENT too-large"), ["file.too-large", "client.unloaded-archive"]);
    sandbox.run("rules wdl.zerotail").fails(2, "the nearest is wdl.zero-tail");
}

#[test]
fn validate_is_check() {
    let sandbox = Sandbox::with_samples();
    assert_eq!(sandbox.run("validate .").expect(0).out(), sandbox.run("check .").out());
}

#[test]
fn a_closed_pipe_is_quiet_and_never_turns_a_verdict_into_success() {
    let sandbox = Sandbox::with_samples();
    sandbox.edit("valley.wld", "b.wld", |wld| wld["fragments"][0]["color"] = 1.into());
    for (call, status) in [
        ("decode valley.wld", 0),
        ("explain valley.wld", 0),
        ("render valley.wld -o -", 0),
        ("rules", 0),
        ("diff valley.wld b.wld", 1),
        ("check .", 2),
    ] {
        // Another test's child may hold a new pipe open for a moment, until it starts its program.
        let (reader, mut writer) = std::io::pipe().unwrap();
        drop(reader);
        while std::io::Write::write(&mut writer, b" ").is_ok() {}
        let output = sandbox.command(call).stdout(Stdio::from(writer)).output().unwrap();
        assert_eq!(Run(output).expect(status).err(), "", "{call}");
    }
}
