//! Case splits on the heads of an equation (Levi's lemma), extended to powers.
//!
//! Invariant: each solution of the system falls under a case in which it is strictly smaller, in the
//! order that `graph` describes. Cases may overlap.

use base::{Budget, Int, Stop};

use crate::integer::Bounds;
use crate::system::{Sides, Step, System, Tables};
use crate::word::{Root, TOKENS_PER_TICK, Token, Word};
use crate::{Constraint, Sum, Unknown};

pub(crate) type Cases = Vec<Vec<Step>>;

/// The cost of a case that removes an unknown, and of one that may go on for ever.
const ENDING: usize = 1;
const CONTINUING: usize = 2;

/// The cheapest split. If another system comes with it, then the cases are steps from that one.
pub(crate) fn choose(
    system: &System,
    bounds: &Bounds,
    tables: &mut Tables,
    budget: &Budget,
) -> Result<(Option<System>, Cases), Stop> {
    if let Some(cases) = crate::regular::split(system, tables, budget)? {
        return Ok((None, cases));
    }
    if let Some(at) = system.power_disequation(&tables.roots) {
        return Ok(split_disequation(system, at, tables));
    }
    let mut limit = usize::MAX;
    let heads = cheapest_heads(system, bounds, tables, &mut limit, budget)?;
    if limit > ENDING {
        let mirrored = system.mirrored(&mut tables.roots, budget)?;
        if let Some(tails) = cheapest_heads(&mirrored, bounds, tables, &mut limit, budget)? {
            return Ok((Some(mirrored), tails));
        }
    }
    Ok((None, heads.expect("an open system with nothing else to split has an equation")))
}

fn split_disequation(system: &System, at: usize, tables: &Tables) -> (Option<System>, Cases) {
    let mut rest = system.clone();
    let [left, right] = rest.disequations.remove(at).map(|word| tables.roots.length(&word));
    let longer = |a: &Sum, b: &Sum| vec![Step::Require(Constraint::at_least_zero(a - b - 1))];
    (Some(rest), vec![longer(&left, &right), longer(&right, &left)])
}

/// The cheapest split that costs less than `limit`, which it lowers.
fn cheapest_heads(
    system: &System,
    bounds: &Bounds,
    tables: &mut Tables,
    limit: &mut usize,
    budget: &Budget,
) -> Result<Option<Cases>, Stop> {
    let mut best = None;
    for (at, sides) in system.equations.iter().enumerate() {
        let mut split = Split { bounds, tables, budget, limit: *limit, cost: 0, cases: Vec::new() };
        split.heads(at, sides)?;
        if split.cost < *limit {
            *limit = split.cost;
            best = Some(split.cases);
        }
        if *limit <= ENDING {
            break;
        }
    }
    Ok(best)
}

/// The cases of one split. They are incomplete, and not to be used, once `cost` reaches `limit`.
struct Split<'a> {
    bounds: &'a Bounds,
    tables: &'a mut Tables,
    budget: &'a Budget,
    limit: usize,
    cost: usize,
    cases: Cases,
}

