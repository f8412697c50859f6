//! Command lines that a shell splits into exactly the words that they were made of.

/// For the shells of this system.
pub(super) fn native_line(words: &[&str]) -> String {
    if cfg!(windows) { windows_line(words) } else { posix_line(words) }
}

pub(super) fn posix_line(words: &[&str]) -> String {
    let quote = |word: &&str| match has_only(word, "_-./:,+@") {
        true => (*word).to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// For both cmd and PowerShell, if they have a way in common to say each word. Otherwise for
/// PowerShell, with an `&` in front, at which cmd refuses the whole line.
fn windows_line(words: &[&str]) -> String {
    let shared = words.iter().enumerate().map(|(position, word)| match position {
        0 => shared_program(word),
        _ => shared_argument(word),
    });
    let quoted = shared.collect::<Option<Vec<_>>>().unwrap_or_else(|| {
        ["&".into()].into_iter().chain(words.iter().map(|word| powershell_word(word))).collect()
    });
    quoted.join(" ")
}

/// To PowerShell a line that starts with a quote is a string, so the quote opens later.
fn shared_program(path: &str) -> Option<String> {
    if is_plain_on_windows(path) {
        return Some(path.into());
    }
    let (start, rest) = path.split_once('\\').filter(|(start, _)| is_plain_on_windows(start))?;
    Some(format!(r"{start}\{}", shared_argument(rest)?))
}

fn shared_argument(word: &str) -> Option<String> {
    if is_plain_on_windows(word) {
        return Some(word.into());
    }
    // Between double quotes, each of these still means something to one of the two.
    let is_active = |c: char| c.is_control() || "\"%!$`\u{201C}\u{201D}\u{201E}".contains(c);
    (!word.contains(is_active) && !word.ends_with('\\')).then(|| format!("\"{word}\""))
}

fn powershell_word(word: &str) -> String {
    if is_plain_on_windows(word) {
        return word.into();
    }
    // PowerShell takes typographic quotes for plain ones.
    let is_quote = |c| matches!(c, '\'' | '\u{2018}'..='\u{201B}');
    let doubled = word.chars().flat_map(|c| std::iter::repeat_n(c, 1 + usize::from(is_quote(c))));
    format!("'{}'", doubled.collect::<String>())
}

/// PowerShell splits a flag such as `-Da.b` at its dot or colon.
fn is_plain_on_windows(word: &str) -> bool {
    has_only(word, if word.starts_with('-') { "_-" } else { r"_-./:+\" })
}

/// Whether it is one or more letters, digits and `marks`.
fn has_only(word: &str, marks: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_posix_shell_expands_nothing() {
        assert_eq!(posix_line(&["a", "", "it's $HOME"]), r"a '' 'it'\''s $HOME'");
    }

    #[test]
    fn cmd_and_powershell_share_a_line_where_they_can() {
        let words = [r"C:\My Tools\w.exe", "--", r".\a\", "it's a&b", "{input}", "-Da.b", "a,b"];
        let line = r#"C:\"My Tools\w.exe" -- .\a\ "it's a&b" "{input}" "-Da.b" "a,b""#;
        assert_eq!(windows_line(&words), line);
    }

    #[test]
    fn any_other_line_is_for_powershell_alone() {
        for word in ["$HOME", "%PATH%", "!a!", "`a", "a\"&b", "\u{201D}", "a\nb", r"a b\"] {
            assert_eq!(windows_line(&["w", word]), format!("& w '{word}'"));
        }
        assert_eq!(
            windows_line(&["my tool", "it's \u{2019}"]),
            "& 'my tool' 'it''s \u{2019}\u{2019}'"
        );
    }
}
