//! Finds the fatal message in what a program wrote to standard error, and names its cause.
//!
//! A cause is the message without what varies from file to file, and the place in the source if the
//! runtime gives one.

use super::text::{excerpt, without_numbers};

/// The most bytes of standard error that a report keeps.
const KEPT_BYTES: usize = 4096;
/// The fatal message is among this many lines at one end of what is kept.
const LINES_AT_EACH_END: usize = 4;
const LONGEST_LINE: usize = 400;
/// How far from its message a stack is followed, in search of the program's own code.
const DEEPEST_FRAME: usize = 40;
/// With these, a cause fits in the name of a saved file.
const LONGEST_MESSAGE: usize = 56;
const LONGEST_SITE: usize = 40;

/// What allocators and runtimes say when they give up without a stack.
const LAST_WORDS: &[&str] = &[
    "memory allocation of ",
    "fatal runtime error: ",
    "Fatal Python error: ",
    "FATAL ERROR: ",
    "Out of memory.",
    "terminate called ",
    "libc++abi: terminating",
    "pure virtual method called",
    "*** stack smashing detected",
    "*** buffer overflow detected",
    "double free or corruption",
    "corrupted size vs. prev_size",
    "free(): ",
    "malloc(): ",
    "realloc(): ",
    "munmap_chunk(): ",
];
/// How the frames of a runtime's own library start, in .NET, Java and Go.
const RUNTIME_FRAMES: &[&str] = &[
    "System.",
    "Microsoft.",
    "Interop.",
    "java.",
    "jdk.",
    "sun.",
    "runtime.",
    "runtime/",
    "panic(",
    "encoding/",
    "bytes.",
    "log.",
];

/// A runtime's report of a crash.
struct Fatal {
    /// The first line worth showing, at most three ahead of the message.
    first_line: usize,
    message_line: usize,
    cause: String,
}

impl Fatal {
    fn at(line: usize, cause: String) -> Self {
        Self { first_line: line, message_line: line, cause }
    }
}

/// Recognises one runtime's report that starts at this line.
type Recogniser = fn(&[&str], usize) -> Option<Fatal>;

const RECOGNISERS: &[Recogniser] =
    &[rust, python, go, uncaught_in_cpp, sanitizer, assertion, exception_with_stack, last_words];

/// The cause of the last crash that a known runtime reports in `text`.
pub(super) fn cause(text: &str) -> Option<String> {
    last_fatal(&text.lines().collect::<Vec<_>>()).map(|fatal| fatal.cause)
}

/// The same for a program that is known to have died, so that any complaint may be the reason.
pub(super) fn cause_of_death(stderr: &str) -> Option<String> {
    fatal_or_complaint(&stderr.lines().collect::<Vec<_>>()).map(|fatal| fatal.cause)
}

/// Whether Go's runtime or a sanitizer has reported a fault, which an exit code does not tell from a
/// refusal.
#[cfg(feature = "process")]
pub(super) fn is_reported(stderr: &str) -> bool {
    let lines: Vec<_> = stderr.lines().collect();
    (0..lines.len()).any(|at| go(&lines, at).or_else(|| sanitizer(&lines, at)).is_some())
}

/// Whether a sanitizer could not reserve the terabytes that it starts with.
#[cfg(feature = "process")]
pub(super) fn lacks_shadow_memory(stderr: &str) -> bool {
    ["ReserveShadowMemoryRange", "the shadow memory"].iter().any(|it| stderr.contains(it))
}

/// The cause of a Rust panic at `place`, which is a file, a line and a column.
pub(super) fn cause_of_panic(place: &str, message: &str) -> String {
    let message = message.trim_start_matches("called `Result::unwrap()` on an `Err` value: ");
    let message = excerpt(&general(message), LONGEST_MESSAGE);
    format!("panicked at {}: {message}", short_site(place, 3))
}

/// The part of standard error that a report keeps: its end, after the fatal message if that would
/// else be lost among the other lines.
pub(super) fn worth_showing(stderr: &str) -> String {
    let lines: Vec<_> = stderr.trim_end().trim_start_matches('\n').lines().collect();
    let fatal = fatal_or_complaint(&lines);
    let buried = fatal.filter(|fatal| fatal.message_line + LINES_AT_EACH_END < lines.len());
    let Some(Fatal { first_line, .. }) = buried else {
        return last_lines(&lines, KEPT_BYTES).join("\n");
    };
    let mut kept = within(lines[first_line..].iter(), KEPT_BYTES / 2);
    let rest = &lines[first_line + kept.len()..];
    let end = last_lines(rest, KEPT_BYTES / 2 - "...\n".len());
    kept.extend((end.len() < rest.len()).then_some("..."));
    kept.extend(end);
    kept.join("\n")
}

