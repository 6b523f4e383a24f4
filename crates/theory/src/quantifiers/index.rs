//! The relevant applications of a candidate, by their operators and their classes.

use base::{Budget, Int, Map, Set, Stop};
use infer::Candidate;
use normal::{Args, Builder};
use smallvec::SmallVec;
use term::{Op, Sort, TermId};

use super::generations::Generations;

/// What terms share that the candidate makes equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Class(u32),
    Number(Int),
    Truth(bool),
    Term(TermId),
}

/// A position in a string or a sequence is listed as a read, with no term of its own.
pub struct Application {
    pub term: Option<TermId>,
    pub op: Op,
    pub args: Args,
    pub generation: u32,
}

/// Which applications of an operator a list has.
#[derive(PartialEq, Eq, Hash)]
pub enum Selection {
    All,
    Result(Key),
    Argument(usize, Key),
}

pub struct Index<'a> {
    candidate: &'a Candidate<'a>,
    /// Whether integers are equal if their values are.
    by_value: bool,
    /// The oldest of each set that is congruent, oldest first.
    pub applications: Vec<Application>,
    lists: Map<(Op, Selection), Vec<u32>>,
}

impl<'a> Index<'a> {
    pub fn new(
        build: &Builder,
        candidate: &'a Candidate<'a>,
        by_value: bool,
        mut all: Vec<Application>,
        generations: &mut Generations,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let facts = &candidate.facts;
        let atoms = facts.predicates.iter().chain(&facts.memberships).map(|fact| &fact.0);
        all.extend(facts.terms.iter().chain(atoms).chain(&facts.absences).map(|&term| Application {
            term: Some(term),
            op: build.terms.op(term),
            args: build.args(term),
            generation: generations.of(build, term),
        }));
        all.sort_by_key(|application| (application.generation, application.term));
        let (mut index, mut seen) =
            (Self { candidate, by_value, applications: Vec::new(), lists: Map::default() }, Set::default());
        for application in all.into_iter().filter(|application| application.op != Op::Ite) {
            budget.charge(8 + 4 * application.args.len())?;
            let keys: SmallVec<[Key; 3]> =
                application.args.iter().map(|&arg| index.key(build, arg)).collect();
            let result = application.term.map(|term| index.key(build, term));
            if seen.insert((application.op, keys.clone(), result.clone())) {
                let by_argument = keys.into_iter().enumerate().map(|(at, key)| Selection::Argument(at, key));
                for selection in by_argument.chain([Selection::All]).chain(result.map(Selection::Result)) {
                    index
                        .lists
                        .entry((application.op, selection))
                        .or_default()
                        .push(index.applications.len() as u32);
                }
                index.applications.push(application);
            }
        }
        Ok(index)
    }

    pub fn key(&self, build: &Builder, term: TermId) -> Key {
        match build.terms.sort(term) {
            Sort::Int if self.by_value => Key::Number(self.candidate.int(build, term)),
            Sort::Bool if let Some(truth) = self.candidate.truth(build, term) => Key::Truth(truth),
            _ => self.candidate.assignment.class(term).map_or(Key::Term(term), Key::Class),
        }
    }

    pub fn list(&self, op: Op, selection: Selection) -> &[u32] {
        self.lists.get(&(op, selection)).map_or(&[], Vec::as_slice)
    }
}
