//! Catches the panic of a property or an implementation, even under libfuzzer-sys, whose hook aborts.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

#[derive(Default)]
pub(crate) struct Panic {
    /// The file, line and column.
    pub place: Option<String>,
    pub message: String,
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static LAST: RefCell<Panic> = RefCell::default();
}

pub(crate) fn caught<T>(run: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let outer = panic::take_hook();
        panic::set_hook(Box::new(move |info| match IS_CATCHING.get() {
            true => LAST.set(Panic {
                place: info.location().map(ToString::to_string),
                message: info.payload_as_str().unwrap_or("no message").into(),
            }),
            false => outer(info),
        }));
    });
    let was_catching = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    IS_CATCHING.set(was_catching);
    outcome.map_err(|_| LAST.take())
}
