//! The terms and equations that congruence closure follows.
//!
//! It has every equation that is no comparison of sums, every application of a free function with its
//! arguments, and the equations between shared terms that candidates have called for.

use base::Lit;
use congruence::Node;
use infer::Claim;
use normal::Builder;
use term::{Op, PostOrder, Sort, TermId};

use crate::encoder::{Encoder, Lits};
use crate::rules;

impl Encoder {
    /// Lets the closure follow an equation, or the truth of a free predicate.
    pub fn enter_atom(&mut self, build: &Builder, atom: TermId, lit: Lit, claim: Claim) {
        if let Some(sides) = build.matches(atom, Op::Eq) {
            self.equate(build, sides, lit);
        } else if claim == Claim::Function {
            self.equate(build, [atom, TermId::TRUE], lit);
        }
    }

    /// Makes the positive `lit` stand for an equation in the closure.
    pub fn equate(&mut self, build: &Builder, [a, b]: [TermId; 2], lit: Lit) {
        let (a, b) = (self.node(build, a), self.node(build, b));
        self.sat.mark_theory(lit.var());
        self.solvers.mark_equality(lit.var());
        self.solvers.congruence.equality(a, b, lit.var());
    }

    /// Ties the equation of two terms to their classes, and has it decided while both are relevant. Says
    /// whether that is new.
    pub fn share(&mut self, build: &mut Builder, [a, b]: [TermId; 2]) -> bool {
        if !self.shared.insert([a.min(b), a.max(b)]) {
            return false;
        }
        let (equation, mut guards) = (build.eq(a, b), Lits::new());
        let (lit, in_closure) = (self.literal(build, equation), self.plain_literal());
        self.equate(build, [a, b], in_closure);
        self.add_clause(build, rules::ShareEquality, &[!in_closure, lit]);
        self.add_clause(build, rules::ShareEquality, &[in_closure, !lit]);
        [a, b].into_iter().for_each(|side| self.uses(build, side, &mut guards));
        self.sat.add_obligation(&guards, &[lit, !lit]);
        true
    }

    /// Gives a literal to each equation that conflicts keep passing through. Without those, a chain of
    /// branches that each make its ends equal is refuted once for every way through it.
    pub fn add_shortcuts(&mut self) {
        while let Some((a, b)) = self.solvers.congruence.wanted_shortcut() {
            let var = self.plain_literal().var();
            self.sat.mark_theory(var);
            self.solvers.mark_equality(var);
            self.solvers.congruence.shortcut(a, b, var);
        }
    }

    pub fn node(&mut self, build: &Builder, root: TermId) -> Node {
        // Sums below a function are taken apart, so that `f(f(a) + 1)` follows `a`.
        let is_below_function = build.is_function(root);
        let args = |term| match (build.terms.op(term), build.terms.sort(term)) {
            _ if build.is_function(term) => build.terms.args(term),
            (Op::Ite, _) | (_, Sort::Bool) => &[],
            (_, Sort::Int | Sort::Real) if !is_below_function => &[],
            _ => build.terms.args(term),
        };
        if let Some(&known) = self.nodes.get(&root) {
            return known;
        }
        let mut walk = PostOrder::new(root);
        while let Some(term) = walk.next_by(args, |term| self.nodes.contains_key(&term)) {
            let (op, closure, next) =
                (build.terms.op(term), &mut self.solvers.congruence, self.functions.len() as u32);
            let args: Vec<Node> = args(term).iter().map(|arg| self.nodes[arg]).collect();
            let node = match op {
                // Constructors without fields differ from one another, as literals do.
                _ if op.is_literal() || matches!(op, Op::Construct(..)) && args.is_empty() => closure.value(),
                _ if args.is_empty() => closure.leaf(),
                _ => closure.application(*self.functions.entry(op).or_insert(next), &args),
            };
            self.nodes.insert(term, node);
        }
        self.nodes[&root]
    }
}

/// The two sides of `x − y = 0`, or of `x = y` on reals, where each is a constant or applies a free function.
pub fn aliases(build: &Builder, equation: TermId) -> Option<[TermId; 2]> {
    let is_named = |&term: &TermId| matches!(build.terms.op(term), Op::Symbol(_)) || build.is_function(term);
    let sides = match build.matches(equation, Op::Eq)? {
        [sum, TermId::ZERO] => {
            let [x, negated] = build.matches(sum, Op::Add)?;
            let [factor, y] = build.matches(negated, Op::Mul)?;
            (*build.terms.as_int(factor)? == -1).then_some([x, y])?
        }
        reals => reals,
    };
    sides.iter().all(is_named).then_some(sides)
}
