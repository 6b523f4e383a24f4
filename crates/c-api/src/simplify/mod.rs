//! `Z3_simplify`: evaluates what has no unknown, and applies local rules to the rest, from the inside out.
//!
//! Invariant: the result has the value of the term in every model.

mod logic;
mod structures;
mod sums;

use base::{Map, Set};
use ropewalk::{Limits, Sort};

use crate::ast::Ast;
use crate::context::Context;
use crate::error::Result;
use crate::names;
use crate::op::Op;

/// The calls of recursive functions that are unfolded before that is given up.
const MOST_UNFOLDINGS: usize = 20_000;
/// For evaluating one operator: about a second.
const EFFORT: u64 = 30_000_000;
/// A simplified argument with more arguments than this is not merged into its parent, or a chain would take
/// quadratic time.
const WIDEST_MERGED: usize = 64;

/// Gives the value of an unknown, or of a function on simplified arguments, if it has one.
pub type Lookup<'a> = &'a dyn Fn(&Ast) -> Result<Option<Ast>>;

enum Step {
    Visit(Ast),
    /// The condition of this `ite` is done.
    Choose(Ast),
    /// This many arguments are done.
    Build(Ast, usize),
    /// The result for this term is done.
    Remember(Ast),
}

struct Simplifier<'a> {
    c: &'a Context,
    lookup: Lookup<'a>,
    /// How many more calls may be unfolded. `None` leaves them all.
    unfoldings: Option<usize>,
    /// Terms without unknowns that have no one value, such as a quotient by zero.
    open: Set<Ast>,
}

impl Context {
    pub fn simplify(&self, root: &Ast) -> Result<Ast> {
        self.simplify_with(root, &|_| Ok(None))
    }

    pub fn simplify_with(&self, root: &Ast, lookup: Lookup<'_>) -> Result<Ast> {
        self.interrupt.clear();
        let run = |unfoldings| Simplifier { c: self, lookup, unfoldings, open: Set::default() }.run(root);
        run(Some(MOST_UNFOLDINGS))?.map_or_else(|| Ok(run(None)?.unwrap_or_else(|| root.clone())), Ok)
    }
}

/// The arguments of a nest of one associative operator. A part that recurs is left whole.
fn operands(ast: &Ast) -> Vec<Ast> {
    if !names::is_associative(ast.name()) {
        return ast.args.clone();
    }
    let (mut pending, mut seen, mut leaves) = (vec![ast], Set::default(), Vec::new());
    while let Some(part) = pending.pop() {
        if part.name() == ast.name() && seen.insert(part.id) {
            pending.extend(part.args.iter().rev());
        } else {
            leaves.push(part.clone());
        }
    }
    leaves
}

/// `args`, with the arguments of each small application of `name` in its place.
fn merged<'a>(name: &str, args: &'a [Ast]) -> impl Iterator<Item = &'a Ast> {
    args.iter().flat_map(move |arg| {
        if arg.name() == name && arg.args.len() <= WIDEST_MERGED {
            &arg.args
        } else {
            std::slice::from_ref(arg)
        }
    })
}

impl Simplifier<'_> {
    /// `None` if the unfoldings ran out.
    fn run(&mut self, root: &Ast) -> Result<Option<Ast>> {
        let (mut steps, mut done, mut known) =
            (vec![Step::Visit(root.clone())], Vec::<Ast>::new(), Map::<Ast, Ast>::default());
        while let Some(step) = steps.pop() {
            match step {
                Step::Visit(ast) if let Some(result) = known.get(&ast) => done.push(result.clone()),
                Step::Visit(ast) if ast.name() == "pattern" => done.push(ast),
                Step::Visit(ast) if ast.name() == "ite" => {
                    steps.extend([Step::Choose(ast.clone()), Step::Visit(ast.args[0].clone())])
                }
                Step::Visit(ast) if ast.name() == "select" && ast.args[0].binder().is_some() => {
                    let body = self.c.applied_lambda(&ast.args[0], &ast.args[1..])?;
                    steps.extend([Step::Remember(ast), Step::Visit(body)]);
                }
                Step::Visit(ast) => {
                    let args = operands(&ast);
                    steps.extend([Step::Remember(ast.clone()), Step::Build(ast, args.len())]);
                    steps.extend(args.into_iter().rev().map(Step::Visit));
                }
                Step::Choose(ast) => {
                    steps.push(Step::Remember(ast.clone()));
                    let [then, otherwise] = [1, 2].map(|at| Step::Visit(ast.args[at].clone()));
                    match done
                        .pop_if(|condition| condition.truth().is_some())
                        .and_then(|condition| condition.truth())
                    {
                        Some(holds) => steps.push(if holds { then } else { otherwise }),
                        None => steps.extend([Step::Build(ast, 3), otherwise, then]),
                    }
                }
                Step::Build(ast, count) => {
                    let args = done.split_off(done.len() - count);
                    if let (Some(left), Some(body)) =
                        (self.unfoldings, ast.declared().and_then(|declared| declared.definition()))
                        && self.are_values(&args)
                    {
                        let Some(left) = left.checked_sub(1) else { return Ok(None) };
                        self.unfoldings = Some(left);
                        steps.push(Step::Visit(self.c.instantiate(&self.c.adopt(body)?, &args)?));
                    } else {
                        done.push(self.build(&ast, &args)?);
                    }
                }
                Step::Remember(ast) => known.extend(done.last().map(|result| (ast, result.clone()))),
            }
        }
        Ok(done.pop())
    }

    fn are_values(&self, args: &[Ast]) -> bool {
        args.iter().all(|arg| arg.is_fixed && !self.open.contains(arg))
    }

    fn build(&mut self, ast: &Ast, args: &[Ast]) -> Result<Ast> {
        let c = self.c;
        let Some(op) = ast.op() else {
            let is_decided = ast.sort == Sort::Bool && ast.binder().is_some() && args[0].truth().is_some();
            return if is_decided { Ok(args[0].clone()) } else { c.with_args(ast, args) };
        };
        if let Op::Function(_) = op {
            let call = c.with_args(ast, args)?;
            return Ok((self.lookup)(&call)?.unwrap_or(call));
        }
        let name = ast.name();
        let by_rule = match logic::rule(c, name, args)? {
            None => sums::rule(c, name, args)?,
            found => found,
        };
        let result = match by_rule {
            Some(result) => result,
            None => structures::rule(c, op, args)?.map_or_else(|| c.with_args(ast, args), Ok)?,
        };
        self.evaluated(result)
    }

    fn evaluated(&mut self, ast: Ast) -> Result<Ast> {
        if !ast.is_fixed || ast.args.is_empty() {
            return Ok(ast);
        }
        // These make up values, and evaluating each in turn would take quadratic time.
        let is_spelling = matches!(ast.op(), Some(Op::Construct(_)))
            || matches!(ast.name(), "store" | "const" | "set.singleton")
            || (matches!(ast.name(), "seq.unit" | "str.++") && ast.sort != Sort::Str);
        if self.are_values(&ast.args) {
            if is_spelling || ast.sort == Sort::Regex {
                return Ok(ast);
            }
            let limits = Limits::new().effort(EFFORT).interrupt(&self.c.interrupt);
            if let Some(value) = ast.meaning.as_ref().ok().and_then(|term| term.folded(&limits)) {
                return self.c.value(value, ast.sort);
            }
        }
        self.open.insert(ast.clone());
        Ok(ast)
    }
}
