//! Values as terms, spelled as cvc5 spells them.
//!
//! Invariant: what a value shares its term shares, and nothing recurses on the depth of a value.

use base::{Map, Rope, Shape, Stop};

use crate::{Array, Op, Sequence, SortId, TermId, Terms, Value};

/// A part of a long string is spelled out up to this length, where that is no longer than its structure.
const LONGEST_SPELLED_PART: usize = 32;
/// An item of a sequence takes about as much text as this many characters of a string.
const CHARACTERS_PER_ITEM: usize = 16;
/// A set over at most this many values lists its members, even if it has most of them.
const LARGEST_LISTED_SORT: u64 = 1 << 16;

/// A term for `root` that is no larger than the rope's own description.
pub fn rope_term(terms: &mut Terms, root: &Rope) -> TermId {
    rope_of(terms, root, |terms, chars| terms.string(chars))
}

/// Likewise, where `spell` gives the term for a run of characters.
fn rope_of(terms: &mut Terms, root: &Rope, spell: impl Fn(&mut Terms, &[u32]) -> TermId) -> TermId {
    let mut made: Map<usize, TermId> = Map::default();
    let mut pending = vec![(root, false)];
    while let Some((rope, expanded)) = pending.pop() {
        if made.contains_key(&rope.address()) {
            continue;
        }
        let term = match (rope.to_vec(LONGEST_SPELLED_PART), rope.shape(), expanded) {
            (Some(chars), ..) => spell(terms, &chars),
            (_, Shape::Flat(chars), _) => spell(terms, chars),
            (_, Shape::Concat(parts), true) => {
                terms.app(Op::Concat, &parts.iter().map(|part| made[&part.address()]).collect::<Vec<_>>())
            }
            (_, Shape::Repeat(body, count), true) => {
                let count = terms.int(count.clone());
                terms.app(Op::Repeat, &[made[&body.address()], count])
            }
            (_, Shape::Concat(parts), false) => {
                pending.push((rope, true));
                pending.extend(parts.iter().map(|part| (part, false)));
                continue;
            }
            (_, Shape::Repeat(body, _), false) => {
                pending.extend([(rope, true), (body, false)]);
                continue;
            }
        };
        made.insert(rope.address(), term);
    }
    made[&root.address()]
}

/// How values become terms.
pub struct Literals<'a> {
    /// A longer string keeps its repetitions, and so does a sequence whose text would be longer.
    pub longest: usize,
    /// The name of the constant for an element of a declared sort.
    pub element: &'a dyn Fn(SortId, u32) -> String,
    /// Is told of each piece of work before it is done, in characters or parts.
    pub charge: &'a dyn Fn(usize) -> Result<(), Stop>,
}

impl Literals<'_> {
    pub fn term(&self, terms: &mut Terms, root: &Value) -> Result<TermId, Stop> {
        self.term_among(terms, root, &mut Map::default())
    }

    /// Likewise, where `made` has the terms for some values, and gains those for the parts of this one.
    pub fn term_among(
        &self,
        terms: &mut Terms,
        root: &Value,
        made: &mut Map<Value, TermId>,
    ) -> Result<TermId, Stop> {
        // A value comes up twice: to schedule its parts, and with them, to be built.
        let mut pending: Vec<(Value, Option<Vec<Value>>)> = vec![(root.clone(), None)];
        while let Some((value, parts)) = pending.pop() {
            match parts {
                None if made.contains_key(&value) => {}
                None => {
                    let parts = members(&value).unwrap_or_else(|| value.parts().to_vec());
                    (self.charge)(1 + parts.len())?;
                    pending.push((value, Some(parts.clone())));
                    pending.extend(parts.into_iter().map(|part| (part, None)));
                }
                Some(parts) => {
                    let term =
                        self.build(terms, &value, &Vec::from_iter(parts.iter().map(|part| made[part])))?;
                    made.insert(value, term);
                }
            }
        }
        Ok(made[root])
    }

    fn build(&self, terms: &mut Terms, value: &Value, parts: &[TermId]) -> Result<TermId, Stop> {
        Ok(match value {
            Value::Bool(value) => TermId::of_bool(*value),
            Value::Int(value) => terms.int(value.clone()),
            Value::Real(value) => terms.real(value),
            Value::Bv(value, width) => terms.bit_vector(value, *width),
            Value::Str(rope) => match self.spelled_out(rope, self.longest)? {
                Some(chars) => terms.string(chars),
                None => rope_term(terms, rope),
            },
            &Value::Element(sort, number) => terms.constant(&(self.element)(sort, number), sort.sort()),
            Value::Data(data) => terms.app(Op::Construct(data.sort(), data.constructor()), parts),
            Value::Array(set) if lists_members(set) => {
                let empty = terms.app(Op::ConstArray(set.sort()), &[TermId::FALSE]);
                let union = parts.iter().rev().fold(None, |rest, &member| {
                    let singleton = terms.app(Op::Store, &[empty, member, TermId::TRUE]);
                    Some(rest.map_or(singleton, |rest| terms.app(Op::Union, &[singleton, rest])))
                });
                union.unwrap_or(empty)
            }
            Value::Array(array) => {
                let constant = terms.app(Op::ConstArray(array.sort()), &parts[..1]);
                parts[1..]
                    .chunks(2)
                    .fold(constant, |inner, entry| terms.app(Op::Store, &[inner, entry[0], entry[1]]))
            }
            Value::Seq(sequence) => self.sequence(terms, sequence, parts)?,
        })
    }

    fn spelled_out(&self, rope: &Rope, longest: usize) -> Result<Option<Vec<u32>>, Stop> {
        let length = rope.len().to_usize().filter(|&length| length <= longest);
        (self.charge)(length.unwrap_or_else(|| rope.size()))?;
        Ok(rope.to_vec(longest))
    }

    fn sequence(&self, terms: &mut Terms, sequence: &Sequence, palette: &[TermId]) -> Result<TermId, Stop> {
        let units = Vec::from_iter(palette.iter().map(|&item| terms.app(Op::SeqUnit, &[item])));
        let spell = |terms: &mut Terms, codes: &[u32]| match *codes {
            [] => terms.app(Op::SeqEmpty(sequence.sort()), &[]),
            [only] => units[only as usize],
            _ => terms.app(Op::Concat, &Vec::from_iter(codes.iter().map(|&code| units[code as usize]))),
        };
        Ok(match self.spelled_out(sequence.codes(), self.longest / CHARACTERS_PER_ITEM)? {
            Some(codes) => spell(terms, &codes),
            None => rope_of(terms, sequence.codes(), spell),
        })
    }
}

/// cvc5 has only finite sets, so a set is written as its members wherever they can be listed.
fn lists_members(array: &Array) -> bool {
    let most = LARGEST_LISTED_SORT.max(4 * array.entries().len() as u64);
    array.sort().is_set()
        && (*array.default() == Value::Bool(false)
            || array.sort().index().size().is_some_and(|size| size <= most))
}

fn members(value: &Value) -> Option<Vec<Value>> {
    let Value::Array(set) = value else { return None };
    lists_members(set).then(|| match set.default() {
        Value::Bool(false) => set.entries().iter().map(|entry| entry[0].clone()).collect(),
        _ => {
            let all = (0..).map_while(|index| Value::listed(set.sort().index(), index));
            all.filter(|member| *set.get(member) == Value::Bool(true)).collect()
        }
    })
}
