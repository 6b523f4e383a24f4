//! The walk over terms, with its own stack, and the operators of the core theory and of containers.

use std::collections::BTreeMap;
use std::rc::Rc;

use base::{Map, Set};
use term::{OUT_OF_RANGE, Op, Sort, TermId, Terms};

use super::reading::Model;
use super::values::{STEP, Shape, Value, Values, count, tuple};
use super::{Gap, Outcome, languages, numbers, runs, texts};

/// The work that a model may ask for, besides some for each term and each character of a literal.
const MOST_WORK: usize = 1 << 27;
/// The most calls that may be open at once.
const DEEPEST_CALL: usize = 1 << 17;

/// The variables in scope with their values, innermost last.
type Bindings = Rc<[(TermId, Value)]>;

/// A term that is being evaluated.
struct Frame {
    term: TermId,
    bindings: Bindings,
    /// The number of open calls.
    calls: usize,
    /// The outcome of each step that it has asked for.
    known: Vec<Outcome>,
}

enum Step {
    Ask(TermId, Bindings),
    /// The outcome is that of this body.
    Call(TermId, Bindings),
    Done(Outcome),
}

pub struct Evaluator<'a> {
    terms: &'a Terms,
    model: &'a Model,
    /// The script's recursive definition of each function that has one. It outranks the model's.
    recursive: Map<Op, TermId>,
    elements: Map<Op, Outcome>,
    values: Values,
    outcomes: Map<(TermId, Bindings), Outcome>,
}

impl<'a> Evaluator<'a> {
    pub fn new(terms: &'a Terms, subterms: &[TermId], model: &'a Model) -> Self {
        let size =
            |term| 1 + terms.args(term).len() + terms.as_word(term).map_or(0, |word| word.len() / STEP);
        let allowance: usize = (0..terms.count()).map(|at| 4 * STEP * size(TermId::new(at))).sum();
        let (mut values, mut elements) = (Values::new((MOST_WORK + allowance) as u64), Map::default());
        let mut universes = Map::<Sort, Vec<Outcome>>::default();
        for (number, &symbol) in model.elements.iter().enumerate() {
            let element = values.make(Shape::Element(number));
            universes.entry(terms.symbol(symbol).sort).or_default().push(element.clone());
            elements.insert(Op::Symbol(symbol), element);
        }
        for sort in finite_sorts(terms, subterms) {
            let all = universes.remove(&sort).unwrap_or_else(|| vec![values.make(Shape::Element(0))]);
            values.lists.insert(sort, all.into_iter().collect::<Outcome<_>>().map(Some));
        }
        let definitions = subterms.iter().filter(|&&term| terms.op(term) == Op::Recursive);
        let recursive = definitions.map(|&term| (terms.op(terms.args(term)[0]), term)).collect();
        Self { terms, model, recursive, elements, values, outcomes: Map::default() }
    }

    pub fn value(&mut self, root: TermId) -> Outcome {
        let (mut stack, mut step) = (Vec::<Frame>::new(), Step::Ask(root, Rc::new([])));
        loop {
            let calls =
                stack.last().map_or(0, |frame| frame.calls) + usize::from(matches!(step, Step::Call(..)));
            let outcome = match step {
                Step::Ask(term, bindings) | Step::Call(term, bindings) => {
                    let bindings = if self.terms.is_closed(term) { Rc::new([]) } else { bindings };
                    self.values.charge(2 * STEP + 2 * bindings.len())?;
                    let key = (term, bindings.clone());
                    match self.outcomes.get(&key) {
                        Some(outcome) => Some(outcome.clone()),
                        None if calls > DEEPEST_CALL => Some(Err(Gap::Endless)),
                        None => {
                            // This is what the term finds if it comes to need itself.
                            self.outcomes.insert(key, Err(Gap::Endless));
                            stack.push(Frame { term, bindings, calls, known: Vec::new() });
                            None
                        }
                    }
                }
                Step::Done(outcome) => {
                    self.outcomes
                        .extend(stack.pop().map(|done| ((done.term, done.bindings), outcome.clone())));
                    Some(outcome)
                }
            };
            let Some(frame) = stack.last_mut() else { return outcome.unwrap_or(Err(Gap::Endless)) };
            frame.known.extend(outcome);
            step = self.advance(frame).unwrap_or_else(|gap| Step::Done(Err(gap)));
        }
    }

