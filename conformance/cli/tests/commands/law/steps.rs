//! Calls of each command that changes files, each with what it asks for.

use fastrand::Rng;

use super::facts::{Fact, Facts};
use super::world::TILES;

type Make = fn(&mut Rng) -> Step;

pub const COMMANDS: [(&str, Make); 9] = [
    ("build", build),
    ("move", relocate),
    ("convert", convert),
    ("fix", fix),
    ("copy", copy),
    ("put", put),
    ("rm", rm),
    ("pack", pack),
    ("extract", extract),
];

/// Turns the facts before into those that were asked for. It gets those after, for what is open.
type Expect = dyn Fn(&mut Facts, &Facts);

pub struct Step {
    pub call: String,
    pub is_forced: bool,
    /// What it writes, and the folder of that.
    pub target: &'static str,
    pub folder: &'static str,
    /// The file that has to be free of errors.
    pub input: Option<&'static str>,
    pub expect: Box<Expect>,
}

const MOD_MAP: &str = "mod/world/maps/isle/isle.wdl";
const MAPS: [&str; 3] = [MOD_MAP, "maps/lone.wdl", "wow/data/patch-4.mpq/world/maps/isle/isle.wdl"];
const MODELS: [&str; 2] = ["eq/valley_obj.s3d/valley_obj.wld", "loose/valley_obj.wld"];
const PACKED: [[&str; 2]; 2] = [["mod", "wow/data/patch-4.mpq"], ["loose", "eq/valley_obj.s3d"]];

fn step(
    rng: &mut Rng,
    call: String,
    target: &'static str,
    expect: impl Fn(&mut Facts, &Facts) + 'static,
) -> Step {
    let folders = ["mod/world/maps/isle", "mod", "maps", "wow/data", "eq", "loose"];
    let folder = folders.into_iter().find(|it| target.starts_with(it)).unwrap();
    let is_forced = rng.usize(..5) < 2;
    let call = if is_forced { call + " --force" } else { call };
    Step { call, is_forced, target, folder, input: None, expect: Box::new(expect) }
}

/// The same, for a command that reads the file that it changes.
fn edit(
    rng: &mut Rng,
    call: String,
    file: &'static str,
    expect: impl Fn(&mut Facts, &Facts) + 'static,
) -> Step {
    Step { input: Some(file), ..step(rng, call, file, expect) }
}

fn key(file: &str, part: impl Into<String>) -> (String, String) {
    (file.into(), part.into())
}

/// The facts of `from` and of all that is in it, as they would be at `to`.
fn carried(facts: &Facts, from: &str, to: &str) -> Facts {
    let carry = |((file, part), fact): (&(String, String), &Fact)| {
        let rest = file.strip_prefix(from)?;
        (rest.is_empty() || rest.starts_with('/'))
            .then(|| (key(&format!("{to}{rest}"), part), *fact))
    };
    facts.iter().filter_map(carry).collect()
}

fn remove(facts: &mut Facts, file: &str) {
    facts.retain(|(own, _), _| own != file);
}

fn replace(facts: &mut Facts, new: Facts) {
    new.keys().for_each(|(file, _)| remove(facts, file));
    facts.extend(new);
}

fn build(rng: &mut Rng) -> Step {
    let (map, has_client) = (rng.choice(MAPS).unwrap(), rng.bool());
    let client = if has_client { "--client wow" } else { "--water" };
    edit(rng, format!("build mod/world/maps/isle -o {map} {client}"), map, move |facts, after| {
        if has_client {
            // The tiles that it lacks come from the maps beneath it.
            let new = carried(after, map, map).into_keys();
            let wanted = TILES.map(|at| key(map, format!("tile {at:?}")));
            for tile in new.chain(wanted) {
                let fact = facts.entry(tile).or_insert(Fact::Any);
                if *fact == Fact::Unreadable {
                    *fact = Fact::Any;
                }
            }
        }
        facts.extend(
            ["map".into(), format!("tile {:?}", TILES[0])].map(|it| (key(map, it), Fact::Any)),
        );
    })
}

