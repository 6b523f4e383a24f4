//! Some formulas of a script as a script of their own, for any solver.

use std::fmt;

use base::{Map, Set};
use checker::Query;
use term::{OUT_OF_RANGE, Op, Sort, SymbolId, TermId, Terms, display_name};

use super::declarations::{Names, Renaming, spaced};

/// A script that asks whether the closed formulas can have these values.
pub(crate) fn standalone_query(terms: &Terms, literals: &[(TermId, bool)]) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let subterms = Query::new(terms, literals.iter().map(|literal| literal.0).collect()).subterms;
        let (mut seen, mut names) = (Set::default(), Names::new(smtlib::build::names()));
        let sorts =
            Vec::from_iter(subterms.iter().map(|&term| terms.sort(term)).filter(|&sort| seen.insert(sort)));
        writeln!(f, "(set-logic ALL)")?;
        let renaming = Renaming::declare(f, &sorts, &mut names)?;
        let (mut copy, mut images) = (Terms::default(), Map::<TermId, TermId>::default());
        let mut symbols = Map::<SymbolId, SymbolId>::default();
        for term in subterms {
            let (op, args) = (terms.op(term), Vec::from_iter(terms.args(term).iter().map(|arg| images[arg])));
            let image = match op {
                Op::Symbol(id) | Op::Variable(id) if !symbols.contains_key(&id) => {
                    let (symbol, sort) = (terms.symbol(id), renaming.sort(terms.sort(term)));
                    let params = Vec::from_iter(symbol.params.iter().map(|&sort| renaming.sort(sort)));
                    // The printer knows the free function of `seq.nth` by its name.
                    let is_hidden = &*symbol.name == OUT_OF_RANGE;
                    let name = if is_hidden { symbol.name.clone() } else { names.take(&symbol.name) };
                    symbols.insert(id, copy.declare(&name, &params, sort));
                    if op == Op::Symbol(id) && !is_hidden {
                        let params = spaced(params.iter().map(Sort::to_string));
                        writeln!(f, "(declare-fun {} ({params}) {sort})", display_name(&name))?;
                    }
                    match op {
                        Op::Variable(_) => copy.variable_of(symbols[&id]),
                        _ => copy.app(Op::Symbol(symbols[&id]), &args),
                    }
                }
                Op::Symbol(id) => copy.app(Op::Symbol(symbols[&id]), &args),
                Op::Int(id) => copy.int(terms.numeral(id).clone()),
                Op::Bv(id, width) => copy.bit_vector(terms.numeral(id), width),
                Op::Str(id) => copy.string(terms.word(id).clone()),
                _ if let Some(ratio) = terms.ratio(op) => copy.real(&ratio),
                Op::Js(_, id) | Op::ReEcma(id) => {
                    let id = copy.intern_pattern(terms.pattern(id).clone());
                    copy.app(if let Op::Js(kind, _) = op { Op::Js(kind, id) } else { Op::ReEcma(id) }, &args)
                }
                // Other solvers have no loop with a lower bound alone.
                Op::ReLoop
                    if let [body, least] = args[..]
                        && copy.as_int(least).is_some_and(|least| *least > 1) =>
                {
                    let parts = [copy.app(op, &[body, least, least]), copy.app(op, &[body, TermId::ZERO])];
                    copy.app(Op::ReConcat, &parts)
                }
                // Nor do all of them take one argument where the standard has two or more.
                Op::And
                | Op::Or
                | Op::Add
                | Op::Mul
                | Op::RealAdd
                | Op::RealMul
                | Op::Concat
                | Op::ReConcat
                | Op::ReUnion
                | Op::ReInter
                    if let [only] = args[..] =>
                {
                    only
                }
                _ => copy.app(renaming.op(op), &args),
            };
            images.insert(term, image);
        }
        for &(formula, value) in literals {
            let literal = if value { images[&formula] } else { copy.app(Op::Not, &[images[&formula]]) };
            writeln!(f, "(assert {})", copy.display(literal))?;
        }
        writeln!(f, "(check-sat)")
    })
}
