//! What a program that embeds the reader may tell it and learn from it: names from outside, and spellings.

use base::Int;
use term::{Op, Shape, Sort, SymbolId, TermId, Terms};

use super::members::Member;
use super::sorts::SortMeaning;
use super::{Meaning, Parser, Reader};
use crate::build::{Built, datatypes};
use crate::error::lossy;

/// An application as the script wrote it. The term is newer than its arguments.
pub struct Spelling {
    pub term: TermId,
    pub name: Box<str>,
    pub indices: Box<[Int]>,
    pub args: Box<[TermId]>,
}

impl Reader {
    /// Lets scripts call `symbol` by this name.
    pub fn provide_symbol(&mut self, terms: &mut Terms, name: &str, symbol: SymbolId) {
        let meaning = match terms.symbol(symbol).params.len() {
            0 => Meaning::Term(terms.app(Op::Symbol(symbol), &[])),
            _ => Meaning::Function(symbol),
        };
        self.symbols.bind(name.as_bytes(), meaning);
    }

    /// Lets scripts call `sort` by this name, and use its constructors and selectors.
    pub fn provide_sort(&mut self, name: &str, sort: Sort) {
        self.sorts.bind(name.as_bytes(), SortMeaning::of(sort));
        let Some(&Shape::Datatype(group, at, _)) = sort.id().map(|id| id.shape()) else { return };
        let parameters = datatypes::parameters(group[at as usize].parameters).into();
        let Sort::Datatype(generic) = Sort::of(Shape::Datatype(group, at, parameters)) else { return };
        self.note_instances(sort);
        for (constructor, declared) in (0..).zip(generic.constructors()) {
            let fields = (0..).zip(&declared.fields).map(|(at, field)| (Some(at), &field.name));
            for (field, name) in [(None, &declared.name)].into_iter().chain(fields) {
                let is_same = |member: &Member| {
                    (member.generic, member.constructor, member.field) == (generic, constructor, field)
                };
                if !self.members.all(name.as_bytes()).any(is_same) {
                    self.members.bind(name.as_bytes(), Member { generic, constructor, field });
                }
            }
        }
    }
}

impl Parser<'_> {
    /// Notes `built` unless it is one of the `known` terms. The rest says where its parts are.
    #[cold]
    pub(super) fn note_spelling(
        &mut self,
        built: &Built,
        known: usize,
        name: usize,
        first_arg: usize,
        first_index: usize,
    ) {
        let Some(&term) = built.as_ref().ok().filter(|term| term.index() >= known) else { return };
        let (name, stacks) = (lossy(self.lexer.content(self.token_at(name))).into(), &self.reader.stacks);
        let (indices, args) = (stacks.indices[first_index..].into(), stacks.args[first_arg..].into());
        self.reader.spellings.get_or_insert_default().push(Spelling { term, name, indices, args });
    }
}
