//! Runs a function forwards on random arguments, and backwards from each result, against an oracle.

use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;
use ropewalk::Session;
use serde_json::{Value, json};

/// A term over `a`, `b` and `c`, the oracle's expression for it, and the pieces that each argument is made of,
/// between bars. An argument whose first piece is `#` is one of the numbers after it.
pub type Function<'a> = (&'a str, &'a str, &'a [&'a str]);

pub struct Oracle {
    pub program: [&'static str; 3],
    /// The last character of an unknown string.
    pub last: u32,
}

const FORWARDS: usize = 100;
const BACKWARDS: usize = 8;

impl Oracle {
    pub fn ask(&self, calls: &[(&str, Vec<Value>)]) -> Option<Vec<Value>> {
        let mut command = Command::new(self.program[0]);
        let spawned = command.args(&self.program[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let output = spawned.ok().and_then(|mut child| {
            let (mut input, lines) = (
                child.stdin.take()?,
                String::from_iter(calls.iter().map(|call| format!("{}\n", json!(call)))),
            );
            std::thread::scope(|scope| {
                scope.spawn(move || input.write_all(lines.as_bytes()));
                child.wait_with_output().ok().filter(|output| output.status.success())
            })
        });
        let Some(output) = output else {
            assert!(std::env::var("CI").as_deref() != Ok("true"), "the oracle in {} failed", self.program[0]);
            // Written past the test harness, which would hide it.
            let message = format!("skipped: the oracle in {} does not run here\n", self.program[0]);
            std::io::stderr().write_all(message.as_bytes()).unwrap();
            return None;
        };
        Some(
            str::from_utf8(&output.stdout)
                .unwrap()
                .lines()
                .map(|line| serde_json::from_str(line).unwrap())
                .collect(),
        )
    }

    pub fn check(&self, functions: &[Function]) {
        let mut rng = Rng::with_seed(1);
        let mut calls = Vec::new();
        for &(_, expression, pieces) in functions.iter().flat_map(|function| [function; FORWARDS]) {
            calls.push((expression, Vec::from_iter(pieces.iter().map(|pieces| random(pieces, &mut rng)))));
        }
        let Some(results) = self.ask(&calls) else { return };
        let (mut solved, mut wanted, mut unsolved) = (Vec::new(), Vec::new(), Vec::new());
        for (index, ((expression, args), result)) in calls.iter().zip(&results).enumerate() {
            let term = functions[index / FORWARDS].0;
            let bindings = String::from_iter(
                args.iter().zip("abc".chars()).map(|(arg, name)| format!("({name} {})", literal(arg))),
            );
            assert_eq!(
                &value(&mut satisfied(""), &format!("(let ({bindings}) {term})")),
                result,
                "{term} at {bindings}"
            );
            if index % FORWARDS < BACKWARDS {
                match self.solve(term, args, result) {
                    Some(found) => {
                        solved.push((*expression, found));
                        wanted.push(result);
                    }
                    None => unsolved.push(format!("{term} = {}", literal(result))),
                }
            }
        }
        for ((call, result), wanted) in solved.iter().zip(self.ask(&solved).unwrap()).zip(wanted) {
            assert_eq!(&result, wanted, "{call:?}");
        }
        assert!(unsolved.is_empty(), "{unsolved:#?}");
    }

    /// Arguments like `known`, and of their lengths, that give `result`.
    fn solve(&self, term: &str, known: &[Value], result: &Value) -> Option<Vec<Value>> {
        let mut script = String::from("(set-option :rlimit 50000000)");
        for (arg, name) in known.iter().zip("abc".chars()) {
            script += &match arg {
                Value::Array(codes) => {
                    let units = format!(
                        "((_ re.^ {}) (re.range \"\\u{{0}}\" \"\\u{{{:x}}}\"))",
                        codes.len(),
                        self.last
                    );
                    format!("(declare-const {name} String)(assert (str.in_re {name} {units}))")
                }
                _ => format!(
                    "(declare-const {name} Int)(assert (<= (ite (< {0} 0) {0} 0) {name} (abs {0})))",
                    literal(arg)
                ),
            };
        }
        let mut session = Session::new();
        let verdict =
            session.run(format!("{script}(assert (= {term} {}))(check-sat)", literal(result))).unwrap();
        assert_ne!(verdict, "unsat\n", "{term} = {result} at {known:?}");
        (verdict == "sat\n")
            .then(|| ["a", "b", "c"][..known.len()].iter().map(|name| value(&mut session, name)).collect())
    }
}

pub fn satisfied(script: &str) -> Session {
    let mut session = Session::new();
    assert_eq!(session.run(format!("{script}(check-sat)")).unwrap(), "sat\n");
    session
}

/// In the pieces, `«` and `»` stand for the lead and the trail of 😀.
fn random(pieces: &str, rng: &mut Rng) -> Value {
    if let Some(numbers) = pieces.strip_prefix("#|") {
        return json!(rng.choice(Vec::from_iter(numbers.split('|'))).unwrap());
    }
    let pieces = Vec::from_iter(pieces.split('|'));
    let text = String::from_iter((0..rng.usize(..6)).map(|_| pieces[rng.usize(..pieces.len())]));
    let half = |unit| {
        [(0xAB, 0xD83D), (0xBB, 0xDE00)].into_iter().find(|pair| pair.0 == unit).map_or(unit, |pair| pair.1)
    };
    json!(Vec::from_iter(text.encode_utf16().map(half)))
}

pub fn literal(value: &Value) -> String {
    match value {
        Value::Array(codes) => format!(
            "\"{}\"",
            String::from_iter(codes.iter().map(|code| format!("\\u{{{:x}}}", code.as_u64().unwrap())))
        ),
        _ => value.as_str().unwrap().into(),
    }
}

/// The value of `term` in the session's model, as the oracles write it.
pub fn value(session: &mut Session, term: &str) -> Value {
    let reply = session.run(format!("(get-value ((let ((shown {term})) shown)))")).unwrap();
    let text = reply.rsplit_once(" shown) ").unwrap().1.trim_end().strip_suffix("))").unwrap();
    let Some(mut rest) = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) else {
        return json!(text.replace(['(', ')', ' '], ""));
    };
    let mut codes = Vec::new();
    while let Some(char) = rest.chars().next() {
        let escape = rest.strip_prefix("\\u{").and_then(|rest| rest.split_once('}'));
        codes.push(escape.map_or(char.into(), |(digits, _)| u32::from_str_radix(digits, 16).unwrap()));
        rest = escape.map_or(&rest[1 + usize::from(char == '"')..], |(_, rest)| rest);
    }
    json!(codes)
}
