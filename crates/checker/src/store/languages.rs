//! Regular languages. Unions and intersections are sets, so that a language has finitely many derivatives.

use base::MAX_CHAR;
use term::Sort;

use super::texts::LONGEST_FOLDED;
use super::{Fun, Store, Term};

impl Store {
    pub(super) fn language(&mut self, fun: Fun, args: &[Term]) -> Term {
        let parts = || args.iter().map(|&arg| self.nullable(arg));
        let nullable = match fun {
            Fun::Range(..) => Some(false),
            Fun::Text(skipped) => self.as_word(args[0]).map(|codes| codes.len() == skipped),
            Fun::Then | Fun::Inter => parts().try_fold(true, |all, part| Some(part? && all)),
            Fun::Union => parts().try_fold(false, |any, part| Some(part? || any)),
            Fun::Complement => self.nullable(args[0]).map(|nullable| !nullable),
            Fun::Loop(least, _) => self.nullable(args[0]).map(|nullable| nullable || least == 0),
            Fun::Reach => Some(args[0] == args[1]),
            _ => None,
        };
        let language = self.intern(fun, Sort::RegLan, args);
        let nesting = args.iter().filter_map(|arg| Some(self.constants.get(arg)?.1)).max().unwrap_or(0);
        self.constants.extend(nullable.map(|nullable| (language, (nullable, nesting))));
        language
    }

    /// Whether a language has the empty word. `None` if it is not constant, or not one that the kernel knows.
    pub fn nullable(&self, language: Term) -> Option<bool> {
        Some(self.constants.get(&language)?.0)
    }

    pub fn range(&mut self, low: u32, high: u32) -> Term {
        let high = high.min(MAX_CHAR);
        if low <= high { self.language(Fun::Range(low, high), &[]) } else { Term::NONE }
    }

    /// The language of one string, of which a literal may lose its first characters.
    pub fn text(&mut self, s: Term, skipped: usize) -> Option<Term> {
        Some(match self.as_word(s).map(|codes| codes.get(skipped..)) {
            Some(Some([])) => Term::EPSILON,
            Some(Some(&[only])) => self.range(only, only),
            Some(None) => return None,
            None if skipped > 0 => return None,
            _ => self.language(Fun::Text(skipped), &[s]),
        })
    }

    pub fn then(&mut self, first: Term, second: Term) -> Term {
        match (first, second) {
            (Term::NONE, _) | (_, Term::NONE) => Term::NONE,
            (Term::EPSILON, other) | (other, Term::EPSILON) => other,
            (Term::ALL, _)
                if second == Term::ALL
                    || (*self.fun(second) == Fun::Then && self.args(second)[0] == Term::ALL) =>
            {
                second
            }
            _ => self.language(Fun::Then, &[first, second]),
        }
    }

    pub fn sequence(&mut self, parts: &[Term]) -> Term {
        parts.iter().rev().fold(Term::EPSILON, |rest, &part| self.then(part, rest))
    }

    /// The parts, with those of each one that is itself a `fun`, sorted and once each.
    fn flatten(&self, fun: &Fun, parts: &[Term]) -> Vec<Term> {
        let mut all = Vec::with_capacity(parts.len());
        for &part in parts {
            if self.fun(part) == fun { all.extend(self.args(part)) } else { all.push(part) }
        }
        all.sort_unstable();
        all.dedup();
        all
    }

    pub fn union(&mut self, parts: &[Term]) -> Term {
        match self.flatten(&Fun::Union, parts)[..] {
            [only] => only,
            [Term::ALL, ..] => Term::ALL,
            ref all => self.language(Fun::Union, all),
        }
    }

    /// It is empty if it has a language and the complement of that, or of a union with that.
    pub fn inter(&mut self, parts: &[Term]) -> Term {
        let all = self.flatten(&Fun::Inter, parts);
        let complements = all.iter().filter(|&&part| *self.fun(part) == Fun::Complement);
        let excluded =
            self.flatten(&Fun::Union, &Vec::from_iter(complements.map(|&part| self.args(part)[0])));
        self.work += excluded.len() as u64;
        match all[..] {
            [only] => only,
            [Term::NONE, ..] => Term::NONE,
            _ if excluded.iter().any(|part| all.binary_search(part).is_ok()) => Term::NONE,
            _ => self.language(Fun::Inter, &all),
        }
    }

