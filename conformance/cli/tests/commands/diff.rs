use serde_json::{Value, json};
use worldcodec::Document;
use worldcodec::diff::{Options, diff};

use crate::samples::valley;
use crate::support::{Sandbox, assert_has, list, sample, section};

/// The lines that `diff` prints for a change to a sample.
fn lines(name: &str, flags: &str, change: impl FnOnce(&mut Value)) -> Vec<String> {
    let sandbox = Sandbox::with_samples();
    sandbox.edit(name, "new", change);
    sandbox
        .run(&format!("diff {name} new {flags}"))
        .expect(1)
        .out()
        .lines()
        .map(Into::into)
        .collect()
}

#[test]
fn equal_files_print_nothing_and_other_formats_are_named() {
    let sandbox = Sandbox::with_samples();
    assert_eq!(sandbox.run("diff valley.wld valley.s3d/valley.wld").expect(0).out(), "");
    sandbox.run("diff valley.wld sc_0001.scn").fails(1, "the formats differ: wld and scn");
}

#[test]
fn tiles_are_paired_by_coordinate() {
    let lines = lines("island.wdl", "", |map| {
        map["tiles"][9]["holes"][2] = 4.into();
        list(&mut map["tiles"]).remove(0);
    });
    assert_eq!(lines.len(), 2, "{lines:?}");
    assert!(lines[0].starts_with("- tiles[x=28,y=30]: "), "{lines:?}");
    assert_eq!(lines[1], "~ tiles[x=29,y=31].holes[2]: 0 -> 4");
}

#[test]
fn many_changes_in_an_array_are_folded_unless_asked_for() {
    let raise = |map: &mut Value| map["tiles"][0]["inner"] = json!(vec![[9000; 16]; 16]);
    let folded = lines("island.wdl", "", raise);
    assert_eq!(folded.len(), 1);
    assert_has(&folded[0], "-> 9000 (and 255 more like it)");
    assert_eq!(lines("island.wdl", "--all", raise).len(), 256);
}

#[test]
fn scene_objects_are_paired_by_id() {
    let lines = lines("sc_0001.scn", "", |scene| {
        let triggers = list(&mut section(scene, "triggers")["records"]);
        triggers[1]["position"][0] = (-0.0).into();
        triggers.remove(0);
        list(&mut section(scene, "lights")["records"]).reverse();
    });
    assert_eq!(lines.len(), 3, "{lines:?}");
    let order = "~ sections[lights].records: in the order id=1; id=2 -> in the order id=2; id=1";
    assert_eq!(lines[0], order);
    assert!(lines[1].starts_with("- sections[triggers].records[id=1]: "), "{lines:?}");
    assert_eq!(lines[2], "~ sections[triggers].records[id=2].position[0]: 0.0 -> -0.0");
}

