//! Reads the fields of a typed tree by name. Whatever is not there is empty, or zero.

use worldcodec::tree::Value;

pub(crate) trait Fields<'a> {
    fn field(&self, key: &str) -> Value<'a>;

    fn integer(&self, key: &str) -> i64 {
        self.field(key).as_integer().unwrap_or(0)
    }

    fn len(&self, key: &str) -> usize {
        self.field(key).as_list().map_or(0, |list| list.len())
    }

    fn items(&self, key: &str) -> Vec<Value<'a>> {
        self.field(key).as_list().map_or(Vec::new(), |list| list.iter().collect())
    }

    fn integers(&self, key: &str) -> Vec<i64> {
        self.items(key).iter().filter_map(Value::as_integer).collect()
    }

    fn has(&self, key: &str) -> bool {
        !self.field(key).is_absent()
    }

    /// Of a fragment or a section.
    fn kind(&self) -> &'static str;
}

impl<'a> Fields<'a> for Value<'a> {
    fn field(&self, key: &str) -> Self {
        self.as_record().map_or(Self::Absent, |record| record.get(key))
    }

    fn kind(&self) -> &'static str {
        self.as_record().and_then(|record| record.schema().type_name()).unwrap_or_default()
    }
}
