//! The arena of hash-consed terms.
//!
//! Invariants: equal structure means equal id, so distinct literals have distinct values, and a term's
//! arguments have smaller ids than it has. The store trusts its callers to build well-sorted terms.

use std::hash::{BuildHasher, Hash, Hasher};

use base::{Int, Ratio, Word};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHasher};

use crate::variables::FreeVariables;
use crate::{Op, Sort};

base::id!(pub TermId);
base::id!(pub SymbolId);
base::id!(pub IntId);
base::id!(pub WordId);
base::id!(pub PatternId);

/// A declared constant or function.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: Box<str>,
    pub params: Box<[Sort]>,
    pub sort: Sort,
}

/// The text of a valid pattern and its flags.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub source: Word,
    pub flags: Word,
    pub dialect: base::Dialect,
}

#[derive(Clone, Copy)]
struct Node {
    op: Op,
    sort: Sort,
    first_arg: u32,
    arity: u32,
    hash: u32,
}

/// Values in order of first use, each stored once.
#[derive(Clone)]
struct Pool<T> {
    items: Vec<T>,
    index: HashTable<u32>,
}

impl<T: Hash + Eq> Pool<T> {
    fn new() -> Self {
        Self { items: Vec::new(), index: HashTable::new() }
    }

    fn intern(&mut self, item: T) -> usize {
        let Self { items, index } = self;
        let hash = FxBuildHasher.hash_one(&item);
        if let Some(&at) = index.find(hash, |&at| items[at as usize] == item) {
            return at as usize;
        }
        index.insert_unique(hash, items.len() as u32, |&at| FxBuildHasher.hash_one(&items[at as usize]));
        items.push(item);
        items.len() - 1
    }

    fn truncate(&mut self, len: usize) {
        for (item, at) in self.items.drain(len..).zip(len as u32..) {
            forget(&mut self.index, FxBuildHasher.hash_one(&item), at);
        }
    }
}

fn forget(index: &mut HashTable<u32>, hash: u64, at: u32) {
    if let Ok(entry) = index.find_entry(hash, |&other| other == at) {
        entry.remove();
    }
}

/// The table wants entropy in both the top and the bottom bits.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// The size of a store at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub terms: usize,
    pub symbols: usize,
    args: usize,

    ints: usize,
    words: usize,
    patterns: usize,
}

#[derive(Clone)]
pub struct Terms {
    /// Whether there has been an `Op::Recode`.
    pub has_recodings: bool,
    nodes: Vec<Node>,
    args: Vec<TermId>,
    index: HashTable<u32>,
    symbols: Vec<Symbol>,
    /// Whether a term that is a sequence has the sort `String` here, unless JavaScript makes it.
    pub writes_codes: bool,
    ints: Pool<Int>,
    words: Pool<Word>,
    patterns: Pool<Pattern>,
    pub(crate) free: FreeVariables,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self {
            has_recodings: false,
            nodes: Vec::new(),
            args: Vec::new(),
            index: HashTable::new(),
            symbols: Vec::new(),
            writes_codes: false,
            ints: Pool::new(),
            words: Pool::new(),
            patterns: Pool::new(),
            free: FreeVariables::default(),
        };
        terms.app(Op::Bool(false), &[]);
        terms.app(Op::Bool(true), &[]);
        terms.int(0);
        terms.string(Vec::new());
        terms
    }
}

impl TermId {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
    pub const ZERO: Self = Self(2);
    /// The empty string.
    pub const EMPTY: Self = Self(3);

    pub const fn of_bool(value: bool) -> Self {
        Self(value as u32)
    }
}

impl Terms {
    /// Applies any operator but a witness, exactly as given.
    pub fn app(&mut self, op: Op, args: &[TermId]) -> TermId {
        let sort = match self.sort_by_operator(op, args).expect("a witness is built with its sort") {
            Sort::Seq(_) if self.writes_codes && !matches!(op, Op::Js(..) | Op::Ite) => Sort::String,
            sort => sort,
        };
        self.app_of_sort(op, args, sort)
    }

    /// The sort that `op` gives, also where this store writes a sequence as codes. A witness has none.
    #[inline]
    pub fn sort_by_operator(&self, op: Op, args: &[TermId]) -> Option<Sort> {
        match op {
            Op::Symbol(symbol) | Op::Variable(symbol) => Some(self.symbol(symbol).sort),
            _ => op.sort(args.len(), |index| self.sort(args[index])),
        }
    }

    pub fn app_of_sort(&mut self, op: Op, args: &[TermId], sort: Sort) -> TermId {
        let mut hasher = FxHasher::default();
        op.hash(&mut hasher);
        args.iter().for_each(|arg| hasher.write_u32(arg.0));
        let hash = hasher.finish() as u32;
        let same = |&at: &u32| {
            let node = &self.nodes[at as usize];
            node.op == op && node.sort == sort && self.args(TermId(at)).iter().eq(args)
        };
        match self.index.find(spread(hash), same) {
            Some(&at) => TermId(at),
            None => self.add(
                Node { op, sort, first_arg: self.args.len() as u32, arity: args.len() as u32, hash },
                args,
            ),
        }
    }

    /// Most terms that are asked for exist, so making one is kept out of that path.
    #[inline(never)]
    fn add(&mut self, node: Node, args: &[TermId]) -> TermId {
        let Self { nodes, args: arena, index, .. } = self;
        let at = nodes.len() as u32;
        index.insert_unique(spread(node.hash), at, |&at| spread(nodes[at as usize].hash));
        nodes.push(node);
        arena.extend_from_slice(args);
        self.has_recodings |= matches!(node.op, Op::Recode(_));
        if self.has_variables() || node.op == Op::Recursive {
            self.note_variables(TermId(at));
        }
        TermId(at)
    }

