//! The generated blocks under `docs/` say what the code says. `UPDATE_DOCS=1` rewrites them.

use std::fs;
use std::path::{Path, PathBuf};

use worldcodec::internals::{Generate, Row, Shape};
use worldcodec::wdl::{self, Chunk, Expansion};
use worldcodec::{scn, wld};

const OPEN: &str = "<!-- generated: ";
const CLOSE: &str = "<!-- end generated -->";

fn block(name: &str) -> Option<String> {
    Some(match name {
        "wdl-chunks" => chunks(),
        "wdl-records" => records(&shapes(describe_wdl)),
        "wld-records" => records(&shapes(wld::Body::describe)),
        "scn-records" => records(&shapes(scn::Body::describe)),
        "wld-types" => {
            let tags = wld::Body::TYPES.iter().map(|&(id, json)| (format!("0x{id:02X}"), json));
            types("Type id", tags, &shapes(wld::Body::describe))
        }
        "scn-types" => {
            let tags = scn::Body::TYPES.iter().map(|&(name, json)| (code(name), json));
            types("Section", tags, &shapes(scn::Body::describe))
        }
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

fn rules(format: &str) -> Option<String> {
    let prefix = format!("{format}.");
    let mut rules = worldcodec::rules().filter(|rule| rule.id.starts_with(&prefix)).peekable();
    rules.peek()?;
    let rows = rules.map(|rule| {
        [code(rule.id), rule.severity.to_string(), rule.evidence.to_string(), rule.summary.into()]
    });
    Some(table(["Rule", "Severity", "Rests on", "Fires when"], rows))
}

fn shapes(describe: fn(&mut Vec<Shape>)) -> Vec<Shape> {
    let mut shapes = Vec::new();
    describe(&mut shapes);
    shapes
}

fn describe_wdl(shapes: &mut Vec<Shape>) {
    wdl::WmoPlacement::describe(shapes);
    wdl::Doodad::describe(shapes);
    wdl::Extent::describe(shapes);
    wdl::Fade::describe(shapes);
    wdl::LodWmo::describe(shapes);
    wdl::SkyScene::describe(shapes);
    wdl::SkyCondition::describe(shapes);
    wdl::SkyObject::describe(shapes);
    wdl::SkyParameters::describe(shapes);
    wdl::SkySchedule::describe(shapes);
}

fn types(
    tag_heading: &str,
    tags: impl Iterator<Item = (String, &'static str)>,
    shapes: &[Shape],
) -> String {
    let row = |(tag, json): (String, &str)| {
        let record = shapes.iter().find(|shape| shape.doc.starts_with(&tag));
        let name = record.unwrap_or_else(|| panic!("no record's doc starts with {tag}")).name;
        [tag, code(json), format!("[{name}](#{})", name.to_lowercase())]
    };
    table([tag_heading, "`type` in JSON", "Record"], tags.map(row))
}

fn records(shapes: &[Shape]) -> String {
    let legend = "Fields stand in file order, packed. [Type names](../json.md#types) mean the same in \
                  every format.\n";
    shapes.iter().fold(legend.into(), |text, shape| text + "\n" + &record(shape))
}

fn record(&Shape { name, doc, rows }: &Shape) -> String {
    if rows.iter().all(|row| row.ty.is_empty()) {
        let value = |row: &Row| format!("{} `{}`", row.doc, row.name.to_lowercase());
        let values: Vec<_> = rows.iter().map(value).collect();
        return format!("**{name}**, an enumeration. {doc} Values: {}.\n", values.join(", "));
    }
    let field = |row: &Row| {
        let notes = format!("{}{}", if row.stored { "" } else { "Not in JSON. " }, row.doc);
        [code(row.name), code(row.ty), code(row.len), code(row.when), notes.trim().into()]
    };
    let head = ["Field", "Type", "Items", "Present when", "Notes"];
    format!("#### {name}\n\n{doc}\n\n{}", table(head, rows.iter().map(field)))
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
