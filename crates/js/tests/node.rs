//! Compares every operation with real Node.js. `ROPEWALK_NODE_PAIRS` sets the number of random pairs.

mod common;

use std::ops::Range;

use base::{Budget, Stop, chars};
use common::Generator;
use common::node::{Request, ask_node};
use ropewalk_js::{Pattern, Replacement};

const DEFAULT_PAIRS: u64 = 4000;

impl Request {
    fn new(source: &str, flags: &str, subject: &str) -> Self {
        Self { source: source.into(), flags: flags.into(), subject: subject.into(), ..Self::default() }
    }

    fn answer(&self) -> Result<String, Stop> {
        let Ok(pattern) = Pattern::parse(&chars(&self.source), &chars(&self.flags)) else {
            return Ok("\"invalid\"".into());
        };
        let (subject, template, budget) =
            (&chars(&self.subject), &chars(&self.template), &Budget::unlimited());
        let strings =
            |ranges: Vec<Range<usize>>| ranges.into_iter().map(|range| &subject[range]).collect::<Vec<_>>();
        let answer = format!(
            "{}\t{}\t{:?}\t{:?}\t{:?}\t{:?}\t{:?}\t{}",
            pattern.test(subject, budget)?,
            pattern.search(subject, budget)?.map_or(-1, |at| at as i64),
            strings(pattern.exec(subject, budget)?),
            strings(pattern.match_all(subject, budget)?),
            strings(pattern.split(subject, budget)?),
            pattern.replace(subject, Replacement::Template(template), None, budget)?,
            pattern.replace(subject, Replacement::Verbatim(template), Some(self.count), budget)?,
            pattern.matches_whole(subject, budget)?,
        );
        Ok(answer.replace(' ', ""))
    }
}

fn compare(requests: &[Request]) {
    let Some(answers) = ask_node(requests) else { return };
    assert_eq!(answers.lines().count(), requests.len());
    let mut differences = 0;
    for (request, expected) in requests.iter().zip(answers.lines()) {
        let answer = request.answer().unwrap();
        if answer != expected {
            differences += 1;
            println!("{:.300}\n  node {expected:.300}\n  ours {answer:.300}", format!("{request:?}"));
        }
    }
    let count = |start: &str| answers.lines().filter(|answer| answer.starts_with(start)).count();
    println!("{} match, {} do not, {} are invalid", count("true"), count("false"), count("\"invalid"));
    assert_eq!(differences, 0);
}

#[test]
fn random_pairs_agree() {
    let pairs = std::env::var("ROPEWALK_NODE_PAIRS").map_or(DEFAULT_PAIRS, |count| count.parse().unwrap());
    let request = |seed| {
        let mut random = Generator { rng: fastrand::Rng::with_seed(seed), exotic: seed % 3 > 0 };
        random.request(1 + seed as u32 % 2, 8)
    };
    compare(&(0..pairs).map(request).collect::<Vec<_>>());
}

#[test]
fn classes_and_case_agree_beyond_ascii() {
    // Blocks that Unicode has not changed since before Node 20.
    let blocks = [0..0x250, 0x370..0x530, 0x1680..0x1681, 0x1E00..0x2065, 0x2126..0x212C, 0x3000..0x3001];
    let subject: String = blocks.into_iter().flatten().chain([0xFEFF]).filter_map(char::from_u32).collect();
    let mut requests = Vec::new();
    for class in
        [r"\s", r"\W", r"\b.", ".", r"[\u0100-\u017f]", r"[^\u0391-\u03a9]", r"[\u1e9e\u1f88\u2126]", "[h-t]"]
    {
        requests.extend(["g", "gi", "giu"].map(|flags| Request::new(class, flags, &subject)));
    }
    for name in
        "L LC Lu Mn Number P gc=Sm Z C Assigned Alpha Lower space AHex Emoji sc=Grek Script=Latin".split(' ')
    {
        requests.push(Request::new(&format!(r"\p{{{name}}}"), "gu", &subject));
    }
    let cased = subject.chars().flat_map(|char| {
        char.to_uppercase().take(1).chain(char.to_lowercase().take(1)).flat_map(move |other| [char, other])
    });
    let pairs: String = cased.collect();
    requests.extend(["gis", "gisu"].map(|flags| Request::new(r"(.)\1|.(?=.)", flags, &pairs)));
    for source in ["^.$", "😀+", r"\ud83d\ude00", r"[\u{1f600}-\u{1f64f}]", r"\u{10400}", "(?<𝒜>.)"] {
        requests.extend(["😀", "a😀😀", "𐐨"].map(|subject| Request::new(source, "giu", subject)));
    }
    compare(&requests);
}
