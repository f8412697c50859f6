//! A fault in the JSON report, where the first cause is repeated for the sake of short queries.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

use crate::oracle::{Cause, Fault};

const REPEATED: [&str; 7] = ["kind", "message", "offset", "field", "expected", "got", "note"];

impl Serialize for Fault {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = Vec::from_iter(self.causes.iter().map(|cause| cause.topic.to_string()));
        let mut fault = json!({"causes": names, "stderr": self.stderr, "details": self.causes});
        for (index, name) in names.into_iter().enumerate() {
            fault["details"][index]["name"] = name.into();
        }
        REPEATED.iter().for_each(|key| fault[key] = fault["details"][0][key].clone());
        fault.serialize(serializer)
    }
}

/// The causes of an earlier release have a name, and no topic or id. Those of the first release are
/// only names.
impl<'de> Deserialize<'de> for Fault {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Stored {
            causes: Vec<String>,
            #[serde(default)]
            details: Vec<serde_json::Map<String, Value>>,
            stderr: Option<String>,
            #[serde(flatten)]
            first: serde_json::Map<String, Value>,
        }

        let Stored { causes: names, mut details, stderr, first } =
            Stored::deserialize(deserializer)?;
        details.resize(details.len().max(names.len()), first);
        let cause = |(mut stored, name): (serde_json::Map<_, _>, String)| {
            stored.entry("subject").or_insert(name.clone().into());
            stored.entry("id").or_insert(name.into());
            if let Some(Value::Object(trace)) = stored.get_mut("trace")
                && let Some(general) = trace.remove("general")
            {
                trace.insert("broader".into(), json!({"subject": general}));
            }
            Cause::deserialize(Value::Object(stored)).map_err(D::Error::custom)
        };
        let causes = details.into_iter().zip(names).map(cause).collect::<Result<Vec<_>, _>>()?;
        match causes.is_empty() {
            true => Err(D::Error::custom("a fault has no cause")),
            false => Ok(Self { causes, stderr }),
        }
    }
}
