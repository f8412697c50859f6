//! What version control and file managers leave in a folder.

const REPOSITORIES: [&str; 3] = [".git", ".hg", ".svn"];
const GIT_FILES: [&str; 4] = [".gitattributes", ".github", ".gitignore", ".gitkeep"];
const THUMBNAILS: [&str; 3] = [".DS_Store", "desktop.ini", "Thumbs.db"];

/// Such a folder may hold old versions of every file, as Git LFS keeps them.
pub(super) fn is_repository(name: &str) -> bool {
    REPOSITORIES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

pub(crate) fn is_litter(name: &str) -> bool {
    is_repository(name)
        || GIT_FILES.iter().chain(&THUMBNAILS).any(|known| known.eq_ignore_ascii_case(name))
}

/// What does not pass between a folder and an archive: litter, and any name that starts with a dot,
/// since such files hold secrets and settings.
pub(crate) fn is_hidden(name: &str) -> bool {
    is_litter(name) || (name.starts_with('.') && !matches!(name, "." | ".."))
}

/// Whether the path is that of a file manager's cache, which no one would miss.
pub(crate) fn is_thumbnails(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    THUMBNAILS.iter().any(|known| known.eq_ignore_ascii_case(name))
}
