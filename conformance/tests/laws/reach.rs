//! The generators reach every kind of record, every optional field and every rule.

use std::collections::BTreeSet;

use worldcodec::Format;
use worldcodec::tree::{Tree, Type, Value};
use worldcodec::wdl::{Chunk, Expansion};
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

/// Each declared record, and each of its optional fields both present and absent.
fn declared(ty: &Type, all: &mut BTreeSet<(&'static str, &'static str, bool)>) {
    match *ty {
        Type::List { item, .. } => declared(item, all),
        Type::Union(schemas) => schemas().iter().for_each(|it| declared(&Type::Record(it), all)),
        Type::Record(schema) => {
            for field in schema.fields().iter().filter(|field| !field.is_spelling()) {
                if schema.declaration().iter().any(|it| it.name == field.name()) {
                    all.extend(
                        [true, !field.is_optional()].map(|is| (schema.name(), field.name(), is)),
                    );
                }
                declared(field.ty(), all);
            }
        }
        _ => {}
    }
}

fn assert_reaches(format: Format, seeds: u64) {
    let mut missing = BTreeSet::new();
    declared(format.tree_type(), &mut missing);
    assert!(missing.len() > 60);
    for seed in 0..seeds {
        generate::in_any_layout(format, seed).tree().walk(|_, value| {
            let Value::Record(record) = value else { return };
            for (field, value) in record.meaning() {
                let is_empty = value.is_absent() || value.as_list().is_some_and(|it| it.is_empty());
                missing.remove(&(record.schema().name(), field.name(), !is_empty));
            }
        });
        if missing.is_empty() {
            return;
        }
    }
    panic!("never generated: {missing:?}");
}

#[test]
fn valid_wlds_reach_every_record_and_every_optional_field() {
    assert_reaches(Format::Wld, 2000);
}

#[test]
fn valid_scenes_reach_every_record_and_every_optional_field() {
    assert_reaches(Format::Scn, 500);
}

#[test]
fn every_rule_has_a_mutation_that_fires_it_in_both_validators() {
    for &format in Format::ALL {
        let expansions = if format == Format::Wdl { Expansion::ALL } else { &Expansion::ALL[..2] };
        let fired: BTreeSet<_> = expansions
            .iter()
            .zip(1..)
            .flat_map(|(&expansion, seed)| laws::mutations(format, expansion, seed))
            .collect();
        let silent: Vec<_> =
            format.rules().iter().map(|rule| rule.id).filter(|id| !fired.contains(id)).collect();
        // No file can break these: they are about a value that cannot be written as it is.
        let mut expected = vec![format!("{format}.unencodable")];
        expected.extend((format == Format::Wld).then(|| "wld.misread-opaque".into()));
        // Nor can one file alone break these.
        let of_sets = [
            "wdl.wdt-mismatch",
            "wdl.stale-terrain",
            "wdl.missing-wmo",
            "wdl.missing-file",
            "wdl.misnamed",
            "wld.missing-texture",
            "wld.missing-model",
            "wld.misnamed",
        ];
        let is_own = |id: &&str| id.starts_with(format.name());
        expected.extend(of_sets.into_iter().filter(is_own).map(Into::into));
        assert_eq!(silent, expected);
    }
}
