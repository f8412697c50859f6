//! The generated blocks under `docs/` say what the code says. `UPDATE_DOCS=1` rewrites them.

use std::fs;
use std::path::{Path, PathBuf};

use worldcodec::tree::{Declared, Enumeration, Schema, Type};
use worldcodec::wdl::{Chunk, Expansion};
use worldcodec::{Format, scn, wld};
use worldcodec_conformance::census::disputes;

const OPEN: &str = "<!-- generated: ";
const CLOSE: &str = "<!-- end generated -->";

fn block(name: &str) -> Option<String> {
    Some(match name {
        "wdl-chunks" => chunks(),
        "disputes" => disputes(),
        "wld-types" => {
            let tags = wld::Body::TYPES.iter().map(|&(id, json)| (format!("0x{id:02X}"), json));
            types("Type id", tags, Format::Wld)
        }
        "scn-types" => {
            let tags = scn::Body::TYPES.iter().map(|&(name, json)| (code(name), json));
            types("Section", tags, Format::Scn)
        }
        _ if let Some(file) = name.strip_prefix("example ") => {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("adapters/wow-wdl/in-process");
            let source = fs::read_to_string(folder.join(file)).ok()?;
            format!("```rust\n{}```\n", source.replace("\r\n", "\n"))
        }
        _ if let Some(format) = name.strip_suffix("-records") => records(format.parse().ok()?),
        _ => rules(name.strip_suffix("-rules")?)?,
    })
}

fn code(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("`{text}`") }
}

/// A Markdown table, without the columns that are empty throughout.
fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.collect();
    let is_used = |column: &usize| rows.iter().any(|row| !row[*column].is_empty());
    let line = |cells: &[String; N]| {
        let cells: Vec<_> =
            (0..N).filter(is_used).map(|at| cells[at].replace('|', "\\|")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let rule = format!("|{}\n", "---|".repeat((0..N).filter(is_used).count()));
    line(&head.map(String::from)) + &rule + &rows.iter().map(line).collect::<String>()
}

fn chunks() -> String {
    let row = |chunk: &Chunk| {
        let mut having = Expansion::ALL.iter().filter(|&&expansion| chunk.exists_in(expansion));
        let (first, last) = (having.clone().next().unwrap(), having.next_back().unwrap());
        [chunk.to_string(), code(first.name()), code(last.name())]
    };
    table(["Chunk", "First expansion", "Last expansion"], Chunk::ALL.iter().map(row))
}

fn disputes() -> String {
    let row = |it: &disputes::Dispute| [it.text.into(), format!("{:?}", it.doubt)];
    table(["Part", "In dispute"], disputes::ALL.iter().map(row))
}

fn rules(format: &str) -> Option<String> {
    let prefix = format!("{format}.");
    let mut rules = worldcodec::rules().filter(|rule| rule.id.starts_with(&prefix)).peekable();
    rules.peek()?;
    let rows = rules.map(|rule| {
        let lesser = rule.otherwise.map_or(String::new(), |it| format!(" or {it}"));
        [
            code(rule.id),
            format!("{}{lesser}", rule.severity),
            rule.evidence.to_string(),
            rule.summary.into(),
        ]
    });
    Some(table(["Rule", "Severity", "Rests on", "Fires when"], rows))
}

/// The records and enumerations that a format declares, each where it is first used.
fn declared(format: Format) -> Vec<Type> {
    fn add(ty: &Type, found: &mut Vec<Type>) {
        match *ty {
            Type::List { item, .. } => add(item, found),
            Type::Union(schemas) => schemas().iter().for_each(|it| add(&Type::Record(it), found)),
            Type::Record(container) if container.declaration().is_empty() => {
                container.fields().iter().for_each(|field| add(field.ty(), found))
            }
            _ if name_of(ty).is_none() || found.iter().any(|it| name_of(it) == name_of(ty)) => {}
            Type::Record(schema) => {
                found.push(*ty);
                schema.declaration().iter().for_each(|field| add(field.ty, found));
            }
            _ => found.push(*ty),
        }
    }
    let mut found = Vec::new();
    add(format.tree_type(), &mut found);
    found
}

fn name_of(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::Record(schema) => Some(schema.name()),
        Type::Enum(names) => Some(names.name()),
        _ => None,
    }
}

