//! Strings and sequences. An operator on literals is evaluated, unless they are too long.

use std::collections::BTreeMap;

use base::{Int, Word};
use term::Sort;

use super::{Form, Fun, Store, Term};
use crate::words;

/// Longer literals are not converted or replaced in, so that a short script cannot ask for much work.
pub(super) const LONGEST_FOLDED: usize = 1 << 14;

/// A nest that joins literals makes one of each length, which takes quadratic space.
const LONGEST_JOINED: usize = 1 << 12;
const MOST_LEAVES: usize = 1 << 10;

pub fn is_text(sort: Sort) -> bool {
    matches!(sort, Sort::String | Sort::Seq(_))
}

impl Store {
    pub fn word(&mut self, codes: impl Into<Word>) -> Term {
        let codes = codes.into();
        self.work += codes.len() as u64 / 8;
        self.intern(Fun::Word(codes), Sort::String, &[])
    }

    pub fn as_word(&self, term: Term) -> Option<&Word> {
        if let Fun::Word(codes) = self.fun(term) { Some(codes) } else { None }
    }

    pub(super) fn as_short_word(&self, term: Term) -> Option<&Word> {
        self.as_word(term).filter(|codes| codes.len() <= LONGEST_FOLDED)
    }

    pub fn empty(&mut self, sort: Sort) -> Term {
        if sort == Sort::String { self.word([]) } else { self.intern(Fun::Concat, sort, &[]) }
    }

    pub(super) fn is_empty_literal(&self, term: Term) -> bool {
        match self.fun(term) {
            Fun::Word(codes) => codes.is_empty(),
            fun => *fun == Fun::Concat && self.args(term).is_empty(),
        }
    }

    pub(super) fn unit(&mut self, sort: Sort, item: Term) -> Option<Term> {
        let Sort::Seq(id) = sort else { return None };
        let item = self.fit(item, id.element())?;
        Some(self.intern(Fun::Unit, sort, &[item]))
    }

    /// The concatenation of one or more texts. A nest of them stays a nest.
    pub fn concat(&mut self, texts: &[Term]) -> Term {
        let parts = Vec::from_iter(texts.iter().copied().filter(|&part| !self.is_empty_literal(part)));
        let literals: Option<Vec<Word>> = parts.iter().map(|&part| self.as_word(part).cloned()).collect();
        match (&parts[..], literals) {
            ([], _) => texts[0],
            (&[only], _) => only,
            (_, Some(all)) if all.iter().map(|codes| codes.len()).sum::<usize>() <= LONGEST_JOINED => {
                self.word(all.concat())
            }
            _ => {
                let whole = self.intern(Fun::Concat, self.sort(parts[0]), &parts);
                if !self.lengths.contains_key(&whole) {
                    let lengths = Vec::from_iter(parts.iter().map(|&part| self.length_term(part)));
                    let total = self.add(&lengths);
                    self.lengths.insert(whole, total);
                }
                whole
            }
        }
    }

    /// The parts of a nest of concatenations, with a literal as its characters. `None` if there are too many.
    pub fn leaves(&mut self, s: Term) -> Option<Vec<Term>> {
        let (mut pending, mut leaves) = (vec![s], Vec::new());
        while let Some(part) = pending.pop() {
            let node = self.node(part);
            match &node.fun {
                Fun::Concat => pending.extend(node.args.iter().rev()),
                Fun::Word(codes) => {
                    leaves.extend(codes.iter().take(MOST_LEAVES + 1).map(|&code| self.word([code])))
                }
                _ => leaves.push(part),
            }
            self.work += node.args.len() as u64;
            (leaves.len() + pending.len() <= MOST_LEAVES).then_some(())?;
        }
        Some(leaves)
    }

    pub fn length_term(&mut self, s: Term) -> Term {
        match self.fun(s) {
            Fun::Word(codes) => self.numeral(codes.len()),
            Fun::Unit => self.numeral(1),
            Fun::Concat => self.lengths.get(&s).copied().unwrap_or_else(|| self.numeral(0)),
            _ => self.intern(Fun::Length, Sort::Int, &[s]),
        }
    }

    pub fn length(&mut self, s: Term) -> Form {
        let length = self.length_term(s);
        self.form(length)
    }

    pub fn read(&mut self, s: Term, index: &Form) -> Term {
        match (self.fun(s), index.as_constant(), self.sort(s)) {
            (Fun::Word(codes), Some(at), _) => {
                self.numeral(at.to_usize().and_then(|at| codes.get(at)).copied().unwrap_or(0))
            }
            (Fun::Unit, Some(at), _) if at.is_zero() => self.args(s)[0],
            (_, _, sort) => {
                let index = self.sum(index.clone());
                self.intern(Fun::Read, sort.id().map_or(Sort::Int, |id| id.element()), &[s, index])
            }
        }
    }

    /// The code of a string's character.
    pub fn code(&mut self, s: Term, index: &Form) -> Form {
        let read = self.read(s, index);
        self.form(read)
    }

    /// The two halves of `0 ≤ index < |s|`.
    pub fn inside(&mut self, s: Term, index: &Form) -> [Term; 2] {
        let length = self.length(s);
        [self.at_least(index, 0), self.lt(index, &length)]
    }

