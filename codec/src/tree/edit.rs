//! Viewing, building and changing a value by its tree.

use super::node::{Part, Typed};
use super::path::{Place, no_such_item};
use super::{Locate, Record, Step, Type, Value};
use crate::core::error::{Result, error};

/// A file, a record or any part of one.
///
/// A change is made in place, and one that fails changes nothing. It does what the same change to
/// the JSON form would: it may leave a value that does not encode or validate. A format's own
/// methods, such as [`Wld::remove`](crate::wld::Wld::remove), refuse more and tidy up after them.
pub trait Tree: sealed::Sealed {
    /// The typed view.
    fn tree(&self) -> Value<'_>;

    /// Replaces the part at `path`. [`Value::Absent`] takes an optional field away.
    ///
    /// A whole number will do for a float or a reference's id, and text for a name or an
    /// enumeration's value.
    ///
    /// # Errors
    ///
    /// If there is no such part, or the value does not fit its type.
    fn set_at<'v>(
        &mut self,
        path: &(impl Locate + ?Sized),
        value: impl Into<Value<'v>>,
    ) -> Result<()> {
        let steps = path.steps(&self.tree())?;
        self.part().set(&steps, &value.into())
    }

    /// Puts an item into a list, where `path` ends in the index that it is to have.
    ///
    /// # Errors
    ///
    /// If there is no such list, the index is past its end, or the item does not fit.
    fn insert_at<'v>(
        &mut self,
        path: &(impl Locate + ?Sized),
        item: impl Into<Value<'v>>,
    ) -> Result<()> {
        splice(self, path, 0, Some(item.into()))
    }

    /// Takes the item at `path` out of its list.
    ///
    /// # Errors
    ///
    /// If there is no such item, or the list has a fixed length.
    fn remove_at(&mut self, path: &(impl Locate + ?Sized)) -> Result<()> {
        splice(self, path, 1, None)
    }
}

/// A type that can be built from its tree.
pub trait FromTree: Tree + Sized {
    /// The type of its tree.
    fn tree_type() -> &'static Type;

    /// Builds it. A record's fields are taken by name, and any others are left aside.
    ///
    /// # Errors
    ///
    /// If a part is missing or does not fit its type; the error has its path.
    fn from_tree(value: &Value<'_>) -> Result<Self>;
}

pub(crate) mod sealed {
    pub trait Sealed {
        fn part(&mut self) -> &mut dyn super::Part;
    }
}

impl<T: Typed> sealed::Sealed for T {
    fn part(&mut self) -> &mut dyn Part {
        self
    }
}

impl<T: Typed> Tree for T {
    fn tree(&self) -> Value<'_> {
        self.view()
    }
}

impl<T: Typed> FromTree for T {
    fn tree_type() -> &'static Type {
        T::TYPE
    }

    fn from_tree(value: &Value<'_>) -> Result<Self> {
        T::build(value)
    }
}

impl<T: Typed> Part for T {
    fn set(&mut self, steps: &[Step], value: &Value<'_>) -> Result<()> {
        if let Some((part, rest)) = self.part_mut(steps) {
            let taken = &steps[..steps.len() - rest.len()];
            return part.set(rest, value).map_err(|error| error.under(taken));
        }
        let mut changed =
            T::build(&replaced(&Place { value: self.view(), ty: *T::TYPE }, steps, value)?)?;
        // Spelling is advice, which the writer follows only while it fits. The old goes by
        // position, so what an item has brought to its new place comes last.
        for spelling in [self.spelling(), changed.spelling().detach()] {
            if !spelling.is_absent() {
                changed.respell(&spelling)?;
            }
        }
        *self = changed;
        Ok(())
    }
}

/// The value at `place`, with `new` at the end of `steps`.
fn replaced<'a>(place: &Place<'a>, steps: &[Step], new: &Value<'a>) -> Result<Value<'a>> {
    let Some((&step, rest)) = steps.split_first() else { return Ok(new.clone()) };
    let part = replaced(&place.step(step)?, rest, new).map_err(|error| error.within(step))?;
    let pick = |own: Step, old: Value<'a>| if own == step { part.clone() } else { old };
    Ok(match (&place.value, place.schema()) {
        (Value::List(list), _) => {
            list.iter().enumerate().map(|(at, it)| pick(at.into(), it)).collect()
        }
        (old, Some(schema)) => {
            let old = |at: usize| old.as_record().map(|record| record.field(at)).into();
            let fields = schema.fields.iter().enumerate();
            Record::new(schema, fields.map(|(at, field)| pick(field.name.into(), old(at)))).into()
        }
        (old, None) => old.clone(),
    })
}

/// Takes `removed` items out at `path`, and puts `added` there.
fn splice(
    tree: &mut (impl Tree + ?Sized),
    path: &(impl Locate + ?Sized),
    removed: usize,
    added: Option<Value<'_>>,
) -> Result<()> {
    let steps = path.steps(&tree.tree())?;
    let [to_list @ .., Step::Index(index)] = &*steps else {
        return Err(error!(InvalidArgument, "this is not an item of a list").under(&steps));
    };
    tree.tree().type_at(&*steps)?;
    let list = tree.tree().get(to_list)?.detach();
    let mut items: Vec<_> = list.as_list().into_iter().flat_map(|list| list.iter()).collect();
    if index.saturating_add(removed) > items.len() {
        return Err(no_such_item(*index).under(to_list));
    }
    items.splice(*index..index + removed, added);
    tree.part().set(to_list, &items.into_iter().collect())
}