/// Shortens a stream that goes on, and keeps all that the functions above need of it.
pub(super) fn condense(stream: &mut Vec<u8>) {
    const UNTOUCHED_BYTES: usize = 64 << 10;

    let text = String::from_utf8_lossy(stream);
    let lines: Vec<_> = text.lines().collect();
    let report = fatal_or_complaint(&lines).map(|fatal| {
        // Python's report has its stack ahead of the message.
        let start = lines[..fatal.message_line].iter().rposition(|line| is_traceback(line));
        let start = start.filter(|start| fatal.message_line - start < 8 * DEEPEST_FRAME);
        let end = lines.len().min(fatal.message_line + 2 * DEEPEST_FRAME);
        let report = lines[start.unwrap_or(fatal.first_line)..end].iter();
        report.map(|line| format!("{}\n", cut(line))).collect::<String>()
    });
    stream
        .splice(..stream.len().saturating_sub(UNTOUCHED_BYTES), report.unwrap_or_default().bytes());
}

fn cut(line: &str) -> &str {
    &line[..line.floor_char_boundary(LONGEST_LINE)]
}

/// As many of `lines` as fit in `room` bytes.
fn within<'a: 'b, 'b>(lines: impl Iterator<Item = &'b &'a str>, mut room: usize) -> Vec<&'a str> {
    let take = |line| {
        room = room.checked_sub(str::len(line) + 1)?;
        Some(line)
    };
    lines.map(|line| cut(line)).map_while(take).collect()
}

fn last_lines<'a>(lines: &[&'a str], room: usize) -> Vec<&'a str> {
    within(lines.iter().rev(), room).into_iter().rev().collect()
}

fn last_fatal(lines: &[&str]) -> Option<Fatal> {
    (0..lines.len()).rev().find_map(|at| RECOGNISERS.iter().find_map(|known| known(lines, at)))
}

fn fatal_or_complaint(lines: &[&str]) -> Option<Fatal> {
    last_fatal(lines).or_else(|| {
        let at = lines.iter().rposition(|line| is_complaint(line))?;
        Some(Fatal::at(at, general(lines[at])))
    })
}

fn is_indented(line: &str) -> bool {
    line.starts_with(char::is_whitespace)
}

fn is_complaint(line: &str) -> bool {
    let words = ["Error", "error:", "Exception", "panic:", "fatal", "Fatal"];
    !is_indented(line) && words.iter().any(|word| line.contains(word))
}

/// The lines after `at` in which its stack may be.
fn after<'a, 'b>(lines: &'b [&'a str], at: usize) -> &'b [&'a str] {
    &lines[at + 1..lines.len().min(at + 1 + DEEPEST_FRAME)]
}

fn rust(lines: &[&str], at: usize) -> Option<Fatal> {
    let place = lines[at].split_once("panicked at ")?.1.strip_suffix(':')?;
    let message = lines.get(at + 1).copied().unwrap_or_default();
    // These only follow from an earlier panic.
    let sequels = ["panic in a function that cannot unwind", "panic in a destructor"];
    let is_sequel = sequels.iter().any(|sequel| message.starts_with(sequel));
    let message_line = (at + 1).min(lines.len() - 1);
    (!is_sequel).then(|| Fatal { message_line, ..Fatal::at(at, cause_of_panic(place, message)) })
}

pub(super) fn is_traceback(line: &str) -> bool {
    line == "Traceback (most recent call last):"
}

fn python(lines: &[&str], at: usize) -> Option<Fatal> {
    is_traceback(lines[at]).then_some(())?;
    let message_line = at + 1 + lines[at + 1..].iter().position(|line| !is_indented(line))?;
    let mut frames = lines[at + 1..message_line].iter().rev().filter_map(|line| {
        let (file, rest) = line.strip_prefix("  File \"")?.split_once("\", line ")?;
        Some((file, rest.split(',').next()?))
    });
    let is_own = |(file, _): &(&str, &str)| {
        let is_installed =
            ["/lib/python", "\\Lib\\", "<frozen "].iter().any(|it| file.contains(it));
        !is_installed || file.contains("-packages")
    };
    let frame = frames.clone().find(is_own).or_else(|| frames.next());
    let site = frame.map(|(file, line)| format!("{file}:{line}"));
    Some(Fatal {
        first_line: at.max(message_line.saturating_sub(LINES_AT_EACH_END - 1)),
        message_line,
        cause: placed(&general(lines[message_line]), site.as_deref()),
    })
}

