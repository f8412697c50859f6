//! The run-length coding of a diff, which is mostly zeros.

/// Gives exactly `len` bytes. Runs that end early leave zeros, and those that overshoot are cut.
pub(super) fn decode(coded: &[u8], len: usize) -> Vec<u8> {
    let mut plain = Vec::with_capacity(len);
    // The first word repeats the length.
    let mut runs = coded.get(size_of::<u32>()..).unwrap_or_default();
    while let [code, rest @ ..] = runs
        && plain.len() < len
    {
        let count = (usize::from(code & 0x7F) + 1).min(len - plain.len());
        if code & 0x80 == 0 {
            plain.resize(plain.len() + count, 0);
            runs = rest;
        } else {
            let literal;
            (literal, runs) = rest.split_at(count.min(rest.len()));
            plain.extend(literal);
        }
    }
    plain.resize(len, 0);
    plain
}
