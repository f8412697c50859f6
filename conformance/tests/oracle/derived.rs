//! Broken readers and writers, derived from the schema: a few for each field and each list.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use serde_json::Value as Json;
use worldcodec::tree::{Path, Record, Reference, Step, Tree, Type, Value};
use worldcodec::{Document, Format};
use worldcodec_conformance::oracle::{Answer, Implementation, Input, Op, Runner, Verdict};
use worldcodec_conformance::site::{bits_of, each_field, each_site, from_bits, width};
use worldcodec_conformance::{Acceptance, Case, Task, suite};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum How {
    /// Keeps so many bits of a number or a reference, or of a float's fraction.
    Narrowed(u32),
    SignLost,
    Constant,
    /// With the next field of its type, or an array's first number with its second.
    Swapped(Option<&'static str>),
    /// Drops the last item or letter.
    CutShort,
    /// Keeps so many bits of a length.
    CountNarrowed(u32),
}

#[derive(Debug)]
pub struct Fault {
    pub format: Format,
    pub field: String,
    pub how: How,
    ty: &'static Type,
    name: &'static str,
}

fn leaf(ty: &'static Type) -> &'static Type {
    ty.item().map_or(ty, leaf)
}

pub fn faults() -> Vec<Fault> {
    let mut all = Vec::new();
    for &format in Format::ALL {
        each_field(format, |name, schema, field| {
            let (ty, mut hows) = (field.ty(), Vec::new());
            match (leaf(ty), width(ty)) {
                (Type::Record(_) | Type::Union(_), _) => {}
                (Type::Float, _) => hows.extend([How::Narrowed(10), How::SignLost, How::Constant]),
                (_, Some(8..)) => hows.extend(
                    [4, 8, 16]
                        .into_iter()
                        .filter(|&it| Some(it * 2) == width(ty) || it == 8 && width(ty) == Some(32))
                        .map(How::Narrowed)
                        .chain([How::SignLost, How::Constant]),
                ),
                (Type::Reference { .. }, _) => hows.extend([
                    How::Narrowed(8),
                    How::Narrowed(15),
                    How::Narrowed(16),
                    How::Constant,
                ]),
                _ => hows.push(How::Constant),
            }
            if matches!(ty, Type::List { len: None, .. } | Type::Text) {
                hows.extend([How::CutShort, How::CountNarrowed(8), How::CountNarrowed(15)]);
            }
            hows.extend(matches!(ty, Type::Name).then_some(How::CutShort));
            let next = schema.fields().iter().skip_while(|it| it.name() != field.name()).nth(1);
            let is_alike =
                |other: &Type| format!("{other:?}") == format!("{ty:?}") && width(ty).is_some();
            hows.extend(
                next.filter(|it| is_alike(it.ty())).map(|it| How::Swapped(Some(it.name()))),
            );
            hows.extend(
                matches!(
                    (ty, ty.item()),
                    (Type::List { len: Some(_), .. }, _)
                        | (_, Some(Type::List { len: Some(_), .. }))
                )
                .then_some(How::Swapped(None)),
            );
            all.extend(hows.into_iter().map(|how| Fault {
                format,
                field: name.into(),
                how,
                ty,
                name: field.name(),
            }));
        });
    }
    all
}

impl Fault {
    pub fn name(&self) -> String {
        format!("{}: {}, {:?}", self.format, self.field, self.how)
    }

    /// The fields that it gives other values in a record.
    pub fn changes<'a>(&self, record: &Record<'a>) -> Vec<(&'static str, Value<'a>)> {
        let old = record.get(self.name);
        let len = old.as_list().map(|it| it.len()).or(old.as_bytes().map(<[u8]>::len)).unwrap_or(0);
        let first = |len: usize| match &old {
            Value::List(list) => list.iter().take(len).collect(),
            text => Value::Text(text.as_bytes().unwrap_or_default()[..len].to_vec().into()),
        };
        let new = match self.how {
            _ if old.is_absent() => return Vec::new(),
            How::Swapped(Some(next)) => {
                let other = record.get(next);
                return if other.is_absent() || other == old {
                    Vec::new()
                } else {
                    vec![(self.name, other), (next, old)]
                };
            }
            How::CutShort if len > 0 => first(len - 1),
            How::CountNarrowed(bits) if len >> bits > 0 => first(len % (1 << bits)),
            How::CutShort | How::CountNarrowed(_) => return Vec::new(),
            _ => self.spoilt(self.ty, &old),
        };
        if new == old { Vec::new() } else { vec![(self.name, new)] }
    }

    fn spoilt<'a>(&self, ty: &Type, value: &Value<'a>) -> Value<'a> {
        let (bits, top) = (bits_of(value).unwrap_or(0), 1 << (width(ty).unwrap_or(1) - 1));
        match (self.how, value, ty) {
            (How::Swapped(_), Value::List(list), Type::List { len: Some(_), .. }) => (0..list
                .len())
                .filter_map(|at| list.get(if at < 2 { 1 - at } else { at }))
                .collect(),
            (_, Value::List(list), Type::List { item, .. }) => {
                list.iter().map(|it| self.spoilt(item, &it)).collect()
            }
            (How::Narrowed(kept), &Value::Reference(Reference::Id(id)), _) => {
                Reference::Id((id % (1 << kept)).max(1)).into()
            }
            (How::Constant, Value::Reference(_), _) => Reference::None.into(),
            (How::Constant, Value::Text(_) | Value::Name(_), _) => "CONSTANT".into(),
            (_, Value::Reference(_), _) => value.clone(),
            (How::Narrowed(kept), Value::Float(_), _) => {
                from_bits(ty, bits >> (23 - kept) << (23 - kept))
            }
            (How::Narrowed(kept), ..) => from_bits(ty, bits % (1 << kept)),
            (How::SignLost, ..) => from_bits(ty, bits & (top - 1)),
            _ => from_bits(ty, 0),
        }
    }
}

