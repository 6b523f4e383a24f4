//! Sequences of strings.

use super::{Bool, Int, Seq, Str, build};
use crate::{Sort, Term};

impl Seq {
    /// The unknown of this name.
    pub fn var(name: &str) -> Self {
        Self(Term::var(name, Sort::Seq))
    }

    /// The sequence of these strings.
    pub fn of(items: impl IntoIterator<Item: Into<Str>>) -> Self {
        let items: Result<Vec<Term>, _> = items.into_iter().map(|item| item.into().0).collect();
        Self(items.and_then(|items| Term::sequence(Sort::Str, &items)))
    }

    folds! {
        /// The parts in order.
        fn concat = "seq.++" or Self(Term::sequence(Sort::Str, &[]));
    }

    methods! {
        /// The number of strings.
        fn len() -> Int = "seq.len";
        /// The string at `index`. Out of range it is `""` on the result of a JavaScript operation, and any
        /// string on another sequence.
        fn get(index: Int) -> Str = "seq.nth";
        /// At most `count` strings from `start`, or none out of range.
        fn extract(start: Int, count: Int) -> Seq = "seq.extract";
        /// Whether the strings of `part` occur in a row.
        fn contains(part: Seq) -> Bool = "seq.contains";
    }
}

operators!(Seq: Add add "seq.++";);
