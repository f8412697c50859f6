//! Readers that dump our own values, under other names and in other shapes.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value as Json, json};
use worldcodec::wdl::Expansion;
use worldcodec::{Document, Format};
use worldcodec_conformance::oracle::{Answer, Implementation, Input, Op, Report, Runner, Verdict};
use worldcodec_conformance::{Acceptance, Case, Task};

use crate::SUITE;
use crate::derived::{Fault, Faulty, How, WITNESSES};

/// Reshapes one value, whose parts have been reshaped already. The number differs in every dump.
type Shape = fn(Json, usize) -> Json;

fn at_keys(mut json: Json, keys: &[&str], change: fn(&[Json]) -> Json) -> Json {
    for (key, it) in json.as_object_mut().into_iter().flatten() {
        if keys.contains(&key.as_str()) {
            *it = change(it.as_array().unwrap());
        }
    }
    json
}

fn by_key(json: Json, key: impl Fn(usize, &Json) -> Option<String>) -> Json {
    let items = json.as_array().filter(|items| items.first().is_some_and(Json::is_object));
    let pairs =
        items.into_iter().flatten().enumerate().map(|(at, it)| Some((key(at, it)?, it.clone())));
    pairs.collect::<Option<Map<_, _>>>().filter(|it| !it.is_empty()).map_or(json, Json::Object)
}

#[rustfmt::skip]
const SHAPES: [(&str, Shape); 14] = [
    ("flat grids", |it, _| at_keys(it, &["outer", "inner", "normals", "uvs"], |rows| rows.iter().flat_map(|row| row.as_array().cloned().unwrap()).collect())),
    ("joined grids", |mut it, _| {
        if let Some(inner) = it.as_object_mut().and_then(|tile| tile.shift_remove("inner")) {
            it["outer"].as_array_mut().unwrap().extend(inner.as_array().unwrap().clone());
        }
        it
    }),
    ("swapped axes", |it, _| at_keys(it, &["position", "center", "min", "max"], |it| json!([it[0], it[2], it[1].as_f64().map(|y| -y)]))),
    ("a scale", |it, _| it.as_f64().filter(|_| it.is_f64()).map_or(it, |number| json!(number / 16.0))),
    ("floats for integers", |it, _| it.as_i64().map_or(it, |number| json!(number as f64))),
    ("lower case", |it, _| it.as_str().map(str::to_ascii_lowercase).map_or(it, Json::from)),
    ("maps by coordinate", |it, _| by_key(it, |_, tile| Some(format!("{},{}", tile.get("x")?, tile.get("y")?)))),
    ("maps by index", |it, _| by_key(it, |at, _| Some(at.to_string()))),
    ("keys that change", |it, run| by_key(it, |at, _| Some(format!("0x{:x}", (run * 70_001 + at) * 0x9E37)))),
    ("a tree's nodes counted from 0", |mut it, _| {
        for side in ["front", "back"].into_iter().take(if it.get("region").is_some() { 2 } else { 0 }) {
            it.get_mut(side).into_iter().for_each(|it| *it = json!(it.as_u64().unwrap().checked_sub(1)));
        }
        it
    }),
    ("zeros left out", |mut it, _| {
        it.as_object_mut().into_iter().for_each(|it| it.retain(|_, it| it.as_f64() != Some(0.0) && *it != false && *it != json!(vec![0; 16])));
        it
    }),
    ("tiles by column", |it, _| at_keys(it, &["tiles"], |tiles| {
        BTreeMap::from_iter(tiles.iter().map(|it| (["x", "y"].map(|key| it[key].as_u64()), it.clone()))).into_values().collect()
    })),
    ("one list for both kinds of UV, with V flipped and a default", |mut it, _| {
        let Some(mesh) = it.as_object_mut().filter(|it| it.get("type").is_some_and(|it| it == "mesh")) else { return it };
        let mut uvs = Vec::new();
        for (key, one) in [("uvs", 256.0), ("float_uvs", 1.0)] {
            let own = mesh.shift_remove(key).and_then(|it| it.as_array().cloned()).unwrap_or_default();
            uvs.extend(own.iter().map(|it| json!([it[0].as_f64().map(|u| u / one), it[1].as_f64().map(|v| 1.0 - v / one)])));
        }
        uvs.resize(uvs.len().max(mesh["positions"].as_array().unwrap().len()), json!([0.5, 0.5]));
        mesh.insert("uv".into(), uvs.into());
        it
    }),
    ("regions as sets", |it, _| at_keys(it, &["regions"], |all| BTreeSet::from_iter(all.iter().map(Json::as_u64)).into_iter().rev().collect())),
];

