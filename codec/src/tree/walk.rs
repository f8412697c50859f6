//! Visiting the parts of a value.

use super::{Path, Record, Reference, Step, Type, Value};

/// Visits what a value means, a whole before its parts, and only where `enters` allows the type.
struct Walker<E, V> {
    path: Vec<Step>,
    enters: E,
    visit: V,
}

impl<'a, E: Fn(&Type) -> bool, V: FnMut(&[Step], &'static Type, &Value<'a>)> Walker<E, V> {
    /// Visits the parts of `value`, which is of type `ty` and stands at the walker's path.
    fn parts(&mut self, ty: &Type, value: &Value<'a>) {
        match value {
            Value::List(list) => {
                let item = ty.item().unwrap_or(&Type::Nothing);
                list.iter().enumerate().for_each(|(index, it)| self.part(index.into(), item, &it));
            }
            Value::Record(record) => {
                for (index, field) in record.schema().fields.iter().enumerate() {
                    if !field.is_spelling && (self.enters)(field.ty) {
                        self.part(field.name.into(), field.ty, &record.field(index));
                    }
                }
            }
            _ => {}
        }
    }

    fn part(&mut self, step: Step, ty: &'static Type, value: &Value<'a>) {
        self.path.push(step);
        (self.visit)(&self.path, ty, value);
        self.parts(ty, value);
        self.path.pop();
    }
}

impl<'a> Value<'a> {
    /// Visits every part of the meaning with its path, a list or record before what is in it.
    pub fn walk(&self, mut visit: impl FnMut(&[Step], &Value<'a>)) {
        self.walk_where(|_| true, |path, _, value| visit(path, value));
    }

    /// Visits every record below this value with its path, without looking at lists of numbers.
    pub fn walk_records(&self, mut visit: impl FnMut(&[Step], &Record<'a>)) {
        let enters = |ty: &Type| !ty.is_numeric();
        self.walk_where(enters, |path, _, value| {
            value.as_record().into_iter().for_each(|it| visit(path, it))
        });
    }

    /// Every reference that leads somewhere, by id or by name, with its path.
    pub fn references(&self) -> Vec<(Path, Reference<'a>)> {
        let mut found = Vec::new();
        self.each_reference(|path, reference| found.push((path.into(), reference.clone())));
        found
    }

    pub(crate) fn each_reference(&self, mut visit: impl FnMut(&[Step], &Reference<'a>)) {
        self.walk_where(Type::may_refer, |path, _, value| match value {
            Value::Reference(Reference::None | Reference::Marker(_)) => {}
            Value::Reference(reference) => visit(path, reference),
            _ => {}
        });
    }

    pub(crate) fn walk_where(
        &self,
        enters: impl Fn(&Type) -> bool,
        visit: impl FnMut(&[Step], &'static Type, &Value<'a>),
    ) {
        Walker { path: Vec::new(), enters, visit }.parts(&Type::Nothing, self);
    }
}