impl Split<'_> {
    fn case(&mut self, cost: usize, steps: impl FnOnce(&mut Tables) -> Vec<Step>) -> Result<(), Stop> {
        self.cost += cost;
        if self.cost >= self.limit {
            return Ok(());
        }
        let steps = steps(self.tables);
        let size = |step: &Step| match step {
            Step::Assign(_, word) => word.len(),
            Step::Rewrite(_, [left, right]) => left.len() + right.len(),
            _ => 0,
        };
        self.budget.charge(steps.iter().map(|step| 3 + size(step) / 2).sum())?;
        self.cases.push(steps);
        Ok(())
    }

    fn heads(&mut self, at: usize, sides: &Sides) -> Result<(), Stop> {
        use Token::{Char, Power, Var};
        self.budget.charge(2 + (sides[0].len() + sides[1].len()) / TOKENS_PER_TICK)?;
        // Tokens are ordered, so this leaves one of each mirror-image pair of cases.
        let [left, right] = sides;
        let (left, right) = if left.first() < right.first() { (right, left) } else { (left, right) };
        match (left.first().copied(), right.first().copied()) {
            (Some(Var(x)), Some(Var(y))) if x != y => self.variables(x, y),
            (Some(Var(x)), Some(Char(_))) => self.variable_and_constant(x, left, right),
            (Some(Power(root, _)), Some(Var(x))) => self.power_and_variable(root, left, x),
            (Some(Power(root, n)), Some(Char(_))) => self.power_and_constant(at, root, n, left, right),
            (Some(Power(u, _)), Some(Power(v, _))) if u == v => self.like_powers(at, u, left, right),
            (Some(Power(u, n)), Some(Power(v, m))) => self.unlike_powers([(u, n), (v, m)]),
            // Simplification has removed equal heads, clashes and empty sides.
            _ => {
                self.cost = usize::MAX;
                Ok(())
            }
        }
    }

    fn may_vanish(&self, unknown: Unknown) -> bool {
        self.bounds.range(unknown).contains(&0)
    }

    /// `x·… = y·…`: the shorter is empty, or the longer starts with it.
    fn variables(&mut self, x: Unknown, y: Unknown) -> Result<(), Stop> {
        let may_exceed =
            |(x, y): &(Unknown, Unknown)| self.bounds.allows(Sum::unknown(*x) - Sum::unknown(*y) - 1);
        let mut orders: Vec<_> = [(x, y), (y, x)].into_iter().filter(may_exceed).collect();
        // Either order covers equal lengths.
        if orders.is_empty() {
            orders.push((x, y));
        }
        for (long, short) in orders {
            if self.may_vanish(short) {
                self.case(ENDING, |_| vec![Step::Assign(short, Vec::new())])?;
            }
            self.case(CONTINUING, |_| vec![Step::Assign(long, vec![Token::Var(short), Token::Var(long)])])?;
        }
        Ok(())
    }

    /// `x·… = u·…`: `x` is a proper prefix of `u`, or starts with it.
    fn variable_and_constant(&mut self, x: Unknown, left: &[Token], right: &[Token]) -> Result<(), Stop> {
        let constant = &right[..right.iter().take_while(|token| token.char().is_some()).count()];
        let (least, most) = self.bounds.range(x).into_inner();
        let next = right.get(constant.len());
        if next == Some(&Token::Var(x)) && most >= constant.len() {
            return self.periodic(x, &left[1..], constant);
        }
        for length in least..constant.len().min(most.saturating_add(1)) {
            let (value, rest) = constant.split_at(length);
            let following = left[1..].iter().flat_map(|token| match *token {
                Token::Var(same) if same == x => value,
                _ => std::slice::from_ref(token),
            });
            if self.may_agree(following.copied(), rest.iter().copied())? {
                self.case(ENDING, |_| vec![Step::Assign(x, value.to_vec())])?;
            }
        }
        if most >= constant.len() {
            self.case(CONTINUING, |_| vec![Step::Assign(x, [constant, &[Token::Var(x)]].concat())])?;
        }
        Ok(())
    }

    /// Whether the characters that `word` visibly starts with fit those of `constant`.
    fn may_agree(
        &self,
        word: impl Iterator<Item = Token>,
        constant: impl Iterator<Item = Token>,
    ) -> Result<bool, Stop> {
        let mut compared = 0;
        let difference = word.zip(constant).inspect(|_| compared += 1).find(|(a, b)| a != b);
        self.budget.charge(1 + compared / TOKENS_PER_TICK)?;
        Ok(difference.is_none_or(|(token, _)| token.char().is_none()))
    }

    /// The periodicity rule: `x·after = u·x·…` makes `x` a prefix of `u` repeated for ever.
    fn periodic(&mut self, x: Unknown, after: &[Token], constant: &[Token]) -> Result<(), Stop> {
        let chars: Vec<_> = constant.iter().filter_map(|token| token.char()).collect();
        let root = self.tables.roots.primitive(&chars);
        for rest in 0..self.tables.roots.chars(root).len() {
            let rotated = constant[rest..].iter().chain(&constant[..rest]);
            if self.may_agree(after.iter().copied(), rotated.copied())? {
                self.case(ENDING, |tables| {
                    vec![Step::Assign(x, periodic_word(root, tables.fresh(), rest, tables))]
                })?;
            }
        }
        Ok(())
    }

    /// `wⁿ·… = x·…`: the power is empty, or `x` ends inside it, or `x` starts with it.
    fn power_and_variable(&mut self, root: Root, left: &[Token], x: Unknown) -> Result<(), Stop> {
        let run = self.tables.roots.run(left, root);
        let period = self.tables.roots.chars(root).len();
        let powers = &left[..run.powers];
        let is_periodic = run.chars.is_multiple_of(period) && left.get(run.end()) == Some(&Token::Var(x));
        let total = exponents(powers);
        if !(is_periodic && run.chars > 0) && total.unknowns().all(|n| self.may_vanish(n)) {
            self.case(ENDING, |_| total.unknowns().map(|n| Step::Fix(n, 0)).collect())?;
        }
        for rest in 0..period {
            self.case(ENDING, |tables| {
                let copies = tables.fresh();
                let mut steps = vec![Step::Assign(x, periodic_word(root, copies, rest, tables))];
                if !is_periodic {
                    let spare = &total - Sum::unknown(copies) - 1;
                    steps.push(Step::Require(Constraint::at_least_zero(spare)));
                }
                steps
            })?;
        }
        if !is_periodic {
            self.case(CONTINUING, |_| vec![Step::Assign(x, [powers, &[Token::Var(x)]].concat())])?;
        }
        Ok(())
    }

    /// `wⁿ·… = wᵏ·…` for a number `k`: `n` is one of the numbers below `k`, or at least `k`.
    fn power_and_constant(
        &mut self,
        at: usize,
        root: Root,
        n: Unknown,
        left: &[Token],
        right: &[Token],
    ) -> Result<(), Stop> {
        let roots = &self.tables.roots;
        let (period, matched) = (roots.chars(root).len(), roots.run(right, root));
        let (powers, after) = left.split_at(roots.run(left, root).powers);
        let (copies, total) = (matched.chars / period, exponents(powers));
        if copies == 0 {
            self.case(ENDING, |_| vec![Step::Fix(n, 0)])?;
            return if matched.is_closed { Ok(()) } else { self.case(CONTINUING, |_| vec![Step::Peel(n)]) };
        }
        for count in 0..copies {
            let rest = &right[count * period..];
            if self.may_agree(
                after.iter().copied(),
                rest.iter().copied().take_while(|token| token.char().is_some()),
            )? {
                let exact = Constraint::zero(&total - Sum::constant(count));
                self.case(ENDING, |_| {
                    vec![Step::Require(exact), Step::Rewrite(at, [after.to_vec(), rest.to_vec()])]
                })?;
            }
        }
        let excess = total - Sum::constant(copies);
        self.case(CONTINUING, |tables| surplus(at, root, excess, after, &right[copies * period..], tables))
    }

    /// `wⁿ·… = wᵐ·…`: `n ≥ m` or `m > n`.
    fn like_powers(&mut self, at: usize, root: Root, left: &[Token], right: &[Token]) -> Result<(), Stop> {
        let [(ours, left), (theirs, right)] =
            [left, right].map(|word| word.split_at(self.tables.roots.run(word, root).powers));
        let excess = exponents(ours) - exponents(theirs);
        let lack = -&excess - 1;
        if self.bounds.allows(excess.clone()) {
            self.case(ENDING, |tables| surplus(at, root, excess, left, right, tables))?;
        }
        if self.bounds.allows(lack.clone()) {
            self.case(ENDING, |tables| {
                let copy = tables.roots.unrolled(root, tables.roots.chars(root).len());
                let right: Word = copy.chain(right.iter().copied()).collect();
                surplus(at, root, lack, &right, left, tables)
            })?;
        }
        Ok(())
    }

    /// `uⁿ·… = vᵐ·…`: one is empty, or both lose a copy. Different roots soon clash (Fine and Wilf).
    fn unlike_powers(&mut self, [(u, n), (v, m)]: [(Root, Unknown); 2]) -> Result<(), Stop> {
        for exponent in [n, m] {
            if self.may_vanish(exponent) {
                self.case(ENDING, |_| vec![Step::Fix(exponent, 0)])?;
            }
        }
        if self.tables.roots.chars(u).iter().zip(self.tables.roots.chars(v)).all(|(a, b)| a == b) {
            self.case(CONTINUING, |_| {
                if n == m { vec![Step::Peel(n)] } else { vec![Step::Peel(n), Step::Peel(m)] }
            })?;
        }
        Ok(())
    }
}

fn exponents(powers: &[Token]) -> Sum {
    let mut total = Sum::default();
    powers.iter().filter_map(|power| power.unknown()).for_each(|exponent| total.add_term(exponent, Int::ONE));
    total
}

/// `copies` of the root, then its first `rest` characters.
fn periodic_word(root: Root, copies: Unknown, rest: usize, tables: &Tables) -> Word {
    std::iter::once(Token::Power(root, copies)).chain(tables.roots.unrolled(root, rest)).collect()
}

/// Makes equation `at` into `root^excess · longer = shorter`.
fn surplus(
    at: usize,
    root: Root,
    excess: Sum,
    longer: &[Token],
    shorter: &[Token],
    tables: &mut Tables,
) -> Vec<Step> {
    let exponent = tables.fresh();
    vec![
        Step::Require(Constraint::zero(excess - Sum::unknown(exponent))),
        Step::Rewrite(at, [[&[Token::Power(root, exponent)], longer].concat(), shorter.to_vec()]),
    ]
}
