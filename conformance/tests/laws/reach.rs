//! The generators reach every kind of record, every optional field and every rule.

use std::collections::BTreeSet;

use worldcodec::internals::Generate;
use worldcodec::wdl::{Chunk, Expansion};
use worldcodec::{Document, Format, scn, wld};
use worldcodec_conformance::{generate, laws};

#[test]
fn valid_maps_reach_every_chunk_of_every_expansion() {
    for &expansion in Expansion::ALL {
        let mut missing: BTreeSet<_> =
            Chunk::ALL.iter().filter(|chunk| chunk.exists_in(expansion)).collect();
        for seed in 0..60 {
            let bytes = generate::valid(Format::Wdl, Some(expansion), seed).encode().unwrap();
            let mut rest = &bytes[..];
            while let Some((header, after)) = rest.split_first_chunk::<8>() {
                let size = u32::from_le_bytes(header[4..].try_into().unwrap()) as usize;
                missing.retain(|chunk| {
                    size == 0 || !chunk.id().bytes().rev().eq(header[..4].iter().copied())
                });
                rest = &after[size..];
            }
        }
        assert!(missing.is_empty(), "{expansion}: {missing:?}");
    }
}

/// Looks in the `Debug` form, which names each record and field, for every declared one.
fn assert_reaches<T: Generate>(format: Format, seeds: u64) {
    let mut shapes = Vec::new();
    T::describe(&mut shapes);
    let mut missing = BTreeSet::new();
    for shape in shapes.iter().filter(|shape| !shape.rows[0].ty.is_empty()) {
        missing.insert((shape.name, String::new()));
        for row in shape.rows.iter().filter(|row| !row.when.is_empty()) {
            missing.extend([
                (shape.name, format!("{} present", row.name)),
                (shape.name, format!("{} absent", row.name)),
            ]);
        }
    }
    assert!(missing.len() > 60);
    for seed in 0..seeds {
        let text = match generate::valid(format, None, seed) {
            Document::Wld(wld) => format!("{:#?}", wld.fragments()),
            other => format!("{other:#?}"),
        };
        // The record that each depth of indentation is in.
        let mut records = Vec::new();
        for line in text.lines() {
            let depth = (line.len() - line.trim_start().len()) / 4;
            records.resize(depth, "");
            if let (Some(&record), Some((field, value))) =
                (records.last(), line.trim().split_once(": "))
            {
                let state = if matches!(value, "None," | "[],") { "absent" } else { "present" };
                missing.retain(|(name, part)| {
                    *name != record
                        || (!part.is_empty() && part.split_once(' ') != Some((field, state)))
                });
            }
            records.push(
                line.strip_suffix(" {").and_then(|start| start.rsplit(' ').next()).unwrap_or(""),
            );
        }
        if missing.is_empty() {
            return;
        }
    }
    panic!("never generated: {missing:?}");
}

#[test]
fn valid_wlds_reach_every_record_and_every_optional_field() {
    assert_reaches::<wld::Body>(Format::Wld, 2000);
}

#[test]
fn valid_scenes_reach_every_record_and_every_optional_field() {
    assert_reaches::<scn::Body>(Format::Scn, 500);
}

#[test]
fn every_rule_has_a_mutation_that_fires_it() {
    for &format in Format::ALL {
        let expansions = if format == Format::Wdl { Expansion::ALL } else { &Expansion::ALL[..2] };
        let fired: BTreeSet<_> = expansions
            .iter()
            .zip(1..)
            .flat_map(|(&expansion, seed)| laws::contracts(format, expansion, seed))
            .collect();
        let silent: Vec<_> =
            format.rules().iter().map(|rule| rule.id).filter(|id| !fired.contains(id)).collect();
        // No file can break this one: it is about a value that cannot be written.
        assert_eq!(silent, [format!("{format}.unencodable")]);
    }
}
