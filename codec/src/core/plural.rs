//! Numbers in messages, with words that agree.

use std::fmt::Display;

/// "1 byte" or "2 bytes".
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    counted_as(count, noun, &format!("{noun}s"))
}

/// As [`counted`], where more changes than an "s": "1 byte follows" or "2 bytes follow".
pub(crate) fn counted_as(count: impl Display, one: &str, many: &str) -> String {
    let count = count.to_string();
    format!("{count} {}", if count == "1" { one } else { many })
}

/// "there is 1 bone" or "there are 2 bones".
pub(crate) fn there_are(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("there {} {}", if count == "1" { "is" } else { "are" }, counted(&count, noun))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_is_singular() {
        assert_eq!([0, 1, 11].map(|n| counted(n, "byte")), ["0 bytes", "1 byte", "11 bytes"]);
        assert_eq!([1, 2].map(|n| counted_as(n, "vertex", "vertices")), ["1 vertex", "2 vertices"]);
        assert_eq!([1, 2].map(|n| there_are(n, "bone")), ["there is 1 bone", "there are 2 bones"]);
    }
}