/// Each key is spelt backwards, with letters for its digits. A record of a union is under its type.
fn renamed(json: Json) -> Json {
    let rename = |key: &str| match key.starts_with(char::is_alphabetic) {
        true => key.bytes().rev().map(|it| (b'A' + it % 26) as char).collect(),
        false => key.to_owned(),
    };
    match json {
        Json::Array(items) => items.into_iter().map(renamed).collect(),
        Json::Object(mut members) => {
            let kind = members.shift_remove("type");
            let record = members.into_iter().map(|(key, it)| (rename(&key), renamed(it))).collect();
            match kind.as_ref().and_then(Json::as_str) {
                Some(kind) => json!({rename(kind): Json::Object(record)}),
                None => Json::Object(record),
            }
        }
        other => other,
    }
}

fn reshaped(json: Json, shapes: &[(&str, Shape)], run: usize) -> Json {
    let json = match json {
        Json::Array(items) => items.into_iter().map(|it| reshaped(it, shapes, run)).collect(),
        Json::Object(members) => {
            let content = members.into_iter().filter(|it| it.0 != "layout");
            content.map(|(key, it)| (key, reshaped(it, shapes, run))).collect()
        }
        other => other,
    };
    shapes.iter().fold(json, |json, shape| shape.1(json, run))
}

/// A material has its sprite in the place of the reference.
fn resolve(form: &mut Json) {
    let all = form["fragments"].as_array().cloned().unwrap_or_default();
    let fragments = form.get_mut("fragments").and_then(Json::as_array_mut).into_iter().flatten();
    for it in fragments.filter(|it| it["type"] == "material") {
        let target = it["sprite"].as_u64().and_then(|id| all.get(id as usize - 1));
        it["sprite"] = target.cloned().unwrap_or_default();
    }
}

struct Scrambled<'a> {
    shapes: &'a [(&'a str, Shape)],
    /// It holds for one dump, so the files from which the runner learns are read soundly.
    once: &'a Cell<Option<&'a Fault>>,
    always: &'a [&'a Fault],
    run: usize,
}

impl Implementation for Scrambled<'_> {
    fn name(&self) -> String {
        Vec::from_iter(self.shapes.iter().map(|it| it.0)).join(", ")
    }

    fn dump(&mut self, input: Input<'_>) -> Answer<String> {
        let faults =
            Vec::from_iter(self.once.take().into_iter().chain(self.always.iter().copied()));
        let mut form = serde_json::from_str(&Faulty(&faults).decode(input)?)?;
        resolve(&mut form);
        self.run += 1;
        Ok(json!({"Root": [renamed(reshaped(form, self.shapes, self.run))]}).to_string())
    }
}

/// Two expansions have between them all that a map can have.
fn is_sampled(case: &Case) -> bool {
    matches!(case.expansion, None | Some(Expansion::Wotlk | Expansion::TheWarWithin))
        && matches!(case.task, Task::Read(Acceptance::Accept))
}

fn run<'a>(
    shapes: &[(&str, Shape)],
    always: &[&Fault],
    cases: impl Iterator<Item = &'a Case>,
) -> Report {
    let mut subject = Scrambled { shapes, once: &Cell::new(None), always, run: 0 };
    Runner::new().strict(true).ops([Op::Dump]).run_cases(&mut subject, cases)
}

