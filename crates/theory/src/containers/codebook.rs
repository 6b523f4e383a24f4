//! The codes of the items of sequences: for each sort of sequences, a one-to-one map from items to characters.
//!
//! Which item has which code does not matter, so a literal is given one for good when it is first met. The
//! code of any other item is a free function of it, which the search decides.

use base::{MAX_CHAR, Map, Rope, Set, Shape};
use normal::{Builder, Role, listed};
use term::{Sort, SortId, TermId, Value};

use super::{LITERAL_DEPTH, coded, is_container, literal};

/// Where a sort has more items than there are characters, the codes of its literals start here. Arithmetic
/// and the filler prefer lower ones, and so seldom take an unknown item for a literal.
const FIRST_LITERAL: u32 = 0x10000;

/// `(e)`: the code of an item, for the sequences of the sort in the number.
pub static CODE: Role = Role::function(|build, sort, args, _| {
    let book = book(build, SortId::from_bits(sort));
    Ok(args[0].as_value().and_then(|item| book.code(item)).map(|code| Value::Int(code.into())))
});

/// `(c)`: the item that has a code. It only serves to say that different items have different codes.
static ITEM: Role = Role::function(|build, sort, args, _| {
    Ok(args[0]
        .as_int()
        .and_then(base::Int::to_u32)
        .and_then(|code| book(build, SortId::from_bits(sort)).item(code)))
});

/// The number of codes of a sort of sequences.
pub fn alphabet(sort: SortId) -> u32 {
    sort.element().size().map_or(MAX_CHAR + 1, |size| size.min(u64::from(MAX_CHAR) + 1) as u32)
}

pub fn code(build: &mut Builder, sort: SortId, item: TermId) -> TermId {
    build.witness(&CODE, sort.to_bits(), &[item], Sort::Int)
}

pub fn item(build: &mut Builder, sort: SortId, code: TermId) -> TermId {
    build.witness(&ITEM, sort.to_bits(), &[code], coded(sort.element()))
}

/// The sort of sequences and the item, if `term` is a code.
pub fn as_code(build: &Builder, term: TermId) -> Option<(SortId, TermId)> {
    build.as_witness(term, &CODE).map(|sort| (SortId::from_bits(sort), build.terms.args(term)[0]))
}

/// The different characters of `text`.
pub fn letters(text: &Rope) -> Set<u32> {
    let mut letters = Set::default();
    text.fold(|shape, _: Vec<()>| {
        if let Shape::Flat(chars) = shape {
            letters.extend(chars);
        }
    });
    letters
}

#[derive(Default)]
pub struct Codebooks(Map<SortId, Codebook>);

impl Codebooks {
    /// The most literals that one sort has.
    pub fn literals(&self) -> usize {
        self.0.values().map(|book| book.literals.len()).max().unwrap_or_default()
    }

    pub fn forget_models(&mut self) {
        self.0.values_mut().for_each(Codebook::forget_model);
    }
}

pub fn book(build: &mut Builder, sort: SortId) -> &mut Codebook {
    if !build.cache::<Codebooks>().0.contains_key(&sort) {
        let mut book = Codebook {
            sort,
            literals: Map::default(),
            codes: Map::default(),
            items: Map::default(),
            next_code: 0,
            next_item: 0,
        };
        // A listed item may hold sequences of this sort, which are written with the code 0.
        if let Some(default) = listed(sort.element(), 0).filter(|_| is_container(sort.element()))
            && let Some(term) = literal(build, &default, LITERAL_DEPTH)
        {
            book.literals.insert(0, term);
            book.insert(default, 0);
        }
        build.cache::<Codebooks>().0.insert(sort, book);
    }
    build.cache::<Codebooks>().0.get_mut(&sort).expect("the book was just added")
}

/// The codes of the literals, and those of one model. The latter are extended as far as somebody asks.
pub struct Codebook {
    sort: SortId,
    literals: Map<u32, TermId>,
    codes: Map<Value, u32>,
    items: Map<u32, Value>,
    /// Every code and every listed item before these is in the book.
    next_code: u32,
    next_item: u64,
}

impl Codebook {
    pub fn insert(&mut self, item: Value, code: u32) {
        self.codes.insert(item.clone(), code);
        self.items.insert(code, item);
    }

    fn forget_model(&mut self) {
        if self.items.len() > self.literals.len() {
            self.items.retain(|code, _| self.literals.contains_key(code));
            self.codes.retain(|_, code| self.literals.contains_key(code));
            (self.next_code, self.next_item) = (0, 0);
        }
    }

    /// The code of the literal `term`, whose value is `item`, unless there are too many.
    pub fn name(&mut self, term: TermId, item: Value) -> Option<u32> {
        self.forget_model();
        if let Some(&code) = self.codes.get(&item) {
            return Some(code);
        }
        let first = if alphabet(self.sort) > MAX_CHAR { FIRST_LITERAL } else { 0 };
        let code = Some(first + self.literals.len() as u32).filter(|&code| code < alphabet(self.sort))?;
        self.literals.insert(code, term);
        self.insert(item, code);
        Some(code)
    }

    pub fn literal(&self, code: u32) -> Option<TermId> {
        self.literals.get(&code).copied()
    }

    /// The code of `item`, if that is a literal's.
    pub fn literal_code(&self, item: &Value) -> Option<u32> {
        self.codes.get(item).copied().filter(|code| self.literals.contains_key(code))
    }

    pub fn code(&mut self, item: &Value) -> Option<u32> {
        if !self.codes.contains_key(item) {
            self.next_code =
                (self.next_code..alphabet(self.sort)).find(|code| !self.items.contains_key(code))?;
            self.insert(item.clone(), self.next_code);
        }
        Some(self.codes[item])
    }

    /// A character that is no code can only be in a string whose items do not matter, so any item will do.
    pub fn item(&mut self, code: u32) -> Option<Value> {
        if code >= alphabet(self.sort) {
            return listed(self.sort.element(), 0);
        }
        while !self.items.contains_key(&code) {
            let item = listed(self.sort.element(), self.next_item)?;
            self.next_item += 1;
            if !self.codes.contains_key(&item) {
                self.insert(item, code);
            }
        }
        Some(self.items[&code].clone())
    }
}