fn types(
    heading: &str,
    tags: impl Iterator<Item = (String, &'static str)>,
    format: Format,
) -> String {
    let declared = declared(format);
    let row = |(tag, json): (String, &str)| {
        let is_it = |ty: &&Type| matches!(ty, Type::Record(it) if it.type_name() == Some(json));
        let name = declared.iter().find(is_it).and_then(name_of).unwrap();
        [tag, code(json), format!("[{name}](#{})", name.to_lowercase())]
    };
    table([heading, "`type` in JSON", "Record"], tags.map(row))
}

fn records(format: Format) -> String {
    let legend = "Fields stand in file order, packed. [Type names](../json.md#types) mean the same in \
                  every format.\n";
    declared(format).iter().fold(legend.into(), |text, ty| match ty {
        Type::Record(schema) => text + "\n" + &record(schema),
        Type::Enum(names) => text + "\n" + &enumeration(names),
        _ => text,
    })
}

fn enumeration(names: &Enumeration) -> String {
    let values: Vec<_> =
        names.values().map(|(name, number)| format!("{number} `{name}`")).collect();
    format!(
        "**{}**, an enumeration. {} Values: {}.\n",
        names.name(),
        names.doc(),
        values.join(", ")
    )
}

fn record(schema: &Schema) -> String {
    let row = |field: &Declared| {
        let notes = format!("{}{}", if field.is_stored { "" } else { "Not in JSON. " }, field.doc);
        let [name, ty, len, when] =
            [field.name, field.type_text, field.len_text, field.condition_text].map(code);
        [name, ty, len, when, notes.trim().into()]
    };
    let head = ["Field", "Type", "Items", "Present when", "Notes"];
    let rows = table(head, schema.declaration().iter().map(row));
    format!("#### {}\n\n{}\n\n{rows}", schema.name(), schema.doc())
}

/// `page` with each of its blocks as the code gives it.
fn regenerate(page: &str) -> Result<String, String> {
    let (mut fresh, mut rest) = (String::new(), page);
    while let Some((before, marked)) = rest.split_once(OPEN) {
        let (name, after) = marked.split_once(" -->").ok_or("a marker does not end")?;
        let closed = after.split_once(CLOSE).filter(|(stale, _)| !stale.contains(OPEN));
        (_, rest) = closed.ok_or_else(|| format!("block {name} does not end"))?;
        let block = block(name).ok_or_else(|| format!("there is no block called {name}"))?;
        fresh += &format!("{before}{OPEN}{name} -->\n{block}{CLOSE}");
    }
    Ok(fresh + rest)
}

fn pages(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { pages(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

#[test]
fn generated_blocks_are_current() {
    let update = std::env::var_os("UPDATE_DOCS").is_some_and(|value| value == "1");
    let (mut blocks, mut stale) = (0, Vec::new());
    for path in pages(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs")) {
        let page = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let fresh = regenerate(&page).unwrap_or_else(|why| panic!("{}: {why}", path.display()));
        blocks += page.matches(OPEN).count();
        match (fresh == page, update) {
            (true, _) => {}
            (false, true) => fs::write(&path, fresh).unwrap(),
            (false, false) => stale.push(path),
        }
    }
    assert!(blocks > 0, "no page has a generated block");
    assert!(stale.is_empty(), "out of date; run this test with UPDATE_DOCS=1: {stale:#?}");
}

#[test]
fn only_the_inside_of_a_block_is_replaced() {
    let page = |inside: &str| format!("before\n{OPEN}file-rules -->\n{inside}{CLOSE}\nafter\n");
    assert_eq!(regenerate(&page("stale\n")), Ok(page(&rules("file").unwrap())));
}

#[test]
fn a_wrong_marker_fails() {
    let failure = |page: String| regenerate(&page).unwrap_err();
    assert_eq!(
        failure(format!("{OPEN}adt-rules -->{CLOSE}")),
        "there is no block called adt-rules"
    );
    assert_eq!(failure(format!("{OPEN}wdl-rules -->")), "block wdl-rules does not end");
    assert_eq!(
        failure(format!("{OPEN}wdl-rules -->{OPEN}scn-rules -->{CLOSE}")),
        "block wdl-rules does not end"
    );
}

#[test]
fn every_block_can_be_made() {
    for format in worldcodec::Format::ALL {
        let index = if *format == worldcodec::Format::Wdl { "chunks" } else { "types" };
        for part in [index, "records", "rules"] {
            assert!(block(&format!("{format}-{part}")).unwrap().contains("|---|"));
        }
    }
}