fn learnt(report: &Report) -> BTreeSet<&str> {
    report.learnt.iter().map(|it| it.field.as_str()).collect()
}

#[test]
fn a_sound_reader_passes_in_any_shape_and_the_same_fields_are_learnt() {
    let cases = || SUITE.iter().filter(|it| is_sampled(it) && !it.name.contains("/size/"));
    let plain = run(&[], &[], cases());
    assert!(plain.passed() && learnt(&plain).len() > 10 * plain.left_out.len(), "{plain}");
    let padded = ["float_uvs", "uvs"].map(|it| format!("the length of fragments[mesh].{it}"));
    let sorted =
        ["holes", "inner", "outer", "x", "y"].map(|it| format!("the order of tiles[].{it}"));
    let both = [&padded[..], &sorted].concat();
    for (shapes, listed) in
        [(&SHAPES[..8], &[][..]), (&SHAPES[8..10], &[]), (&SHAPES[10..13], &both)]
    {
        let report = run(shapes, &[], cases());
        assert!(report.passed(), "{report}");
        let doubts =
            report.near.keys().chain(plain.near.keys()).filter(|it| it.starts_with("the "));
        assert_eq!(Vec::from_iter(doubts.cloned()), listed);
        let lost = Vec::from_iter(learnt(&plain).difference(&learnt(&report)).copied());
        assert!(lost.is_empty(), "{}: {lost:?}", report.implementation);
    }
}

/// Those of the faults in a learnt field that get past their witnesses, and how many there were.
fn missed<'a>(faults: &[(&'a Fault, &[&Case])]) -> (Vec<&'a Fault>, usize) {
    let once = Cell::new(None);
    let mut subject = Scrambled { shapes: &SHAPES[..6], once: &once, always: &[], run: 0 };
    let trials = faults.iter().flat_map(|&(fault, cases)| cases.iter().map(move |&it| (fault, it)));
    let cases = trials.map(|(fault, case)| {
        once.set(Some(fault));
        let mut case = case.clone();
        case.name = fault.name();
        case
    });
    let report = Runner::new().strict(true).ops([Op::Dump]).run_cases(&mut subject, cases);
    let failed = report.checks.iter().filter(|it| it.verdict == Verdict::Failed);
    let (failed, learnt) = (BTreeSet::from_iter(failed.map(|it| &it.case)), learnt(&report));
    let tried = faults.iter().map(|it| it.0).filter(|it| learnt.contains(&*it.field));
    (tried.clone().filter(|it| !failed.contains(&it.name())).collect(), tried.count())
}

/// Text where the file has none does not show in a dump, so these cases may have some.
fn alike(fault: &Fault) -> Vec<&'static Case> {
    let record = fault.field.split(['[', ']']).nth(1).unwrap_or_default().replace('_', "-");
    let cases = SUITE.iter().filter(|it| is_sampled(it) && it.format == fault.format);
    cases.filter(|it| it.name.contains(&format!("/{record}"))).collect()
}

/// How many were tried, of the faults whose first witness `is_chosen`.
fn assert_caught_where_learnt(is_chosen: impl Fn(&Case) -> bool) -> usize {
    let chosen = || WITNESSES.iter().filter(|it| it.1.first().is_some_and(|case| is_chosen(case)));
    let (left, count) = missed(&Vec::from_iter(chosen().map(|it| (&it.0, &it.1[..1]))));
    let again = chosen().filter(|it| left.iter().any(|&own| std::ptr::eq(own, &it.0)));
    let again = Vec::from_iter(again.map(|it| (&it.0, [it.1.clone(), alike(&it.0)].concat())));
    let (left, _) = missed(&Vec::from_iter(again.iter().map(|it| (it.0, &it.1[..]))));
    assert!(left.is_empty(), "{:#?}", Vec::from_iter(left.iter().map(|it| it.name())));
    count
}

