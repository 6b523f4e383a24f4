//! The summaries of `<string.h>` against the system's C library.

use std::ffi::{c_char, c_int, c_void};

use base::{Budget, Int};
use eval::Evaluator;
use fastrand::Rng;
use solver::{Solver, Verdict};
use term::{Model, Op, Sort, TermId, Terms, Value};

const FUNCTIONS: [&str; 12] = [
    "strlen", "strnlen", "strcpy", "strncpy", "strcat", "strncat", "memcpy", "strcmp", "strncmp", "strchr",
    "strrchr", "strstr",
];
/// The longest buffer and the largest size.
const LONGEST: usize = 6;
/// The bytes that really stand behind a buffer, so that an overflow can be watched.
const ROOM: usize = 4 * LONGEST;
/// Marks the bytes that a call has not written. No buffer holds it.
const CANARY: u8 = 0xFF;

#[derive(Clone, Debug, PartialEq)]
enum Returned {
    Number(i64),
    Buffer(Vec<u8>),
}

#[derive(Debug)]
struct Call {
    function: &'static str,
    first: Vec<u8>,
    second: Vec<u8>,
    size: usize,
}

impl Call {
    fn random(function: &'static str, rng: &mut Rng) -> Self {
        let mut buffer = || (0..rng.usize(..=LONGEST)).map(|_| b"\0aaab\xE9"[rng.usize(..6)]).collect();
        Self { function, first: buffer(), second: buffer(), size: rng.usize(..=LONGEST) }
    }

    fn real(&self) -> Returned {
        assert!(self.first.len().max(self.second.len()).max(self.size) <= LONGEST, "{self:?}");
        let (mut first, mut second) = ([CANARY; ROOM], [0; ROOM]);
        first[..self.first.len()].copy_from_slice(&self.first);
        second[..self.second.len()].copy_from_slice(&self.second);
        if !self.function.ends_with("cpy") && !self.first.contains(&0) {
            first[self.first.len()] = 0;
        }
        let written = |memory: &[u8]| memory.iter().copied().take_while(|&byte| byte != CANARY).collect();
        self.run(&mut first, &second).map_or_else(|| Returned::Buffer(written(&first)), Returned::Number)
    }

    /// The result, or `None` if that is the first buffer.
    #[expect(unsafe_code, reason = "the C library is the oracle")]
    fn run(&self, first: &mut [u8; ROOM], second: &[u8; ROOM]) -> Option<i64> {
        unsafe extern "C" {
            fn strlen(s: *const c_char) -> usize;
            fn strnlen(s: *const c_char, n: usize) -> usize;
            fn strcpy(dst: *mut c_char, src: *const c_char) -> *mut c_char;
            fn strncpy(dst: *mut c_char, src: *const c_char, n: usize) -> *mut c_char;
            fn strcat(dst: *mut c_char, src: *const c_char) -> *mut c_char;
            fn strncat(dst: *mut c_char, src: *const c_char, n: usize) -> *mut c_char;
            fn memcpy(dst: *mut c_void, src: *const c_void, n: usize) -> *mut c_void;
            fn strcmp(a: *const c_char, b: *const c_char) -> c_int;
            fn strncmp(a: *const c_char, b: *const c_char, n: usize) -> c_int;
            fn strchr(s: *const c_char, c: c_int) -> *mut c_char;
            fn strrchr(s: *const c_char, c: c_int) -> *mut c_char;
            fn strstr(s: *const c_char, part: *const c_char) -> *mut c_char;
        }
        let (a, b, n) = (first.as_mut_ptr().cast::<c_char>(), second.as_ptr().cast::<c_char>(), self.size);
        let offset =
            |found: *mut c_char| Some(if found.is_null() { -1 } else { (found.addr() - a.addr()) as i64 });
        // SAFETY: The two arrays are distinct. `real` has checked that `n` is at most `LONGEST`, and has put a
        // NUL within `LONGEST + 1` bytes of each array that is read. So no call touches more than
        // `2 * LONGEST + 1` bytes of either, which is less than `ROOM`.
        unsafe {
            match self.function {
                "strlen" => return Some(strlen(a) as i64),
                "strnlen" => return Some(strnlen(a, n) as i64),
                "strcmp" => return Some(strcmp(a, b).signum().into()),
                "strncmp" => return Some(strncmp(a, b, n).signum().into()),
                "strchr" => return offset(strchr(a, second[0].into())),
                "strrchr" => return offset(strrchr(a, second[0].into())),
                "strstr" => return offset(strstr(a, b)),
                "strcpy" => strcpy(a, b),
                "strncpy" => strncpy(a, b, n),
                "strcat" => strcat(a, b),
                "strncat" => strncat(a, b, n),
                _ => memcpy(a.cast(), b.cast(), n).cast(),
            };
        }
        None
    }

