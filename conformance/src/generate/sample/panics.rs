//! Catches a property's panic, even under libfuzzer-sys, whose hook aborts.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

#[derive(Default)]
pub(super) struct Panic {
    /// The file and line.
    pub(super) place: Option<(String, u32)>,
    pub(super) report: String,
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static LAST: RefCell<Panic> = RefCell::default();
}

pub(super) fn caught(run: impl FnOnce()) -> Option<Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let outer = panic::take_hook();
        panic::set_hook(Box::new(move |info| match IS_CATCHING.get() {
            true => LAST.set(Panic {
                place: info.location().map(|it| (it.file().into(), it.line())),
                report: info.to_string(),
            }),
            false => outer(info),
        }));
    });
    let was_catching = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    IS_CATCHING.set(was_catching);
    outcome.is_err().then(|| LAST.take())
}
