//! Errors, and patterns that are hard on a backtracking matcher.

use base::{Budget, Stop, chars};
use ropewalk_js::{MAX_NESTING, Pattern, SyntaxError};

fn parse(source: &str, flags: &str) -> Result<Pattern, SyntaxError> {
    Pattern::parse(&chars(source), &chars(flags))
}

#[test]
fn errors_point_into_the_pattern_or_the_flags() {
    for (source, flags, message) in [
        ("ab(c", "", "unterminated group at offset 2 of the pattern"),
        ("😀**", "", "nothing to repeat at offset 2 of the pattern"),
        ("a[z-a]", "", "range out of order in a character class at offset 2 of the pattern"),
        (r"(?<a>.)\k<b>", "", "no group has this name at offset 7 of the pattern"),
        (r"a\p{Dash}", "u", "unknown or unsupported Unicode property at offset 1 of the pattern"),
        ("a", "gig", "repeated flag at offset 2 of the flags"),
    ] {
        assert_eq!(parse(source, flags).unwrap_err().to_string(), message);
    }
}

#[test]
fn nesting_works_up_to_its_limit() {
    let nested = |open: &str, depth| format!("{}a{}", open.repeat(depth), ")".repeat(depth));
    for open in ["(", "(?=", "(?:b|"] {
        let pattern = parse(&nested(open, MAX_NESTING), "").unwrap();
        assert_eq!(pattern.test(&chars("a"), &Budget::unlimited()), Ok(true));
        assert_eq!(parse(&nested(open, 100_000), "").unwrap_err().offset, open.len() * MAX_NESTING);
    }
}

#[test]
fn exponential_backtracking_takes_polynomial_work() {
    for (source, length) in [
        ("(a+)+b", 10_000),
        ("(a|a)*b", 10_000),
        ("(?:a*)*(?=(a*)*b)", 10_000),
        ("(a?){30}a{30}b", 100),
        (r"(a|aa)+\1b", 200),
    ] {
        let subject = chars(&"a".repeat(length));
        assert_eq!(
            parse(source, "").unwrap().test(&subject, &Budget::of_ticks(2_000_000)),
            Ok(false),
            "{source}"
        );
    }
}

#[test]
fn a_huge_count_stops_with_the_budget() {
    let pattern = parse("(?:a?){2000000000}", "").unwrap();
    assert_eq!(pattern.test(&[], &Budget::of_ticks(100_000)), Err(Stop::Effort));
}

#[test]
fn without_the_u_flag_only_negated_classes_match_beyond_the_basic_plane() {
    for (source, matches) in
        [(".", true), ("[^a]", true), (r"\S", true), (r"[\0-\uffff]", false), ("😀", false)]
    {
        assert_eq!(parse(source, "").unwrap().matches_whole(&chars("😀"), &Budget::unlimited()), Ok(matches));
    }
}
