//! An edit by a path into the JSON form.

use serde_json::Value;

use crate::Edit;

/// The fields of a fragment or a section on which it depends what others there are, and its identity.
const SELECTORS: [&str; 9] =
    ["flags", "kind", "shape", "fog_type", "version", "heading_word", "id", "type", "model_id"];

/// The lists in a fragment or a section whose length no other has to match.
#[rustfmt::skip]
const FREE_LISTS: [&str; 18] = [
    "materials", "sprites", "files", "ops", "triangles", "normals", "bone_runs", "triangle_runs", "regions",
    "children", "bones", "nodes", "actions", "records", "walkable", "jumpable", "groups", "compatible",
];

pub(crate) struct PathEdit<'a> {
    pub(crate) steps: Vec<&'a str>,
    /// `None` for a removal.
    pub(crate) value: Option<&'a Value>,
    /// Whether it inserts or removes.
    pub(crate) resizes: bool,
}

impl<'a> PathEdit<'a> {
    pub(crate) fn of(edit: &'a Edit) -> Option<Self> {
        let (path, value, resizes) = match edit {
            Edit::Set { path, value } => (path, Some(value), false),
            Edit::Insert { path, value } => (path, Some(value), true),
            Edit::Remove { path } => (path, None, true),
            _ => return None,
        };
        Some(Self { steps: Self::steps(path), value, resizes })
    }

    pub(super) fn steps(path: &str) -> Vec<&str> {
        path.split(['[', ']', '.']).filter(|step| !step.is_empty()).collect()
    }

    /// Whether it leaves the rest of its fragment or section with the layout that it had. Any other
    /// such edit may leave a record with no encoding, which the models do not predict.
    pub(crate) fn keeps_the_layout(&self) -> bool {
        let key = self.steps.iter().rfind(|step| step.parse::<usize>().is_err()).unwrap_or(&"");
        self.steps.len() > 2
            && if self.resizes {
                FREE_LISTS.contains(key)
            } else {
                !SELECTORS.contains(key) && !key.ends_with("_count")
            }
    }

    /// Makes it in the list that its last step indexes. `None` if it has to be refused.
    pub(super) fn on_list<T>(
        &self,
        list: &mut Vec<T>,
        item: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<()> {
        let index: usize = self.steps.last()?.parse().ok()?;
        match (self.value, self.resizes) {
            (Some(json), true) if index <= list.len() => list.insert(index, item(json)?),
            (Some(json), false) => *list.get_mut(index)? = item(json)?,
            (None, _) if index < list.len() => drop(list.remove(index)),
            _ => return None,
        }
        Some(())
    }

    /// Makes it in the JSON form of its fragment or section.
    pub(super) fn on_item(&self, form: &mut Value) -> Option<()> {
        let (last, way) = self.steps[2..].split_last()?;
        match form.pointer_mut(&way.iter().map(|step| format!("/{step}")).collect::<String>())? {
            Value::Array(items) => self.on_list(items, |json| Some(json.clone())),
            record => record.get_mut(last).zip(self.value).map(|(old, new)| *old = new.clone()),
        }
    }
}
