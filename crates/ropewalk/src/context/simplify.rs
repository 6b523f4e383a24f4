//! The `simplify` command: each part of a term that has one value in every model becomes that value.

use base::{Budget, Map, Set};
use eval::{Error, Evaluator};
use term::{Model, Op, PostOrder, Sort, TermId, Terms, Value};

use super::values::Shown;
use super::{Context, Literals, catch_panic, explain};

/// Inside a term, a longer string keeps its repetitions.
const LONGEST_INNER_LITERAL: usize = 1 << 12;

/// What is known of a term in every model.
enum Known {
    Open,
    /// It depends on no symbol, and is a language, which has no literal.
    Closed,
    Is(Value),
}

type Facts = Map<TermId, Known>;

fn truth(facts: &Facts, term: TermId) -> Option<bool> {
    if let Known::Is(Value::Bool(value)) = facts[&term] { Some(value) } else { None }
}

/// The argument that `term` equals, if it is an `ite` whose condition is known.
fn branch(terms: &Terms, facts: &Facts, term: TermId) -> Option<TermId> {
    let (Op::Ite, &[condition, then, otherwise]) = (terms.op(term), terms.args(term)) else { return None };
    truth(facts, condition).map(|holds| if holds { then } else { otherwise })
}

/// The facts about each subterm, and the subterms from the bottom up.
fn analyse(terms: &Terms, root: TermId, budget: &Budget) -> Result<(Facts, Vec<TermId>), Error> {
    let any_model = Model::default();
    let mut evaluator = Evaluator::new(terms, &any_model, budget);
    let (mut walk, mut facts, mut order) = (PostOrder::new(root), Facts::default(), Vec::new());
    while let Some(term) = walk.next(terms, |term| facts.contains_key(&term)) {
        let (op, args) = (terms.op(term), terms.args(term));
        budget.charge(1 + args.len())?;
        let is_closed = |arg: &TermId| !matches!(facts[arg], Known::Open);
        let closed = match (op, branch(terms, &facts, term)) {
            (_, Some(taken)) => is_closed(&taken),
            (Op::Symbol(_) | Op::Variable(_) | Op::Forall(_) | Op::Trigger, _) => false,
            (Op::Divide, _) if matches!(&facts[&args[1]], Known::Is(Value::Real(n)) if n.is_zero()) => false,
            (Op::Div | Op::Mod, _) if matches!(&facts[&args[1]], Known::Is(Value::Int(n)) if n.is_zero()) => {
                false
            }
            (Op::Field(constructor, _), _) => {
                matches!(&facts[&args[0]], Known::Is(Value::Data(data)) if data.constructor() == constructor)
            }
            (Op::SeqNth, _) => match (&facts[&args[0]], &facts[&args[1]]) {
                (Known::Is(Value::Seq(items)), Known::Is(Value::Int(index))) => {
                    items.get(index).is_some() || is_javascript_result(terms, args[0])
                }
                _ => false,
            },
            (Op::And | Op::Or, _) if args.iter().any(|&arg| truth(&facts, arg) == Some(op == Op::Or)) => true,
            _ => args.iter().all(is_closed),
        };
        let known = match terms.sort(term) {
            _ if !closed => Known::Open,
            Sort::RegLan => Known::Closed,
            _ => Known::Is(evaluator.value(term)?),
        };
        facts.insert(term, known);
        order.push(term);
    }
    Ok((facts, order))
}

/// Such a sequence reads as `""` out of range, which an equal one need not.
fn is_javascript_result(terms: &Terms, term: TermId) -> bool {
    matches!(terms.op(term), Op::Js(..)) && terms.sort(term) == Sort::STRINGS
}

/// The terms that show in the result if they have a value. A term for each inner one would take quadratic time.
fn outermost_values(terms: &Terms, facts: &Facts, order: &[TermId]) -> Set<TermId> {
    let stays = |term: &&TermId| !matches!(facts[*term], Known::Is(_)) || is_javascript_result(terms, **term);
    let shown =
        |&term: &TermId| terms.args(term).iter().chain(terms.as_character_at(term).unwrap_or_default());
    order.iter().filter(stays).flat_map(shown).copied().collect()
}

fn simplified(terms: &mut Terms, root: TermId, budget: &Budget) -> Result<Shown, Error> {
    let (facts, order) = analyse(terms, root, budget)?;
    if let Known::Is(value) = &facts[&root] {
        return Ok(Shown::Value(value.clone()));
    }
    // No term without symbols has an element of a declared sort in its value.
    let literals = Literals {
        longest: LONGEST_INNER_LITERAL,
        element: &|_, _| String::new(),
        charge: &|work| budget.charge(work),
    };
    let outermost = outermost_values(terms, &facts, &order);
    let mut images: Map<TermId, TermId> = Map::default();
    for term in order {
        let op = terms.op(term);
        // The function behind `seq.nth` has no name, so it must not be taken out of that term.
        if let Some(&[string, index]) =
            terms.as_character_at(term).filter(|_| matches!(facts[&term], Known::Open))
        {
            let rebuilt = smtlib::build::apply(terms, "seq.nth", &[], &[images[&string], images[&index]]);
            images.insert(term, rebuilt.unwrap_or(term));
            continue;
        }
        let mut args: Vec<TermId> = terms.args(term).iter().map(|arg| images[arg]).collect();
        budget.charge(1 + args.len())?;
        if matches!(op, Op::And | Op::Or) {
            args.retain(|&arg| arg != TermId::of_bool(op == Op::And));
        }
        if op == Op::SeqNth && is_javascript_result(terms, args[0]) {
            let original = terms.args(term)[0];
            args[0] = if is_javascript_result(terms, original) { args[0] } else { original };
        }
        let image = match (&facts[&term], op, &args[..]) {
            _ if op.is_literal() => term,
            (Known::Is(_), ..) if !outermost.contains(&term) => term,
            (Known::Is(value), ..) if !is_javascript_result(terms, term) => literals.term(terms, value)?,
            _ if let Some(taken) = branch(terms, &facts, term) => images[&taken],
            (_, Op::And | Op::Or, &[only]) => only,
            _ => terms.app(op, &args),
        };
        images.insert(term, image);
    }
    Ok(Shown::Term(images[&root]))
}

impl Context {
    /// The assertions play no part.
    pub fn simplify(&mut self, term: TermId) -> Result<Shown, String> {
        self.within_limits(None, |context, budget| {
            let outcome = catch_panic(|| simplified(&mut context.terms, term, budget))?;
            outcome.map_err(|error| format!("cannot simplify: {}", explain(error.to_string(), budget)))
        })
    }
}