#[test]
fn one_inserted_fragment_is_one_line_wherever_it_goes() {
    for index in [0, 3, 7] {
        let sphere = json!({"type": "sphere", "name": null, "radius": 2});
        let lines =
            lines("valley.wld", "", |wld| list(&mut wld["fragments"]).insert(index, sphere));
        assert_eq!(lines, [format!(r#"+ fragments[#{} sphere]: {{"radius":2.0}}"#, index + 1)]);
    }
}

#[test]
fn so_is_a_copy_of_its_neighbour() {
    for index in [3, 4] {
        let lines = lines("valley.wld", "", |wld| {
            let mut copy = wld["fragments"][3].clone();
            copy.as_object_mut().unwrap().remove("id");
            list(&mut wld["fragments"]).insert(index, copy);
        });
        assert_eq!(lines.len(), 1, "{lines:?}");
    }
}

#[test]
fn a_changed_fragment_is_not_blamed_on_those_that_use_it() {
    let lines = lines("valley.wld", "", |wld| {
        wld["fragments"][4]["brightness"] = 0.5.into();
        list(&mut wld["fragments"]).remove(0);
    });
    let changed = "~ fragments[#4 material GRASS_MDF].brightness: 0.0 -> 0.5";
    assert_eq!(lines, [r#"- fragments[#1 global_ambient]: {"color":4278190080}"#, changed]);
}

#[test]
fn a_reference_that_keeps_its_number_but_not_its_target_is_a_change() {
    let lines = lines("valley.wld", "", |wld| {
        wld["fragments"][9]["mesh"] = wld["fragments"][7]["id"].clone();
        list(&mut wld["fragments"]).remove(0);
    });
    let targets = r##""#6 mesh R1_DMSPRITEDEF" -> "#7 mesh R2_DMSPRITEDEF""##;
    assert_eq!(lines[1..], [format!("~ fragments[#9 region R000001].mesh: {targets}")]);
}

#[test]
fn spelling_is_listed_apart() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("tail.scn", [sample("sc_0001.scn"), vec![7]].concat());
    let text = sandbox.run("diff sc_0001.scn tail.scn").expect(1).out();
    assert_eq!(text, "The same meaning. Spelling:\n+ layout.trailing: [7]\n");

    sandbox.edit("tail.scn", "both.scn", |scene| section(scene, "backdrop")["name"] = "x".into());
    let run = sandbox.run("diff sc_0001.scn both.scn --json").expect(1);
    assert_eq!(run.column("kind"), ["meaning", "spelling"]);
    assert_eq!(run.column("path"), ["sections[backdrop].name", "layout.trailing"]);
}

#[test]
fn a_change_at_the_end_of_a_long_name_is_seen() {
    let sandbox = Sandbox::with_samples();
    for last in ["A", "B"] {
        sandbox.edit("valley.wld", last, |wld| {
            wld["fragments"][1]["name"] = format!("{last:N>900}").into();
        });
    }
    assert_has(&sandbox.run("diff A B --json").expect(1).column("path")[0], "].name");
}

#[test]
fn no_changed_byte_goes_unlisted() {
    for old in [valley::models().encode().unwrap(), sample("sc_0001.scn")] {
        let (document, mut compared) = (Document::decode(&old).unwrap(), 0);
        for offset in 0..old.len() {
            let mut new = old.clone();
            new[offset] ^= [0x01, 0x80, 0x02][offset % 3];
            if let Ok(changed) = Document::decode(&new) {
                assert_ne!(
                    diff(&document, &changed, &Options::new()).unwrap(),
                    [],
                    "offset {offset}"
                );
                compared += 1;
            }
        }
        assert!(compared > old.len() / 2);
    }
}

#[test]
fn a_volume_is_a_reference_like_any_other() {
    let sandbox = Sandbox::with_samples();
    let sphere = |id: u32| json!({"id": id, "type": "sphere", "name": null, "radius": id});
    sandbox.edit("valley.wld", "old", |wld| {
        wld["fragments"][6]["volume"] = 90.into();
        list(&mut wld["fragments"]).insert(1, sphere(90));
    });
    sandbox.edit("old", "new", |wld| list(&mut wld["fragments"]).insert(0, sphere(91)));
    let text = sandbox.run("diff old new").expect(1).out();
    assert_eq!(text, "+ fragments[#1 sphere]: {\"radius\":91.0}\n");
}

#[test]
fn a_long_list_is_folded_and_a_large_diff_leads_with_its_sum() {
    let sandbox = Sandbox::with_samples();
    sandbox.edit("valley.wld", "new.wld", |wld| {
        for fragment in crate::support::list(&mut wld["fragments"]) {
            let triangles =
                fragment.get_mut("triangles").into_iter().flat_map(crate::support::list);
            triangles.for_each(|it| it["flags"] = 0x10.into());
        }
    });
    let out = sandbox.run("diff valley.wld new.wld").expect(1).out();
    assert!(out.lines().count() < 10 && out.contains("287 more"), "{out}");

    let mut wld = worldcodec::wld::Wld::new();
    sandbox.write("none.wld", wld.encode().unwrap());
    (0..8).for_each(|_| _ = wld.add_light([0.0; 3], 1.0, [1.0; 3]).unwrap());
    sandbox.write("lit.wld", wld.encode().unwrap());
    let out = sandbox.run("diff none.wld lit.wld").expect(1).out();
    assert!(out.starts_with("added         8  fragments[light]\n"), "{out}");
}