#[test]
fn a_derived_fault_is_caught_wherever_its_field_was_learnt() {
    let count = assert_caught_where_learnt(|it| it.input.len() <= 100_000);
    crate::assert_documented(&format!("{count} of them behind a dump"));
}

#[test]
#[ignore = "takes minutes; `just test-long` runs it"]
fn so_is_one_that_only_a_large_file_shows() {
    assert!(assert_caught_where_learnt(|it| it.input.len() > 100_000) > 0);
}

#[test]
fn a_fault_in_every_file_fails_with_both_paths_or_is_listed_as_not_found() {
    let fault = |field: &str, how| {
        &WITNESSES.iter().find(|it| it.0.field == field && it.0.how == how).unwrap().0
    };
    let faults = [
        fault("wmo_placements[].unique_id", How::Narrowed(16)),
        fault("wmo_placements[].name_set", How::Constant),
    ];
    let report = run(
        &[],
        &faults,
        SUITE.iter().filter(|it| it.name.starts_with("wdl/wotlk/") && is_sampled(it)),
    );
    let text = report.to_string();
    let theirs = &report.learnt.iter().find(|it| it.field == faults[0].field).unwrap().path;
    assert!(
        text.contains("misread: wmo_placements[].unique_id (") && text.matches(theirs).count() > 1,
        "{text}"
    );
    assert!(report.left_out.contains(&faults[1].field) && text.contains("from 1 cause"), "{text}");
}

/// Has a place for each tile that a map could have.
struct Table;

impl Implementation for Table {
    fn name(&self) -> String {
        "table".into()
    }

    fn dump(&mut self, input: Input<'_>) -> Answer<String> {
        assert!(input.expansion < Some(Expansion::Legion), "too late");
        let mut form: Json = serde_json::from_str(&Document::decode(input.data)?.to_json())?;
        let mut table = vec![Json::Null; 4096];
        for tile in form["tiles"].as_array_mut().into_iter().flatten() {
            let [x, y] = ["x", "y"].map(|key| tile[key].as_u64().unwrap() as usize);
            table[64 * y + x] = tile["inner"][0].take();
        }
        Ok(Json::from(table).to_string())
    }
}

#[test]
fn a_tiles_place_in_a_table_is_compared_though_it_is_flat() {
    let report = Runner::new().named("wdl/wotlk/tiles/*").run_cases(&mut Table, SUITE.iter());
    assert!(report.passed() && learnt(&report).contains("tiles[].x"), "{report}");
}

#[test]
fn what_only_files_that_failed_have_is_listed_as_not_found() {
    let cases = ["wdl/wotlk/tiles/one", "wdl/legion/ocean/all"].map(crate::case);
    let left_out = Runner::new().run_cases(&mut Table, cases).left_out;
    assert!(left_out.contains("tiles[].ocean") && !left_out.contains("tiles[].x"), "{left_out:?}");
}

#[test]
fn a_field_that_one_expansion_lacks_is_listed_with_that_expansion() {
    struct NoHolesInTbc;
    impl Implementation for NoHolesInTbc {
        fn name(&self) -> String {
            "no holes in Tbc".into()
        }

        fn dump(&mut self, input: Input<'_>) -> Answer<String> {
            let json = Document::decode(input.data)?.to_json();
            let mut form: Json = serde_json::from_str(&json)?;
            if input.expansion == Some(Expansion::Tbc) {
                let tiles = form["tiles"].as_array_mut().into_iter().flatten();
                tiles.for_each(|tile| tile["holes"] = Json::Null);
            }
            Ok(form.to_string())
        }
    }
    let cases = ["wdl/tbc/tiles/one", "wdl/wotlk/tiles/one"].map(crate::case);
    let left_out = Runner::new().run_cases(&mut NoHolesInTbc, cases).left_out;
    assert!(left_out.contains("tiles[].holes in tbc"), "{left_out:?}");
}

