//! What the suite is by construction. Each test works out from the schema what to look for.

mod complete;
mod fair;

use std::sync::LazyLock;

use worldcodec::Document;

use crate::{Acceptance, Case, Task};

static CASES: LazyLock<Vec<Case>> = LazyLock::new(super::cases);

fn decoded(case: &Case) -> Document {
    Document::decode_with(&case.input, &case.read_options()).unwrap()
}

fn to_be_accepted() -> impl Iterator<Item = &'static Case> {
    CASES.iter().filter(|case| matches!(case.task, Task::Read(Acceptance::Accept)))
}
