//! The kernel's terms. Each is built in normal form, so a certificate needs no step for what the forms settle.
//!
//! Invariants: equal structure means equal `Term`, a term is newer than its parts, and whether two terms are equal
//! does not depend on the order in which terms were made. The normal forms are part of the certificate format.
//!
//! An integer is a real, and a bit-vector is the integer that it spells without a sign. So a sort only says what
//! values a term can have, and all three meet in one kind of sum.

mod automata;
mod bit_vectors;
mod import;
mod languages;
mod logic;
mod numbers;
mod preimages;
mod texts;

use std::ops::Not;
use std::rc::Rc;

use base::{Int, Map, Word};
use term::{Op, Sort, TermId};

pub use self::automata::{Edge, Exhausted};
pub use self::import::Images;
pub use self::texts::is_text;

/// A term of any sort. The lowest bit negates a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

/// A sum of terms with coefficients, and a constant. None of the terms is itself a sum.
pub type Form = base::Linear<Term>;

impl Term {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);
    /// The language without words.
    pub const NONE: Self = Self(2);
    /// The language of all words.
    pub const ALL: Self = Self(4);
    /// The language of the empty word.
    pub const EPSILON: Self = Self(6);

    pub const fn of_bool(value: bool) -> Self {
        Self(!value as u32)
    }

    pub const fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// The term without its negation.
    pub const fn atom(self) -> Self {
        Self(self.0 & !1)
    }

    /// A dense index, which a formula shares with its negation.
    pub const fn index(self) -> usize {
        self.0 as usize / 2
    }
}

impl Not for Term {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The kernel's operators. A *text* is a string or a sequence.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fun {
    /// Its arguments are sorted. Without any it is true.
    And,
    /// Two sorted arguments, which are no numbers.
    Eq,
    Ite,

    /// A form over a positive denominator, in lowest terms. A numeral is one too.
    Sum(Box<Form>, Int),
    /// The form is at most zero.
    AtMostZero(Box<Form>),
    /// Its argument, which is too long a sum to be copied into others.
    Named,
    Product,
    /// `div` and `mod`. With the divisor 0, each is a free function of the dividend.
    Quotient,
    Remainder,
    Floor,
    /// An integer modulo two to the width of the sort.
    Bits,

    Word(Word),
    /// The sequence of one item.
    Unit,
    /// Without arguments, the empty sequence.
    Concat,
    /// `str.substr`
    Window,
    Length,
    /// `(s, i)`: the code or the item at `i`. Out of range it is 0, or one fixed item.
    Read,
    IndexOf,
    /// `str.<`
    Less,
    FromCode,
    ToInt,
    FromInt,
    /// `(s, c)`: how often the character with the code `c` occurs in `s`.
    Count,
    Member,

    /// The words of one character in this range.
    Range(u32, u32),
    /// The language of its argument, without this many characters at the start. Only a literal loses any.
    Text(usize),
    /// The concatenation of two languages, or of none.
    Then,
    Union,
    Inter,
    Complement,
    Loop(u64, Option<u64>),
    /// `(r, q)`: the words that lead from `r` to its partial derivative `q`.
    Reach,
    /// `(r, pattern, with)`: see `Store::preimage`.
    Preimage(usize),

    /// A value that the axioms about its argument say exists. It is no function of that argument's value.
    Witness(u32),
    /// The most constructors that are nested directly in a value of a datatype.
    Depth,
    /// Any other operator of a script.
    Input(Op),
    /// A quantified formula or a recursive definition of the script, with terms for its free variables.
    Forall(TermId),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub fun: Fun,
    pub sort: Sort,
    pub args: Box<[Term]>,
}

pub struct Store {
    nodes: Vec<Rc<Node>>,
    terms: Map<Rc<Node>, Term>,
    /// The length of each concatenation.
    lengths: Map<Term, Term>,
    /// For each constant language: whether it has the empty word, and how deep preimages nest in it.
    constants: Map<Term, (bool, u32)>,
    edges: Map<Term, Rc<[Edge]>>,
    /// For a term whose operator comes from the script, a term there with the same operator and sorts.
    pub exemplars: Map<Term, TermId>,
    /// The work so far, in units of some tens of nanoseconds.
    pub work: u64,
    /// The work at which taking derivatives stops.
    pub limit: u64,
    /// The memory that is held, or that one operation on what is held can take, in machine words.
    space: usize,
    most_space: usize,
    /// The most summands in a sum, and the most words in a number. One operation can multiply the two.
    extent: (usize, usize),
}

impl Default for Store {
    fn default() -> Self {
        let (nodes, terms, lengths, constants, edges, exemplars, work, space, extent) = Default::default();
        let (limit, most_space) = (u64::MAX, usize::MAX);
        let mut store = Self {
            nodes,
            terms,
            lengths,
            constants,
            edges,
            exemplars,
            work,
            limit,
            space,
            most_space,
            extent,
        };
        store.intern(Fun::And, Sort::Bool, &[]);
        for fun in [Fun::Union, Fun::Inter, Fun::Then] {
            store.language(fun, &[]);
        }
        store
    }
}

