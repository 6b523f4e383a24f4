//! Terms that have a given value under the hidden model, made of the terms that a formula has already.
//!
//! Each function is told the `subject` that the result will be equated with, and does not use it.

use term::{Array, Op, Sequence, Sort, TermId, Value};

use crate::generate::Generator;
use crate::literal::{as_stores, literal};

/// Longer sequences are not spelled out.
const MOST_ITEMS: i64 = 8;

impl Generator {
    /// A concatenation of known terms and letters, other than `subject`, whose value is `word`.
    pub fn spelling(&mut self, subject: TermId, word: &[u32]) -> TermId {
        let known = self
            .scope
            .variables
            .iter()
            .copied()
            .chain(self.values.rng.choice(&self.scope.compounds).copied());
        let spelled = |term| match self.value(term)? {
            Value::Str(rope) if term != subject => Some((term, rope.to_vec(word.len())?)),
            _ => None,
        };
        let pieces: Vec<(TermId, Vec<u32>)> = known.filter_map(spelled).collect();
        let (mut parts, mut letters, mut rest) = (Vec::new(), Vec::new(), word);
        while !rest.is_empty() {
            let fitting: Vec<_> = pieces.iter().filter(|piece| rest.starts_with(&piece.1)).collect();
            match self.values.rng.choice(fitting) {
                Some((term, value)) if !self.values.one_in(if value.is_empty() { 2 } else { 6 }) => {
                    parts.extend([self.terms.string(std::mem::take(&mut letters)), *term]);
                    rest = &rest[value.len()..];
                }
                _ => letters.extend(rest.split_off_first()),
            }
        }
        parts.push(self.terms.string(letters));
        parts.retain(|&part| part != TermId::EMPTY);
        self.joined(Op::Concat, &parts).unwrap_or(TermId::EMPTY)
    }

    fn known(&self, sort: Sort, subject: TermId) -> Vec<(TermId, Value)> {
        let known = [&self.scope.variables, &self.scope.compounds].map(|terms| self.of_sort(terms, sort));
        let others = known.into_iter().flatten().filter(|&term| term != subject);
        others.filter_map(|term| Some((term, self.value(term)?))).collect()
    }

    /// Mostly a known term, if one has the value.
    pub fn spelled(&mut self, value: &Value, subject: TermId) -> Option<TermId> {
        let mut known = self.known(value.sort(), subject);
        known.retain(|known| known.1 == *value);
        match self.values.rng.choice(known) {
            Some((term, _)) if !self.values.one_in(4) => Some(term),
            _ if self.values.one_in(4) => Some(self.named(value)),
            _ => self.assembled(value, subject),
        }
    }

    /// A term that builds the value from its parts.
    pub fn assembled(&mut self, value: &Value, subject: TermId) -> Option<TermId> {
        match value {
            Value::Data(data) => {
                let fields = data.fields().iter().map(|field| self.spelled(field, subject));
                let fields: Vec<TermId> = fields.collect::<Option<_>>()?;
                Some(self.terms.app(Op::Construct(data.sort(), data.constructor()), &fields))
            }
            Value::Array(array) => self.assembled_array(array, subject),
            Value::Seq(sequence) => self.assembled_sequence(sequence, subject),
            Value::Element(..) => Some(self.named(value)),
            _ => literal(&mut self.terms, value),
        }
    }

    /// Stores over a known array or a constant one, at the indices where that differs and at a few others.
    fn assembled_array(&mut self, array: &Array, subject: TermId) -> Option<TermId> {
        let id = array.sort();
        let is_near = |(term, value)| match value {
            Value::Array(other) if other.default() == array.default() => Some((term, other)),
            _ => None,
        };
        let near: Vec<(TermId, Array)> =
            self.known(id.sort(), subject).into_iter().filter_map(is_near).collect();
        let (mut chain, mut indices): (TermId, Vec<Value>) = match self.values.rng.choice(near) {
            Some((term, other)) if !self.values.one_in(4) => {
                let listed = array.entries().iter().chain(other.entries()).map(|entry| entry[0].clone());
                (term, listed.filter(|index| array.get(index) != other.get(index)).collect())
            }
            _ => {
                let (default, indices) = as_stores(array);
                let default =
                    literal(&mut self.terms, &default).or_else(|| self.spelled(&default, subject))?;
                (self.terms.app(Op::ConstArray(id), &[default]), indices)
            }
        };
        indices.sort();
        indices.dedup();
        indices.extend(self.values.one_in(3).then(|| self.values.of_sort(id.index())));
        self.values.rng.shuffle(&mut indices);
        for index in indices {
            let element = match array.get(&index) {
                &Value::Bool(is_member) if id.is_set() => TermId::of_bool(is_member),
                element => self.spelled(element, subject)?,
            };
            let index = self.spelled(&index, subject)?;
            chain = self.terms.app(Op::Store, &[chain, index, element]);
        }
        Some(chain)
    }

    /// A concatenation of known sequences and single items.
    fn assembled_sequence(&mut self, sequence: &Sequence, subject: TermId) -> Option<TermId> {
        let items = |sequence: &Sequence| {
            (sequence.len() <= MOST_ITEMS).then(|| sequence.items().cloned().collect::<Vec<Value>>())
        };
        let piece =
            |(term, value)| if let Value::Seq(known) = value { Some((term, items(&known)?)) } else { None };
        let pieces: Vec<_> =
            self.known(sequence.sort().sort(), subject).into_iter().filter_map(piece).collect();
        let (all, mut parts) = (items(sequence)?, Vec::new());
        let mut rest = &all[..];
        while !rest.is_empty() {
            let fitting: Vec<_> = pieces.iter().filter(|piece| rest.starts_with(&piece.1)).collect();
            match self.values.rng.choice(fitting) {
                Some((term, value)) if !self.values.one_in(if value.is_empty() { 2 } else { 6 }) => {
                    parts.push(*term);
                    rest = &rest[value.len()..];
                }
                _ => {
                    let item = self.spelled(rest.split_off_first()?, subject)?;
                    parts.push(self.terms.app(Op::SeqUnit, &[item]));
                }
            }
        }
        Some(
            self.joined(Op::Concat, &parts)
                .unwrap_or_else(|| self.terms.app(Op::SeqEmpty(sequence.sort()), &[])),
        )
    }
}