fn relocate(rng: &mut Rng) -> Step {
    let (map, south) = (rng.choice(MAPS).unwrap(), rng.choice([-2, -1, 1, 2, 3, 40]).unwrap());
    edit(rng, format!("move {map} --south {south} -o {map}"), map, move |facts, _| {
        let moved = carried(facts, map, map).into_iter().map(|((file, part), fact)| {
            let Some((start, y)) = part.trim_end_matches(')').split_once(", ") else {
                return ((file, part), fact);
            };
            let y = y.parse::<i8>().unwrap() + if fact == Fact::Unreadable { 0 } else { south };
            ((file, format!("{start}, {y})")), fact)
        });
        let moved = moved.collect();
        replace(facts, moved);
    })
}

fn convert(rng: &mut Rng) -> Step {
    let (map, to) = (rng.choice(MAPS).unwrap(), rng.choice(["vanilla", "cata", "bfa"]).unwrap());
    edit(rng, format!("convert {map} --to {to} -o {map}"), map, |_, _| {})
}

fn fix(rng: &mut Rng) -> Step {
    let file = rng.choice([&MAPS[..], &MODELS].concat()).unwrap();
    step(rng, format!("fix {file} -o {file}"), file, |_, _| {})
}

fn copy(rng: &mut Rng) -> Step {
    let (tag, image) = rng.choice([("hut", "straw.bmp"), ("tent", "canvas.bmp")]).unwrap();
    let (wld, replaces) = (rng.choice(MODELS).unwrap(), rng.bool());
    let (home, flag) = (wld.rsplit_once('/').unwrap().0, if replaces { "--replace" } else { "" });
    edit(rng, format!("copy from/{tag}.s3d {tag} --into {home} {flag}"), wld, move |facts, _| {
        let has_model = facts.contains_key(&key(wld, format!("{}_ACTORDEF", tag.to_uppercase())));
        facts.extend(carried(facts, &format!("from/{tag}.s3d/{tag}.wld"), wld));
        facts.insert(key(wld, "fragments"), Fact::Any);
        for (texture, fact) in
            carried(facts, &format!("from/{tag}.s3d/{image}"), &format!("{home}/{image}"))
        {
            if (replaces && has_model) || !facts.contains_key(&texture) {
                facts.insert(texture, fact);
            }
        }
    })
}

fn put(rng: &mut Rng) -> Step {
    let (target, file) = rng
        .choice([
            (MAPS[2], "maps/lone.wdl"),
            (MOD_MAP, "maps/lone.wdl"),
            (MODELS[0], MODELS[1]),
            ("eq/valley.s3d/grass.bmp", "loose/canvas.bmp"),
            ("eq/valley.s3d/valley.wld", "mod/notes.txt"),
        ])
        .unwrap();
    let call = match target.strip_prefix("mod/") {
        Some(key) => format!("put {key} {file} --overlay mod"),
        None => format!("put {target} {file}"),
    };
    step(rng, call, target, move |facts, _| replace(facts, carried(facts, file, target)))
}

fn rm(rng: &mut Rng) -> Step {
    let members = rng
        .choice([
            &["wow/data/patch-4.mpq/notes.txt"][..],
            &["eq/valley.s3d/grass.bmp"],
            &["eq/valley.s3d/lights.wld", "eq/valley_obj.s3d/canvas.bmp"],
        ])
        .unwrap();
    step(rng, format!("rm {}", members.join(" ")), members[0], move |facts, _| {
        members.iter().for_each(|member| remove(facts, member));
    })
}

fn pack(rng: &mut Rng) -> Step {
    let [folder, archive] = rng.choice(PACKED).unwrap();
    step(rng, format!("pack {folder} -o {archive}"), archive, move |facts, _| {
        let mut packed = carried(facts, folder, archive);
        packed.retain(|(file, _), _| !file.contains("/."));
        replace(facts, packed);
    })
}

fn extract(rng: &mut Rng) -> Step {
    let [folder, archive] = rng.choice(PACKED).unwrap();
    step(rng, format!("extract {archive} -o {folder}"), folder, move |facts, _| {
        let mut new = carried(facts, archive, folder);
        new.retain(|(file, part), fact| {
            let is_readable = *fact != Fact::Unreadable || !part.is_empty();
            is_readable && facts.keys().all(|(own, _)| own != file)
        });
        facts.extend(new);
    })
}