    /// The summary of this function on these terms, with a length as an integer.
    fn summary(&self, terms: &mut Terms, [first, second, size]: [TermId; 3]) -> TermId {
        let (name, is_length) = (format!("c.{}", self.function), self.function.ends_with("len"));
        let mut args = if is_length { vec![first] } else { vec![first, second] };
        args.extend((self.function.starts_with("strn") || self.function == "memcpy").then_some(size));
        let indices = Vec::from_iter(is_length.then_some(Int::small(32)));
        let summary = smtlib::build::apply(terms, &name, &indices, &args).unwrap();
        if is_length { terms.app(Op::UbvToInt, &[summary]) } else { summary }
    }
}

fn literal(terms: &mut Terms, bytes: &[u8]) -> TermId {
    terms.string(bytes.iter().map(|&byte| u32::from(byte)).collect::<Vec<_>>())
}

fn evaluated(terms: &Terms, model: &Model, term: TermId) -> Returned {
    match Evaluator::new(terms, model, &Budget::unlimited()).value(term).unwrap() {
        Value::Str(rope) => {
            Returned::Buffer(rope.chunks().flatten().map(|&c| c.try_into().unwrap()).collect())
        }
        Value::Int(number) => Returned::Number(number.to_i64().unwrap()),
        Value::Bool(truth) => Returned::Number(truth.into()),
        other => panic!("{other:?}"),
    }
}

#[test]
fn evaluating_agrees_with_the_c_library() {
    let (mut rng, model) = (Rng::with_seed(1), Model::default());
    for function in FUNCTIONS.into_iter().cycle().take(12_000) {
        let (call, mut terms) = (Call::random(function, &mut rng), Terms::default());
        let (number, bits) = (terms.int(call.size), terms.bit_vector(&call.size.into(), 3));
        let sizes = [number, bits, terms.app(Op::Abs, &[number]), terms.app(Op::IntToBv(3), &[number])];
        let args =
            [literal(&mut terms, &call.first), literal(&mut terms, &call.second), sizes[rng.usize(..4)]];
        let (summary, expected) = (call.summary(&mut terms, args), call.real());
        assert_eq!(evaluated(&terms, &model, summary), expected, "{call:?}");
        if let Returned::Buffer(after) = expected {
            let overflows =
                smtlib::build::apply(&mut terms, "c.overflows", &[], &[args[0], summary]).unwrap();
            assert_eq!(
                evaluated(&terms, &model, overflows),
                Returned::Number((after.len() > call.first.len()).into())
            );
        }
    }
}

/// An unknown buffer of `len` bytes without the canary.
fn unknown_buffer(terms: &mut Terms, solver: &mut Solver, len: usize) -> TermId {
    let buffer = terms.constant("buffer", Sort::String);
    let (bounds, count) = ([literal(terms, &[0]), literal(terms, &[CANARY - 1])], terms.int(len));
    let byte = terms.app(Op::ReRange, &bounds);
    let bytes = terms.app(Op::ReLoop, &[byte, count, count]);
    solver.assert(terms.app(Op::InRe, &[buffer, bytes]));
    buffer
}

/// Solves for arguments that give the result of a random call, and passes them to the C library.
fn solve_backwards(functions: &[&'static str]) {
    let mut rng = Rng::with_seed(2);
    for function in functions.iter().flat_map(|&function| [function; 20]) {
        let (call, mut terms, mut solver) =
            (Call::random(function, &mut rng), Terms::default(), Solver::default());
        let [first, second] =
            [&call.first, &call.second].map(|known| unknown_buffer(&mut terms, &mut solver, known.len()));
        let (size, longest) = (terms.constant("size", Sort::Int), terms.int(LONGEST));
        let (summary, wanted) = (call.summary(&mut terms, [first, second, size]), call.real());
        let result = match &wanted {
            Returned::Number(number) => terms.int(*number),
            Returned::Buffer(bytes) => literal(&mut terms, bytes),
        };
        for (op, args) in
            [(Op::Le, [TermId::ZERO, size]), (Op::Le, [size, longest]), (Op::Eq, [summary, result])]
        {
            solver.assert(terms.app(op, &args));
        }
        let verdict = solver.check(&terms, &[], &Budget::of_ticks(50_000_000));
        let Verdict::Sat(model) = verdict else { panic!("{verdict:?} for {call:?}") };
        let found = [first, second, size].map(|term| evaluated(&terms, &model, term));
        let [Returned::Buffer(first), Returned::Buffer(second), Returned::Number(size)] = found else {
            unreachable!()
        };
        let solved = Call { function, first, second, size: size as usize };
        assert_eq!(solved.real(), wanted, "{solved:?}");
    }
}

#[test]
fn arguments_are_solved_from_a_length() {
    solve_backwards(&FUNCTIONS[..2]);
}

#[test]
fn arguments_are_solved_from_a_buffer_an_order_or_an_offset() {
    solve_backwards(&FUNCTIONS[2..]);
}