/// Our codec, with some faults.
pub struct Faulty<'a>(pub &'a [&'a Fault]);

impl Faulty<'_> {
    /// The file as it reads it, and the changes that a document cannot take since they are derived.
    fn read(&self, input: Input<'_>) -> Answer<(Document, Vec<(Path, Json)>)> {
        let mut document = Document::decode_with(input.data, &input.read_options())?;
        let (mut changes, mut derived) = (Vec::new(), Vec::new());
        each_site(&document.tree(), |site| {
            for fault in self.0.iter().filter(|it| it.field == site.name) {
                let owner = Path::from(&site.path[..site.path.len() - 1]);
                changes.extend(
                    fault
                        .changes(site.record)
                        .into_iter()
                        .map(|(field, it)| (owner.join(field), it.detach())),
                );
            }
        });
        for (path, value) in changes {
            let is_taken = document.set_at(&path, value.clone()).is_ok();
            if !is_taken || value.as_integer().is_some() && document.tree().get(&path)? != value {
                derived.push((path, serde_json::from_str(&value.to_string())?));
            }
        }
        Ok((document, derived))
    }
}

/// Where a path leads in the JSON form.
pub fn at<'j>(form: &'j mut Json, path: &[Step]) -> &'j mut Json {
    path.iter().fold(form, |json, step| match *step {
        Step::Index(index) => &mut json[index],
        Step::Field(name) => &mut json[name],
        _ => unreachable!(),
    })
}

impl Implementation for Faulty<'_> {
    fn name(&self) -> String {
        "broken by derivation".into()
    }

    fn roundtrip(&mut self, input: Input<'_>) -> Answer<Vec<u8>> {
        Ok(self.read(input)?.0.encode()?)
    }

    fn decode(&mut self, input: Input<'_>) -> Answer<String> {
        let (document, derived) = self.read(input)?;
        if derived.is_empty() {
            return Ok(document.to_json());
        }
        let mut form = serde_json::from_str(&document.to_json())?;
        derived.into_iter().for_each(|(path, json)| *at(&mut form, &path) = json);
        Ok(form.to_string())
    }
}

/// The cases that must be accepted, the smallest first.
static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let mut all = suite::cases_where(|it| matches!(it.task, Task::Read(Acceptance::Accept)));
    all.sort_by_key(|it| it.input.len());
    all
});

/// Each fault, with the first few cases in which it makes a difference.
pub static WITNESSES: LazyLock<Vec<(Fault, Vec<&'static Case>)>> = LazyLock::new(|| {
    let mut by_field = HashMap::<_, Vec<(Fault, Vec<&Case>)>>::new();
    faults().into_iter().for_each(|it| {
        by_field.entry((it.format, it.field.clone())).or_default().push((it, Vec::new()))
    });
    for case in CASES.iter() {
        let document = Document::decode_with(&case.input, &case.read_options()).unwrap();
        let most = if case.input.len() > 100_000 { 1 } else { 12 };
        each_site(&document.tree(), |site| {
            for (fault, cases) in
                by_field.get_mut(&(case.format, site.name.into())).into_iter().flatten()
            {
                let is_wanted =
                    cases.len() < most && cases.last().is_none_or(|it| it.name != case.name);
                cases.extend((is_wanted && !fault.changes(site.record).is_empty()).then_some(case));
            }
        });
    }
    BTreeMap::from_iter(by_field).into_values().flatten().collect()
});

