//! The triggers of a quantifier: terms that together bind all its variables when they match ground terms.

use base::{Budget, Map, Stop};
use normal::Builder;
use term::{Op, Sort, TermId};

use super::rewrite::open_parts;

/// The depth of effort at which the last triggers join in.
pub const LAST_LEVEL: u32 = 2;
/// Matching recurses over a pattern, so its size is limited.
const LARGEST_PATTERN: u32 = 48;
/// The most triggers of one kind, and the most patterns in one.
const MOST_TRIGGERS: usize = 8;

pub struct Trigger {
    pub patterns: Vec<TermId>,
    /// The depth of effort from which it is used.
    pub level: u32,
}

/// What matching a term does.
#[derive(Clone, Copy, Default)]
struct Shape {
    /// The variables that it binds, by their places.
    binds: u64,
    size: u32,
}

/// The subject and the index, if `term` is one item or a few characters at a position.
pub fn as_position(build: &Builder, term: TermId) -> Option<[TermId; 2]> {
    match (build.terms.op(term), build.terms.args(term)) {
        (Op::Item(_), &[s, index]) if build.terms.is_closed(s) => Some([s, index]),
        (Op::Read, &[s, index]) => Some([s, index]),
        (Op::Substr, &[s, start, count]) if build.terms.is_closed(count) => Some([s, start]),
        _ => None,
    }
}

/// Whether a ground term with the operator of `term` would be in the index.
pub fn is_application(build: &Builder, term: TermId) -> bool {
    let is_scaled = |factor| build.is_constant(factor);
    match (build.terms.op(term), build.terms.args(term)) {
        (_, []) => false,
        (Op::Mul | Op::RealMul, &[factor, _]) => !is_scaled(factor),
        (
            Op::Not
            | Op::And
            | Op::Or
            | Op::Eq
            | Op::Distinct
            | Op::Ite
            | Op::Is(_)
            | Op::Forall(_)
            | Op::Trigger,
            _,
        ) => false,
        (Op::Add | Op::Le | Op::Len | Op::RealAdd | Op::RealLe | Op::ToReal, _) => false,
        _ => build.terms.sort(term) != Sort::RegLan,
    }
}

/// Whether nothing but lemmas says what `term` is, which makes it the natural trigger.
fn is_free(build: &Builder, term: TermId) -> bool {
    build.is_function(term) || build.terms.op(term) == Op::SeqNth || as_position(build, term).is_some()
}

/// The variable of an index like `i + k` or `k − i`, where `k` is closed.
pub fn shifted_variable(build: &Builder, term: TermId) -> Option<TermId> {
    let form = (build.terms.sort(term) == Sort::Int).then(|| build.linear(term))?;
    let mut open = form.summands.iter().filter(|summand| !build.terms.is_closed(summand.0));
    let (variable, factor) = open.next().filter(|_| open.next().is_none())?;
    (matches!(build.terms.op(*variable), Op::Variable(_)) && factor.abs() == 1).then_some(*variable)
}

struct Chooser<'a> {
    build: &'a Builder,
    shapes: Map<TermId, Shape>,
    all: u64,
}

/// The user's triggers come first. Without any, the smallest free applications do.
pub fn choose(build: &mut Builder, forall: TermId, budget: &Budget) -> Result<Vec<Trigger>, Stop> {
    let args = build.args(forall);
    let (variables, rest) = args.split_at(build.terms.bound_variables(forall).len());
    if variables.len() > u64::BITS as usize {
        return Ok(Vec::new());
    }
    let parts = Vec::from_iter(rest.iter().map(|&root| open_parts(build, root)));
    budget.charge(8 * build.take_ticks())?;
    let mut chooser =
        Chooser { build, shapes: Map::default(), all: u64::MAX >> (u64::BITS as usize - variables.len()) };
    parts.iter().flatten().for_each(|&term| chooser.measure(term, variables));
    let mut usable = Vec::from_iter(parts[0].iter().copied().filter(|&term| chooser.is_usable(term)));
    usable.sort_by_key(|term| (chooser.shapes[term].size, *term));
    let free = Vec::from_iter(usable.iter().copied().filter(|&term| is_free(build, term)));
    let given = rest[1..].iter().map(|&trigger| {
        Vec::from_iter(build.terms.args(trigger).iter().copied().filter(|&term| chooser.is_usable(term)))
    });
    let given = given
        .filter(|patterns| (1..=MOST_TRIGGERS).contains(&patterns.len()))
        .filter_map(|patterns| chooser.complete(patterns, &free));
    let mut triggers = Vec::from_iter(given.map(|patterns| Trigger { patterns, level: 0 }));
    let mut own = chooser.among(&free, if triggers.is_empty() { 0 } else { LAST_LEVEL });
    if own.is_empty() {
        own = chooser.among(&usable, if triggers.is_empty() { 1 } else { LAST_LEVEL });
    }
    own.retain(|own| triggers.iter().all(|given| given.patterns != own.patterns));
    triggers.append(&mut own);
    Ok(triggers)
}