fn go(lines: &[&str], at: usize) -> Option<Fatal> {
    let headlines = ["panic: ", "fatal error: ", "SIGSEGV: ", "SIGABRT: "];
    headlines.iter().find(|start| lines[at].starts_with(*start))?;
    // The runtime's own stack may come first.
    let mut below = lines[at..].iter().take(4 * DEEPEST_FRAME);
    let goroutine = at + below.position(|line| line.starts_with("goroutine "))?;
    // A frame is a function, and under it a file, a line and an offset.
    let frame = after(lines, goroutine).windows(2).find(|frame| {
        !is_indented(frame[0]) && is_indented(frame[1]) && !is_runtime_frame(frame[0])
    });
    let site = frame.and_then(|frame| frame[1].trim().split(" +0x").next());
    // The frame in which memory or the stack runs out is a matter of chance.
    let site = site.filter(|_| !lines[at].starts_with("fatal error: "));
    Some(Fatal::at(at, placed(&general(lines[at]), site)))
}

fn uncaught_in_cpp(lines: &[&str], at: usize) -> Option<Fatal> {
    let gnu = lines[at].strip_prefix("terminate called after throwing an instance of '");
    let (class, what) = match gnu {
        Some(class) => {
            let what = lines.get(at + 1).and_then(|line| line.trim().strip_prefix("what():"));
            (class.trim_end_matches('\''), what)
        }
        None => {
            let llvm = lines[at].split_once(" uncaught exception of type ")?.1;
            llvm.split_once(": ").map_or((llvm, None), |(class, what)| (class, Some(what)))
        }
    };
    let cause = what.map_or(class.into(), |what| format!("{class}: {}", general(what.trim())));
    Some(Fatal::at(at, cause))
}

fn sanitizer(lines: &[&str], at: usize) -> Option<Fatal> {
    if let Some((site, message)) = lines[at].split_once(": runtime error: ")
        && site.ends_with(|last: char| last.is_ascii_digit())
    {
        return Some(Fatal::at(at, placed(&general(message), Some(site))));
    }
    let (_, report) = lines[at].strip_prefix("==")?.split_once("==")?;
    let (_, message) = report.split_once(": ").filter(|_| report.contains("Sanitizer: "))?;
    let message = message.split(" on ").next()?;
    // A frame is `#1 0x55d0 in function file:line`, or has `(module+offset)` for its end.
    let mut frames = after(lines, at).iter().filter(|line| line.trim_start().starts_with('#'));
    let libraries = ["sanitizer", "asan", "/usr/include/", "/sysdeps/", "/libc.so", " in std::"];
    let frame = frames.find(|frame| !libraries.iter().any(|name| frame.contains(name)));
    let site = frame.and_then(|frame| frame.split(" (BuildId").next()?.split(' ').next_back());
    Some(Fatal::at(at, placed(&general(message), site.map(|site| site.trim_matches(['(', ')'])))))
}

/// A failed `assert` of C or C++. It quotes source code, in which nothing varies.
fn assertion(lines: &[&str], at: usize) -> Option<Fatal> {
    let line = lines[at];
    if line.starts_with("Assertion failed: ") {
        return Some(Fatal::at(at, line.into()));
    }
    let (place, condition) = line.strip_suffix(" failed.")?.split_once(": Assertion ")?;
    let site = place
        .split(": ")
        .find(|part| part.ends_with(|last: char| last.is_ascii_digit()) && part.contains(':'));
    Some(Fatal::at(at, placed(&format!("Assertion {condition}"), site)))
}

/// An exception of .NET, Java or Node: a message, and under it frames that start with `at`.
fn exception_with_stack(lines: &[&str], at: usize) -> Option<Fatal> {
    let line = lines[at];
    let dotnet = ["Unhandled exception. ", "Unhandled Exception: ", "---> ", "Fatal error. "];
    let java = || line.strip_prefix("Exception in thread \"")?.split_once("\" ");
    let message = (dotnet.iter().chain(&["Caused by: "]))
        .find_map(|start| line.trim_start().strip_prefix(start))
        .or_else(|| Some(java()?.1))
        .or_else(|| starts_exception(line).then_some(line))?;
    let mut frames = after(lines, at)
        .iter()
        .skip_while(|line| frame_of(line).is_none())
        .map_while(|line| frame_of(line))
        .peekable();
    frames.peek()?;
    // The frame in which the stack runs out is a matter of chance.
    let has_site = !["StackOverflow", "Stack overflow", "call stack size"]
        .iter()
        .any(|it| message.contains(it));
    let site = frames.find(|frame| has_site && !is_runtime_frame(frame)).map(site_of_frame);
    // The namespace would leave little room for the message.
    let class = message.split([':', ' ']).next().unwrap_or_default().trim_end_matches('.');
    let message = &message[class.rfind('.').map_or(0, |dot| dot + 1)..];
    Some(Fatal::at(at, placed(&general(message), site)))
}

