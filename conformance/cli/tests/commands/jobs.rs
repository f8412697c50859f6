//! The recipes of `docs/jobs.md`, as they stand there. Python's are in its own tests.

use std::path::Path;
use std::process::Command;

use crate::build::land::{Land, wdt};
use crate::support::{Sandbox, assert_has};

#[test]
fn each_recipe_runs() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("my-mod/World/Maps/Isle/Isle.wdt", wdt(0, &[(30, 30)]));
    sandbox.write("my-mod/World/Maps/Isle/Isle_30_30.adt", Land::flat(5.0).bytes());
    sandbox.run("build my-mod/World/Maps/Isle -o my-mod/World/Maps/Isle/Isle.wdl").expect(0);
    sandbox.write("moss.bmp", crate::samples::valley::texture([0, 60, 0]));

    let page = include_str!("../../../../docs/jobs.md");
    let blocks = page.split("```sh\n").skip(1).map(|it| it.split("```").next().unwrap());
    let lines = Vec::from_iter(blocks.flat_map(str::lines));
    assert!(lines.len() > 15);
    let binary = Path::new(env!("CARGO_BIN_EXE_worldcodec"));
    let search =
        format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    for line in lines {
        let mut shell = Command::new("sh");
        let output = shell
            .args(["-c", line])
            .env("PATH", &search)
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        let status = i32::from(line.starts_with("worldcodec diff"));
        assert_eq!(
            output.status.code(),
            Some(status),
            "{line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
    assert_has(&sandbox.run("ls valley.s3d").out(), "moss.bmp");
    assert_eq!(sandbox.run("ls camp_obj.s3d --models").out(), "");
}