impl Chooser<'_> {
    fn shape(&self, term: TermId) -> Shape {
        self.shapes.get(&term).copied().unwrap_or_default()
    }

    /// The arguments of `term` have been measured. A term with the variable of an inner quantifier binds nothing.
    fn measure(&mut self, term: TermId, variables: &[TermId]) {
        let place = |variable: TermId| variables.iter().position(|&own| own == variable);
        let terms = &self.build.terms;
        let named = if variables.contains(&term) { Some(term) } else { shifted_variable(self.build, term) };
        let shape = match named.and_then(place) {
            Some(place) => Shape { binds: 1 << place, size: 1 },
            None if is_application(self.build, term)
                && terms.free_variables(term).iter().all(|&free| place(free).is_some()) =>
            {
                let join = |all: Shape, arg: Shape| Shape {
                    binds: all.binds | arg.binds,
                    size: all.size.saturating_add(arg.size.max(1)),
                };
                terms.args(term).iter().map(|&arg| self.shape(arg)).fold(Shape { binds: 0, size: 1 }, join)
            }
            None => Shape::default(),
        };
        self.shapes.insert(term, shape);
    }

    fn is_usable(&self, term: TermId) -> bool {
        let shape = self.shape(term);
        is_application(self.build, term) && shape.binds != 0 && shape.size <= LARGEST_PATTERN
    }

    /// Adds the `candidates` that bind the most of the missing variables, until there are none.
    fn complete(&self, mut patterns: Vec<TermId>, candidates: &[TermId]) -> Option<Vec<TermId>> {
        loop {
            let missing =
                patterns.iter().fold(self.all, |missing, &pattern| missing & !self.shape(pattern).binds);
            if missing == 0 {
                return Some(patterns);
            }
            let gain = |term: &TermId| (self.shape(*term).binds & missing).count_ones();
            patterns.push(
                candidates
                    .iter()
                    .copied()
                    .rev()
                    .max_by_key(gain)
                    .filter(|best| gain(best) > 0 && patterns.len() < MOST_TRIGGERS)?,
            );
        }
    }

    /// The smallest `candidates` that bind all variables, or else some sets that do. The likelier ones get `level`.
    fn among(&self, candidates: &[TermId], level: u32) -> Vec<Trigger> {
        let terms = &self.build.terms;
        let is_whole = |term: &TermId| self.shape(*term).binds == self.all && candidates.contains(term);
        let is_smallest = |term: &TermId| is_whole(term) && !terms.args(*term).iter().any(is_whole);
        let single = Vec::from_iter(candidates.iter().copied().filter(is_smallest).take(MOST_TRIGGERS));
        let later = (level + 1).min(LAST_LEVEL);
        if single.is_empty() {
            let widest = candidates.iter().map(|&term| self.shape(term).binds.count_ones()).max();
            let starts = candidates
                .iter()
                .filter(|&&term| Some(self.shape(term).binds.count_ones()) == widest)
                .take(MOST_TRIGGERS / 2);
            let mut sets: Vec<Vec<TermId>> = Vec::new();
            for set in starts.filter_map(|&start| self.complete(vec![start], candidates)) {
                sets.extend(
                    (!sets.iter().any(|known| set.iter().all(|pattern| known.contains(pattern))))
                        .then_some(set),
                );
            }
            return (0..)
                .zip(sets)
                .map(|(place, patterns)| Trigger { patterns, level: if place == 0 { level } else { later } })
                .collect();
        }
        let loops = |term: TermId| candidates.iter().any(|&other| self.grows_into(term, other));
        let all_loop = single.iter().all(|&term| loops(term));
        single
            .into_iter()
            .map(|term| Trigger {
                patterns: vec![term],
                level: if loops(term) && !all_loop { later } else { level },
            })
            .collect()
    }

    /// Whether `other` is `pattern` with larger terms for its variables, so that each instance matches again.
    fn grows_into(&self, pattern: TermId, other: TermId) -> bool {
        let terms = &self.build.terms;
        let is_variable = |term| matches!(terms.op(term), Op::Variable(_));
        let pairs = || terms.args(pattern).iter().zip(terms.args(other));
        terms.op(pattern) == terms.op(other)
            && pairs().all(|(&own, &theirs)| own == theirs || is_variable(own))
            && pairs()
                .any(|(&own, &theirs)| own != theirs && !is_variable(theirs) && !terms.is_closed(theirs))
    }
}