#[test]
fn a_crash_under_the_dump_of_a_giant_is_advice_and_of_any_other_file_a_failure() {
    let cases = worldcodec_conformance::suite::cases_where(|it| {
        it.name.starts_with("wdl/tww/size/sky-objects-and-others/")
    });
    let report = Runner::new().run_cases(&mut Table, cases);
    let verdicts =
        Vec::from_iter(report.checks.iter().filter(|it| it.op == Op::Dump).map(|it| it.verdict));
    assert_eq!(verdicts, [Verdict::Failed, Verdict::Advice], "{report}");
}

/// Keeps only what a viewer draws.
struct Viewer(f32);

impl Implementation for Viewer {
    fn name(&self) -> String {
        "viewer".into()
    }

    fn dump(&mut self, input: Input<'_>) -> Answer<String> {
        let Document::Wld(wld) = Document::decode(input.data)? else { unreachable!() };
        let points = wld.all::<worldcodec::wld::Mesh>().flat_map(|mesh| {
            let step = 0.5_f32.powi(mesh.scale.into());
            mesh.positions.iter().map(move |it| it.map(|it| f32::from(it) * step))
        });
        let point = |[x, y, z]: [f32; 3]| json!({"X": x.min(self.0), "Y": z, "Z": y});
        Ok(Json::from_iter(points.map(point)).to_string())
    }
}

#[test]
fn unpacked_positions_are_compared() {
    let runner = Runner::new().formats([Format::Wld]).named("*mesh*");
    let run = |most| runner.run_cases(&mut Viewer(most), SUITE.iter().filter(|it| is_sampled(it)));
    let (sound, clipped) = (run(f32::INFINITY), run(20.0).to_string());
    assert!(sound.passed() && learnt(&sound) == ["fragments[mesh].positions"].into(), "{sound}");
    assert!(clipped.contains("misread: fragments[mesh].positions"), "{clipped}");
}

/// Keeps its input, and makes each grid twice as long as it is.
struct Hoarder;

impl Implementation for Hoarder {
    fn name(&self) -> String {
        "hoarder".into()
    }

    fn dump(&mut self, input: Input<'_>) -> Answer<String> {
        let form: Json = serde_json::from_str(&Document::decode(input.data)?.to_json())?;
        let tiles = form["tiles"].as_array().into_iter().flatten();
        let grids = Json::from_iter(tiles.map(|it| json!([vec![vec![0; 17]; 17], it["outer"]])));
        Ok(json!({"a": input.data, "grids": grids}).to_string())
    }
}

#[test]
fn a_copy_of_the_file_teaches_nothing_and_a_padded_grid_is_listed() {
    let report = Runner::new().run_cases(&mut Hoarder, [crate::case("wdl/wotlk/tiles/one")]);
    assert_eq!(learnt(&report), ["tiles[].outer"].into(), "{report}");
    assert_eq!(Vec::from_iter(report.near.keys()), ["the length of tiles[].outer"]);
}

/// Dumps our own form of a map, with its tiles by coordinate, after a change that may go by its size.
struct Changed(fn(&mut Json));

impl Implementation for Changed {
    fn name(&self) -> String {
        "changed".into()
    }

    fn dump(&mut self, input: Input<'_>) -> Answer<String> {
        let mut form: Json = serde_json::from_str(&Document::decode(input.data)?.to_json())?;
        self.0(&mut form);
        Ok(reshaped(form, &SHAPES[6..7], 0).to_string())
    }
}

fn each(form: &mut Json, list: &str, field: &str, change: fn(&Json) -> Json) {
    for record in form[list].as_array_mut().into_iter().flatten() {
        record[field] = change(&record[field]);
    }
}

fn turned(it: &Json) -> Json {
    json!([it[0], it[2], it[1].as_f64().map(|y| -y)])
}

fn transposed(grid: &Json) -> Json {
    Json::from_iter((0..17).map(|x| Json::from_iter((0..17).map(|y| grid[y][x].clone()))))
}

fn changed(change: fn(&mut Json)) -> Report {
    let cases = SUITE.iter().filter(|it| it.name.starts_with("wdl/wotlk/") && is_sampled(it));
    let cases = cases.filter(|it| !it.name.contains("/size/") && !it.name.contains("/odd/"));
    Runner::new().run_cases(&mut Changed(change), cases)
}

