//! Compares each dialect with its real engine. `ROPEWALK_DIALECT_PAIRS` sets the number of random pairs.

mod common;

use base::{Budget, Dialect, Stop, chars};
use common::engines::random::Random;
use common::engines::{DIALECTS, Request, ask, hex};
use ropewalk_js::automaton::Scan;
use ropewalk_js::utf16::Offsets;
use ropewalk_js::{Pattern, Replacement, SyntaxError, foreign_syntax};

const DEFAULT_PAIRS: usize = 20_000;

fn parse(dialect: Dialect, source: &str, flags: &str) -> Result<Pattern, SyntaxError> {
    Pattern::parse_in(dialect, &chars(source), &chars(flags))
}

/// The fields of the engine's answer, as far as they are modelled.
fn answer(pattern: &Pattern, request: &Request) -> Vec<String> {
    let (subject, template, budget) =
        (chars(&request.subject), chars(&request.template), &Budget::unlimited());
    let written =
        |text: &[u32]| hex(&text.iter().filter_map(|&code| char::from_u32(code)).collect::<String>());
    let whole = pattern.matches_whole(&subject, budget).unwrap();
    let anchored = parse(pattern.dialect(), &request.source, &format!("{}w", request.flags)).unwrap();
    assert_eq!(anchored.test(&subject, budget), Ok(whole));
    let start = pattern.search(&subject, budget).unwrap().map_or(-1, |start| start as i64);
    let mut fields = vec![start.to_string(), u8::from(whole).to_string()];
    if pattern.doubt().is_none() {
        let groups = pattern.exec(&subject, budget).unwrap().into_iter();
        fields
            .push(Vec::from_iter(groups.map(|range| written(&Offsets::new(&subject).text(range)))).join(","));
        if pattern.check_template(&template).is_ok() {
            fields.push(written(
                &pattern.replace(&subject, Replacement::Template(&template), None, budget).unwrap(),
            ));
        }
    }
    fields
}

/// What is accepted must agree, and what is called invalid must be.
fn compare(dialect: Dialect, requests: &[Request]) {
    let Some(answers) = ask(dialect, requests) else { return };
    let (mut differences, mut agreed, mut with_captures, mut refused) = (0, 0, 0, 0);
    for (request, theirs) in requests.iter().zip(&answers).filter(|pair| pair.1[0] != "crashed") {
        let ours = parse(dialect, &request.source, &request.flags).map(|pattern| answer(&pattern, request));
        match &ours {
            Ok(ours) if theirs.starts_with(ours) => {
                agreed += 1;
                with_captures += usize::from(ours.len() > 2);
            }
            Err(_) if theirs[0] == "invalid" => {}
            Err(error) if error.message.contains("not modelled") => refused += 1,
            _ => {
                differences += 1;
                println!("{request:?}\n  ours {ours:?}\n  real {theirs:?}");
            }
        }
    }
    println!(
        "{dialect:?}: {agreed} agree, {with_captures} of them with captures; {refused} valid ones are refused"
    );
    assert!(differences == 0 && agreed > 2 * refused, "{differences} differences");
}

fn pairs() -> usize {
    std::env::var("ROPEWALK_DIALECT_PAIRS").map_or(DEFAULT_PAIRS, |count| count.parse().unwrap())
}

fn compare_random_pairs(dialect: Dialect) {
    let (mut requests, mut valid) = (Vec::new(), 0);
    while valid < pairs() {
        let seed = requests.len() as u64;
        let request = Random::new(dialect, seed).request(1 + (seed / 2 % 2) as u32, 6);
        valid += usize::from(parse(dialect, &request.source, &request.flags).is_ok());
        requests.push(request);
    }
    compare(dialect, &requests);
}

#[test]
fn python_agrees() {
    compare_random_pairs(Dialect::Python);
}

#[test]
fn java_agrees() {
    compare_random_pairs(Dialect::Java);
}

#[test]
fn re2_agrees() {
    compare_random_pairs(Dialect::Re2);
}

#[test]
fn pcre_agrees() {
    compare_random_pairs(Dialect::Pcre);
}

