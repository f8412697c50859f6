//! Among the cases that must be accepted, every field takes all that it can.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use worldcodec::tree::{Locate, Path, Reference, Tree, Type, Value};
use worldcodec::wld::FragmentId;
use worldcodec::{Detail, Document, Format, Role, Status, check, explain};

use super::{CASES, decoded, to_be_accepted};
use crate::case::grade::grade;
use crate::file::File;
use crate::site::{bits_of, each_field, each_site, from_bits, name_at, width};
use crate::suite::sizes::LONGEST_REAL;
use crate::{Acceptance, Case, Task};

type Witnesses = HashMap<String, (&'static Case, Path)>;

/// What the cases have in one field.
#[derive(Default)]
struct Seen {
    /// For each place in an array, the bits that are set somewhere and those that are clear, with the
    /// first number there in each variant of the record.
    bits: BTreeMap<usize, (u32, u32, Witnesses)>,
    numbers: BTreeSet<u32>,
    longest: usize,
    targets: BTreeSet<u32>,
    /// The other fields of its record that it has met, and whether it has differed from each.
    neighbours: HashMap<&'static str, bool>,
}

/// How many numbers an item has, if that is fixed.
fn places(ty: &Type) -> usize {
    match ty {
        Type::List { item, len, .. } => len.unwrap_or(1) * places(item),
        _ => 1,
    }
}

static SEEN: LazyLock<HashMap<(Format, String), Seen>> = LazyLock::new(|| {
    let mut all = HashMap::<_, Seen>::new();
    for case in to_be_accepted() {
        let document = decoded(case);
        each_site(&document.tree(), |site| {
            if site.value.is_absent() {
                return;
            }
            let (seen, mut count) = (all.entry((case.format, site.name.into())).or_default(), 0);
            let len =
                site.value.as_list().map(|it| it.len()).or(site.value.as_bytes().map(<[u8]>::len));
            seen.longest = seen.longest.max(len.unwrap_or(0));
            let variant = site.variant();
            let mut note = |below: &[_], value: &Value<'_>| {
                if let Some(bits) = bits_of(value) {
                    let (set, clear, first) =
                        seen.bits.entry(count % places(site.field.ty())).or_default();
                    (*set, *clear, count) = (*set | bits, *clear | !bits, count + 1);
                    first.entry(variant.clone()).or_insert_with(|| {
                        (case, site.path.iter().chain(below).copied().collect())
                    });
                    seen.numbers.extend(matches!(value, Value::Enum(..)).then_some(bits));
                } else if let (Value::Reference(Reference::Id(id)), Document::Wld(wld)) =
                    (value, &document)
                {
                    seen.targets.extend(wld.get(FragmentId(*id)).map(|it| it.body.tag()));
                } else if let Value::Text(text) = value {
                    let (set, clear, _) = seen.bits.entry(0).or_default();
                    text.iter().for_each(|&byte| {
                        (*set, *clear) = (*set | u32::from(byte), *clear | u32::from(!byte))
                    });
                }
            };
            note(&[], site.value);
            if !matches!(leaf(site.field.ty()), Type::Record(_) | Type::Union(_)) {
                site.value.walk(note);
            }
            if len != Some(0) {
                for (other, value) in site
                    .record
                    .meaning()
                    .filter(|it| it.0.name() != site.field.name() && !it.1.is_absent())
                {
                    let differs = seen.neighbours.entry(other.name()).or_default();
                    *differs = *differs || value != *site.value;
                }
            }
        });
    }
    all
});