#[test]
fn what_may_as_well_be_a_fault_as_a_habit_is_compared_and_listed() {
    const PLACEMENTS: &str = "wmo_placements";
    #[rustfmt::skip]
    let changes: [(fn(&mut Json), _); 10] = [
        (|it| each(it, PLACEMENTS, "position", turned), None),
        (|it| each(it, PLACEMENTS, "rotation", |it| (0..3).map(|at| it[at].as_f64().map(|it| -it.to_radians())).collect()), None),
        (|it| it["tiles"].as_array_mut().into_iter().for_each(|it| it.reverse()), None),
        (|it| each(it, PLACEMENTS, "rotation", turned), Some("the axes of wmo_placements[].rotation")),
        (|it| each(it, PLACEMENTS, "rotation", |it| json!({"a": it[1], "b": it[0], "c": it[2]})), Some("the axes of wmo_placements[].rotation")),
        (|it| each(it, PLACEMENTS, "rotation", |it| json!([it[0], it[1].as_f64().map(|y| -y), it[2]])), Some("the axes of wmo_placements[].rotation")),
        (|it| each(it, PLACEMENTS, "position", |it| json!([it[0], it[1].as_f64().map(|y| y / 2.0), it[2]])), Some("the axes of wmo_placements[].position")),
        (|it| each(it, PLACEMENTS, "position", |it| json!([it[0], it[1], 0])), Some("the rest of wmo_placements[].position")),
        (|it| it[PLACEMENTS].as_array_mut().into_iter().for_each(|it| it.extend(it.last().cloned())), Some("the length of wmo_placements")),
        (|it| each(it, "tiles", "outer", transposed), Some("the order of tiles[].outer")),
    ];
    for (change, listed) in changes {
        let report = changed(change);
        let fields = ["wmo_placements[].rotation", "wmo_placements[].position", "tiles[].outer"];
        assert!(report.passed() && learnt(&report).is_superset(&fields.into()), "{report}");
        let doubts = Vec::from_iter(report.left_out.iter().filter(|it| it.starts_with("the ")));
        assert_eq!(doubts, Vec::from_iter(listed), "{report}");
    }
}

#[test]
fn the_order_of_a_grid_is_compared_though_its_tile_is_in_a_map() {
    let transposes_one = |form: &mut Json| {
        let mut tiles = form["tiles"].as_array_mut().into_iter().flatten();
        if let Some(tile) = tiles.find(|it| it["x"] == 32 && it["y"] == 32) {
            tile["outer"] = transposed(&tile["outer"]);
        }
    };
    let report = changed(transposes_one).to_string();
    assert!(report.contains("misread: tiles[].outer is reordered"), "{report}");
}

#[test]
fn an_integer_that_is_read_as_a_float_is_not_taken_for_a_scaled_one() {
    let report = changed(|it| {
        each(it, "wmo_placements", "name_set", |it| {
            json!(f32::from_bits(it.as_u64().unwrap() as u32))
        })
    });
    assert!(report.near.contains_key("wmo_placements[].name_set"), "{report}");
}

/// Those of these faults that neither fail nor are listed, when they are in every file.
fn silent<'a>(faults: &[(&'a Fault, &[&Case])]) -> Vec<&'a Fault> {
    let cases = BTreeMap::from_iter(faults.iter().flat_map(|it| it.1).map(|&it| (&it.name, it)));
    let faults = Vec::from_iter(faults.iter().map(|it| it.0));
    let report = run(&SHAPES[..6], &faults, cases.into_values());
    let failed = report.checks.iter().filter(|it| it.verdict == Verdict::Failed);
    let causes = failed.flat_map(|it| &it.fault).flat_map(|it| &it.causes);
    let told = Vec::from_iter(causes.map(|it| &it.topic.subject).chain(&report.left_out));
    faults.into_iter().filter(|it| !told.iter().any(|own| own.contains(&it.field))).collect()
}

