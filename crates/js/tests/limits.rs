//! Errors, and patterns that are hard on a backtracking matcher.

use base::{Budget, Stop, chars};
use ropewalk_js::automaton::Scan;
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
        (r"a\p{Dashes}", "u", "unknown Unicode property at offset 1 of the pattern"),
        (r"\p{RGI_Emoji}", "u", "a property of strings needs the v flag at offset 0 of the pattern"),
        (r"a[^\q{bc}]", "v", "a negated class cannot hold strings at offset 1 of the pattern"),
        ("[ab--b]", "v", "a class cannot mix operations without brackets at offset 3 of the pattern"),
        ("a", "uv", "the flags u and v exclude each other at offset 1 of the flags"),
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
fn an_astral_character_is_two_units_or_one_code_point() {
    for (source, flags, matches) in [
        (".", "", false),
        ("..", "", true),
        (r"[\0-\uffff]+", "", true),
        ("😀", "", true),
        (".", "u", true),
        ("..", "u", false),
    ] {
        for subject in [&[0x1F600][..], &[0xD83D, 0xDE00]] {
            assert_eq!(
                parse(source, flags).unwrap().matches_whole(subject, &Budget::unlimited()),
                Ok(matches)
            );
        }
    }
}

#[test]
fn classes_and_properties_have_limits() {
    assert_eq!(parse(&"[".repeat(100_000), "v").unwrap_err().offset, MAX_NESTING);
    assert!(parse(&r"\p{L}".repeat(10_000), "u").unwrap_err().message.contains("ranges"));
}

#[test]
fn where_node_strays_the_standard_decides() {
    for (source, flags, subject, found) in [
        (r"[\w--b]", "iv", "Ba", Some(1)),
        (r"[a&&\q{A}]", "iv", "ba", Some(1)),
        ("[^]{2}", "v", "a", None),
        (r"\B", "u", "a😀a", None),
    ] {
        assert_eq!(
            parse(source, flags).unwrap().search(&chars(subject), &Budget::unlimited()),
            Ok(found),
            "{source}"
        );
    }
}

#[test]
fn an_automaton_is_paid_for_by_the_size_of_its_classes() {
    let ticks = |source| {
        let budget = Budget::unlimited();
        parse(source, "u").unwrap().automaton(Scan::Whole, &[], &budget).unwrap();
        budget.spent()
    };
    assert!(ticks(r"\p{L}{50}") > 50 * 600 + ticks("a{50}"));
}