fn leaf(ty: &'static Type) -> &'static Type {
    ty.item().map_or(ty, leaf)
}

/// The fields that no file has which must be accepted, by how their names start.
const IN_NO_SUCH_FILE: [(&str, &str); 15] = [
    ("fragments[sprite_4d", "EverQuest has no loader for it"),
    ("fragments[particle_sprite", "likewise"),
    ("fragments[wav_info]", "likewise"),
    ("fragments[region].vertices", "EverQuest reads no such list"),
    ("fragments[region].nearby_regions", "likewise"),
    ("fragments[region].render_vertices", "likewise"),
    ("fragments[region].walls", "likewise"),
    ("fragments[region].obstacles", "likewise"),
    ("fragments[float_mesh].unknown2", "likewise"),
    ("sections[effects].records[].render_order", "only the second version has it"),
    ("sections[effects].records[].unknown", "likewise"),
    ("sections[sound_provider]", "an open question"),
    ("allow_renumbering", "an option of the JSON form"),
    ("unknown_chunks[].id", "four letters, which are not read as a value"),
    (
        "fragments[opaque].name",
        "only the types that EverQuest has no loader for are known to have one",
    ),
];

/// Calls `check` for each field of each format that such files have, and fails with all that it gives.
#[track_caller]
fn assert_of_each_field(
    check: impl Fn(&str, &'static Type, Vec<(&'static str, u32)>, &Seen) -> Vec<String>,
) {
    let mut wrong = Vec::new();
    for &format in Format::ALL {
        each_field(format, |name, schema, field| match SEEN.get(&(format, name.into())) {
            _ if IN_NO_SUCH_FILE.iter().any(|it| name.starts_with(it.0)) => {}
            Some(seen) => wrong.extend(
                check(name, field.ty(), schema.bits(field.name()).collect(), seen)
                    .iter()
                    .map(|it| format!("{name}: {it}")),
            ),
            None => wrong.push(format!("{name}: no case has it")),
        });
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Whether a file that differs from a case in one bit has to be accepted too.
fn may_flip(case: &Case, path: &Path, ty: &Type, bit: u32) -> bool {
    let mut document = decoded(case);
    let flipped = from_bits(ty, bits_of(&document.tree().get(path).unwrap()).unwrap() ^ bit);
    let file = document.set_at(path, flipped).ok().and_then(|()| File::encoded(&document).ok());
    file.is_some_and(|it| {
        it.bytes != case.input && grade(&it.bytes, &it.options()).acceptance == Acceptance::Accept
    })
}

#[test]
fn every_bit_is_set_and_clear_as_far_as_a_valid_file_allows() {
    assert_of_each_field(|_, ty, _, seen| {
        let width = width(ty).or(matches!(leaf(ty), Type::Text).then_some(8)).unwrap_or(0);
        let mut stuck = Vec::from_iter(
            (width > 0 && seen.bits.len() < places(ty)).then(|| "it is always empty".into()),
        );
        for (place, (set, clear, first)) in &seen.bits {
            let is_free = |bit: &u32| {
                first.is_empty()
                    || first.values().any(|(case, path)| may_flip(case, path, ty, *bit))
            };
            let bits = (0..width)
                .map(|bit| 1 << bit)
                .filter(|bit| set & clear & bit == 0)
                .filter(is_free)
                .sum::<u32>();
            stuck.extend(
                (bits != 0).then(|| format!("bits {bits:#x} of number {place} never change")),
            );
        }
        stuck
    });
}

#[test]
fn any_two_fields_of_a_record_differ_somewhere() {
    assert_of_each_field(|name, _, _, seen| {
        // Any other value than 0 is disputed in these two.
        let alike = seen
            .neighbours
            .iter()
            .filter(|it| !(*it.1 || name.contains("samples_3d") && it.0.ends_with("_distance")));
        alike.map(|it| format!("always equals {}", it.0)).collect()
    });
}

#[test]
fn every_listed_value_known_flag_and_type_of_target_occurs() {
    assert_of_each_field(|name, ty, flags, seen| {
        let (set, clear, _) = seen.bits.get(&0).cloned().unwrap_or_default();
        let unread = [
            ("HAS_UNKNOWN2", "float_mesh"),
            ("NODES_HAVE_PLANES", "sprite_3d_def"),
            ("HAS_SPHERE", "region"),
            ("HAS_LOCATION", "[actor]"),
        ];
        let is_fixed = |flag| unread.iter().any(|it| it.0 == flag && name.contains(it.1));
        let flags = flags
            .into_iter()
            .filter(|&(flag, bit)| set & clear & bit == 0 && !is_fixed(flag))
            .map(|it| it.0.to_owned());
        flags
            .chain(match leaf(ty) {
                // What follows an ambient light is an open question.
                Type::Enum(names) => names
                    .values()
                    .filter(|it| !seen.numbers.contains(&(it.1 as u32)) && it.0 != "ambient")
                    .map(|it| it.0)
                    .collect(),
                Type::Reference { targets, .. } => targets
                    .iter()
                    .filter(|it| !seen.targets.contains(it))
                    .map(|it| format!("{it:#x}"))
                    .collect(),
                _ => Vec::new(),
            })
            .collect()
    });
}

/// The numbers that a valid file keeps small, by how their names end. `^` is the start.
const BOUNDED: [(&str, &str); 22] = [
    ("params_index", "more than 16 bits are disputed"),
    ("condition_count", "it has a sign, and reaches 32,767"),
    ("condition_index", "likewise"),
    ("object_count", "likewise"),
    ("tile_offsets.chunk_size", "fixed"),
    ("tiles[].chunk_size", "fixed"),
    ("holes.chunk_size", "fixed"),
    ("ocean.chunk_size", "fixed"),
    ("version.chunk_size", "fixed"),
    ("^version", "fixed in a map"),
    ("wmo_paths", "the byte map folds a longer MWID. Its offsets follow the size of MWMO"),
    ("extra_count", "the game keeps 16 files"),
    ("[float_mesh].unknown1", "the game takes it for the top of a count"),
    ("type_id", "the game has loaders up to 0x37"),
    ("nearby_region_count", "EverQuest reads no nearby regions"),
    ("[region].obstacle_count", "nor obstacles"),
    ("[region].vertex_count", "nor vertices"),
    ("render_vertex_count", "of either kind"),
    ("wall_count", "nor walls"),
    ("visibility_list_count", "and one list"),
    ("type.length", "a section's name is fixed"),
    ("end.length", "likewise"),
];

#[test]
fn every_count_size_offset_index_and_reference_passes_16_bits() {
    let mut largest = BTreeMap::<_, (u32, usize)>::new();
    for case in to_be_accepted() {
        let (document, mut names) = (decoded(case), HashMap::new());
        let tree = document.tree();
        explain(&case.input, &case.read_options(), Detail::Folded, |span| {
            if matches!(span.role, Role::Count | Role::Reference) && span.length <= 4 {
                let bytes = case.input[span.offset..][..span.length].iter().rev();
                let number = bytes
                    .fold(0, |number, &byte| number << 8 | u32::from(byte))
                    .cast_signed()
                    .unsigned_abs();
                let (item, rest) = span
                    .path
                    .split_once(']')
                    .filter(|_| case.format != Format::Wdl)
                    .unwrap_or(("", &span.path));
                if !names.contains_key(item) {
                    names = HashMap::from([(
                        item.to_owned(),
                        name_at(&tree, &item.steps(&tree).unwrap()),
                    )]);
                }
                let name = names[item]
                    .chars()
                    .chain(rest.chars().filter(|it| !it.is_ascii_digit()))
                    .collect::<String>();
                let most = largest.entry((case.format, name)).or_default();
                *most = (most.0.max(number), span.length);
            }
        })
        .unwrap();
    }
    // These two are the same number in every type of fragment.
    for end in ["].size", "].name"] {
        let of_all = largest.extract_if(.., |(format, name), _| {
            *format == Format::Wld && name.ends_with(end) && name.matches('[').count() == 1
        });
        let most = of_all.map(|it| it.1).max().unwrap();
        largest.insert((Format::Wld, format!("fragments[{end}")), most);
    }
    for &format in Format::ALL {
        each_field(format, |name, _, field| {
            let bits = SEEN
                .get(&(format, name.into()))
                .into_iter()
                .flat_map(|it| it.bits.values())
                .map(|it| it.0)
                .max();
            if let (Type::Integer { .. }, Some(width @ 8..), Some(bits)) =
                (leaf(field.ty()), width(field.ty()), bits)
            {
                largest.insert((format, name.into()), (bits, width as usize / 8));
            }
        });
    }
    let is_small = |&(number, bytes): &(u32, usize)| number < 1 << (8 * bytes - 1).min(16);
    let mut small = Vec::from_iter(
        largest.iter().filter(|it| is_small(it.1)).map(|it| (it.0.1.as_str(), it.1.0)),
    );
    small.retain(|(name, _)| IN_NO_SUCH_FILE.iter().all(|it| !name.starts_with(it.0)));
    let idle = Vec::from_iter(
        BOUNDED.iter().filter(|it| small.iter().all(|own| !format!("^{}", own.0).ends_with(it.0))),
    );
    small.retain(|(name, _)| BOUNDED.iter().all(|it| !format!("^{name}").ends_with(it.0)));
    assert!(
        largest.len() > 400 && small.is_empty() && idle.is_empty(),
        "{small:?}, and not small: {idle:?}"
    );
}

#[test]
fn every_size_reaches_the_largest_real_one() {
    for (name, len) in LONGEST_REAL {
        let case = format!("wld/size/{}/largest-real", crate::suite::slug_of_field(name));
        let case =
            to_be_accepted().find(|it| it.name == case).unwrap_or_else(|| panic!("no {case}"));
        let mut longest = 0;
        each_site(&decoded(case).tree(), |site| {
            longest = longest
                .max(site.value.as_list().filter(|_| site.name == name).map_or(0, |it| it.len()))
        });
        assert_eq!(longest, len, "{name}");
    }
    let wlds = || to_be_accepted().filter(|it| it.format == Format::Wld);
    let word =
        |case: &Case, at: usize| u32::from_le_bytes(case.input[at..at + 4].try_into().unwrap());
    // Fragments, regions, the largest fragment, the pool and its strings.
    for (at, real) in [(8, 35_519), (12, 7611), (16, 534_136), (20, 854_804), (24, 35_705)] {
        assert!(
            wlds().filter(|it| it.name.contains("/size/")).any(|it| word(it, at) >= real),
            "{at}"
        );
    }
    assert!(wlds().any(|it| it.input.len() >= 6_488_552));
}

#[test]
fn maps_of_50_257_and_4096_tiles_are_read_edited_and_converted() {
    let mut found = BTreeSet::new();
    for case in CASES.iter().filter(|it| it.name.contains("/size/tiles/")) {
        let Document::Wdl(map) = decoded(case) else { panic!() };
        let job = match case.task {
            Task::Read(Acceptance::Accept) => "read",
            Task::Edit { expected: Some(_), .. } => "edit",
            Task::Convert { expected: Some(_), .. } => "convert",
            _ => panic!("{} has to be refused", case.name),
        };
        found.insert((map.tiles().len(), job));
    }
    assert_eq!(
        found,
        [50, 257, 4096]
            .into_iter()
            .flat_map(|tiles| ["read", "edit", "convert"].map(|job| (tiles, job)))
            .collect()
    );
}

/// A large case takes its grade from a small one, to save time.
#[test]
fn every_large_case_is_as_valid_as_its_grade_says() {
    for case in CASES.iter().filter(|it| it.name.contains("/size/")) {
        let report = check(&case.input, &case.read_options());
        let flaws = report.findings.iter().filter(|it| {
            it.severity > worldcodec::Severity::Note && it.rule != "wld.unknown-fragment"
        });
        assert!(
            report.status == Status::Valid && flaws.count() == 0,
            "{}: {:?}",
            case.name,
            report.findings.first()
        );
    }
}