#[test]
#[ignore = "takes minutes; `just test-long` runs it"]
fn a_derived_fault_in_every_file_fails_or_is_listed_unless_it_is_a_swap() {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (fault, cases) in WITNESSES.iter().filter(|it| !matches!(it.0.how, How::Swapped(_))) {
        let kind = (fault.format, format!("{:?}", fault.how), fault.field.matches('.').count());
        let is_small = cases.first().is_some_and(|it| it.input.len() <= 100_000);
        groups.entry(kind).or_default().extend(is_small.then_some((fault, &cases[..])));
    }
    // One may hide another, so what gets past in company is tried alone.
    let mut left = Vec::new();
    for group in groups.values() {
        let hidden = silent(group);
        let again = group.iter().filter(|it| hidden.iter().any(|&own| std::ptr::eq(own, it.0)));
        for &(fault, cases) in again {
            left.extend(
                silent(&[(fault, &[cases, &alike(fault)].concat())]).first().map(|it| it.name()),
            );
        }
    }
    assert!(left.is_empty(), "{left:#?}");
    let count: usize = groups.values().map(Vec::len).sum();
    crate::assert_documented(&format!("{count} of them in every file"));
}

#[test]
fn a_list_may_be_a_set() {
    let cases = SUITE.iter().filter(|it| it.name.contains("-regions") && it.input.len() < 100_000);
    let report = run(&SHAPES[13..], &[], cases.filter(|it| is_sampled(it)));
    assert!(report.passed() && report.checks.len() > 3, "{report}");
    assert!(learnt(&report).contains("fragments[directional_light].regions"), "{report}");
}

#[test]
fn a_signed_number_that_is_scaled_without_its_sign_is_not_learnt() {
    let report = changed(|it| {
        each(it, "tiles", "inner", |grid| {
            let heights = grid.as_array().unwrap().iter().flat_map(|it| it.as_array().unwrap());
            heights.map(|it| f64::from(it.as_i64().unwrap() as u16) / 2.0).collect()
        })
    });
    assert!(report.near.contains_key("tiles[].inner"), "{report}");
}

#[test]
fn a_string_that_is_not_ascii_is_listed_only_if_it_is_spoilt() {
    let listed = |change| {
        let case = crate::case("wdl/wotlk/odd/path-not-utf8");
        Runner::new()
            .run_cases(&mut Changed(change), [case])
            .near
            .contains_key("wmo_paths that is not ASCII")
    };
    let spoil = |it: &mut Json| {
        let paths = it["wmo_paths"].as_array_mut().into_iter().flatten();
        paths.for_each(|it| {
            *it = it.as_str().unwrap().replace(|it: char| !it.is_ascii(), "\u{FFFD}").into()
        });
    };
    assert!(listed(spoil) && !listed(|_| {}));
}

#[test]
fn a_value_that_stands_elsewhere_in_some_files_is_listed_and_no_failure() {
    let shapes: [(&str, Shape); 2] = [
        ("an only item without its list", |it, _| match it.as_array().map(Vec::as_slice) {
            Some([only]) if !only.is_array() => only.clone(),
            _ => it,
        }),
        ("an elevator's numbers by name", |mut it, _| {
            let lift =
                it.as_object_mut().filter(|it| it.get("kind").is_some_and(|it| it == "elevator"));
            if let Some(Json::Array(params)) = lift.and_then(|it| it.shift_remove("params")) {
                it["lift"] =
                    json!({"a": params[0], "b": params[1], "c": params[2], "d": params[3]});
            }
            it
        }),
    ];
    let cases = SUITE
        .iter()
        .filter(|it| it.format == Format::Scn && is_sampled(it) && !it.name.contains("/size/"));
    let report = run(&shapes, &[], cases);
    assert!(report.passed(), "{report}");
    assert!(
        report.near.contains_key("the rest of sections[triggers].records[].params"),
        "{report}"
    );
}