impl Store {
    /// The term with exactly this structure.
    pub(crate) fn intern(&mut self, fun: Fun, sort: Sort, args: &[Term]) -> Term {
        self.work += 4 + args.len() as u64;
        let node = Node { fun, sort, args: args.into() };
        if let Some(&term) = self.terms.get(&node) {
            return term;
        }
        let (node, term) = (Rc::new(node), Term(2 * self.nodes.len() as u32));
        self.nodes.push(node.clone());
        self.terms.insert(node, term);
        self.space += 24 + 3 * self.size(term);
        term
    }

    /// From now on, `charge` allows this much more work, and some hundreds of megabytes.
    pub(crate) fn restrict(&mut self, work: u64) {
        (self.limit, self.most_space) = (self.work + work, 2 * self.space + (1 << 26));
    }

    /// The structure of a term, without its negation.
    pub fn node(&self, term: Term) -> Rc<Node> {
        self.nodes[term.index()].clone()
    }

    pub fn fun(&self, term: Term) -> &Fun {
        &self.nodes[term.index()].fun
    }

    pub fn args(&self, term: Term) -> &[Term] {
        &self.nodes[term.index()].args
    }

    pub fn sort(&self, term: Term) -> Sort {
        self.nodes[term.index()].sort
    }

    /// The number of machine words in a term, without those of its arguments.
    pub fn size(&self, term: Term) -> usize {
        let words = |number: &Int| 1 + number.bit_len() / 64;
        match self.fun(term) {
            Fun::Sum(form, _) | Fun::AtMostZero(form) => {
                form.summands.iter().fold(words(&form.constant), |size, summand| size + words(&summand.1))
            }
            Fun::Word(codes) => 1 + codes.len() / 8,
            _ => 1 + self.args(term).len(),
        }
    }

    /// Every term, oldest first.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = Term> + use<> {
        (0..self.nodes.len() as u32).map(|index| Term(2 * index))
    }

    pub fn witness(&mut self, of: Term, number: u32, sort: Sort) -> Term {
        self.intern(Fun::Witness(number), sort, &[of])
    }

    pub fn depth(&mut self, data: Term) -> Term {
        self.intern(Fun::Depth, Sort::Int, &[data])
    }

    /// `term` as a value of `sort`, which an integer becomes by wrapping around. `None` if the sorts do not fit.
    pub fn fit(&mut self, term: Term, sort: Sort) -> Option<Term> {
        match (self.sort(term), sort) {
            (own, _) if own == sort => Some(term),
            (Sort::Int | Sort::BitVec(_), Sort::BitVec(width)) => Some(self.bits(term, width)),
            (Sort::Int | Sort::BitVec(_), Sort::Int | Sort::Real) => Some(term),
            _ => None,
        }
    }

    /// An operator of scripts that has no normal form, on arguments that are given with the sorts that it takes.
    pub(crate) fn input(&mut self, op: Op, sort: Sort, args: &[(Term, Sort)]) -> Option<Term> {
        let args: Option<Vec<Term>> = args.iter().map(|&(arg, sort)| self.fit(arg, sort)).collect();
        Some(self.intern(Fun::Input(op), sort, &args?))
    }

    pub fn select(&mut self, array: Term, index: Term) -> Option<Term> {
        let sort @ Sort::Array(id) = self.sort(array) else { return None };
        self.input(Op::Select, id.element(), &[(array, sort), (index, id.index())])
    }

    /// Whether `data` has the constructor at this index.
    pub fn is(&mut self, data: Term, constructor: u32) -> Option<Term> {
        let sort @ Sort::Datatype(id) = self.sort(data) else { return None };
        id.constructors().get(constructor as usize)?;
        self.input(Op::Is(constructor), Sort::Bool, &[(data, sort)])
    }

    pub fn field(&mut self, data: Term, constructor: u32, field: u32) -> Option<Term> {
        let sort @ Sort::Datatype(id) = self.sort(data) else { return None };
        let declared = id.constructors().get(constructor as usize)?.fields.get(field as usize)?;
        self.input(Op::Field(constructor, field), declared.sort, &[(data, sort)])
    }

    pub fn construct(&mut self, sort: Sort, constructor: u32, fields: &[Term]) -> Option<Term> {
        let Sort::Datatype(id) = sort else { return None };
        let declared = &id.constructors().get(constructor as usize)?.fields;
        let args = Vec::from_iter(fields.iter().zip(declared).map(|(&arg, field)| (arg, field.sort)));
        (fields.len() == declared.len()).then(|| self.input(Op::Construct(id, constructor), sort, &args))?
    }
}

/// Whether the values of a sort are numbers.
pub fn is_number(sort: Sort) -> bool {
    matches!(sort, Sort::Int | Sort::Real | Sort::BitVec(_))
}