/// Whether a line starts with the name of an exception's class, or as .NET's fail-fast does.
fn starts_exception(line: &str) -> bool {
    let class = line.split([':', ' ']).next().unwrap_or_default();
    ["Error", "Exception"].iter().any(|end| class.ends_with(end))
        || ["Stack overflow.", "Process terminated."].iter().any(|start| line.starts_with(start))
}

fn frame_of(line: &str) -> Option<&str> {
    line.trim().strip_prefix("at ").filter(|_| is_indented(line))
}

fn is_runtime_frame(frame: &str) -> bool {
    RUNTIME_FRAMES.iter().any(|start| frame.starts_with(start))
        || ["node:", "(<anonymous>)"].iter().any(|mark| frame.contains(mark))
}

/// The file and line of `f() in a.cs:line 3`, `f(A.java:3)` or `f (a.js:3:1)`; else the function.
fn site_of_frame(frame: &str) -> &str {
    let frame = frame.trim_end_matches(" {");
    let in_brackets = frame.strip_suffix(')').and_then(|frame| frame.rsplit_once('('));
    match (frame.split_once(") in "), in_brackets) {
        (Some((_, place)), _) => place,
        (_, Some((_, place))) if place.contains(':') => place,
        (_, Some((function, _))) => function,
        _ => frame,
    }
}

fn last_words(lines: &[&str], at: usize) -> Option<Fatal> {
    let is_known = LAST_WORDS.iter().any(|start| lines[at].starts_with(start));
    is_known.then(|| Fatal::at(at, general(lines[at])))
}

fn placed(message: &str, site: Option<&str>) -> String {
    match site {
        Some(site) => format!("{} at {}", excerpt(message, LONGEST_MESSAGE), short_site(site, 1)),
        None => message.into(),
    }
}

/// The last parts of a path, which are the same on every machine.
fn short_site(site: &str, parts: usize) -> String {
    let starts = site.rmatch_indices(['/', '\\']).map(|(at, _)| at + 1).chain([0]).take(parts);
    let earliest = site.ceil_char_boundary(site.len().saturating_sub(LONGEST_SITE));
    let start = starts.filter(|&start| start >= earliest).min().unwrap_or(earliest);
    site[start..].replace('\\', "/")
}

/// The first line of a message, with `N` for each number and `_` for each quoted value or list.
pub(super) fn general(message: &str) -> String {
    let (mut rest, mut plain) = (message.lines().next().unwrap_or_default(), String::new());
    while let Some(start) = rest.find(['"', '\'', '[']) {
        let (before, mark, inside) = (&rest[..start], &rest[start..=start], &rest[start + 1..]);
        plain += before;
        // An apostrophe follows a word, but Python's `b'` opens bytes.
        let word = plain.rsplit(|letter: char| !letter.is_alphanumeric()).next();
        if mark == "'" && !matches!(word, Some("" | "b")) {
            plain += mark;
            rest = inside;
        } else {
            plain.truncate(plain.len() - usize::from(word == Some("b") && mark != "["));
            plain.push('_');
            rest = after_value(inside, mark);
        }
    }
    plain += rest;
    without_signs(&plain)
}

/// What follows a value that `mark` opened. Nothing does if the value runs past the line.
fn after_value<'a>(inside: &'a str, mark: &str) -> &'a str {
    if mark == "[" {
        return inside.rsplit_once(']').map_or("", |(_, after)| after);
    }
    let mut splits = inside.match_indices(mark).map(|(at, _)| (&inside[..at], &inside[at + 1..]));
    let closes = |(value, after): &(&str, &str)| {
        let is_escaped = value.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        !is_escaped && !after.starts_with(char::is_alphanumeric)
    };
    splits.find(closes).map_or("", |(_, after)| after)
}

/// Takes `-1`, `2.5` and `1e-7` for one number each.
fn without_signs(message: &str) -> String {
    let mut joined = String::new();
    let mut letters = message.chars().peekable();
    while let Some(letter) = letters.next() {
        if !(matches!(letter, '-' | '+' | '.') && letters.peek().is_some_and(char::is_ascii_digit))
        {
            joined.push(letter);
        }
    }
    without_numbers(&joined)
}

#[cfg(test)]
mod tests;
