//! Compares every operation with real Node.js. `ROPEWALK_NODE_PAIRS` sets the number of random pairs.

mod common;

use std::ops::Range;

use base::{Budget, Stop};
use common::node::{CRASHED, Request, ask_node, unicode_version};
use common::{Generator, codes};
use ropewalk_js::utf16::{LAST_CODE_POINT, Offsets, to_units};
use ropewalk_js::{Node, Pattern, Replacement};

const DEFAULT_PAIRS: u64 = 4000;
const UNICODE_VERSION: &str = "17.0";

impl Request {
    fn new(source: &str, flags: &str, subject: &str) -> Self {
        Self { source: codes(source), flags: codes(flags), subject: codes(subject), ..Self::default() }
    }

    fn answer(&self) -> Result<String, Stop> {
        let Ok(pattern) = Pattern::parse(&self.source, &self.flags) else {
            return Ok("\"invalid\"".into());
        };
        let (subject, template, budget) = (&self.subject, &self.template, &Budget::unlimited());
        let offsets = Offsets::new(subject);
        let strings = |ranges: Vec<Range<usize>>| {
            ranges.into_iter().map(|range| to_units(&offsets.text(range)).to_vec()).collect::<Vec<_>>()
        };
        let answer = format!(
            "{}\t{}\t{:?}\t{:?}\t{:?}\t{:?}\t{:?}\t{}",
            pattern.test(subject, budget)?,
            pattern.search(subject, budget)?.map_or(-1, |at| at as i64),
            strings(pattern.exec(subject, budget)?),
            strings(pattern.match_all(subject, budget)?),
            strings(pattern.split(subject, budget)?),
            to_units(&pattern.replace(subject, Replacement::Template(template), None, budget)?),
            to_units(&pattern.replace(subject, Replacement::Verbatim(template), Some(self.count), budget)?),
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
        if expected != CRASHED
            && answer != expected.rsplit_once('\t').map_or(expected, |(results, _)| results)
        {
            differences += 1;
            println!("{:.300}\n  node {expected:.300}\n  ours {answer:.300}", format!("{request:?}"));
        }
    }
    let count = |start: &str| answers.lines().filter(|answer| answer.starts_with(start)).count();
    println!("{} match, {} do not, {} are invalid", count("true"), count("false"), count("\"invalid"));
    println!("{} needed the standard's search", answers.matches("standard").count());
    assert_eq!(differences, 0);
}

#[test]
fn random_pairs_agree() {
    let pairs = std::env::var("ROPEWALK_NODE_PAIRS").map_or(DEFAULT_PAIRS, |count| count.parse().unwrap());
    let request = |seed| {
        let mut random =
            Generator { rng: fastrand::Rng::with_seed(seed), exotic: seed % 3 > 0, astral: seed % 5 < 2 };
        let mut request = random.request(1 + seed as u32 % 2, 8);
        if seed % 11 == 0 {
            let (before, after) = random.pick("| | (|)+ (?<=(|)) |b").split_once('|').unwrap();
            let flags = random.pick("v gv giv");
            request.source = codes(&format!("{before}{}{after}", random.class_set(2, flags.contains('i'))));
            request.flags = codes(flags);
        }
        request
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

/// Each name of `names` as `\p{..}`, on the first and the last of each of our ranges and on their neighbours.
fn property_requests(names: &str) -> Vec<Request> {
    let request = |name| {
        let mut request = Request::new(&format!(r"\p{{{name}}}"), "gv", "");
        let Ok(pattern) = Pattern::parse(&request.source, &request.flags) else { return request };
        let mut probes = Vec::new();
        for node in pattern.nodes() {
            let Node::Class(class) = node else { continue };
            let edges =
                class.ranges().iter().flat_map(|&(low, high)| [low.saturating_sub(1), low, high, high + 1]);
            probes.extend(edges.filter(|&code| code <= LAST_CODE_POINT).flat_map(|code| [code, 0x20]));
        }
        request.subject = to_units(&probes).into();
        request
    };
    names.split_whitespace().map(request).collect()
}

#[test]
fn unicode_data_agrees() {
    if unicode_version().as_deref() != Some(UNICODE_VERSION) {
        return eprintln!("skipped: Node.js does not have Unicode {UNICODE_VERSION}");
    }
    let mut requests = property_requests(include_str!("properties.txt"));
    let lines = include_str!("../src/unicode/emoji-sequences.txt").lines().skip(2);
    let samples: String = lines.flat_map(|line| line.split(' ').skip(1).take(1)).collect();
    let subject = format!("{samples}©\u{fe0f}©⌚😀\u{fe0f}🇦🇦");
    for name in "Basic_Emoji Emoji_Keycap_Sequence RGI_Emoji_Flag_Sequence RGI_Emoji_Modifier_Sequence \
                 RGI_Emoji_Tag_Sequence RGI_Emoji_ZWJ_Sequence RGI_Emoji"
        .split(' ')
    {
        requests.extend(["gv", "u"].map(|flags| Request::new(&format!(r"\p{{{name}}}"), flags, &subject)));
    }
    let cased = (0..0x1F000).filter_map(char::from_u32).flat_map(|char| {
        let others = char.to_uppercase().take(1).chain(char.to_lowercase().take(1));
        others.filter(move |&other| other != char).flat_map(move |other| [char, other, ' '])
    });
    let cased: String = cased.chain("\u{1fd3}\u{390} \u{1fe3}\u{3b0} \u{fb05}\u{fb06}".chars()).collect();
    for source in [r"(.)\1", r"\p{Lu}", r"\P{Ll}", r"[\u0390\u03b0\ufb06\u1f00-\u1f87]"] {
        requests.extend(["gi", "giu"].map(|flags| Request::new(source, flags, &cased)));
    }
    compare(&requests);
}
