//! Telling a slip of the finger from another word.

/// Whether two keys differ by case, or by one slip: a letter wrong, extra, missing or swapped.
pub(crate) fn is_near(typed: &str, key: &str) -> bool {
    let (typed, key) = (typed.as_bytes(), key.as_bytes());
    let same = |(a, b): &(&u8, &u8)| a.eq_ignore_ascii_case(b);
    let prefix = typed.iter().zip(key).take_while(same).count();
    let (typed, key) = (&typed[prefix..], &key[prefix..]);
    let suffix = typed.iter().rev().zip(key.iter().rev()).take_while(same).count();
    match (&typed[..typed.len() - suffix], &key[..key.len() - suffix]) {
        ([], []) => true,
        // Keys such as `x` and `y`, or `p1` and `p2`, are one slip apart and both right.
        ([a], [b]) => prefix + suffix > 2 && !(a.is_ascii_digit() && b.is_ascii_digit()),
        ([_], []) | ([], [_]) => true,
        ([a, b], [c, d]) => (a, b) == (d, c),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::is_near;

    #[test]
    fn a_wrong_character_is_a_slip_in_four_or_more_unless_both_are_digits() {
        assert!(is_near("sine", "size") && !is_near("min", "mix"));
        assert!(
            is_near("tile1", "tiles") && is_near("tiles", "tile1") && !is_near("tile1", "tile2")
        );
    }
}