/// The matcher remembers what a lookaround or an atomic group did at a position, and comes back there with other captures.
#[test]
fn captures_of_repeated_lookarounds_agree() {
    let bodies =
        ["(?=a*(b))", "(?=(a*))", "(?=(a)|(.))", "(?=(?=.*(b))(a*))", "(?<=(a))", "(?>(a*))", "(?>a*(b))"];
    let subjects = (0..=4).flat_map(|length| {
        (0..1 << length).map(move |bits| String::from_iter((0..length).map(|at| ['a', 'b'][bits >> at & 1])))
    });
    let mut requests = Vec::new();
    for subject in subjects {
        for body in bodies {
            for rest in ["a|b){2}$", "a|b){1,2}$", "a|b)+?$", "|.){3}b", ".|a){2}$", "a|.)*b"] {
                let (source, subject) = (format!("(?:{body}{rest}"), subject.clone());
                requests.push(Request { source, flags: String::new(), subject, template: "-".into() });
            }
        }
    }
    for dialect in [Dialect::Python, Dialect::Java, Dialect::Pcre] {
        compare(dialect, &requests);
    }
}

#[test]
fn classes_and_case_agree_beyond_ascii() {
    // Blocks whose categories and cases are the same from Unicode 13 on.
    let blocks =
        [0..0x19B, 0x19C..0x250, 0x370..0x390, 0x391..0x3B0, 0x3B1..0x530, 0x660..0x66A, 0x1680..0x1681];
    let codes = blocks.into_iter().chain([
        0x180E..0x180F,
        0x1E00..0x1FD3,
        0x2000..0x2065,
        0x2126..0x212C,
        0x3000..0x3001,
    ]);
    let subject: String = codes.flatten().filter_map(char::from_u32).collect();
    let classes = r"\w \W \d \s \S \h \v . \b [h-t] [\x41-\x5a] [Ā-ſ] [^Α-Ω] [ẞᾈΩ] \pL \p{Lu} \P{Ll} \p{Nd} \p{Z} \p{Cyrillic}
        \p{IsGreek} \p{Punct} \p{Upper} \p{XDigit} \p{Graph} \p{IsLetter} \p{IsWhite_Space} \p{Xan} [[:punct:]] [[:^upper:]]
        [[:space:][:cntrl:]] [[:graph:]] [[:word:]] [[:blank:][:xdigit:]]";
    for (dialect, modes) in
        DIALECTS.into_iter().zip([["", "i", "ai"], ["i", "iu", "U"], ["", "i", "s"], ["", "i", "iu"]])
    {
        let mut requests = Vec::new();
        for flags in modes {
            let request = |source: String, subject: String| Request {
                source,
                flags: flags.into(),
                subject,
                template: "-".into(),
            };
            requests.extend(classes.split_whitespace().map(|class| request(class.into(), subject.clone())));
            for char in subject.chars().filter(|char| char.is_lowercase() || char.is_uppercase()) {
                let cases =
                    char.to_uppercase().take(1).flat_map(|upper| upper.to_lowercase().take(1).chain([upper]));
                for other in cases
                    .chain(char.to_lowercase().take(1))
                    .filter(|&other| other != char && subject.contains(other))
                {
                    for (own, text) in
                        [(char, other), (other, char)].into_iter().filter(|_| flags.contains('i'))
                    {
                        requests.push(request(format!("{own}"), text.into()));
                        requests.push(request(format!("[{own}0]"), text.into()));
                        requests.push(request(r"(.)\1".into(), format!("{own}{text}")));
                    }
                }
            }
        }
        compare(dialect, &requests);
    }
}

#[test]
fn what_is_not_modelled_is_pointed_at() {
    use Dialect::{Java, Pcre, Python, Re2};
    for (dialect, source, offset) in [
        (Python, r"(a)?(?(1)b|c)", 4),
        (Python, r"a\N{DASH}", 1),
        (Java, r"ab\G", 2),
        (Java, r"a\p{InGreek}", 1),
        (Java, r"(a\1)", 2),
        (Re2, r"a\C", 1),
        (Pcre, r"a\Kb", 1),
        (Pcre, r"(a(?1)?b)", 2),
        (Pcre, r"a(*SKIP)b", 1),
        (Pcre, r"a{,2}", 1),
        (Pcre, r"(a)(?>\1)", 6),
    ] {
        let error = parse(dialect, source, "").unwrap_err();
        assert!(error.offset == offset && error.message.contains("not modelled"), "{source}: {error}");
    }
}

