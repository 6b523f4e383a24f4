//! The value of one container, from those of its parts.

use base::Set;
use eval::Operand;
use infer::Reason;
use normal::{Builder, listed};
use term::{Array, Data, Op, Sort, SortId, TermId, Value};

use super::Assembler;
use crate::containers::{arrays, datatypes, value};

impl Assembler<'_> {
    /// The constructor of a node, unless nothing is read out of it.
    pub(super) fn constructor(&mut self, term: TermId, id: SortId) -> Result<Option<u32>, Reason> {
        let reads = self.reads(term);
        if let Some(&tag) = reads.iter().find(|&&read| datatypes::as_tag(self.build, read).is_some()) {
            let (node, sort) = (self.node(tag), self.build.terms.sort(tag));
            self.name_classes(sort)?;
            if !self.values.contains_key(&node) {
                let value = self.unconstrained(tag, sort)?;
                self.values.insert(node, Some(value));
            }
            let Some(Value::Data(tag)) = &self.values[&node] else { return Ok(None) };
            return Ok(Some(tag.constructor()));
        }
        // Where only fields are read, a constructor without fields makes no cycle.
        let bare = id.constructors().iter().position(|constructor| constructor.fields.is_empty());
        let default = || {
            if let Some(Value::Data(data)) = Value::default_of(Sort::Datatype(id)) {
                data.constructor()
            } else {
                0
            }
        };
        Ok((!reads.is_empty()).then(|| bare.map_or_else(default, |bare| bare as u32)))
    }

    /// The value of a term whose parts have theirs.
    pub(super) fn value_of(&mut self, term: TermId, sort: Sort) -> Result<Value, Reason> {
        match self.values.get(&self.node(term)).filter(|_| matches!(sort, Sort::Datatype(_) | Sort::Array(_)))
        {
            Some(Some(value)) => Ok(value.clone()),
            _ => value(self.build, self.candidate, term, self.budget),
        }
    }

    pub(super) fn assemble(&mut self, term: TermId, sort: Sort) -> Result<Value, Reason> {
        let missing = || Reason::NoValue(format!("the sort {sort} has no value"));
        match sort {
            Sort::Datatype(_) | Sort::Array(_) if let Some(branch) = self.branch(term) => {
                self.value_of(branch, sort)
            }
            Sort::Datatype(id) => {
                let Some(constructor) = self.constructor(term, id)? else {
                    // An anchor is a literal, whose fields are not read while no needed atom mentions it.
                    if matches!(self.build.terms.op(term), Op::Construct(..)) {
                        return value(self.build, self.candidate, term, self.budget);
                    }
                    return self.unconstrained(term, sort);
                };
                let (reads, mut fields) = (self.reads(term), Vec::new());
                for (index, field) in (0..).zip(&id.constructors()[constructor as usize].fields) {
                    fields.push(
                        match reads
                            .iter()
                            .find(|&&read| self.build.terms.op(read) == Op::Field(constructor, index))
                        {
                            Some(&read) => self.value_of(read, field.sort)?,
                            None => listed(field.sort, 0).ok_or_else(missing)?,
                        },
                    );
                }
                Ok(Data::new(id, constructor, fields).into())
            }
            Sort::Array(id) if arrays::is_unknown(self.build, term) => {
                self.array(term, id, listed(id.element(), 0).ok_or_else(missing)?)
            }
            Sort::Array(id) => {
                let mut operands = Vec::new();
                for (operand, sort) in self.operands(term, id) {
                    operands.push(Operand::Value(self.value_of(operand, sort)?));
                }
                let Builder { terms, semantics, .. } = &mut *self.build;
                let result = semantics.apply(terms, terms.op(term), &operands, self.budget)?;
                result.as_value().cloned().ok_or_else(missing)
            }
            _ => self.value_of(term, sort),
        }
    }

    /// Whether an unknown array has its newest read as its default. That read often comes from an instance of a
    /// quantifier, which then holds at all other indices too.
    pub(super) fn follows_reads(&self, id: SortId) -> bool {
        self.build.terms.has_variables() && !id.is_set()
    }

    /// An unknown array has its reads, and elsewhere its element at the first anchor that no store covers.
    fn array(&mut self, term: TermId, id: SortId, mut default: Value) -> Result<Value, Reason> {
        let (mut entries, mut covered) = (Vec::new(), Set::default());
        let (anchors, mut reads) = (self.anchors.of(id.index()), self.reads(term));
        let follows_reads = self.follows_reads(id);
        if follows_reads {
            reads.sort_unstable();
        }
        for read in reads {
            let element = self.value_of(read, id.element())?;
            if follows_reads {
                default = element.clone();
            }
            if follows_reads || !anchors.is_empty() || element != Value::Bool(false) {
                entries.push((self.value_of(self.build.terms.args(read)[1], id.index())?, element));
            }
        }
        for index in self.stored(id.index()) {
            covered.insert(self.value_of(index, id.index())?);
        }
        for &anchor in anchors {
            let index = self.value_of(anchor, id.index())?;
            if !covered.contains(&index) {
                default =
                    entries.iter().find(|entry| entry.0 == index).map_or(default, |entry| entry.1.clone());
                break;
            }
        }
        Ok(Array::new(id, default, entries).into())
    }

    /// A value that no other node has. If the sort is small, one that those which it is to differ from lack.
    fn unconstrained(&mut self, term: TermId, sort: Sort) -> Result<Value, Reason> {
        let unequal = self.unequal.get(&self.node(term)).into_iter().flatten();
        let avoided: Set<Value> =
            unequal.filter_map(|&other| self.values.get(&self.node(other))?.clone()).collect();
        let (next, mut local) = (self.fresh.entry(sort).or_default(), 0);
        let next = if sort.size().is_some() { &mut local } else { next };
        while let Some(value) = listed(sort, *next) {
            self.budget.charge(8 + *next as usize / 8)?;
            *next += 1;
            if !avoided.contains(&value) && (sort.size().is_some() || !self.used.contains(&value)) {
                return Ok(value);
            }
        }
        listed(sort, 0).ok_or_else(|| Reason::NoValue(format!("the sort {sort} has no value")))
    }
}
