//! The native part of the Python package. It has no interface for users: `python/worldcodec` does.
//!
//! Python owns the objects that users see, so none of them can dangle. They cross to the codec's
//! typed tree in a [plain form](plain), and each call that may take long lets go of the GIL.

mod failure;
mod file;
mod plain;
mod schemas;
mod sets;
mod storage;
mod writing;

/// glibc gives a freed map's pages back at once, and faulting them in again takes ten times as
/// long as encoding it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::file::File;
    #[pymodule_export]
    use crate::schemas::{Schemas, eras, expansion_named};
    #[pymodule_export]
    use crate::sets::{check_bytes, check_files, diff_members, rules};
    #[pymodule_export]
    use crate::storage::{Gateway, Listfile, Members, holds_members, read_path};
    #[pymodule_export]
    use crate::writing::{edit_archive, pack, save};
}