#[test]
fn a_lookahead_may_refer_to_its_own_group() {
    for dialect in [Dialect::Python, Dialect::Java] {
        let pattern = parse(dialect, r"^(?!.*(.)\1)", "").unwrap();
        assert_eq!(
            ["aba", "abb"].map(|text| pattern.test(&chars(text), &Budget::unlimited())),
            [Ok(true), Ok(false)]
        );
        assert!([r"(?!(a)?\1)", r"(?!(a))\1"].iter().all(|source| parse(dialect, source, "").is_err()));
    }
}

#[test]
fn deep_and_large_patterns_are_refused() {
    for dialect in DIALECTS {
        assert!(parse(dialect, &format!("{}a{}", "(".repeat(200), ")*".repeat(200)), "").is_ok());
        assert!(parse(dialect, &"(".repeat(100_000), "").unwrap_err().message.contains("nest"));
    }
    assert!(parse(Dialect::Java, &"[".repeat(100_000), "").unwrap_err().message.contains("nest"));
}

#[test]
fn the_deepest_patterns_are_matched_on_a_test_thread() {
    for (open, close) in [("(?:b|", ")?+"), ("(?>b|", ")"), ("(?=b|", ")"), ("(b|", ")*")] {
        let pattern =
            parse(Dialect::Python, &format!("{}a{}", open.repeat(200), close.repeat(200)), "").unwrap();
        assert_eq!(pattern.test(&chars("a"), &Budget::unlimited()), Ok(true));
        let automaton = pattern.automaton(Scan::Anywhere, &[], &Budget::of_ticks(2_000_000));
        assert!(matches!(automaton, Ok(_) | Err(Stop::Effort)));
    }
}

#[test]
fn any_text_is_read_or_refused_at_a_place_in_it() {
    let (mut rng, syntax) =
        (fastrand::Rng::with_seed(1), chars(r"\\\(()[[]]{}?*+|^$-:&<>=!#',.QEPpNkgxuR019ai é"));
    for dialect in DIALECTS.into_iter().cycle().take(100_000) {
        let text = Vec::from_iter((0..rng.usize(..9)).map(|_| syntax[rng.usize(..syntax.len())]));
        let flags = if rng.bool() && dialect != Dialect::Re2 { "ix" } else { "" };
        let read = Pattern::parse_in(dialect, &text, &chars(flags));
        let template = parse(dialect, "(a)", "").unwrap().check_template(&text);
        assert!(
            read.err().into_iter().chain(template.err()).all(|error| error.offset <= text.len()),
            "{text:?}"
        );
    }
}

#[test]
fn short_runs_of_syntax_agree() {
    let (mut rng, syntax) =
        (fastrand::Rng::with_seed(2), Vec::from_iter(r"\\(()[[]]{}?*+|^$-:&<>=!#,.QE012aab ".chars()));
    for dialect in DIALECTS {
        let mut text =
            |longest| String::from_iter((0..rng.usize(..longest)).map(|_| syntax[rng.usize(..syntax.len())]));
        let mut requests = Vec::new();
        while requests.len() < pairs() / 2 {
            let flags = if requests.len() % 3 == 0 && dialect != Dialect::Re2 { "x" } else { "" };
            let (source, template) = (text(9), text(4));
            if parse(dialect, &source, flags).is_ok() {
                requests.push(Request {
                    subject: source.replace('\\', "") + &text(9),
                    source,
                    flags: flags.into(),
                    template,
                });
            }
        }
        compare(dialect, &requests);
    }
}

#[test]
fn the_syntax_of_other_dialects_is_noticed_in_javascript() {
    let offset =
        |source: &str, flags: &str| foreign_syntax(&chars(source), &chars(flags)).map(|note| note.offset);
    for source in [r"a\Z", r"a\Ab", r"a\Q.\E", r"[[:alpha:]]", r"a\p{L}", "a{,3}", r"a\x{41}"] {
        assert_eq!(offset(source, ""), Some(1), "{source}");
    }
    for (source, flags) in
        [(r"\\Z", ""), (r"\p{L}", "u"), ("[{,3}]", ""), ("[a&&[b]]", "v"), (r"^\w+[:a:]$", "")]
    {
        assert_eq!(offset(source, flags), None, "{source}");
    }
}