    pub fn complement(&mut self, language: Term) -> Term {
        match language {
            Term::NONE => Term::ALL,
            Term::ALL => Term::NONE,
            _ if *self.fun(language) == Fun::Complement => self.args(language)[0],
            _ => self.language(Fun::Complement, &[language]),
        }
    }

    /// A body that has the empty word need not be repeated at all.
    pub fn repeat(&mut self, body: Term, least: u64, most: Option<u64>) -> Term {
        let is_any = matches!(self.fun(body), Fun::Range(0, MAX_CHAR));
        match (body, least, most) {
            (_, _, Some(most)) if most < least => Term::NONE,
            (_, _, Some(0)) | (Term::EPSILON, ..) | (Term::NONE, 0, _) => Term::EPSILON,
            (Term::NONE | Term::ALL, ..) | (_, 1, Some(1)) => body,
            (_, 0, None) if is_any => Term::ALL,
            _ if self.nullable(body) == Some(true) => self.language(Fun::Loop(0, most), &[body]),
            _ => self.language(Fun::Loop(least, most), &[body]),
        }
    }

    /// The words whose length is in this range.
    pub fn any(&mut self, least: u64, most: Option<u64>) -> Term {
        let character = self.range(0, MAX_CHAR);
        self.repeat(character, least, most)
    }

    pub fn reach(&mut self, from: Term, to: Term) -> Option<Term> {
        self.nullable(from).and(self.nullable(to))?;
        Some(self.language(Fun::Reach, &[from, to]))
    }

    /// A membership in a complement is a negation, and one in the language of a single string is an equation.
    pub fn member(&mut self, s: Term, language: Term) -> Term {
        let (is_complement, args) = (*self.fun(language) == Fun::Complement, self.args(language));
        let language = if is_complement { args[0] } else { language };
        let membership = match (language, self.only_string(language)) {
            (Term::NONE, _) => Term::FALSE,
            (Term::ALL, _) => Term::TRUE,
            (_, Some(only)) => self.eq(s, only),
            _ => self.intern(Fun::Member, Sort::Bool, &[s, language]),
        };
        if is_complement { !membership } else { membership }
    }

    /// The one string of a language that spells it out.
    fn only_string(&mut self, language: Term) -> Option<Term> {
        if *self.fun(language) == Fun::Text(0) {
            return Some(self.args(language)[0]);
        }
        let (mut pending, mut codes) = (vec![language], Vec::new());
        while let Some(part) = pending.pop().filter(|_| codes.len() <= LONGEST_FOLDED) {
            self.work += 1;
            match *self.fun(part) {
                Fun::Range(low, high) if low == high => codes.push(low),
                Fun::Text(skipped) => {
                    let word = self.as_word(self.args(part)[0])?.clone();
                    let rest = &word[skipped..];
                    codes.extend(Some(rest).filter(|rest| rest.len() <= LONGEST_FOLDED)?);
                    self.work += rest.len() as u64 / 8;
                }
                Fun::Then => pending.extend(self.args(part).iter().rev()),
                _ => return None,
            }
        }
        (codes.len() <= LONGEST_FOLDED).then(|| self.word(codes))
    }

    /// `language` with `new` in the place of each `old` that is reached through the operators on languages.
    pub fn substitute(&mut self, language: Term, old: Term, new: Term) -> Option<Term> {
        let (mut pending, mut images) = (vec![language], base::Map::from_iter([(old, new)]));
        while let Some(&part) = pending.last() {
            let node = self.node(part);
            let is_open = self.nullable(part).is_none() && !images.contains_key(&part);
            if !is_open
                || !matches!(node.fun, Fun::Then | Fun::Union | Fun::Inter | Fun::Complement | Fun::Loop(..))
            {
                images.entry(part).or_insert(part);
                pending.pop();
                continue;
            }
            let Some(args) = node.args.iter().map(|arg| images.get(arg).copied()).collect::<Option<Vec<_>>>()
            else {
                pending.extend(&node.args);
                continue;
            };
            let image = match node.fun {
                Fun::Then => self.sequence(&args),
                Fun::Union => self.union(&args),
                Fun::Inter => self.inter(&args),
                Fun::Loop(least, most) => self.repeat(args[0], least, most),
                _ => self.complement(args[0]),
            };
            images.insert(part, image);
            self.charge(args.len()).ok()?;
        }
        Some(images[&language])
    }
}