    pub fn window(&mut self, s: Term, start: &Form, count: &Form) -> Term {
        let is_whole = start.is_zero() && *count == self.length(s);
        match (self.as_word(s), start.as_constant(), count.as_constant()) {
            (Some(codes), Some(start), Some(count)) => self.word(words::window(codes, start, count).to_vec()),
            (_, _, Some(count)) if !count.is_positive() => self.empty(self.sort(s)),
            _ if self.is_empty_literal(s) || is_whole => s,
            _ => {
                let args = [s, self.sum(start.clone()), self.sum(count.clone())];
                self.intern(Fun::Window, self.sort(s), &args)
            }
        }
    }

    pub fn prefix(&mut self, s: Term, count: &Form) -> Term {
        self.window(s, &Form::default(), count)
    }

    pub fn suffix(&mut self, s: Term, start: &Form) -> Term {
        let length = self.length(s);
        self.window(s, start, &(length - start))
    }

    /// That `s` has `pattern` at `start`, given that there is room for it there.
    pub fn has_at(&mut self, s: Term, pattern: Term, start: &Form) -> Term {
        let size = self.length(pattern);
        let sides = match size.as_constant() {
            Some(size) if *size == 1 => [self.read(s, start), self.read(pattern, &Form::default())],
            _ => [self.window(s, start, &size), pattern],
        };
        self.eq(sides[0], sides[1])
    }

    /// A literal or a nest of them, unless it is too long. Each character is moved up a plane, so that it takes four
    /// bytes and the standard library's linear search applies.
    fn spelled(&mut self, s: Term) -> Option<String> {
        matches!(self.fun(s), Fun::Word(_) | Fun::Concat)
            .then(|| self.length(s))?
            .as_constant()
            .filter(|&it| *it <= 1 << 20)?;
        let (mut pending, mut codes) = (vec![s], String::new());
        while let Some(part) = pending.pop() {
            self.work += self.size(part) as u64;
            match self.fun(part) {
                Fun::Concat => pending.extend(self.args(part).iter().rev()),
                _ => {
                    codes.extend(self.as_word(part)?.iter().filter_map(|code| char::from_u32(code + 0x10000)))
                }
            }
        }
        (self.sort(s) == Sort::String).then_some(codes)
    }

    pub fn index_of(&mut self, s: Term, pattern: Term, start: Term) -> Term {
        if let Some(start) = self.as_numeral(start).cloned()
            && let Some(pattern) = self.spelled(pattern)
            && let Some(s) = self.spelled(s)
        {
            let start = start.to_usize().filter(|&start| start <= s.len() / 4);
            let found = start.and_then(|start| Some(start + s[4 * start..].find(&pattern)? / 4));
            return self.numeral(found.map_or(Int::small(-1), Int::from));
        }
        self.intern(Fun::IndexOf, Sort::Int, &[s, pattern, start])
    }

    /// Where `pattern` first occurs in `s`, or -1.
    pub fn first_match(&mut self, s: Term, pattern: Term) -> Form {
        let zero = self.numeral(0);
        let index = self.index_of(s, pattern, zero);
        self.form(index)
    }

    pub fn less(&mut self, a: Term, b: Term) -> Term {
        match (self.as_word(a), self.as_word(b)) {
            (Some(a), Some(b)) => Term::of_bool(a < b),
            _ => self.intern(Fun::Less, Sort::Bool, &[a, b]),
        }
    }

    pub fn character(&mut self, code: Term) -> Term {
        match self.as_numeral(code) {
            Some(code) => self.word(words::from_code(code)),
            None => self.intern(Fun::FromCode, Sort::String, &[code]),
        }
    }

    /// `str.to_int`
    pub fn value_of(&mut self, s: Term) -> Term {
        match self.as_short_word(s) {
            Some(codes) => self.numeral(words::to_int(codes)),
            None => self.intern(Fun::ToInt, Sort::Int, &[s]),
        }
    }

    /// `str.from_int`
    pub fn digits_of(&mut self, number: Term) -> Term {
        match self.as_numeral(number).filter(|number| number.bit_len() <= LONGEST_FOLDED) {
            Some(number) => self.word(words::from_int(number)),
            None => self.intern(Fun::FromInt, Sort::String, &[number]),
        }
    }

    /// How often a character occurs in `s`, summed over the nest of its concatenations.
    pub fn count(&mut self, s: Term, code: u32) -> Form {
        let (mut pending, mut summands, mut constant) =
            (BTreeMap::from([(s, Int::ONE)]), Vec::new(), Int::ZERO);
        while let Some((part, times)) = pending.pop_last() {
            let node = self.node(part);
            let cost = ((1 + node.args.len()) * (4 + times.bit_len() / 256)) as u64;
            match &node.fun {
                Fun::Word(codes) => {
                    self.work += codes.len() as u64 / 8;
                    constant += times * Int::from(codes.iter().filter(|&&other| other == code).count());
                }
                Fun::Concat => node.args.iter().for_each(|&arg| *pending.entry(arg).or_default() += &times),
                _ => {
                    let args = [part, self.numeral(code)];
                    summands.push((self.intern(Fun::Count, Sort::Int, &args), times));
                }
            }
            self.work += cost;
        }
        Form::new(summands.into(), constant)
    }
}