    pub fn int(&mut self, value: impl Into<Int>) -> TermId {
        let id = IntId::new(self.ints.intern(value.into()));
        self.app(Op::Int(id), &[])
    }

    pub fn real(&mut self, value: &Ratio) -> TermId {
        let [numerator, denominator] =
            [value.numerator(), value.denominator()].map(|part| IntId::new(self.ints.intern(part.clone())));
        self.app(Op::Real(numerator, denominator), &[])
    }

    pub fn string(&mut self, chars: impl Into<Word>) -> TermId {
        let id = WordId::new(self.words.intern(chars.into()));
        self.app(Op::Str(id), &[])
    }

    /// `value` modulo `2^width`.
    pub fn bit_vector(&mut self, value: &Int, width: u32) -> TermId {
        let id = IntId::new(self.ints.intern(value.rem_euclid(&Int::power_of_two(width as usize))));
        self.app(Op::Bv(id, width), &[])
    }

    pub fn intern_pattern(&mut self, pattern: Pattern) -> PatternId {
        PatternId::new(self.patterns.intern(pattern))
    }

    /// A new symbol, whatever its name.
    pub fn declare(&mut self, name: &str, params: &[Sort], sort: Sort) -> SymbolId {
        self.symbols.push(Symbol { name: name.into(), params: params.into(), sort });
        SymbolId::new(self.symbols.len() - 1)
    }

    /// A new constant, whatever its name.
    pub fn constant(&mut self, name: &str, sort: Sort) -> TermId {
        let symbol = self.declare(name, &[], sort);
        self.app(Op::Symbol(symbol), &[])
    }

    /// A new variable for a binder, whatever its name.
    pub fn variable(&mut self, name: &str, sort: Sort) -> TermId {
        let symbol = self.declare(name, &[], sort);
        self.variable_of(symbol)
    }

    /// The variable for a symbol without parameters, which must not also serve as a constant.
    pub fn variable_of(&mut self, symbol: SymbolId) -> TermId {
        let variable = self.app(Op::Variable(symbol), &[]);
        self.free.insert(variable, [variable].into());
        variable
    }

    #[inline]
    pub fn op(&self, term: TermId) -> Op {
        self.nodes[term.index()].op
    }

    #[inline]
    pub fn sort(&self, term: TermId) -> Sort {
        self.nodes[term.index()].sort
    }

    #[inline]
    pub fn args(&self, term: TermId) -> &[TermId] {
        let node = &self.nodes[term.index()];
        &self.args[node.first_arg as usize..][..node.arity as usize]
    }

    #[inline]
    pub fn as_int(&self, term: TermId) -> Option<&Int> {
        if let Op::Int(id) = self.op(term) { Some(self.numeral(id)) } else { None }
    }

    #[inline]
    pub fn as_word(&self, term: TermId) -> Option<&Word> {
        if let Op::Str(id) = self.op(term) { Some(self.word(id)) } else { None }
    }

    pub fn as_real(&self, term: TermId) -> Option<Ratio> {
        self.ratio(self.op(term))
    }

    /// The value of a real literal.
    pub fn ratio(&self, op: Op) -> Option<Ratio> {
        let Op::Real(numerator, denominator) = op else { return None };
        Some(Ratio::new(self.numeral(numerator).clone(), self.numeral(denominator).clone()))
    }

    pub fn as_bit_vector(&self, term: TermId) -> Option<&Int> {
        if let Op::Bv(id, _) = self.op(term) { Some(self.numeral(id)) } else { None }
    }

    pub fn numeral(&self, id: IntId) -> &Int {
        &self.ints.items[id.index()]
    }

    pub fn word(&self, id: WordId) -> &Word {
        &self.words.items[id.index()]
    }

    pub fn pattern(&self, id: PatternId) -> &Pattern {
        &self.patterns.items[id.index()]
    }

    pub fn has_patterns(&self) -> bool {
        !self.patterns.items.is_empty()
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.index()]
    }

    /// The number of terms. Every id is below it.
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn mark(&self) -> Mark {
        Mark {
            terms: self.nodes.len(),
            symbols: self.symbols.len(),
            args: self.args.len(),

            ints: self.ints.items.len(),
            words: self.words.items.len(),
            patterns: self.patterns.items.len(),
        }
    }

    /// Forgets everything made since `mark`. Those ids will be handed out again.
    pub fn truncate(&mut self, mark: Mark) {
        for (node, at) in self.nodes.drain(mark.terms..).zip(mark.terms as u32..) {
            forget(&mut self.index, spread(node.hash), at);
            if !self.free.is_empty() {
                self.free.remove(&TermId(at));
            }
        }
        self.args.truncate(mark.args);
        self.symbols.truncate(mark.symbols);

        self.ints.truncate(mark.ints);
        self.words.truncate(mark.words);
        self.patterns.truncate(mark.patterns);
    }

    /// Gives back the memory that forgotten terms took.
    pub fn shrink_to_fit(&mut self) {
        self.nodes.shrink_to_fit();
        self.args.shrink_to_fit();
        self.index.shrink_to_fit(|&at| spread(self.nodes[at as usize].hash));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_structure_is_shared_and_truncation_forgets_it() {
        let mut terms = Terms::default();
        assert_eq!((terms.int(0), terms.string(vec![])), (TermId::ZERO, TermId::EMPTY));
        let x = terms.constant("x", Sort::String);
        let len = terms.app(Op::Len, &[x]);
        let mark = terms.mark();
        let seven = terms.int(7);
        terms.truncate(mark);
        assert_eq!(terms.int(8), seven);
        assert_ne!(terms.int(7), seven);
        assert_eq!((terms.app(Op::Len, &[x]), terms.sort(len)), (len, Sort::Int));
    }
}
