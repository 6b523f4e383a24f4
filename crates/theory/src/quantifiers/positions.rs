//! The positions at which a fact about all positions of a string or a sequence is instantiated.
//!
//! Each read, window and item names one. It is carried to every string that the candidate lays over it, so a fact
//! about `a` is instantiated at `k − |b|` for a read of `b·a` at `k`.

use base::{Budget, Int, Map, Set, Stop};
use infer::Candidate;
use normal::{Builder, Linear};
use term::{Op, TermId};

use super::generations::Generations;
use super::index::Application;
use super::triggers::{Trigger, as_position};

/// A literal names this many of its first positions, and its last.
const LITERAL_POSITIONS: usize = 8;
/// How many strings one position is carried to.
const FARTHEST: usize = 64;

/// For each string, the strings that lie over it, with what is added to a position to get there.
#[derive(Default)]
struct Links(Map<TermId, Vec<(TermId, Linear)>>);

impl Links {
    fn add(&mut self, inner: TermId, outer: TermId, offset: Linear) {
        self.0.entry(outer).or_default().push((inner, -&offset));
        self.0.entry(inner).or_default().push((outer, offset));
    }
}

/// The positions, as reads, if any of the `triggers` asks for them.
pub fn find<'a>(
    build: &mut Builder,
    candidate: &Candidate,
    triggers: impl Iterator<Item = &'a Trigger>,
    generations: &mut Generations,
    budget: &Budget,
) -> Result<Vec<Application>, Stop> {
    let mut pending = Vec::from_iter(
        triggers
            .flat_map(|trigger| &trigger.patterns)
            .filter_map(|&pattern| Some(as_position(build, pattern)?[0])),
    );
    if pending.is_empty() {
        return Ok(Vec::new());
    }
    let (mut links, mut sources, mut seen) = (Links::default(), Vec::new(), Set::default());
    for &equation in &candidate.facts.equations {
        let sides = build.args(equation);
        links.add(sides[0], sides[1], Linear::default());
        pending.extend(sides);
    }
    pending.extend(candidate.facts.terms.iter().chain(&candidate.facts.applications));
    while let Some(term) = pending.pop() {
        budget.charge(4)?;
        if !build.terms.is_closed(term) || !seen.insert(term) {
            continue;
        }
        match (build.terms.op(term), &build.args(term)[..]) {
            (Op::Item(_) | Op::Read, &[s, index]) => {
                sources.push((term, s, build.linear(index)));
                pending.push(s);
            }
            (op @ (Op::Substr | Op::Update), &[s, index, _]) => {
                links.add(term, s, if op == Op::Substr { build.linear(index) } else { Linear::default() });
                sources.push((term, s, build.linear(index)));
                pending.push(s);
            }
            (Op::Concat, parts) => {
                let mut offset = Linear::default();
                for &part in parts {
                    budget.charge(4 + offset.summands.len())?;
                    links.add(part, term, offset.clone());
                    let length = build.part_length(part);
                    offset = offset + build.linear(length);
                }
                pending.extend(parts);
            }
            (Op::Unit(_), _) => sources.push((term, term, Linear::default())),
            (Op::Str(id), _) => {
                let length = build.terms.word(id).len();
                let named = (0..length.min(LITERAL_POSITIONS)).chain(length.checked_sub(1));
                sources.extend(named.map(|at| (term, term, Linear::constant(at))));
            }
            _ => {}
        }
    }
    let (mut positions, mut known, mut visited) = (Vec::new(), Set::default(), Set::default());
    let is_inside = |build: &mut Builder, s, index: &Linear| {
        (Int::ZERO..candidate.length(build, s)).contains(&candidate.form(index))
    };
    sources.sort_by_cached_key(|source| (generations.of(build, source.0), source.0));
    for (source, s, index) in sources {
        let (generation, mut reached) = (generations.of(build, source), vec![(s, index)]);
        for next in 0.. {
            let Some((s, index)) = reached.get(next).cloned() else { break };
            let at = build.sum(&index);
            // The terms of an instance often name its own position again, or one beyond the end. Neither may lead to
            // another instance.
            let is_repeated = !(visited.insert((s, candidate.form(&index))) && is_inside(build, s, &index))
                && generation > 0;
            if is_repeated || !known.insert((s, at)) {
                continue;
            }
            positions.push(Application { term: None, op: Op::Read, args: [s, at][..].into(), generation });

            for (other, offset) in
                links.0.get(&s).filter(|_| is_inside(build, s, &index)).into_iter().flatten()
            {
                budget.charge(8 + reached.len() / 4)?;
                let there = &index + offset;
                if reached.len() < FARTHEST
                    && reached.iter().all(|known| known.0 != *other)
                    && is_inside(build, *other, &there)
                {
                    reached.push((*other, there));
                }
            }
        }
    }
    Ok(positions)
}