    /// What a term needs next, given the outcomes that it has.
    fn advance(&mut self, frame: &Frame) -> Outcome<Step> {
        let Frame { term, bindings, known, .. } = frame;
        let (op, args) = (self.terms.op(*term), self.terms.args(*term));
        let ask = |at: usize| Step::Ask(args[at], bindings.clone());
        Ok(match (op, &known[..]) {
            (Op::Variable(id), _) => {
                let binding = bindings.iter().rfind(|binding| binding.0 == *term);
                Step::Done(binding.map(|binding| binding.1).ok_or(Gap::Missing(id)))
            }
            (Op::Ite, []) => ask(0),
            (Op::Ite, [condition]) => ask(if condition.clone()? == Value::TRUE { 1 } else { 2 }),
            (Op::And | Op::Or, _) => {
                junction(op == Op::And, known, args.len()).map_or_else(|| ask(known.len()), Step::Done)
            }
            (Op::Forall(_) | Op::Recursive, _) => self.quantify(frame)?,
            // The branch of an `ite`, or the body of a function, has been evaluated.
            (Op::Ite, [_, result]) => Step::Done(result.clone()),
            (_, [.., result]) if known.len() > args.len() => Step::Done(result.clone()),
            _ if known.len() < args.len() => ask(known.len()),
            _ if matches!(op, Op::Concat | Op::Repeat | Op::InRe)
                || known.iter().any(|arg| matches!(arg, Err(Gap::Long(_)))) =>
            {
                Step::Done(runs::apply(&mut self.values, op, known))
            }
            _ => self.call(*term, &known.iter().cloned().collect::<Outcome<Vec<_>>>()?)?,
        })
    }

    /// Tries every value of the variables. A recursive definition has a solution if every call ends, or if it
    /// calls no recursive function.
    fn quantify(&mut self, Frame { term, bindings, known, .. }: &Frame) -> Outcome<Step> {
        let (terms, variables) = (self.terms, self.terms.bound_variables(*term));
        let head = terms.op(terms.args(*term)[0]);
        let list = |&it: &TermId| self.values.list(terms.sort(it))?.ok_or(Gap::Range(terms.sort(it)));
        let lists = variables.iter().map(list).collect::<Outcome<Vec<_>>>();
        let (body, lists, outcome) = match (terms.as_forall(*term), head, lists) {
            (Some((_, body, _)), _, lists) => {
                let lists = lists?;
                let outcome = junction(true, known, count(&lists));
                (body, lists, outcome)
            }
            (None, _, _) if self.recursive.get(&head) != Some(term) => return Err(Gap::Endless),
            (None, _, _) if known.is_empty() && !self.calls_recursively(terms.args(*term)[1])? => {
                return Ok(Step::Done(Ok(Value::TRUE)));
            }
            (None, _, Ok(lists)) if !matches!(known.last(), Some(Err(_))) => {
                let outcome = (known.len() == count(&lists)).then_some(Ok(Value::TRUE));
                (terms.args(*term)[0], lists, outcome)
            }
            (None, Op::Symbol(id), _) => return Err(Gap::Definition(id)),
            (None, ..) => return Err(Gap::Endless),
        };
        let assignment = || variables.iter().copied().zip(tuple(&lists, known.len()));
        self.values.charge(STEP + 2 * (bindings.len() + variables.len()))?;
        Ok(outcome.map_or_else(
            || Step::Ask(body, bindings.iter().copied().chain(assignment()).collect()),
            Step::Done,
        ))
    }

    /// Whether a body may not end. Anything that the model defines may lead back to it, but a plain constant.
    fn calls_recursively(&mut self, body: TermId) -> Outcome<bool> {
        let parts = crate::Query::new(self.terms, vec![body]).subterms;
        self.values.charge(4 * parts.len())?;
        let is_call = |op: Op| {
            let definition = self.model.definitions.get(&op);
            self.recursive.contains_key(&op) || definition.is_some_and(|it| !self.terms.op(it.1).is_literal())
        };
        Ok(parts.iter().any(|&part| is_call(self.terms.op(part))))
    }

    /// Applies the operator of `term`, or enters the definition that gives its result.
    fn call(&mut self, term: TermId, args: &[Value]) -> Outcome<Step> {
        let (terms, op) = (self.terms, self.terms.op(term));
        let enter = |variables: &[TermId], body| {
            Step::Call(body, variables.iter().copied().zip(args.iter().copied()).collect())
        };
        if let Some(&definition) = self.recursive.get(&op) {
            return Ok(enter(terms.bound_variables(definition), terms.args(definition)[1]));
        }
        Ok(match (self.apply(term, args), self.model.definitions.get(&op)) {
            (Err(Gap::Missing(_) | Gap::Unspecified(_)), Some((variables, body))) => enter(variables, *body),
            (outcome, _) => Step::Done(outcome),
        })
    }

