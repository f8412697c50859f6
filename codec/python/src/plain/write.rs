//! From the tree to the plain form.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyList, PyTuple};
use worldcodec::tree::{Field, Record, Reference, Type, Value};

use super::number::{Number, widened};
use crate::failure::{Failure, Outcome};
use crate::schemas::Schemas;

impl Schemas {
    pub fn to_plain<'py>(
        self,
        py: Python<'py>,
        value: &Value<'_>,
        ty: &Type,
    ) -> Outcome<Bound<'py, PyAny>> {
        Ok(match value {
            Value::Bool(it) => it.into_bound_py_any(py),
            Value::Integer(it) | Value::Enum(it, _) => it.into_bound_py_any(py),
            Value::Float(it) => widened(*it).into_bound_py_any(py),
            Value::Reference(Reference::Id(id)) => id.into_bound_py_any(py),
            Value::Reference(Reference::Dangling(it)) => ("dangling", it).into_bound_py_any(py),
            Value::Reference(Reference::Marker(it)) => ("marker", it).into_bound_py_any(py),
            Value::Name(name) if !name.is_none() && name.as_bytes().is_none() => {
                name.as_unresolved().into_bound_py_any(py)
            }
            Value::Reference(Reference::Name(name)) if name.as_unresolved().is_some() => {
                ("unresolved", name.as_unresolved()).into_bound_py_any(py)
            }
            Value::List(_) if self.is_packed(ty) => {
                let mut bytes = Vec::new();
                pack(value, ty, &mut bytes);
                Ok(PyByteArray::new(py, &bytes).into_any())
            }
            Value::List(list) => {
                let items = list.iter().map(|it| self.to_plain(py, &it, ty.item().unwrap_or(ty)));
                PyList::new(py, items.collect::<Outcome<Vec<_>>>()?).map(Bound::into_any)
            }
            Value::Record(record) => return self.record_to_plain(py, record),
            other => other.as_bytes().map(latin1).into_bound_py_any(py),
        }?)
    }

    fn record_to_plain<'py>(
        self,
        py: Python<'py>,
        record: &Record<'_>,
    ) -> Outcome<Bound<'py, PyAny>> {
        let name = record.schema().name();
        let position = self.position(record.schema());
        let position =
            position.ok_or_else(|| Failure::invalid(format!("a {name} has no class here")))?;
        let layout =
            Some(record.get("layout")).filter(|it| !it.is_absent()).map(|it| it.to_string());
        let mut parts = vec![position.into_bound_py_any(py)?, layout.into_bound_py_any(py)?];
        for (field, value) in record.meaning() {
            parts.push(self.to_plain(py, &as_field(value, field), field.ty())?);
        }
        Ok(PyTuple::new(py, parts)?.into_any())
    }
}

/// In a field, `None` is kept for one that is absent.
fn as_field<'a>(value: Value<'a>, field: &Field) -> Value<'a> {
    match (&value, field.may_be_absent()) {
        (Value::Reference(Reference::None), true) => 0.into(),
        (Value::Name(name), true) if name.is_none() => 0.into(),
        // The JSON form may leave these out.
        (Value::Absent, false) if field.ty().item().is_some() => {
            std::iter::empty::<Value<'_>>().collect()
        }
        (Value::Absent, false) if matches!(field.ty(), Type::Bool) => false.into(),
        _ => value,
    }
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn pack(value: &Value<'_>, ty: &Type, bytes: &mut Vec<u8>) {
    match (value, ty.item().map(|item| (item, Number::of(item)))) {
        (Value::List(list), Some((_, Some(number)))) => {
            list.iter().for_each(|item| number.put(&item, bytes));
        }
        (Value::List(list), Some((item, None))) => {
            list.iter().for_each(|it| pack(&it, item, bytes))
        }
        (Value::Record(record), _) => {
            record.meaning().for_each(|(it, value)| pack(&value, it.ty(), bytes))
        }
        _ => Number::of(ty).into_iter().for_each(|number| number.put(value, bytes)),
    }
}