/// The faults that change no file which must be accepted, by a part of `field, how`.
#[rustfmt::skip]
const NO_DIFFERENCE: [(&str, &[&str]); 7] = [
    ("EverQuest does not load it, so a file that has it may be refused", &[
        "[particle_sprite", "[sprite_4d", "[wav_info]", "[region].walls", "[region].obstacles", "[region].nearby_regions",
        "[region].render_vert", "[region].vertices", "[float_mesh].unknown1", "[float_mesh].unknown2", "[opaque].type_id",
    ]),
    ("sources disagree on it", &["[sound_provider]", "_distance, ", "params_index"]),
    ("no file has it", &["[effects].records[].render_order", "[effects].records[].unknown"]),
    ("no record has both", &[r#"direction, Swapped(Some("look_at"#]),
    ("its few values are small", &["wdl: version", "wld: version, SignLost", "].kind, ", "].shape, ", "fog_type, "]),
    ("it counts or indexes a list, and no case has 2^31 items, nor can a count have a sign", &[
        "regions, SignLost", "frame_count, SignLost", "children, SignLost", "nodes[].back, SignLost", "nodes[].front, SignLost",
        "nodes[].region, SignLost", "name_id, SignLost", "_count, SignLost", "condition_index, SignLost",
    ]),
    ("the list cannot be so long", &["tiles, CountNarrowed(15)", "sections, CountNarrowed", "].id, CountNarrowed", "files, CountNarrowed", "visibility_lists, CountNarrowed"]),
];

/// Those of `faults` that do not fail under the name of their field, when all are in one codec.
fn unnamed<'a>(faults: &[&'a Fault], case: &Case) -> Vec<&'a Fault> {
    let mut left = faults.to_vec();
    // A file is the quicker to compare, but some faults leave none.
    for op in [Op::Roundtrip, Op::Decode] {
        if left.is_empty() {
            break;
        }
        let report = Runner::new().ops([op]).run_cases(&mut Faulty(&left), [case]);
        let failed = report.checks.iter().filter(|it| it.verdict == Verdict::Failed);
        for cause in failed.flat_map(|it| &it.fault).flat_map(|it| &it.causes) {
            let subject = cause.topic.subject.trim_start_matches("unlisted values of ");
            left.retain(|fault| {
                let of_any_type =
                    format!("fragments[]{}", fault.field.split_once(']').unwrap_or_default().1);
                let is_of_the_next =
                    matches!(fault.how, How::Swapped(Some(next)) if subject.ends_with(next));
                !(subject.starts_with(&fault.field) || subject == of_any_type || is_of_the_next)
            });
        }
    }
    left
}

/// Takes every `steps[0]`th of the small cases from the `first` on, and every `steps[1]`th of the large.
fn assert_caught(first: usize, steps: [usize; 2]) {
    // A large case takes long, so its faults are first tried together.
    let mut together = BTreeMap::<_, Vec<_>>::new();
    for (index, witnessed) in WITNESSES.iter().enumerate().filter(|it| !it.1.1.is_empty()) {
        let (fault, case) = (&witnessed.0, witnessed.1[0]);
        let key = (
            &case.name,
            if case.input.len() > 100_000 { format!("{:?}", fault.how) } else { index.to_string() },
        );
        together.entry(key).or_default().push(witnessed);
    }
    let mut missed = Vec::new();
    let (small, large) =
        together.into_values().partition::<Vec<_>, _>(|it| it[0].1[0].input.len() <= 100_000);
    for group in [small, large]
        .into_iter()
        .zip(steps)
        .flat_map(|(all, step)| all.into_iter().skip(first).step_by(step))
    {
        for fault in unnamed(&Vec::from_iter(group.iter().map(|it| &it.0)), group[0].1[0]) {
            let cases = &group.iter().find(|it| std::ptr::eq(&it.0, fault)).unwrap().1;
            missed.extend(
                cases.iter().all(|case| !unnamed(&[fault], case).is_empty()).then(|| fault.name()),
            );
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn each_even_fault_fails_under_the_name_of_its_field() {
    assert_caught(0, [2, 16]);
}

#[test]
fn each_odd_fault_fails_under_the_name_of_its_field() {
    assert_caught(1, [2, 16]);
}

#[test]
#[ignore = "takes a minute; `just test-long` runs it"]
fn so_does_each_that_only_a_large_file_shows() {
    assert_caught(0, [usize::MAX, 1]);
}

#[test]
fn a_fault_that_changes_no_case_has_a_reason() {
    let idle = Vec::from_iter(
        WITNESSES.iter().filter(|it| it.1.is_empty()).map(|(fault, _)| fault.name()),
    );
    let parts = || NO_DIFFERENCE.iter().flat_map(|it| it.1);
    let unexplained =
        Vec::from_iter(idle.iter().filter(|name| parts().all(|it| !name.contains(it))));
    let unused = Vec::from_iter(parts().filter(|it| idle.iter().all(|name| !name.contains(*it))));
    assert!(unexplained.is_empty() && unused.is_empty(), "{unexplained:#?} {unused:?}");
    crate::assert_documented(&format!("{} derived faults", WITNESSES.len() - idle.len()));
    crate::assert_documented(&format!("Another {} ", idle.len()));
}