    fn apply(&mut self, term: TermId, args: &[Value]) -> Outcome {
        let (terms, values, op) = (self.terms, &mut self.values, self.terms.op(term));
        let held = Vec::from_iter(args.iter().map(|&arg| values.shape(arg)));
        let shapes = Vec::from_iter(held.iter().map(|shape| &**shape));
        match (op, &shapes[..], terms.sort(term)) {
            (Op::Bool(value), ..) => Ok(Value::of_bool(value)),
            (Op::Symbol(id), ..) if &*terms.symbol(id).name == OUT_OF_RANGE => {
                Err(Gap::Unspecified("seq.nth out of range"))
            }
            (Op::Symbol(id), ..) => self.elements.get(&op).cloned().unwrap_or(Err(Gap::Missing(id))),
            (Op::Js(..) | Op::ReEcma(_) | Op::Recode(_), ..) => Err(Gap::Unsupported(op)),
            (Op::Not, ..) => Ok(Value::of_bool(args[0] == Value::FALSE)),
            (_, _, Sort::RegLan) | (_, [Shape::Language(_), ..] | [_, Shape::Language(_), ..], _) => {
                languages::apply(values, terms, term, &shapes)
            }
            (Op::Eq, ..) => Ok(Value::of_bool(args[0] == args[1])),
            (Op::Distinct, ..) => Ok(Value::of_bool(Set::from_iter(args).len() == args.len())),

            (Op::Construct(_, constructor), ..) => values.make(Shape::Data(constructor, args.to_vec())),
            (Op::Is(wanted), [Shape::Data(own, _)], _) => Ok(Value::of_bool(*own == wanted)),
            (Op::Field(wanted, field), [Shape::Data(own, fields)], _) if *own == wanted => {
                Ok(fields[field as usize])
            }
            (Op::Field(..), ..) => Err(Gap::Unspecified("a selector on another constructor")),

            (Op::ConstArray(id), ..) => values.array(id, args[0], BTreeMap::new()),
            (Op::Recast(_), ..) => Ok(args[0]),
            (Op::Select, [Shape::Array(usual, entries), _], _) => Ok(*entries.get(&args[1]).unwrap_or(usual)),
            (Op::Store, [Shape::Array(usual, entries), ..], Sort::Array(id)) => {
                let mut entries = entries.clone();
                entries.insert(args[1], args[2]);
                values.array(id, *usual, entries)
            }
            (
                Op::Union | Op::Inter | Op::Minus,
                [Shape::Array(a, left), Shape::Array(b, right)],
                Sort::Array(id),
            ) => {
                let combine = |a: &Value, b: &Value| match (op, *a == Value::TRUE, *b == Value::TRUE) {
                    (Op::Union, a, b) => Value::of_bool(a || b),
                    (_, a, b) => Value::of_bool(a && b == (op == Op::Inter)),
                };
                let at = |index: &Value| {
                    (*index, combine(left.get(index).unwrap_or(a), right.get(index).unwrap_or(b)))
                };
                values.charge(4 * (left.len() + right.len()))?;
                values.array(id, combine(a, b), left.keys().chain(right.keys()).map(at).collect())
            }

            (Op::SeqUnit, ..) => values.make(Shape::Text([args[0].0].into())),
            (_, _, Sort::String | Sort::Seq(_)) | (_, [Shape::Text(_), ..], _) => {
                texts::apply(values, terms, op, &shapes)
            }
            _ => numbers::apply(values, terms, term, &shapes),
        }
    }
}

/// The declared sorts that consist of the model's elements alone: those that a variable ranges over, unless they
/// index an array. A model does not say how large a sort is, and arrays with different defaults are meant to differ.
fn finite_sorts(terms: &Terms, subterms: &[TermId]) -> Set<Sort> {
    let reached = |roots: Set<Sort>| Set::from_iter(roots.into_iter().flat_map(Sort::reachable));
    let variables = subterms.iter().flat_map(|&term| terms.bound_variables(term));
    let mut finite = reached(variables.map(|&variable| terms.sort(variable)).collect());
    let all = reached(subterms.iter().map(|&term| terms.sort(term)).collect()).into_iter();
    let indices = reached(
        all.filter_map(|sort| if let Sort::Array(id) = sort { Some(id.index()) } else { None }).collect(),
    );
    finite.retain(|sort| matches!(sort, Sort::Free(_)) && !indices.contains(sort));
    finite
}

/// The outcome of an `and` or an `or` of `count` formulas, if that of the first few settles it.
fn junction(is_and: bool, known: &[Outcome], count: usize) -> Option<Outcome> {
    let (neutral, decisive) = (Ok(Value::of_bool(is_and)), Ok(Value::of_bool(!is_and)));
    if known.last() == Some(&decisive) {
        return Some(decisive);
    }
    (known.len() == count).then(|| known.iter().find(|outcome| outcome.is_err()).cloned().unwrap_or(neutral))
}
