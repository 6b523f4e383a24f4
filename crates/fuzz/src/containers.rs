//! Terms of container sorts that no signature describes: leaves, constant arrays and chains of stores.

use term::{Op, Sort, SortId, TermId};

use crate::generate::Generator;
use crate::literal::literal;

impl Generator {
    /// Mostly a variable, and otherwise a container that is made of leaves.
    pub fn small_container(&mut self, sort: Sort) -> TermId {
        match sort {
            Sort::Datatype(id) if self.values.one_in(4) => {
                let constructor = self.values.rng.usize(..id.constructors().len());
                let fields = id.constructors()[constructor].fields.iter();
                let args: Vec<TermId> = fields.map(|field| self.part(field.sort, 0)).collect();
                self.terms.app(Op::Construct(id, constructor as u32), &args)
            }
            Sort::Array(id) if self.values.one_in(5) => {
                let element = self.part(id.element(), 0);
                let constant = self.fill(id, element);
                if !id.is_set() || self.values.one_in(3) {
                    return constant;
                }
                let member = self.part(id.index(), 0);
                self.terms.app(Op::Store, &[constant, member, TermId::TRUE])
            }
            Sort::Seq(id) if self.values.one_in(12) => self.terms.app(Op::SeqEmpty(id), &[]),
            Sort::Seq(id) if self.values.one_in(4) => {
                let item = self.part(id.element(), 0);
                self.terms.app(Op::SeqUnit, &[item])
            }
            _ => self.variable(sort),
        }
    }

    /// A term for a container to hold. A Boolean one is seldom a whole formula.
    pub fn part(&mut self, sort: Sort, depth: u32) -> TermId {
        match sort {
            Sort::Bool if self.values.one_in(3) => TermId::of_bool(self.values.rng.bool()),
            Sort::Bool if depth == 0 || self.values.one_in(2) => self.variable(sort),
            _ => self.term(sort, depth),
        }
    }

    /// A constant array. Mostly a literal takes the place of `element`, as cvc5 reads nothing else there.
    pub fn fill(&mut self, id: SortId, element: TermId) -> TermId {
        let element = if id.is_set() && !self.values.has_cofinite_sets {
            TermId::FALSE
        } else if self.values.one_in(4) {
            element
        } else {
            literal(&mut self.terms, &self.values.of_sort(id.element())).unwrap_or(element)
        };
        self.terms.app(Op::ConstArray(id), &[element])
    }

    pub fn stores(&mut self, array: TermId) -> TermId {
        let id = self.terms.sort(array).id().expect("it is an array");
        (0..self.values.rng.u32(2..5)).fold(array, |inner, _| {
            let index = self.part(id.index(), 0);
            // Elements that are read from the array make the chain a swap or a copy.
            let element = if self.values.one_in(3) {
                let source = self.part(id.index(), 0);
                self.terms.app(Op::Select, &[array, source])
            } else {
                self.part(id.element(), 0)
            };
            self.terms.app(Op::Store, &[inner, index, element])
        })
    }
}
