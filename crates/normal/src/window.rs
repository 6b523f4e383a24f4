//! Windows (`str.substr`) and reads of single characters.

use base::{Int, MAX_CHAR};
use term::{Op, TermId};

use crate::{Args, Builder, Linear, Rewrite, Step, rules};

impl Builder {
    /// `(str.substr s start count)`
    pub fn window(&mut self, s: TermId, start: &Linear, count: &Linear) -> TermId {
        let args = [s, self.sum(start), self.sum(count)];
        self.apply(Op::Substr, &args)
    }

    /// The first `count` characters of `s`.
    pub fn prefix(&mut self, s: TermId, count: &Linear) -> TermId {
        self.window(s, &Linear::default(), count)
    }

    /// `s` from `start` on.
    pub fn suffix(&mut self, s: TermId, start: &Linear) -> TermId {
        let count = self.length(s) - start;
        self.window(s, start, &count)
    }

    pub(crate) fn rewrite_window(&mut self, s: TermId, start: TermId, count: TermId) -> Rewrite {
        let (start, count, length) = (self.linear(start), self.linear(count), self.length(s));
        if self.entails(-&count)
            || self.entails(-&start - 1)
            || self.entails(&start - &length)
            || length.is_zero()
        {
            return Some((rules::EmptyWindow, TermId::EMPTY));
        }
        let spare = &start + &count - &length;
        let reaches_end = self.entails(spare.clone()) || self.entails(&count - &length);
        if reaches_end && start.is_zero() {
            return Some((rules::WholeWindow, s));
        }
        // Every window that reaches the end is written with the same count.
        if reaches_end && !spare.is_zero() && count.as_constant().is_none() {
            let args = [s, self.sum(&start), self.sum(&(length - &start))];
            let simpler = self.window_of_concat(s, &start, &self.linear(args[2]));
            return Some((
                rules::WindowToEnd,
                simpler.map_or_else(|| self.terms.app(Op::Substr, &args), |r| r.1),
            ));
        }
        self.window_of_concat(s, &start, &count)
    }

    fn window_of_concat(&mut self, s: TermId, start: &Linear, count: &Linear) -> Rewrite {
        if self.terms.op(s) != Op::Concat {
            return None;
        }
        let mut parts = self.parts(s);
        // substr(u·v, i, n) is substr(v, i − |u|, n) if i ≥ |u|.
        let (mut skipped, mut offset) = (0, start.clone());
        while skipped < parts.len() && self.may_spend(offset.summands.len()) {
            let further = &offset - self.length(parts[skipped]);
            if !self.entails(further.clone()) {
                break;
            }
            (skipped, offset) = (skipped + 1, further);
        }
        if let Some(word) = parts.get(skipped).and_then(|&part| self.terms.as_word(part)).cloned()
            && let Some(inside) = offset.as_constant().and_then(Int::to_usize).filter(|&inside| inside > 0)
        {
            (parts[skipped], offset) = (self.terms.string(&word[inside..]), Linear::default());
        }
        if skipped > 0 || offset != *start {
            let rest = self.concat(&parts[skipped..]);
            return Some((rules::WindowSkipsPart, self.window(rest, &offset, count)));
        }
        // substr(u·v, i, n) is substr(u, i, n) if i + n ≤ |u|.
        let (mut kept, mut slack) = (parts.len(), self.length(s) - start - count);
        while kept > 1 && self.may_spend(slack.summands.len()) {
            slack = slack - self.length(parts[kept - 1]);
            if !self.entails(slack.clone()) {
                break;
            }
            kept -= 1;
        }
        if kept < parts.len() {
            let front = self.concat(&parts[..kept]);
            return Some((rules::WindowDropsPart, self.window(front, start, count)));
        }
        // substr(u·v, 0, n) is u·substr(v, 0, n − |u|) if n ≥ |u|.
        let left = count - self.length(parts[0]);
        if start.is_zero() && self.entails(left.clone()) {
            let rest = self.concat(&parts[1..]);
            let tail = self.prefix(rest, &left);
            return Some((rules::WindowTakesPart, self.concat(&[parts[0], tail])));
        }
        None
    }

    /// `(str.update s index with)`, as windows of `s`.
    pub fn update(&mut self, s: TermId, index: TermId, with: TermId) -> TermId {
        let (index, length) = (self.linear(index), self.length(s));
        let end = &index + self.length(with);
        let parts = [self.prefix(s, &index), self.prefix(with, &(&length - &index)), self.suffix(s, &end)];
        let (updated, inside) = (self.concat(&parts), self.is_index(s, &index));
        self.ite(inside, updated, s)
    }

    /// `0 ≤ index < |s|`
    pub fn is_index(&mut self, s: TermId, index: &Linear) -> TermId {
        let last = self.length(s) - 1;
        self.between(&Linear::default(), index, &last)
    }

    /// The code of `s[index]`. It means nothing where `index` is out of range, so a window reads its base.
    pub fn read(&mut self, s: TermId, index: &Linear) -> Linear {
        let (mut base, mut starts) = (s, Args::new());
        while let Some([inner, start, _]) = self.matches(base, Op::Substr) {
            base = inner;
            starts.push(start);
        }
        self.owe(starts.len());
        let offset = index + self.total(starts);
        let first = self.parts(base).first().and_then(|&part| self.terms.as_word(part));
        let known =
            first.zip(offset.as_constant().and_then(Int::to_usize)).and_then(|(word, at)| word.get(at));
        let code = if let Some(&code) = known {
            Linear::constant(code)
        } else {
            let offset = self.sum(&offset);
            let read = self.terms.app(Op::Read, &[base, offset]);
            self.linear(read)
        };
        if base != s || code.summands.is_empty() {
            self.journal.record(rules::NormalRead, || Step::Read {
                s,
                index: index.clone(),
                code: code.clone(),
            });
        }
        code
    }

    pub(crate) fn read_at(&mut self, s: TermId, index: TermId) -> TermId {
        let read = self.read(s, &self.linear(index));
        self.sum(&read)
    }

    /// `0 ≤ code ≤ MAX_CHAR`
    pub fn is_code(&mut self, code: &Linear) -> TermId {
        self.between(&Linear::default(), code, &Linear::constant(MAX_CHAR))
    }

    /// `to_code(from_code(n))` is `n` if that is a character, else -1.
    pub(crate) fn code_round_trip(&mut self, s: TermId) -> Rewrite {
        let [code] = self.matches(s, Op::FromCode)?;
        let (valid, none) = (self.is_code(&self.linear(code)), self.terms.int(-1));
        Some((rules::CodeRoundTrip, self.ite(valid, code, none)))
    }
}
