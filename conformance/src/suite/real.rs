//! An ordinary case for each shape that real files have.

use worldcodec::tree::{Schema, Type};
use worldcodec::{Document, Evidence, Format};

use super::{Group, scripted, slug};
use crate::Acceptance;
use crate::case::grade::{Grade, grade};
use crate::census::records::name_of;
use crate::census::{Census, FILE, Shape, Subject, shapes_of, tag};
use crate::file::File;
use crate::generate::filler::{Filler, Script};
use crate::generate::shaped::Choice;

/// Enough for each length of a string with each shape of a record within.
const ATTEMPTS: usize = 32;

/// Files that may have a fragment or a section of a shape, the most ordinary first.
pub(super) type Candidates = fn(&mut Filler<'_, '_, '_>, &Shape, Choice<'_>) -> Vec<Document>;

pub(super) fn shapes(format: Format) -> impl Iterator<Item = &'static Shape> {
    let all = Census::built_in().entries().map(|(shape, _)| shape);
    all.filter(move |shape| (shape.format(), shape.subject()) == (format, Subject::Record))
}

fn holds(ty: &Type, record: &str) -> bool {
    match ty {
        Type::List { item, .. } => holds(item, record),
        Type::Record(schema) => name_of(schema) == record || has_part(schema, record),
        _ => false,
    }
}

fn has_part(schema: &Schema, record: &str) -> bool {
    schema.fields().iter().any(|field| holds(field.ty(), record))
}

impl Group {
    /// The shapes of the fragments or sections, whose types are `types`, and of the records in them.
    pub(super) fn real_records(&mut self, types: &Type, candidates: Candidates) {
        let (Type::Union(schemas), format) = (types, self.format) else { return };
        for shape in shapes(format).filter(|shape| shape.record() != FILE) {
            let outer = schemas().iter().filter(|schema| has_part(schema, shape.record()));
            let hosts =
                outer.flat_map(|schema| Census::built_in().plainest_first(format, name_of(schema)));
            let mut hosts: Vec<_> = hosts.map(|host| (host, Some(shape))).collect();
            if hosts.is_empty() {
                hosts.push((shape, None));
            }
            let choices = hosts.iter().flat_map(|&(host, inner)| {
                (0..ATTEMPTS).map(move |attempt| (host, Choice { inner, attempt }))
            });
            let made = choices.flat_map(|(host, choice)| {
                scripted(format, Script::full(), |filler| candidates(filler, host, choice))
            });
            self.real(shape, made.filter_map(|document| File::encoded(&document).ok()));
        }
    }

    /// Takes the first of `files` that has the shape, and an ordinary or a valid one if there is one.
    pub(super) fn real(&mut self, shape: &Shape, files: impl Iterator<Item = File>) {
        let has_it = |file: &File| {
            file.decode().is_some_and(|it| shapes_of(&it, &file.bytes).contains(shape))
        };
        let mut fitting = Vec::new();
        for file in files.filter(has_it).take(ATTEMPTS / 4) {
            let Grade { acceptance, evidence, .. } = grade(&file.bytes, &file.options());
            fitting.push(((acceptance != Acceptance::Accept, evidence), file));
            if evidence == Evidence::RealFiles {
                break;
            }
        }
        let Some((_, file)) = fitting.into_iter().min_by_key(|it| it.0) else { return };
        let text = shape.to_string();
        let purpose = match Census::built_in().is_real(shape) {
            false => format!("Another library's sample has the shape {text}."),
            true => format!("Real files have the shape {text}."),
        };
        let mut case =
            self.case(&format!("real/{}/{:08x}", slug(shape.record()), tag(&text)), purpose, file);
        case.notes.about = Some(shape.record().into()).filter(|_| shape.record() != FILE);
        case.notes.shape = Some(text);
        self.cases.push(case);
    }
}
